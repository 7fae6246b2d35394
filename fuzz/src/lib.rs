//! What the targets share. For those that load files, that is a loader with no disk, and the checks
//! on what it gives.

pub mod acoustics;
pub mod behavior;
pub mod fluid;
pub mod nav;
pub mod replicate;
pub mod saved;
pub mod trees;

use std::io;

use sinew_assets::{Error, Level, Limits, LoadedScene, Loader};
use sinew_physics::Serial;

const MAX_TRIANGLES: usize = 20_000;

/// A loader with low limits. It has the seeds `shapes.obj`, `nodes.gltf` and `marks.gltf`, and
/// gives `input` for any path that ends in `.bin`.
#[must_use]
pub fn loader(input: &[u8]) -> Loader<'_> {
    let resolver = |path: &std::path::Path| match path.to_str() {
        Some("shapes.obj") => Ok(include_bytes!("../seeds/level_obj/shapes.obj").to_vec()),
        Some("nodes.gltf") => Ok(include_bytes!("../seeds/level_gltf/nodes.gltf").to_vec()),
        Some("marks.gltf") => Ok(include_bytes!("../seeds/level_gltf/marks.gltf").to_vec()),
        _ if path.extension() == Some("bin".as_ref()) => Ok(input.to_vec()),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    let limits = Limits::default().with_bytes(1 << 20);
    Loader::from_resolver(resolver).with_limits(limits.with_triangles(MAX_TRIANGLES))
}

/// Checks what [`Level`] promises, or else the error.
///
/// # Panics
///
/// If a promise is broken.
pub fn check_level(result: &Result<Level, Error>) {
    let level = match result {
        Ok(level) => level,
        Err(error) => return check_error(error),
    };
    assert!((1..=MAX_TRIANGLES).contains(&level.triangles().len()));
    assert!(level.origin().is_finite());
    assert!(level.vertices().iter().all(|vertex| vertex.is_finite()));
    let (names, materials) = (level.material_names().len(), level.triangle_materials());
    assert_eq!(materials.len(), level.triangles().len() * names.min(1));
    assert!(
        materials
            .iter()
            .all(|&it| usize::from(it) < names || it == Level::NO_MATERIAL)
    );
    let mut indices = level.triangles().as_flattened().iter();
    assert!(indices.all(|&index| (index as usize) < level.vertices().len()));
}

/// Checks that an error is one printable line that starts with its file.
///
/// # Panics
///
/// If it is not.
pub fn check_error(error: &Error) {
    let message = error.to_string();
    assert!(message.starts_with("input"), "{message}");
    assert!(!message.contains(char::is_control), "{message}");
}

/// Checks that a scene gives an error, or a world that has all that it lists, steps and stays sound.
///
/// # Panics
///
/// If it does not.
pub fn check_scene(loaded: Result<LoadedScene, Error>) {
    let (mut world, contents) = match loaded.and_then(|loaded| loaded.to_world(&Serial)) {
        Ok(built) => built,
        Err(error) => return check_error(&error),
    };
    assert!(contents.bodies.iter().all(|it| world.body(it.id).is_ok()));
    assert!(contents.joints.iter().all(|it| world.joint(it.id).is_ok()));
    for _ in 0..3 {
        world.step(1.0 / 60.0).unwrap();
    }
    world.validate().unwrap();
    let mut bodies = world.bodies();
    assert!(bodies.all(|body| body.position().is_finite() && body.velocity().is_finite()));
}
