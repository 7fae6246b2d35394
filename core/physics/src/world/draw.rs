//! A world as debug lines.

use sinew_math::{Color, Draw, Lines, Pose};

use super::World;
use crate::BodyKind;

const STATIC: Color = [130, 130, 130];
const KINEMATIC: Color = [70, 130, 220];
const AWAKE: Color = [240, 160, 40];
const ASLEEP: Color = [110, 170, 110];
const CONTACT: Color = [230, 50, 50];
/// The length of a contact's normal, in metres.
const NORMAL_LENGTH: f32 = 0.2;

/// Static bodies are grey, kinematic ones blue, awake ones orange and sleeping ones green. Each
/// point of contact has its normal in red.
impl Draw for World {
    fn draw_at(&self, frame: &Pose, lines: &mut dyn Lines) {
        let place = |position| frame.position + frame.rotation.rotate_f64(position);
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
                collider
                    .shape
                    .view(&self.state.shapes)
                    .draw_in(color, &pose, lines);
            }
        }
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
