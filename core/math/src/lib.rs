//! The arithmetic under every Sinew crate. All of it gives the same bits on every target.
//!
//! Units are metres, seconds, kilograms and radians; axes are right-handed with +Y up. A position
//! in the world is a [`DVec3`]. Whatever is relative to one is a [`Vec3`]: subtract in `f64`,
//! then narrow.
//!
//! ```
//! use sinew_math::{DVec3, Pose, Rotation, Vec3};
//!
//! let quarter_turn = Rotation::from_axis_angle(Vec3::Y, core::f32::consts::FRAC_PI_2);
//! let door = Pose::new([100_000.0, 0.0, 0.0], quarter_turn);
//! let handle = door.to_world(Vec3::new(0.0, 1.0, 0.001));
//! assert!(handle.distance(DVec3::new(100_000.001, 1.0, 0.0)) < 1e-6);
//! ```

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod aabb;
mod lines;
mod pose;
mod random;
mod ray;
mod rotation;
mod scalar;
#[doc(hidden)]
pub mod simd;

pub use aabb::Aabb;
pub use glam::{self, DVec3, Mat3, Vec3};
pub use lines::{Color, Draw, Line, Lines};
pub use pose::{Pose, Transform};
pub use random::Random;
pub use ray::Ray;
pub use rotation::Rotation;
pub use scalar::{clamp, max, min, sqrt, sqrt_f64};
#[doc(inline)]
pub use simd::SimdLevel;
