//! The shared board on which a leader posts a stage, and from which helpers claim its tasks.
//!
//! The stage lives on the leader's stack. A helper looks at it only while it holds a claim that it
//! has not yet reported, and the leader leaves only when every claim has been reported.

#![expect(unsafe_code, reason = "a borrowed closure is lent to other threads")]

use alloc::{boxed::Box, sync::Arc};
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};

use crate::Jobs;

/// Polls after which an idle helper gives its thread back: some hundreds of microseconds.
const HELPER_PATIENCE: u32 = 20_000;
/// Polls after which a waiting leader starts to call [`Jobs::wait`].
const LEADER_PATIENCE: u32 = 2_000;

/// A task's body, given the task's index and the seat of the thread that runs it.
pub(crate) type Task<'a> = &'a (dyn Fn(usize, usize) + Sync);

struct Stage<'a> {
    count: usize,
    task: Task<'a>,
}

/// Keeps a value on cache lines of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Padded<T>(T);

#[derive(Debug, Default)]
struct Seat {
    /// The unclaimed tasks of this seat's share. A thread starts on its own share, so that the
    /// same data tends to stay in the same cache from stage to stage.
    unclaimed: Padded<AtomicUsize>,
    /// Whether a [`Helper`] for this seat exists.
    taken: AtomicBool,
}

#[derive(Debug)]
pub(crate) struct Board {
    /// Seat 0 is the leader's.
    seats: Box<[Seat]>,
    stage: Padded<AtomicPtr<()>>,
    reported: Padded<AtomicUsize>,
    open: AtomicBool,
    panicked: AtomicBool,
}

impl Board {
    fn threads(&self) -> usize {
        self.seats.len()
    }

    /// Where a seat's share of `count` tasks starts.
    fn share_start(&self, seat: usize, count: usize) -> usize {
        let threads = self.threads();
        count / threads * seat + seat.min(count % threads)
    }

    /// Runs tasks until none is unclaimed, and says whether there were any.
    fn work(&self, seat: usize) -> bool {
        let mut claims = Claims {
            board: self,
            count: 0,
            running: false,
        };
        for share in (seat..self.threads()).chain(0..seat) {
            let unclaimed = &self.seats[share].unclaimed.0;
            while let Ok(left) = unclaimed.fetch_update(AcqRel, Relaxed, |n| n.checked_sub(1)) {
                claims.count += 1;
                // SAFETY: the claim acquired what `Leader::run` released after it posted the
                // stage, and that call cannot end until `claims` is dropped.
                let stage = unsafe { &*self.stage.0.load(Relaxed).cast::<Stage<'_>>() };
                claims.running = true;
                (stage.task)(self.share_start(share + 1, stage.count) - left, seat);
                claims.running = false;
            }
        }
        claims.count > 0
    }
}

/// One thread's claims, which are reported when it is dropped, even by a panic.
struct Claims<'a> {
    board: &'a Board,
    count: usize,
    running: bool,
}

impl Drop for Claims<'_> {
    fn drop(&mut self) {
        if self.running {
            self.board.panicked.store(true, Relaxed);
        }
        if self.count > 0 {
            self.board.reported.0.fetch_add(self.count, Release);
        }
    }
}

/// Holds the leader until no helper can touch the stage, even when one of its own tasks panics.
struct Barrier<'a> {
    board: &'a Board,
    jobs: &'a dyn Jobs,
    count: usize,
}

impl Drop for Barrier<'_> {
    fn drop(&mut self) {
        /// Finishes the wait if the host's `wait` panics.
        struct Reported<'a>(&'a AtomicUsize, usize);
        impl Drop for Reported<'_> {
            fn drop(&mut self) {
                while self.0.load(Acquire) != self.1 {
                    core::hint::spin_loop();
                }
            }
        }

        // Tasks are left unclaimed only by a panic. They are withdrawn.
        let mut claimed = self.count;
        if self.board.panicked.load(Relaxed) {
            for seat in &self.board.seats {
                claimed -= seat.unclaimed.0.swap(0, AcqRel);
            }
        }
        let reported = Reported(&self.board.reported.0, claimed);
        let mut polls = 0;
        while reported.0.load(Relaxed) != claimed {
            if polls < LEADER_PATIENCE {
                polls += 1;
                core::hint::spin_loop();
            } else {
                self.jobs.wait();
            }
        }
    }
}

/// The sole right to post stages on a board.
#[derive(Debug)]
pub(crate) struct Leader(Arc<Board>);

impl Leader {
    pub(crate) fn new(threads: usize) -> Self {
        Self(Arc::new(Board {
            seats: (0..threads).map(|_| Seat::default()).collect(),
            stage: Padded::default(),
            reported: Padded::default(),
            open: AtomicBool::new(false),
            panicked: AtomicBool::new(false),
        }))
    }

    pub(crate) fn threads(&self) -> usize {
        self.0.threads()
    }

    /// Helpers stay between stages while the board is open.
    pub(crate) fn set_open(&self, open: bool) {
        self.0.open.store(open, Relaxed);
    }

    /// Runs each task once. No two tasks run at the same time with the same seat.
    pub(crate) fn run(&mut self, jobs: &dyn Jobs, count: usize, task: Task<'_>) {
        let board = &*self.0;
        for (seat, Seat { taken, .. }) in board.seats.iter().enumerate().take(count).skip(1) {
            if !taken.load(Acquire) {
                taken.store(true, Relaxed);
                jobs.lend(Helper {
                    board: Arc::clone(&self.0),
                    seat,
                });
            }
        }

        let stage = Stage { count, task };
        if board.panicked.load(Relaxed) {
            board.panicked.store(false, Relaxed);
        }
        board.reported.0.store(0, Relaxed);
        board
            .stage
            .0
            .store((&raw const stage).cast_mut().cast(), Relaxed);
        let barrier = Barrier { board, jobs, count };
        for (seat, Seat { unclaimed, .. }) in board.seats.iter().enumerate() {
            let share = board.share_start(seat + 1, count) - board.share_start(seat, count);
            unclaimed.0.store(share, Release);
        }
        board.work(0);
        drop(barrier);
        assert!(
            !board.panicked.load(Relaxed),
            "a task panicked on a lent thread"
        );
    }
}

/// A thread's ticket to help with one call. See [`Jobs::lend`].
#[derive(Debug)]
pub struct Helper {
    board: Arc<Board>,
    seat: usize,
}

impl Helper {
    /// Helps until the call ends, or has had no work to share for a fraction of a millisecond.
    pub fn run(self) {
        let mut polls = 0;
        while polls < HELPER_PATIENCE && self.board.open.load(Relaxed) {
            polls = if self.board.work(self.seat) {
                0
            } else {
                polls + 1
            };
            core::hint::spin_loop();
        }
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.board.seats[self.seat].taken.store(false, Release);
    }
}
