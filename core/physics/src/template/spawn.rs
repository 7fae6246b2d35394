//! From a template to a world, and back.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use sinew_math::{Pose, Rotation};
use sinew_state::{Arena, Handle, HandleError};

use super::{Spawned, Template};
use crate::limits::{MAX_BODIES, checked_pose};
use crate::{BodyDef, BodyId, Error, World};

impl World {
    /// Adds a copy of a template with its frame at `pose`, under the ids with the lowest free indices.
    ///
    /// # Errors
    ///
    /// If the template is not [valid](Template::validate), the pose puts a body out of range, or the
    /// world is full. Then nothing is added.
    pub fn spawn(&mut self, template: &Template, pose: Pose) -> Result<Spawned, Error> {
        let ids = Spawned {
            bodies: self
                .state
                .bodies
                .free_handles()
                .take(template.bodies.len())
                .collect(),
            joints: self
                .state
                .joints
                .records
                .free_handles()
                .take(template.joints.len())
                .collect(),
        };
        self.spawn_with_ids(template, pose, &ids).map(|()| ids)
    }

    /// Adds a copy of a template under ids of the caller's, such as those that a server gave it.
    ///
    /// # Errors
    ///
    /// As [`spawn`](Self::spawn), and if there is not one free id for each body and joint.
    pub fn spawn_with_ids(
        &mut self,
        template: &Template,
        pose: Pose,
        ids: &Spawned,
    ) -> Result<(), Error> {
        template.validate()?;
        let pose = checked_pose(&pose)?;
        if (ids.bodies.len(), ids.joints.len()) != (template.bodies.len(), template.joints.len()) {
            return Err(Error::Mismatch(
                "there must be one id for each body and joint of the template",
            ));
        }
        check_free(&self.state.bodies, &ids.bodies)?;
        check_free(&self.state.joints.records, &ids.joints).map_err(Error::Joint)?;
        let colliders: usize = template
            .bodies
            .iter()
            .map(|body| body.colliders.len())
            .sum();
        if self.state.colliders.len() + colliders > MAX_BODIES as usize {
            return Err(Error::TOO_MANY_COLLIDERS);
        }
        let bodies: Vec<_> = template
            .bodies
            .iter()
            .map(|body| {
                moved(body.clone(), pose.rotation, |at| {
                    pose.position + pose.rotation.rotate_f64(at)
                })
            })
            .collect();
        for (index, body) in bodies.iter().enumerate() {
            body.validate()
                .map_err(|error| error.in_part("body", index))?;
        }

        // Nothing from here on can fail.
        for (&id, body) in ids.bodies.iter().zip(&bodies) {
            self.add_body_with_id(id, body)?;
        }
        for (&id, joint) in ids.joints.iter().zip(&template.joints) {
            self.add_joint_with_id(
                id,
                joint.bodies.map(|index| ids.bodies[index as usize]),
                &joint.joint,
            )?;
        }
        for wheels in &template.vehicles {
            self.set_vehicle(ids.bodies[wheels.body as usize], &wheels.vehicle)?;
        }
        Ok(())
    }

    /// Removes those bodies of a copy that are still there, and so their joints and vehicles.
    pub fn despawn(&mut self, ids: &Spawned) {
        for &id in &ids.bodies {
            // The only error is that it is already gone.
            let _ = self.remove_body(id);
        }
    }

    /// A template of these bodies as they now are, seen from `frame`, with their vehicles and the
    /// joints among them.
    ///
    /// # Errors
    ///
    /// If an id is stale, is given twice or is a character's, or the frame is out of range.
    pub fn template_of(&self, bodies: &[BodyId], frame: Pose) -> Result<Template, Error> {
        let (frame, mut template, mut indices) =
            (checked_pose(&frame)?, Template::default(), BTreeMap::new());
        let back = frame.rotation.inverse();
        for (index, &id) in (0..).zip(bodies) {
            self.state.check_not_character(id)?;
            if indices.insert(id, index).is_some() {
                return Err(Error::Mismatch("a body was given twice"));
            }
            template.bodies.push(moved(self.body_def(id)?, back, |at| {
                back.rotate_f64(at - frame.position)
            }));
            if let Ok(vehicle) = self.vehicle(id) {
                template =
                    template.with_vehicle(index, vehicle.def().clone().with_input(vehicle.input()));
            }
        }
        let mut joints = BTreeMap::new();
        for &id in bodies {
            joints.extend(self.joints_of(id)?.map(|joint| (joint.id(), joint)));
        }
        for joint in joints.values() {
            if let [Some(&first), Some(&second)] = joint.bodies().map(|id| indices.get(&id)) {
                template = template.with_joint([first, second], *joint.def());
            }
        }
        Ok(template)
    }
}

fn moved(
    mut body: BodyDef,
    turn: Rotation,
    place: impl Fn(sinew_math::DVec3) -> sinew_math::DVec3,
) -> BodyDef {
    body.pose = Pose::new(place(body.pose.position), turn * body.pose.rotation);
    (body.velocity, body.angular_velocity) = (turn * body.velocity, turn * body.angular_velocity);
    body
}

fn check_free<T>(arena: &Arena<T>, ids: &[Handle<T>]) -> Result<(), HandleError> {
    let mut seen = BTreeSet::new();
    ids.iter().try_for_each(|&id| {
        arena.check_free(id)?;
        if seen.insert(id.index()) {
            Ok(())
        } else {
            Err(HandleError::InUse(id.index()))
        }
    })
}
