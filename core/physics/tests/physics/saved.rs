//! Saved worlds.

use sinew_physics::{BodyDef, Error, FileError, World};
use sinew_state::FileFormat;

use crate::scenes::{cube, hashes, jumble, run, terrain, world_of};

#[test]
fn a_falling_pile_with_islands_asleep_goes_on_from_a_file_as_the_run_that_never_stopped() {
    let (mut world, ids) = world_of(&jumble(150));
    run(&mut world, 70);
    world.remove_body(ids[80]).unwrap();
    let counts = world.counts();
    assert!(counts.awake_bodies > 100 && counts.awake_bodies < counts.bodies - 50);

    let bytes = world.save().unwrap();
    let mut loaded = World::load(&bytes).unwrap();
    assert_eq!(
        (loaded.hash(), loaded.save().unwrap()),
        (world.hash(), bytes)
    );
    assert!(loaded.body(ids[80]).is_err());
    let [straight, resumed] = [&mut world, &mut loaded].map(|world| {
        (
            world.add_body(&cube([0.0, 9.0, 0.0])).unwrap(),
            hashes(world, 300),
        )
    });
    assert_eq!(straight, resumed);
}

#[test]
fn a_mesh_is_saved_once_however_many_colliders_have_it() {
    let tile = BodyDef::fixed().with_collider(terrain(40, 1.0, |x, z| x * z));
    let size = |count| world_of(&vec![tile.clone(); count]).0.save().unwrap().len();
    assert!(size(20) < size(1) * 3 / 2);
}

#[test]
fn a_file_that_is_not_whole_is_refused_and_one_that_lies_never_panics() {
    let (mut world, _) = world_of(&jumble(10)[1..8]);
    run(&mut world, 40);
    let bytes = world.save().unwrap();
    assert!(World::recognizes(&bytes) && !World::recognizes(b"{}"));
    assert!(matches!(
        World::load(b"{}"),
        Err(Error::File(FileError::Kind(_)))
    ));
    assert!(matches!(
        World::load(&bytes[..bytes.len() - 1]),
        Err(Error::File(FileError::Length { .. }))
    ));

    let format = FileFormat::new("", *b"SINEWPHY", 1);
    let (payload, mut refused) = (format.open(&bytes).unwrap().1, 0);
    for (index, flip) in (0..payload.len()).flat_map(|index| [(index, 1), (index, 0x7f)]) {
        let mut payload = payload.to_vec();
        payload[index] ^= flip;
        match World::load(&format.wrap(&payload)) {
            Ok(mut world) => {
                run(&mut world, 2);
                world
                    .validate()
                    .unwrap_or_else(|error| panic!("byte {index}: {error}"));
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > payload.len() / 4);
}
