//! The requests of the `rays` area.

use serde::{Deserialize, Serialize};

use crate::Timed;

/// An origin, a unit direction and a length.
pub type FlatRay = ([f32; 3], [f32; 3], f32);

/// The least and the greatest corner of a box.
pub type Corners = [[f32; 3]; 2];

/// The boxes that move in one step: the index of each, and where it goes.
pub type Step = Vec<(u32, Corners)>;

/// What a cast must find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// The nearest hit, of rays that run side by side.
    Camera,
    /// The nearest hit, of rays that go every way.
    Diffuse,
    /// Whether there is a hit.
    AnyHit,
}

/// Work for a contender.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Build a tree, and keep it.
    Build {
        /// The positions.
        vertices: Vec<[f32; 3]>,
        /// Three indices for each triangle.
        triangles: Vec<[u32; 3]>,
    },
    /// Keep these rays.
    Aim(Vec<FlatRay>),
    /// Cast the rays into the tree, one at a time.
    Cast(Kind),
    /// Make a dynamic tree, off the clock. Then take each step, and find all pairs after it.
    Swarm {
        /// Where the boxes start.
        boxes: Vec<Corners>,
        /// How they move.
        steps: Vec<Step>,
    },
}

/// What came of a request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    /// The memory that casting needs, triangles included.
    Bytes(u64),
    /// The rays are kept.
    Ready,
    /// For each ray: infinity for a miss, else the distance, or zero if any hit would do.
    Distances(Vec<f32>),
    /// The pairs of all the steps.
    Pairs(Pairs),
}

/// A digest of pairs that does not depend on their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairs {
    count: u64,
    sum: u64,
}

impl Pairs {
    /// Counts a pair, whichever way round.
    #[inline]
    pub fn add(&mut self, a: u32, b: u32) {
        self.count += 1;
        self.sum = self.sum.wrapping_add(u64::from(a) * u64::from(b));
    }
}

/// Times a cast of each ray.
pub fn cast_all<R>(rays: &[R], mut cast: impl FnMut(&R) -> Option<f32>) -> Timed<Outcome> {
    // Not zeros, so that the pages are mapped before the clock starts.
    let mut distances = vec![f32::NAN; rays.len()];
    let timed = Timed::run(|| {
        for (distance, ray) in distances.iter_mut().zip(rays) {
            *distance = cast(ray).unwrap_or(f32::INFINITY);
        }
    });
    timed.map(|()| Outcome::Distances(distances))
}
