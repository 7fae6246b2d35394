//! Moves the bodies as the solver says, stopping fast ones short of passing through static ones.

use alloc::vec::Vec;

use sinew_bvh::{LeafId, Tree};
use sinew_collide::{Primitive, ShapeView};
use sinew_jobs::Team;
use sinew_math::{Aabb, DVec3, Pose, Rotation, Vec3, max, min, sqrt};
use sinew_solver::Motion;

use super::{Solve, prepare};
use crate::body::StoredShape;
use crate::limits::{MAX_ANGULAR_SPEED, MAX_POSITION, MAX_SPEED};
use crate::state::State;
use crate::{Body, BodyId, BodyKind};

/// Bodies in one task.
const GRAIN: usize = 64;
/// A body is swept when a step takes it further than this share of its inner radius.
const FAST: f32 = 0.5;
/// A sweep uses the shape less this share of its inner radius, so that what it slides on is missed.
const SKIN: f32 = 0.25;
/// Metres that a body counts as having travelled besides, to cover rounding.
const LEAST_TRAVEL: f32 = 1e-5;
/// A travel that makes every pair of the body stale.
const FAR: f32 = 1e30;

/// A body after the step.
#[derive(Clone, Copy, Debug, Default)]
struct Outcome {
    pose: Pose,
    velocity: Vec3,
    angular_velocity: Vec3,
    travel: f32,
    at_rest: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Advance {
    outcomes: Vec<Outcome>,
    leaves: Vec<(LeafId, Aabb)>,
    /// The bodies that the last step moved, in order.
    pub moved: Vec<BodyId>,
}

impl Advance {
    pub(super) fn run(
        &mut self,
        state: &mut State,
        solve: &Solve,
        seconds: f32,
        team: &mut Team<'_>,
    ) {
        self.outcomes.reserve(
            state
                .bodies
                .slot_count()
                .saturating_sub(self.outcomes.len()),
        );
        self.outcomes.resize(solve.bodies.len(), Outcome::default());
        team.for_each_chunk(&mut self.outcomes, GRAIN, |start, outcomes| {
            for (place, outcome) in (start..).zip(outcomes) {
                if let Some(motion) = solve.solver.motion(place + 1) {
                    *outcome =
                        work_out(state, &state.bodies[solve.bodies[place]], &motion, seconds);
                }
            }
        });

        prepare(&mut self.leaves, state.colliders.slots().len());
        prepare(&mut self.moved, state.bodies.slot_count());
        for (&slot, outcome) in solve.bodies.iter().zip(&self.outcomes) {
            let body = &mut state.bodies[slot];
            body.pose = outcome.pose;
            (body.velocity, body.angular_velocity) = (outcome.velocity, outcome.angular_velocity);
            body.rest = if outcome.at_rest {
                body.rest + seconds
            } else {
                0.0
            };
            self.moved.push(body.id);
            state.travel[slot as usize] = outcome.travel;
            carry_colliders(state, slot, outcome.velocity * seconds, &mut self.leaves);
        }
        state.broadphase.commit(BodyKind::Dynamic, &mut self.leaves);
        self.moved.sort_unstable();
    }

    /// Brings the colliders of a body that the host has placed to where it is.
    pub fn place(&mut self, state: &mut State, slot: u32) {
        carry_colliders(state, slot, Vec3::ZERO, &mut self.leaves);
        state
            .broadphase
            .commit(state.bodies[slot].kind, &mut self.leaves);
    }
}

#[inline]
fn carry_colliders(
    state: &mut State,
    slot: u32,
    next_travel: Vec3,
    leaves: &mut Vec<(LeafId, Aabb)>,
) {
    let body = &state.bodies[slot];
    let mut next = body.first_collider;
    while let Some(slot) = next.get() {
        let collider = &mut state.colliders[slot];
        collider.follow(body);
        let bounds = collider.shape.view(&state.shapes).bounds(&collider.pose);
        state
            .broadphase
            .follow(slot, collider, &bounds, next_travel, leaves);
        next = collider.next;
    }
}

/// A vector and its length, cut to `most`. One that is not finite becomes zero.
#[inline]
fn limit(vector: Vec3, most: f32, was_cut: &mut bool) -> (Vec3, f32) {
    let length = sqrt(vector.length_squared());
    if length <= most {
        return (vector, length);
    }
    *was_cut = true;
    if length.is_finite() {
        (vector * (most / length), most)
    } else {
        (Vec3::ZERO, 0.0)
    }
}

#[inline]
fn work_out(state: &State, body: &Body, motion: &Motion, seconds: f32) -> Outcome {
    // Once anything is cut, the gaps that the solver carried forward no longer hold.
    let mut cut = false;
    let (velocity, speed) = limit(motion.velocity, MAX_SPEED, &mut cut);
    let (angular_velocity, angular_speed) =
        limit(motion.angular_velocity, MAX_ANGULAR_SPEED, &mut cut);
    let (translation, distance) = limit(motion.translation, MAX_SPEED * seconds, &mut cut);
    let (turn, angle) = limit(motion.turn, MAX_ANGULAR_SPEED * seconds, &mut cut);

    // Turn about the centre of mass, then move.
    let mut pose = body.pose;
    if turn != Vec3::ZERO {
        pose.rotation = (Rotation::from_scaled_axis(turn) * pose.rotation).normalize();
        if body.mass.center != Vec3::ZERO {
            pose.position += (body.pose.rotation * body.mass.center
                - pose.rotation * body.mass.center)
                .as_dvec3();
        }
    }
    let fast = body.is_dynamic() && distance > FAST * body.size.thinnest;
    let share = if fast {
        free_share(state, body, &pose, translation)
    } else {
        1.0
    };
    let wanted = pose.position + (translation * share).as_dvec3();
    pose.position = wanted
        .min(DVec3::splat(MAX_POSITION))
        .max(DVec3::splat(-MAX_POSITION));
    cut |= share < 1.0 || pose.position != wanted;

    // Overlap is pushed out with no speed left over, so the way gone counts as well.
    let radius = body.size.outer_radius;
    let fastest = max(
        speed + angular_speed * radius,
        (distance + angle * radius) / seconds,
    );
    Outcome {
        pose,
        velocity,
        angular_velocity,
        travel: if cut {
            FAR
        } else {
            distance + angle * body.size.turning_radius + LEAST_TRAVEL
        },
        at_rest: fastest < state.settings.sleep_speed,
    }
}

/// The share of `translation` that a body can go from `start` without sinking into a static one.
fn free_share(state: &State, body: &Body, start: &Pose, translation: Vec3) -> f32 {
    let mut share = 1.0;
    for collider in state.colliders_of(body) {
        let StoredShape::Primitive(shape) = collider.shape else {
            continue;
        };
        let (pose, _) = collider.placed_on(start, body.mass.center);
        let skin = SKIN * shape.inner_radius();
        // The small ball keeps the centre out of whatever the shape already overlaps.
        let stand_ins = [shape.shrunk(skin), Primitive::Sphere { radius: skin }];
        let path = ShapeView::Primitive(shape).bounds(&pose);
        let path = path.union(&path.placed_at(translation.as_dvec3()));
        state.broadphase.fixed.query(&path, |other, _| {
            let other = &state.colliders[other];
            for moving in &stand_ins {
                let hit =
                    other
                        .shape
                        .view(&state.shapes)
                        .sweep(&other.pose, moving, &pose, translation);
                share = min(hit.unwrap_or(1.0), share);
            }
        });
    }
    share
}
