//! `sinew trace`: builds a level's tree, reports its quality, and casts rays.

use std::fmt;
use std::time::Instant;

use anyhow::Context;
use serde::Serialize;
use sinew_assets::{Loader, Printable, WorldRay};
use sinew_math::{DVec3, Pose};
use sinew_physics::{ShapeView, TriangleMesh};

use crate::arguments::Trace;
use crate::destination::Destination;
use crate::fittings::rod;
use crate::picture::{self, Figure, Paint, Scene};
use crate::report::milliseconds;

/// The most rays that the summary lists, and that the picture shows.
const LISTED: usize = 10;
const DRAWN: usize = 200;

#[derive(Debug, Serialize)]
pub struct Report {
    level: String,
    triangles: usize,
    /// The least and the greatest corner, in the world.
    bounds: [[f64; 3]; 2],
    tree: TreeReport,
    hits: Vec<Option<Hit>>,
    picture: Option<String>,
}

#[derive(Debug, Serialize)]
struct TreeReport {
    build_ms: f64,
    nodes: usize,
    leaves: usize,
    depth: usize,
    node_fill: f32,
    mean_leaf_size: f32,
    sah_cost: f32,
    bytes: usize,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Hit {
    distance: f32,
    triangle: u32,
    point: [f64; 3],
    normal: [f32; 3],
}

pub fn trace(arguments: &Trace) -> anyhow::Result<Report> {
    let mut loader = Loader::new();
    let level = loader.level(&arguments.level)?;
    let rays = arguments.rays.as_ref().map(|path| loader.rays(path));
    let rays = rays.transpose()?.unwrap_or_default();
    let destination = arguments.picture.destination(loader.paths())?;
    let jobs = arguments.threads.start()?;

    let name = arguments.level.display().to_string();
    let start = Instant::now();
    let mesh = level.to_mesh(&jobs).context(name.clone())?;
    let build_ms = milliseconds(start.elapsed());
    let hits: Vec<_> = rays.iter().map(|ray| cast(&mesh, ray)).collect();

    if let Some(destination) = &destination {
        let scene = illustrate(&mesh, &rays, &hits);
        destination.write(&picture::draw(&scene, &arguments.picture, &jobs)?)?;
    }
    let (quality, bounds) = (mesh.tree().quality(), level.bounds());
    Ok(Report {
        level: name,
        triangles: level.triangles().len(),
        bounds: [bounds.min, bounds.max].map(|corner| (level.origin() + corner.as_dvec3()).into()),
        tree: TreeReport {
            build_ms,
            nodes: quality.nodes,
            leaves: quality.leaves,
            depth: quality.depth,
            node_fill: quality.node_fill,
            mean_leaf_size: quality.mean_leaf_size,
            sah_cost: quality.sah_cost,
            bytes: quality.bytes,
        },
        hits,
        picture: destination.as_ref().map(Destination::name),
    })
}

fn cast(mesh: &TriangleMesh, ray: &WorldRay) -> Option<Hit> {
    let shape = ShapeView::Mesh(mesh);
    let hit = shape.cast_ray(&Pose::IDENTITY, ray.origin, ray.direction, f32::INFINITY)?;
    Some(Hit {
        distance: hit.distance,
        triangle: hit.triangle?,
        point: (ray.origin + ray.direction.as_dvec3() * f64::from(hit.distance)).into(),
        normal: hit.normal.into(),
    })
}

/// The level, with each ray as a rod that ends in a ball where it hits.
fn illustrate<'a>(mesh: &'a TriangleMesh, rays: &[WorldRay], hits: &[Option<Hit>]) -> Scene<'a> {
    let mut figures = vec![Figure::new(
        ShapeView::Mesh(mesh),
        Pose::IDENTITY,
        Paint::Scenery,
    )];
    let subjects = picture::sights(mesh);
    let (low, high) = (subjects.iter()).fold((DVec3::MAX, DVec3::MIN), |(low, high), subject| {
        (low.min(subject.center), high.max(subject.center))
    });
    let width = (high - low).length() as f32;
    let shown = rays
        .iter()
        .zip(hits)
        .step_by(rays.len().div_ceil(DRAWN).max(1));
    for (index, (ray, hit)) in shown.enumerate() {
        let length = hit.map_or(0.3 * width, |hit| hit.distance);
        let at = |distance: f32| ray.origin + ray.direction.as_dvec3() * f64::from(distance);
        let (radius, paint) = (0.001 * width, Paint::Bright(index));
        // Its last stretch is enough, and `f32` holds that.
        figures.push(rod(
            at(length - length.min(width)),
            at(length),
            radius,
            paint,
        ));
        if hit.is_some() {
            figures.push(rod(at(length), at(length), 4.0 * radius, paint));
        }
    }
    Scene {
        figures,
        subjects,
        stage: None,
        lines: Vec::new(),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tree, [low, high]) = (&self.tree, self.bounds);
        writeln!(out, "level    {}", Printable(&self.level))?;
        writeln!(
            out,
            "         {} triangles, from {low:.2?} to {high:.2?}",
            self.triangles
        )?;
        writeln!(
            out,
            "tree     {} nodes, {} leaves, depth {}, built in {:.1} ms",
            tree.nodes, tree.leaves, tree.depth, tree.build_ms
        )?;
        writeln!(
            out,
            "quality  SAH cost {:.1}, nodes {:.0}% full, {:.1} triangles a leaf, {:.1} bytes a triangle",
            tree.sah_cost,
            100.0 * tree.node_fill,
            tree.mean_leaf_size,
            tree.bytes as f64 / self.triangles as f64
        )?;
        if !self.hits.is_empty() {
            let count = self.hits.iter().flatten().count();
            writeln!(out, "rays     {count} of {} hit", self.hits.len())?;
        }
        for (index, hit) in self.hits.iter().enumerate().take(LISTED) {
            match hit {
                Some(hit) => writeln!(
                    out,
                    "{index:>7}  triangle {} at {} m",
                    hit.triangle, hit.distance
                ),
                None => writeln!(out, "{index:>7}  no hit"),
            }?;
        }
        if self.hits.len() > LISTED {
            writeln!(out, "         --json lists them all")?;
        }
        (self.picture.iter()).try_for_each(|name| writeln!(out, "picture  {}", Printable(name)))
    }
}
