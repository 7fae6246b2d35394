//! The host's job system.

use sinew_jobs::{Helper, Jobs};

use super::pointers::reclaim;
use crate::prelude::*;

/// Work for another thread.
pub type SinewTask = extern "C" fn(argument: *mut c_void);

/// Your job system. Wherever one is asked for, NULL does all the work on the calling thread.
/// No result depends on how many threads there are, or on when they run.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewJobs {
    pub context: *mut c_void,
    /// How many threads may work at once, the calling one included. Over 64 count as 64.
    pub threads: u32,
    /// Has another thread call `task(argument)` exactly once, and gives true; or gives false if there is no
    /// thread to spare. Nothing waits for a task to start: one that runs late, even after the world
    /// is destroyed, only frees its argument. It is called on the calling thread. If it runs the task itself,
    /// the call only loses time.
    pub submit:
        Option<extern "C" fn(context: *mut c_void, task: SinewTask, argument: *mut c_void) -> bool>,
    /// Called over and over while a task that has started is late. NULL yields to the operating system.
    /// Like every callback, it must return on the thread that called it.
    pub wait: Option<extern "C" fn(context: *mut c_void)>,
    pub reserved: [u32; 8],
}

pub(crate) struct HostJobs(Option<SinewJobs>);

pub(crate) fn host_jobs(jobs: *const SinewJobs) -> Result<HostJobs> {
    let jobs = optional(jobs)?.copied();
    if let Some(jobs) = &jobs {
        jobs.reserved.check::<SinewJobs>()?;
        if jobs.threads > 1 {
            needed(jobs.submit, "the jobs' `submit`")?;
        }
    }
    Ok(HostJobs(jobs))
}

extern "C" fn help(helper: *mut c_void) {
    // A task's panic is reported by the call that it helped.
    run(|| {
        get(helper.cast::<Helper>())?;
        reclaim(helper.cast::<Helper>()).run();
        Ok(())
    });
}

impl Jobs for HostJobs {
    fn threads(&self) -> usize {
        self.0.map_or(1, |jobs| jobs.threads.max(1) as usize)
    }

    fn lend(&self, helper: Helper) {
        if let Some((submit, context)) = self.0.and_then(|it| Some((it.submit?, it.context))) {
            let helper = Box::into_raw(Box::new(helper));
            if !submit(context, help, helper.cast()) {
                drop(reclaim(helper));
            }
        }
    }

    fn wait(&self) {
        match self.0.and_then(|it| Some((it.wait?, it.context))) {
            Some((wait, context)) => wait(context),
            None => std::thread::yield_now(),
        }
    }
}
