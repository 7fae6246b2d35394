//! Rays against shapes.

use sinew_math::{DVec3, Pose, Ray, Vec3, clamp, max, sqrt};

use crate::contact::sign;
use crate::{Primitive, ShapeView};

/// Where a ray meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeHit {
    /// Metres along the ray.
    pub distance: f32,
    /// The surface's unit normal, on the side that the ray came from.
    pub normal: Vec3,
    /// For a mesh, the triangle's index.
    pub triangle: Option<u32>,
}

impl ShapeView<'_> {
    /// The first hit on the shape at `pose` of a ray along the unit vector `direction`.
    ///
    /// A ray that starts inside a primitive does not hit it. Both faces of a triangle count.
    pub fn cast_ray(
        &self,
        pose: &Pose,
        origin: DVec3,
        direction: Vec3,
        max_distance: f32,
    ) -> Option<ShapeHit> {
        let (frame, radius) = match self {
            Self::Primitive(primitive) => (*pose, primitive.outer_radius()),
            Self::Mesh(mesh) => (mesh.frame(pose), mesh.reach()),
        };
        // Go most of the way in `f64`, so that a distant origin costs no precision.
        let along = direction.as_dvec3();
        let skipped = max(
            (frame.position - origin).dot(along) - 2.0 * f64::from(radius),
            0.0,
        );
        let inverse = frame.rotation.inverse();
        let start = inverse
            .rotate_f64(origin - frame.position + along * skipped)
            .as_vec3();
        let ray = Ray::new(start, inverse * direction);

        let hit = match self {
            Self::Primitive(primitive) => {
                cast_primitive(primitive, &ray).map(|(distance, normal)| ShapeHit {
                    distance,
                    normal,
                    triangle: None,
                })
            }
            Self::Mesh(mesh) => {
                // The exact test is the one below, in the caller's own terms.
                let left = (f64::from(max_distance) * (1.0 + 1e-6) - skipped) as f32;
                mesh.cast_local_ray(&ray.with_max_distance(left))
            }
        }?;
        let distance = (skipped + f64::from(hit.distance)) as f32;
        (distance <= max_distance).then(|| ShapeHit {
            distance,
            normal: frame.rotation * hit.normal,
            ..hit
        })
    }
}

fn cast_primitive(primitive: &Primitive, ray: &Ray) -> Option<(f32, Vec3)> {
    match *primitive {
        Primitive::Sphere { radius } => cast_capsule(radius, 0.0, ray),
        Primitive::Capsule {
            radius,
            half_height,
        } => cast_capsule(radius, half_height, ray),
        Primitive::Cuboid { half_extents } => cast_box(half_extents, ray),
    }
}

/// Where a line first comes within `radius` of the origin. `direction` may have any length.
fn enter_ball(origin: Vec3, direction: Vec3, radius: f32) -> Option<f32> {
    let square = direction.length_squared();
    let nearest = -origin.dot(direction) / square;
    // Measured from the nearest point, which does not cancel as the discriminant would.
    let inside = radius * radius - (origin + direction * nearest).length_squared();
    (square > 1e-12 && inside >= 0.0).then(|| nearest - sqrt(inside / square))
}

fn cast_capsule(radius: f32, half_height: f32, ray: &Ray) -> Option<(f32, Vec3)> {
    let flat = Vec3::new(1.0, 0.0, 1.0);
    let side = enter_ball(ray.origin * flat, ray.direction * flat, radius)
        .filter(|&t| ray.at(t).y.abs() <= half_height);
    let caps = [half_height, -half_height]
        .map(|y| enter_ball(ray.origin - Vec3::Y * y, ray.direction, radius));
    // The line enters the capsule where it first enters a part. Behind the origin, that is no hit.
    let distance = caps
        .into_iter()
        .chain([side])
        .flatten()
        .reduce(sinew_math::min)
        .filter(|&t| t >= 0.0)?;
    let point = ray.at(distance);
    let outward = point - Vec3::Y * clamp(point.y, -half_height, half_height);
    Some((distance, outward.normalize_or(-ray.direction)))
}

fn cast_box(half_extents: Vec3, ray: &Ray) -> Option<(f32, Vec3)> {
    let (mut enter, mut leave, mut normal) = (f32::NEG_INFINITY, f32::INFINITY, Vec3::ZERO);
    for axis in 0..3 {
        let (start, speed, half) = (ray.origin[axis], ray.direction[axis], half_extents[axis]);
        if speed == 0.0 {
            if start.abs() > half {
                return None;
            }
            continue;
        }
        let toward = sign(speed);
        let near = (-toward * half - start) / speed;
        if near > enter {
            (enter, normal) = (near, Vec3::AXES[axis] * -toward);
        }
        leave = sinew_math::min(leave, (toward * half - start) / speed);
    }
    (0.0 <= enter && enter <= leave).then_some((enter, normal))
}
