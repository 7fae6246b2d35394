//! Works out a character's step from the world as it stands. It changes nothing, so any thread can.

use alloc::vec::Vec;

use sinew_math::{DVec3, Pose, Rotation, Vec3, clamp, max, min};

use super::carry::Drift;
use super::mover::{Mover, Touch};
use super::stride::Stride;
use super::surroundings::{Reach, gather};
use super::{Character, Standing};
use crate::Hooks;
use crate::limits::{MAX_COORDINATE, MAX_SPEED, held_to};
use crate::state::State;

/// What a character will do.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// As its own motion leaves it.
    pub character: Character,
    pub pose: Pose,
    pub up: Vec3,
    /// Its foot's centre.
    pub foot: DVec3,
    pub stride: Stride,
    pub drift: Drift,
    /// Whether anything near it is awake.
    pub lively: bool,
    /// What knocks it along.
    pub blow: Option<Touch>,
    /// How far other bodies take it, and whether they crush it. A blow leaves that to be seen.
    pub carry: (Vec3, bool),
    pub reach: Reach,
}

impl Plan {
    pub fn new(
        state: &State,
        hooks: &dyn Hooks,
        mut character: Character,
        seconds: f32,
        near: &mut Vec<u32>,
    ) -> Self {
        let (start, reach) = (
            character.body(state).pose,
            Reach::of(state, &character, seconds),
        );
        gather(state, hooks, &character, reach, near);
        (character.ground).take_if(|ground| state.collider_slot(ground.collider).is_err());
        let rotation = turned(state, &character, start.rotation, seconds);
        character.crouched = character.input.crouch
            || character.crouched && !has_headroom(state, near, &character, &start);

        let mover = Mover::new(state, near, &character, rotation);
        let mut stride = mover.stride(&mut character, &start, seconds);
        stride.position = in_bounds(stride.position);
        let drift = stand(&mover, &mut character, &stride, seconds);
        let lively = near
            .iter()
            .any(|&slot| state.awake_colliders.contains(slot));
        let blow = lively.then(|| mover.blow(&drift)).flatten();
        let carry = if blow.is_none() && (lively || drift.travel != Vec3::ZERO) {
            mover.carry(&drift)
        } else {
            (drift.travel, false)
        };
        Self {
            character,
            pose: Pose::new(stride.position, rotation),
            up: mover.up,
            foot: stride.position + mover.foot.center.as_dvec3(),
            stride,
            drift,
            lively,
            blow,
            carry,
            reach,
        }
    }
}

pub(super) fn in_bounds(position: DVec3) -> DVec3 {
    position
        .min(DVec3::splat(MAX_COORDINATE))
        .max(DVec3::splat(-MAX_COORDINATE))
}

/// Whether a crouched character can stand up.
fn has_headroom(state: &State, near: &[u32], character: &Character, pose: &Pose) -> bool {
    let mover = Mover::new(state, near, character, pose.rotation);
    (mover.cast(pose.position, mover.up * character.figure.drop())).is_none()
}

/// Its rotation, once it has turned as it wishes and with its ground.
fn turned(state: &State, character: &Character, rotation: Rotation, seconds: f32) -> Rotation {
    let ground = character.ground_body(state);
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
