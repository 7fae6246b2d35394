//! Templates: bodies, joints and vehicles as one value, to be saved and spawned many times.

mod spawn;

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::Transform;
use sinew_state::FileFormat;

use crate::body::Mass;
use crate::limits::check_range;
use crate::{
    BodyDef, BodyId, ColliderDef, Error, JointDef, JointId, MassOverride, Shape, VehicleDef,
};

/// `postcard` does not name fields, so this goes up when any type in a [`Template`] changes.
const FORMAT: FileFormat = FileFormat::new("physics template", *b"SINEWTPL", 1);

/// A joint between two bodies of a [`Template`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TemplateJoint {
    /// The bodies' indices.
    pub bodies: [u32; 2],
    /// The joint.
    pub joint: JointDef,
}

/// Wheels on a body of a [`Template`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TemplateVehicle {
    /// The body's index.
    #[serde(default)]
    pub body: u32,
    /// The vehicle.
    #[serde(default)]
    pub vehicle: VehicleDef,
}

/// Bodies, joints and vehicles that [`World::spawn`](crate::World::spawn) adds together.
///
/// Poses and velocities are in the template's own frame. Locks stay along the world's axes.
///
/// ```
/// use sinew_physics::{BodyDef, JointDef, Pose, Shape, Template, World};
///
/// let pendulum = Template::default()
///     .with_body(BodyDef::fixed())
///     .with_body(BodyDef::dynamic().with_position([1.0, 0.0, 0.0]).with_collider(Shape::sphere(0.2)))
///     .with_joint([0, 1], JointDef::ball([[0.0; 3], [-1.0, 0.0, 0.0]]));
/// let pendulum = Template::load(&pendulum.save()?)?;
///
/// let mut world = World::new();
/// world.spawn(&pendulum, Pose::at([0.0, 2.0, 0.0]))?;
/// let second = world.spawn(&pendulum, Pose::at([5.0, 2.0, 0.0]))?;
/// assert_eq!(world.body(second.bodies[1])?.position().x, 6.0);
/// # Ok::<(), sinew_physics::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Template {
    /// Its bodies, which the rest name by index.
    pub bodies: Vec<BodyDef>,
    /// Its joints.
    pub joints: Vec<TemplateJoint>,
    /// Its vehicles: at most one for each body.
    pub vehicles: Vec<TemplateVehicle>,
}

/// The ids of one copy of a [`Template`], in the template's order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Spawned {
    /// Those of its bodies, and so of its vehicles.
    pub bodies: Vec<BodyId>,
    /// Those of its joints.
    pub joints: Vec<JointId>,
}

impl Spawned {
    /// Ids of the caller's, for [`World::spawn_with_ids`](crate::World::spawn_with_ids).
    pub fn new(bodies: impl Into<Vec<BodyId>>, joints: impl Into<Vec<JointId>>) -> Self {
        Self {
            bodies: bodies.into(),
            joints: joints.into(),
        }
    }
}

impl Template {
    /// One body of 1,200 kg and 4.1 m, the shape of a car, with a vehicle such as the default. On
    /// that one's wheels its origin rests 0.52 m above the ground.
    pub fn car(vehicle: VehicleDef) -> Self {
        let part = |half_extents, center| {
            ColliderDef::new(Shape::cuboid(half_extents)).with_offset(Transform::at(center))
        };
        let body = BodyDef::dynamic()
            .with_collider(part([0.78, 0.28, 2.05], [0.0, 0.1, 0.0]))
            .with_collider(part([0.68, 0.24, 1.0], [0.0, 0.62, -0.25]))
            .with_mass(MassOverride::from(1_200.0).with_center([0.0; 3]));
        Self::default().with_body(body).with_vehicle(0, vehicle)
    }

    /// Adds a body, under the next index.
    #[must_use]
    pub fn with_body(mut self, body: BodyDef) -> Self {
        self.bodies.push(body);
        self
    }

    /// Adds a joint between the bodies with these indices.
    #[must_use]
    pub fn with_joint(mut self, bodies: [u32; 2], joint: JointDef) -> Self {
        self.joints.push(TemplateJoint { bodies, joint });
        self
    }

    /// Puts the body with this index on wheels.
    #[must_use]
    pub fn with_vehicle(mut self, body: u32, vehicle: VehicleDef) -> Self {
        self.vehicles.push(TemplateVehicle { body, vehicle });
        self
    }

    /// Checks all that a world would.
    ///
    /// # Errors
    ///
    /// [`Error::Part`], which names the first body, joint or vehicle that is wrong.
    pub fn validate(&self) -> Result<(), Error> {
        let last = self.bodies.len() as f64 - 1.0;
        let check_index = |body: u32| check_range("a body's index", body, 0, last);
        for (index, body) in self.bodies.iter().enumerate() {
            let checked = body.validate().and_then(|()| Mass::of_def(body));
            checked.map_err(|error| error.in_part("body", index))?;
        }
        for (index, &TemplateJoint { bodies, ref joint }) in self.joints.iter().enumerate() {
            let checked = if bodies[0] == bodies[1] {
                Err(Error::SelfJoint)
            } else {
                bodies
                    .into_iter()
                    .try_for_each(check_index)
                    .and_then(|()| Ok(joint.validate()?))
            };
            checked.map_err(|error| error.in_part("joint", index))?;
        }
        let mut wheeled = alloc::collections::BTreeSet::new();
        for (index, TemplateVehicle { body, vehicle }) in self.vehicles.iter().enumerate() {
            let checked = if wheeled.insert(body) {
                check_index(*body).and_then(|()| vehicle.validate())
            } else {
                Err(Error::Mismatch("its body already has a vehicle"))
            };
            checked.map_err(|error| error.in_part("vehicle", index))?;
        }
        Ok(())
    }

    /// It as a portable, versioned file. For JSON, use `serde`.
    ///
    /// # Errors
    ///
    /// As [`validate`](Self::validate).
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        self.validate()?;
        Ok(FORMAT.write(self)?)
    }

    /// The template that [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are not such a file, are damaged, or come from a later release.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let (_version, payload) = FORMAT.open(bytes)?;
        let template: Self = FileFormat::decode(payload)?;
        template.validate().map(|()| template)
    }

    /// Whether `bytes` begin as a saved template does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        FORMAT.recognizes(bytes)
    }
}
