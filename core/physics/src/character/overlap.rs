//! What a character touches or overlaps, and its way out.

use sinew_math::{DVec3, Vec3, max, min};

use super::mover::{Mover, NEAR};
use super::planes::{MAX_PLANES, Planes};
use crate::{Body, BodyKind};

/// Metres of the skin that may be lost before it backs off, and the gap that it then leaves.
const SLOP: (f32, f32) = (3e-4, 5e-5);
/// Metres within which two characters are in one place, and no direction parts them.
const SAME_PLACE: f32 = 0.01;
/// The speed below which a body that overlaps a character may be pinned there, and not bouncing off.
const PINNED_SPEED: f32 = 0.5;
/// The speed below which a body is not coming.
const STILL_SPEED: f32 = 1e-3;
/// The cosine within which a wall is right behind a body.
const BEHIND: f32 = 0.95;

/// A collider that it touches or overlaps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overlap {
    /// How far it must go along the normal. It is negative across a gap.
    pub depth: f32,
    pub normal: Vec3,
    /// Whether the collider moves, or gives way.
    loose: bool,
    /// Whether the character's core is inside a solid.
    buried: bool,
    order: ((u32, u32), Option<u32>, usize),
}

/// The deepest first.
pub(super) type Overlaps = heapless::Vec<Overlap, MAX_PLANES>;

impl Mover<'_> {
    /// Whether a body is another character in the same place.
    pub fn is_twin(&self, body: &Body, at: DVec3) -> bool {
        let apart = (body.pose.position - at).as_vec3();
        self.flat(apart).length() < SAME_PLACE
            && apart.length() < self.foot.radius
            && self.state.character(body).is_some()
    }

    /// The way that it leaves a twin. The golden angle spreads those of a crowd evenly.
    fn escape(&self) -> Vec3 {
        let (x, z) = libm::sincosf(2.4 * (self.index % 1_024) as f32);
        self.rotation * Vec3::new(x, 0.0, z)
    }

    /// How much of an overlap with a character or a dynamic body is its own to undo: the more, the
    /// lighter it is.
    fn share_of(&self, depth: f32, body: &Body, position: DVec3, normal: Vec3) -> f32 {
        if !body.is_dynamic() {
            return 0.5 * depth;
        }
        let share = 1.0 / (1.0 + self.movement.mass * body.mass.inverse);
        if body.velocity_at(position).dot(normal).abs() < PINNED_SPEED {
            max(share * depth, min(depth, 2.0 * SLOP.0))
        } else {
            max(share - 0.1, 0.0) * depth
        }
    }

    /// Whether a dynamic body that is in its skin would not follow, were it to back off along
    /// `normal`. One that presses on it would, unless that is only for being wedged against a wall.
    fn stays_put(&self, body: &Body, position: DVec3, normal: Vec3) -> bool {
        if !body.is_dynamic() || body.velocity_at(position).dot(normal).abs() > STILL_SPEED {
            return false;
        }
        let (state, graph) = (self.state, &self.state.graph);
        // After a correction, its contacts' forces are those of where it was. A step will find the true ones.
        let is_edited = state
            .colliders_of(body)
            .any(|it| state.edited.0.contains(&it.fat_bounds));
        let (mut presses, mut is_wedged) = (is_edited, false);
        for (pair, other) in state.colliders_of(body).flat_map(|it| graph.pairs_of(it)) {
            let other = &state.bodies[other];
            for contact in graph.contacts_of(pair).map(|slot| &graph.contacts[slot]) {
                let bears = contact.normal_forces != [0.0; 4];
                presses |= bears && other.id.index() == self.index;
                is_wedged |=
                    bears && other.kind == BodyKind::Static && contact.normal.dot(normal) > BEHIND;
            }
        }
        is_wedged || !presses
    }

    pub fn overlaps(&self, at: DVec3) -> Overlaps {
        let (state, skin) = (self.state, self.movement.skin);
        let (bounds, mut found) = (self.bounds.grown(NEAR).placed_at(at), Overlaps::new());
        for &slot in self.near {
            let (collider, body) = (&state.colliders[slot], self.body_of(slot));
            if !bounds.overlaps(&collider.fat_bounds) {
                continue;
            }
            let gives_way = body.is_dynamic() || state.character(body).is_some();
            let twin = self.is_twin(body, at);
            let (obstacle, mut index) = (collider.view(&state.shared), 0);
            self.for_each_part(collider, at, |part, pose| {
                index += 1;
                obstacle.for_each_separation(&collider.pose, part, pose, NEAR, |near| {
                    if !self.stops(collider, pose.position, near.positions[0], near.normal) {
                        return;
                    }
                    let normal = if twin { self.escape() } else { near.normal };
                    let is_left_there = || {
                        -near.distance < skin + 2.0 * SLOP.0
                            && self.stays_put(body, near.positions[0], normal)
                    };
                    let depth = if gives_way
                        && near.distance < 0.0
                        && !self.is_walkable(normal)
                        && !is_left_there()
                    {
                        // What keeps no skin of its own must not drive the character off by touching it.
                        self.share_of(
                            max(-near.distance - skin, 0.0),
                            body,
                            near.positions[0],
                            normal,
                        )
                    } else {
                        -near.distance
                    };
                    keep_deepest(
                        &mut found,
                        Overlap {
                            depth: depth + 0.0,
                            normal,
                            loose: body.awake || gives_way,
                            buried: !gives_way
                                && near.triangle.is_none()
                                && depth >= part.inner_radius(),
                            order: (collider.key, near.triangle, index),
                        },
                    );
                });
            });
        }
        found
    }

    /// Moves it out of what it overlaps, by at most its radius, and never deeper into anything.
    /// Gives what it then touches, and whether there was no way out.
    pub fn get_out(&self, position: &mut DVec3) -> (Overlaps, bool) {
        let (mut budget, mut overlaps) = (self.foot.radius, self.overlaps(*position));
        for _ in 0..3 {
            if overlaps
                .first()
                .is_none_or(|deepest| deepest.depth <= SLOP.0)
                || budget <= 0.0
            {
                break;
            }
            let way_out = |wanted: fn(&Overlap) -> bool| {
                let mut planes = Planes::default();
                for overlap in overlaps.iter().filter(|overlap| wanted(overlap)) {
                    let gap = if overlap.depth > SLOP.0 { SLOP.1 } else { 0.0 };
                    planes.add(overlap.normal, overlap.depth + gap);
                }
                planes.nearest(Vec3::ZERO)
            };
            let Some(way) = way_out(|_| true) else {
                // Between two solids, each may say that the way out is through the other.
                if overlaps
                    .iter()
                    .any(|overlap| overlap.buried && !overlap.loose)
                    && way_out(|overlap| !overlap.loose).is_none()
                {
                    *position += (self.up * budget).as_dvec3();
                } else if let Some(way) = way_out(|overlap| !overlap.loose) {
                    self.slide(position, way.clamp_length_max(budget), |_, _, _| None::<()>);
                }
                let crushed = overlaps[0].depth > self.movement.skin;
                return (overlaps, crushed);
            };
            let length = way.length();
            self.slide(
                position,
                way * min(budget / length, 1.0),
                |_, _, _| None::<()>,
            );
            budget -= length;
            overlaps = self.overlaps(*position);
        }
        (overlaps, false)
    }
}

/// Which are kept does not depend on the order in which they come.
fn keep_deepest(all: &mut Overlaps, new: Overlap) {
    let place = all.partition_point(|old| {
        new.depth
            .total_cmp(&old.depth)
            .then(old.order.cmp(&new.order))
            .is_lt()
    });
    if place < MAX_PLANES {
        all.truncate(MAX_PLANES - 1);
        let _ = all.insert(place, new);
    }
}
