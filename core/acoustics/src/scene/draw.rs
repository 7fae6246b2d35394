//! A scene's faces, and its debug lines.

use core::f32::consts::TAU;

use sinew_math::{Color, DVec3, Draw, Lines, Pose, Vec3};

use super::{Form, Placed, Scene, ZoneShape};
use crate::material::Finish;

const STATIC: Color = [150, 150, 150];
const MOVING: Color = [240, 140, 40];
const ZONE: Color = [60, 140, 240];

impl Scene {
    /// Whether it has no more triangles than this. A box has twelve.
    pub(crate) fn has_at_most(&self, triangles: usize) -> bool {
        let count = |placed: &Placed| match placed.form {
            Form::Cuboid(..) => 12,
            Form::Mesh(slot) => self.meshes[slot].tree().len(),
        };
        self.occluders.len() <= triangles
            && self.occluders.iter().map(|it| count(it.1)).sum::<usize>() <= triangles
    }

    /// Shows each triangle, measured from `origin`.
    pub(crate) fn for_each_triangle(
        &self,
        origin: DVec3,
        mut visit: impl FnMut([Vec3; 3], &Finish),
    ) {
        for (_, placed) in self.occluders.iter() {
            let place = |vertex: Vec3| (placed.pose.to_world(vertex) - origin).as_vec3();
            match &placed.form {
                Form::Cuboid(_, finish) => {
                    let corners = placed.extent.corners().map(place);
                    for (u, v, across) in [(1, 2, 4), (2, 4, 1), (4, 1, 2)] {
                        for base in [0, across] {
                            visit([0, u, u + v].map(|it| corners[base + it]), finish);
                            visit([0, u + v, v].map(|it| corners[base + it]), finish);
                        }
                    }
                }
                Form::Mesh(slot) => {
                    let mesh = &self.meshes[*slot];
                    for (index, triangle) in mesh.triangles() {
                        visit(triangle.vertices.map(place), mesh.finish(index));
                    }
                }
            }
        }
    }
}

/// Static occluders are grey, moving ones orange, and zones blue.
impl Draw for Scene {
    fn draw_at(&self, pose: &Pose, lines: &mut dyn Lines) {
        let within =
            |inner: &Pose| Pose::new(placed(pose, inner.position), pose.rotation * inner.rotation);
        for (_, occluder) in self.occluders.iter() {
            let (pose, color) = (
                within(&occluder.pose),
                if occluder.is_moving { MOVING } else { STATIC },
            );
            let Form::Mesh(slot) = occluder.form else {
                lines.aabb(&pose, &occluder.extent, color);
                continue;
            };
            for (_, triangle) in self.meshes[slot].triangles() {
                let corners = triangle.vertices.map(|it| pose.to_world(it));
                (0..3).for_each(|at| lines.line(corners[at], corners[(at + 1) % 3], color));
            }
        }
        for zone in self.zones.iter().map(|it| &it.1.zone) {
            let pose = within(&zone.pose);
            let ZoneShape::Sphere { radius } = zone.shape else {
                lines.aabb(&pose, &zone.extent(), ZONE);
                continue;
            };
            for (u, v) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
                let point = |step: u8| {
                    let (sine, cosine) = libm::sincosf(f32::from(step) * TAU / 24.0);
                    pose.to_world((u * cosine + v * sine) * radius)
                };
                (0..24).for_each(|step| lines.line(point(step), point(step + 1), ZONE));
            }
        }
    }
}

/// Where a point of the world is drawn, when the world has a pose.
pub fn placed(pose: &Pose, point: DVec3) -> DVec3 {
    pose.position + pose.rotation.rotate_f64(point)
}
