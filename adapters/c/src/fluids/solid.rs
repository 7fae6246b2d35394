//! What either fluid cannot enter.

use sinew_fluid::{Mass, Solid, SolidId};

use crate::prelude::*;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewSolidId {
    pub bits: u64,
}
ids!(SinewSolidId: SolidId);

/// Something that a fluid cannot enter. Each step moves it on by its velocities, which alone push the fluid.
#[repr(C)]
pub struct SinewSolidDef {
    pub pose: SinewPose,
    pub velocity: SinewVec3,
    pub angular_velocity: SinewVec3,
    /// Against matter: 0.5.
    pub friction: f32,
    /// Unless this is zero, it falls and gives way to matter within a step. Smoke ignores it.
    pub mass: f32,
    /// Of inertia, about its own axes.
    pub moments: SinewVec3,
    pub user_data: u64,
    pub reserved: [u64; 8],
}

impl ToRust<Solid> for SinewSolidDef {
    fn to_rust(&self) -> Result<Solid> {
        self.reserved.check::<Self>()?;
        let mut solid = Solid::default();
        solid.pose = self.pose.into();
        solid.velocity = self.velocity.into();
        solid.angular_velocity = self.angular_velocity.into();
        solid.friction = self.friction;
        solid.mass = (self.mass != 0.0).then(|| Mass::new(self.mass, self.moments));
        solid.user_data = self.user_data;
        Ok(solid)
    }
}

impl ToC<SinewSolidDef> for Solid {
    fn to_c(&self) -> SinewSolidDef {
        SinewSolidDef {
            pose: self.pose.into(),
            velocity: self.velocity.into(),
            angular_velocity: self.angular_velocity.into(),
            friction: self.friction,
            mass: self.mass.map_or(0.0, |it| it.kilograms),
            moments: self.mass.map(|it| it.moments).to_c(),
            user_data: self.user_data,
            reserved: FRESH,
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_solid_def() -> SinewSolidDef {
    Solid::default().to_c()
}
