//! Lends rayon's threads to any Sinew call that takes [`Jobs`].
//!
//! ```
//! use sinew_jobs::Crew;
//! use sinew_rayon::Rayon;
//!
//! let jobs = Rayon::new(2)?;
//! let mut squares = [0; 100];
//! Crew::new().team(&jobs).for_each_mut(&mut squares, |index, square| *square = index * index);
//! assert_eq!(squares[9], 81);
//! # Ok::<(), sinew_rayon::StartError>(())
//! ```

use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use sinew_jobs::{Helper, Jobs, MAX_THREADS};

/// Why a pool could not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The number of threads was zero, or above [`MAX_THREADS`].
    #[error("the number of threads must be from 1 to {MAX_THREADS}, not {0}")]
    ThreadCount(usize),
    /// The operating system refused a thread.
    #[error("cannot start threads: {0}")]
    Spawn(#[from] ThreadPoolBuildError),
}

/// A rayon pool as [`Jobs`]. The calling thread works too, and may itself belong to the pool.
#[derive(Clone, Debug)]
pub struct Rayon {
    /// `None` stands for the pool that the caller runs in, or else the global one.
    pool: Option<Arc<ThreadPool>>,
    threads: usize,
}

impl Rayon {
    /// Uses rayon's global pool.
    pub fn global() -> Self {
        Self {
            pool: None,
            threads: rayon::current_num_threads(),
        }
    }

    /// Uses a pool of the host's. As many threads work as the pool has.
    pub fn from_pool(pool: Arc<ThreadPool>) -> Self {
        Self {
            threads: pool.current_num_threads(),
            pool: Some(pool),
        }
    }

    /// Starts a pool of its own, so that `threads` work at once, the calling one included.
    ///
    /// # Errors
    ///
    /// If `threads` is out of range, or the system refuses a thread.
    pub fn new(threads: usize) -> Result<Self, StartError> {
        let pool = match threads {
            1 => None,
            2..=MAX_THREADS => Some(Arc::new(
                ThreadPoolBuilder::new().num_threads(threads - 1).build()?,
            )),
            _ => return Err(StartError::ThreadCount(threads)),
        };
        Ok(Self { pool, threads })
    }
}

impl Jobs for Rayon {
    fn threads(&self) -> usize {
        self.threads
    }

    fn lend(&self, helper: Helper) {
        match &self.pool {
            Some(pool) => pool.spawn(|| helper.run()),
            None => rayon::spawn(|| helper.run()),
        }
    }

    fn wait(&self) {
        std::thread::yield_now();
    }
}
