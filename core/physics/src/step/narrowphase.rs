//! Tests the pairs whose bodies have moved far enough to matter, and updates their contacts.
//!
//! Each pair has *slack*, which its bodies use up as they travel. A pair that is apart gets the
//! distance still to go. A pair that touches gets a centimetre or two, during which its contacts are
//! used again and the solver carries their gaps forward. (Recycling manifolds is Box3D's idea.)

use alloc::vec::Vec;

use sinew_collide::{Contacts, Manifold};
use sinew_jobs::Team;
use sinew_math::{max, min, sqrt};
use sinew_solver::{Contact, ContactPoint};

use super::{Sleep, per_thread, prepare};
use crate::body::{Collider, StoredShape};
use crate::contacts::CONTACT_MARGIN;
use crate::state::{Slot, State};

/// Pairs in one task.
const GRAIN: usize = 64;
/// The slack of a pair that touches, as a share of the thinner shape's inner radius. It is held to
/// the contact margin, so that a point which was too far to count cannot arrive unseen.
const RECYCLE_SHARE: f32 = 0.04;
/// The share of that slack near a crease in a mesh. A slope that is noticed late has already been
/// sunk into, and pushing the body out of it adds energy.
const CREASED_SHARE: f32 = 0.1;
/// The cosine within which a new contact starts from an old one's forces.
const SAME_CONTACT: f32 = 0.9;

/// A pair to test, and then the result.
#[derive(Clone, Copy, Debug, Default)]
struct Test {
    pair: u32,
    /// `None` if the fat boxes have parted.
    slack: Option<f32>,
    /// Where its new contacts are: the worker, the first index there, and how many.
    worker: u8,
    first: u32,
    count: u8,
}

/// One thread's output, on cache lines of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Worker {
    index: u8,
    finder: Contacts,
    contacts: Vec<Contact>,
    points: Vec<u8>,
}

/// A contact that a pair did not have before.
#[derive(Clone, Copy, Debug)]
struct Begin {
    /// The colliders' keys, and then the contact's index in its worker.
    order: ((u32, u32), (u32, u32), u32),
    pair: u32,
    worker: u8,
}

#[derive(Debug, Default)]
pub(super) struct Narrowphase {
    tests: Vec<Test>,
    workers: Vec<Worker>,
    begins: Vec<Begin>,
}

impl Narrowphase {
    pub fn run(&mut self, state: &mut State, sleep: &mut Sleep, team: &mut Team<'_>) {
        self.spend_slack(state);
        let workers = per_thread(&mut self.workers, team);
        (0..)
            .zip(&mut *workers)
            .for_each(|(index, worker)| worker.index = index);
        team.for_each_chunk_with(&mut self.tests, GRAIN, workers, |_, tests, worker| {
            for test in tests {
                worker.test(state, test);
            }
        });

        // Colours are freed first and taken in the order of ids, so slots cannot affect them.
        for index in 0..self.tests.len() {
            self.apply(state, self.tests[index]);
        }
        self.begins.sort_unstable_by_key(|begin| begin.order);
        for &Begin {
            order: (.., index),
            pair,
            worker,
        } in &self.begins
        {
            let (worker, index) = (&self.workers[usize::from(worker)], index as usize);
            state.graph.add_contact(
                pair,
                &worker.contacts[index],
                worker.points[index],
                &mut state.bodies,
            );
            for body in state.graph.pairs[pair].bodies {
                if !state.awake.contains(body) && state.bodies[body].is_dynamic() {
                    sleep.wake(state, body);
                }
            }
        }
        self.tidy(state);
    }

    fn spend_slack(&mut self, state: &mut State) {
        let (graph, travel) = (&mut state.graph, &state.travel[..]);
        prepare(&mut self.tests, graph.pairs.slots().len());
        for slot in graph.awake_pairs.iter() {
            let pair = &mut graph.pairs[slot];
            pair.slack -= travel[pair.bodies[0] as usize] + travel[pair.bodies[1] as usize];
            if pair.slack <= 0.0 {
                self.tests.push(Test {
                    pair: slot,
                    ..Test::default()
                });
            }
        }
    }

    /// Overwrites the contacts that a pair had, frees those left over, and queues any more.
    #[inline]
    fn apply(&mut self, state: &mut State, test: Test) {
        let (graph, pair) = (&mut state.graph, test.pair);
        let Some(slack) = test.slack else {
            return graph.remove_pair(pair, &mut state.bodies);
        };
        graph.pairs[pair].slack = slack;

        let worker = &self.workers[usize::from(test.worker)];
        let (mut last, mut next) = (None, graph.pairs[pair].first_contact);
        for index in test.first..test.first + u32::from(test.count) {
            if let Some(slot) = next.get() {
                graph.contacts[slot] = worker.contacts[index as usize];
                let touch = &mut graph.touches[slot as usize];
                touch.points = worker.points[index as usize];
                (last, next) = (Some(slot), touch.next);
            } else {
                let [a, b] = graph.ends[pair as usize]
                    .colliders
                    .map(|collider| state.colliders[collider].key);
                self.begins.push(Begin {
                    order: (a, b, index),
                    pair,
                    worker: test.worker,
                });
            }
        }
        if next != Slot::NONE {
            match last {
                Some(slot) => graph.touches[slot as usize].next = Slot::NONE,
                None => graph.pairs[pair].first_contact = Slot::NONE,
            }
            graph.remove_contacts(next, &mut state.bodies);
        }

        // A pair that is new, or that the host disturbed, is tested once even if both bodies sleep.
        let [a, b] = graph.pairs[pair].bodies;
        if test.count == 0 && !state.awake.contains(b) && !state.awake.contains(a) {
            graph.awake_pairs.set(pair, false);
        }
    }

    fn tidy(&mut self, state: &State) {
        let contacts = state.graph.contacts.slots().len();
        let triangles = self
            .workers
            .iter()
            .map(|worker| worker.finder.capacity())
            .max()
            .unwrap_or(0);
        prepare(&mut self.begins, contacts);
        for worker in &mut self.workers {
            prepare(&mut worker.contacts, contacts);
            prepare(&mut worker.points, contacts);
            worker.finder.reserve(triangles);
        }
    }
}

impl Worker {
    #[inline]
    fn test(&mut self, state: &State, test: &mut Test) {
        let graph = &state.graph;
        let [a, b] = graph.ends[test.pair as usize]
            .colliders
            .map(|collider| &state.colliders[collider]);
        // The second collider is on a dynamic body, which has only primitives.
        let StoredShape::Primitive(second) = &b.shape else {
            return;
        };
        if !a.fat_bounds.overlaps(&b.fat_bounds) {
            return;
        }
        self.finder.find(
            a.shape.view(&state.shapes),
            &a.pose,
            second,
            &b.pose,
            CONTACT_MARGIN,
        );
        let manifolds = self.finder.manifolds();
        if manifolds.is_empty() {
            test.slack = Some(self.finder.clearance() - CONTACT_MARGIN);
            return;
        }

        let first = self.contacts.len();
        for manifold in manifolds {
            self.contacts.push(contact(a, b, manifold));
            self.points.push(manifold.points().len() as u8);
        }
        for old in graph.contacts_of(test.pair) {
            let points = usize::from(graph.touches[old as usize].points);
            inherit(
                &graph.contacts[old],
                points,
                &mut self.contacts[first..],
                &self.points[first..],
            );
        }

        let thinnest = match a.shape {
            StoredShape::Primitive(shape) if a.kind == b.kind => {
                min(shape.inner_radius(), second.inner_radius())
            }
            _ => second.inner_radius(),
        };
        let slack = min(RECYCLE_SHARE * thinnest, CONTACT_MARGIN);
        test.slack = Some(if self.finder.is_creased() {
            CREASED_SHARE * slack
        } else {
            slack
        });
        (test.worker, test.first, test.count) = (self.index, first as u32, manifolds.len() as u8);
    }
}

#[inline]
fn contact(a: &Collider, b: &Collider, manifold: &Manifold) -> Contact {
    let mut contact = Contact {
        normal: manifold.normal(),
        friction: sqrt(a.friction * b.friction),
        restitution: max(a.restitution, b.restitution),
        offset: (b.pose.position - a.pose.position).as_vec3() + a.arm - b.arm,
        ..Contact::default()
    };
    for (point, found) in contact.points.iter_mut().zip(manifold.points()) {
        *point = ContactPoint {
            anchor: found.position + b.arm,
            separation: found.separation,
        };
    }
    contact
}

/// Hands an old contact's forces to the new one that is most like it, each point's to the nearest.
///
/// Matching by place rather than by feature keeps the whole load when a clipped corner flickers.
#[inline]
fn inherit(old: &Contact, old_points: usize, new: &mut [Contact], new_points: &[u8]) {
    let (mut heir, mut likeness) = (None, SAME_CONTACT);
    for (index, contact) in new.iter().enumerate() {
        let cosine = contact.normal.dot(old.normal);
        if cosine > likeness {
            (heir, likeness) = (Some(index), cosine);
        }
    }
    let Some(index) = heir else { return };
    let (heir, points) = (&mut new[index], usize::from(new_points[index]));
    heir.friction_force += old.friction_force;
    heir.twist_torque += old.twist_torque;
    for (old_point, force) in old.points[..old_points].iter().zip(old.normal_forces) {
        let (mut nearest, mut least) = (0, f32::INFINITY);
        for (index, point) in heir.points[..points].iter().enumerate() {
            let square = point.anchor.distance_squared(old_point.anchor);
            nearest = if square < least { index } else { nearest };
            least = min(square, least);
        }
        heir.normal_forces[nearest] += force;
    }
}
