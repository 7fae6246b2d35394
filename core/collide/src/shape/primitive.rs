//! Convex shapes that a few numbers describe.

use sinew_math::{Aabb, Rotation, Vec3, clamp, max, min, sqrt};

use super::{MIN_SIZE, ShapeError, check_size};

/// A solid convex shape. Its origin is the middle of the box round it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Primitive {
    /// A ball.
    Sphere {
        /// Metres.
        radius: f32,
    },
    /// All points within `radius` of a segment along Y.
    Capsule {
        /// Metres.
        radius: f32,
        /// Half the segment's length, without the caps. It may be zero.
        half_height: f32,
    },
    /// A box.
    Cuboid {
        /// From the centre to the faces.
        half_extents: Vec3,
    },
    /// A round cylinder along Y.
    Cylinder {
        /// Metres.
        radius: f32,
        /// From the centre to the caps.
        half_height: f32,
    },
    /// A round cone with its tip toward +Y.
    Cone {
        /// Of the base, in metres.
        radius: f32,
        /// From the origin to the tip, and to the base.
        half_height: f32,
    },
}

impl Primitive {
    /// Checks that its lengths are from [`MIN_SIZE`] to [`MAX_SIZE`](crate::MAX_SIZE).
    ///
    /// # Errors
    ///
    /// [`ShapeError::Size`], naming the first that is not.
    pub fn validate(&self) -> Result<(), ShapeError> {
        match *self {
            Self::Sphere { radius } => check_size("a sphere's radius", radius, MIN_SIZE),
            Self::Capsule {
                radius,
                half_height,
            } => {
                check_size("a capsule's radius", radius, MIN_SIZE)?;
                check_size("a capsule's half height", half_height, 0.0)
            }
            Self::Cuboid { half_extents } => half_extents
                .to_array()
                .into_iter()
                .try_for_each(|half| check_size("a box's half extent", half, MIN_SIZE)),
            Self::Cylinder {
                radius,
                half_height,
            } => {
                check_size("a cylinder's radius", radius, MIN_SIZE)?;
                check_size("a cylinder's half height", half_height, MIN_SIZE)
            }
            Self::Cone {
                radius,
                half_height,
            } => {
                check_size("a cone's radius", radius, MIN_SIZE)?;
                check_size("a cone's half height", half_height, MIN_SIZE)
            }
        }
    }

    /// How far it reaches along each of the world's axes, either way, when turned by `rotation`.
    #[inline]
    pub fn half_extents(&self, rotation: Rotation) -> Vec3 {
        match *self {
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Capsule {
                radius,
                half_height,
            } => (rotation * Vec3::Y).abs() * half_height + radius,
            Self::Cuboid { half_extents } => rotation.to_matrix().abs() * half_extents,
            Self::Cylinder {
                radius,
                half_height,
            }
            | Self::Cone {
                radius,
                half_height,
            } => {
                let axis = rotation * Vec3::Y;
                axis.abs() * half_height + disc(axis) * radius
            }
        }
    }

    #[inline]
    pub(super) fn turned_bounds(&self, rotation: Rotation) -> Aabb {
        if let Self::Cone {
            radius,
            half_height,
        } = *self
        {
            let axis = rotation * Vec3::Y;
            return Aabb::from_center(axis * -half_height, disc(axis) * radius)
                .with_point(axis * half_height);
        }
        let reach = self.half_extents(rotation);
        Aabb::new(-reach, reach)
    }

    /// Its centre of mass. That is its origin, but for a cone.
    #[inline]
    pub fn centroid(&self) -> Vec3 {
        match *self {
            Self::Cone { half_height, .. } => Vec3::new(0.0, -0.5 * half_height, 0.0),
            _ => Vec3::ZERO,
        }
    }

    /// The radius of the largest ball that it holds about its centroid.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            Self::Cuboid { half_extents } => half_extents.min_element(),
            Self::Cylinder {
                radius,
                half_height,
            } => min(radius, half_height),
            Self::Cone {
                radius: r,
                half_height: h,
            } => h * min(0.5, 1.5 * r / sqrt(r * r + 4.0 * h * h)),
        }
    }

    /// The radius of the smallest ball that holds it about its origin.
    #[inline]
    pub fn outer_radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => {
                self.turning_radius() + radius
            }
            _ => self.turning_radius(),
        }
    }

    /// The most that its surface moves for each radian that it turns: nothing, for a sphere.
    #[inline]
    #[doc(hidden)]
    pub fn turning_radius(&self) -> f32 {
        match *self {
            Self::Sphere { .. } => 0.0,
            Self::Capsule { half_height, .. } => half_height,
            Self::Cuboid { half_extents } => half_extents.length(),
            Self::Cylinder {
                radius,
                half_height,
            }
            | Self::Cone {
                radius,
                half_height,
            } => sqrt(radius * radius + half_height * half_height),
        }
    }

    /// This shape with its surface moved in by at least `depth`, down to nothing at most.
    #[must_use]
    #[doc(hidden)]
    pub fn shrunk(&self, depth: f32) -> Self {
        let depth = clamp(depth, 0.0, max(self.inner_radius(), 0.0));
        match *self {
            Self::Sphere { radius } => Self::Sphere {
                radius: radius - depth,
            },
            Self::Capsule {
                radius,
                half_height,
            } => Self::Capsule {
                radius: radius - depth,
                half_height,
            },
            Self::Cuboid { half_extents } => Self::Cuboid {
                half_extents: half_extents - depth,
            },
            Self::Cylinder {
                radius,
                half_height,
            } => Self::Cylinder {
                radius: radius - depth,
                half_height: half_height - depth,
            },
            Self::Cone {
                radius,
                half_height,
            } => {
                // The side is nearer the origin than the base is, and so decides.
                let slant = sqrt(radius * radius + 4.0 * half_height * half_height);
                let share = max(1.0 - depth * slant / (radius * half_height), 0.0);
                Self::Cone {
                    radius: radius * share,
                    half_height: half_height * share,
                }
            }
        }
    }
}

/// How far a disc of unit radius reaches along each of the world's axes.
#[inline]
fn disc(normal: Vec3) -> Vec3 {
    let Vec3 { x, y, z } = normal * normal;
    Vec3::new(y + z, z + x, x + y).map(sqrt)
}
