//! Moving bodies: poses, velocities, forces and corrections.

use sinew_physics::BodyState;

use super::bodies::SinewBodyId;
use super::world::SinewWorld;
use crate::prelude::*;

/// What steps change in a body.
#[repr(C)]
pub struct SinewBodyState {
    pub pose: SinewPose,
    pub velocity: SinewVec3,
    pub angular_velocity: SinewVec3,
    /// How far it has come toward falling asleep, from 0 to 1.
    pub rest: f32,
    pub reserved: [u32; 5],
}
mirror!(SinewBodyState: BodyState { pose, velocity, angular_velocity, rest });

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_pose(
    world: *const SinewWorld,
    body: SinewBodyId,
    pose: *mut SinewPose,
) -> SinewStatus {
    give(pose, || Ok(read(world)?.body(body.id())?.pose().into()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_state(
    world: *const SinewWorld,
    body: SinewBodyId,
    state: *mut SinewBodyState,
) -> SinewStatus {
    give(state, || Ok(read(world)?.body_state(body.id())?.to_c()))
}

/// Corrects a body to a server's state. Its contacts keep their forces.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_state(
    world: *mut SinewWorld,
    body: SinewBodyId,
    state: *const SinewBodyState,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_body_state(body.id(), &get(state)?.to_rust()?)?))
}

/// Puts a body or a character somewhere else at once.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_pose(
    world: *mut SinewWorld,
    body: SinewBodyId,
    pose: SinewPose,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_pose(body.id(), pose.into())?))
}

/// Has the next step move a kinematic body to a pose, pushing and carrying what it touches.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_target(
    world: *mut SinewWorld,
    body: SinewBodyId,
    pose: SinewPose,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_target(body.id(), pose.into())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_velocity(
    world: *mut SinewWorld,
    body: SinewBodyId,
    velocity: SinewVec3,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_velocity(body.id(), velocity)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_angular_velocity(
    world: *mut SinewWorld,
    body: SinewBodyId,
    angular_velocity: SinewVec3,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_angular_velocity(body.id(), angular_velocity)?))
}

/// Forces and torques act throughout the next step.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_add_force(
    world: *mut SinewWorld,
    body: SinewBodyId,
    force: SinewVec3,
) -> SinewStatus {
    run(|| Ok(write(world)?.add_force(body.id(), force)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_add_force_at(
    world: *mut SinewWorld,
    body: SinewBodyId,
    force: SinewVec3,
    position: SinewDVec3,
) -> SinewStatus {
    run(|| Ok(write(world)?.add_force_at(body.id(), force, position)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_add_torque(
    world: *mut SinewWorld,
    body: SinewBodyId,
    torque: SinewVec3,
) -> SinewStatus {
    run(|| Ok(write(world)?.add_torque(body.id(), torque)?))
}

/// Impulses act at once.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_apply_impulse(
    world: *mut SinewWorld,
    body: SinewBodyId,
    impulse: SinewVec3,
) -> SinewStatus {
    run(|| Ok(write(world)?.apply_impulse(body.id(), impulse)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_apply_impulse_at(
    world: *mut SinewWorld,
    body: SinewBodyId,
    impulse: SinewVec3,
    position: SinewDVec3,
) -> SinewStatus {
    run(|| Ok(write(world)?.apply_impulse_at(body.id(), impulse, position)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_apply_angular_impulse(
    world: *mut SinewWorld,
    body: SinewBodyId,
    impulse: SinewVec3,
) -> SinewStatus {
    run(|| Ok(write(world)?.apply_angular_impulse(body.id(), impulse)?))
}

/// Wakes a body and all that it touches or is joined to.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_wake(world: *mut SinewWorld, body: SinewBodyId) -> SinewStatus {
    run(|| Ok(write(world)?.wake(body.id())?))
}
