//! What a renderer and a game read in bulk after a step.

use sinew_physics::math::{Color, Draw, Lines};
use sinew_physics::{
    Body, BodyKind, ColliderId, ContactEvent, Pose, Primitive, Response, SensorEvent, ShapeView,
    Vec3, World,
};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{RawWorld, Reply, Result, handle, reply, whole};

const CONTACT: Color = [255, 70, 70];
const JOINT: Color = [250, 250, 250];

/// The order of `ColliderRole`, in the TypeScript.
#[derive(Clone, Copy)]
enum Role {
    Static,
    Kinematic,
    Awake,
    Asleep,
    Sensor,
    Wheel,
}

/// Its place in `ShapeKind`, its own frame and its size. A shape of triangles has a hash for a size.
fn outline(shape: ShapeView<'_>, mut pose: Pose) -> (u8, Pose, [f64; 3]) {
    let (kind, size) = match shape {
        ShapeView::Primitive(Primitive::Sphere { radius }) => (0, [radius; 3]),
        ShapeView::Primitive(Primitive::Cuboid { half_extents }) => (1, half_extents.into()),
        ShapeView::Primitive(Primitive::Capsule {
            radius,
            half_height,
        }) => (2, [radius, half_height, radius]),
        ShapeView::Primitive(Primitive::Cylinder {
            radius,
            half_height,
        }) => (3, [radius, half_height, radius]),
        ShapeView::Primitive(Primitive::Cone {
            radius,
            half_height,
        }) => (4, [radius, half_height, radius]),
        ShapeView::Plane => (5, [0.0; 3]),
        _ => {
            pose.position += pose.rotation.rotate_f64(match shape {
                ShapeView::Mesh(mesh) => mesh.origin(),
                ShapeView::Heightfield(field) => field.origin(),
                _ => Vec3::ZERO.as_dvec3(),
            });
            return (6, pose, [(shape.hash() >> 11) as f64, 0.0, 0.0]);
        }
    };
    (kind, pose, size.map(f64::from))
}

/// Writes a row for each of a body's colliders and wheels, as if the body were at `pose`.
pub fn write_colliders(out: &mut Reply, world: &World, body: &Body, pose: &Pose) {
    let role = match body.kind() {
        BodyKind::Static => Role::Static,
        BodyKind::Kinematic => Role::Kinematic,
        BodyKind::Dynamic if body.is_asleep() => Role::Asleep,
        BodyKind::Dynamic => Role::Awake,
    };
    let mut write = |index: u32, role: Role, shape: ShapeView<'_>, at: Pose| {
        let offset = body.pose().inverse_mul(&at);
        let at = Pose::new(
            pose.to_world(offset.translation),
            pose.rotation * offset.rotation,
        );
        out.put((body.id(), index, role as u8, outline(shape, at)));
    };
    for it in world.colliders(body.id()).into_iter().flatten() {
        let role = if it.response() == Response::Sensor {
            Role::Sensor
        } else {
            role
        };
        write(it.id().index(), role, it.shape(), it.pose());
    }
    if let Ok(vehicle) = world.vehicle(body.id()) {
        for (index, (shape, at)) in (0..).zip(vehicle.wheels().map(|it| it.shape())) {
            write(index, Role::Wheel, shape.into(), at);
        }
    }
}

/// Replies with the corners of each of a collider's triangles, or else with its material.
pub fn write_triangles(
    world: &World,
    body: f64,
    collider: f64,
    as_materials: bool,
) -> Result<usize> {
    let id = ColliderId::new(handle(body)?, whole(collider)?);
    let shape = world.collider(id)?.shape();
    let write = |out: &mut Reply, count: usize, corners: &dyn Fn(u32) -> Option<[Vec3; 3]>| {
        for (at, corners) in (0..count as u32).filter_map(|at| Some((at, corners(at)?))) {
            if as_materials {
                out.put(u32::from(shape.material(at).unwrap_or(0)));
            } else {
                out.put(corners);
            }
        }
    };
    Ok(reply(|out| match shape {
        ShapeView::Hull(hull) if !as_materials => out.each(hull.triangles()),
        ShapeView::Mesh(it) => write(out, it.triangle_count(), &|at| it.triangle(at)),
        ShapeView::Heightfield(it) => write(out, it.triangle_count(), &|at| it.triangle(at)),
        _ => {}
    }))
}

#[wasm_bindgen]
impl RawWorld {
    pub fn poses(&self) -> usize {
        reply(|out| out.each(self.world.bodies().map(|it| (it.id(), it.pose()))))
    }

    pub fn moved_poses(&self) -> usize {
        let moved = self.world.events().moved().iter();
        let bodies = moved.filter_map(|&id| self.world.body(id).ok());
        reply(|out| out.each(bodies.map(|it| (it.id(), it.pose()))))
    }

    pub fn colliders(&self) -> usize {
        reply(|out| {
            for body in self.world.bodies() {
                write_colliders(out, &self.world, body, &body.pose());
            }
        })
    }

    pub fn triangles(&self, body: f64, collider: f64) -> Result<usize> {
        write_triangles(&self.world, body, collider, false)
    }

    pub fn events(&self) -> usize {
        let events = self.world.events();
        let touch = |it: &ContactEvent| {
            (
                it.parties.map(|it| it.collider),
                it.position,
                it.normal,
                it.speed,
            )
        };
        let sensed = |it: &SensorEvent| [it.sensor.collider, it.visitor.collider];
        reply(|out| {
            out.list(events.begun().iter().map(touch));
            out.list(events.hits().iter().map(touch));
            out.list(events.ended().iter().map(|it| it.map(|it| it.collider)));
            out.list(events.entered().iter().map(sensed));
            out.list(events.left().iter().map(sensed));
            out.list(events.slept().iter().copied());
            out.list(events.woke().iter().copied());
            out.list(events.broken().iter().map(|it| it.joint));
        })
    }

    pub fn draw_all(&self) -> usize {
        reply(|out| self.world.draw(out))
    }

    pub fn draw_trees(&self) -> usize {
        reply(|out| self.world.draw_trees(out))
    }

    pub fn draw_contacts(&self) -> usize {
        reply(|out| {
            for contact in self.world.contacts() {
                let normal = 0.2 * contact.normal().as_dvec3();
                for point in contact.points() {
                    out.line(point.position, point.position + normal, CONTACT);
                }
            }
        })
    }

    pub fn draw_joints(&self) -> usize {
        reply(|out| {
            for joint in self.world.joints() {
                let anchors = joint.frames().map(|it| it.position);
                out.line(anchors[0], anchors[1], JOINT);
                for (id, anchor) in joint.bodies().into_iter().zip(anchors) {
                    // A static body's origin can be anywhere.
                    let body = self
                        .world
                        .body(id)
                        .ok()
                        .filter(|it| it.kind() != BodyKind::Static);
                    out.line(body.map_or(anchor, Body::center_of_mass), anchor, JOINT);
                }
            }
        })
    }
}
