//! From a scene's bodies and colliders to the physics' own.

use std::collections::BTreeMap;
use std::ptr;
use std::rc::Rc;

use sinew_math::{Mat3, Pose, Rotation, Transform, Vec3};
use sinew_physics::{BodyDef, BodyId, ColliderDef, Locks, MassOverride, Response, World};

use super::actors::define_vehicle;
use super::shapes::{self, Made};
use super::surfaces::overridden;
use super::{Builder, Fault, Named, Origin};
use crate::error::Site;
use crate::{BodyKind, Cause, Error, Level, SceneBody, SceneCollider, SceneShape};

impl Builder<'_> {
    /// Adds a body, and lists it and its colliders.
    pub(super) fn add_body(
        &mut self,
        body: &SceneBody,
        site: Site<'_>,
        origin: &Origin<'_>,
    ) -> Result<BodyId, Error> {
        let (def, parts) = self.define_body(body, site, origin)?;
        let id = self.world.add_body(&def).map_err(|error| {
            // The world does not say which collider it refused.
            let refuses = |collider: &ColliderDef| {
                let alone = BodyDef::fixed().with_collider(collider.clone());
                World::new().add_body(&alone).err().as_ref() == Some(&error)
            };
            let key = def.colliders.iter().position(refuses);
            let key = key.map(|index| format!(".colliders[{}]", parts[index]));
            site.at(&key.unwrap_or_default(), error)
        })?;
        if let Some(vehicle) = &body.vehicle {
            let mut add = || -> Result<(), Cause> {
                let def = define_vehicle(vehicle)?;
                self.parts.spend(def.wheels.len() as u64)?;
                Ok(self.world.set_vehicle(id, &def)?)
            };
            add().map_err(|cause| site.at(".vehicle", cause))?;
        }
        self.list_body(id, body, &parts, origin)
            .map_err(|cause| site.at("", cause))?;
        Ok(id)
    }

    /// The body, and for each of its colliders the place of the file's that it came from.
    fn define_body(
        &mut self,
        body: &SceneBody,
        site: Site<'_>,
        origin: &Origin<'_>,
    ) -> Result<(BodyDef, Vec<usize>), Error> {
        let mut def = define(body, origin).map_err(|(key, cause)| site.at(key, cause))?;
        let mut parts = Vec::new();
        for (part, collider) in body.colliders.iter().enumerate() {
            let colliders = self.define_colliders(collider, origin.meshes);
            let here = |(key, cause)| site.at(&format!(".colliders[{part}]{key}"), cause);
            def.colliders.extend(colliders.map_err(here)?);
            parts.resize(def.colliders.len(), part);
        }
        Ok((def, parts))
    }

    fn list_body(
        &mut self,
        id: BodyId,
        body: &SceneBody,
        parts: &[usize],
        origin: &Origin<'_>,
    ) -> Result<(), Cause> {
        let named = self.named(id, body.name.as_deref(), &body.properties, origin)?;
        self.contents.bodies.push(named);
        let ids: Vec<_> = self.world.colliders(id)?.map(|it| it.id()).collect();
        for (id, collider) in ids
            .into_iter()
            .zip(parts.iter().map(|&it| &body.colliders[it]))
        {
            if collider.name.is_some() || !collider.properties.is_empty() {
                let named =
                    self.named(id, collider.name.as_deref(), &collider.properties, origin)?;
                (self.contents.colliders).push(Named {
                    node: None,
                    ..named
                });
            }
        }
        Ok(())
    }

    pub(super) fn define_colliders(
        &mut self,
        collider: &SceneCollider,
        meshes: &BTreeMap<String, Level>,
    ) -> Result<Vec<ColliderDef>, Fault> {
        let made = self
            .shape(&collider.shape, meshes)
            .map_err(|cause| (".shape", cause))?;
        let entries = made.shapes.len() + made.material_names.len() / 16;
        self.parts
            .spend(entries as u64)
            .map_err(|cause| ("", cause))?;

        let own = self.materials.own(collider.material.as_deref())?;
        let mut by_triangle = Vec::new();
        for name in &made.material_names {
            // A mesh has names for its looks too. A heightfield's are typed for the physics.
            let material = match collider.shape {
                SceneShape::Heightfield { .. } => self.materials.get(name),
                _ => Ok(self.materials.find(name).unwrap_or(own)),
            };
            by_triangle.push(overridden(
                material.map_err(|cause| (".shape", cause))?,
                collider,
            ));
        }
        let own = overridden(own, collider);
        if by_triangle.iter().all(|material| *material == own) {
            by_triangle.clear();
        }

        let response = match (collider.sensor, collider.one_way) {
            (true, true) => {
                return Err((".one_way", Cause::malformed("a sensor cannot be one-way")));
            }
            (true, false) => Response::Sensor,
            (false, true) => Response::OneWay,
            (false, false) => Response::Solid,
        };
        let filter = self.layers.filter(
            collider.layers.as_deref(),
            collider.mask.as_deref(),
            &collider.ignores,
        )?;
        let define = |shape: &sinew_physics::Shape| {
            let shape = if collider.scale == [1.0; 3] {
                shape.clone()
            } else {
                shape
                    .scaled(collider.scale)
                    .map_err(|error| (".scale", error.into()))?
            };
            Ok(ColliderDef::new(shape)
                .with_offset(Transform::new(collider.position, collider.rotation))
                .with_density(collider.density)
                .with_material(own)
                .with_triangle_materials(by_triangle.clone())
                .with_filter(filter)
                .with_response(response)
                .with_surface_velocity(collider.surface_velocity)
                .with_hooked(collider.hooked)
                .with_user_data(collider.user_data))
        };
        made.shapes.iter().map(define).collect()
    }

    /// What is dear to make is made once: for each file, or for each place in a template.
    fn shape(
        &mut self,
        shape: &SceneShape,
        meshes: &BTreeMap<String, Level>,
    ) -> Result<Rc<Made>, Cause> {
        let key = match shape {
            SceneShape::Hull { points, .. } if !points.is_empty() => {
                (ptr::from_ref(shape).addr(), String::new())
            }
            SceneShape::Heightfield { .. } => (ptr::from_ref(shape).addr(), String::new()),
            _ if shape.path().is_some() => (ptr::from_ref(meshes).addr(), format!("{shape:?}")),
            _ => return shapes::make(shape, meshes, self.jobs).map(Rc::new),
        };
        if !self.shapes.contains_key(&key) {
            let made = shapes::make(shape, meshes, self.jobs)?;
            self.shapes.insert(key.clone(), Rc::new(made));
        }
        Ok(self.shapes[&key].clone())
    }
}

/// All of a body but its colliders.
fn define(body: &SceneBody, origin: &Origin<'_>) -> Result<BodyDef, Fault> {
    let mut mass = MassOverride::default();
    (mass.mass, mass.center) = (body.mass, body.center_of_mass.map(Vec3::from));
    mass.inertia = match body.inertia.as_deref() {
        None => None,
        Some(&[x, y, z]) => Some(Mat3::from_diagonal(Vec3::new(x, y, z))),
        Some(tensor) if tensor.len() == 9 => Some(Mat3::from_cols_slice(tensor)),
        Some(other) => {
            let message = format!("expected 3 or 9 numbers, found {}", other.len());
            return Err((".inertia", Cause::Malformed(message)));
        }
    };
    let mut def = match body.kind {
        BodyKind::Dynamic => BodyDef::dynamic(),
        BodyKind::Kinematic => BodyDef::kinematic(),
        BodyKind::Static => BodyDef::fixed(),
    }
    .with_pose(Pose::new(body.position, body.rotation))
    .with_velocity(body.velocity)
    .with_angular_velocity(body.angular_velocity)
    .with_linear_damping(body.linear_damping)
    .with_angular_damping(body.angular_damping)
    .with_gravity_scale(body.gravity_scale)
    .with_locks(Locks {
        linear: body.lock_position.0,
        angular: body.lock_rotation.0,
    })
    .with_bullet(body.bullet)
    .with_gyroscopic(body.gyroscopic)
    .with_can_sleep(body.can_sleep)
    .with_mass(mass)
    .with_user_data(body.user_data);
    if let Some(placing) = &origin.placing {
        let turn: Rotation = placing.pose.rotation;
        def.pose = Pose::new(origin.point(def.pose.position), turn * def.pose.rotation);
        if body.kind != BodyKind::Static {
            def.velocity = turn * def.velocity + placing.velocity;
            def.angular_velocity = turn * def.angular_velocity;
        }
    }
    Ok(def)
}
