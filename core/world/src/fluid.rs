//! Joins bodies to a fluid's solids.
//!
//! Before each step of the fluid, set each solid to its body's [`twin`]. After a step of matter,
//! [`push`] the body by what the solid received. Then step the physics.

use sinew_fluid::{Impulse, Mass, Solid};
use sinew_physics::{BodyId, Error, World};

/// A solid that is where a body is, and moves as it does.
///
/// It has the body's mass, and so gives way to matter within a step: otherwise a light one would be
/// flung out. That works best where the body's origin is its centre of mass.
///
/// # Errors
///
/// If the id is stale.
pub fn twin(physics: &World, id: BodyId) -> Result<Solid, Error> {
    let body = physics.body(id)?;
    let velocity =
        (physics.character(id)).map_or(body.velocity_at(body.position()), |it| it.velocity());
    let mass = body.mass().zip(body.inertia());
    Ok(Solid::default()
        .with_pose(body.pose())
        .with_velocity(velocity)
        .with_angular_velocity(body.angular_velocity())
        .with_mass(mass.map(|(kilograms, inertia)| Mass::new(kilograms, inertia.diagonal()))))
}

/// Pushes a body by what its twin received in a step of so many seconds. As a force, that is spread
/// over the next step as gravity is.
///
/// # Errors
///
/// If the id is stale, or the force is beyond what a body takes.
pub fn push(physics: &mut World, id: BodyId, impulse: &Impulse, seconds: f32) -> Result<(), Error> {
    let origin = physics.body(id)?.position();
    physics.add_force_at(id, impulse.linear / seconds, origin)?;
    physics.add_torque(id, impulse.angular / seconds)
}
