//! The shared board on which a leader posts a stage, and from which helpers claim its tasks.
//!
//! The task lives on the leader's stack. A helper looks at it only while it holds a claim that it
//! has not yet reported, and the leader leaves only when every claim has been reported.
//!
//! A stage lasts microseconds, and a cache line can take a quarter of one to go between cores. So
//! all that a helper needs to start is on one line, and it reports before it looks at any other.

#![expect(unsafe_code, reason = "a borrowed closure is lent to other threads")]

use alloc::{boxed::Box, sync::Arc};
use core::cell::UnsafeCell;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicUsize};

use crate::Jobs;

/// Polls after which an idle helper gives its thread back: some hundreds of microseconds.
const HELPER_PATIENCE: u32 = 20_000;
/// An idle helper looks beyond its own share once in so many polls.
const GLANCE: u32 = 256;
/// Polls after which a waiting leader starts to call [`Jobs::wait`].
const LEADER_PATIENCE: u32 = 2_000;

/// A task's body, given the task's index and the seat of the thread that runs it.
pub(crate) type Task<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// A [`Task`] with no lifetime. It dangles between stages.
type Lent = *const (dyn Fn(usize, usize) + Sync);

/// Keeps a value on cache lines of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Padded<T>(T);

/// The tasks that one seat starts on, so that the same data tends to stay in the same cache from
/// stage to stage.
#[derive(Debug, Default)]
struct Share {
    unclaimed: AtomicUsize,
    /// The task, and the index after the share's last.
    posted: UnsafeCell<Option<(Lent, usize)>>,
}

// SAFETY: `posted` is written only while none of this share is unclaimed and every claim on it has
// been reported, and is read only under a claim.
unsafe impl Sync for Share {}
// SAFETY: it does not own the task, which is `Sync`.
unsafe impl Send for Share {}
// A stage that panics leaves nothing posted that could be claimed.
impl core::panic::RefUnwindSafe for Share {}

#[derive(Debug, Default)]
struct Seat {
    share: Padded<Share>,
    /// Whether a [`Helper`] for this seat exists.
    taken: AtomicBool,
}

#[derive(Debug)]
pub(crate) struct Board {
    /// Seat 0 is the leader's.
    seats: Box<[Seat]>,
    /// How many tasks helpers have ever ended. It wraps.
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

    /// Runs a share's tasks until none is unclaimed, and counts each in `claims` before it runs.
    fn work(&self, share: usize, seat: usize, claims: &mut usize) {
        let Share { unclaimed, posted } = &self.seats[share].share.0;
        while let Ok(left) = unclaimed.fetch_update(AcqRel, Relaxed, |n| n.checked_sub(1)) {
            *claims += 1;
            // SAFETY: the claim acquired what `Leader::run` released after it posted the task, and
            // that call cannot end until the claim is reported.
            if let Some((task, end)) = unsafe { (*posted.get()).map(|(task, end)| (&*task, end)) } {
                task(end - left, seat);
            }
        }
    }

    /// A helper's [`work`](Self::work). Says whether there was any.
    fn help(&self, share: usize, seat: usize) -> bool {
        let mut claims = Claims {
            board: self,
            count: 0,
            ended: false,
        };
        self.work(share, seat, &mut claims.count);
        claims.ended = true;
        claims.count > 0
    }
}

/// A helper's claims, which are reported when it is dropped, even by a panic.
struct Claims<'a> {
    board: &'a Board,
    count: usize,
    ended: bool,
}

impl Drop for Claims<'_> {
    fn drop(&mut self) {
        if !self.ended {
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
    /// What `reported` would come to if helpers ran every task.
    due: &'a mut usize,
    /// How many the leader has taken.
    own: usize,
    ended: bool,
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
        if !self.ended {
            for seat in &self.board.seats {
                self.own += seat.share.0.unclaimed.swap(0, AcqRel);
            }
        }
        *self.due = self.due.wrapping_sub(self.own);
        let reported = Reported(&self.board.reported.0, *self.due);
        let mut polls = 0;
        while reported.0.load(Relaxed) != reported.1 {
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
pub(crate) struct Leader {
    board: Arc<Board>,
    /// The board's `reported`, between stages.
    reported: usize,
}

impl Leader {
    pub(crate) fn new(threads: usize) -> Self {
        let board = Arc::new(Board {
            seats: (0..threads).map(|_| Seat::default()).collect(),
            reported: Padded::default(),
            open: AtomicBool::new(false),
            panicked: AtomicBool::new(false),
        });
        Self { board, reported: 0 }
    }

    pub(crate) fn threads(&self) -> usize {
        self.board.threads()
    }

    /// Helpers stay between stages while the board is open.
    pub(crate) fn set_open(&self, open: bool) {
        self.board.open.store(open, Relaxed);
    }

    /// Runs each task once; there must be some. No two run at the same time with the same seat.
    pub(crate) fn run(&mut self, jobs: &dyn Jobs, count: usize, task: Task<'_>) {
        let board = &*self.board;
        for (seat, Seat { taken, .. }) in board.seats.iter().enumerate().take(count).skip(1) {
            if !taken.load(Acquire) {
                taken.store(true, Relaxed);
                jobs.lend(Helper {
                    board: Arc::clone(&self.board),
                    seat,
                });
            }
        }

        if board.panicked.load(Relaxed) {
            board.panicked.store(false, Relaxed);
        }
        self.reported = self.reported.wrapping_add(count);
        // The first task is the leader's, so it starts without waiting for a line.
        let mut barrier = Barrier {
            board,
            jobs,
            due: &mut self.reported,
            own: 1,
            ended: false,
        };
        // SAFETY: it is used only under a claim, and the barrier outlasts every claim.
        let lent = unsafe { core::mem::transmute::<Task<'_>, Lent>(task) };
        for (seat, Seat { share, .. }) in board.seats.iter().enumerate().rev() {
            let start = board.share_start(seat, count).max(1);
            let end = board.share_start(seat + 1, count);
            if start < end {
                // SAFETY: the last stage's barrier left nothing unclaimed or unreported.
                unsafe { *share.0.posted.get() = Some((lent, end)) };
                share.0.unclaimed.store(end - start, Release);
            }
        }
        task(0, 0);
        for share in 0..board.threads() {
            board.work(share, 0, &mut barrier.own);
        }
        barrier.ended = true;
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
        let (board, seat, mut polls) = (&*self.board, self.seat, 0);
        while polls < HELPER_PATIENCE && board.open.load(Relaxed) {
            polls += 1;
            let mut worked = board.help(seat, seat);
            if worked || polls % GLANCE == 0 {
                for share in (seat + 1..board.threads()).chain(0..seat) {
                    worked |= board.help(share, seat);
                }
            }
            if worked {
                polls = 0;
            }
            core::hint::spin_loop();
        }
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.board.seats[self.seat].taken.store(false, Release);
    }
}
