//! Joins a crowd's agents to characters.
//!
//! Add the agent `with_moved(false)`. In each tick, give `Crowd::set_position` the character's position,
//! step the crowd, [`steer`] the character, and step the physics.

use sinew_math::{Vec3, clamp};
use sinew_nav::Agent;
use sinew_physics::{BodyId, Error, World};

/// Radians a second, at most.
const TURN_RATE: f32 = 8.0;

/// Has a character walk as its agent wants to, and turn its +Z that way. Its jump and its crouch stay.
///
/// # Errors
///
/// If the body is no character.
pub fn steer(physics: &mut World, id: BodyId, agent: &Agent, seconds: f32) -> Result<(), Error> {
    let character = physics.character(id)?;
    let mut input = character.input();
    input.velocity = agent.velocity();
    input.turn = turn_toward(
        character.pose().rotation.inverse() * input.velocity,
        seconds,
    );
    if input == character.input() {
        return Ok(());
    }
    physics.set_character_input(id, input)
}

/// The `turn` of a character's input that faces it along a velocity, which is in its own frame. It is
/// zero for one that is too slow to have a heading.
pub fn turn_toward(velocity: Vec3, seconds: f32) -> f32 {
    let angle = libm::atan2f(velocity.x, velocity.z);
    if velocity.with_y(0.0).length_squared() > 0.01 && angle.abs() > 0.001 {
        clamp(angle / seconds, -TURN_RATE, TURN_RATE)
    } else {
        0.0
    }
}
