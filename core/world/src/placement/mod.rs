//! Server positions for a player that moves itself: ordinary, teleport and forced, with a leash.
//!
//! A [`Placer`] is one player's state machine. Give it each [`ServerPosition`] and each tick, and
//! it acts on the body through a [`Host`]. It knows no entities, physics or screen, so a client, a
//! bot and a server share it. It is `Copy`, reads no clock and never allocates.
//!
//! Each accepted position advances a version, and one rule decides the rest:
//!
//! - A player has one *placement* at most, stamped with the version that began it.
//! - A forced position or a teleport begins one. It waits until there is collision where it goes.
//! - A placement whose stamp is no longer the version ends, and is never begun again.
//! - Every placement is acknowledged once, as it ends, whether or not the body moved.
//!
//! Nothing counts time or attempts: a placement waits for as long as its collision is on its way.
//!
//! ```
//! use sinew_math::{DVec3, Pose};
//! use sinew_world::placement::{Collision, Host, Placer, PositionKind, Report, ServerPosition};
//!
//! #[derive(Default)]
//! struct Bot {
//!     pose: Pose,
//!     loaded_round: DVec3,
//!     sent: Vec<Report>,
//! }
//!
//! impl Host for Bot {
//!     fn pose(&self) -> Option<Pose> {
//!         Some(self.pose)
//!     }
//!     fn collision(&self, point: DVec3) -> Collision {
//!         let near = point.distance(self.loaded_round) < 192.0;
//!         if near { Collision::Ready } else { Collision::Coming }
//!     }
//!     fn place(&mut self, pose: Pose) -> bool {
//!         self.pose = pose;
//!         true
//!     }
//!     fn shift(&mut self, offset: DVec3) {
//!         self.pose.position += offset;
//!     }
//!     fn report(&mut self, report: Report) {
//!         self.sent.push(report);
//!     }
//! }
//!
//! let (mut placer, mut bot) = (Placer::default(), Bot::default());
//! let far = Pose::at([5_000.0, 0.0, 0.0]);
//! let position = ServerPosition::new(placer.next_sequence(), PositionKind::Forced, far);
//! placer.receive(position, &mut bot)?;
//! assert_eq!(placer.focus(), Some(far.position));
//!
//! bot.loaded_round = far.position; // The cells arrive.
//! placer.step(1.0 / 60.0, &mut bot)?;
//! assert!(bot.pose == far && placer.is_idle());
//! assert!(bot.sent.len() == 1 && bot.sent[0].acknowledgement.is_some());
//! # Ok::<(), sinew_world::placement::PlacementError>(())
//! ```

mod error;
mod host;
mod message;
mod notices;
mod placer;
mod settings;
mod tether;

#[cfg(feature = "entities")]
pub(crate) use error::checked;
pub use error::{MAX_COORDINATE, MAX_TICK, PlacementError};
pub use host::{Collision, Host};
pub use message::{Acknowledgement, Outcome, PositionKind, Report, ServerPosition};
pub use notices::{MAX_NOTICES, Notice};
pub use placer::{Placer, Received};
pub use settings::PlacerSettings;
