//! A tile as plain lists: what is baked, hashed and saved. All else is worked out from it.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::glam::DVec2;
use sinew_math::{DVec3, Vec3};

use super::TileKey;
use crate::error::check_saved;
use crate::faces::{Beyond, Faces};
use crate::plan::{double_area, flat, length, sides, turn};
use crate::{AREAS, Error, MAX_COORDINATE, MAX_EDGES};

/// The most sides of a polygon.
pub const MAX_SIDES: usize = 12;

/// Geometry may lie this far out, since tiles and cells reach past what they hold.
const REACH: f64 = 1.01 * MAX_COORDINATE;

/// What lies across an edge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Across {
    Wall,
    /// The edge that starts at this corner.
    Edge(u32),
    /// An edge of the next tile, if that has one with the same ends at about this height.
    Seam(f32),
}

/// A polygon's corner, and the edge that starts there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Corner {
    pub vertex: u32,
    pub across: Across,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// How many of the tile's corners are its own, and how many of its patches.
    pub corners: u8,
    pub patches: u32,
    pub area: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plain {
    pub key: TileKey,
    /// The side of its square. A mesh that is made of given polygons is one tile, with no bounds.
    pub size: Option<f64>,
    /// In the world, so that both sides of a seam have the same bits. Corners share a vertex only if
    /// one can walk round it from one to the other.
    pub vertices: Vec<DVec2>,
    pub corners: Vec<Corner>,
    pub polygons: Vec<Outline>,
    /// The triangles of the level that give heights, from `origin`.
    pub origin: DVec3,
    pub triangles: Vec<[Vec3; 3]>,
    /// The triangles under each polygon.
    pub patches: Vec<u32>,
}

impl Plain {
    /// Adds the faces that these edges are in. `place` puts a point in the world, and `patches` adds a
    /// face's triangles, at least one.
    pub fn add_faces(
        &mut self,
        faces: &Faces,
        firsts: &[u32],
        place: impl Fn(DVec2) -> DVec2,
        mut patches: impl FnMut(u32, &mut Self),
    ) {
        const UNSET: u32 = u32::MAX;
        let edges = || firsts.iter().flat_map(|&first| faces.ring(first));
        let mut corner_of = alloc::vec![UNSET; faces.len() as usize];
        let mut vertex_of = corner_of.clone();
        for (corner, edge) in (0..).zip(edges()) {
            corner_of[edge as usize] = corner;
        }
        for edge in edges() {
            if vertex_of[edge as usize] == UNSET {
                let one_way = |&it: &u32| faces.twin(faces[it].previous).filter(|&it| it != edge);
                let other = |&it: &u32| Some(faces[faces.twin(it)?].next).filter(|&it| it != edge);
                let fan = core::iter::successors(Some(edge), one_way);
                for spoke in fan.chain(core::iter::successors(Some(edge), other)) {
                    vertex_of[spoke as usize] = self.vertices.len() as u32;
                }
                self.vertices.push(place(faces[edge].from) + 0.0);
            }
            let across = match faces[edge].beyond {
                Beyond::Inner(twin) | Beyond::Border(twin) => {
                    Across::Edge(corner_of[twin as usize])
                }
                Beyond::Seam { height, .. } => Across::Seam(height),
                Beyond::Wall | Beyond::Unused => Across::Wall,
            };
            let vertex = vertex_of[edge as usize];
            self.corners.push(Corner { vertex, across });
        }
        for &first in firsts {
            let before = self.patches.len();
            patches(first, self);
            self.polygons.push(Outline {
                corners: faces.ring(first).count() as u8,
                patches: (self.patches.len() - before) as u32,
                area: faces[first].area,
            });
        }
    }

    /// The corners of each polygon.
    pub fn rings(&self) -> impl Iterator<Item = &[Corner]> {
        let mut rest = self.corners.as_slice();
        (self.polygons.iter()).map_while(move |it| rest.split_off(..usize::from(it.corners)))
    }

    /// Passes a tile on which every query ends, and none panics or makes a NaN.
    pub fn validate(&self) -> Result<(), Error> {
        let total = |count: fn(&Outline) -> u64| self.polygons.iter().map(count).sum::<u64>();
        let is_near = |point: DVec3| point.abs().cmple(DVec3::splat(REACH)).all();
        let is_sound = |it: &Outline| {
            (3..=MAX_SIDES).contains(&it.corners.into()) && it.patches > 0 && it.area < AREAS
        };
        let mut corners = self.triangles.as_flattened().iter();
        check_saved(
            self.corners.len() <= MAX_EDGES
                && self.vertices.len() <= self.corners.len()
                && self.polygons.iter().all(is_sound)
                && total(|it| it.corners.into()) == self.corners.len() as u64
                && total(|it| it.patches.into()) == self.patches.len() as u64
                && (self.patches.iter()).all(|&it| (it as usize) < self.triangles.len())
                && (self.corners.iter()).all(|it| (it.vertex as usize) < self.vertices.len())
                && is_near(self.origin)
                && corners.all(|it| is_near(0.5 * it.as_dvec3()))
                && self.vertices.iter().all(|it| is_near(it.extend(0.0)))
                && self.is_in_its_square()
                && self.rings().all(|ring| self.is_convex(ring))
                && self.edges_meet(),
        )
    }

    fn is_in_its_square(&self) -> bool {
        let Some(size) = self.size else {
            return self.key == TileKey::default();
        };
        let middle = self.key.middle(size);
        let is_inside = |&point: &DVec2| (point - middle).abs().max_element() <= 0.5 * size + 1e-7;
        (0.1..=1e4).contains(&size)
            && middle.abs().max_element() <= REACH
            && self.vertices.iter().all(is_inside)
            && (flat(self.origin) - middle).abs().max_element() <= size
    }

    /// No corner may be outside any edge by more than rounding makes it.
    fn is_convex(&self, ring: &[Corner]) -> bool {
        let points = ring.iter().map(|it| self.vertices[it.vertex as usize]);
        let points: heapless::Vec<DVec2, MAX_SIDES> = points.collect();
        double_area(&points) > 0.0
            && sides(&points).all(|(a, b)| {
                let slack = 1e-5 * length(b - a);
                slack > 1e-15 && points.iter().all(|&point| turn(a, b, point) >= -slack)
            })
    }

    fn edges_meet(&self) -> bool {
        let ends = self.rings().flat_map(sides);
        let ends: Vec<[u32; 2]> = ends.map(|(a, b)| [a.vertex, b.vertex]).collect();
        (0..).zip(&self.corners).all(|(index, it)| match it.across {
            Across::Wall => true,
            Across::Seam(height) => height.is_finite(),
            Across::Edge(twin) => self.corners.get(twin as usize).is_some_and(|other| {
                let [from, to] = ends[index as usize];
                other.across == Across::Edge(index) && ends[twin as usize] == [to, from]
            }),
        })
    }
}
