//! The hull of a cloud of points, as triangles (Barber, Dobkin and Huhdanpaa, 1996).
//!
//! The points are snapped to a grid of a billion steps across the cloud, on which every test of
//! sides is exact in integers. So there is no tolerance to go wrong, whatever the points.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use sinew_math::{Aabb, Vec3, sqrt_f64};

/// Differences of coordinates stay within this, so that a cross product of two fits in `i64`.
const STEPS: f64 = (1_u64 << 30) as f64;
const NONE: u32 = u32::MAX;

type Point = [i64; 3];

/// One triangle of a hull.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facet {
    /// Indices of points, anticlockwise from outside.
    pub corners: [u32; 3],
    /// The facet across the edge that starts at each corner.
    pub neighbours: [u32; 3],
    /// Outward, and twice as long as the area on the grid.
    pub normal: Point,
    /// The first of a chain of points that are outside it.
    outside: u32,
    alive: bool,
}

struct Builder {
    points: Vec<Point>,
    /// The next point in each chain.
    next: Vec<u32>,
    facets: Vec<Facet>,
    /// The bits of a point's height, its facet, and the point.
    queue: BinaryHeap<(u64, Reverse<u32>, u32)>,
}

/// The hull of up to `budget` of the points, furthest out first, and whether it holds them all.
/// `None` if they are in one plane. The points are finite.
pub(crate) fn quickhull(points: &[Vec3], budget: usize) -> Option<(Vec<Facet>, bool)> {
    let bounds = Aabb::from_points(points.iter().copied());
    let low = bounds.min.as_dvec3();
    let extent = (bounds.max.as_dvec3() - low).max_element();
    // A power of two, so that points which are exactly in one plane mostly stay so.
    let scale = libm::scalbn(STEPS, -libm::frexp(extent).1);
    let snap = |point: &Vec3| {
        ((point.as_dvec3() - low) * scale)
            .to_array()
            .map(|steps| (steps + 0.5) as i64)
    };
    let mut builder = Builder {
        points: points.iter().map(snap).collect(),
        next: alloc::vec![NONE; points.len()],
        facets: Vec::new(),
        queue: BinaryHeap::new(),
    };
    builder.start()?;
    let complete = builder.grow(budget);
    Some((builder.finish(), complete))
}

impl Builder {
    fn start(&mut self) -> Option<()> {
        let points = &self.points;
        let furthest = |score: &dyn Fn(Point) -> i128| {
            let (score, Reverse(index)) = (0..)
                .zip(points)
                .map(|(index, &point)| (score(point), Reverse(index)))
                .max()?;
            (score > 0).then(|| (index, points[index as usize]))
        };
        let from = |base: Point| move |point| dot(minus(point, base), minus(point, base));
        let (a, at_a): (u32, _) = furthest(&from(*points.first()?))?;
        let (b, at_b) = furthest(&from(at_a))?;
        let across = |point| cross(minus(at_b, at_a), minus(point, at_a));
        let (c, at_c) = furthest(&|point| dot(across(point), across(point)))?;
        let height = |point| dot(across(at_c), minus(point, at_a));
        let (d, at_d) = furthest(&|point| height(point).abs())?;
        let (a, b) = if height(at_d) > 0 { (b, a) } else { (a, b) };

        self.add_facet([a, b, c], [1, 2, 3]);
        self.add_facet([b, a, d], [0, 3, 2]);
        self.add_facet([c, b, d], [0, 1, 3]);
        self.add_facet([a, c, d], [0, 2, 1]);
        self.share_out(0..self.points.len() as u32, 0);
        Some(())
    }

    fn add_facet(&mut self, corners: [u32; 3], neighbours: [u32; 3]) {
        let [a, b, c] = corners.map(|corner| self.points[corner as usize]);
        self.facets.push(Facet {
            corners,
            neighbours,
            normal: cross(minus(b, a), minus(c, a)),
            outside: NONE,
            alive: true,
        });
    }

    #[inline]
    fn height(&self, facet: usize, point: u32) -> i128 {
        let facet = &self.facets[facet];
        dot(
            facet.normal,
            minus(
                self.points[point as usize],
                self.points[facet.corners[0] as usize],
            ),
        )
    }

    /// Gives each point to one of the facets from `first` on that it is outside, and queues those.
    fn share_out(&mut self, points: impl Iterator<Item = u32>, first: usize) {
        let new = first..self.facets.len();
        for point in points {
            if let Some(facet) = new.clone().find(|&facet| self.height(facet, point) > 0) {
                self.next[point as usize] =
                    core::mem::replace(&mut self.facets[facet].outside, point);
            }
        }
        for facet in new {
            let heights = self
                .outside(facet)
                .map(|point| (self.height(facet, point), point));
            if let Some((height, point)) = heights.max() {
                let normal = self.facets[facet].normal;
                let height = height as f64 / sqrt_f64(dot(normal, normal) as f64);
                self.queue
                    .push((height.to_bits(), Reverse(facet as u32), point));
            }
        }
    }

    fn outside(&self, facet: usize) -> impl Iterator<Item = u32> {
        let some = |point: u32| (point != NONE).then_some(point);
        core::iter::successors(some(self.facets[facet].outside), move |&point| {
            some(self.next[point as usize])
        })
    }

    /// Says whether no point is left outside.
    fn grow(&mut self, budget: usize) -> bool {
        let (mut seen, mut orphans, mut horizon) = (Vec::new(), Vec::new(), Vec::new());
        // The new facet whose edge on the horizon starts at each point.
        let mut starting = alloc::vec![NONE; self.points.len()];
        let mut alive = 4;
        while let Some((_, Reverse(first), apex)) = self.queue.pop() {
            if !self.facets[first as usize].alive {
                continue;
            }
            // By Euler's formula.
            if alive / 2 + 2 >= budget {
                return false;
            }
            self.facets[first as usize].alive = false;
            seen.push(first as usize);
            while let Some(facet) = seen.pop() {
                alive -= 1;
                orphans.extend(self.outside(facet));
                let Facet {
                    corners,
                    neighbours,
                    ..
                } = self.facets[facet];
                for (edge, neighbour) in neighbours.into_iter().enumerate() {
                    if !self.facets[neighbour as usize].alive {
                        continue;
                    }
                    // Facets in the apex's own plane go too, which drops corners that it makes flat.
                    if self.height(neighbour as usize, apex) >= 0 {
                        self.facets[neighbour as usize].alive = false;
                        seen.push(neighbour as usize);
                    } else {
                        horizon.push((corners[edge], corners[(edge + 1) % 3], neighbour));
                    }
                }
            }

            let first_new = self.facets.len();
            alive += horizon.len();
            for (from, to, beyond) in horizon.drain(..) {
                let new = self.facets.len() as u32;
                self.add_facet([from, to, apex], [beyond, NONE, NONE]);
                starting[from as usize] = new;
                let beyond = &mut self.facets[beyond as usize];
                for (corner, neighbour) in beyond.corners.iter().zip(&mut beyond.neighbours) {
                    if *corner == to {
                        *neighbour = new;
                    }
                }
            }
            for new in first_new..self.facets.len() {
                let after = starting[self.facets[new].corners[1] as usize];
                self.facets[new].neighbours[1] = after;
                self.facets[after as usize].neighbours[2] = new as u32;
            }
            self.share_out(orphans.drain(..), first_new);
        }
        true
    }

    fn finish(mut self) -> Vec<Facet> {
        let mut count = 0;
        let renumber = |facet: &Facet| {
            count += u32::from(facet.alive);
            count.wrapping_sub(1)
        };
        let places: Vec<_> = self.facets.iter().map(renumber).collect();
        self.facets.retain(|facet| facet.alive);
        for facet in &mut self.facets {
            facet.neighbours = facet.neighbours.map(|old| places[old as usize]);
        }
        self.facets
    }
}

#[inline]
fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline]
fn cross(a: Point, b: Point) -> Point {
    [
        a[1] * b[2] - a[2] * b[1],
        a[2] * b[0] - a[0] * b[2],
        a[0] * b[1] - a[1] * b[0],
    ]
}

#[inline]
fn dot(a: Point, b: Point) -> i128 {
    (0..3)
        .map(|axis| i128::from(a[axis]) * i128::from(b[axis]))
        .sum()
}
