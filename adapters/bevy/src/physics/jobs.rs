//! Lends a step the threads of Bevy's compute pool.

use bevy_tasks::ComputeTaskPool;
use sinew_jobs::{Helper, Jobs};

/// With no pool, or a pool of one, the step has the calling thread alone.
pub(super) struct ComputePool;

impl Jobs for ComputePool {
    fn threads(&self) -> usize {
        ComputeTaskPool::try_get().map_or(1, |pool| pool.thread_num().max(1))
    }

    fn lend(&self, helper: Helper) {
        if let Some(pool) = ComputeTaskPool::try_get() {
            pool.spawn(async { helper.run() }).detach();
        }
    }

    fn wait(&self) {
        std::thread::yield_now();
    }
}
