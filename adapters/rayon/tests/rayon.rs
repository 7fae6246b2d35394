//! Stages on rayon's pools.

use std::sync::{Arc, Barrier};

use sinew_jobs::{Crew, Jobs};
use sinew_rayon::Rayon;

fn sum_of_squares(jobs: &dyn Jobs) -> usize {
    let mut squares = [0; 1_000];
    Crew::new()
        .team(jobs)
        .for_each_mut(&mut squares, |index, square| *square = index * index);
    squares.iter().sum()
}

const EXPECTED: usize = 999 * 1_000 * 1_999 / 6;

#[test]
fn every_kind_of_pool_does_the_work_also_from_inside_itself() {
    let pool = Arc::new(
        rayon::ThreadPoolBuilder::new()
            .num_threads(2)
            .build()
            .unwrap(),
    );
    let shared = Rayon::from_pool(Arc::clone(&pool));
    for jobs in [
        Rayon::global(),
        Rayon::new(1).unwrap(),
        Rayon::new(3).unwrap(),
        shared,
    ] {
        assert_eq!(sum_of_squares(&jobs), EXPECTED);
        assert_eq!(pool.install(|| sum_of_squares(&jobs)), EXPECTED);
    }
}

#[test]
fn a_pool_that_is_busy_delays_nothing() {
    let pool = Arc::new(
        rayon::ThreadPoolBuilder::new()
            .num_threads(2)
            .build()
            .unwrap(),
    );
    let gate = Arc::new(Barrier::new(3));
    let held = Arc::clone(&gate);
    pool.spawn_broadcast(move |_| {
        held.wait();
        held.wait();
    });
    gate.wait();
    assert_eq!(sum_of_squares(&Rayon::from_pool(pool)), EXPECTED);
    gate.wait();
}

#[test]
fn a_thread_count_out_of_range_is_an_error() {
    for threads in [0, 65] {
        assert!(
            Rayon::new(threads)
                .unwrap_err()
                .to_string()
                .contains("from 1 to 64")
        );
    }
}
