//! Snapshots, hashes and saved files of the whole world, and that nothing is left behind.

use sinew_math::Random;
use sinew_world::{Catalog, EntityDef, Error, Pose, Snapshot, Template, World};

use crate::calls::{self, Age, CATALOG};
use crate::{STEP, run};

fn play(world: &mut World, seed: u64, calls: u32) -> u64 {
    let mut random = Random::new(seed);
    for place in 0..calls {
        let before = world.hash();
        if let Err(error) = calls::call(world, &mut |bound| random.below(bound)) {
            assert_eq!(
                world.hash(),
                before,
                "call {place} of seed {seed} was refused, and changed the world: {error}"
            );
        }
        assert_eq!(
            world.validate(),
            Ok(()),
            "after call {place} of seed {seed}"
        );
    }
    world.hash()
}

#[test]
fn after_any_calls_a_snapshot_and_a_saved_file_go_on_to_the_same_bits() {
    let (mut snapshot, mut other) = (Snapshot::default(), World::default());
    for seed in 0..150 {
        let mut world = calls::world();
        let middle = play(&mut world, seed, 80);
        world.snapshot_into(&mut snapshot);
        let mut loaded = World::load(&world.save().unwrap(), CATALOG.clone()).unwrap();
        assert_eq!(loaded.hash(), middle, "seed {seed}");
        let end = play(&mut world, seed + 1_000, 80);
        world.restore(&snapshot);
        other.restore(&snapshot);
        for world in [&mut world, &mut other, &mut loaded] {
            assert_eq!(play(world, seed + 1_000, 80), end, "seed {seed}");
        }
    }
}

fn held(world: &World) -> [usize; 9] {
    let counts = world.physics().counts();
    [
        counts.bodies,
        counts.colliders,
        counts.joints,
        world.agents().unwrap().iter().count(),
        world.crowd().agents().count(),
        world.acoustics().occluders().count(),
        world.smoke().unwrap().solids().count(),
        world.foci().count(),
        (0..256)
            .map(|it| world.entities_at([it % 16, it / 16]).count())
            .sum(),
    ]
}

#[test]
fn components_and_entities_that_are_removed_in_any_order_leave_nothing_behind() {
    for seed in 0..100 {
        let (mut world, mut random) = (calls::world(), Random::new(seed));
        run(&mut world, 3);
        assert_eq!(held(&world), [6, 8, 1, 2, 1, 6, 2, 2, 1]);
        // An eleventh step of each entity despawns it, or else takes off only its joint.
        let mut steps: Vec<_> = world
            .entities()
            .flat_map(|it| (0..11).map(move |which| (it, which)))
            .collect();
        while !steps.is_empty() {
            match steps.swap_remove(random.below(steps.len() as u32) as usize) {
                (entity, _) if !world.contains(entity) => Ok(()),
                (entity, 10) if seed % 2 == 0 => world.despawn(entity),
                (entity, 10) => world.set_joint(entity, None),
                (entity, which) => calls::toggle(&mut world, entity, which, false),
            }
            .unwrap();
            run(&mut world, random.below(2));
        }
        // What is left is the four cells'.
        assert_eq!(held(&world), [4, 4, 0, 0, 0, 4, 0, 0, 0], "seed {seed}");
        assert!(
            world
                .entities()
                .all(|it| world.emitter(it).is_none() && world.placer(it).is_none())
        );
    }
}

#[test]
fn the_hash_covers_every_kind_of_component() {
    let mut hashes = std::collections::BTreeSet::from([calls::world().hash()]);
    for which in 0..11 {
        let mut world = calls::world();
        let entity = world.holder(1).unwrap();
        if which < 10 {
            calls::toggle(&mut world, entity, which, false)
        } else {
            world.insert(entity, Age(9))
        }
        .unwrap();
        assert!(hashes.insert(world.hash()), "{which}");
    }
}

#[test]
fn a_step_a_snapshot_and_a_restore_allocate_nothing_after_their_peak() {
    let (mut world, mut snapshots) = (calls::world(), [(); 2].map(|()| Box::<Snapshot>::default()));
    let walker = world
        .spawn(
            &calls::everything()
                .with_body(sinew_physics::CharacterDef::default())
                .with_pose(Pose::at([10.0, 0.0, 10.0])),
        )
        .unwrap();
    world
        .set_goal(walker, Some([4.0, 0.0, 12.0].into()))
        .unwrap();
    world.snapshot_into(&mut snapshots[0]);
    let mut round = || {
        world.restore(&snapshots[0]);
        for _ in 0..90 {
            world.send(None, walker, "ping").unwrap();
            world.step(STEP).unwrap();
            world.snapshot_into(&mut snapshots[1]);
            std::hint::black_box(world.hash());
        }
    };
    (0..3).for_each(|_| round());
    assert_eq!(allocation_counter::measure(round).count_total, 0);
}

#[test]
fn a_kept_world_and_a_kept_template_open_whole() {
    let world = World::load(include_bytes!("kept/world_v1.bin"), CATALOG.clone()).unwrap();
    assert_eq!(
        (world.tick(), held(&world)),
        (10, [6, 8, 1, 2, 1, 6, 2, 2, 1])
    );
    let [root, child] = [0, 1].map(|id| world.holder(id).unwrap());
    assert_eq!(
        (crate::parent(&world, child), world.get(root)),
        (Some(root), Some(&Age(5)))
    );

    let template = Template::load(include_bytes!("kept/template_v1.bin")).unwrap();
    let json = |template: &Template| serde_json::to_string(template).unwrap();
    assert_eq!(json(&template), json(CATALOG.template("family").unwrap()));
}

#[test]
fn a_file_opens_with_a_catalog_that_has_grown_and_names_what_another_lacks() {
    let catalog = |names: &[&str]| {
        let mut catalog = Catalog::new();
        for name in names {
            catalog.add_template(name, EntityDef::default()).unwrap();
        }
        catalog
    };
    let mut world =
        World::new(sinew_world::WorldSettings::default().with_catalog(catalog(&["rock"])));
    let (rock, file) = (
        world.spawn_named("rock", Pose::IDENTITY).unwrap()[0],
        world.save().unwrap(),
    );
    let grown = World::load(&file, catalog(&["tree", "rock"])).unwrap();
    assert_eq!(
        grown.catalog().part(grown.kind(rock).unwrap()).unwrap().0,
        "rock"
    );
    assert_eq!(
        World::load(&file, catalog(&["tree"]))
            .unwrap_err()
            .to_string(),
        r#"there is no template named "rock""#
    );
    assert!(matches!(
        World::load(&file[..file.len() - 1], catalog(&[])),
        Err(Error::File(_))
    ));
}
