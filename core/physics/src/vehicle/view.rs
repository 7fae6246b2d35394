//! Vehicles and their wheels as the host reads them.

use core::fmt;

use sinew_collide::{Primitive, ShapeView};
use sinew_math::{Color, Draw, Lines, Pose, Rotation, Transform, Vec3, max};

use super::suspension::onto_axle;
use super::{Vehicle, VehicleDef, VehicleInput, Wheel, WheelDef};
use crate::control::placed;
use crate::state::State;
use crate::{Body, BodyId, Ground};

const GRIPPING: Color = [230, 230, 230];
const SLIDING: Color = [250, 90, 60];

/// A vehicle in a world, to read. Change it through the [`World`](crate::World).
#[derive(Clone, Copy)]
pub struct VehicleView<'a> {
    pub(crate) state: &'a State,
    pub(crate) vehicle: &'a Vehicle,
}

impl<'a> VehicleView<'a> {
    /// Its body's id, which is its own too.
    pub fn id(&self) -> BodyId {
        self.vehicle.body
    }

    /// Its body.
    #[expect(
        clippy::missing_panics_doc,
        reason = "a vehicle is removed with its body"
    )]
    pub fn body(&self) -> &'a Body {
        self.state
            .bodies
            .get(self.id())
            .expect("a vehicle goes with its body")
    }

    /// Its description, as it was given.
    pub fn def(&self) -> &'a VehicleDef {
        self.state.vehicles.def(self.vehicle)
    }

    /// What its driver was last said to do.
    pub fn input(&self) -> VehicleInput {
        self.vehicle.controls.input
    }

    /// Metres a second toward its front.
    pub fn speed(&self) -> f32 {
        self.body()
            .velocity
            .dot(self.body().pose.rotation * Vec3::Z)
    }

    /// -1 is reverse, 0 is neutral, and 1 is the first gear.
    pub fn gear(&self) -> i8 {
        self.vehicle.controls.gear
    }

    /// Whether a change of gear has cut the drive.
    pub fn is_shifting(&self) -> bool {
        self.vehicle.controls.shifting > 0.0
    }

    /// The engine's turns a minute.
    pub fn rpm(&self) -> f32 {
        self.vehicle.controls.rpm
    }

    /// Its wheels, in the order of its description.
    pub fn wheels(&self) -> impl Iterator<Item = WheelView<'a>> + use<'a> {
        let (wheels, body) = (self.state.vehicles.wheels(self.vehicle), self.body());
        wheels
            .zip(&self.def().wheels)
            .map(move |(wheel, def)| WheelView { wheel, def, body })
    }
}

/// Each wheel with its strut and a spoke: white, or red while it slides.
impl Draw for VehicleView<'_> {
    fn draw_at(&self, frame: &Pose, lines: &mut dyn Lines) {
        for wheel in self.wheels() {
            let color = if wheel.is_sliding() {
                SLIDING
            } else {
                GRIPPING
            };
            let (shape, pose) = wheel.shape();
            let pose = Pose::new(placed(frame, pose.position), frame.rotation * pose.rotation);
            ShapeView::Primitive(shape).draw_in(color, &pose, lines);
            lines.line(
                pose.position,
                pose.to_world(Vec3::Z * wheel.def.radius),
                color,
            );
            lines.line(
                pose.position,
                placed(frame, wheel.body.pose.to_world(wheel.def.position)),
                color,
            );
        }
    }
}

impl fmt::Debug for VehicleView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("VehicleView")
            .field("id", &self.id())
            .field("speed", &self.speed())
            .field("gear", &self.gear())
            .finish_non_exhaustive()
    }
}

/// A wheel, as the last step left it.
#[derive(Clone, Copy)]
pub struct WheelView<'a> {
    wheel: &'a Wheel,
    def: &'a WheelDef,
    body: &'a Body,
}

impl<'a> WheelView<'a> {
    /// Its description.
    pub fn def(&self) -> &'a WheelDef {
        self.def
    }

    /// Where it is on the body: hanging, steered, and turned about its axle, which is its X.
    pub fn offset(&self) -> Transform {
        Transform::new(
            self.def.position - Vec3::Y * max(self.wheel.length, 0.0),
            Rotation::from_axis_angle(Vec3::Y, self.wheel.steering)
                * Rotation::from_axis_angle(Vec3::X, self.wheel.angle),
        )
    }

    /// The same in the world.
    pub fn pose(&self) -> Pose {
        self.body.pose * self.offset()
    }

    /// A cylinder of its size, and where in the world to draw that.
    pub fn shape(&self) -> (Primitive, Pose) {
        (
            self.def.shape(),
            self.pose() * Transform::new(Vec3::ZERO, onto_axle()),
        )
    }

    /// Metres by which its spring is compressed: from zero to its travel.
    pub fn compression(&self) -> f32 {
        self.def.travel - max(self.wheel.length, 0.0)
    }

    /// Radians to the left.
    pub fn steering(&self) -> f32 {
        self.wheel.steering
    }

    /// Radians a second, rolling forward.
    pub fn spin(&self) -> f32 {
        if self.body.awake {
            self.wheel.spin
        } else {
            0.0
        }
    }

    /// What it is on.
    pub fn ground(&self) -> Option<Ground> {
        self.wheel.ground
    }

    /// Newtons with which the ground holds it up.
    pub fn load(&self) -> f32 {
        self.wheel.force.z
    }

    /// Newtons of friction on it: forward, and to its left.
    pub fn traction(&self) -> [f32; 2] {
        [self.wheel.force.x, self.wheel.force.y]
    }

    /// Metres a second at which its tread slides over the ground: forward, and to its left. A locked
    /// wheel's goes forward, and a spinning one's backward.
    pub fn slip(&self) -> [f32; 2] {
        self.wheel.slip
    }

    /// Whether it bears a load and is past all of its grip: when a tyre squeals and leaves a mark.
    pub fn is_sliding(&self) -> bool {
        self.wheel.sliding
    }
}

impl fmt::Debug for WheelView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.wheel.fmt(formatter)
    }
}
