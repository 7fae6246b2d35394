//! Shapes as debug lines.

use core::f32::consts::PI;

use sinew_bvh::Tree;
use sinew_math::{Aabb, Color, Draw, Lines, Pose, Rotation, Vec3};

use super::{Primitive, Shape, ShapeView};

const PLAIN: Color = [200, 200, 200];
/// Lines in half a circle.
const ARC_LINES: u8 = 8;

impl ShapeView<'_> {
    /// Draws its outline at `pose`, in a colour of the caller's.
    pub fn draw_in(&self, color: Color, pose: &Pose, lines: &mut dyn Lines) {
        match *self {
            Self::Primitive(Primitive::Sphere { radius }) => {
                capsule(radius, 0.0, color, pose, lines);
            }
            Self::Primitive(Primitive::Capsule {
                radius,
                half_height,
            }) => {
                capsule(radius, half_height, color, pose, lines);
            }
            Self::Primitive(Primitive::Cuboid { half_extents }) => {
                lines.aabb(pose, &Aabb::new(-half_extents, half_extents), color);
            }
            Self::Mesh(mesh) => {
                let frame = mesh.frame(pose);
                mesh.tree().query(&mesh.local_bounds(), |_, triangle| {
                    let [a, b, c] = triangle.vertices.map(|corner| frame.to_world(corner));
                    for (from, to) in [(a, b), (b, c), (c, a)] {
                        lines.line(from, to, color);
                    }
                });
            }
        }
    }
}

fn capsule(radius: f32, half_height: f32, color: Color, pose: &Pose, lines: &mut dyn Lines) {
    let mut line = |from, to| lines.line(pose.to_world(from), pose.to_world(to), color);
    for up in [Vec3::Y, Vec3::NEG_Y] {
        let center = up * half_height;
        // Two half circles over the cap, and the rim, which a sphere's two caps share.
        let rim = (half_height > 0.0).then_some((Vec3::X, -up));
        let arcs = [
            (Vec3::X, Vec3::X.cross(up)),
            (Vec3::Z, Vec3::Z.cross(up)),
            (Vec3::X, up),
        ];
        for (start, axis) in arcs.into_iter().chain(rim) {
            let at = |step: u8| {
                let turn =
                    Rotation::from_axis_angle(axis, PI * f32::from(step) / f32::from(ARC_LINES));
                center + turn * start * radius
            };
            (0..ARC_LINES).for_each(|step| line(at(step), at(step + 1)));
        }
    }
    if half_height > 0.0 {
        for side in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
            line(
                side * radius + Vec3::Y * half_height,
                side * radius - Vec3::Y * half_height,
            );
        }
    }
}

impl Draw for ShapeView<'_> {
    fn draw_at(&self, pose: &Pose, lines: &mut dyn Lines) {
        self.draw_in(PLAIN, pose, lines);
    }
}

impl Draw for Shape {
    fn draw_at(&self, pose: &Pose, lines: &mut dyn Lines) {
        self.view().draw_at(pose, lines);
    }
}
