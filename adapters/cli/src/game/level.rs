//! Makes a level of the sample game from an OBJ or glTF file, with its marks from Blender.

use std::path::{Path, PathBuf};

use anyhow::Context;
use sinew_assets::{AcousticMaterials, Layout, LoadedScene, Loader, Printable};
use sinew_jobs::Serial;
use sinew_math::Pose;
use sinew_physics::{Body, ColliderDef};
use sinew_samples::game::{Level, Mark, Plan, Stuff};
use sinew_world::Scenery;

use crate::report::complain;

/// With no file, it is the village.
pub fn load_level(path: Option<&Path>) -> anyhow::Result<Level> {
    load_level_and_inputs(path).map(|it| it.0)
}

/// With the files that were read.
pub fn load_level_and_inputs(path: Option<&Path>) -> anyhow::Result<(Level, Vec<PathBuf>)> {
    let Some(path) = path else {
        return Ok((Level::village()?, Vec::new()));
    };
    let mut loader = Loader::new();
    let layout = loader.layout(path)?;
    layout
        .warnings()
        .iter()
        .for_each(|it| complain("warning", &Printable(it)));
    let level = plan(&layout).and_then(|plan| Ok(Level::new(plan, &Serial)?));
    Ok((
        level.with_context(|| path.display().to_string())?,
        loader.paths().into(),
    ))
}

fn plan(layout: &Layout) -> anyhow::Result<Plan> {
    let (physics, contents) = LoadedScene::from(layout.clone()).to_world(&Serial)?;
    let (fixed, body) = layout
        .fixed()
        .zip(contents.level)
        .context("it has no plain scenery to walk on")?;
    let collider = physics
        .colliders(body)?
        .next()
        .context("its scenery has no collider")?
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
    Ok(Plan {
        // Not the file's name, which may differ between a server and its clients.
        name: "level".into(),
        scenery: scenery(fixed, &collider)?,
        props: physics.template_of(&props, Pose::IDENTITY)?.into(),
        marks: marks.collect(),
    })
}

/// A material sounds as the stuff that is part of its name, or else as stone.
fn scenery(level: &sinew_assets::Level, collider: &ColliderDef) -> anyhow::Result<Scenery> {
    let names = level.material_names();
    let surface = |(index, name): (usize, &str)| {
        let stuff = Stuff::ALL
            .into_iter()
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
