//! What a body's colliders add up to: its mass, its inertia and its size.

use serde::{Deserialize, Serialize};
use sinew_collide::ShapeView;
use sinew_math::glam::DMat3;
use sinew_math::{DVec3, Mat3, Transform, Vec3, max, min};
use sinew_solver::Inertia;
use sinew_state::SharedTable;

use crate::collider::{Collider, Shared, thickness};
use crate::limits::{MAX_MASS, MAX_SIZE, MIN_MASS, check_length, check_range};
use crate::{BodyDef, BodyKind, ColliderDef, Error, Response};

/// The least and the greatest moment of inertia that can be given, in kg m².
const MOMENTS: (f32, f32) = (1e-13, 1e22);

/// What to use in place of the mass that a body's colliders give it. What is `None` comes from them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MassOverride {
    /// Kilograms. The colliders' inertia is scaled to match.
    pub mass: Option<f32>,
    /// The centre of mass, in the body's frame. The inertia moves with it, unchanged.
    pub center: Option<Vec3>,
    /// The symmetric tensor about the centre of mass, along the body's axes, in kg m².
    pub inertia: Option<Mat3>,
}

impl MassOverride {
    /// Sets [`mass`](Self::mass).
    #[must_use]
    pub fn with_mass(self, mass: f32) -> Self {
        Self {
            mass: Some(mass),
            ..self
        }
    }

    /// Sets [`center`](Self::center).
    #[must_use]
    pub fn with_center(self, center: impl Into<Vec3>) -> Self {
        Self {
            center: Some(center.into()),
            ..self
        }
    }

    /// Sets [`inertia`](Self::inertia).
    #[must_use]
    pub fn with_inertia(self, tensor: Mat3) -> Self {
        Self {
            inertia: Some(tensor),
            ..self
        }
    }

    /// Sets [`inertia`](Self::inertia) from the moments about the body's axes.
    #[must_use]
    pub fn with_moments(self, moments: impl Into<Vec3>) -> Self {
        self.with_inertia(Mat3::from_diagonal(moments.into()))
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_mass(self.mass.unwrap_or(1.0).into())?;
        check_length(
            "the distance of a centre of mass",
            self.center.unwrap_or_default(),
            MAX_SIZE,
        )?;
        if let Some(tensor) = self.inertia {
            for axis in 0..3 {
                check_range(
                    "a moment of inertia",
                    tensor.col(axis)[axis],
                    MOMENTS.0,
                    MOMENTS.1,
                )?;
            }
            Inertia::from_tensor(&tensor.as_dmat3())
                .filter(|_| tensor.is_finite())
                .ok_or(Error::Inertia)?;
        }
        Ok(())
    }
}

/// Kilograms.
impl From<f32> for MassOverride {
    fn from(mass: f32) -> Self {
        Self::default().with_mass(mass)
    }
}

fn check_mass(mass: f64) -> Result<(), Error> {
    check_range("a dynamic body's mass in kg", mass, MIN_MASS, MAX_MASS)
}

/// What a collider adds to its body.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    shape: ShapeView<'a>,
    offset: Transform,
    /// `None` for a sensor.
    density: Option<f32>,
}

impl<'a> Part<'a> {
    pub fn of_def(def: &'a ColliderDef) -> Self {
        Self {
            shape: def.shape.view(),
            offset: def.unit_offset(),
            density: (def.response != Response::Sensor).then_some(def.density),
        }
    }

    pub fn of(collider: &Collider, table: &'a SharedTable<Shared>) -> Self {
        Self {
            shape: collider.view(table),
            offset: collider.offset,
            density: (!collider.is_sensor()).then_some(collider.density),
        }
    }
}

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

    pub fn of_def(def: &BodyDef) -> Result<Self, Error> {
        match def.kind {
            BodyKind::Dynamic => Self::of(def.colliders.iter().map(Part::of_def), &def.mass),
            BodyKind::Kinematic | BodyKind::Static => Ok(Self::IMMOVABLE),
        }
    }

    /// The mass of a dynamic body.
    pub fn of<'a>(
        parts: impl Iterator<Item = Part<'a>> + Clone,
        given: &MassOverride,
    ) -> Result<Self, Error> {
        // With a given mass and no density anywhere, the mass is spread evenly.
        let even = given.mass.is_some()
            && parts
                .clone()
                .all(|part| part.density.is_none_or(|density| density == 0.0));
        let parts = parts.filter_map(|part| {
            let density = part.density?;
            let unit = part.shape.mass(1.0)?;
            Some((
                if even { 1.0 } else { f64::from(density) },
                unit,
                part.offset,
            ))
        });
        let (mut found, mut moment, mut any) = (0.0, DVec3::ZERO, false);
        for (density, unit, offset) in parts.clone() {
            let mass = density * f64::from(unit.mass);
            found += mass;
            moment += (offset * unit.center).as_dvec3() * mass;
            any = true;
        }
        let total = given.mass.map_or(if any { found } else { 1.0 }, f64::from);
        check_mass(total)?;

        let (mut center, mut tensor) = (DVec3::ZERO, DMat3::IDENTITY * total);
        if found > 0.0 {
            (center, tensor) = (moment / found, DMat3::ZERO);
            for (density, unit, offset) in parts {
                let axes = offset.rotation.to_matrix().as_dmat3();
                // The parallel axis theorem.
                let arm = (offset * unit.center).as_dvec3() - center;
                let outer = DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
                let moved = (DMat3::IDENTITY * arm.length_squared() - outer) * f64::from(unit.mass);
                tensor += (axes * unit.tensor.as_dmat3() * axes.transpose() + moved)
                    * (density * (total / found));
            }
        }
        let tensor = given.inertia.map_or(tensor, |tensor| tensor.as_dmat3());
        Ok(Self {
            inverse: (1.0 / total) as f32,
            center: given.center.unwrap_or(center.as_vec3()),
            inertia: Inertia::from_tensor(&tensor).ok_or(Error::Inertia)?,
        })
    }

    /// As [`of`](Self::of), for a body that has lost a collider. If the rest give no usable mass,
    /// it gets that of a body with none.
    pub fn of_remains<'a>(
        parts: impl Iterator<Item = Part<'a>> + Clone,
        given: &MassOverride,
    ) -> Self {
        Self::of(parts, given)
            .or_else(|_| Self::of(core::iter::empty(), given))
            .unwrap_or(Self {
                inverse: 1.0,
                ..Self::IMMOVABLE
            })
    }
}

/// How large a body is, from its centre of mass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    /// The least [`thickness`] of any collider but a sensor.
    pub thinnest: f32,
    /// No point of the body is further away.
    pub outer_radius: f32,
    /// The most that its surface moves for each radian that it turns.
    pub turning_radius: f32,
}

impl Size {
    /// That of a body with no collider, and of a static one.
    pub const NONE: Self = Self {
        thinnest: f32::MAX,
        outer_radius: 0.0,
        turning_radius: 0.0,
    };

    pub fn of<'a>(parts: impl Iterator<Item = Part<'a>>, center: Vec3) -> Self {
        parts.fold(Self::NONE, |size, part| {
            let arm = part.offset.translation.distance(center);
            Self {
                thinnest: min(
                    size.thinnest,
                    part.density.map_or(f32::MAX, |_| thickness(&part.shape)),
                ),
                outer_radius: max(
                    size.outer_radius,
                    arm + min(part.shape.outer_radius(), FARTHEST),
                ),
                turning_radius: max(
                    size.turning_radius,
                    arm + min(part.shape.turning_radius(), FARTHEST),
                ),
            }
        })
    }
}

/// Metres beyond everything, which stand for a plane's endless reach.
const FARTHEST: f32 = 1e8;
