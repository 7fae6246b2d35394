//! Finds a level's floors: faces that look up, have room above them and are not buried in a wall.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use sinew_bvh::{Hit, Tree, Triangle, WideTree};
use sinew_math::{Ray, Vec3, max};

/// The cosine of the steepest slope that is a floor: about 40°.
const FLAT_ENOUGH: f32 = 0.76;

/// What a level's winding can be trusted to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Winding {
    /// The front of a face is in the open, as nearly all tools write it.
    Outward,
    /// Nothing: the level is inside out, or mixed.
    Unknown,
}

/// A point on a floor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Floor {
    pub(super) point: Vec3,
    /// The distance to what is above it, which may be infinite.
    pub(super) headroom: f32,
}

pub(super) struct Floors<'a> {
    tree: &'a WideTree<Triangle>,
    pub(super) winding: Winding,
    hits: Vec<Hit<Triangle>>,
    found: Vec<Floor>,
    /// For each triangle under the sky, how much more often it was over a floor than not.
    roof_votes: BTreeMap<u32, i32>,
}

impl<'a> Floors<'a> {
    pub(super) fn new(tree: &'a WideTree<Triangle>) -> Self {
        Self {
            tree,
            winding: Winding::Outward,
            hits: Vec::new(),
            found: Vec::new(),
            roof_votes: BTreeMap::new(),
        }
    }

    /// Notes whether the triangle that is uppermost at `point` covers a floor there.
    pub(super) fn look_for_roof(&mut self, point: Vec3, room: f32) {
        if let Some(top) = self.search(point, room) {
            *self.roof_votes.entry(top).or_default() += if self.found.len() > 1 { 1 } else { -1 };
        }
    }

    /// The floors on the vertical line through `point` that have `room` above them, highest first.
    ///
    /// One that is under the sky and over another is a roof, and is left out. So is the rest of a
    /// triangle that has mostly been found to be a roof, such as its part over a wall.
    pub(super) fn in_column(&mut self, point: Vec3, room: f32) -> &[Floor] {
        let is_roof = self.search(point, room).is_some_and(|top| {
            self.found.len() > 1 || self.roof_votes.get(&top).is_some_and(|&votes| votes > 0)
        });
        &self.found[usize::from(is_roof)..]
    }

    /// Fills `found`, roofs included. If the first is under the sky, gives its triangle.
    fn search(&mut self, point: Vec3, room: f32) -> Option<u32> {
        let ray = Ray::new(
            point.with_y(self.tree.total_bounds().max.y + 1.0),
            Vec3::NEG_Y,
        );
        self.hits.clear();
        self.found.clear();
        self.tree.all_hits(&ray, |_| true, &mut self.hits).ok()?;
        let mut ceiling = f32::NEG_INFINITY;
        // Faces that coincide, as the two sides of a sheet do, are one surface.
        for surface in self
            .hits
            .chunk_by(|a, b| b.distance - a.distance < 0.01 * room)
        {
            let floor = Floor {
                point: ray.at(surface[0].distance),
                headroom: surface[0].distance - ceiling,
            };
            if floor.headroom >= room
                && surface.iter().any(|hit| self.is_floor(hit))
                && !self.is_buried(floor.point + Vec3::Y * (0.5 * room))
            {
                self.found.push(floor);
            }
            ceiling = surface[surface.len() - 1].distance;
        }
        let top = self.found.first()?;
        top.headroom.is_infinite().then(|| self.hits[0].index)
    }

    /// Whether the first thing within `depth` below `point` is a floor.
    pub(super) fn is_over_floor(&self, point: Vec3, depth: f32) -> bool {
        let hit = self.first_hit(point, Vec3::NEG_Y, depth);
        hit.is_some_and(|hit| self.is_floor(&hit))
    }

    /// Whether a ball that is dropped at `point` is likely to leave the level: it is near an open
    /// edge, or on a slope that runs down to one.
    pub(super) fn leads_off_the_edge(&self, mut point: Vec3, radius: f32) -> bool {
        let below = |point| self.first_hit(point, Vec3::NEG_Y, f32::INFINITY);
        let mut heading = Vec3::ZERO;
        for _ in 0..40 {
            let Some(hit) = below(point) else { return true };
            let normal = hit.primitive.normal();
            heading = heading * 0.7 + normal.with_y(0.0) * normal.y.signum();
            let start = point - Vec3::Y * max(hit.distance - 2.0 * radius, 0.0);
            let next = start + heading.normalize_or_zero() * (2.0 * radius);
            if heading.length() < 0.05 || !self.is_clear(start, next) {
                break;
            }
            point = next;
        }
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .into_iter()
            .any(|way| {
                let aside = point + way * (5.0 * radius);
                self.is_clear(point, aside) && below(aside).is_none()
            })
    }

    /// Whether no face lies between two points.
    pub(super) fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.first_hit(from, to - from, 1.0).is_none()
    }

    /// Whether no face lies within `radius` of a point.
    pub(super) fn has_room(&self, point: Vec3, radius: f32) -> bool {
        matches!(self.tree.nearest_point(point, radius), Ok(None))
    }

    fn is_floor(&self, hit: &Hit<Triangle>) -> bool {
        let up = hit.primitive.normal().y;
        up >= FLAT_ENOUGH || (self.winding == Winding::Unknown && -up >= FLAT_ENOUGH)
    }

    /// Floors run on under walls and blocks. From in there, one sees the backs of faces all round.
    fn is_buried(&self, point: Vec3) -> bool {
        let ways = [[0.8, 0.6], [-0.6, 0.8], [-0.8, -0.6], [0.6, -0.8]];
        let sees_a_back = |&[x, z]: &[f32; 2]| {
            let way = Vec3::new(x, 0.0, z);
            let hit = self.first_hit(point, way, f32::INFINITY);
            hit.is_some_and(|hit| hit.primitive.normal().dot(way) > 0.0)
        };
        self.winding == Winding::Outward && ways.into_iter().filter(sees_a_back).count() >= 2
    }

    fn first_hit(&self, from: Vec3, way: Vec3, length: f32) -> Option<Hit<Triangle>> {
        let ray = Ray::new(from, way).with_max_distance(length);
        self.tree.cast_ray(&ray).ok().flatten()
    }
}
