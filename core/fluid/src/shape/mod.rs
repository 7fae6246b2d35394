//! Shapes, which a fluid knows only by their signed distance.

mod draw;
mod field;
mod mesh;
mod placed;

use serde::{Deserialize, Serialize};
use sinew_math::{Aabb, Vec3, clamp, max, sqrt};
use sinew_state::StateHasher;

pub(crate) use self::draw::draw_grid;
pub use self::field::DistanceField;
pub(crate) use self::field::interpolate;
pub(crate) use self::placed::Placed;
use crate::error::check_range;
use crate::{Error, MAX_EXTENT};

/// Further than any grid is from any shape.
const FAR: f32 = 1e8;

/// The shape of a solid, or the region in which something acts. Sizes are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Shape {
    /// All of space.
    Everywhere,
    /// All that is below its own Y = 0.
    HalfSpace,
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A box.
    #[serde(rename = "box")]
    Cuboid {
        /// Half of its size along each axis.
        half_extents: Vec3,
    },
    /// All within a radius of a segment along Y.
    Capsule {
        /// Its radius.
        radius: f32,
        /// Half the length of the segment.
        half_height: f32,
    },
    /// A cylinder along Y.
    Cylinder {
        /// Its radius.
        radius: f32,
        /// Half of its height.
        half_height: f32,
    },
    /// Sampled distances, which a closed mesh can be made into.
    Field(DistanceField),
}

impl From<DistanceField> for Shape {
    fn from(field: DistanceField) -> Self {
        Self::Field(field)
    }
}

impl Shape {
    /// A ball.
    pub const fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// A box.
    pub fn cuboid(half_extents: impl Into<Vec3>) -> Self {
        let half_extents = half_extents.into();
        Self::Cuboid { half_extents }
    }

    /// A capsule along Y.
    pub const fn capsule(radius: f32, half_height: f32) -> Self {
        Self::Capsule {
            radius,
            half_height,
        }
    }

    /// A cylinder along Y.
    pub const fn cylinder(radius: f32, half_height: f32) -> Self {
        Self::Cylinder {
            radius,
            half_height,
        }
    }

    /// How far a point in its own frame is from its surface. Inside, that is negative.
    #[inline]
    pub fn distance(&self, point: impl Into<Vec3>) -> f32 {
        /// From how far the point is beyond each pair of faces.
        fn beyond(gaps: Vec3) -> f32 {
            let widest = max(max(gaps.x, gaps.y), gaps.z);
            if widest > 0.0 {
                length(gaps.map(|gap| max(gap, 0.0)))
            } else {
                widest
            }
        }
        let point = point.into();
        match *self {
            Self::Everywhere => -FAR,
            Self::HalfSpace => point.y,
            Self::Sphere { radius } => length(point) - radius,
            Self::Cuboid { half_extents } => beyond(point.abs() - half_extents),
            Self::Capsule {
                radius,
                half_height,
            } => length(point.with_y(point.y - clamp(point.y, -half_height, half_height))) - radius,
            Self::Cylinder {
                radius,
                half_height,
            } => {
                let across = length(point.with_y(0.0)) - radius;
                beyond(Vec3::new(across, point.y.abs() - half_height, -FAR))
            }
            Self::Field(ref field) => field.distance(point),
        }
    }

    /// A box round it in its own frame, or `None` if it has no end.
    pub fn bounds(&self) -> Option<Aabb> {
        let half_extents = match *self {
            Self::Everywhere | Self::HalfSpace => return None,
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Cuboid { half_extents } => half_extents,
            Self::Capsule {
                radius,
                half_height,
            } => Vec3::new(radius, radius + half_height, radius),
            Self::Cylinder {
                radius,
                half_height,
            } => Vec3::new(radius, half_height, radius),
            Self::Field(ref field) => return Some(field.bounds()),
        };
        Some(Aabb::new(-half_extents, half_extents))
    }

    /// Checks it, as a fluid does.
    ///
    /// # Errors
    ///
    /// If a size is NaN or out of range.
    pub fn validate(&self) -> Result<(), Error> {
        let sizes = match *self {
            Self::Everywhere | Self::HalfSpace | Self::Field(_) => return Ok(()),
            Self::Sphere { radius } => [radius; 3],
            Self::Cuboid { half_extents } => half_extents.to_array(),
            Self::Capsule {
                radius,
                half_height,
            }
            | Self::Cylinder {
                radius,
                half_height,
            } => [radius, half_height, radius],
        };
        (sizes.iter()).try_for_each(|&size| check_range("a shape's size", size, 0.0, MAX_EXTENT))
    }

    /// A hash that does not read a distance field's samples again.
    pub(crate) fn digest(&self) -> u64 {
        if let Self::Field(field) = self {
            return field.digest();
        }
        let mut hasher = StateHasher::new();
        hasher.write_serialized(self);
        hasher.finish()
    }
}

#[inline(always)]
pub(crate) fn length(vector: Vec3) -> f32 {
    sqrt(vector.dot(vector))
}

/// The unit vector along `vector`, unless that is next to nothing.
#[inline]
pub(crate) fn direction(vector: Vec3) -> Option<Vec3> {
    let length = length(vector);
    (length > 1e-12).then(|| vector / length)
}
