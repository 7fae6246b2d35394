//! The sample game: baking its level, a match with every part, each client's prediction, a saved world and
//! a replay.

use std::error::Error;

use sinew_math::Pose;
use sinew_replicate::{ClientConfig, Server};
use sinew_samples::game::{Bot, Game, Level, Match, server_config};
use sinew_samples::multiplayer::Party;
use sinew_state::StateHasher;
use sinew_world::World;
use sinew_world::network::Order;
use sinew_world::placement::PositionKind;

/// Beside a crate, the car, a door and a guard.
const SPOTS: [[f64; 3]; 4] = [
    [-1.9, 0.0, -7.2],
    [11.5, 0.0, 3.5],
    [-13.0, 0.0, -11.2],
    [0.0, 0.0, 14.0],
];

pub fn hash(jobs: &dyn sinew_jobs::Jobs) -> Result<u64, Box<dyn Error>> {
    let level = Level::village()?;
    let server = Server::new(
        server_config().with_records(true),
        Game::start(&level),
        level.name().as_bytes(),
    )?;
    let (mut party, mut bots, mut hasher) = (
        Party::new(server, 3)?,
        [0, 1, 2, 3].map(Bot::new),
        StateHasher::new(),
    );
    party.set_network(50, 10, 0.05)?;
    (0..4).try_for_each(|id| party.join_with(id, ClientConfig::default(), Game::start(&level)))?;
    for tick in 0..300 {
        for (id, spot) in (0..).zip(SPOTS) {
            let player = party.server.owned_by(id).next();
            match (tick, id, player) {
                (40, _, Some(player)) => party
                    .server
                    .act(player, &Order::new(PositionKind::Forced, Pose::at(spot)))?,
                (45, _, Some(player)) => party.server.act(player, &sinew_samples::game::Use)?,
                (150, 0, Some(player)) => party.server.act(
                    player,
                    &Order::new(PositionKind::Teleport, Pose::at([-13.0, 0.0, 6.0])),
                )?,
                _ => {}
            }
        }
        Match::stream(&mut party.server);
        party.step();
        for (guest, bot) in party.guests.iter_mut().zip(&mut bots).filter(|_| tick > 50) {
            bot.play(&mut guest.client);
            hasher.write(guest.client.simulation().world().hash());
        }
    }
    let file = party.server.simulation().world().save()?;
    hasher.write_bytes(&file);
    let mut world = World::load(&file, level.catalog().clone())?;
    (0..20).try_for_each(|_| world.step_with(sinew_samples::STEP, jobs))?;
    hasher.write(world.hash());
    let recording = party.server.recording().ok_or("nothing was recorded")?;
    hasher.write(recording.replay(Game::start(&level), |_, _| {})?.hash);
    Ok(hasher.finish())
}
