//! Rotational inertia, in the form that makes constraint rows cheap.

use serde::{Deserialize, Serialize};
use sinew_math::glam::DMat3;
use sinew_math::{DVec3, Mat3, Rotation, Vec3, min, sqrt, sqrt_f64};

/// Radians in a step. A body that turns less is left alone: it would change by less than rounding.
const STILL_TURN: f32 = 1e-5;
/// Up to this the midpoint rule is exact to `f32`.
const SLOW_TURN: f32 = 0.03;
/// The most in one step of Runge and Kutta's rule, and the most such steps.
const PIECE_TURN: f32 = 0.4;
const MAX_PIECES: u32 = 8;

/// A body's inertia about its centre of mass, along its own axes.
///
/// It is kept as the lower triangle `L` for which `LᵀL` is the inverse tensor. The solver works on
/// *spin*: angular velocity scaled by the square root of the inertia. There a row's Jacobian and its
/// response to an impulse are the same vector, which halves what a row stores and loads.
///
/// It is serialised as [`to_array`](Self::to_array), so it comes back with the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[f32; 6]", into = "[f32; 6]")]
pub struct Inertia {
    diagonal: Vec3,
    /// Entries (1, 0), (2, 0) and (2, 1).
    below: Vec3,
}

impl Inertia {
    /// 1 kg m² about every axis.
    pub const UNIT: Self = Self {
        diagonal: Vec3::ONE,
        below: Vec3::ZERO,
    };

    /// From the moments about the three axes, or `None` unless all are finite and positive.
    pub fn from_diagonal(moments: impl Into<Vec3>) -> Option<Self> {
        Self::from_tensor(&DMat3::from_diagonal(moments.into().as_dvec3()))
    }

    /// From a symmetric tensor, or `None` unless it is finite and positive definite.
    pub fn from_tensor(tensor: &DMat3) -> Option<Self> {
        // Cholesky's factor, then its inverse by substitution.
        let c00 = sqrt_f64(tensor.x_axis.x);
        let (c10, c20) = (tensor.x_axis.y / c00, tensor.x_axis.z / c00);
        let c11 = sqrt_f64(tensor.y_axis.y - c10 * c10);
        let c21 = (tensor.y_axis.z - c20 * c10) / c11;
        let c22 = sqrt_f64(tensor.z_axis.z - c20 * c20 - c21 * c21);
        let l10 = -c10 / (c00 * c11);
        let l21 = -c21 / (c11 * c22);
        let l20 = -(c20 / c00 + c21 * l10) / c22;
        let diagonal = Vec3::new((1.0 / c00) as f32, (1.0 / c11) as f32, (1.0 / c22) as f32);
        let below = Vec3::new(l10 as f32, l20 as f32, l21 as f32);
        Self::from_parts(diagonal, below)
    }

    fn from_parts(diagonal: Vec3, below: Vec3) -> Option<Self> {
        let usable = diagonal.is_finite() && below.is_finite() && diagonal.cmpgt(Vec3::ZERO).all();
        usable.then_some(Self { diagonal, below })
    }

    /// The tensor along the body's own axes: what [`from_tensor`](Self::from_tensor) took, to the
    /// precision of `f32`.
    pub fn tensor(&self) -> DMat3 {
        let (diagonal, below) = (self.diagonal.as_dvec3(), self.below.as_dvec3());
        let c10 = -below.x / (diagonal.x * diagonal.y);
        let c20 = -(below.y / diagonal.x + below.z * c10) / diagonal.z;
        let factor = DMat3::from_cols(
            DVec3::new(1.0 / diagonal.x, c10, c20),
            DVec3::new(0.0, 1.0 / diagonal.y, -below.z / (diagonal.y * diagonal.z)),
            DVec3::new(0.0, 0.0, 1.0 / diagonal.z),
        );
        factor * factor.transpose()
    }

    /// The inverse tensor along the world's axes, for a body that is turned by `rotation`.
    pub fn inverse_tensor(&self, rotation: Rotation) -> Mat3 {
        let [x, y, z] = self.spin_axes(&rotation.to_matrix());
        let axes = Mat3::from_cols(x, y, z);
        axes * axes.transpose()
    }

    /// The six numbers that it is kept as, for hashing.
    pub fn to_array(&self) -> [f32; 6] {
        bytemuck::cast([self.diagonal, self.below])
    }

    /// The angular velocity that each unit of spin stands for. A torque's dot products with these
    /// are the rate at which it changes the spin.
    #[inline(always)]
    pub(crate) fn spin_axes(&self, axes: &Mat3) -> [Vec3; 3] {
        let Self { diagonal, below } = self;
        [
            axes.x_axis * diagonal.x,
            axes.x_axis * below.x + axes.y_axis * diagonal.y,
            axes.x_axis * below.y + axes.y_axis * below.z + axes.z_axis * diagonal.z,
        ]
    }

    /// About the inverse of the greatest moment.
    pub(crate) fn least_response(&self) -> f32 {
        let least = min(min(self.diagonal.x, self.diagonal.y), self.diagonal.z);
        least * least
    }

    /// A free body's spin after `seconds`, by Euler's equations, or `None` if it stays the same.
    ///
    /// The square of the spin is twice the energy, so keeping its length keeps that.
    #[inline(always)]
    pub(crate) fn precess(&self, spin: Vec3, angular_velocity: Vec3, seconds: f32) -> Option<Vec3> {
        let Self { diagonal, below } = *self;
        let square = angular_velocity.length_squared() * (seconds * seconds);
        if square < STILL_TURN * STILL_TURN
            || (diagonal == Vec3::splat(diagonal.x) && below == Vec3::ZERO)
        {
            return None;
        }
        let inverse = diagonal.recip();
        let rate = |s: Vec3| {
            let velocity =
                diagonal * s + Vec3::new(below.x * s.y + below.y * s.z, below.z * s.z, 0.0);
            let x = s.x * inverse.x;
            let y = (s.y - below.x * x) * inverse.y;
            let momentum = Vec3::new(x, y, (s.z - below.y * x - below.z * y) * inverse.z);
            let t = momentum.cross(velocity);
            diagonal * t + Vec3::new(0.0, below.x * t.x, below.y * t.x + below.z * t.y)
        };

        let mut later = spin;
        if square < SLOW_TURN * SLOW_TURN {
            later += rate(spin + rate(spin) * (0.5 * seconds)) * seconds;
        } else {
            // A body that is too fast for all the pieces wobbles more slowly than it should.
            let turn = sqrt(square);
            let pieces = ((turn / PIECE_TURN) as u32).min(MAX_PIECES - 1) + 1;
            let piece = seconds * min(1.0 / pieces as f32, PIECE_TURN / turn);
            for _ in 0..pieces {
                let first = rate(later);
                let second = rate(later + first * (0.5 * piece));
                let third = rate(later + second * (0.5 * piece));
                let fourth = rate(later + third * piece);
                later += (first + fourth + (second + third) * 2.0) * (piece / 6.0);
            }
        }
        let ratio = spin.length_squared() / later.length_squared();
        (0.25..4.0).contains(&ratio).then(|| later * sqrt(ratio))
    }

    /// The spin of an angular velocity along the world's axes.
    #[inline(always)]
    pub(crate) fn spin(&self, axes: &Mat3, angular_velocity: Vec3) -> Vec3 {
        let Self { diagonal, below } = self;
        let local = axes.transpose_mul_vec3(angular_velocity);
        let z = local.z / diagonal.z;
        let y = (local.y - below.z * z) / diagonal.y;
        Vec3::new((local.x - below.x * y - below.y * z) / diagonal.x, y, z)
    }
}

impl From<Inertia> for [f32; 6] {
    fn from(inertia: Inertia) -> Self {
        inertia.to_array()
    }
}

/// Undoes [`Inertia::to_array`].
impl TryFrom<[f32; 6]> for Inertia {
    type Error = crate::SolveError;

    fn try_from(numbers: [f32; 6]) -> Result<Self, Self::Error> {
        let [diagonal, below] = bytemuck::cast(numbers);
        Self::from_parts(diagonal, below).ok_or(crate::SolveError::Inertia)
    }
}
