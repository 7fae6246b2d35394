//! Keeps the cells of a large world loaded, in a window round each focus.
//!
//! A [`Streamer`] decides which cells are needed and asks a [`CellSource`] for them. What a cell holds is
//! up to you.
//!
//! ```
//! use std::task::Poll;
//! use sinew_world::streaming::{CellFault, CellKey, Streamer, Window};
//!
//! let mut disk = |key: CellKey| Poll::Ready(if key.x < 0 { Err(CellFault::Missing) } else { Ok(key.z) });
//! let mut streamer = Streamer::new(Window::default());
//! streamer.update([[10.0, 0.0, 10.0]], &mut disk);
//! assert_eq!(streamer.get(CellKey::new(1, -1)), Some(Poll::Ready(Ok(&-1))));
//! assert_eq!(streamer.get(CellKey::new(-1, 0)), Some(Poll::Ready(Err(CellFault::Missing))));
//! assert_eq!(streamer.get(CellKey::new(2, 0)), None);
//! ```

mod streamer;
mod window;

use core::task::Poll;

use serde::{Deserialize, Serialize};

pub use streamer::{Change, Streamer};
pub use window::{CellKey, Window, WindowError};

/// Why a cell did not come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum CellFault {
    /// The world has no cell there.
    #[error("there is no such cell")]
    Missing,
    /// It could not be fetched or read.
    #[error("the cell could not be read")]
    Unreadable,
    /// It came, and what it holds was refused.
    #[error("what the cell holds was refused")]
    Refused,
}

/// Where cells come from: a disk, a network, a generator. A closure will do.
pub trait CellSource<C> {
    /// Asks for a cell. The first call begins to load it, and there is one in each update until it is
    /// ready or [cancelled](Self::cancel).
    fn poll(&mut self, key: CellKey) -> Poll<Result<C, CellFault>>;

    /// A cell that was not ready is no longer needed.
    fn cancel(&mut self, _key: CellKey) {}

    /// Gives a cell now, however long that takes. A replay needs each in the tick in which it first came.
    /// By default it polls in a loop, so replace it if loading needs this thread.
    ///
    /// # Errors
    ///
    /// If the cell does not come.
    fn wait(&mut self, key: CellKey) -> Result<C, CellFault> {
        loop {
            if let Poll::Ready(result) = self.poll(key) {
                return result;
            }
        }
    }
}

impl<C, F: FnMut(CellKey) -> Poll<Result<C, CellFault>>> CellSource<C> for F {
    fn poll(&mut self, key: CellKey) -> Poll<Result<C, CellFault>> {
        self(key)
    }
}
