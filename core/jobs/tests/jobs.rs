//! Stages on real threads, and on hosts that lend them badly.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

use sinew_jobs::{Crew, Helper, Jobs, MAX_THREADS, Serial};

struct Host<F>(usize, F);

impl<F: Fn(Helper)> Jobs for Host<F> {
    fn threads(&self) -> usize {
        self.0
    }

    fn lend(&self, helper: Helper) {
        self.1(helper);
    }

    fn wait(&self) {
        thread::yield_now();
    }
}

fn spawn(helper: Helper) {
    thread::spawn(|| helper.run());
}

/// Each stage adds to every item what the last stage left in another.
fn check_stages(crew: &mut Crew, jobs: &dyn Jobs, stages: usize) {
    let mut team = crew.team(jobs);
    let (mut from, mut to) = (vec![0; 333], vec![0; 333]);
    let mut tallies = vec![0; team.threads()];
    for stage in 0..stages {
        team.for_each_chunk_with(&mut to, stage % 50, &mut tallies, |start, chunk, tally| {
            for (index, item) in (start..).zip(chunk) {
                *item = from[332 - index] + 1;
                *tally += 1;
            }
        });
        team.for_each_chunk_pair((&mut from, &mut to), 40, |_, from, to| {
            from.swap_with_slice(to);
        });
    }
    assert!(from.iter().all(|&item| item == stages));
    assert_eq!(tallies.iter().sum::<usize>(), 333 * stages);
}

#[test]
fn every_task_runs_once_and_sees_the_stage_before_at_any_thread_count() {
    let mut crew = Crew::new();
    check_stages(&mut crew, &Serial, 100);
    for threads in [2, 0, 3, 7, 2, MAX_THREADS + 5] {
        check_stages(&mut crew, &Host(threads, spawn), 2_000 / (threads + 1));
    }
}

#[test]
fn the_caller_finishes_alone_when_helpers_are_dropped_run_inline_or_start_too_late() {
    check_stages(&mut Crew::new(), &Host(4, drop), 20);
    check_stages(&mut Crew::new(), &Host(2, Helper::run), 5);

    let queue = RefCell::new(Vec::new());
    let (mut crew, host) = (
        Crew::new(),
        Host(4, |helper| queue.borrow_mut().push(helper)),
    );
    for _ in 0..5 {
        check_stages(&mut crew, &host, 20);
    }
    // Hundreds of stages asked for each thread once.
    assert_eq!(queue.borrow().len(), 3);
    drop(crew);
    queue.take().into_iter().for_each(Helper::run);
}

#[test]
fn a_lent_thread_really_takes_tasks_and_its_panic_reaches_the_caller() {
    let (mut crew, caller) = (Crew::new(), thread::current().id());
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let helped = AtomicBool::new(false);
        // A helper that gave up before the stage was posted is asked for again at the next.
        for _ in 0..10_000 {
            crew.team(&Host(2, spawn)).for_each(2, |_| {
                if thread::current().id() != caller {
                    helped.store(true, Relaxed);
                    panic!("in a helper");
                }
                if !helped.load(Relaxed) {
                    thread::sleep(std::time::Duration::from_millis(1));
                }
            });
        }
    }));
    assert!(outcome.is_err());
    check_stages(&mut crew, &Host(2, spawn), 50);
}

#[test]
fn a_panic_on_the_calling_thread_waits_for_running_tasks_and_starts_no_more() {
    let (mut crew, caller) = (Crew::new(), thread::current().id());
    for _ in 0..50 {
        let running = AtomicUsize::new(0);
        let _ = catch_unwind(AssertUnwindSafe(|| {
            crew.team(&Host(3, spawn)).for_each(60, |index| {
                running.fetch_add(1, Relaxed);
                thread::sleep(std::time::Duration::from_micros(100));
                running.fetch_sub(1, Relaxed);
                assert!(thread::current().id() != caller || index < 3);
            });
        }));
        assert_eq!(running.load(Relaxed), 0);
    }
    check_stages(&mut crew, &Host(3, spawn), 50);
}

#[test]
fn one_task_borrows_no_thread_and_a_used_crew_allocates_nothing() {
    let lent = Cell::new(0);
    let (mut crew, host) = (Crew::new(), Host(4, |_| lent.set(lent.get() + 1)));
    crew.team(&host).for_each(1, |_| {});
    assert_eq!(lent.get(), 0);
    let allocations = allocation_counter::measure(|| crew.team(&host).for_each(100, |_| {}));
    assert_eq!((allocations.count_total, lent.get()), (0, 3));
}

#[test]
fn each_listed_item_is_reached_once_through_its_span_and_falling_indices_are_refused() {
    let (host, mut crew) = (Host(3, spawn), Crew::new());
    let (mut team, mut items) = (crew.team(&host), vec![0_u32; 500]);
    let indices: Vec<u32> = (5..500).step_by(7).collect();
    let mut add = |indices: &[u32]| {
        team.for_each_span_with(&mut items, (indices, 4), &mut [(); 3], |chunk, span, ()| {
            for index in chunk {
                span[(index - chunk[0]) as usize] += index;
            }
        });
    };
    add(&indices);
    assert!(catch_unwind(AssertUnwindSafe(|| add(&[9, 10, 11, 12, 3]))).is_err());
    assert!(
        (0..)
            .zip(items)
            .all(|(index, item)| item == if index % 7 == 5 { index } else { 0 })
    );
}
