//! Makes a world of whatever `run` was given: a sample's name, a scene file or a bare level.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use sinew_assets::{Loader, Opened};
use sinew_jobs::Jobs;
use sinew_physics::{BodyId, BodyKind, ColliderView, Primitive, ShapeView, World};
use sinew_samples::{DROPPED_BODIES, Sample, drop_into};

use crate::arguments::Run;

/// A world, and where it came from.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub world: World,
    /// The bodies to report, with their names. A level is not one.
    pub bodies: Vec<(BodyId, Option<String>)>,
    /// The files that were read.
    pub inputs: Vec<PathBuf>,
}

pub fn open(arguments: &Run, jobs: &dyn Jobs) -> anyhow::Result<Source> {
    let path = (arguments.scene.as_deref()).unwrap_or(Path::new(Sample::DEFAULT.name()));
    let name = path.display().to_string();
    let expect_no_count = || {
        ensure!(
            arguments.bodies.is_none(),
            "{name}: --bodies is for a bare level, and this has its own"
        );
        Ok(())
    };
    let mut loader = Loader::new();
    let (world, bodies) = if let Some(sample) = Sample::named(&name) {
        expect_no_count()?;
        with_names(sample.build()?)
    } else if !path.exists() && !name.contains(['.', '/', '\\']) {
        let names: Vec<_> = Sample::ALL.iter().map(Sample::name).collect();
        bail!(
            "{name}: there is no such file or sample; the samples are {}",
            names.join(", ")
        );
    } else {
        match loader.open(path)? {
            Opened::Scene(loaded) => {
                expect_no_count()?;
                let (world, ids) = loaded.to_world(jobs)?;
                let names = loaded.scene().bodies.iter().map(|body| body.name.clone());
                (world, ids.into_iter().zip(names).collect())
            }
            Opened::Level(level) => {
                let count = arguments
                    .bodies
                    .map_or(DROPPED_BODIES, |count| count as usize);
                let mesh = level.to_mesh(jobs).context(name.clone())?;
                let (world, bodies) = with_names(drop_into(mesh, count).context(name.clone())?);
                ensure!(
                    count == 0 || !bodies.is_empty(),
                    "{name}: it has no floor on which to drop bodies; +Y must be up"
                );
                (world, bodies)
            }
            _ => bail!("{name}: it is neither a scene nor a level"),
        }
    };
    Ok(Source {
        name,
        world,
        bodies,
        inputs: loader.paths().to_vec(),
    })
}

/// Names the generated bodies that can move, by their shape and their place in the report.
fn with_names(world: World) -> (World, Vec<(BodyId, Option<String>)>) {
    let moving = world
        .bodies()
        .filter(|body| body.kind() != BodyKind::Static);
    let shapes = moving.filter_map(|body| {
        let colliders: Vec<_> = world.colliders(body.id()).ok()?.collect();
        let shape = match colliders
            .iter()
            .map(ColliderView::shape)
            .collect::<Vec<_>>()[..]
        {
            [ShapeView::Primitive(Primitive::Sphere { .. })] => "sphere",
            [ShapeView::Primitive(Primitive::Capsule { .. })] => "capsule",
            [ShapeView::Primitive(Primitive::Cuboid { .. })] => "box",
            _ => "compound",
        };
        Some((body.id(), shape))
    });
    let bodies = (shapes.enumerate())
        .map(|(index, (id, shape))| (id, Some(format!("{shape} {index}"))))
        .collect();
    (world, bodies)
}
