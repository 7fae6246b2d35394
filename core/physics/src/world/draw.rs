//! A world as debug lines.

use sinew_math::{Color, Draw, Lines, Pose, Vec3};

use super::World;
use crate::BodyKind;
use crate::control::placed;

const STATIC: Color = [130, 130, 130];
const KINEMATIC: Color = [70, 130, 220];
const AWAKE: Color = [240, 160, 40];
const ASLEEP: Color = [110, 170, 110];
const SENSOR: Color = [200, 90, 220];
const JOINT: Color = [240, 240, 240];
const AXES: [Color; 3] = [[255, 80, 80], [80, 255, 80], [80, 120, 255]];
const CONTACT: Color = [230, 50, 50];
/// The length of a contact's normal and of a joint's axes, in metres.
const NORMAL_LENGTH: f32 = 0.2;

impl World {
    /// Draws the broadphase: the boxes of the static tree and of the moving one, by their depth.
    pub fn draw_trees(&self, lines: &mut dyn Lines) {
        for kind in [BodyKind::Static, BodyKind::Dynamic] {
            self.state.broadphase.tree(kind).draw(lines);
        }
    }
}

/// Static bodies are grey, kinematic ones blue, awake ones orange and sleeping ones green. Sensors
/// are purple. Each point of contact has its normal in red. A joint has the axes of its two frames,
/// and a white line from one body through both to the other. Characters and wheels are drawn too.
impl Draw for World {
    fn draw_at(&self, frame: &Pose, lines: &mut dyn Lines) {
        let place = |position| placed(frame, position);
        for body in self.bodies() {
            let color = match body.kind {
                BodyKind::Static => STATIC,
                BodyKind::Kinematic => KINEMATIC,
                BodyKind::Dynamic if body.awake => AWAKE,
                BodyKind::Dynamic => ASLEEP,
            };
            for collider in self.state.colliders_of(body) {
                let pose = Pose::new(
                    place(collider.pose.position),
                    frame.rotation * collider.pose.rotation,
                );
                collider.view(&self.state.shared).draw_in(
                    if collider.is_sensor() { SENSOR } else { color },
                    &pose,
                    lines,
                );
            }
        }
        for joint in self.joints() {
            let (frames, bodies) = (joint.frames(), self.state.joints.records[joint.slot].bodies);
            // A static body's origin can be anywhere.
            let [first, second] = [0, 1].map(|side| match &self.state.bodies[bodies[side]] {
                body if body.kind == BodyKind::Static => frames[side].position,
                body => body.center_of_mass(),
            });
            for ends in [first, frames[0].position, frames[1].position, second].windows(2) {
                lines.line(place(ends[0]), place(ends[1]), JOINT);
            }
            for frame in frames {
                for (axis, color) in Vec3::AXES.into_iter().zip(AXES) {
                    lines.line(
                        place(frame.position),
                        place(frame.to_world(axis * NORMAL_LENGTH)),
                        color,
                    );
                }
            }
        }
        self.characters()
            .for_each(|character| character.draw_at(frame, lines));
        self.vehicles()
            .for_each(|vehicle| vehicle.draw_at(frame, lines));
        for contact in self.contacts() {
            let normal = (contact.normal() * NORMAL_LENGTH).as_dvec3();
            for point in contact.points() {
                lines.line(
                    place(point.position),
                    place(point.position + normal),
                    CONTACT,
                );
            }
        }
    }
}
