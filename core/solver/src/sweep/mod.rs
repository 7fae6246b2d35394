//! One pass over all contacts or all joints, colour by colour, each shared among the threads.

mod contacts;
mod joints;

use sinew_math::simd::prelude::*;
use sinew_math::simd::{Lanes, Wide3, f32x4, f32x8, gather, prefetch, scatter};

pub(crate) use contacts::{Access, Pass, Sweep};
pub(crate) use joints::{JointAccess, JointPass, JointSweep};

use crate::rows::Spatial;

/// How many batches early a batch's rows are asked for.
const AHEAD: usize = 2;

/// Asks for the first `bytes` of each of some items.
#[cfg_attr(simd, inline(always))]
fn prefetch_each<S: Simd, T>(simd: S, items: *const T, indices: &[u32], bytes: usize) {
    for &index in indices {
        prefetch(simd, items.wrapping_add(index as usize), bytes);
    }
}

/// Reads one part of each of eight items, without the closures that might not be inlined.
macro_rules! each_lane {
    ($lane:ident => $value:expr) => {
        each_lane!($lane => $value; 0 1 2 3 4 5 6 7)
    };
    ($lane:ident => $value:expr; $($index:literal)*) => {
        [$({ let $lane = $index; $value }),*]
    };
}
pub(crate) use each_lane;

/// Transposes the linear and angular halves of eight bodies.
#[cfg_attr(simd, inline(always))]
pub(crate) fn spatial<S: Simd>(simd: S, bodies: [&Lanes; 8]) -> Spatial<S> {
    let halves = each_lane!(lane => bytemuck::cast_ref::<Lanes, [[f32; 4]; 2]>(bodies[lane]));
    let [x, y, z, _] = gather(simd, each_lane!(lane => &halves[lane][0]));
    let [i, j, k, _] = gather(simd, each_lane!(lane => &halves[lane][1]));
    Spatial {
        linear: Wide3::new(x, y, z),
        angular: Wide3::new(i, j, k),
    }
}

/// [`spatial`] undone: the two halves of each of eight bodies.
struct Halves<S: Simd>([[f32x4<S>; 8]; 2]);

impl<S: Simd> Halves<S> {
    #[cfg_attr(simd, inline(always))]
    fn new(simd: S, Spatial { linear, angular }: &Spatial<S>) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Self([
            scatter(simd, [linear.x, linear.y, linear.z, zero]),
            scatter(simd, [angular.x, angular.y, angular.z, zero]),
        ])
    }

    #[cfg_attr(simd, inline(always))]
    fn store(&self, lane: usize, body: &mut Lanes) {
        self.0[0][lane].store_slice(&mut body.0[..4]);
        self.0[1][lane].store_slice(&mut body.0[4..]);
    }
}
