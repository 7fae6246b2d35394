//! Figures for what has no collider: joints and wheels.

use std::f64::consts::TAU;

use sinew_math::{DVec3, Pose, Rotation, Vec3};
use sinew_physics::{
    Axis, BodyId, BodyKind, Freedom, JointView, Primitive, ShapeView, WheelView, World,
};

use crate::picture::{Figure, Paint};

/// A capsule between two points.
pub fn rod(from: DVec3, to: DVec3, radius: f32, paint: Paint) -> Figure<'static> {
    let span = to - from;
    let along = span.normalize_or(DVec3::Y).as_vec3();
    let half_height = (0.5 * span.length()) as f32;
    Figure::new(
        ShapeView::Primitive(Primitive::Capsule {
            radius,
            half_height,
        }),
        Pose::new(from.midpoint(to), Rotation::from_arc(Vec3::Y, along)),
        paint,
    )
}

/// An arm from each moving body to its anchor, and between the anchors a pin, a rail, a coil or a rod.
pub fn joint(world: &World, joint: &JointView<'_>, figures: &mut Vec<Figure<'_>>) {
    let (def, frames) = (joint.def(), joint.frames());
    let [start, end] = frames.map(|frame| frame.position);
    let moving = joint.bodies().map(|id| {
        world
            .body(id)
            .ok()
            .filter(|it| it.kind() != BodyKind::Static)
    });
    let sizes = moving.iter().flatten().map(|body| size(world, body.id()));
    let radius = 0.06 * sizes.reduce(f32::min).unwrap_or(0.5);
    let mut add =
        |from, to, scale: f32| figures.push(rod(from, to, scale * radius, Paint::Machine));

    for (body, anchor) in moving.iter().zip([start, end]) {
        if let Some(body) = body {
            add(body.center_of_mass(), anchor, 0.7);
        }
        add(anchor, anchor, 1.8);
    }
    let along = |distance: f32| frames[0].to_world(Vec3::X * distance);
    let locked = |axes: &[Axis; 3]| axes.map(|axis| axis.is_locked());
    if locked(&def.angular) == [false, true, true] {
        add(along(-5.0 * radius), along(5.0 * radius), 1.2);
    }
    if let ([false, true, true], Freedom::Limited { min, max }) =
        (locked(&def.linear), def.linear[0].freedom)
    {
        add(along(min), along(max), 1.0);
    }
    if def.distance.spring.is_some() {
        let (side, other) = (end - start).normalize_or(DVec3::Y).any_orthonormal_pair();
        let coil = (0..=64).map(|step| {
            let (sine, cosine) = (TAU * f64::from(step) / 8.0).sin_cos();
            let out = (side * cosine + other * sine) * f64::from(3.5 * radius);
            start.lerp(end, f64::from(step) / 64.0) + out * f64::from(step % 64 != 0)
        });
        for pair in coil.collect::<Vec<_>>().windows(2) {
            add(pair[0], pair[1], 0.5);
        }
    } else {
        let is_rope = matches!(def.distance.freedom, Freedom::Limited { min, max } if min < max);
        add(start, end, if is_rope { 0.5 } else { 1.0 });
    }
}

/// A tyre, and a bar across its hub that shows how it has turned.
pub fn wheel(wheel: &WheelView<'_>, paint: Paint, figures: &mut Vec<Figure<'_>>) {
    let ((tyre, pose), def) = (wheel.shape(), wheel.def());
    let half_extents = Vec3::new(0.55 * def.width, 0.65 * def.radius, 0.15 * def.radius);
    figures.push(Figure::new(tyre.into(), pose, Paint::Machine));
    figures.push(Figure::new(
        Primitive::Cuboid { half_extents }.into(),
        wheel.pose(),
        paint,
    ));
}

/// The radius of a body's largest collider.
fn size(world: &World, body: BodyId) -> f32 {
    let radii = world.colliders(body).into_iter().flatten();
    let radii = radii.map(|collider| collider.shape().outer_radius());
    radii.reduce(f32::max).unwrap_or(0.5).min(5.0)
}
