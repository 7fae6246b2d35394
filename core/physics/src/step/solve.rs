//! Hands the awake bodies, their contacts and their joints to the solver.

use alloc::vec::Vec;

use sinew_math::{DVec3, Rotation, Vec3, sqrt};
use sinew_solver::{ColorSet, JointLink, Link, Problem, Solver};

use super::{Step, prepare};
use crate::limits::{MAX_ACCELERATION, held_to};
use crate::state::State;
use crate::{Body, BodyId};

/// Bodies or links in one task.
const GRAIN: usize = 512;

/// What links and events need of an awake body, packed close.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    center: DVec3,
    pub id: BodyId,
    pub velocity: Vec3,
    /// The most that its turning adds to the speed of its surface along a normal.
    pub rim_speed: f32,
}

impl Place {
    const STILL: Self = Self {
        center: DVec3::ZERO,
        id: BodyId::new(0, 0),
        velocity: Vec3::ZERO,
        rim_speed: 0.0,
    };
}

#[derive(Debug, Default)]
pub(super) struct Solve {
    pub solver: Solver,
    /// The slots of the awake bodies. The solver's index for each is one more than its place here:
    /// index 0 stands for every body that does not move.
    pub bodies: Vec<u32>,
    /// The solver's index, by body slot.
    indices: Vec<u32>,
    /// By the solver's index.
    pub places: Vec<Place>,
    pub links: Vec<Link>,
    pub joint_links: Vec<JointLink>,
    /// Contact or joint slots.
    slots: Vec<u32>,
    overflow: Vec<u32>,
}

impl Solve {
    /// The solver's index for a body's slot.
    #[inline]
    pub fn index(&self, slot: u32) -> u32 {
        self.indices[slot as usize]
    }

    pub fn run(&mut self, state: &mut State, step: &mut Step<'_, '_>) {
        self.list_bodies(state, step);
        self.link_contacts(state, step);
        self.link_joints(state, step);
        step.counters.solved_bodies = self.bodies.len();
        step.counters.solved_contacts = self.links.len();
        step.counters.solved_joints = self.joint_links.len();

        let (arena, slots, gravity) = (&state.bodies, &self.bodies[..], state.settings.gravity);
        self.solver.reserve(arena.slot_count() + 1);
        let problem = Problem::new(slots.len() + 1, |index: usize| {
            index
                .checked_sub(1)
                .map_or(sinew_solver::Body::STILL, |place| {
                    describe(&arena[slots[place]], gravity)
                })
        })
        .with_contacts(&self.links, state.graph.contacts.slots_mut())
        .with_joints(
            &self.joint_links,
            &state.joints.solved,
            &mut state.joints.states,
        );
        self.solver
            .step(problem, &state.settings.solver, step.seconds, step.team)
            .expect("the settings were checked, and the graph keeps its colours apart");
    }

    fn list_bodies(&mut self, state: &State, step: &mut Step<'_, '_>) {
        let room = state.bodies.slot_count();
        for &slot in &self.bodies {
            self.indices[slot as usize] = 0;
        }
        self.indices.resize(self.indices.len().max(room), 0);
        prepare(&mut self.bodies, room);
        self.bodies.extend(state.awake.iter());
        for (index, &slot) in (1..).zip(&self.bodies) {
            self.indices[slot as usize] = index;
        }

        resize(
            &mut self.places,
            self.bodies.len() + 1,
            room + 1,
            Place::STILL,
        );
        let slots = &self.bodies;
        step.team
            .for_each_chunk(&mut self.places[1..], GRAIN, |start, places| {
                for (place, &slot) in places.iter_mut().zip(&slots[start..]) {
                    let body = &state.bodies[slot];
                    *place = Place {
                        center: if body.first_joint.get().is_some() {
                            body.center_of_mass()
                        } else {
                            DVec3::ZERO
                        },
                        id: body.id,
                        velocity: body.velocity,
                        rim_speed: sqrt(body.angular_velocity.length_squared())
                            * body.size.turning_radius,
                    };
                }
            });
    }

    fn link_contacts(&mut self, state: &State, step: &mut Step<'_, '_>) {
        let graph = &state.graph;
        prepare(&mut self.slots, graph.touches.len());
        prepare(&mut self.overflow, graph.touches.len());
        for block in graph.awake_contacts.blocks() {
            let members = graph.awake_contacts.block(block);
            if graph.overflow_contacts.block(block).next().is_none() {
                self.slots.extend(members);
                continue;
            }
            for slot in members {
                if graph.overflow_contacts.contains(slot) {
                    &mut self.overflow
                } else {
                    &mut self.slots
                }
                .push(slot);
            }
        }
        self.overflow.sort_unstable_by_key(|&slot| {
            let touch = &graph.touches[slot as usize];
            (state.pair_key(touch.pair), touch.ordinal)
        });
        step.counters.overflow += self.overflow.len();
        self.slots.append(&mut self.overflow);

        let blank = Link::new(0, [0; 2], 0, ColorSet::EMPTY.free_anchored());
        resize(
            &mut self.links,
            self.slots.len(),
            graph.touches.len(),
            blank,
        );
        let (slots, indices) = (&self.slots, &self.indices);
        step.team
            .for_each_chunk(&mut self.links, 2 * GRAIN, |start, links| {
                for (link, &contact) in links.iter_mut().zip(&slots[start..]) {
                    let touch = &graph.touches[contact as usize];
                    *link = Link::new(
                        contact,
                        touch.bodies.map(|body| indices[body as usize]),
                        touch.points,
                        touch.color,
                    )
                    .with_surface_velocity(graph.details(contact).surface_velocity);
                }
            });
    }

    fn link_joints(&mut self, state: &State, step: &mut Step<'_, '_>) {
        let (records, room) = (&state.joints.records, state.joints.records.slot_count());
        prepare(&mut self.slots, room);
        prepare(&mut self.overflow, room);
        for slot in state.joints.awake.iter() {
            if let Some(color) = records[slot].color {
                if color.is_overflow() {
                    &mut self.overflow
                } else {
                    &mut self.slots
                }
                .push(slot);
            }
        }
        self.overflow.sort_unstable_by_key(|&slot| records[slot].id);
        step.counters.overflow += self.overflow.len();
        self.slots.append(&mut self.overflow);

        let blank = JointLink::new(0, [0; 2], ColorSet::EMPTY.free_anchored());
        resize(&mut self.joint_links, self.slots.len(), room, blank);
        let (slots, indices, places) = (&self.slots, &self.indices, &self.places);
        step.team
            .for_each_chunk(&mut self.joint_links, GRAIN, |start, links| {
                for (link, &joint) in links.iter_mut().zip(&slots[start..]) {
                    let (record, mut still_rotation) = (&records[joint], Rotation::IDENTITY);
                    let [first, second] = record.bodies.map(|slot| match indices[slot as usize] {
                        0 => {
                            still_rotation = state.bodies[slot].pose.rotation;
                            state.bodies[slot].pose.position
                        }
                        index => places[index as usize].center,
                    });
                    *link = JointLink::new(
                        joint,
                        record.bodies.map(|body| indices[body as usize]),
                        record.color.unwrap_or(blank.color),
                    )
                    .with_offset((second - first).as_vec3())
                    .with_still_rotation(still_rotation);
                }
            });
    }
}

/// Gives a list a length, and room for `room` items, without touching what it keeps.
fn resize<T: Clone>(list: &mut Vec<T>, length: usize, room: usize, blank: T) {
    list.reserve(room.saturating_sub(list.len()));
    list.resize(length, blank);
}

#[inline]
fn describe(body: &Body, gravity: Vec3) -> sinew_solver::Body {
    let moving = sinew_solver::Body::STILL
        .with_velocity(body.velocity)
        .with_angular_velocity(body.angular_velocity)
        .with_rotation(body.pose.rotation);
    if !body.is_dynamic() {
        return moving;
    }
    let mut acceleration = gravity * body.gravity_scale;
    if body.force != Vec3::ZERO {
        acceleration += held_to(
            body.force.as_dvec3() * f64::from(body.mass.inverse),
            MAX_ACCELERATION,
        );
    }
    let mut torque = body.torque;
    if torque != Vec3::ZERO {
        let response = body
            .mass
            .inertia
            .inverse_tensor(body.pose.rotation)
            .as_dmat3()
            * torque.as_dvec3();
        torque *= sinew_math::min(f64::from(MAX_ACCELERATION) / response.length(), 1.0) as f32;
    }
    moving
        .with_acceleration(acceleration)
        .with_torque(torque)
        .with_inverse_mass(body.mass.inverse)
        .with_inertia(body.mass.inertia)
        .with_linear_damping(body.linear_damping)
        .with_angular_damping(body.angular_damping)
        .with_gyroscopic(body.gyroscopic)
        .with_locks(body.locks)
}
