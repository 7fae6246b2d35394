//! The sample game, which uses every part through the public API of `sinew-world`.
//!
//! Players walk a streamed village, push, carry and throw crates, open doors, drive a car, and step through a
//! portal to an island 100 km away. Guards patrol, and chase what they hear. Read `rules.rs` first.
//!
//! ```
//! use sinew_replicate::{ClientConfig, Server};
//! use sinew_samples::game::{Bot, Game, Level, Match, server_config};
//! use sinew_samples::multiplayer::Party;
//!
//! let level = Level::village()?;
//! let server = Server::new(server_config(), Game::start(&level), level.name().as_bytes())?;
//! let (mut party, mut bot) = (Party::new(server, 0)?, Bot::new(1));
//! party.join_with(1, ClientConfig::default(), Game::start(&level))?;
//! for _ in 0..60 {
//!     Match::stream(&mut party.server);
//!     party.step();
//!     bot.play(&mut party.guests[0].client);
//! }
//! assert_eq!(party.guests[0].client.owned().count(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bot;
mod guards;
mod level;
mod messages;
mod rules;
mod senses;
mod things;
mod village;

use sinew_replicate::{Client, NetId, Server, ServerConfig, Sight};
use sinew_world::network::{Attached, Body, Hidden, Networked};

pub use bot::Bot;
pub use level::{Level, Mark, Plan};
pub use messages::{Caught, Controls, Curfew, Throw, Use};
pub use rules::Game;
pub use senses::Senses;
pub use things::{Stuff, Thing};

/// The game as a server and its clients run it.
pub type Match = Networked<Game>;

/// Metres within which an entity comes into a client's scope, and beyond which it leaves.
const SIGHT: [f64; 2] = [40.0, 46.0];

/// What the game needs of a server.
pub fn server_config() -> ServerConfig {
    ServerConfig::default().with_sight(Some(Sight::new(SIGHT[0], SIGHT[1])))
}

/// The first entity of which a client has something else than its server: one that it should have and
/// lacks, one that is gone, or one whose pose, parent, hiding or count differs. All must have come to rest.
pub fn disagreement(server: &Server<Match>, client: &Client<Match>) -> Option<NetId> {
    let place = |entity| server.get::<Body>(entity).map(|it| it.pose().position);
    let eye = client.owned().next().and_then(place);
    let is_due = |entity| {
        let root = server
            .simulation()
            .world()
            .root(sinew_world::Entity::from(entity));
        eye.zip(place(root.into()))
            .is_some_and(|(eye, place)| eye.distance(place) < SIGHT[0] - 2.0)
    };
    let is_same = |&entity: &NetId| {
        let bodies = client.shown::<Body>(entity).zip(server.get::<Body>(entity));
        let parents = [client.shown::<Attached>(entity), server.get(entity)];
        bodies
            .map(|(shown, own)| own.pose().inverse_mul(&shown.pose()))
            .is_some_and(|it| {
                it.translation.length() < 0.01 && it.rotation.to_scaled_axis().length() < 0.02
            })
            && parents[0].as_ref().map(|it| it.parent) == parents[1].as_ref().map(|it| it.parent)
            && client.shown::<Hidden>(entity) == server.get(entity)
            && client.shown::<Caught>(entity) == server.get(entity)
    };
    client
        .entities()
        .chain(server.entities().filter(|&it| is_due(it)))
        .find(|it| !is_same(it))
}
