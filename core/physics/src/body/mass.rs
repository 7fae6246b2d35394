//! What a body's colliders add up to: its mass, its inertia and its size.

use sinew_collide::Shape;
use sinew_math::glam::DMat3;
use sinew_math::{DVec3, Vec3, max, min};
use sinew_solver::Inertia;

use super::ColliderDef;
use crate::Error;
use crate::limits::{MAX_MASS, MIN_MASS, check_range};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mass {
    /// Zero unless the body is dynamic.
    pub inverse: f32,
    /// In the body's frame.
    pub center: Vec3,
    pub inertia: Inertia,
}

impl Mass {
    pub const IMMOVABLE: Self = Self {
        inverse: 0.0,
        center: Vec3::ZERO,
        inertia: Inertia::UNIT,
    };

    pub(super) fn of(colliders: &[ColliderDef]) -> Result<Self, Error> {
        if colliders.is_empty() {
            return Ok(Self {
                inverse: 1.0,
                ..Self::IMMOVABLE
            });
        }
        let parts = colliders
            .iter()
            .filter_map(|collider| match collider.shape {
                Shape::Primitive(primitive) => {
                    Some((primitive.mass(collider.density), collider.unit_offset()))
                }
                _ => None,
            });
        let (mut total, mut moment) = (0.0, DVec3::ZERO);
        for (part, offset) in parts.clone() {
            total += f64::from(part.mass);
            moment += offset.translation.as_dvec3() * f64::from(part.mass);
        }
        check_range("a dynamic body's mass in kg", total, MIN_MASS, MAX_MASS)?;

        let center = moment / total;
        let mut tensor = DMat3::ZERO;
        for (part, offset) in parts {
            let axes = offset.rotation.to_matrix().as_dmat3();
            tensor += axes * DMat3::from_diagonal(part.moments.as_dvec3()) * axes.transpose();
            // The parallel axis theorem.
            let arm = offset.translation.as_dvec3() - center;
            let outer = DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
            tensor += (DMat3::IDENTITY * arm.length_squared() - outer) * f64::from(part.mass);
        }
        let inertia = Inertia::from_tensor(&tensor).ok_or(Error::Inertia)?;
        Ok(Self {
            inverse: (1.0 / total) as f32,
            center: center.as_vec3(),
            inertia,
        })
    }
}

/// How large a body is, from its centre of mass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    /// The least inner radius of any collider.
    pub thinnest: f32,
    /// No point of the body is further away.
    pub outer_radius: f32,
    /// The most that its surface moves for each radian that it turns.
    pub turning_radius: f32,
}

impl Size {
    pub(super) fn of(colliders: &[ColliderDef], center: Vec3) -> Self {
        let mut size = Self {
            thinnest: f32::MAX,
            outer_radius: 0.0,
            turning_radius: 0.0,
        };
        for collider in colliders {
            let outer = collider.shape.view().outer_radius();
            let (inner, turning) = match &collider.shape {
                Shape::Primitive(shape) => (shape.inner_radius(), shape.turning_radius()),
                _ => (0.0, outer),
            };
            let arm = collider.offset.translation.distance(center);
            size.thinnest = min(size.thinnest, inner);
            size.outer_radius = max(size.outer_radius, arm + outer);
            size.turning_radius = max(size.turning_radius, arm + turning);
        }
        size
    }
}
