//! Makes a level of the sample game from an OBJ or glTF file, with its marks from Blender.
//!
//! A server and its clients each do this with the same file, and get a level of the same name.

use sinew_assets::{AcousticMaterials, Layout, LoadedScene};
use sinew_jobs::Jobs;
use sinew_math::Pose;
use sinew_physics::{Body, ColliderDef};
use sinew_samples::game::{Level, Mark, Plan, Stuff};
use sinew_world::Scenery;

/// Why a file makes no level.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// Bakes the cells, the navmesh and the acoustics of what a [`sinew_assets::Loader`] has read.
///
/// # Errors
///
/// If it has no scenery to walk on, or is over a limit of one of the parts.
pub fn bake(layout: &Layout, jobs: &dyn Jobs) -> Result<Level, Error> {
    Ok(Level::new(plan(layout, jobs)?, jobs)?)
}

fn plan(layout: &Layout, jobs: &dyn Jobs) -> Result<Plan, Error> {
    let (physics, contents) = LoadedScene::from(layout.clone()).to_world(jobs)?;
    let (fixed, body) = layout
        .fixed()
        .zip(contents.level)
        .ok_or("it has no plain scenery to walk on")?;
    let collider = physics
        .colliders(body)?
        .next()
        .ok_or("its scenery has no collider")?
        .to_def();
    let props: Vec<_> = physics
        .bodies()
        .map(Body::id)
        .filter(|&it| it != body)
        .collect();
    let marks = layout
        .markers()
        .iter()
        .filter_map(|it| Some((Mark::named(it.name.as_deref()?)?, it.pose)));
    // Not the file's name, which may differ between a server and its clients.
    Ok(Plan::new("level", scenery(fixed, &collider)?)
        .with_props(physics.template_of(&props, Pose::IDENTITY)?.into())
        .with_marks(marks.collect()))
}

/// A material sounds as the stuff that is part of its name, or else as stone.
fn scenery(level: &sinew_assets::Level, collider: &ColliderDef) -> Result<Scenery, Error> {
    let names = level.material_names();
    let surface = |(index, name): (usize, &str)| {
        let stuff = Stuff::ALL
            .iter()
            .find(|it| name.to_lowercase().contains(it.1));
        let material = collider
            .triangle_materials
            .get(index)
            .unwrap_or(&collider.material);
        (
            material.with_tag(stuff.map_or(Stuff::Stone, |it| it.0) as u32),
            AcousticMaterials::default().get(name),
        )
    };
    // The last is for triangles that have no material.
    let surfaces = names
        .iter()
        .map(String::as_str)
        .chain([""])
        .enumerate()
        .map(surface);
    let by_triangle = level
        .triangle_materials()
        .iter()
        .map(|&it| it.min(names.len() as u16));
    Ok(Scenery::from(level.to_soup()?)
        .with_surfaces(surfaces.collect())
        .with_by_triangle(by_triangle.collect()))
}
