//! From a world's state to the values of a file.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use sinew_collide::Shape;
use sinew_solver::Color;

use super::{Saved, SavedBody, SavedCollider, SavedContact, SavedJoint, SavedPair, SavedVehicle};
use crate::state::State;

/// The shapes of a file, and the place of each by its hash.
#[derive(Default)]
struct Shapes(Vec<Shape>, BTreeMap<u64, u32>);

impl Shapes {
    /// Moves a shape that is not plain data here, and leaves a small one in its place.
    fn take(&mut self, shape: &mut Shape) -> Option<u32> {
        if matches!(shape, Shape::Primitive(_)) {
            return None;
        }
        let shape = core::mem::replace(shape, Shape::sphere(1.0));
        Some(*self.1.entry(shape.view().hash()).or_insert_with(|| {
            self.0.push(shape);
            self.0.len() as u32 - 1
        }))
    }
}

/// Everything is put in the order of its ids, so that equal worlds give equal files.
pub(super) fn saved(state: &State) -> Saved {
    let mut shapes = Shapes::default();
    let bodies = state
        .bodies
        .slots()
        .map(|slot| body(state, slot, &mut shapes))
        .collect();
    let mut pairs: Vec<_> = state
        .graph
        .live_pairs
        .iter()
        .map(|slot| pair(state, slot))
        .collect();
    pairs.sort_unstable_by_key(|pair| pair.colliders);
    let mut partings = state.partings.clone();
    partings.sort_unstable();
    Saved {
        settings: state.settings,
        tick: state.tick,
        shapes: shapes.0,
        bodies,
        retired_bodies: state.bodies.retired().collect(),
        joints: state
            .joints
            .records
            .slots()
            .map(|slot| joint(state, slot))
            .collect(),
        retired_joints: state.joints.records.retired().collect(),
        pairs,
        partings,
        blows: state.graph.blows.clone(),
        characters: state
            .characters
            .iter()
            .map(|(_, &character)| character)
            .collect(),
        vehicles: state
            .vehicles
            .records
            .iter()
            .map(|(_, vehicle)| SavedVehicle {
                body: vehicle.body,
                def: state.vehicles.def(vehicle).clone(),
                controls: vehicle.controls,
                wheels: state.vehicles.wheels(vehicle).copied().collect(),
            })
            .collect(),
        edited: state.edited,
    }
}

fn body(state: &State, slot: u32, shapes: &mut Shapes) -> SavedBody {
    let body = &state.bodies[slot];
    let mut def = state.body_def(body);
    let colliders = state
        .colliders_of(body)
        .zip(&mut def.colliders)
        .map(|(collider, def)| SavedCollider {
            index: collider.key.1,
            shape: shapes.take(&mut def.shape),
            fat_bounds: collider.fat_bounds,
            changed: state
                .collider_slots
                .get(collider.key.into())
                .is_some_and(|slot| state.broadphase.changed.contains(slot)),
        });
    SavedBody {
        id: body.id,
        colliders: colliders.collect(),
        def,
        next_collider: body.next_collider,
        force: body.force,
        torque: body.torque,
        target: body
            .target
            .get()
            .map(|place| &state.targets[place as usize])
            .map(|target| (target.pose, target.arrives)),
        rest: body.rest,
        travel: state.travel[slot as usize],
        awake: body.awake,
        sleep_changed: state.sleep_changed.contains(slot),
    }
}

fn joint(state: &State, slot: u32) -> SavedJoint {
    let (joints, record) = (&state.joints, &state.joints.records[slot]);
    SavedJoint {
        id: record.id,
        bodies: record.bodies.map(|body| state.bodies[body].id),
        def: joints.defs[slot as usize],
        color: record.color.map(Color::index),
        carried: joints.states[slot as usize].to_array().into(),
    }
}

fn pair(state: &State, slot: u32) -> SavedPair {
    let graph = &state.graph;
    let contact = |slot: u32| SavedContact {
        numbers: bytemuck::cast(graph.contacts[slot]),
        details: graph.details(slot),
        color: graph.touches[slot as usize].color.index(),
    };
    SavedPair {
        colliders: state.pair_key(slot),
        slack: graph.pairs[slot].slack,
        awake: graph.awake_pairs.contains(slot),
        reported: graph.reported.contains(slot),
        passing: graph.passing.contains(slot),
        contacts: graph.contacts_of(slot).map(contact).collect(),
    }
}
