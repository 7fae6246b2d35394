//! Convex shapes that a few numbers describe.

use core::f32::consts::PI;

use sinew_math::{Rotation, Vec3, clamp, max};

use super::{MAX_SIZE, MIN_SIZE, ShapeError};

/// A solid convex shape, centred on its origin.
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
}

/// The mass of a shape of even density. Its centre is the shape's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mass {
    /// Kilograms.
    pub mass: f32,
    /// The moments of inertia about the shape's axes, in kg m².
    pub moments: Vec3,
}

impl Primitive {
    /// Checks that its lengths are from [`MIN_SIZE`] to [`MAX_SIZE`].
    ///
    /// # Errors
    ///
    /// [`ShapeError::Size`], naming the first that is not.
    pub fn validate(&self) -> Result<(), ShapeError> {
        let check = |name, value: f32, least| {
            if (least..=MAX_SIZE).contains(&value) {
                Ok(())
            } else {
                Err(ShapeError::Size { name, value, least })
            }
        };
        match *self {
            Self::Sphere { radius } => check("a sphere's radius", radius, MIN_SIZE),
            Self::Capsule {
                radius,
                half_height,
            } => {
                check("a capsule's radius", radius, MIN_SIZE)?;
                check("a capsule's half height", half_height, 0.0)
            }
            Self::Cuboid { half_extents } => half_extents
                .to_array()
                .into_iter()
                .try_for_each(|half| check("a box's half extent", half, MIN_SIZE)),
        }
    }

    /// Its mass at `density`, in kg/m³.
    pub fn mass(&self, density: f32) -> Mass {
        let ball = |radius: f32| density * (4.0 / 3.0 * PI) * radius * radius * radius;
        match *self {
            Self::Sphere { radius } => Mass {
                mass: ball(radius),
                moments: Vec3::splat(0.4 * ball(radius) * radius * radius),
            },
            Self::Capsule {
                radius: r,
                half_height: h,
            } => {
                let (caps, tube) = (ball(r), density * 2.0 * PI * r * r * h);
                let along = (0.4 * caps + 0.5 * tube) * r * r;
                let across = caps * (0.4 * r * r + h * h + 0.75 * h * r)
                    + tube * (r * r / 4.0 + h * h / 3.0);
                Mass {
                    mass: caps + tube,
                    moments: Vec3::new(across, along, across),
                }
            }
            Self::Cuboid { half_extents } => {
                let mass = 8.0 * density * half_extents.element_product();
                let Vec3 { x, y, z } = half_extents * half_extents;
                Mass {
                    mass,
                    moments: Vec3::new(y + z, z + x, x + y) * (mass / 3.0),
                }
            }
        }
    }

    /// How far it reaches along each of the world's axes, when turned by `rotation`.
    #[inline]
    pub fn half_extents(&self, rotation: Rotation) -> Vec3 {
        match *self {
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Capsule {
                radius,
                half_height,
            } => (rotation * Vec3::Y).abs() * half_height + radius,
            Self::Cuboid { half_extents } => rotation.to_matrix().abs() * half_extents,
        }
    }

    /// The radius of the largest ball that it holds.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            Self::Cuboid { half_extents } => half_extents.min_element(),
        }
    }

    /// The radius of the smallest ball that holds it.
    #[inline]
    pub fn outer_radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => {
                self.turning_radius() + radius
            }
            Self::Cuboid { .. } => self.turning_radius(),
        }
    }

    /// The most that its surface moves for each radian that it turns: nothing, for a sphere.
    #[inline]
    pub fn turning_radius(&self) -> f32 {
        match *self {
            Self::Sphere { .. } => 0.0,
            Self::Capsule { half_height, .. } => half_height,
            Self::Cuboid { half_extents } => half_extents.length(),
        }
    }

    /// This shape with its surface moved in by `depth`, down to nothing at most.
    #[must_use]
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
        }
    }
}
