//! Saving a match, and playing it again.

use sinew_replicate::{ClientConfig, Recording, ReplayError, ServerConfig};
use sinew_state::{FileError, laws};

use crate::toy::{Fire, Pair, Pay, Push, Toy};
use crate::{level, own};

const KEPT: &[u8] = include_bytes!("kept/recording_v1.bin");

/// It has every kind of entry. The payment is in tick 41.
pub fn recording() -> Recording {
    let config = ServerConfig::default()
        .with_records(true)
        .with_rewind_window(2);
    let mut pair = Pair::new(config, ClientConfig::default(), level(2, 1));
    pair.run(30);
    let thing = own(&pair.server, 1);
    pair.client.set_input(thing, &Push { speed: 1.0 }).unwrap();
    pair.client.act(thing, &Fire {}).unwrap();
    pair.run(10);
    pair.server
        .act(
            thing,
            &Pay {
                coins: 4,
                friend: Some(thing),
            },
        )
        .unwrap();
    (0..70).for_each(|_| pair.server.step(&mut pair.down));
    pair.server.handle(
        1,
        sinew_replicate::link::Event::Disconnected(sinew_replicate::link::Reason::TimedOut),
    );
    pair.server.step(&mut pair.down);
    pair.server.recording().unwrap().clone()
}

#[test]
fn a_replay_that_goes_astray_names_the_first_tick_and_part() {
    let mut toy = Toy::default();
    toy.cheats_from = Some(5);
    let Err(ReplayError::Differs { tick, part, .. }) = recording().replay(toy, |_, _| {}) else {
        panic!("it must differ")
    };
    assert_eq!((tick, &*part), (41, "Purse"));
}

#[test]
fn a_recording_keeps_the_laws_of_saved_types() {
    let config = ServerConfig::default().with_records(true);
    let empty = Pair::new(config, ClientConfig::default(), level(0, 0)).server;
    let values = [recording(), empty.recording().unwrap().clone()];
    laws::check_round_trips(&values);
    laws::check_hashes(&values);
    assert_eq!(
        Recording::load(&values[0].save().unwrap()).as_ref(),
        Ok(&values[0])
    );
}

#[test]
fn the_first_version_still_replays_and_a_damaged_file_is_refused() {
    let (kept, mut ticks) = (Recording::load(KEPT).unwrap(), 0);
    let toy = kept
        .replay(Toy::default(), |tick, _| ticks = tick)
        .unwrap()
        .simulation;
    assert_eq!(
        (ticks, toy.things.len(), toy.things[2].1.purse.coins),
        (111, 4, 4)
    );
    let mut damaged = KEPT.to_vec();
    damaged[60] ^= 1;
    assert_eq!(Recording::load(&damaged), Err(FileError::Checksum));
}
