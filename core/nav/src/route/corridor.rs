//! A* over polygons.
//!
//! Each edge is crossed where the straight line to the goal crosses it, or at its nearer end. So open
//! ground gives a straight corridor, however it is cut into polygons.

use alloc::vec::Vec;

use sinew_math::glam::DVec2;
use sinew_math::{DVec3, clamp, min};

use super::{Stride, Via};
use crate::mesh::Spot;
use crate::plan::{flat, length};
use crate::queue::{Marks, Queue};
use crate::{Areas, MAX_COST, NavMesh};

#[derive(Clone, Copy, Debug)]
struct Node {
    /// Where the polygon is entered, and the cost so far.
    point: DVec2,
    cost: f64,
    polygon: u32,
    via: Via,
    parent: u32,
}

/// The mark of a polygon that has been expanded.
const DONE: f64 = -1.0;

/// Where a search ended: the serial number of its node, and the spot.
pub type End = (u32, Spot);

pub enum Progress {
    Searching,
    Found(End),
    /// All that can be reached has been seen. This is the nearest to the goal, if that was asked for.
    Exhausted(Option<End>),
}

#[derive(Clone, Debug, Default)]
pub struct Corridor {
    queue: Queue<Node>,
    /// The least estimate with which each polygon has been reached.
    estimates: Marks<f64>,
    goal: Spot,
    /// The goal with its height, if the nearest to it is wanted.
    aim: Option<DVec3>,
    nearest: Option<(f64, End)>,
}

impl Corridor {
    pub fn begin(&mut self, mesh: &NavMesh, [start, goal]: [Spot; 2], aim: Option<DVec3>) {
        (self.goal, self.aim, self.nearest) = (goal, aim, None);
        self.estimates.reset(mesh.graph.polygons.len());
        self.queue.clear(0.0);
        let node = Node {
            point: start.point,
            cost: 0.0,
            polygon: start.polygon,
            via: Via::Start,
            parent: 0,
        };
        self.queue.push(0.0, node);
    }

    /// Keeps to what is open in `areas`, and pays what `prices` asks. What is left to go counts
    /// `haste` times: above 1, fewer polygons are tried, and the corridor may be dearer.
    pub fn run(
        &mut self,
        mesh: &NavMesh,
        areas: &Areas,
        (prices, haste): (&Areas, f64),
        budget: &mut u32,
    ) -> Progress {
        let (graph, goal) = (&*mesh.graph, self.goal);
        let least = f64::from(prices.least()) * haste;
        // Only the start can be in a closed area.
        let price = |area: u8| f64::from(min(prices.cost(area), MAX_COST));
        while *budget > 0 {
            *budget -= 1;
            let Some((serial, node)) = self.queue.pop() else {
                return Progress::Exhausted(self.nearest.map(|(_, end)| end));
            };
            if node.polygon == goal.polygon {
                return Progress::Found((serial, goal));
            } else if self.estimates.get(node.polygon) == Some(DONE) {
                continue;
            }
            self.estimates.set(node.polygon, DONE);
            self.note_distance(mesh, serial, node.polygon);
            let here = price(graph.polygons[node.polygon as usize].area);
            let reach = |search: &mut Self, spot: Spot, via: Via, cost: f64| {
                let mut rate = least;
                if spot.polygon == goal.polygon {
                    rate = price(graph.polygons[goal.polygon as usize].area);
                }
                let estimate = cost + rate * length(goal.point - spot.point);
                if (search.estimates.get(spot.polygon)).is_none_or(|known| estimate < known) {
                    search.estimates.set(spot.polygon, estimate);
                    let node = Node {
                        point: spot.point,
                        cost,
                        polygon: spot.polygon,
                        via,
                        parent: serial,
                    };
                    search.queue.push(estimate, node);
                }
            };
            let skips_dead_ends = self.aim.is_none() && mesh.exits().is_empty();
            for (edge, to) in graph.sides(node.polygon) {
                let polygon = edge.beyond;
                if edge.is_open(areas)
                    && !(edge.is_dead_end && skips_dead_ends && polygon != goal.polygon)
                    && self.estimates.get(polygon) != Some(DONE)
                {
                    let point = crossing(edge.from, to, node.point, goal.point);
                    let cost = node.cost + here * length(point - node.point);
                    reach(self, Spot { polygon, point }, Via::Edge(edge.twin), cost);
                }
            }
            for (number, exit) in mesh.exits_from(node.polygon, areas) {
                let walk = here * length(exit.from.point - node.point);
                let cost = node.cost + walk + exit.length * price(exit.area) + exit.toll;
                reach(self, exit.to, Via::Exit(number), cost);
            }
        }
        Progress::Searching
    }

    /// The corridor that leads to a node.
    pub fn trace(&self, mut serial: u32, strides: &mut Vec<Stride>) {
        strides.clear();
        loop {
            let node = self.queue.items()[serial as usize];
            strides.push((node.polygon, node.via));
            if node.via == Via::Start {
                return strides.reverse();
            }
            serial = node.parent;
        }
    }

    #[inline]
    fn note_distance(&mut self, mesh: &NavMesh, serial: u32, polygon: u32) {
        let Some(aim) = self.aim else { return };
        let best = self.nearest.map_or(f64::INFINITY, |(squared, _)| squared);
        let point = mesh.graph.nearest_in(polygon, flat(aim));
        if point.distance_squared(flat(aim)) < best {
            let spot = Spot { polygon, point };
            let squared = mesh.on_ground(spot).distance_squared(aim);
            if squared < best {
                self.nearest = Some((squared, (serial, spot)));
            }
        }
    }
}

/// The point of an edge by which the way from a point on its left to a goal is shortest. A goal that
/// is on the left too is taken to be mirrored.
#[inline(always)]
fn crossing(a: DVec2, b: DVec2, from: DVec2, goal: DVec2) -> DVec2 {
    let (along, from, goal) = (b - a, from - a, goal - a);
    let (near, far) = (
        along.perp_dot(from).abs(),
        along.perp_dot(goal).abs() + 1e-30,
    );
    let share =
        (along.dot(from) * far + along.dot(goal) * near) / ((near + far) * along.length_squared());
    a + along * clamp(share, 0.0, 1.0)
}
