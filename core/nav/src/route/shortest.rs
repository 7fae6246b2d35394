//! The corridor of the shortest path at any angle: Polyanya (Cui, Harabor and Grastien, 2017).
//!
//! A node is a part of an edge, all of which can be seen from a *root*: the start, the end of a link,
//! or the last corner that the path bent round. Expanding it casts that view across the next polygon.
//! Polygons are told apart by index and never by position, so floors may lie over each other.

use alloc::vec::Vec;

use sinew_math::glam::DVec2;
use sinew_math::min;

use super::{Stride, Via};
use crate::mesh::{Edge, Spot};
use crate::plan::length;
use crate::queue::{Marks, Queue};
use crate::{Areas, NavMesh};

/// A vertex this near to a line of sight is on it, and lengths this near are equal, in metres.
const HAIR: f64 = 1e-9;

/// A way must be shorter by this to put another out of the running, in metres.
const MARGIN: f64 = 1e-7;

/// A node's parts are indexed by side.
const LEFT: usize = 0;
const RIGHT: usize = 1;
const SEEN: usize = 2;

/// The scale of the queue.
const BUCKETS_A_METRE: f64 = 64.0;

/// The most nodes that a search queues and expands. They take 60 MB.
const ROOM: usize = 1 << 20;

#[derive(Clone, Copy, Debug)]
struct Root {
    point: DVec2,
    cost: f64,
    /// The vertex that it is at, if any.
    vertex: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// The ends of what is seen, from the root.
    ends: [DVec2; 2],
    root: u32,
    /// The polygon that it looks into.
    stride: Stride,
    /// The place in the trail of the node before.
    parent: u32,
    /// Whether each end is that of the edge.
    at_posts: [bool; 2],
    /// Whether the root is on the polygon, and so sees all of it.
    sees_all: bool,
}

pub enum Progress {
    Searching,
    /// The strides are those of the shortest path.
    Found,
    /// Nothing is shorter than the bound.
    Exhausted,
    OutOfRoom,
}

#[derive(Clone, Debug, Default)]
pub struct Shortest {
    queue: Queue<Node>,
    roots: Vec<Root>,
    /// Each node that has been expanded, with the place of the one before.
    trail: Vec<(Stride, u32)>,
    /// For each vertex, the least cost with which a path has bent round it to each side, and then the
    /// least with which it has been seen.
    vertices: Marks<[f64; 3]>,
    /// The least cost at the far end of each exit.
    landings: Marks<f64>,
    /// What one expansion has made, each with its estimate.
    successors: Vec<(f64, Node)>,
    goal: Spot,
    /// Only a path that is shorter than this is wanted.
    bound: f64,
}

/// What an expansion reads.
#[derive(Clone, Copy)]
struct Scene<'a> {
    mesh: &'a NavMesh,
    edges: &'a [Edge],
    areas: &'a Areas,
    /// The place in the trail of the node that is being expanded.
    parent: u32,
}

impl Shortest {
    pub fn begin(&mut self, mesh: &NavMesh, ends: [Spot; 2], bound: f64) {
        let [start, goal] = ends.map(|spot| inside(mesh, spot));
        (self.goal, self.bound) = (goal, bound);
        self.queue.clear(BUCKETS_A_METRE);
        self.roots.clear();
        self.trail.clear();
        self.successors.clear();
        self.vertices.reset(mesh.graph.edges.len());
        self.landings.reset(mesh.exits().len());
        let (estimate, node) = self.land(start, Via::Start, 0.0, 0);
        self.queue.push(estimate, node);
    }

    pub fn run(
        &mut self,
        mesh: &NavMesh,
        areas: &Areas,
        budget: &mut u32,
        strides: &mut Vec<Stride>,
    ) -> Progress {
        let edges = mesh.graph.edges.as_slice();
        while *budget > 0 {
            *budget -= 1;
            // An only successor is expanded at once, since the queue could not choose better.
            let node = match self.successors[..] {
                [(_, node)] if node.stride.0 != self.goal.polygon => node,
                _ => {
                    for &(estimate, node) in &self.successors {
                        self.queue.push(estimate, node);
                    }
                    self.successors.clear();
                    match self.queue.pop() {
                        Some((_, node)) if self.is_outdone(&node) => continue,
                        Some((_, node)) => node,
                        None => return Progress::Exhausted,
                    }
                }
            };
            self.successors.clear();
            let parent = self.trail.len() as u32;
            self.trail.push((node.stride, node.parent));
            if node.stride.0 == self.goal.polygon {
                self.trace(strides);
                return Progress::Found;
            } else if self.trail.len().max(self.queue.items().len()) > ROOM {
                return Progress::OutOfRoom;
            }
            let scene = Scene {
                mesh,
                edges,
                areas,
                parent,
            };
            if !self.is_overtaken(scene, &node) {
                self.expand(scene, &node);
                self.take_links(scene, &node);
            }
        }
        Progress::Searching
    }

    fn trace(&self, strides: &mut Vec<Stride>) {
        let before = |&place: &usize| (place > 0).then(|| self.trail[place].1 as usize);
        let places = core::iter::successors(Some(self.trail.len() - 1), before);
        strides.clear();
        strides.extend(places.map(|place| self.trail[place].0));
        strides.reverse();
    }

    /// Whether a shorter way to its root has been found since it was queued.
    #[inline]
    fn is_outdone(&self, node: &Node) -> bool {
        let root = &self.roots[node.root as usize];
        let known = root.vertex.and_then(|vertex| self.vertices.get(vertex));
        known.is_some_and(|known| known[SEEN] < root.cost - MARGIN)
    }

    /// Whether all that a node sees is nearer by way of one of its edge's ends. It is enough to look at
    /// the far side of the view (Xin and Wang, 2009).
    #[inline(always)]
    fn is_overtaken(&mut self, scene: Scene<'_>, node: &Node) -> bool {
        let ((polygon, Via::Edge(entry)), false) = (node.stride, node.sees_all) else {
            return false;
        };
        let root = &self.roots[node.root as usize];
        let costs = node.ends.map(|end| root.cost + length(end));
        let posts = [
            entry,
            scene.mesh.graph.polygons[polygon as usize].next(entry),
        ];
        let mut is_overtaken = false;
        for side in [LEFT, RIGHT] {
            let post = &scene.edges[posts[side] as usize];
            let mut known = self.vertices.get(post.vertex).unwrap_or([f64::INFINITY; 3]);
            let lead = costs[1 - side] - known[SEEN] - MARGIN;
            let across = node.ends[1 - side] - (post.from - root.point);
            is_overtaken |= (lead > 0.0) & (lead * lead > across.length_squared());
            // With no branch, which could not be foreseen.
            let seen = costs[side] + [f64::INFINITY, 0.0][usize::from(node.at_posts[side])];
            known[SEEN] = min(seen, known[SEEN]);
            self.vertices.set(post.vertex, known);
        }
        is_overtaken
    }

    /// A node whose root is inside its polygon.
    fn land(&mut self, spot: Spot, via: Via, cost: f64, parent: u32) -> (f64, Node) {
        let node = Node {
            ends: [DVec2::ZERO; 2],
            root: self.roots.len() as u32,
            stride: (spot.polygon, via),
            parent,
            at_posts: [false; 2],
            sees_all: true,
        };
        self.roots.push(Root {
            point: spot.point,
            cost,
            vertex: None,
        });
        (cost + length(self.goal.point - spot.point), node)
    }

    #[inline(always)]
    fn take_links(&mut self, scene: Scene<'_>, node: &Node) {
        for (number, exit) in scene.mesh.exits_from(node.stride.0, scene.areas) {
            let root = self.roots[node.root as usize];
            let walk = node.way_to(exit.from.point - root.point);
            let cost = root.cost + walk + exit.length + exit.toll;
            if (self.landings.get(number)).is_none_or(|known| cost < known - HAIR) {
                self.landings.set(number, cost);
                let spot = inside(scene.mesh, exit.to);
                let landed = self.land(spot, Via::Exit(number), cost, scene.parent);
                self.successors.push(landed);
            }
        }
    }

    /// Goes round the polygon's other edges, from the right of the view to its left.
    #[inline(always)]
    fn expand(&mut self, scene: Scene<'_>, node: &Node) {
        let polygon = scene.mesh.graph.polygons[node.stride.0 as usize];
        let (entry, count) = match node.stride.1 {
            Via::Edge(edge) => (edge, polygon.sides - 1),
            _ => (polygon.first, polygon.sides),
        };
        let origin = self.roots[node.root as usize].point;
        let [left, right] = node.ends;
        let slack = node.ends.map(|end| HAIR * end.abs().element_sum());
        // The root at each post, once it has been asked for.
        let mut bent = [None; 2];
        let posts = [entry, polygon.next(entry)];
        let mut next = posts[RIGHT];
        for _ in 0..count {
            // The edges that start at this one's left and right ends.
            let starts = [polygon.next(next), next];
            let edge = &scene.edges[next as usize];
            next = starts[LEFT];
            if !edge.is_open(scene.areas)
                || (edge.is_dead_end
                    && edge.beyond != self.goal.polygon
                    && scene
                        .mesh
                        .exits_from(edge.beyond, scene.areas)
                        .next()
                        .is_none())
            {
                continue;
            }
            let ends = [scene.edges[next as usize].from - origin, edge.from - origin];
            if node.sees_all {
                self.offer(scene, node.root, starts, ends, [true; 2]);
                continue;
            }
            // How far inside the view each end is, from its left bound and from its right.
            let depths = [
                ends.map(|end| end.perp_dot(left)),
                ends.map(|end| right.perp_dot(end)),
            ];
            let (mut seen, mut at_posts, mut is_seen) = (ends, [true; 2], true);
            each_side(
                #[inline(always)]
                |side| {
                    let (outer, inner) = (depths[side][side], depths[side][1 - side]);
                    // An edge that lies along the bound is seen too, end-on.
                    if outer >= -slack[side] && inner >= -slack[side] {
                        return;
                    }
                    let is_hidden = inner <= slack[side];
                    // Part of the edge is in the shadow of this side's post.
                    let mut shadow = ends;
                    if is_hidden {
                        is_seen = false;
                    } else {
                        let cut =
                            ends[side] + (ends[1 - side] - ends[side]) * (outer / (outer - inner));
                        (seen[side], shadow[1 - side], at_posts[side]) = (cut, cut, false);
                    }
                    if node.at_posts[side]
                        && let Some(root) = *bent[side]
                            .get_or_insert_with(|| self.bend(scene, node.root, posts[side], side))
                    {
                        let mut at_posts = [true; 2];
                        at_posts[1 - side] = is_hidden;
                        let post = scene.edges[posts[side] as usize].from - origin;
                        let shadow = shadow.map(|end| end - post);
                        self.offer(scene, root, starts, shadow, at_posts);
                    }
                },
            );
            if is_seen {
                self.offer(scene, node.root, starts, seen, at_posts);
            }
        }
    }

    /// The root at the start of an edge, if a path can bend there and none as short has done so.
    #[inline]
    fn bend(&mut self, scene: Scene<'_>, root: u32, post: u32, side: usize) -> Option<u32> {
        if !scene.mesh.graph.can_bend(post, scene.areas) {
            return None;
        }
        let (root, edge) = (&self.roots[root as usize], &scene.edges[post as usize]);
        let cost = root.cost + length(edge.from - root.point);
        let mut known = self.vertices.get(edge.vertex).unwrap_or([f64::INFINITY; 3]);
        if cost >= known[side] - HAIR || cost > known[SEEN] + MARGIN {
            return None;
        }
        (known[side], known[SEEN]) = (cost, min(cost, known[SEEN]));
        self.vertices.set(edge.vertex, known);
        self.roots.push(Root {
            point: edge.from,
            cost,
            vertex: Some(edge.vertex),
        });
        Some(self.roots.len() as u32 - 1)
    }

    /// Makes a successor of part of an edge, unless it cannot lead to a shorter path.
    #[inline(always)]
    fn offer(
        &mut self,
        scene: Scene<'_>,
        mut root: u32,
        starts: [u32; 2],
        ends: [DVec2; 2],
        at_posts: [bool; 2],
    ) {
        let spread = (ends[LEFT] - ends[RIGHT]).abs().element_sum();
        let sees_all = ends[RIGHT].perp_dot(ends[LEFT]) <= HAIR * spread;
        if sees_all {
            // The edge is seen end-on, so it can be crossed only from its nearer end.
            let side = usize::from(ends[RIGHT].length_squared() < ends[LEFT].length_squared());
            if ends[side] != DVec2::ZERO {
                let bent = at_posts[side].then(|| self.bend(scene, root, starts[side], side));
                let Some(Some(bent)) = bent else { return };
                root = bent;
            }
        }
        let edge = &scene.edges[starts[RIGHT] as usize];
        let node = Node {
            ends,
            root,
            stride: (edge.beyond, Via::Edge(edge.twin)),
            parent: scene.parent,
            at_posts,
            sees_all,
        };
        let root = &self.roots[root as usize];
        let estimate = root.cost + node.way_to(self.goal.point - root.point);
        if estimate < self.bound {
            self.successors.push((estimate, node));
        }
    }
}

impl Node {
    /// The length of the shortest way from the root, through the view, to a point from the root.
    #[inline(always)]
    fn way_to(&self, mut point: DVec2) -> f64 {
        if self.sees_all {
            return length(point);
        }
        let [left, right] = self.ends;
        let across = left - right;
        let short = across.perp_dot(point - right);
        if short > 0.0 {
            // It is on the root's side, so the way there has to come back.
            point -= across.perp() * (2.0 * short / across.length_squared());
        }
        let by = if right.perp_dot(point) < 0.0 {
            right
        } else if point.perp_dot(left) < 0.0 {
            left
        } else {
            return length(point);
        };
        length(by) + length(point - by)
    }
}

/// A loop would be left rolled, and all that is indexed by side would then be kept in memory.
#[inline(always)]
fn each_side(mut work: impl FnMut(usize)) {
    work(RIGHT);
    work(LEFT);
}

fn inside(mesh: &NavMesh, Spot { polygon, point }: Spot) -> Spot {
    let point = mesh.graph.inside(polygon, point);
    Spot { polygon, point }
}
