//! Eight-lane arithmetic, on the instruction set that is picked at run time.
//!
//! Write a kernel as an `#[inline(always)]` function that is generic over [`Simd`], and enter it
//! through [`dispatch!`](crate::dispatch). Whatever is not inlined, closures included, is compiled
//! for the baseline and runs many times slower.
//!
//! ```
//! use sinew_math::simd::{Lanes, Simd};
//! use sinew_math::{SimdLevel, dispatch};
//!
//! #[inline(always)]
//! fn square<S: Simd>(simd: S, values: &mut Lanes) {
//!     let wide = values.load(simd);
//!     values.store(wide * wide);
//! }
//!
//! let mut values = Lanes([3.0; 8]);
//! dispatch!(SimdLevel::best(), simd => square(simd, &mut values));
//! assert_eq!(values.0, [9.0; 8]);
//! ```

mod level;
mod prefetch;
mod rotation;
mod transpose;
mod wide;

pub use fearless_simd::{self, Simd, f32x4, f32x8, mask32x8, prelude};
pub use level::SimdLevel;
pub use prefetch::prefetch;
pub use rotation::{WideRotation, atan2};
pub use transpose::{gather, scatter};
pub use wide::{Lanes, Lanes3, Wide3, max, min};
