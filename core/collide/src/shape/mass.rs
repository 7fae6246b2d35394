//! Mass and inertia.

use core::f32::consts::PI;

use sinew_math::glam::DMat3;
use sinew_math::{DVec3, Mat3, Vec3};

use super::Primitive;

/// How thick a mesh that is not closed counts as, for its mass, in metres.
pub const SHELL_THICKNESS: f32 = 0.01;

/// The mass of a shape of even density.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mass {
    /// Kilograms.
    pub mass: f32,
    /// The centre of mass, in the shape's frame.
    pub center: Vec3,
    /// The inertia about that centre, along the shape's axes, in kg m².
    pub tensor: Mat3,
}

impl Primitive {
    /// Its mass at `density`, in kg/m³.
    pub fn mass(&self, density: f32) -> Mass {
        let ball = |radius: f32| density * (4.0 / 3.0 * PI) * radius * radius * radius;
        let tube = |r: f32, h: f32| density * 2.0 * PI * r * r * h;
        let upright = |across, along| Vec3::new(across, along, across);
        let (mass, moments) = match *self {
            Self::Sphere { radius } => (
                ball(radius),
                Vec3::splat(0.4 * ball(radius) * radius * radius),
            ),
            Self::Capsule {
                radius: r,
                half_height: h,
            } => {
                let (caps, tube) = (ball(r), tube(r, h));
                let along = (0.4 * caps + 0.5 * tube) * r * r;
                let across = caps * (0.4 * r * r + h * h + 0.75 * h * r)
                    + tube * (r * r / 4.0 + h * h / 3.0);
                (caps + tube, upright(across, along))
            }
            Self::Cuboid { half_extents } => {
                let mass = 8.0 * density * half_extents.element_product();
                let Vec3 { x, y, z } = half_extents * half_extents;
                (mass, Vec3::new(y + z, z + x, x + y) * (mass / 3.0))
            }
            Self::Cylinder {
                radius: r,
                half_height: h,
            } => {
                let mass = tube(r, h);
                (mass, upright(r * r / 4.0 + h * h / 3.0, 0.5 * r * r) * mass)
            }
            Self::Cone {
                radius: r,
                half_height: h,
            } => {
                let mass = tube(r, h) / 3.0;
                (mass, upright(0.15 * (r * r + h * h), 0.3 * r * r) * mass)
            }
        };
        Mass {
            mass,
            center: self.centroid(),
            tensor: Mat3::from_diagonal(moments),
        }
    }
}

/// The integrals of 1, of position and of its outer square, over a volume or an area.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    /// What positions are measured from. It is near the shape, so that little cancels.
    about: DVec3,
    pub amount: f64,
    first: DVec3,
    second: DMat3,
}

impl Moments {
    /// Of what a closed surface holds. The amount is negative if it is wound inside out.
    pub fn of_solid(about: Vec3, triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        Self::sum(about, triangles, 4.0, |[a, b, c]| a.dot(b.cross(c)) / 6.0)
    }

    pub fn of_shell(about: Vec3, triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        Self::sum(about, triangles, 3.0, |[a, b, c]| {
            0.5 * (b - a).cross(c - a).length()
        })
    }

    /// Sums over triangles, or over the tetrahedra that they make with `about`.
    fn sum(
        about: Vec3,
        triangles: impl Iterator<Item = [Vec3; 3]>,
        corners: f64,
        measure: impl Fn([DVec3; 3]) -> f64,
    ) -> Self {
        let mut total = Self {
            about: about.as_dvec3(),
            amount: 0.0,
            first: DVec3::ZERO,
            second: DMat3::ZERO,
        };
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| corner.as_dvec3() - total.about);
            let (amount, sum) = (measure([a, b, c]), a + b + c);
            total.amount += amount;
            total.first += sum * amount;
            total.second += (outer(a) + outer(b) + outer(c) + outer(sum)) * amount;
        }
        total.first /= corners;
        total.second /= corners * (corners + 1.0);
        total
    }

    pub fn center(&self) -> DVec3 {
        if self.amount == 0.0 {
            self.about
        } else {
            self.about + self.first / self.amount
        }
    }

    /// `density` is for each unit of the amount. `None` if there is none.
    pub fn mass(&self, origin: DVec3, density: f64) -> Option<Mass> {
        if self.amount == 0.0 {
            return None;
        }
        let mass = self.amount.abs() * density;
        let spread = self.second / self.amount - outer(self.first / self.amount);
        let tensor =
            ((DMat3::IDENTITY * spread.diagonal().element_sum() - spread) * mass).as_mat3();
        Some(Mass {
            mass: mass as f32,
            center: (origin + self.center()).as_vec3(),
            tensor,
        })
    }
}

fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}
