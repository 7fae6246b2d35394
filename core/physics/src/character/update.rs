//! Each character's part in a step.
//!
//! What it does itself is done at once, before anything else moves, so the solver never sees it come
//! at a body with infinite force. It pushes and weighs through bounded forces. What others do to it
//! becomes its body's velocity, so that it moves with them.

use alloc::vec::Vec;

use sinew_bvh::Tree;
use sinew_math::{DVec3, Pose, Rotation, Vec3, clamp, max, min};

use super::carry::Drift;
use super::mover::{Mover, Touch, WATCH, bounds_of, gather};
use super::stride::Stride;
use super::{Character, Standing};
use crate::collider::StoredShape;
use crate::control::Turn;
use crate::events::Party;
use crate::limits::{MAX_ANGULAR_SPEED, MAX_FORCE, MAX_POSITION, MAX_SPEED, held_to};
use crate::state::State;
use crate::step::prepare;
use crate::{BodyId, Bump, CharacterInput};

/// The most bumps of one character in one step.
const MAX_BUMPS: usize = super::mover::ROUNDS + 2;

/// A character on a dynamic body, whose true motion is known only when the step is over.
#[derive(Clone, Copy, Debug)]
struct Rider {
    character: u32,
    ground: u32,
    /// Its foot's centre, in the ground's frame.
    anchor: Vec3,
    /// From where that point ends up, to where its origin should.
    offset: DVec3,
}

#[derive(Debug, Default)]
pub(crate) struct Walkers {
    slots: Vec<u32>,
    near: Vec<u32>,
    riders: Vec<Rider>,
    /// The bodies that were put somewhere else, in the order of their ids.
    placed: Vec<BodyId>,
}

impl Walkers {
    pub fn run(&mut self, turn: &mut Turn<'_>) {
        let count = turn.state.characters.len();
        prepare(&mut self.slots, count);
        prepare(&mut self.riders, count);
        prepare(&mut self.placed, count);
        if count == 0 {
            return;
        }
        prepare(&mut self.near, turn.state.colliders.len());
        prepare(&mut turn.events.bumps, MAX_BUMPS * count);
        self.slots.extend(turn.state.characters.slots());
        let any_awake = turn.state.awake.iter().next().is_some();
        for index in 0..count {
            let slot = self.slots[index];
            let character = &turn.state.characters[slot];
            if !character.resting || is_disturbed(turn.state, character, any_awake) {
                let mut character = *character;
                self.update(turn, slot, &mut character);
                turn.state.characters[slot] = character;
            }
        }
    }

    fn update(&mut self, turn: &mut Turn<'_>, slot: u32, character: &mut Character) {
        let (seconds, body) = (turn.seconds, character.body_slot(turn.state));
        let (start, was) = (turn.state.bodies[body].pose, *character);
        gather(
            turn.state,
            turn.hooks,
            character,
            reach(turn.state, character, seconds),
            &mut self.near,
        );
        if character
            .ground
            .is_some_and(|ground| turn.state.collider_slot(ground.collider).is_err())
        {
            character.ground = None;
        }
        let rotation = turned(turn.state, character, start.rotation, seconds);
        self.crouch(turn.state, character, &start);

        let mover = Mover::new(turn.state, &self.near, character, rotation);
        let mut stride = mover.stride(character, &start, seconds);
        stride.position = stride
            .position
            .min(DVec3::splat(MAX_POSITION))
            .max(DVec3::splat(-MAX_POSITION));
        let drift = stand(&mover, character, &stride, seconds);
        report(&mover, character, &stride, &mut turn.events.bumps);
        let (up, foot) = (mover.up, stride.position + mover.foot.center.as_dvec3());
        let lively = self.near.iter().any(|&slot| mover.body_of(slot).awake);
        let blow = lively.then(|| mover.blow(&drift)).flatten();
        drop(mover);

        let pose = Pose::new(stride.position, rotation);
        let moved = pose != start || character.crouched != was.crouched;
        if moved {
            turn.stages.sleep.wake_around(turn.state, body);
            place(turn, body, pose);
        }
        for touch in &stride.walls {
            push(turn, character, touch, up);
        }
        weigh(turn, character, &was, &stride, up, moved);
        if let Some(touch) = blow {
            take_blow(turn, character, &touch, up);
        }

        let mut way = drift.travel;
        if lively || way != Vec3::ZERO {
            let crushed;
            (way, crushed) = Mover::new(turn.state, &self.near, character, rotation).carry(&drift);
            character.crushed |= crushed;
        }
        let mut velocity = held_to(way.as_dvec3() / f64::from(seconds), MAX_SPEED);
        if character.ground.is_none()
            && let Some(away) = (way - drift.travel).try_normalize()
        {
            // It loses what was stopped, and gains nothing: a blow has already given it its share.
            let turned = (velocity - character.carried).dot(away);
            character.carried += away * clamp(-character.carried.dot(away), 0.0, max(turned, 0.0));
        }
        let mut rides = false;
        if let Some(footing) = stride.footing
            && let Some(ground) = drift.ground
            && let under = &turn.state.bodies[ground]
            && under.awake
            && under.is_dynamic()
        {
            // The ground may stop short, and must be able to fall asleep.
            velocity += footing.floor * max(-velocity.dot(footing.floor), 0.0);
            if velocity.length() < turn.state.settings.sleep_speed {
                velocity = Vec3::ZERO;
            }
            rides = true;
            self.riders.push(Rider {
                character: slot,
                ground,
                anchor: under.pose.to_local(foot),
                offset: stride.position - foot + (way - drift.travel).as_dvec3(),
            });
        }
        turn.state.bodies[body].velocity = velocity;
        turn.stages.sleep.stir(turn.state, body);
        if moved || rides {
            self.placed.push(character.body);
        }

        let idle = CharacterInput::default().with_crouch(character.crouched);
        let steady = stride.footing.is_some_and(|footing| {
            let collider = &turn.state.colliders[footing.touch.slot];
            !collider.hooked
                && turn
                    .state
                    .character(&turn.state.bodies[collider.body])
                    .is_none()
        });
        character.resting = steady
            && !(moved || lively || rides)
            && character.input == idle
            && (character.velocity, character.carried) == (Vec3::ZERO, Vec3::ZERO);
    }

    /// Crouches, or stands up if there is headroom.
    fn crouch(&self, state: &mut State, character: &mut Character, pose: &Pose) {
        if character.crouched == character.input.crouch {
            return;
        }
        if character.crouched {
            let mover = Mover::new(state, &self.near, character, pose.rotation);
            if mover
                .cast(pose.position, mover.up * character.figure.drop())
                .is_some()
            {
                return;
            }
        }
        character.crouched = character.input.crouch;
        let (body, mut parts) = (
            character.body_slot(state),
            character.figure.parts(character.crouched, 0.0),
        );
        state.for_each_collider(body, |state, slot| {
            if let Some((shape, offset)) = parts.next() {
                let collider = &mut state.colliders[slot];
                (collider.shape, collider.offset.translation) =
                    (StoredShape::Primitive(shape), offset);
            }
        });
        state.resize_body(body);
    }

    /// Keeps riders on their ground, and adds all that were placed to the bodies that moved.
    pub fn finish(&mut self, turn: &mut Turn<'_>) {
        for rider in &self.riders {
            let state = &*turn.state;
            let character = &state.characters[rider.character];
            let (body, mut pose) = (character.body_slot(state), character.body(state).pose);
            let goal = state.bodies[rider.ground].pose.to_world(rider.anchor) + rider.offset;
            let travel = (goal - pose.position).as_vec3();
            gather(
                state,
                turn.hooks,
                character,
                travel.length() + character.movement.skin,
                &mut self.near,
            );
            self.near.retain(|&slot| {
                let other = state.colliders[slot].body;
                other != rider.ground && state.character(&state.bodies[other]).is_none()
            });
            Mover::new(state, &self.near, character, pose.rotation).slide(
                &mut pose.position,
                travel,
                |_, _, _| None::<()>,
            );
            pose.position = pose
                .position
                .min(DVec3::splat(MAX_POSITION))
                .max(DVec3::splat(-MAX_POSITION));
            place(turn, body, pose);
        }

        // Both lists are in order, so they merge from the back.
        let moved = &mut turn.events.moved;
        self.placed.retain(|id| moved.binary_search(id).is_err());
        let mut old = moved.len();
        moved.extend(&self.placed);
        for (before, &id) in self.placed.iter().enumerate().rev() {
            while old > 0 && moved[old - 1] > id {
                moved[old + before] = moved[old - 1];
                old -= 1;
            }
            moved[old + before] = id;
        }
    }
}

/// Whether anything near a resting character was edited, or moves.
fn is_disturbed(state: &State, character: &Character, any_awake: bool) -> bool {
    if !any_awake && !state.edited.0.is_valid() {
        return false;
    }
    let bounds =
        bounds_of(state, character.body(state), character).grown(WATCH + character.movement.skin);
    state.edited.0.overlaps(&bounds)
        || any_awake
            && state
                .broadphase
                .moving
                .find(&bounds, |slot, _| state.awake_colliders.contains(slot))
                .is_some()
}

/// How far from where it is it can get, or look, in this step.
fn reach(state: &State, character: &Character, seconds: f32) -> f32 {
    let Character {
        movement,
        input,
        figure,
        ..
    } = character;
    let ground = character
        .ground
        .and_then(|ground| state.bodies.get(ground.collider.body()).ok());
    let speed = character.velocity.length()
        + character.carried.length()
        + ground.map_or(0.0, |ground| {
            ground
                .velocity_at(character.body(state).pose.position)
                .length()
        })
        + input.velocity.length()
        + character.shove.length()
        + input.jump
        + (state.settings.gravity.length() * movement.gravity_scale.abs() * seconds);
    // Slopes lengthen the way, and something may push it as far as it watches.
    let slope = 1.0 / libm::cosf(movement.max_slope);
    min(speed, 4.0 * MAX_SPEED) * seconds * slope
        + movement.step_height
        + movement.snap_distance
        + movement.skin
        + max(figure.foot().radius + figure.sweep(), figure.drop())
        + 0.5 * WATCH
}

/// Its rotation, once it has turned as it wishes and with its ground.
fn turned(state: &State, character: &Character, rotation: Rotation, seconds: f32) -> Rotation {
    let ground = character
        .ground
        .and_then(|ground| state.bodies.get(ground.collider.body()).ok());
    let spin = ground.map_or(0.0, |ground| {
        ground.angular_velocity.dot(rotation * Vec3::Y)
    });
    let angle = (character.input.turn + spin) * seconds;
    if angle == 0.0 {
        return rotation;
    }
    // A turn is not swept, so a sphere off the axis goes only as far as it can back out from.
    let most = 0.5 * character.figure.foot().radius / max(character.figure.sweep(), 1e-6);
    (rotation * Rotation::from_axis_angle(Vec3::Y, clamp(angle, -most, most))).normalize()
}

/// Notes what it stands on, and gives how that takes it along.
fn stand(mover: &Mover<'_>, character: &mut Character, stride: &Stride, seconds: f32) -> Drift {
    let mut drift = Drift {
        position: stride.position,
        travel: character.carried * seconds,
        ground: None,
        seconds,
    };
    let Some(footing) = stride.footing else {
        if let Some(left) = character.ground.take().filter(|_| !stride.jumped) {
            // It has already walked with the belt.
            drift.travel -= mover.flat(left.belt) * seconds;
        }
        character.air_time = min(character.air_time + seconds, 1e6);
        return drift;
    };
    let (touch, state) = (footing.touch, mover.state);
    let (collider, body) = (&state.colliders[touch.slot], mover.body_of(touch.slot));
    drift.travel = body.displacement_at(stride.position + mover.foot.center.as_dvec3(), seconds);
    drift.ground = Some(collider.body);
    character.carried = held_to(
        (body.velocity_at(touch.position) + collider.belt()).as_dvec3(),
        MAX_SPEED,
    );
    character.air_time = 0.0;
    character.ground = Some(Standing {
        collider: state.view(collider).id(),
        triangle: touch.triangle,
        material: state.view(collider).material_at(touch.triangle),
        foothold: (touch.position - stride.position).as_vec3(),
        surface: footing.surface,
        floor: footing.floor,
        belt: collider.belt(),
    });
    drift
}

fn bump(state: &State, character: &Character, touch: &Touch, speed: f32) -> Bump {
    let view = state.view(&state.colliders[touch.slot]);
    Bump {
        character: character.body,
        other: Party::new(view),
        material: view.material_at(touch.triangle),
        position: touch.position,
        normal: touch.normal,
        speed: max(speed, 0.0),
    }
}

fn report(mover: &Mover<'_>, character: &Character, stride: &Stride, bumps: &mut Vec<Bump>) {
    let landing = stride
        .footing
        .filter(|_| stride.landed)
        .map(|footing| footing.touch);
    bumps.extend(stride.walls.iter().chain(&landing).map(|touch| {
        let speed = (mover.velocity_of(touch) - stride.velocity).dot(touch.normal);
        bump(mover.state, character, touch, speed)
    }));
}

fn place(turn: &mut Turn<'_>, body: u32, pose: Pose) {
    turn.state.bodies[body].pose = pose;
    turn.stages.advance.place(turn.state, body);
    turn.state
        .for_each_pair_of_body(body, |state, pair, _| state.disturb(pair));
}

/// Pushes what stood in its way: never harder than it can, nor faster than it wishes to go.
fn push(turn: &mut Turn<'_>, character: &Character, touch: &Touch, up: Vec3) {
    let Some(direction) = (up * touch.normal.dot(up) - touch.normal)
        .try_normalize()
        .filter(|_| touch.normal.dot(up).abs() < 0.95)
    else {
        return;
    };
    let (state, strength) = (&mut *turn.state, character.movement.push_force);
    let (slot, wish) = (
        state.colliders[touch.slot].body,
        character.input.velocity.dot(direction),
    );
    let body = &state.bodies[slot];
    if wish <= 0.0 {
        return;
    }
    if let Ok(other) = state.characters.get_mut(super::key(body.id)) {
        let speed = character.shove_speed(other, direction);
        if speed > 0.0 {
            let shove = other.shove + direction * speed;
            (other.shove, other.resting) = (held_to(shove.as_dvec3(), MAX_SPEED), false);
        }
    } else if body.is_dynamic() {
        // No higher than its centre of mass, as one does who means to slide a thing and not tip it.
        let above = (touch.position - body.center_of_mass()).dot(up.as_dvec3());
        let position = touch.position - up.as_dvec3() * max(above, 0.0);
        let lack = wish + (character.carried - body.velocity_at(position)).dot(direction);
        let enough = f64::from(lack / turn.seconds) / (body.response(position, direction) + 1e-30);
        let force = min(enough, strength.into());
        if force > 0.0 {
            turn.stages.sleep.wake(state, slot);
            state.bodies[slot].bear(direction.as_dvec3() * force, position);
        }
    }
}

/// Puts its weight on dynamic ground, and the kick of a jump.
///
/// Its load is `m (g + a)`, but the ground's acceleration `a` is known a step late. So the load goes
/// only part of the way there: the part that is exact for ground that nothing else holds.
fn weigh(
    turn: &mut Turn<'_>,
    character: &mut Character,
    was: &Character,
    stride: &Stride,
    up: Vec3,
    moved: bool,
) {
    let (state, seconds, mass) = (
        &mut *turn.state,
        f64::from(turn.seconds),
        f64::from(character.movement.mass),
    );
    let dynamic = |state: &State, ground: Option<Standing>| {
        let slot = state.bodies.slot(ground?.collider.body()).ok()?;
        state.bodies[slot]
            .is_dynamic()
            .then_some((slot, stride.position + ground?.foothold.as_dvec3()))
    };
    let (before, now) = (dynamic(state, was.ground), dynamic(state, character.ground));
    if let Some((slot, position)) = before.filter(|_| moved) {
        turn.stages.sleep.wake(state, slot);
        if stride.jumped {
            let body = &mut state.bodies[slot];
            let kick = f64::from(character.input.jump) / (1.0 / mass + body.response(position, up));
            body.bear(up.as_dvec3() * (-kick / seconds), position);
        }
    }
    // Ground that it has only just met may be falling too.
    let mut gravity = state.settings.gravity * character.movement.gravity_scale;
    if before.map(|(slot, _)| slot) != now.map(|(slot, _)| slot) {
        (character.load, gravity) = (0.0, Vec3::ZERO);
    }
    let Some((slot, position)) = now else { return };
    if moved || stride.landed {
        turn.stages.sleep.wake(state, slot);
    }
    let (most, body) = (state.max_load(turn.seconds), &mut state.bodies[slot]);
    if body.awake {
        let acceleration = f64::from((character.carried - stride.velocity).dot(up)) / seconds;
        let (wanted, load) = (
            mass * (acceleration - f64::from(gravity.dot(up))),
            f64::from(character.load),
        );
        let load = load + (wanted - load) / (1.0 + mass * body.response(position, up));
        character.load = clamp(load as f32, 0.0, min(most / body.mass.inverse, MAX_FORCE));
        body.bear((up * -character.load).as_dvec3(), position);
    }
}

/// Shares the momentum of a body that runs into it, as a blow that does not bounce.
fn take_blow(turn: &mut Turn<'_>, character: &mut Character, touch: &Touch, up: Vec3) {
    let (state, normal) = (&mut *turn.state, touch.normal);
    let give = if character.ground.is_some() {
        normal - up * normal.dot(up)
    } else {
        normal
    };
    let slot = state.colliders[touch.slot].body;
    let body = &mut state.bodies[slot];
    let closing =
        (body.velocity_at(touch.position) - character.velocity - character.carried).dot(normal);
    // The ground takes a blow from above.
    if closing <= 0.0 || give.length_squared() < 0.25 {
        return;
    }
    let mass = f64::from(character.movement.mass);
    let impulse = f64::from(closing)
        / (f64::from(give.length_squared()) / mass + body.response(touch.position, normal));
    let (back, arm) = (
        normal.as_dvec3() * -impulse,
        touch.position - body.center_of_mass(),
    );
    let spin = body.angular_velocity.as_dvec3() + body.inverse_inertia() * arm.cross(back);
    body.velocity = held_to(
        body.velocity.as_dvec3() + back * body.inverse_masses(),
        MAX_SPEED,
    );
    body.angular_velocity = held_to(spin, MAX_ANGULAR_SPEED);
    body.obey_locks();
    character.velocity = held_to(
        character.velocity.as_dvec3() + give.as_dvec3() * (impulse / mass),
        MAX_SPEED,
    );
    turn.events
        .bumps
        .push(bump(state, character, touch, closing));
}
