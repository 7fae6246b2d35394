//! How a host lends its threads, and how Sinew shares work among them.
//!
//! A host implements [`Jobs`], or passes [`Serial`]. Sinew asks for each thread once, hands it a
//! [`Helper`], and then runs any number of stages: the helpers claim each stage's tasks by atomics,
//! so a stage costs a few cache misses and no trip through the host's scheduler. The calling thread
//! takes whatever is not claimed. A helper that starts late, or never, delays nothing.
//!
//! ```
//! use sinew_jobs::{Crew, Helper, Jobs};
//!
//! struct NewThreads(usize);
//!
//! impl Jobs for NewThreads {
//!     fn threads(&self) -> usize {
//!         self.0
//!     }
//!
//!     fn lend(&self, helper: Helper) {
//!         std::thread::spawn(move || helper.run());
//!     }
//! }
//!
//! let mut values = vec![1; 10_000];
//! let mut crew = Crew::new();
//! let mut team = crew.team(&NewThreads(4));
//! team.for_each_chunk(&mut values, 256, |_, chunk| chunk.iter_mut().for_each(|v| *v += 1));
//! team.for_each_chunk(&mut values, 256, |_, chunk| chunk.iter_mut().for_each(|v| *v *= 3));
//! assert!(values.iter().all(|&value| value == 6));
//! ```

#![no_std]

extern crate alloc;

mod board;
mod team;

pub use board::Helper;
pub use team::{Crew, Team};

/// The most threads that work on one call. A larger [`Jobs::threads`] counts as this.
pub const MAX_THREADS: usize = 64;

/// A host's threads. No result depends on how many there are, or on when they run.
pub trait Jobs {
    /// How many threads may work at once, the calling one included.
    fn threads(&self) -> usize;

    /// Has another thread call [`Helper::run`] soon, without waiting for it.
    ///
    /// When there is no thread to spare, drop the helper.
    fn lend(&self, helper: Helper);

    /// Called over and over while the calling thread has waited long for a helper's task.
    ///
    /// Yield to the operating system here: the helper may have lost its core.
    fn wait(&self) {
        core::hint::spin_loop();
    }
}

/// Does all the work on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Serial;

impl Jobs for Serial {
    fn threads(&self) -> usize {
        1
    }

    fn lend(&self, _helper: Helper) {}
}
