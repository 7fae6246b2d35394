//! The order of a step.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering};

use sinew_jobs::Team;
use sinew_math::simd::Lanes;
use sinew_math::{SimdLevel, dispatch, max};

use crate::frame::{Frame, State};
use crate::plan::{ContactRules, JointRules, Plan, Role};
use crate::rows::{Bounce, HIT_GAP, Prepare, Push, Relax, Rows};
use crate::settings::Timing;
use crate::sweep::{JointSweep, Sweep};
use crate::{Body, Contact, Joint, JointLink, Link, Motion, Settings, SolveError, joint_rows};

/// Bodies in one task that sets them up.
const SETUP_GRAIN: usize = 128;
/// Bodies in one task that only adds vectors.
const INTEGRATE_GRAIN: usize = 512;

/// The bodies, contacts and joints of one step.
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
    /// Which joints take part. Their order matters only within an overflow colour.
    pub joint_links: &'a [JointLink],
    /// The joints that those refer to. Others are left alone.
    pub joints: &'a mut [Joint],
}

/// The solver's working memory. Nothing in it carries over from one step to the next.
#[derive(Debug, Default)]
pub struct Solver {
    level: SimdLevel,
    states: Vec<State>,
    frames: Vec<Frame>,
    roles: Vec<Role>,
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
        let (body_count, body) = (problem.body_count, &problem.body);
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
        let Problem {
            links,
            contacts,
            joint_links,
            joints,
            ..
        } = problem;
        let rest = Problem {
            body_count,
            body: (),
            links,
            contacts,
            joint_links,
            joints,
        };
        self.solve(rest, &timing, settings.substeps, team)
    }

    /// The rest of a step. It is not generic, so its kernels are compiled once, and in this crate.
    fn solve(
        &mut self,
        mut problem: Problem<'_, ()>,
        timing: &Timing,
        substeps: u32,
        team: &mut Team<'_>,
    ) -> Result<(), SolveError> {
        let (links, contacts, roles) = (problem.links, problem.contacts.len(), &self.roles[..]);
        self.plan.build(
            &ContactRules {
                links,
                contacts,
                roles,
            },
            team,
        )?;
        let (links, joints) = (problem.joint_links, &*problem.joints);
        self.joint_plan.build(
            &JointRules {
                links,
                joints,
                roles,
            },
            team,
        )?;
        self.substep(&mut problem, timing, substeps, team);
        Ok(())
    }

    /// What the last step did to a body, or `None` if it had no such body.
    #[inline]
    pub fn motion(&self, body: usize) -> Option<Motion> {
        let jointed = self.roles.get(body)?.is_jointed();
        Some(self.frames[body].motion(&self.states[body], jointed))
    }

    /// How fast the bodies of a contact in the last step were closing as it began, at the fastest of
    /// the points that touched in it. It is zero if none did, or if the link is not of that step.
    ///
    /// Give the contact as the step left it. Nothing is kept for this, so ask only about the
    /// contacts whose hits matter.
    pub fn approach_speed(&self, link: &Link, contact: &Contact) -> f32 {
        let body = |side: usize| {
            let index = link.bodies[side] as usize;
            let frame = self.frames.get(index)?;
            Some([
                frame.initial_velocity(),
                frame.displacement(self.states.get(index)?),
            ])
        };
        let (Some(a), Some(b)) = (body(0), body(1)) else {
            return 0.0;
        };
        let points = contact.points.iter().zip(contact.normal_forces);
        points
            .take(link.points.into())
            .fold(0.0, |fastest, (point, force)| {
                let [speed, parted] = [0, 1].map(|kind| {
                    let of_a = a[kind].0 + a[kind].1.cross(point.anchor + contact.offset);
                    (b[kind].0 + b[kind].1.cross(point.anchor) - of_a).dot(contact.normal)
                });
                let touched =
                    force > 0.0 || point.separation < HIT_GAP || point.separation <= parted;
                if touched {
                    max(-speed, fastest)
                } else {
                    fastest
                }
            })
    }

    /// In each pass joints come before contacts, so that no joint pulls a body through a wall.
    fn substep(
        &mut self,
        problem: &mut Problem<'_, ()>,
        timing: &Timing,
        substeps: u32,
        team: &mut Team<'_>,
    ) {
        self.make_rows(problem.contacts.len());
        let (level, frames, roles) = (self.level, &mut self.frames[..], &self.roles[..]);
        let mut contacts = Sweep {
            level,
            plan: &self.plan,
            rows: &mut self.rows,
            states: &mut self.states,
            contacts: problem.contacts,
        };
        let mut joints = JointSweep {
            level,
            plan: &self.joint_plan,
            memory: &mut self.joint_rows,
            joints: problem.joints,
        };

        let (bouncy, links) = (AtomicBool::new(false), problem.joint_links);
        joints.run(
            team,
            (frames, contacts.states),
            &joint_rows::Prepare { timing, links },
        );
        contacts.run(
            team,
            &Prepare {
                timing,
                frames,
                links: problem.links,
                bouncy: &bouncy,
            },
        );
        for substep in 1..=substeps {
            let last = substep == substeps;
            if substep > 1 {
                next_substep(level, team, (frames, contacts.states));
            }
            joints.run(
                team,
                (frames, contacts.states),
                &joint_rows::Push { timing },
            );
            contacts.run(team, &Push { timing });
            advance(
                level,
                team,
                (frames, contacts.states),
                roles,
                timing.substep,
            );
            joints.run(
                team,
                (frames, contacts.states),
                &joint_rows::Relax { timing, last },
            );
            contacts.run(team, &Relax { timing, last });
        }
        if bouncy.load(Ordering::Relaxed) {
            contacts.run(team, &Bounce { timing, frames });
        }
    }

    fn make_rows(&mut self, contacts: usize) {
        let rows = &mut self.rows;
        rows.reserve(Plan::usual_batches(contacts).saturating_sub(rows.len()));
        if rows.len() < self.plan.batches().len() {
            rows.resize(self.plan.batches().len(), Rows::default());
        }
        if self.joint_rows.len() < self.joint_plan.memory() {
            self.joint_rows
                .resize(self.joint_plan.memory(), Lanes::default());
        }
    }
}

fn next_substep(level: SimdLevel, team: &mut Team<'_>, bodies: (&mut [Frame], &mut [State])) {
    team.for_each_chunk_pair(bodies, INTEGRATE_GRAIN, |_, frames, states| {
        dispatch!(level, simd => for (frame, state) in frames.iter_mut().zip(states) {
            frame.next_substep(simd, state);
        });
    });
}

fn advance(
    level: SimdLevel,
    team: &mut Team<'_>,
    bodies: (&mut [Frame], &mut [State]),
    roles: &[Role],
    substep: f32,
) {
    team.for_each_chunk_pair(bodies, INTEGRATE_GRAIN, |start, frames, states| {
        dispatch!(level, simd => for ((frame, state), role) in frames.iter_mut().zip(states).zip(&roles[start..]) {
            state.advance(simd, substep);
            if role.is_jointed() {
                frame.turn(state, substep);
            }
        });
    });
}
