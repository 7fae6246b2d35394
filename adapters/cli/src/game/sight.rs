//! Picks the moment at which a player saw the most, and draws it from over their shoulder.

use anyhow::Context;
use sinew_fluid::FieldId;
use sinew_jobs::Jobs;
use sinew_math::{DVec3, Pose, Transform, Vec3};
use sinew_physics::{CharacterShape, ColliderDef, Primitive, Response, Shape, TriangleMesh};
use sinew_replicate::Client;
use sinew_samples::game::{Level, Match, Senses, Stuff, Thing};
use sinew_world::{Entity, Physique, Presence, Snapshot, World};

use crate::arguments::Picture;
use crate::picture::{self, Figure, PALETTE, Paint};

/// From what the camera looks at, in the player's frame.
const BOOM: Vec3 = Vec3::new(1.2, 2.6, -6.5);

#[derive(Default)]
pub struct Sight {
    score: usize,
    snapshot: Snapshot,
    field: Option<FieldId>,
    /// What the camera looks at, and its offset from that.
    camera: Option<(DVec3, Vec3)>,
}

impl Sight {
    pub fn consider(&mut self, client: &Client<Match>, senses: &Senses) {
        let (world, walls) = (
            senses.world(),
            client.simulation().world().physics().query().fixed_only(),
        );
        let Some(pose) = client.owned().find_map(|it| world.pose(it.into()).ok()) else {
            return;
        };
        let (target, boom) = (pose.position + DVec3::Y * 1.5, pose.rotation * BOOM);
        let clear = |from: DVec3, way: Vec3| {
            walls
                .cast_ray(from, way, way.length())
                .ok()
                .flatten()
                .map_or(1.0, |it| 0.9 * it.distance / way.length())
        };
        let offset = boom * clear(target, boom).max(0.05);
        let eye = target + offset.as_dvec3();
        let worth = |(entity, thing): (Entity, &Thing)| {
            let way = (world.pose(entity).ok()?.position + DVec3::Y - eye).as_vec3();
            let is_seen = way.length() < 30.0
                && way.normalize().dot(-offset.normalize()) > 0.8
                && clear(eye, way) == 1.0;
            // Smoke takes some seconds to rise.
            is_seen.then(|| {
                if *thing == Thing::Fire {
                    world.tick().min(300) as usize / 30
                } else {
                    1
                }
            })
        };
        let score = world.all().filter_map(worth).sum();
        if score >= self.score {
            world.snapshot_into(&mut self.snapshot);
            (self.score, self.field, self.camera) =
                (score, senses.smoke().map(|it| it.1), Some((target, offset)));
        }
    }

    pub fn draw(
        &self,
        level: &Level,
        options: &Picture,
        jobs: &dyn Jobs,
    ) -> anyhow::Result<Vec<u8>> {
        let camera = self
            .camera
            .context("the first player never entered the game")?;
        let mut world = World::default();
        world.restore(&self.snapshot);
        let mut shapes = ground(level, &world, camera.0, jobs)?;
        for entity in world
            .entities()
            .filter(|&it| world.presence(it) != Ok(Presence::Hidden))
        {
            let (pose, thing) = (world.pose(entity)?, world.get::<Thing>(entity));
            let paint = match thing {
                Some(Thing::Player) => {
                    Paint::Color(PALETTE[[1, 3, 4, 6][entity.id() as usize % 4]])
                }
                Some(Thing::Guard) => Paint::Color(PALETTE[0]),
                Some(Thing::Crate) => Paint::Color([214, 150, 74]),
                Some(Thing::Door) => Paint::Color([132, 74, 40]),
                Some(Thing::Car) => Paint::Color(PALETTE[2]),
                _ => Paint::Machine,
            };
            let def = world
                .kind(entity)
                .and_then(|it| world.catalog().part(it))
                .map(|it| it.2);
            shapes.extend(
                def.and_then(|it| it.body.as_ref())
                    .into_iter()
                    .flat_map(|body| outline(body, paint))
                    .map(|(shape, offset, paint)| (shape, pose * offset, paint)),
            );
        }
        let figures: Vec<_> = shapes
            .iter()
            .map(|(shape, pose, paint)| Figure::new(shape.view(), *pose, *paint))
            .collect();
        picture::draw_from(
            &figures,
            camera,
            world.smoke().zip(self.field),
            options,
            jobs,
        )
    }
}

fn outline(body: &Physique, paint: Paint) -> Vec<(Shape, Transform, Paint)> {
    let solid = |it: &ColliderDef| {
        (
            it.shape.clone(),
            it.offset,
            if it.response == Response::Sensor {
                Paint::Haze
            } else {
                paint
            },
        )
    };
    match body {
        Physique::Rigid(body) => body.colliders.iter().map(solid).collect(),
        Physique::Vehicle(body, vehicle) => {
            let axle = sinew_math::Rotation::from_arc(Vec3::Y, Vec3::X);
            let wheels = vehicle.wheels.iter().map(|it| {
                let hub = Transform::new(it.position - Vec3::Y * 0.6 * it.travel, axle);
                (
                    Shape::cylinder(it.radius, 0.5 * it.width),
                    hub,
                    Paint::Machine,
                )
            });
            body.colliders.iter().map(solid).chain(wheels).collect()
        }
        Physique::Character(sinew_physics::CharacterDef {
            shape: CharacterShape::Capsule { radius, height },
            ..
        }) => vec![
            (
                Shape::capsule(*radius, 0.5 * height - radius),
                Transform::at(Vec3::Y * 0.5 * height),
                paint,
            ),
            // A visor shows which way it faces.
            (
                Primitive::Cuboid {
                    half_extents: Vec3::new(0.2, 0.06, 0.1),
                }
                .into(),
                Transform::at([0.0, height - radius, 0.8 * radius]),
                Paint::Machine,
            ),
        ],
        _ => Vec::new(),
    }
}

/// The loaded cells' triangles, in one mesh for each stuff.
fn ground(
    level: &Level,
    world: &World,
    origin: DVec3,
    jobs: &dyn Jobs,
) -> anyhow::Result<Vec<(Shape, Pose, Paint)>> {
    let mut corners = vec![Vec::new(); Stuff::ALL.len()];
    let bodies = level
        .atlas()
        .cells()
        .filter(|it| world.cell(it.0).is_some())
        .filter_map(|it| it.1.collision.as_ref());
    for (pose, collider) in
        bodies.flat_map(|body| body.colliders.iter().map(|it| (body.pose * it.offset, it)))
    {
        let Shape::Mesh(mesh) = &collider.shape else {
            continue;
        };
        for (index, &material) in (0..).zip(mesh.materials().unwrap_or_default()) {
            let tag = collider
                .triangle_materials
                .get(usize::from(material))
                .map_or(0, |it| it.tag);
            let placed = mesh
                .triangle(index)
                .into_iter()
                .flatten()
                .map(|it| (pose.to_world(it) - origin).as_vec3());
            corners[tag as usize % Stuff::ALL.len()].extend(placed);
        }
    }
    let paints = [
        Paint::Scenery,
        Paint::Color([112, 158, 84]),
        Paint::Color([168, 98, 70]),
        Paint::Color([128, 144, 164]),
    ];
    let mesh = |(corners, paint): (&Vec<Vec3>, Paint)| {
        let triangles: Vec<_> = (0..corners.len() as u32 / 3)
            .map(|it| [3 * it, 3 * it + 1, 3 * it + 2])
            .collect();
        Ok((
            TriangleMesh::new(DVec3::ZERO, corners, &triangles, jobs)?.into(),
            Pose::at(origin),
            paint,
        ))
    };
    corners
        .iter()
        .zip(paints)
        .filter(|it| !it.0.is_empty())
        .map(mesh)
        .collect()
}
