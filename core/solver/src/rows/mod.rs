//! The constraint rows of eight contacts, one to a lane, and the passes that work on them.

mod bounce;
mod prepare;
mod solve;

use sinew_math::simd::{Lanes, Lanes3, Simd, Wide3, f32x8};

pub(crate) use bounce::Bounce;
pub(crate) use prepare::Prepare;
pub(crate) use solve::{Push, Relax};

use crate::MAX_POINTS;

/// The velocities or displacements of eight bodies. The angular part is spin.
#[derive(Clone, Copy)]
pub(crate) struct Spatial<S: Simd> {
    pub linear: Wide3<S>,
    pub angular: Wide3<S>,
}

/// The angular part of a row: for each body, its Jacobian, which is also its response.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
struct Arms([Lanes3; 2]);

impl Arms {
    /// What the bodies' spins add to the row's relative speed.
    #[inline(always)]
    fn speed<S: Simd>(&self, simd: S, [a, b]: &[Spatial<S>; 2]) -> f32x8<S> {
        self.0[1].load(simd).dot(b.angular) - self.0[0].load(simd).dot(a.angular)
    }

    #[inline(always)]
    fn apply<S: Simd, const ANCHORED: bool>(
        &self,
        simd: S,
        [a, b]: &mut [Spatial<S>; 2],
        impulse: f32x8<S>,
    ) {
        if !ANCHORED {
            a.angular = a.angular - self.0[0].load(simd) * impulse;
        }
        b.angular = b.angular + self.0[1].load(simd) * impulse;
    }

    /// The speed that a unit impulse on `other` causes in this row, through spin.
    #[inline(always)]
    fn coupling<S: Simd, const ANCHORED: bool>(&self, simd: S, other: &Self) -> f32x8<S> {
        let through_b = self.0[1].load(simd).dot(other.0[1].load(simd));
        if ANCHORED {
            through_b
        } else {
            through_b + self.0[0].load(simd).dot(other.0[0].load(simd))
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
struct PointRow {
    arms: Arms,
    mass: Lanes,
    impulse: Lanes,
    /// As of the last time that the bodies moved.
    separation: Lanes,
    initial_separation: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
struct SlideRows {
    tangents: [Lanes3; 2],
    arms: [Arms; 2],
    /// The symmetric 2 by 2 mass: first, coupling, second.
    mass: [Lanes; 3],
    /// One mass for every direction, no greater than the least of them.
    slip_mass: Lanes,
    impulses: [Lanes; 2],
    friction: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
struct TwistRow {
    arms: Arms,
    mass: Lanes,
    impulse: Lanes,
    /// From the centre of friction to each point.
    radii: [Lanes; MAX_POINTS],
}

/// The rows of one batch. What the fewest passes and contacts need lies at the two ends.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Rows {
    twist: TwistRow,
    slide: SlideRows,
    inverse_masses: Masses,
    normal: Lanes3,
    points: [PointRow; MAX_POINTS],
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
struct Masses([Lanes; 2]);

impl Masses {
    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S) -> f32x8<S> {
        self.0[0].load(simd) + self.0[1].load(simd)
    }

    /// Applies a linear impulse to the second body, and its opposite to the first.
    #[inline(always)]
    fn apply<S: Simd, const ANCHORED: bool>(
        &self,
        simd: S,
        [a, b]: &mut [Spatial<S>; 2],
        impulse: Wide3<S>,
    ) {
        if !ANCHORED {
            a.linear = a.linear - impulse * self.0[0].load(simd);
        }
        b.linear = b.linear + impulse * self.0[1].load(simd);
    }
}

/// The second body's linear part, less the first's.
#[inline(always)]
fn relative<S: Simd>([a, b]: &[Spatial<S>; 2]) -> Wide3<S> {
    b.linear - a.linear
}
