//! Makes a world of whatever `run` was given: a sample's name, a scene, a saved run or a bare level.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use sinew_assets::{Contents, Layout, LoadedScene, Loader, Opened, SavedRun};
use sinew_jobs::Jobs;
use sinew_physics::{Body, BodyId, BodyKind, Primitive, ShapeView, World};
use sinew_samples::{DROPPED_BODIES, Sample, drop_over};

use crate::arguments::Run;

/// The bodies to report, with their names. A level's static triangles are not one.
type Cast = Vec<(BodyId, Option<String>)>;

/// A world, and where it came from.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub run: SavedRun,
    /// The sample whose script and hooks steer it.
    pub sample: Option<Sample>,
    /// How many steps to take, unless the user says.
    pub ticks: u32,
    pub layout: Option<Layout>,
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
    let (mut loader, mut layout, mut ticks) = (Loader::new(), None, Sample::DEFAULT.ticks());
    let run = if let Some(sample) = Sample::named(&name) {
        expect_no_count()?;
        ticks = sample.ticks();
        SavedRun::new(sample.build()?, Vec::new(), Some(name.clone()))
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
                let (world, contents) = loaded.to_world(jobs)?;
                layout = loaded.layout().cloned();
                SavedRun::new(world, cast(&contents), None)
            }
            Opened::Level(level) => {
                let (mut world, contents) = LoadedScene::from((*level).clone()).to_world(jobs)?;
                let mut bodies = cast(&contents);
                bodies.extend(fill(&mut world, &contents, arguments.bodies).context(name.clone())?);
                layout = Some(*level);
                SavedRun::new(world, bodies, None)
            }
            Opened::Saved(run) => expect_no_count().map(|()| *run)?,
            _ => bail!("{name}: it is not a scene, a level or a saved run"),
        }
    };
    let sample = run.sample.as_deref().map(|sample| {
        Sample::named(sample).with_context(|| {
            format!(
                "{name}: it was saved from a sample, `{sample}`, that this release does not have"
            )
        })
    });
    Ok(Source {
        sample: sample.transpose()?,
        name,
        run,
        ticks,
        layout,
        inputs: loader.paths().to_vec(),
    })
}

fn cast(contents: &Contents) -> Cast {
    let bodies = contents.bodies.iter();
    bodies.map(|body| (body.id, body.name.clone())).collect()
}

/// Drops bodies into a bare level: `count`, or else a thousand if it has no dynamic ones.
fn fill(world: &mut World, contents: &Contents, count: Option<u32>) -> anyhow::Result<Cast> {
    let has_own = world.bodies().any(|body| body.kind() == BodyKind::Dynamic);
    let wanted = count.map_or(if has_own { 0 } else { DROPPED_BODIES }, |it| it as usize);
    let level = contents
        .level
        .map(|level| world.body_def(level))
        .transpose()?;
    let dropped = match level
        .iter()
        .flat_map(|level| &level.colliders)
        .next()
        .map(|it| it.shape.view())
    {
        Some(ShapeView::Mesh(mesh)) if wanted > 0 => drop_over(world, mesh, wanted)?,
        _ => Vec::new(),
    };
    let is_plain = contents.bodies.is_empty();
    ensure!(
        wanted == 0 || !dropped.is_empty() || count.is_none() && !is_plain,
        "it has no floor on which to drop bodies; +Y must be up"
    );
    Ok(named_by_shape(world, dropped))
}

/// A sample's bodies that can move. Its script may add and remove some, so they are listed last.
pub fn of_sample(world: &World) -> Cast {
    let moving = world.bodies().filter(|it| it.kind() != BodyKind::Static);
    named_by_shape(world, moving.map(Body::id))
}

/// Names generated bodies by their shape and their place among them.
fn named_by_shape(world: &World, bodies: impl IntoIterator<Item = BodyId>) -> Cast {
    let name = |(index, id)| {
        let colliders = world.colliders(id).into_iter().flatten();
        let shapes: Vec<_> = colliders.map(|collider| collider.shape()).collect();
        let shape = match shapes[..] {
            _ if world.character(id).is_ok() => "character",
            _ if world.vehicle(id).is_ok() => "vehicle",
            [ShapeView::Primitive(Primitive::Sphere { .. })] => "sphere",
            [ShapeView::Primitive(Primitive::Capsule { .. })] => "capsule",
            [ShapeView::Primitive(Primitive::Cuboid { .. })] => "box",
            [ShapeView::Primitive(Primitive::Cylinder { .. })] => "cylinder",
            [ShapeView::Primitive(Primitive::Cone { .. })] => "cone",
            [ShapeView::Hull(_)] => "hull",
            [ShapeView::Mesh(_)] => "mesh",
            _ => "compound",
        };
        (id, Some(format!("{shape} {index}")))
    };
    bodies.into_iter().enumerate().map(name).collect()
}
