//! Stretched and mirrored copies of shapes.

use alloc::vec::Vec;
use core::f32::consts::{FRAC_PI_2, TAU};

use sinew_math::Vec3;

use super::{ConvexHull, Primitive, Shape, ShapeError};

/// The least factor of a scale, in all and whatever its sign.
pub const MIN_SCALE: f32 = 1e-5;
/// The greatest factor of a scale, in all and whatever its sign.
pub const MAX_SCALE: f32 = 1e5;
/// The share within which two factors are the same. An exporter's rounding is less.
const SAME_FACTOR: f32 = 1e-4;
/// The sides of a hull that stands for a round shape.
const SIDES: u8 = 24;
/// Its rings from a cap's rim to the pole.
const RINGS: u8 = 6;

impl Shape {
    /// This shape, stretched about its origin by a factor along each axis. A negative one mirrors
    /// it. Meshes, hulls and heightfields share their data with the copy.
    ///
    /// A round shape stays what it is while it stays round: a sphere or a capsule with one factor,
    /// a cylinder or an upright cone with one for X and Z. Any other becomes a [`ConvexHull`] of 24
    /// sides, which is within 2% of it.
    ///
    /// # Errors
    ///
    /// If a factor is not from [`MIN_SCALE`] to [`MAX_SCALE`], the result is out of range, or a
    /// plane would be upside down.
    pub fn scaled(&self, scale: impl Into<Vec3>) -> Result<Self, ShapeError> {
        let scale = scale.into();
        check_scale(scale)?;
        self.validate()?;
        let wide = scale.as_dvec3();
        Ok(match self {
            Self::Primitive(primitive) => scale_primitive(primitive, scale)?,
            Self::Plane if scale.y < 0.0 => return Err(ShapeError::MirroredPlane),
            Self::Plane => Self::Plane,
            Self::Hull(hull) => hull.with_scale(hull.scale() * scale)?.into(),
            Self::Mesh(mesh) => mesh
                .placed(mesh.origin() * wide, mesh.scale() * scale)?
                .into(),
            Self::Heightfield(field) => field
                .placed(field.origin() * wide, field.step() * scale)?
                .into(),
        })
    }
}

pub(super) fn check_scale(scale: Vec3) -> Result<(), ShapeError> {
    let is_sound = |factor: &f32| (MIN_SCALE..=MAX_SCALE).contains(&factor.abs());
    if scale.to_array().iter().all(is_sound) {
        Ok(())
    } else {
        Err(ShapeError::Scale(scale))
    }
}

fn scale_primitive(primitive: &Primitive, scale: Vec3) -> Result<Shape, ShapeError> {
    let Vec3 { x, y, z } = scale.abs();
    let is_round = (x - z).abs() <= SAME_FACTOR * x;
    let is_even = is_round && (x - y).abs() <= SAME_FACTOR * x;
    let shape = match *primitive {
        Primitive::Cuboid { half_extents } => Shape::cuboid(half_extents * scale.abs()),
        Primitive::Sphere { radius } if is_even => Shape::sphere(radius * x),
        Primitive::Capsule {
            radius,
            half_height,
        } if is_even => Shape::capsule(radius * x, half_height * y),
        Primitive::Cylinder {
            radius,
            half_height,
        } if is_round => Shape::cylinder(radius * x, half_height * y),
        Primitive::Cone {
            radius,
            half_height,
        } if is_round && scale.y > 0.0 => Shape::cone(radius * x, half_height * y),
        Primitive::Sphere { radius } => revolve(capsule(radius, 0.0), scale)?,
        Primitive::Capsule {
            radius,
            half_height,
        } => revolve(capsule(radius, half_height), scale)?,
        Primitive::Cylinder {
            radius,
            half_height,
        } => revolve([(radius, half_height), (radius, -half_height)], scale)?,
        Primitive::Cone {
            radius,
            half_height,
        } => revolve([(0.0, half_height), (radius, -half_height)], scale)?,
    };
    shape.validate()?;
    Ok(shape)
}

/// The radius and height of each ring.
fn capsule(radius: f32, half_height: f32) -> impl Iterator<Item = (f32, f32)> {
    (0..=RINGS).flat_map(move |ring| {
        let (sine, cosine) = libm::sincosf(FRAC_PI_2 * f32::from(ring) / f32::from(RINGS));
        [1.0, -1.0].map(|end| (radius * sine, end * (half_height + radius * cosine)))
    })
}

fn revolve(rings: impl IntoIterator<Item = (f32, f32)>, scale: Vec3) -> Result<Shape, ShapeError> {
    let points = rings.into_iter().flat_map(|(radius, height)| {
        (0..SIDES).map(move |side| {
            let (sine, cosine) = libm::sincosf(TAU * f32::from(side) / f32::from(SIDES));
            Vec3::new(radius * cosine, height, radius * sine)
        })
    });
    Ok(ConvexHull::new(&points.collect::<Vec<_>>())?
        .with_scale(scale)?
        .into())
}
