//! Shapes as debug lines.

use core::f32::consts::PI;

use sinew_math::{Aabb, Color, Draw, Lines, Pose, Rotation, Vec3};

use super::{Primitive, Shape, ShapeView, Surface};

const PLAIN: Color = [200, 200, 200];
/// Lines in half a circle.
const ARC_LINES: u8 = 8;
/// A plane is drawn as a grid of metres, this far each way.
const PLANE_LINES: i8 = 10;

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
            Self::Primitive(Primitive::Cylinder {
                radius,
                half_height,
            }) => {
                frustum([radius, radius], half_height, color, pose, lines);
            }
            Self::Primitive(Primitive::Cone {
                radius,
                half_height,
            }) => {
                frustum([radius, 0.0], half_height, color, pose, lines);
            }
            Self::Plane => {
                for step in -PLANE_LINES..=PLANE_LINES {
                    for (along, across) in [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)] {
                        let (middle, half) =
                            (across * f32::from(step), along * f32::from(PLANE_LINES));
                        lines.line(
                            pose.to_world(middle - half),
                            pose.to_world(middle + half),
                            color,
                        );
                    }
                }
            }
            Self::Hull(hull) => {
                for face in hull.faces() {
                    // Each edge is in two faces, once each way round.
                    let edges = face.corners().zip(face.corners().cycle().skip(1));
                    for (from, to) in edges.filter(|(from, to)| from.to_array() < to.to_array()) {
                        lines.line(pose.to_world(from), pose.to_world(to), color);
                    }
                }
            }
            Self::Mesh(mesh) => {
                let triangles =
                    (0..mesh.triangle_count() as u32).filter_map(|index| mesh.triangle(index));
                wires(triangles, color, &Surface::Mesh(mesh).frame(pose), lines);
            }
            Self::Heightfield(field) => {
                let triangles =
                    (0..field.triangle_count() as u32).filter_map(|index| field.triangle(index));
                wires(triangles, color, &Surface::Field(field).frame(pose), lines);
            }
        }
    }
}

fn wires(
    triangles: impl Iterator<Item = [Vec3; 3]>,
    color: Color,
    frame: &Pose,
    lines: &mut dyn Lines,
) {
    for corners in triangles {
        let [a, b, c] = corners.map(|corner| frame.to_world(corner));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            lines.line(from, to, color);
        }
    }
}

/// The radii are those of the bottom and the top.
fn frustum(radii: [f32; 2], half_height: f32, color: Color, pose: &Pose, lines: &mut dyn Lines) {
    let rims = |step: u8| {
        let outward =
            Rotation::from_axis_angle(Vec3::Y, PI * f32::from(step) / f32::from(ARC_LINES))
                * Vec3::X;
        [(radii[0], -half_height), (radii[1], half_height)]
            .map(|(radius, height)| pose.to_world(outward * radius + Vec3::Y * height))
    };
    for step in 0..2 * ARC_LINES {
        let (from, to) = (rims(step), rims(step + 1));
        for end in (0..2).filter(|&end| radii[end] > 0.0) {
            lines.line(from[end], to[end], color);
        }
        if step % (ARC_LINES / 2) == 0 {
            lines.line(from[0], from[1], color);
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
