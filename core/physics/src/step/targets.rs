//! Turns kinematic bodies' targets into velocities.

use sinew_math::Vec3;

use super::Sleep;
use crate::limits::{MAX_ANGULAR_SPEED, MAX_SPEED, held_to};
use crate::state::State;

pub(super) fn aim(state: &mut State, sleep: &mut Sleep, seconds: f32) {
    // From the end, since dropping a target moves the last into its place.
    for place in (0..state.targets.len()).rev() {
        let target = &mut state.targets[place];
        let (slot, body) = (target.body, &mut state.bodies[target.body]);
        if target.arrives {
            (body.velocity, body.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
            state.drop_target(slot);
        } else {
            let rate = 1.0 / f64::from(seconds);
            let velocity = (target.pose.position - body.pose.position) * rate;
            let spin = (target.pose.rotation * body.pose.rotation.inverse())
                .to_scaled_axis()
                .as_dvec3()
                * rate;
            (body.velocity, body.angular_velocity) = (
                held_to(velocity, MAX_SPEED),
                held_to(spin, MAX_ANGULAR_SPEED),
            );
            target.arrives =
                (body.velocity, body.angular_velocity) == (velocity.as_vec3(), spin.as_vec3());
        }
        sleep.stir(state, slot);
    }
}
