//! Makes a distance field of a closed mesh: sizes from a tree, and signs from winding numbers.

use alloc::vec;
use alloc::vec::Vec;

use sinew_bvh::{BuildSettings, Tree, Triangle, WideTree};
use sinew_jobs::{Crew, Jobs};
use sinew_math::{Aabb, DVec3, Vec3, min};

use super::field::{DistanceField, check_lattice};
use crate::error::{check_count, check_grid, check_range};
use crate::{Error, MAX_EXTENT, MAX_TRIANGLES};

/// Samples beyond the mesh on each side.
const MARGIN: f32 = 2.0;

impl DistanceField {
    /// Samples a closed mesh every `spacing` metres. Half of the fluid's cell size is fine enough.
    ///
    /// Vertices at the same place count as one. The mesh may face inward or outward, and may be
    /// made of closed pieces that overlap, so long as they all face the same way.
    ///
    /// # Errors
    ///
    /// If it is empty or not closed, a vertex is missing, NaN or too far out, or it would take too
    /// many samples.
    pub fn from_mesh(
        vertices: &[impl Copy + Into<Vec3>],
        triangles: &[[u32; 3]],
        spacing: f32,
        jobs: &dyn Jobs,
    ) -> Result<Self, Error> {
        check_grid([1; 3], spacing)?;
        check_count(triangles.len() as u64, MAX_TRIANGLES, "triangles")?;
        let count = triangles.len() as f32;
        check_range("the number of triangles", count, 1.0, MAX_TRIANGLES as f32)?;
        let vertex = |index: u32| {
            // Adding zero makes -0 the same place as 0.
            let vertex = (*vertices.get(index as usize)?).into() + Vec3::ZERO;
            let is_near = vertex.abs().cmple(Vec3::splat(MAX_EXTENT)).all();
            is_near.then_some(vertex)
        };
        let triangle = |(index, corners): (usize, &[u32; 3])| match corners.map(vertex) {
            [Some(a), Some(b), Some(c)] => Ok(Triangle {
                vertices: [a, b, c],
            }),
            _ => Err(Error::Triangle(index)),
        };
        let triangles = triangles.iter().enumerate().map(triangle);
        let triangles = triangles.collect::<Result<Vec<_>, _>>()?;
        check_closed(&triangles)?;

        let bounds = Aabb::from_points(triangles.iter().flat_map(|it| it.vertices));
        let corner = bounds.min - MARGIN * spacing;
        let counts = (bounds.size() / spacing + (2.0 * MARGIN + 2.0)).to_array();
        let counts = counts.map(|count| count as u32);
        let mut distances = vec![0.0; check_lattice(corner, spacing, counts)?];
        let [width, height, _] = counts.map(|count| count as usize);

        // Until a row is measured, each sample holds the change in the winding number before it.
        for triangle in &triangles {
            let place = |vertex: Vec3| (vertex - corner).as_dvec3() / f64::from(spacing);
            cross_rows(triangle.vertices.map(place), |[x, y, z], sign| {
                if let Some(change) = distances.get_mut(x + width * (y + height * z)) {
                    *change += sign;
                }
            });
        }
        let tree = WideTree::build(&triangles, &BuildSettings::default(), jobs)
            .map_err(|_| Error::Triangle(0))?;
        let measure = |start: usize, row: &mut [f32]| {
            let (y, z, mut winding) = (start / width % height, start / width / height, 0.0);
            for (x, sample) in row.iter_mut().enumerate() {
                winding += *sample;
                let point = corner + Vec3::new(x as f32, y as f32, z as f32) * spacing;
                let nearest = tree.nearest_point(point, MAX_EXTENT).ok().flatten();
                let distance = nearest.map_or(MAX_EXTENT, |it| min(it.distance, MAX_EXTENT));
                *sample = if winding == 0.0 { distance } else { -distance };
            }
        };
        (Crew::new().team(jobs)).for_each_chunk(&mut distances, width, measure);
        Self::new(corner, spacing, counts, distances)
    }
}

/// Each edge must be run along as often one way as the other.
fn check_closed(triangles: &[Triangle]) -> Result<(), Error> {
    let edges = triangles.iter().flat_map(|triangle| {
        let [a, b, c] = (triangle.vertices).map(|vertex| vertex.to_array().map(f32::to_bits));
        [(a, b), (b, c), (c, a)].map(|(from, to)| (from.min(to), from.max(to), from.cmp(&to) as i8))
    });
    let mut edges: Vec<_> = edges.collect();
    edges.sort_unstable();
    for same in edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        if same.iter().map(|edge| i32::from(edge.2)).sum::<i32>() != 0 {
            let place = |bits: [u32; 3]| Vec3::from(bits.map(f32::from_bits));
            return Err(Error::OpenMesh(place(same[0].0), place(same[0].1)));
        }
    }
    Ok(())
}

/// Gives the first sample after each place where a row along X passes through a triangle, and which
/// way it passes. The corners are in samples.
fn cross_rows(corners: [DVec3; 3], mut cross: impl FnMut([usize; 3], f32)) {
    let [a, b, c] = corners;
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    for z in low.z as usize..=high.z as usize {
        for y in low.y as usize..=high.y as usize {
            let [a, b, c] = corners.map(|corner| corner - DVec3::new(0.0, y as f64, z as f64));
            // A row that meets an edge exactly is moved a little, the same way for both its triangles.
            let side = |p: DVec3, q: DVec3| {
                let area = p.y * q.z - p.z * q.y;
                let decider = [area, p.z - q.z, q.y - p.y]
                    .into_iter()
                    .find(|&it| it != 0.0);
                (area, decider.map(|it| it > 0.0))
            };
            let [(u, first), (v, second), (w, third)] = [side(b, c), side(c, a), side(a, b)];
            if let Some(is_front) = first.filter(|_| first == second && first == third) {
                let x = (u * a.x + v * b.x + w * c.x) / (u + v + w);
                let x = sinew_math::clamp(x, low.x, high.x);
                cross([x as usize + 1, y, z], if is_front { 1.0 } else { -1.0 });
            }
        }
    }
}
