//! Any calls in any order, good and bad. The fuzzer makes them too.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use sinew_acoustics::{Material, Occluder};
use sinew_audio::{Emitter, Rule, Track};
use sinew_behavior::nodes::{action, delay, sequence};
use sinew_fluid::{Smoke, SmokeSettings};
use sinew_nav::{AgentDef, NavMesh, OccupantDef};
use sinew_physics::{BodyDef, CharacterDef, CharacterInput, JointDef, Shape, VehicleDef};
use sinew_world::placement::{PlacerSettings, PositionKind};
use sinew_world::streaming::{CellFault, CellKey, Window};
use sinew_world::{Catalog, Cell, Component, DVec3, Entity, EntityDef, Error, Physique, Pose};
use sinew_world::{Reference, Template, Transform, Vec3, World, WorldSettings};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Age(pub u32);

impl Component for Age {
    const NAME: &'static str = "age";
}

/// An entity with every component that it can have alone.
pub fn everything() -> EntityDef {
    let def = EntityDef::at([2.0, 1.0, 2.0])
        .with(Age(0))
        .with_body(physique(0))
        .with_collider(Shape::sphere(0.2));
    def.with_socket("hand", Transform::at(Vec3::Y))
        .with_behavior("ager")
        .with_agent(AgentDef::default())
        .with_occupant(OccupantDef::default())
        .with_emitter(Emitter::at(DVec3::ZERO).with_track(Track::new("hum")))
        .with_occluder(Occluder::cuboid([0.5; 3], Material::WOOD))
        .with_obstacle(sinew_fluid::Shape::sphere(0.4))
        .with_placer(PlacerSettings::default())
        .with_focus(true)
}

fn physique(which: u32) -> Physique {
    let cube = BodyDef::dynamic().with_collider(Shape::cuboid([0.4; 3]));
    match which {
        0 => cube.into(),
        1 => CharacterDef::capsule(0.3, 1.8).into(),
        2 => Physique::Vehicle(cube.with_mass(1_000.0), VehicleDef::default()),
        3 => BodyDef::kinematic()
            .with_collider(Shape::sphere(0.5))
            .into(),
        4 => BodyDef::fixed().with_collider(Shape::sphere(0.5)).into(),
        _ => cube.with_mass(f32::NAN).into(),
    }
}

pub static CATALOG: LazyLock<Arc<Catalog>> = LazyLock::new(|| {
    let mut catalog = Catalog::new();
    let leaves = catalog.component::<Age>().unwrap().leaves();
    leaves.action("age", |world, call| {
        world
            .get_mut::<Age>(Entity::from_bits(call.entity()))
            .map(|it| it.0 = it.0.wrapping_add(1))
            .is_some()
            .into()
    });
    catalog
        .add_tree("ager", sequence([delay(0.03), action("age")]))
        .unwrap();
    let rope = JointDef::rope([Vec3::ZERO; 2], 2.0).with_break_force(5e4);
    let family = Template::from(everything())
        .with_part(everything().with_parent(0, "hand"))
        .with_part(
            EntityDef::at([3.0, 1.0, 2.0])
                .with_body(physique(0))
                .with_joint([0, 2], rope),
        );
    catalog.add_template("family", family).unwrap();
    catalog.into()
});

fn cell(key: CellKey) -> Cell {
    let corner = DVec3::new(key.x.into(), 0.0, key.z.into()) * 8.0;
    let floor = BodyDef::fixed()
        .with_position(corner + DVec3::new(4.0, -1.0, 4.0))
        .with_collider(Shape::cuboid([4.0, 1.0, 4.0]));
    Cell::default().with_collision(floor).with_occluders(vec![
        Occluder::cuboid([0.1; 3], Material::STONE).with_position(corner),
    ])
}

/// It has every part, four cells, and a family.
pub fn world() -> World {
    let mut world = World::new(
        WorldSettings::default()
            .with_catalog(CATALOG.clone())
            .with_window(Window::new(8.0, 1).unwrap()),
    );
    let corners = [
        [0.0, 0.0, 0.0],
        [0.0, 0.0, 16.0],
        [16.0, 0.0, 16.0],
        [16.0, 0.0, 0.0],
    ];
    *world.navmesh_mut() = NavMesh::from_polygons(&corners, &[[0, 1, 2, 3]], &[]).unwrap();
    world.set_smoke(Some(Smoke::new(SmokeSettings::new([4; 3], 2.0)).unwrap()));
    for key in [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[x, z]| CellKey::new(x, z)) {
        world.load_cell(key, &cell(key)).unwrap();
    }
    world.add_sound_rule(Rule::stop("ping", "hum")).unwrap();
    world
        .spawn_named("family", Pose::at([4.0, 0.0, 4.0]))
        .unwrap();
    world
}

/// Takes one of ten kinds of component off an entity, or gives it that.
pub fn toggle(world: &mut World, entity: Entity, which: u32, is_given: bool) -> Result<(), Error> {
    let def = if is_given {
        everything()
    } else {
        EntityDef::default()
    };
    match which {
        0 => world.set_body(entity, def.body.as_ref()),
        1 => world.set_collider(entity, def.collider.as_ref()),
        2 => world.set_behavior(entity, def.behavior.as_deref()),
        3 => world.set_agent(entity, def.agent.as_ref()),
        4 => world.set_occupant(entity, def.occupant),
        5 => world.set_emitter(entity, def.emitter.as_ref()),
        6 => world.set_occluder(entity, def.occluder.as_ref()),
        7 => world.set_obstacle(entity, def.obstacle.as_ref()),
        8 => world.set_placer(entity, def.placer),
        _ => world.set_focus(entity, def.focus),
    }
}

/// Makes one call, as `pick` chooses by numbers below the one that it is given.
pub fn call(world: &mut World, pick: &mut dyn FnMut(u32) -> u32) -> Result<(), Error> {
    let mut entity = || {
        let (id, stale) = (pick(8), pick(12));
        let live = world.holder(id).map_or(0, Entity::incarnation);
        Entity::new(
            id,
            live.wrapping_add([1, u32::MAX].get(stale as usize).copied().unwrap_or(0)),
        )
    };
    let (first, second) = (entity(), entity());
    let mut number = || {
        [f64::NAN, 1e7, -1e9]
            .get(pick(90) as usize)
            .copied()
            .unwrap_or_else(|| f64::from(pick(64)) / 4.0)
    };
    let pose = Pose::at([number(), number() / 4.0, number()]);
    let (key, socket) = (
        CellKey::new(pick(3).cast_signed(), pick(2).cast_signed()),
        ["", "hand", "foot"][pick(3) as usize],
    );
    let mut name = |entity: Entity| {
        if pick(2) == 0 {
            Reference::Id(entity.id())
        } else {
            entity.into()
        }
    };
    let (child, parent, offset) = (
        name(first),
        name(second),
        Transform::at(pose.position.as_vec3() / 8.0),
    );
    match pick(27) {
        0 => world.spawn_as(
            first,
            &everything().with_pose(pose).with_body(physique(pick(6))),
        ),
        1 if world.len() < 8 => world.spawn_named("family", pose).map(drop),
        2 => world.despawn(first),
        3 => world.despawn_family(first),
        4..=6 => world.attach(child, parent, socket, offset).map(drop),
        7 => world.set_children(
            parent,
            &[
                (child, socket, offset),
                (Reference::Id(pick(8)), "", offset),
            ],
        ),
        8 => world.detach(first),
        9 => world.set_hidden(first, pick(3) == 0),
        10 => world.set_pose(first, pose),
        11 => world.move_to(first, pose),
        12 => world.set_socket(first, socket, offset),
        13 => toggle(world, first, pick(10), pick(2) == 0),
        14 => world.set_body(first, Some(&physique(pick(6)))),
        15 => world.set_joint(
            first,
            Some((
                [second, world.holder(pick(8)).unwrap_or(first)],
                &JointDef::rope([Vec3::ZERO; 2], 30.0),
            )),
        ),
        16 => world.load_cell(key, &cell(key)),
        17 => {
            if pick(2) == 0 {
                world.unload_cell(key);
            } else {
                world.fail_cell(key, CellFault::Missing);
            }
            Ok(())
        }
        18 => world.order_position(
            first,
            [
                PositionKind::Ordinary,
                PositionKind::Teleport,
                PositionKind::Forced,
            ][pick(3) as usize],
            pose,
        ),
        19 => world.set_goal(first, Some(pose.position)),
        20 => world.set_character_input(first, CharacterInput::walk(offset.translation)),
        21 => world.send(Some(second), first, "ping"),
        22 => world.start_track(first, "hum", pose.position.x as f32),
        23 => world.set_grid_position(first, [pose.position.x, pose.position.z]),
        _ => world.step(1.0 / 60.0),
    }
}
