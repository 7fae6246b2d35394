//! Why a planner refused a call.

use sinew_state::{FileError, LimitError, RangeError};

use crate::{MAX_COORDINATE, MAX_COST, MAX_PLAYERS, MAX_VALUE};

/// Why a planner refused a call. Stops, bids and players count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A count is above its limit.
    #[error(transparent)]
    OverLimit(#[from] LimitError),
    /// A number is NaN, or out of its range.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// A game has no players, or too many.
    #[error("the game has {0} players, and must have 1 to {MAX_PLAYERS}")]
    Players(usize),
    /// It is the turn of a player that the game does not have.
    #[error("it is player {player}'s turn, in a game of {players} players")]
    Turn {
        /// What [`Game::player`](crate::Game::player) gave.
        player: usize,
        /// How many players there are.
        players: usize,
    },
    /// A reward is NaN, or not from 0 to 1.
    #[error("player {player}'s reward is {reward}, and must be from 0 to 1")]
    Reward {
        /// Whose it is.
        player: usize,
        /// What [`Game::reward`](crate::Game::reward) gave.
        reward: f32,
    },
    /// A move is not among those that the position has.
    #[error("the move is not one of the position's")]
    IllegalMove,
    /// A saved search has moves other than those that the game now gives.
    #[error("the saved search does not fit the rules of this game")]
    OtherRules,
    /// A bid's value is NaN, negative or too high.
    #[error("bid {bid} has the value {value}, which must be from 0 to {MAX_VALUE:e}")]
    Value {
        /// How many bids came before it.
        bid: usize,
        /// Its value.
        value: f64,
    },
    /// A cost is NaN, negative or too high.
    #[error("the cost from stop {from} to stop {to} is {cost}, and must be from 0 to {MAX_COST:e}")]
    Cost {
        /// The stop that is left.
        from: usize,
        /// The stop that is reached.
        to: usize,
        /// The cost.
        cost: f64,
    },
    /// This stop's position is NaN or too far out.
    #[error("stop {0} must have finite coordinates, of at most {MAX_COORDINATE:e}")]
    Point(usize),
    /// An order repeats this stop or leaves it out, or there is no such stop.
    #[error("an order must have every stop once, and this one is wrong about stop {0}")]
    Order(usize),
    /// A saved file was refused.
    #[error(transparent)]
    File(#[from] FileError),
}

pub(crate) fn check_count(count: usize, limit: usize, what: &'static str) -> Result<(), Error> {
    Ok(LimitError::check(what, count, limit)?)
}

/// Refuses a saved file unless something that its writer ensures `holds`.
pub(crate) fn check_saved(holds: bool) -> Result<(), Error> {
    holds.then_some(()).ok_or(FileError::Contents.into())
}
