//! Rotational inertia, in the form that makes constraint rows cheap.

use sinew_math::glam::DMat3;
use sinew_math::{Mat3, Rotation, Vec3, sqrt_f64};

/// A body's inertia about its centre of mass, along its own axes.
///
/// It is kept as the lower triangle `L` for which `LᵀL` is the inverse tensor. The solver works on
/// *spin*: angular velocity scaled by the square root of the inertia. There a row's Jacobian and its
/// response to an impulse are the same vector, which halves what a row stores and loads.
#[derive(Clone, Copy, Debug, PartialEq)]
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
        let usable = diagonal.is_finite() && below.is_finite() && diagonal.cmpgt(Vec3::ZERO).all();
        usable.then_some(Self { diagonal, below })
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
