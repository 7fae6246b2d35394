//! Characters and vehicles rewind, save, refuse what is wrong, and make no garbage.

use allocation_counter::measure;
use sinew_physics::math::{Draw, Line};
use sinew_physics::{
    BodyDef, BodyId, BodyKind, CharacterDef, CharacterInput, ColliderDef, ColliderId, Error,
    Movement, Pose, Shape, Snapshot, Template, Transform, VehicleDef, VehicleInput, World,
};
use sinew_state::FileFormat;

use crate::scenes::{body, hashes, run, terrain};
use crate::stage::{Stage, car, floor, walker};

const PUSHER: BodyId = BodyId::new(20, 0);
const CAR: BodyId = BodyId::new(30, 0);

/// Characters push crates, ride and rest on rough ground, and a car runs among them.
fn yard(reversed: bool) -> World {
    let mut world = World::new();
    let mut indices: Vec<u32> = (0..=30).collect();
    if reversed {
        indices.reverse();
    }
    for index in indices {
        let (id, n) = (BodyId::new(index, 0), f64::from(index));
        match index {
            0 => world.add_body_with_id(
                id,
                &BodyDef::fixed().with_collider(terrain(40, 1.0, |x, z| 0.03 * libm::sinf(x + z))),
            ),
            1..=8 => world.add_body_with_id(
                id,
                &body([0.9 * n, 0.5, 0.1], Shape::cuboid([0.4; 3])).with_mass(8.0),
            ),
            9 => world.add_body_with_id(
                id,
                &body([0.0, 0.2, 4.0], Shape::cuboid([3.0, 0.1, 1.0])).with_mass(60.0),
            ),
            20 => world
                .add_character_with_id(id, &walker([1.5, 0.0, 0.0]).with_position([0.0, 0.1, 0.0])),
            21..=25 => world.add_character_with_id(
                id,
                &walker([23.0 - index as f32, 0.0, 0.0]).with_position([n - 23.0, 0.4, 4.0]),
            ),
            26 => {
                world.add_character_with_id(id, &walker([0.0; 3]).with_position([-9.0, 0.1, 9.0]))
            }
            30 => {
                let template =
                    Template::car(VehicleDef::default().with_input(VehicleInput::drive(0.6, 0.0)));
                world.spawn_with_ids(
                    &template,
                    Pose::at([0.0, 0.6, -6.0]),
                    &sinew_physics::Spawned::new([id], []),
                )
            }
            _ => Ok(()),
        }
        .unwrap();
    }
    world
}

/// What the host does before the step from this tick.
fn play(world: &mut World, until: u64) -> Vec<u64> {
    let mut hashes = Vec::new();
    while world.tick() < until {
        match world.tick() {
            97 => drop(
                world
                    .add_character(&walker([-1.0, 0.0, 0.0]).with_position([9.0, 1.0, 1.0]))
                    .unwrap(),
            ),
            102 => world.remove_body(BodyId::new(3, 0)).unwrap(),
            105 => world
                .set_character_input(
                    PUSHER,
                    CharacterInput::walk([2.0, 0.0, 0.2]).with_crouch(true),
                )
                .unwrap(),
            108 => world.remove_body(BodyId::new(22, 0)).unwrap(),
            110 => world
                .set_vehicle(
                    CAR,
                    &VehicleDef::car(1.8, 2.8).with_input(VehicleInput::drive(1.0, 0.5)),
                )
                .unwrap(),
            115 => world.set_mass(BodyId::new(2, 0), 30.0).unwrap(),
            _ => {}
        }
        run(world, 1);
        world.validate().unwrap();
        hashes.push(world.hash());
    }
    hashes
}

#[test]
fn rewinds_across_edits_while_a_character_pushes_crates_give_the_straight_run() {
    let straight = play(&mut yard(false), 200);
    let mut world = yard(false);
    let snapshots = [95, 100].map(|tick| {
        play(&mut world, tick);
        world.snapshot()
    });
    assert!(
        world
            .events()
            .bumps()
            .iter()
            .any(|bump| bump.character == PUSHER
                && world.body(bump.other.body()).unwrap().velocity().x > 0.1)
    );
    play(&mut world, 130);
    for snapshot in snapshots.iter().rev() {
        world.restore(snapshot);
        assert_eq!(play(&mut world, 200), straight[snapshot.tick() as usize..]);
    }
}

#[test]
fn another_order_of_creation_and_a_saved_file_give_the_same_bits() {
    let (straight, mut world) = (play(&mut yard(false), 200), yard(true));
    assert_eq!(play(&mut world, 112), straight[..112]);
    assert_eq!(
        play(&mut World::load(&world.save().unwrap()).unwrap(), 200),
        straight[112..]
    );
}

#[test]
fn the_hash_sees_wishes() {
    let mut world = yard(false);
    let before = world.hash();
    world
        .set_character_input(PUSHER, CharacterInput::default())
        .unwrap();
    let between = world.hash();
    world
        .set_vehicle_input(CAR, VehicleInput::default())
        .unwrap();
    assert!(before != between && between != world.hash());
}

#[test]
fn steps_wishes_and_rewinds_allocate_nothing_once_warm() {
    let (mut world, mut snapshot) = (yard(false), Snapshot::default());
    let start = world.snapshot();
    let mut play = || {
        world.restore(&start);
        for tick in 0..200 {
            world
                .set_character_input(
                    PUSHER,
                    CharacterInput::walk([2.0, 0.0, 0.0]).with_crouch(tick % 20 < 9),
                )
                .unwrap();
            world
                .set_vehicle_input(CAR, VehicleInput::drive(1.0, tick as f32 / 999.0))
                .unwrap();
            run(&mut world, 1);
            world.snapshot_into(&mut snapshot);
            world.restore(&snapshot);
        }
    };
    play();
    assert_eq!(measure(play).count_total, 0);
}

#[test]
fn bad_values_wrong_ids_and_edits_to_a_characters_body_change_nothing() {
    let mut world = yard(false);
    run(&mut world, 10);
    let (before, own, stale) = (
        world.save().unwrap(),
        ColliderId::new(PUSHER, 0),
        BodyId::new(20, 1),
    );
    let ball = ColliderDef::new(Shape::sphere(0.2));
    for refused in [
        world.set_kind(PUSHER, BodyKind::Dynamic),
        world.set_velocity(PUSHER, [1.0; 3]),
        world.set_target(PUSHER, Pose::IDENTITY),
        world.set_vehicle(PUSHER, &VehicleDef::default()),
        world.add_collider(PUSHER, &ball).map(drop),
        world.set_collider(own, &ball),
        world.remove_collider(own),
        world.move_collider(own, CAR, Transform::IDENTITY).map(drop),
    ] {
        assert_eq!(refused, Err(Error::CharacterBody));
    }
    assert_eq!(
        world.set_character_input(CAR, CharacterInput::default()),
        Err(Error::NotCharacter(CAR))
    );
    assert_eq!(
        world.set_vehicle_input(PUSHER, VehicleInput::default()),
        Err(Error::NotVehicle(PUSHER))
    );
    assert!(matches!(
        world.set_character_velocity(stale, [0.0; 3]),
        Err(Error::Body(_))
    ));
    for refused in [
        world.set_character_input(PUSHER, CharacterInput::walk([f32::NAN; 3])),
        world.set_character_input(PUSHER, CharacterInput::default().with_jump(-1.0)),
        world.set_character_movement(PUSHER, Movement::default().with_skin(0.0)),
        world
            .add_character(&CharacterDef::capsule(0.5, 0.9))
            .map(drop),
        world.add_character(&CharacterDef::spheres([])).map(drop),
        world
            .add_character(&CharacterDef::default().with_position([f64::NAN; 3]))
            .map(drop),
        world.set_vehicle_input(CAR, VehicleInput::drive(1.5, 0.0)),
        world.set_vehicle_input(CAR, VehicleInput::default().with_gear(6)),
        world.set_vehicle(CAR, &VehicleDef::new([])),
        world.set_vehicle(
            CAR,
            &VehicleDef::default()
                .with_anti_roll_bars([sinew_physics::AntiRollBar::new([0, 4], 1.0)]),
        ),
    ] {
        assert!(matches!(refused, Err(Error::Range(_))), "{refused:?}");
    }
    assert_eq!(world.save().unwrap(), before);

    world
        .add_collider(PUSHER, &ColliderDef::sensor(Shape::sphere(2.0)))
        .unwrap();
    world.set_kind(CAR, BodyKind::Static).unwrap();
    hashes(&mut world, 2);
    for id in [PUSHER, CAR] {
        world.remove_body(id).unwrap();
        world.add_body_with_id(id, &BodyDef::kinematic()).unwrap();
        assert!(world.character(id).is_err() && world.vehicle(id).is_err());
    }
    world.validate().unwrap();
}

#[test]
fn a_saved_world_that_lies_about_them_is_refused_or_runs() {
    let (mut world, _) = car(VehicleDef::default().with_input(VehicleInput::drive(1.0, 0.3)));
    world
        .add_character(&walker([1.0, 0.0, 0.0]).with_position([3.0, 0.0, 0.0]))
        .unwrap();
    run(&mut world, 20);
    let (bytes, format) = (world.save().unwrap(), FileFormat::new("", *b"SINEWPHY", 1));
    let payload = format.open(&bytes).unwrap().1;
    for (index, flip) in
        (0..payload.len()).flat_map(|index| [1, 0x40, 0x7f, 0xff].map(|flip| (index, flip)))
    {
        let mut payload = payload.to_vec();
        payload[index] ^= flip;
        if let Ok(mut world) = World::load(&format.wrap(&payload)) {
            run(&mut world, 3);
            world
                .validate()
                .unwrap_or_else(|error| panic!("byte {index}: {error}"));
        }
    }
}

#[test]
fn wheels_and_footholds_are_drawn() {
    let lines = |world: &World| {
        let mut lines = Vec::<Line>::new();
        world.draw(&mut lines);
        lines
    };
    let (mut world, id) = car(VehicleDef::default());
    run(&mut world, 1);
    let hub = world
        .vehicle(id)
        .unwrap()
        .wheels()
        .next()
        .unwrap()
        .pose()
        .position;
    assert!(
        lines(&world)
            .iter()
            .any(|line| line.from.distance(hub) < 1e-6)
    );
    let mut stage = Stage::new(&[floor()], &walker([0.0; 3]));
    stage.run(5);
    assert!(
        lines(&stage.world)
            .iter()
            .any(|line| line.from.length() < 1e-3 && line.to.y > 0.29)
    );
}
