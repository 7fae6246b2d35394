//! Rays against shapes.

use sinew_math::{DVec3, Pose, Ray, Vec3, clamp, max, sqrt, sqrt_f64};

use crate::contact::sign;
use crate::convex::{Frustum, radial};
use crate::{Primitive, ShapeView};

/// Where a ray meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeHit {
    /// Metres along the ray.
    pub distance: f32,
    /// The surface's unit normal, on the side that the ray came from.
    pub normal: Vec3,
    /// For a mesh or a heightfield, the triangle's index.
    pub triangle: Option<u32>,
}

impl ShapeView<'_> {
    /// The first hit on the shape at `pose` of a ray along the unit vector `direction`.
    ///
    /// A ray that starts inside a solid does not hit it. Both faces of a triangle count.
    pub fn cast_ray(
        &self,
        pose: &Pose,
        origin: DVec3,
        direction: Vec3,
        max_distance: f32,
    ) -> Option<ShapeHit> {
        let (frame, radius) = match self.surface() {
            Some(surface) => (surface.frame(pose), surface.reach()),
            None => (*pose, self.outer_radius()),
        };
        let (inverse, along) = (frame.rotation.inverse(), direction.as_dvec3());
        let from_origin = origin - frame.position;
        // Go most of the way in `f64`, so that a distant origin costs no precision.
        let skipped = max(-from_origin.dot(along) - 2.0 * f64::from(radius), 0.0);
        let start = inverse.rotate_f64(from_origin + along * skipped);
        let ray = Ray::new(start.as_vec3(), inverse * direction);
        // The exact test is the one below, in the caller's own terms.
        let left = f64::from(max_distance) * (1.0 + 1e-6) - skipped;

        let of_solid = |(distance, normal)| ShapeHit {
            distance,
            normal,
            triangle: None,
        };
        let hit = match self {
            Self::Primitive(primitive) => cast_primitive(primitive, &ray).map(of_solid),
            Self::Plane => {
                let distance = (start.y / -inverse.rotate_f64(along).y) as f32;
                (start.y >= 0.0 && distance >= 0.0 && ray.direction.y < 0.0 && distance.is_finite())
                    .then(|| of_solid((distance, Vec3::Y)))
            }
            Self::Hull(hull) => hull.cast_local_ray(&ray).map(of_solid),
            Self::Mesh(mesh) => mesh.cast_local_ray(&ray.with_max_distance(left as f32)),
            Self::Heightfield(field) => {
                field.cast_local_ray(start, inverse.rotate_f64(along), left)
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
        Primitive::Cylinder {
            radius,
            half_height,
        } => cast_frustum(
            &Frustum {
                bottom: radius,
                top: radius,
                half_height,
            },
            ray,
        ),
        Primitive::Cone {
            radius,
            half_height,
        } => cast_frustum(
            &Frustum {
                bottom: radius,
                top: 0.0,
                half_height,
            },
            ray,
        ),
    }
}

fn cast_frustum(frustum: &Frustum, ray: &Ray) -> Option<(f32, Vec3)> {
    /// The share by which the side and the caps reach past their rims, to leave no crack.
    const LAP: f64 = 1.0 + 1e-9;
    let (start, speed) = (ray.origin.as_dvec3(), ray.direction.as_dvec3());
    let [bottom, top, half_height] =
        [frustum.bottom, frustum.top, frustum.half_height].map(f64::from);
    let flat = |vector: DVec3| DVec3::new(vector.x, 0.0, vector.z);

    let (end, radius) = if speed.y < 0.0 {
        (1.0, top)
    } else {
        (-1.0, bottom)
    };
    let to_cap = (end * half_height - start.y) / speed.y;
    if flat(start + speed * to_cap).length_squared() <= radius * radius * LAP {
        return (to_cap >= 0.0).then(|| ((to_cap as f32).abs(), Vec3::new(0.0, end as f32, 0.0)));
    }

    // The side is where the distance from the axis equals a radius that is linear along the ray.
    let taper = (top - bottom) / (2.0 * half_height);
    let (radius, growth) = (bottom + taper * (start.y + half_height), taper * speed.y);
    let a = flat(speed).length_squared() - growth * growth;
    let b = flat(start).dot(speed) - radius * growth;
    let c = flat(start).length_squared() - radius * radius;
    let square = b * b - a * c;
    let root = sqrt_f64(max(square, 0.0));
    let to_side = if b < 0.0 {
        c / (root - b)
    } else {
        -(root + b) / a
    };
    let point = start + speed * to_side;
    (square >= -1e-14 * b * b && to_side >= 0.0 && point.y.abs() <= half_height * LAP).then(|| {
        let (out, up) = frustum.side_normal();
        (
            (to_side as f32).abs(),
            radial(point.as_vec3()).0 * out + Vec3::Y * up,
        )
    })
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
