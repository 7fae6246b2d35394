//! Moves the bodies as the solver says, and their colliders and boxes with them.

use alloc::vec::Vec;

use sinew_jobs::MAX_THREADS;
use sinew_math::{DVec3, Pose, Rotation, Vec3, max, sqrt};
use sinew_solver::Motion;
use sinew_state::BitSet;

use super::hold_back::HoldBack;
use super::sweep::{self, Bullets, FAST, Stop};
use super::{Members, Solve, Step, per_thread, sleep};
use crate::broadphase::Moves;
use crate::limits::{MAX_ANGULAR_SPEED, MAX_COORDINATE, MAX_SPEED};
use crate::state::State;
use crate::{Body, BodyKind, Hooks};

/// Bodies in one task.
const GRAIN: usize = 64;
/// Metres that a body counts as having travelled besides, to cover rounding.
const LEAST_TRAVEL: f32 = 1e-5;
/// A travel that makes every pair of the body stale.
pub(crate) const FAR: f32 = 1e30;

/// What the step does to a body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcome {
    /// Its pose once it has turned, and before it moves.
    pub turned: Pose,
    pub turn: Vec3,
    pub translation: Vec3,
    /// What cut that short, until the bodies that are joined to it have been told.
    pub stop: Option<Stop>,
    velocity: Vec3,
    angular_velocity: Vec3,
    pub travel: f32,
    /// Whether it is dynamic, and goes far enough to pass through something.
    pub fast: bool,
    /// The most that any point of it may have moved, in m/s.
    fastest: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Advance {
    outcomes: Vec<Outcome>,
    hold_back: HoldBack,
    bullets: Bullets,
    members: Members,
    by_thread: Vec<Moves>,
    moves: Moves,
}

impl Advance {
    pub(super) fn run(
        &mut self,
        state: &mut State,
        solve: &Solve,
        sunk: &BitSet,
        step: &mut Step<'_, '_>,
    ) {
        let (seconds, hooks, outcomes) = (step.seconds, step.hooks, &mut self.outcomes);
        outcomes.reserve(state.bodies.slot_count().saturating_sub(outcomes.len()));
        outcomes.resize(solve.bodies.len(), Outcome::default());
        step.team
            .for_each_chunk(outcomes, GRAIN, |start, outcomes| {
                for (place, outcome) in (start..).zip(outcomes) {
                    if let Some(motion) = solve.solver.motion(place + 1) {
                        let (slot, body) =
                            (solve.bodies[place], &state.bodies[solve.bodies[place]]);
                        *outcome = work_out(state, hooks, body, &motion, seconds);
                        if sunk.contains(slot) {
                            let translation = sweep::keep_in_front(
                                state,
                                body,
                                &outcome.turned,
                                outcome.translation,
                            );
                            if translation != outcome.translation {
                                (outcome.translation, outcome.travel) = (translation, FAR);
                            }
                        }
                    }
                }
            });
        self.hold_back.run(state, hooks, solve, outcomes);
        self.moves.reserve(state.colliders.slots().len());
        if self
            .bullets
            .run(state, solve, outcomes, &mut self.moves, step)
        {
            self.hold_back.run(state, hooks, solve, outcomes);
        }

        let (targets, settings) = (&state.targets, &state.settings);
        let spans = (&solve.bodies[..], 4 * GRAIN);
        step.team.for_each_span_with(
            state.bodies.slots_mut(),
            spans,
            &mut [(); MAX_THREADS],
            |slots, span, ()| {
                let outcomes = &outcomes[solve.index(slots[0]) as usize - 1..];
                for (slot, outcome) in slots.iter().zip(outcomes) {
                    let body = &mut span[(slot - slots[0]) as usize];
                    settle(body, outcome);
                    body.rest = sleep::rested(body.rest, outcome.fastest, seconds, settings);
                    if let Some(target) = body.target.get().map(|place| &targets[place as usize])
                        && target.arrives
                    {
                        body.pose = target.pose;
                    }
                }
            },
        );
        for (&slot, outcome) in solve.bodies.iter().zip(&*outcomes) {
            state.travel[slot as usize] = outcome.travel;
            step.counters.swept_bodies += usize::from(outcome.fast);
        }
        step.events
            .moved
            .extend(solve.places[1..].iter().map(|place| place.id));
        step.events.moved.sort_unstable();
        self.carry_colliders(state, step);
    }

    fn carry_colliders(&mut self, state: &mut State, step: &mut Step<'_, '_>) {
        let (by_thread, seconds) = (per_thread(&mut self.by_thread, step.team), step.seconds);
        for moves in &mut *by_thread {
            moves.reserve(state.colliders.slots().len());
        }
        let (bodies, shared) = (&state.bodies, &state.shared);
        let awake = (&state.awake_colliders, state.colliders.slots_mut());
        let set = awake.0;
        self.members
            .for_each_span(step.team, awake, 2, by_thread, |blocks, span, moves| {
                for slot in blocks.iter().flat_map(|&block| set.block(block)) {
                    let collider = &mut span[(slot - blocks[0]) as usize];
                    let body = &bodies[collider.body];
                    collider.follow(body);
                    let bounds = collider.view(shared).bounds(&collider.pose);
                    moves.follow(slot, collider, &bounds, body.velocity * seconds);
                }
            });
        for moves in by_thread {
            self.moves.take_from(moves);
        }
        step.counters.moved_boxes = self.moves.len();
        state.broadphase.commit(BodyKind::Dynamic, &mut self.moves);
    }

    /// Brings the colliders of a body that the host has edited to where it has them.
    pub fn place(&mut self, state: &mut State, slot: u32) {
        state.for_each_collider(slot, |state, slot| {
            let collider = &mut state.colliders[slot];
            collider.settle(&state.bodies[collider.body]);
            let bounds = collider.view(&state.shared).bounds(&collider.pose);
            self.moves.follow(slot, collider, &bounds, Vec3::ZERO);
        });
        state
            .broadphase
            .commit(state.bodies[slot].kind, &mut self.moves);
    }
}

#[inline]
fn settle(body: &mut Body, outcome: &Outcome) {
    let position = outcome.turned.position + outcome.translation.as_dvec3();
    body.pose = Pose::new(
        position
            .min(DVec3::splat(MAX_COORDINATE))
            .max(DVec3::splat(-MAX_COORDINATE)),
        outcome.turned.rotation,
    );
    (body.velocity, body.angular_velocity) = (outcome.velocity, outcome.angular_velocity);
    if body.pose.position != position {
        body.velocity = Vec3::select(
            body.pose.position.cmpeq(position),
            body.velocity,
            Vec3::ZERO,
        );
    }
    (body.force, body.torque) = (Vec3::ZERO, Vec3::ZERO);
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

/// A body's pose once it has turned about its centre of mass.
#[inline]
pub(super) fn turned(body: &Body, turn: Vec3) -> Pose {
    let mut pose = body.pose;
    if turn != Vec3::ZERO {
        pose.rotation = (Rotation::from_scaled_axis(turn) * pose.rotation).normalize();
        if body.mass.center != Vec3::ZERO {
            pose.position += (body.pose.rotation * body.mass.center
                - pose.rotation * body.mass.center)
                .as_dvec3();
        }
    }
    pose
}

#[inline]
fn work_out(
    state: &State,
    hooks: &dyn Hooks,
    body: &Body,
    motion: &Motion,
    seconds: f32,
) -> Outcome {
    // Once anything is cut, the gaps that the solver carried forward no longer hold.
    let mut cut = false;
    let (velocity, speed) = limit(motion.velocity, MAX_SPEED, &mut cut);
    let (angular_velocity, angular_speed) =
        limit(motion.angular_velocity, MAX_ANGULAR_SPEED, &mut cut);
    let (mut translation, distance) = limit(motion.translation, MAX_SPEED * seconds, &mut cut);
    let (turn, angle) = limit(motion.turn, MAX_ANGULAR_SPEED * seconds, &mut cut);

    let turned = turned(body, turn);
    let fast = body.is_dynamic() && distance > FAST * body.size.thinnest;
    let mut stop = None;
    if fast {
        let share = sweep::free_share(state, hooks, body, &turned, translation);
        if share < 1.0 {
            stop = Some(Stop {
                whole: translation,
                share,
                carried: Vec3::ZERO,
                by_static: true,
            });
            (translation, cut) = (translation * share, true);
        }
    }
    cut |= (turned.position + translation.as_dvec3())
        .abs()
        .max_element()
        > MAX_COORDINATE;

    // Overlap is pushed out with no speed left over, so the way gone counts as well.
    let radius = body.size.outer_radius;
    let fastest = max(
        speed + angular_speed * radius,
        (distance + angle * radius) / seconds,
    );
    Outcome {
        turned,
        turn,
        translation,
        stop,
        velocity,
        angular_velocity,
        travel: if cut {
            FAR
        } else {
            distance + angle * body.size.turning_radius + LEAST_TRAVEL
        },
        fast,
        fastest,
    }
}
