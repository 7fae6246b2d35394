//! The commands that have bots play the sample game in this process, and the levels that it is played on.

mod level;
mod play;
mod sight;
mod soak;
mod troupe;

pub use level::{load_level, load_level_and_inputs};
pub use play::{Play, play};
pub use soak::{Soak, soak};
pub use troupe::Troupe;

/// Fails if a game has ever had an error, or its world is not sound.
fn check(game: &sinew_samples::game::Match) -> anyhow::Result<()> {
    let error = game.last_error().cloned().or(game.world().validate().err());
    error.map_or(Ok(()), |error| {
        Err(anyhow::anyhow!("the game failed: {error}"))
    })
}
