//! Bodies, their colliders, and what moves them.

use serde::Deserialize;
use sinew_physics::{BodyDef, BodyKind, ColliderId, DVec3, Locks, Pose, Rotation, Vec3};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::shapes::ColliderOptions;
use crate::{Numbers, RawWorld, Result, handle, number, parse, reply, whole};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BodyOptions {
    kind: BodyKind,
    position: DVec3,
    rotation: Rotation,
    velocity: Vec3,
    angular_velocity: Vec3,
    linear_damping: f32,
    angular_damping: f32,
    gravity_scale: Option<f32>,
    locks: Locks,
    bullet: bool,
    can_sleep: Option<bool>,
    mass: Option<f32>,
    colliders: Vec<ColliderOptions>,
    user_data: u64,
}

#[wasm_bindgen]
impl RawWorld {
    pub fn add_body(&mut self, options: &str) -> Result<f64> {
        let it: BodyOptions = parse(options)?;
        let mut def = BodyDef::new(it.kind)
            .with_pose(Pose::new(it.position, it.rotation))
            .with_velocity(it.velocity)
            .with_angular_velocity(it.angular_velocity)
            .with_linear_damping(it.linear_damping)
            .with_angular_damping(it.angular_damping)
            .with_gravity_scale(it.gravity_scale.unwrap_or(1.0))
            .with_locks(it.locks)
            .with_bullet(it.bullet)
            .with_can_sleep(it.can_sleep.unwrap_or(true))
            .with_user_data(it.user_data);
        def.mass.mass = it.mass;
        for collider in &it.colliders {
            def.colliders.push(self.collider(collider)?);
        }
        Ok(number(self.world.add_body(&def)?))
    }

    pub fn remove_body(&mut self, body: f64) -> Result {
        Ok(self.world.remove_body(handle(body)?)?)
    }

    pub fn has_body(&self, body: f64) -> Result<bool> {
        Ok(self.world.body(handle(body)?).is_ok())
    }

    pub fn body(&self, body: f64) -> Result<usize> {
        let it = self.world.body(handle(body)?)?;
        Ok(reply(|out| {
            out.put((it.pose(), it.velocity(), it.angular_velocity()));
            out.put((
                it.kind() as u8,
                it.mass().unwrap_or(f32::INFINITY),
                it.is_asleep(),
                it.user_data(),
            ));
        }))
    }

    pub fn add_collider(&mut self, body: f64, options: &str) -> Result<u32> {
        let def = self.collider(&parse(options)?)?;
        Ok(self.world.add_collider(handle(body)?, &def)?.index())
    }

    pub fn remove_collider(&mut self, body: f64, collider: f64) -> Result {
        let id = ColliderId::new(handle(body)?, whole(collider)?);
        Ok(self.world.remove_collider(id)?)
    }

    pub fn set_kind(&mut self, body: f64, kind: &str) -> Result {
        Ok(self.world.set_kind(handle(body)?, parse(kind)?)?)
    }

    pub fn wake(&mut self, body: f64) -> Result {
        Ok(self.world.wake(handle(body)?)?)
    }
}

/// Calls that hand a body's id and some vectors on to the world's method of the same name.
macro_rules! motions {
    ($($name:ident($($kind:ident),*);)*) => {
        #[wasm_bindgen]
        impl RawWorld {$(
            pub fn $name(&mut self, body: f64, numbers: &[f64]) -> Result {
                let mut numbers = Numbers(numbers);
                Ok(self.world.$name(handle(body)?, $(numbers.$kind()),*)?)
            }
        )*}
    };
}

motions! {
    set_pose(pose);
    set_target(pose);
    set_velocity(vector);
    set_angular_velocity(vector);
    add_force(vector);
    add_force_at(vector, position);
    add_torque(vector);
    apply_impulse(vector);
    apply_impulse_at(vector, position);
    apply_angular_impulse(vector);
    set_character_velocity(vector);
}
