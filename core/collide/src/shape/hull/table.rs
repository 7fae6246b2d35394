//! A hull's vertices and faces, as its scaled copies share them.

use alloc::vec::Vec;
use core::ops::Range;

use sinew_math::{Aabb, Vec3, max, min};
use sinew_state::StateHasher;

use super::MAX_HULL_VERTICES;
use super::merge::merge;
use super::quickhull::quickhull;
use crate::ShapeError;
use crate::shape::mass::Moments;

/// Triangles are one face if they are in one plane to this share of the hull's length.
const COPLANAR: f32 = 1e-5;
/// Metres of thickness below which a hull is flat, however small it is.
const THINNEST: f32 = 1e-9;
/// Vertices to a block. Every target has vectors this wide, so no dispatch is needed.
pub(super) const LANES: usize = 4;

/// The X, Y and Z of some vertices.
pub(super) type Block = [[f32; LANES]; 3];

#[derive(Debug)]
pub(super) struct Face {
    pub normal: Vec3,
    pub offset: f32,
    pub corners: Range<u32>,
}

#[derive(Debug)]
pub(super) struct Table {
    pub vertices: Vec<Vec3>,
    /// The vertices again. The last block is filled up with the last vertex.
    pub blocks: Vec<Block>,
    pub faces: Vec<Face>,
    pub corners: Vec<u16>,
    /// The faces at each vertex, and the vertex's place among their corners.
    pub fans: Vec<(u16, u16)>,
    /// Where each vertex's fan starts, and where the last ends.
    pub fan_starts: Vec<u32>,
    pub centroid: Vec3,
    /// What all of this follows from, and so what is saved.
    pub source: Vec<Vec3>,
    /// Its surface before faces were joined, as indices in the source.
    pub triangles: Vec<[u32; 3]>,
    pub hash: u64,
}

impl Table {
    /// The points are finite.
    pub fn new(source: Vec<Vec3>) -> Result<Self, ShapeError> {
        let (facets, complete) = quickhull(&source, MAX_HULL_VERTICES).ok_or(ShapeError::Flat)?;
        if !complete {
            return Err(ShapeError::HullVertices);
        }
        let bounds = Aabb::from_points(source.iter().copied());
        let triangles = || {
            facets
                .iter()
                .map(|facet| facet.corners.map(|corner| source[corner as usize]))
        };
        let solid = Moments::of_solid(source[facets[0].corners[0] as usize], triangles());
        let thickness =
            (2.0 * solid.amount / Moments::of_shell(bounds.center(), triangles()).amount) as f32;
        let rounding = f32::EPSILON * bounds.max.max(-bounds.min).max_element();
        if thickness.is_nan() || thickness <= max(2.0 * rounding, THINNEST) {
            return Err(ShapeError::Flat);
        }
        let tolerance = min(
            max(COPLANAR * bounds.size().max_element(), 4.0 * rounding),
            thickness / 16.0,
        );
        let polygons = merge(&source, &facets, tolerance.into());

        let mut used: Vec<_> = polygons
            .iter()
            .flat_map(|polygon| polygon.corners.iter().copied())
            .collect();
        used.sort_unstable();
        used.dedup();
        let vertices: Vec<_> = used.iter().map(|&index| source[index as usize]).collect();
        let (mut faces, mut corners, mut fans) = (Vec::new(), Vec::new(), Vec::new());
        for (face, polygon) in (0..).zip(&polygons) {
            let start = corners.len() as u32;
            for (place, corner) in (0..).zip(&polygon.corners) {
                let vertex = used.partition_point(|other| other < corner) as u16;
                corners.push(vertex);
                fans.push((vertex, (face, place)));
            }
            faces.push(Face {
                normal: polygon.normal,
                offset: polygon.offset,
                corners: start..corners.len() as u32,
            });
        }
        if faces.len() < 4 {
            return Err(ShapeError::Flat);
        }
        fans.sort_unstable();

        let mut hasher = StateHasher::new();
        for point in &source {
            hasher.write_f32s(&point.to_array());
        }
        let block = |some: &[Vec3]| {
            [0, 1, 2].map(|axis| core::array::from_fn(|lane| some[lane.min(some.len() - 1)][axis]))
        };
        Ok(Self {
            blocks: vertices.chunks(LANES).map(block).collect(),
            fan_starts: (0..=vertices.len())
                .map(|vertex| fans.partition_point(|fan| usize::from(fan.0) < vertex) as u32)
                .collect(),
            fans: fans.into_iter().map(|(_, fan)| fan).collect(),
            vertices,
            faces,
            corners,
            centroid: solid.center().as_vec3(),
            source,
            triangles: facets.iter().map(|facet| facet.corners).collect(),
            hash: hasher.finish(),
        })
    }

    #[inline]
    pub fn corners_of(&self, face: &Face) -> &[u16] {
        &self.corners[face.corners.start as usize..face.corners.end as usize]
    }
}
