//! Turns levels into meshes, and scenes into physics worlds.

use std::collections::BTreeMap;
use std::sync::Arc;

use sinew_physics::{
    BodyDef, BodyId, ColliderDef, Jobs, Shape, ShapeError, Transform, TriangleMesh, World,
};

use super::{BodyKind, LoadedScene, SceneBody, SceneCollider, SceneShape, at_body};
use crate::text::quote;
use crate::{Cause, Error, Level};

impl Level {
    /// Builds the tree with which bodies and rays meet the level. Triangles keep their numbers.
    ///
    /// # Errors
    ///
    /// If the level is wider than a mesh may be.
    pub fn to_mesh(&self, jobs: &dyn Jobs) -> Result<TriangleMesh, ShapeError> {
        TriangleMesh::new(self.origin(), self.vertices(), self.triangles(), jobs)
    }
}

impl LoadedScene {
    /// A new world of the scene, and the id of each of its bodies. The level is one more, the last.
    ///
    /// # Errors
    ///
    /// If the physics refuses a value. The error names the body.
    pub fn to_world(&self, jobs: &dyn Jobs) -> Result<(World, Vec<BodyId>), Error> {
        self.build(jobs).map_err(|error| error.in_file(&self.file))
    }

    fn build(&self, jobs: &dyn Jobs) -> Result<(World, Vec<BodyId>), Error> {
        let mut world = World::new();
        (world.set_gravity(self.scene.gravity))
            .map_err(|error| refused(error).at_element("gravity"))?;

        let mut meshes = BTreeMap::new();
        for (path, level) in &self.meshes {
            let mesh = level
                .to_mesh(jobs)
                .map_err(|error| refused(error).at_element(quote(path)))?;
            meshes.insert(path.as_str(), Arc::new(mesh));
        }

        let mut ids = Vec::with_capacity(self.scene.bodies.len());
        for (index, body) in self.scene.bodies.iter().enumerate() {
            let mut definition = define_body(body);
            for (part, collider) in body.colliders.iter().enumerate() {
                let here =
                    |cause| at_body(cause, index, body, &format!(".colliders[{part}].shape"));
                definition
                    .colliders
                    .push(define_collider(collider, &meshes).map_err(here)?);
            }
            let id = world.add_body(&definition);
            ids.push(id.map_err(|error| at_body(refused(error), index, body, ""))?);
        }
        if let Some(path) = &self.scene.level {
            let level = BodyDef::fixed().with_collider(Shape::from(meshes[path.as_str()].clone()));
            (world.add_body(&level)).map_err(|error| refused(error).at_element("level"))?;
        }
        Ok((world, ids))
    }
}

fn define_body(body: &SceneBody) -> BodyDef {
    let definition = match body.kind {
        BodyKind::Dynamic => BodyDef::dynamic(),
        BodyKind::Kinematic => BodyDef::kinematic(),
        BodyKind::Static => BodyDef::fixed(),
    };
    definition
        .with_position(body.position)
        .with_rotation(body.rotation)
        .with_velocity(body.velocity)
        .with_angular_velocity(body.angular_velocity)
        .with_linear_damping(body.linear_damping)
        .with_angular_damping(body.angular_damping)
}

/// `meshes` has every path that the scene names.
fn define_collider(
    collider: &SceneCollider,
    meshes: &BTreeMap<&str, Arc<TriangleMesh>>,
) -> Result<ColliderDef, Cause> {
    let shape = match collider.shape {
        SceneShape::Box { half_extents } => Shape::cuboid(half_extents),
        SceneShape::Sphere { radius } => Shape::sphere(radius),
        SceneShape::Capsule {
            radius,
            half_height,
        } => Shape::capsule(radius, half_height),
        SceneShape::Mesh { ref path } => meshes[path.as_str()].clone().into(),
        SceneShape::Hull { .. } => return Err(Cause::Unsupported("a hull".to_owned())),
    };
    shape.validate().map_err(refused)?;
    Ok(ColliderDef::new(shape)
        .with_offset(Transform::new(collider.position, collider.rotation))
        .with_density(collider.density)
        .with_friction(collider.friction)
        .with_restitution(collider.restitution))
}

fn refused(error: impl Into<sinew_physics::Error>) -> Cause {
    Cause::Physics(error.into())
}
