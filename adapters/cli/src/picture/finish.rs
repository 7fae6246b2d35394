//! Shows on a collider's surface what it does: its grip, its bounce, its belt, its one way.

use sinew_math::{DVec3, Vec3};
use sinew_physics::{BodyKind, ColliderView, Response, ShapeView};

/// `albedo`, as the collider changes it at a point in the world.
pub fn apply(
    albedo: Vec3,
    collider: &ColliderView<'_>,
    triangle: Option<u32>,
    point: DVec3,
) -> Vec3 {
    if collider.body().kind() == BodyKind::Dynamic {
        return albedo;
    }
    if let Some(along) = collider.surface_velocity().try_normalize() {
        // Chevrons, which point the way that it carries.
        let local = collider.pose().to_local(point) - collider.shape().centroid();
        let across = local.dot(along.cross(Vec3::Y)).abs();
        let is_stripe = ((local.dot(along) + 0.6 * across) / 0.8).rem_euclid(1.0) < 0.25;
        return if is_stripe {
            Vec3::splat(0.45)
        } else {
            Vec3::splat(0.06)
        };
    }
    let material = collider.material_at(triangle);
    // 0.6 is the usual friction. Less looks like ice, and more like earth.
    let grip = ((material.friction - 0.6) / 0.6).clamp(-1.0, 1.0);
    let by_grip = if grip < 0.0 {
        Vec3::new(0.62, 1.15, 1.6)
    } else {
        Vec3::new(0.62, 0.36, 0.2)
    };
    let mut tint = Vec3::ONE.lerp(by_grip, grip.abs());
    tint *= Vec3::ONE.lerp(Vec3::new(1.35, 0.6, 0.8), material.restitution);
    if collider.response() == Response::OneWay {
        tint *= Vec3::new(0.6, 1.25, 0.6);
    }
    if matches!(collider.shape(), ShapeView::Heightfield(_)) {
        tint *= Vec3::new(0.7, 0.85, 0.55);
    }
    albedo * tint
}
