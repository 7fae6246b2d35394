//! Fluids in 3D that step to the same bits on every target, and rewind by copying.
//!
//! | for | use |
//! |---|---|
//! | Smoke, fire and wind: a gas that fills a box | [`Smoke`], on a staggered grid |
//! | Water, sand, snow and jelly, alone or together | [`Matter`], as particles (MLS-MPM) |
//!
//! ```
//! use sinew_fluid::{Material, Matter, MatterSettings, Pose, Shape};
//!
//! // A tank of 1 x 1 x 0.5 m, with a block of water in it.
//! let mut tank = Matter::new(MatterSettings::new([20, 20, 10], 0.05))?;
//! let water = tank.add_material(Material::WATER)?;
//! tank.fill(water, &Shape::cuboid([0.2; 3]), Pose::at([0.3, 0.5, 0.25]), [0.0; 3])?;
//!
//! let start = tank.snapshot();
//! for _ in 0..30 {
//!     tank.step(1.0 / 60.0)?;
//! }
//! assert!(tank.particles().iter().any(|particle| particle.position().x > 0.6));
//! tank.restore(&start);
//! # Ok::<(), sinew_fluid::Error>(())
//! ```
//!
//! docs/fluids.md has the methods and the limits.

#![no_std]

extern crate alloc;

mod error;
mod limits;
mod matter;
mod roster;
mod shape;
mod side;
mod smoke;
mod solid;

pub use error::Error;
pub use limits::*;
pub use matter::{
    Boundary, Emitter, EmitterId, Impulse, Material, MaterialId, Matter, MatterCounters,
    MatterSettings, MatterSnapshot, Model, Particle, SinkId,
};
pub use shape::{DistanceField, Shape};
pub use side::{Axis, Side};
pub use sinew_jobs::{Helper, Jobs, Serial};
pub use sinew_math as math;
pub use sinew_math::{DVec3, Draw, Pose, Rotation, SimdLevel, Vec3};
pub use sinew_state::{FileError, HandleError, LimitError, RangeError};
pub use smoke::{
    Advection, Effect, Effector, EffectorId, Field, FieldId, FieldView, Slice, Smoke,
    SmokeCounters, SmokeSettings, SmokeSnapshot, Wall,
};
pub use solid::{Mass, Solid, SolidId};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/fluids.md")]
struct Manual;
