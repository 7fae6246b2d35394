//! Hands the awake bodies and their contacts to the solver.

use alloc::vec::Vec;

use sinew_jobs::Team;
use sinew_math::Vec3;
use sinew_solver::{Link, Problem, Solver};

use super::prepare;
use crate::state::State;

#[derive(Debug, Default)]
pub(super) struct Solve {
    pub solver: Solver,
    /// The slots of the awake bodies. The solver's index for each is one more than its place here:
    /// index 0 stands for every body that does not move.
    pub bodies: Vec<u32>,
    /// The solver's index, by body slot. Between steps it is all zeros.
    indices: Vec<u32>,
    pub links: Vec<Link>,
    overflow: Vec<Link>,
}

impl Solve {
    pub fn run(&mut self, state: &mut State, seconds: f32, team: &mut Team<'_>) {
        prepare(&mut self.bodies, state.bodies.slot_count());
        self.bodies.extend(state.awake.iter());
        self.indices.resize(state.bodies.slot_count(), 0);
        for (index, &slot) in (1..).zip(&self.bodies) {
            self.indices[slot as usize] = index;
        }
        self.link(state);
        for &slot in &self.bodies {
            self.indices[slot as usize] = 0;
        }

        let (arena, slots, gravity) = (&state.bodies, &self.bodies[..], state.settings.gravity);
        let body = |index: usize| {
            let Some(place) = index.checked_sub(1) else {
                return sinew_solver::Body::STILL;
            };
            let body = &arena[slots[place]];
            sinew_solver::Body {
                velocity: body.velocity,
                angular_velocity: body.angular_velocity,
                acceleration: if body.is_dynamic() {
                    gravity
                } else {
                    Vec3::ZERO
                },
                inverse_mass: body.mass.inverse,
                rotation: body.pose.rotation,
                inertia: body.mass.inertia,
                linear_damping: body.linear_damping,
                angular_damping: body.angular_damping,
                ..sinew_solver::Body::STILL
            }
        };
        self.solver.reserve(arena.slot_count() + 1);
        let contacts = state.graph.contacts.slots_mut();
        let problem = Problem {
            body_count: slots.len() + 1,
            body,
            links: &self.links,
            contacts,
            joint_links: &[],
            joints: &mut [],
        };
        self.solver
            .step(problem, &state.settings.solver, seconds, team)
            .expect("the settings were checked, and the graph keeps its colours apart");
    }

    fn link(&mut self, state: &State) {
        let graph = &state.graph;
        prepare(&mut self.links, graph.touches.len());
        prepare(&mut self.overflow, graph.touches.len());
        for contact in graph.awake_contacts.iter() {
            let touch = &graph.touches[contact as usize];
            let bodies = touch.bodies.map(|body| self.indices[body as usize]);
            let link = Link {
                contact,
                bodies,
                points: touch.points,
                color: touch.color,
                surface_velocity: Vec3::ZERO,
            };
            if touch.color.is_overflow() {
                &mut self.overflow
            } else {
                &mut self.links
            }
            .push(link);
        }
        self.overflow.sort_unstable_by_key(|link| {
            let touch = &graph.touches[link.contact as usize];
            (
                graph.ends[touch.pair as usize]
                    .colliders
                    .map(|collider| state.colliders[collider].key),
                touch.ordinal,
            )
        });
        self.links.extend_from_slice(&self.overflow);
    }
}
