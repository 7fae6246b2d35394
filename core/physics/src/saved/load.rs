//! From the values of a file, which may be anything, to a world.

use sinew_collide::{MAX_MANIFOLDS, Shape};
use sinew_math::{Aabb, Vec3};
use sinew_solver::{Color, Contact, MAX_POINTS};

use super::{Saved, SavedBody, SavedContact, SavedJoint, SavedPair};
use crate::body::{Mass, Part};
use crate::broadphase::Moves;
use crate::limits::{
    MAX_COORDINATE, MAX_FORCE, MAX_FRICTION, MAX_SPEED, check_length, check_range, checked_pose,
};
use crate::state::{State, Target};
use crate::world::require;
use crate::{Body, BodyKind, Error, World};

/// No box of a collider that is in range reaches further from the origin.
const FARTHEST: f32 = 100.0 * MAX_COORDINATE as f32;

pub(super) fn world(saved: Saved) -> Result<World, Error> {
    let mut world = World::new();
    world.set_settings(saved.settings)?;
    let state = &mut world.state;
    (state.tick, state.partings) = (saved.tick, saved.partings);
    state.graph.blows = saved.blows;
    for body in saved.bodies {
        add_body(state, body, &saved.shapes)?;
    }
    for id in saved.retired_bodies {
        state.bodies.retire(id)?;
    }
    for joint in &saved.joints {
        add_joint(state, joint)?;
    }
    for id in saved.retired_joints {
        state.joints.records.retire(id).map_err(Error::Joint)?;
    }
    for pair in &saved.pairs {
        add_pair(state, pair)?;
    }
    for character in saved.characters {
        state
            .characters
            .insert_at(crate::character::key(character.body), character)?;
    }
    for vehicle in saved.vehicles {
        vehicle.def.validate()?;
        require(
            vehicle.wheels.len() == vehicle.def.wheels.len(),
            "a vehicle has lost a wheel",
        )?;
        let slot = state.vehicles.insert(vehicle.body, &vehicle.def)?;
        state.vehicles.records[slot].controls = vehicle.controls;
        state.vehicles.set_wheels(slot, vehicle.wheels.into_iter());
    }
    state.edited = saved.edited;
    world.validate()?;
    Ok(world)
}

fn add_body(state: &mut State, saved: SavedBody, shapes: &[Shape]) -> Result<(), Error> {
    let SavedBody {
        mut def, colliders, ..
    } = saved;
    let indices = colliders.iter().map(|collider| collider.index);
    let rising = indices
        .clone()
        .chain([saved.next_collider])
        .is_sorted_by(|a, b| a < b);
    require(
        rising && colliders.len() == def.colliders.len(),
        "a body's colliders are misnumbered",
    )?;
    for (def, collider) in def.colliders.iter_mut().zip(&colliders) {
        if let Some(place) = collider.shape {
            def.shape = shapes
                .get(place as usize)
                .ok_or(Error::Inconsistent("a shape is missing"))?
                .clone();
        }
    }
    def.validate()?;
    check_length("a force", saved.force, MAX_FORCE)?;
    check_length("a torque", saved.torque, MAX_FORCE)?;
    check_range("a body's rest", saved.rest, 0.0, f32::MAX)?;
    check_range("a body's travel", saved.travel, 0.0, f32::MAX)?;

    let dynamic = def.kind == BodyKind::Dynamic;
    let mass = if dynamic {
        Mass::of_remains(def.colliders.iter().map(Part::of_def), &def.mass)
    } else {
        Mass::IMMOVABLE
    };
    let body = Body {
        velocity: def.velocity,
        angular_velocity: def.angular_velocity,
        force: saved.force,
        torque: saved.torque,
        rest: saved.rest,
        next_collider: saved.next_collider,
        ..Body::new(saved.id, &def, mass)
    };
    let slot = state.insert_body(body, &def, indices)?;
    state.travel[slot as usize] = saved.travel;
    state.set_awake(slot, saved.awake);
    state.sleep_changed.set(slot, saved.sleep_changed);
    if let Some((pose, arrives)) = saved.target {
        require(
            def.kind == BodyKind::Kinematic,
            "a body that is not kinematic has a target",
        )?;
        state.set_target(Target {
            body: slot,
            pose: checked_pose(&pose)?,
            arrives,
        });
    }

    let (range, mut moves) = (
        Aabb::from_center(Vec3::ZERO, Vec3::splat(FARTHEST)),
        Moves::default(),
    );
    for collider in &colliders {
        require(
            collider.fat_bounds.is_valid() && range.contains(&collider.fat_bounds),
            "a box is out of range",
        )?;
        let slot = collider_slot(state, (saved.id.index(), collider.index))?;
        moves.set(slot, &mut state.colliders[slot], collider.fat_bounds);
        state.broadphase.commit(def.kind, &mut moves);
        state.broadphase.changed.set(slot, collider.changed);
    }
    Ok(())
}

fn add_joint(state: &mut State, saved: &SavedJoint) -> Result<(), Error> {
    let slot = state.insert_joint(saved.id, saved.bodies, &saved.def)?;
    let carried = saved.carried[..]
        .try_into()
        .map_err(|_| Error::Inconsistent("a joint's load is cut short"))?;
    state.joints.states[slot as usize] = sinew_solver::JointState::from_array(carried)?;
    if let Some(index) = saved.color {
        state.set_joint_color(slot, Some(color(index)?));
        state.joints.uncolored.set(slot, false);
    }
    Ok(())
}

fn add_pair(state: &mut State, saved: &SavedPair) -> Result<(), Error> {
    let slots = [
        collider_slot(state, saved.colliders[0])?,
        collider_slot(state, saved.colliders[1])?,
    ];
    let [a, b] = slots.map(|slot| &state.colliders[slot]);
    require(
        state.may_pair(a, b) && state.in_pair_order(slots) == slots && !state.graph.has_pair(slots),
        "a pair cannot be",
    )?;
    require(
        saved.contacts.len() <= if a.is_sensor() { 0 } else { MAX_MANIFOLDS },
        "a pair has too many contacts",
    )?;
    require(!saved.slack.is_nan(), "a pair's slack is NaN")?;
    let anchored = a.kind != BodyKind::Dynamic;

    let graph = &mut state.graph;
    let pair = graph.add_pair(slots, &mut state.colliders);
    graph.pairs[pair].slack = saved.slack;
    for contact in &saved.contacts {
        let color = color(contact.color)?;
        require(
            color.is_anchored() == anchored,
            "a contact has the wrong kind of colour",
        )?;
        graph.add_contact(
            pair,
            &checked(contact)?,
            &contact.details,
            color,
            &mut state.bodies,
        );
    }
    graph.set_pair_awake(
        pair,
        graph.pairs[pair]
            .bodies
            .iter()
            .any(|&body| state.awake.contains(body)),
    );
    graph.awake_pairs.set(pair, saved.awake);
    graph.reported.set(pair, saved.reported);
    graph.passing.set(pair, saved.passing);
    Ok(())
}

fn checked(saved: &SavedContact) -> Result<Contact, Error> {
    let contact: Contact = bytemuck::cast(saved.numbers);
    check_range(
        "a contact's number of points",
        saved.details.points,
        1,
        MAX_POINTS as u8,
    )?;
    check_length(
        "a surface's speed",
        saved.details.surface_velocity,
        2.0 * MAX_SPEED,
    )?;
    check_range(
        "the length of a contact's normal",
        contact.normal.length(),
        0.99,
        1.01,
    )?;
    check_range(
        "a contact's friction",
        contact.friction,
        0.0,
        MAX_FRICTION * MAX_FRICTION,
    )?;
    check_range("a contact's restitution", contact.restitution, 0.0, 1.0)?;
    contact
        .points
        .iter()
        .map(|point| point.anchor)
        .chain([contact.offset])
        .try_for_each(|arm| check_length("a contact's arm", arm, FARTHEST))?;
    Ok(contact)
}

fn collider_slot(state: &State, key: (u32, u32)) -> Result<u32, Error> {
    state
        .collider_slots
        .get(key.into())
        .ok_or(Error::Inconsistent("a collider is missing"))
}

fn color(index: u8) -> Result<Color, Error> {
    Color::from_index(index).ok_or(Error::Inconsistent("a colour does not exist"))
}
