//! The order of a step.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering};

use sinew_jobs::Team;
use sinew_math::{SimdLevel, dispatch};

use crate::body::{Frame, State};
use crate::plan::Plan;
use crate::rows::{Bounce, Prepare, Push, Relax, Rows};
use crate::settings::Timing;
use crate::sweep::Sweep;
use crate::{Body, Contact, Link, Motion, Settings};

/// Bodies in one task that sets them up.
const SETUP_GRAIN: usize = 128;
/// Bodies in one task that only adds vectors.
const INTEGRATE_GRAIN: usize = 512;

/// Why a step was refused. The contacts are as they were.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// A setting, or the length of the step, is out of range.
    #[error("{name} must be from {least} to {most}, not {value}")]
    Setting {
        /// Which.
        name: &'static str,
        /// What it was.
        value: f32,
        /// The least that it may be.
        least: f32,
        /// The most that it may be.
        most: f32,
    },
    /// A link breaks a rule of [`Link`].
    #[error("link {index} is wrong: {fault}")]
    Link {
        /// Its place among the links.
        index: usize,
        /// The rule.
        fault: &'static str,
    },
}

/// The bodies and contacts of one step.
#[derive(Debug)]
pub struct Problem<'a, F> {
    /// How many bodies there are.
    pub body_count: usize,
    /// Gives the [`Body`] with an index. It is called once for each, from any thread.
    pub body: F,
    /// Which contacts take part. Their order matters only within an overflow colour.
    pub links: &'a [Link],
    /// The contacts that the links refer to. Others are left alone.
    pub contacts: &'a mut [Contact],
}

/// The solver's working memory. Nothing in it carries over from one step to the next.
#[derive(Debug, Default)]
pub struct Solver {
    level: SimdLevel,
    states: Vec<State>,
    frames: Vec<Frame>,
    plan: Plan,
    rows: Vec<Rows>,
}

impl Solver {
    /// A solver at the best SIMD level.
    pub fn new() -> Self {
        Self::default()
    }

    /// The instruction set in use.
    pub fn simd_level(&self) -> SimdLevel {
        self.level
    }

    /// Picks the instruction set. It changes the speed alone.
    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.level = level;
    }

    /// Makes room for so many bodies, so that no step with as few allocates for them.
    pub fn reserve(&mut self, bodies: usize) {
        self.states
            .reserve(bodies.saturating_sub(self.states.len()));
        self.frames
            .reserve(bodies.saturating_sub(self.frames.len()));
        self.plan.reserve(bodies);
    }

    /// Steps by `seconds`, from a microsecond to a second. Read the results from
    /// [`motion`](Self::motion) and from the contacts.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or a link is wrong.
    pub fn step(
        &mut self,
        problem: Problem<'_, impl Fn(usize) -> Body + Sync>,
        settings: &Settings,
        seconds: f32,
        team: &mut Team<'_>,
    ) -> Result<(), SolveError> {
        let Problem {
            body_count,
            body,
            links,
            contacts,
        } = problem;
        let timing = Timing::new(settings, seconds)?;
        let level = self.level;
        self.states.resize(body_count, State::default());
        self.frames.resize(body_count, Frame::default());
        team.for_each_chunk_pair((&mut self.frames, &mut self.states), SETUP_GRAIN, |start, frames, states| {
            dispatch!(level, simd => for (index, (frame, state)) in frames.iter_mut().zip(states).enumerate() {
                frame.start(simd, state, &body(start + index), timing.substep);
            });
        });
        self.plan.build(links, &self.frames, contacts.len())?;
        self.substep(contacts, &timing, settings.substeps, team);
        Ok(())
    }

    /// What the last step did to a body, or `None` if it had no such body.
    #[inline]
    pub fn motion(&self, body: usize) -> Option<Motion> {
        Some(self.frames.get(body)?.motion(self.states.get(body)?))
    }

    fn substep(
        &mut self,
        contacts: &mut [Contact],
        timing: &Timing,
        substeps: u32,
        team: &mut Team<'_>,
    ) {
        let Self {
            level,
            states,
            frames,
            plan,
            rows,
        } = self;
        let level = *level;
        rows.reserve(Plan::usual_batches(contacts.len()).saturating_sub(rows.len()));
        if rows.len() < plan.batches().len() {
            rows.resize(plan.batches().len(), Rows::default());
        }
        let mut sweep = Sweep {
            level,
            plan,
            rows,
            states,
            contacts,
        };

        let bouncy = AtomicBool::new(false);
        sweep.run(
            team,
            &Prepare {
                timing,
                frames,
                bouncy: &bouncy,
            },
        );
        for substep in 1..=substeps {
            if substep > 1 {
                team.for_each_chunk_pair((frames, sweep.states), INTEGRATE_GRAIN, |_, frames, states| {
                    dispatch!(level, simd => for (frame, state) in frames.iter_mut().zip(states) {
                        frame.next_substep(simd, state);
                    });
                });
            }
            sweep.run(team, &Push { timing });
            team.for_each_chunk(sweep.states, INTEGRATE_GRAIN, |_, states| {
                dispatch!(level, simd => for state in states {
                    state.advance(simd, timing.substep);
                });
            });
            sweep.run(
                team,
                &Relax {
                    timing,
                    last: substep == substeps,
                },
            );
        }
        if bouncy.load(Ordering::Relaxed) {
            sweep.run(team, &Bounce { timing, frames });
        }
    }
}
