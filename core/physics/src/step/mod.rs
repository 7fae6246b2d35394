//! The stages of a step, in order.

mod advance;
mod find_pairs;
mod narrowphase;
mod sleep;
mod solve;

use alloc::vec::Vec;

use sinew_jobs::Team;
use sinew_math::SimdLevel;

pub(crate) use advance::Advance;
pub(crate) use sleep::Sleep;

use crate::state::State;
use find_pairs::FindPairs;
use narrowphase::Narrowphase;
use solve::Solve;

/// The working memory of each stage. None of it is state.
#[derive(Debug, Default)]
pub(crate) struct Stages {
    find_pairs: FindPairs,
    narrowphase: Narrowphase,
    solve: Solve,
    pub advance: Advance,
    pub sleep: Sleep,
}

impl Stages {
    pub fn simd_level(&self) -> SimdLevel {
        self.solve.solver.simd_level()
    }

    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.solve.solver.set_simd_level(level);
    }

    pub fn step(&mut self, state: &mut State, seconds: f32, team: &mut Team<'_>) {
        self.find_pairs.run(state, team);
        self.narrowphase.run(state, &mut self.sleep, team);
        self.solve.run(state, seconds, team);
        self.advance.run(state, &self.solve, seconds, team);
        self.sleep.run(state, &self.solve);
        state.tick = state.tick.wrapping_add(1);
    }
}

/// Empties a list, and gives it room for `count` items.
///
/// Each list gets room for the most that the world's counts allow. So a step allocates only when one
/// of those counts is at a new peak, however the work happens to fall.
#[inline]
fn prepare<T>(list: &mut Vec<T>, count: usize) {
    list.clear();
    list.reserve(count);
}

/// The first of `all`, one for each thread.
fn per_thread<'a, T: Default>(all: &'a mut Vec<T>, team: &Team<'_>) -> &'a mut [T] {
    if all.len() < team.threads() {
        all.resize_with(team.threads(), T::default);
    }
    &mut all[..team.threads()]
}
