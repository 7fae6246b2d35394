//! The order of a step.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering};

use sinew_jobs::Team;
use sinew_math::simd::{Lanes, Simd};
use sinew_math::{SimdLevel, dispatch};

use crate::frame::{Frame, State};
use crate::plan::{ContactRules, JointRules, Lots, Plan, Role};
use crate::rows::{Bounce, Prepare, Push, Relax, Rows};
use crate::settings::Timing;
use crate::sweep::{BodyPass, Sweep, Work};
use crate::{
    Body, Contact, Joint, JointLink, JointState, Link, Motion, Settings, SolveError, joint_rows,
};

/// Bodies in one task that sets them up.
const SETUP_GRAIN: usize = 128;

/// The bodies, contacts and joints of one step.
#[derive(Debug)]
#[non_exhaustive]
pub struct Problem<'a, F> {
    /// How many bodies there are.
    pub body_count: usize,
    /// Gives the [`Body`] with an index. It is called once for each, from any thread.
    pub body: F,
    /// Which contacts take part. Their order matters only within an overflow colour.
    pub links: &'a [Link],
    /// The contacts that the links refer to. Others are left alone.
    pub contacts: &'a mut [Contact],
    /// Which joints take part. Their order matters only within an overflow colour.
    pub joint_links: &'a [JointLink],
    /// The joints that those refer to.
    pub joints: &'a [Joint],
    /// One for each joint. Those of joints that take no part are left alone.
    pub joint_states: &'a mut [JointState],
}

impl<'a, F: Fn(usize) -> Body> Problem<'a, F> {
    /// Bodies with no contacts and no joints.
    pub fn new(body_count: usize, body: F) -> Self {
        Self {
            body_count,
            body,
            links: &[],
            contacts: &mut [],
            joint_links: &[],
            joints: &[],
            joint_states: &mut [],
        }
    }

    /// Sets `links` and `contacts`.
    #[must_use]
    pub fn with_contacts(self, links: &'a [Link], contacts: &'a mut [Contact]) -> Self {
        Self {
            links,
            contacts,
            ..self
        }
    }

    /// Sets `joint_links`, `joints` and `joint_states`.
    #[must_use]
    pub fn with_joints(
        self,
        joint_links: &'a [JointLink],
        joints: &'a [Joint],
        joint_states: &'a mut [JointState],
    ) -> Self {
        Self {
            joint_links,
            joints,
            joint_states,
            ..self
        }
    }
}

/// The solver's working memory. No result of a step depends on what an earlier one left in it.
#[derive(Debug, Default)]
pub struct Solver {
    level: SimdLevel,
    states: Vec<State>,
    frames: Vec<Frame>,
    roles: Vec<Role>,
    lots: Lots,
    plan: Plan,
    rows: Vec<Rows>,
    joint_plan: Plan,
    joint_rows: Vec<Lanes>,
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
        self.roles.reserve(bodies.saturating_sub(self.roles.len()));
        self.lots.reserve(bodies);
        self.plan.reserve(bodies);
        self.joint_plan.reserve(bodies);
    }

    /// Steps by `seconds`, from a microsecond to a second. Read the results from
    /// [`motion`](Self::motion) and from the contacts and joints.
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
            joint_links,
            joints,
            joint_states,
        } = problem;
        let timing = Timing::new(settings, seconds)?;
        let level = self.level;
        self.states.resize(body_count, State::default());
        self.frames.resize(body_count, Frame::default());
        self.roles.resize_with(body_count, Role::default);
        let roles = &self.roles[..];
        team.for_each_chunk_pair((&mut self.frames, &mut self.states), SETUP_GRAIN, |start, frames, states| {
            dispatch!(level, simd => for (index, (frame, state)) in frames.iter_mut().zip(states).enumerate() {
                let body = body(start + index);
                frame.start(simd, state, &body, &timing);
                roles[start + index].start(&body);
            });
        });
        let rest = Problem {
            body_count,
            body: (),
            links,
            contacts,
            joint_links,
            joints,
            joint_states,
        };
        self.solve(rest, &timing, settings.substeps, team)
    }

    /// The rest of a step. It is not generic, so its kernels are compiled once, and in this crate.
    fn solve(
        &mut self,
        problem: Problem<'_, ()>,
        timing: &Timing,
        substeps: u32,
        team: &mut Team<'_>,
    ) -> Result<(), SolveError> {
        let Problem {
            links,
            contacts,
            joint_links,
            joints,
            joint_states,
            ..
        } = problem;
        let (roles, joints) = (
            &self.roles[..],
            &joints[..joints.len().min(joint_states.len())],
        );
        self.lots.divide(roles, links, joint_links, team.threads());
        let rules = ContactRules {
            links,
            contacts: contacts.len(),
            roles,
        };
        self.plan.build(&rules, &self.lots, team)?;
        let rules = JointRules {
            links: joint_links,
            joints,
            roles,
        };
        self.joint_plan.build(&rules, &self.lots, team)?;
        self.plan.make_memory(&mut self.rows);
        self.joint_plan.make_memory(&mut self.joint_rows);

        let work = Work {
            level: self.level,
            roles,
            lots: &self.lots,
            plan: &self.plan,
            joint_plan: &self.joint_plan,
            states: &mut self.states,
            frames: &mut self.frames,
            contacts,
            rows: &mut self.rows,
            joints,
            joint_states,
            joint_rows: &mut self.joint_rows,
        };
        work.for_each_lot(team, |sweep| {
            solve_lot(sweep, (links, joint_links), timing, substeps);
        });
        Ok(())
    }

    /// What the last step did to a body, or `None` if it had no such body.
    #[inline]
    pub fn motion(&self, body: usize) -> Option<Motion> {
        let jointed = self.roles.get(body)?.is_jointed();
        Some(self.frames[body].motion(&self.states[body], jointed))
    }
}

/// In each pass joints come before contacts, so that no joint pulls a body through a wall.
fn solve_lot(
    sweep: &mut Sweep<'_, '_>,
    (links, joint_links): (&[Link], &[JointLink]),
    timing: &Timing,
    substeps: u32,
) {
    let bouncy = &AtomicBool::new(false);
    sweep.joints(&joint_rows::Prepare {
        timing,
        links: joint_links,
    });
    sweep.contacts(&Prepare {
        timing,
        links,
        bouncy,
    });
    for substep in 1..=substeps {
        let last = substep == substeps;
        if substep > 1 {
            sweep.bodies(&Accelerate);
        }
        sweep.joints(&joint_rows::Push { timing });
        sweep.contacts(&Push { timing });
        sweep.bodies(&Move(timing.substep));
        sweep.joints(&joint_rows::Relax { timing, last });
        sweep.contacts(&Relax { timing, last });
    }
    if bouncy.load(Ordering::Relaxed) {
        sweep.contacts(&Bounce { timing });
    }
}

/// Begins a sub-step after the first.
struct Accelerate;

impl BodyPass for Accelerate {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, _: &Role, frame: &mut Frame, state: &mut State) {
        frame.next_substep(simd, state);
    }
}

/// Moves each body for so many seconds.
struct Move(f32);

impl BodyPass for Move {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, role: &Role, frame: &mut Frame, state: &mut State) {
        state.advance(simd, self.0);
        if role.is_jointed() {
            frame.turn(state, self.0);
        }
    }
}
