//! `sinew bake`: bakes a level's tree, navmesh and probes into one file.

use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, ensure};
use clap::Args;
use serde::Serialize;
use sinew_acoustics::{Mesh, Occluder, ProbeField, Scene};
use sinew_assets::{Baked, Level, Loader, Map, Printable};
use sinew_bvh::{BuildSettings, WideTree};
use sinew_jobs::Jobs;
use sinew_nav::{BakeSettings, Baker, NavMesh};

use crate::acoustics::surfaces::{self, Surfaces};
use crate::arguments::{Picture, Threads};
use crate::destination::Destination;
use crate::path::view::View;
use crate::report::{complain, milliseconds, progress};

/// How many tiles are baked between two looks at the progress.
const BATCH: usize = 256;

#[derive(Debug, Args)]
pub struct Arguments {
    /// An OBJ, glTF or GLB level
    level: PathBuf,
    /// Where to write the baked level
    #[arg(long, value_name = "F")]
    out: PathBuf,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    picture: Picture,
    #[command(flatten)]
    agent: Agent,
    #[command(flatten)]
    surfaces: Surfaces,
    /// Leave the acoustic probes out
    #[arg(long, conflicts_with = "Surfaces")]
    no_probes: bool,
}

/// For whom a navmesh is baked, and how finely.
#[derive(Debug, Default, PartialEq, Args)]
#[command(next_help_heading = "Baking")]
pub struct Agent {
    /// The agent's radius, in metres [default: 0.6]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    radius: Option<f32>,
    /// The headroom that it needs [default: 2]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    height: Option<f32>,
    /// The highest step that it takes [default: 0.45 of its height]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    step: Option<f32>,
    /// The steepest slope that it walks [default: 45]
    #[arg(long, value_name = "DEGREES", value_parser = slope, allow_negative_numbers = true)]
    slope: Option<f32>,
    /// The side of the cells in which the level is sampled [default: half the radius, and at least 0.1]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    cell_size: Option<f32>,
    /// Walk on triangles that face down too
    #[arg(long)]
    two_sided: bool,
    /// Keep the ground inside closed shapes, such as a room that is a plain box
    #[arg(long)]
    hollow: bool,
}

fn slope(text: &str) -> Result<f32, &'static str> {
    let degrees = text.parse().ok().filter(|it| (0.0..=85.0).contains(it));
    (degrees.map(f32::to_radians)).ok_or("expected degrees from 0 to 85")
}

impl Agent {
    fn settings(&self) -> BakeSettings {
        let usual = BakeSettings::default();
        let (radius, height) = (
            self.radius.unwrap_or(usual.radius),
            self.height.unwrap_or(usual.height),
        );
        usual
            .with_radius(radius)
            .with_height(height)
            .with_step(self.step.unwrap_or(usual.step * (height / usual.height)))
            .with_slope(self.slope.unwrap_or(usual.slope))
            .with_cell_size(self.cell_size.unwrap_or((0.5 * radius).clamp(0.1, 10.0)))
            .with_two_sided(self.two_sided)
            .with_fills_solids(!self.hollow)
    }

    /// The level's navmesh, which may be empty.
    pub fn bake(&self, level: &Level, jobs: &dyn Jobs) -> anyhow::Result<NavMesh> {
        let (mut baker, mut mesh) = (Baker::new(self.settings())?, NavMesh::new());
        baker
            .add_soup(&level.to_soup()?)
            .map_err(|error| match error {
                sinew_nav::Error::TooLarge { enough, .. } => {
                    anyhow::anyhow!("{error} (--cell-size {enough})")
                }
                other => other.into(),
            })?;
        let bar = progress("baking", baker.pending().len() as u64);
        while baker.update(&mut mesh, BATCH, jobs)? > 0 {
            bar.inc(BATCH as u64);
        }
        Ok(mesh)
    }

    /// Why a level's navmesh may be empty.
    pub fn explain_emptiness(&self, level: &Level) -> String {
        let (settings, size) = (self.settings(), level.bounds().size());
        format!(
            "an agent {} m wide and {} m high can stand nowhere in its {:.1} by {:.1} by {:.1} m. Up must be \
             +Y. Try a smaller --radius or --height, or --two-sided if its floors face down",
            2.0 * settings.radius,
            settings.height,
            size.x,
            size.y,
            size.z
        )
    }
}

#[derive(Debug, Serialize)]
pub struct Report {
    level: String,
    triangles: usize,
    tree: Part,
    navmesh: Part,
    tiles: usize,
    polygons: usize,
    settings: BakeSettings,
    probes: Option<Part>,
    probe_count: usize,
    probe_links: usize,
    probe_cell: Option<f32>,
    probe_spacing: Option<f32>,
    out: String,
    bytes: usize,
    picture: Option<String>,
}

#[derive(Debug, Serialize)]
struct Part {
    bytes: usize,
    ms: f64,
}

pub fn bake(arguments: &Arguments) -> anyhow::Result<Report> {
    let (mut loader, name) = (Loader::new(), arguments.level.display().to_string());
    let Map::Level(level) = loader.map(&arguments.level)? else {
        anyhow::bail!("{name}: it needs no baking. Give an OBJ, glTF or GLB level");
    };
    let lining = arguments.surfaces.lining(&level, &mut loader)?;
    let out = Destination::new(&arguments.out, loader.paths())?;
    out.spare_sources("baked level", Baked::recognizes)?;
    let picture = arguments.picture.destination(loader.paths())?;
    ensure!(
        picture.as_ref().is_none_or(|it| !it.is_same_file(&out)),
        "{}: --out and --picture name the same file",
        out.name()
    );
    let jobs = arguments.threads.start()?;

    let start = Instant::now();
    let navmesh = arguments.agent.bake(&level, &jobs).context(name.clone())?;
    let (navmesh_ms, start) = (milliseconds(start.elapsed()), Instant::now());
    let tree = WideTree::from_indexed(
        level.vertices(),
        level.triangles(),
        &BuildSettings::default(),
        &jobs,
    );
    let (tree, tree_ms) = (tree.context(name.clone())?, milliseconds(start.elapsed()));
    if navmesh.polygon_count() == 0 {
        let reason = arguments.agent.explain_emptiness(&level);
        complain(
            "warning",
            &format_args!("{name}: the navmesh is empty: {reason}"),
        );
    }
    let mut baked = Baked::new(level.origin(), tree, navmesh, arguments.agent.settings());
    let mut probes = None;
    if !arguments.no_probes {
        let (start, mut scene) = (Instant::now(), Scene::new());
        let mesh = Mesh::from_tree(baked.tree.clone(), lining.clone()).context(name.clone())?;
        scene
            .add(&Occluder::mesh(mesh).with_position(level.origin()))
            .context(name.clone())?;
        let field =
            surfaces::bake(&scene, &arguments.surfaces.settings(), &jobs).context(name.clone())?;
        probes = Some(Part {
            ms: milliseconds(start.elapsed()),
            bytes: field.save()?.len(),
        });
        baked.acoustics = Some((lining, field));
    }
    let field = baked.acoustics.as_ref().map(|it| &it.1);
    let bytes = baked.save()?;
    out.write(&bytes)?;
    if let Some(picture) = &picture {
        let view = View::new(&baked.navmesh, Some(level.to_mesh(&jobs)?), &jobs)?;
        picture.write(&view.draw(&[], &arguments.picture, &jobs)?)?;
    }
    Ok(Report {
        level: name,
        triangles: level.triangles().len(),
        tree: Part {
            bytes: baked.tree.as_bytes().len(),
            ms: tree_ms,
        },
        navmesh: Part {
            bytes: baked.navmesh.save()?.len(),
            ms: navmesh_ms,
        },
        tiles: baked.navmesh.tiles().count(),
        polygons: baked.navmesh.polygon_count(),
        settings: baked.settings,
        probes,
        probe_count: field.map_or(0, |it| it.probes().len()),
        probe_links: field.map_or(0, |it| it.links().len()),
        probe_cell: field.map(ProbeField::cell_size),
        probe_spacing: field.map(ProbeField::spacing),
        out: out.name(),
        bytes: bytes.len(),
        picture: picture.as_ref().map(Destination::name),
    })
}

impl fmt::Display for Part {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} bytes, in {:.1} ms", self.bytes, self.ms)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let BakeSettings {
            radius,
            height,
            step,
            slope,
            cell_size,
            ..
        } = self.settings;
        writeln!(
            out,
            "level    {}, {} triangles",
            Printable(&self.level),
            self.triangles
        )?;
        writeln!(out, "tree     {}", self.tree)?;
        writeln!(
            out,
            "navmesh  {} polygons in {} tiles, {}",
            self.polygons, self.tiles, self.navmesh
        )?;
        writeln!(
            out,
            "agent    radius {radius} m, height {height} m, step {step:.2} m, slope {:.0}°, in cells of {cell_size} m",
            slope.to_degrees()
        )?;
        if let (Some(part), Some(cell), Some(spacing)) =
            (&self.probes, self.probe_cell, self.probe_spacing)
        {
            let (count, links) = (self.probe_count, self.probe_links);
            writeln!(
                out,
                "probes   {count} with {links} links, {spacing:.1} m apart in cells of {cell:.2} m, {part}"
            )?;
        }
        writeln!(
            out,
            "out      {}, {} bytes",
            Printable(&self.out),
            self.bytes
        )?;
        (self.picture.iter()).try_for_each(|name| writeln!(out, "picture  {}", Printable(name)))
    }
}
