//! A check of everything that a world keeps in step, for tests and fuzzers.

use sinew_bvh::Tree;
use sinew_solver::ColorSet;

use super::World;
use crate::broadphase::needed;
use crate::state::State;
use crate::{Body, BodyKind, Error};

pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    if holds {
        Ok(())
    } else {
        Err(Error::Inconsistent(otherwise))
    }
}

impl World {
    /// Checks the trees, pairs, joints, colours and sleep of the whole world against one another. It takes
    /// about as long as a few steps.
    ///
    /// # Errors
    ///
    /// [`Error::Inconsistent`], which no use of this crate should be able to cause.
    pub fn validate(&self) -> Result<(), Error> {
        let state = &self.state;
        let (broadphase, graph) = (&state.broadphase, &state.graph);
        require(
            broadphase.fixed.validate().is_ok() && broadphase.moving.validate().is_ok(),
            "a tree is flawed",
        )?;
        require(
            broadphase.fixed.len() + broadphase.moving.len() == state.colliders.len(),
            "a leaf has no collider",
        )?;

        for (_, character) in state.characters.iter() {
            character.validate(state)?;
        }
        for (_, vehicle) in state.vehicles.records.iter() {
            state.bodies.slot(vehicle.body)?;
            state.check_not_character(vehicle.body)?;
            state.vehicles.validate(vehicle)?;
        }

        let (mut edges, mut joint_edges) = (0, 0);
        for (id, body) in state.bodies.iter() {
            let slot = state.bodies.slot(id)?;
            let numbers = [
                body.velocity,
                body.angular_velocity,
                body.pose.position.as_vec3(),
            ];
            let finite = numbers.iter().all(|vector| vector.is_finite());
            require(
                finite && body.pose.rotation.try_normalize().is_some(),
                "a body is not finite",
            )?;
            require(
                state.awake.contains(slot) == body.awake,
                "the awake set is wrong",
            )?;
            require(
                if body.awake {
                    body.kind != BodyKind::Static
                } else {
                    !body.has_velocity()
                },
                "a body moves, and is not awake",
            )?;
            joint_edges += check_joints(state, slot, body)?;
            check_colliders(state, body)?;
            edges += check_pairs(state, slot, body)?;
        }
        require(
            joint_edges == 2 * state.joints.records.len(),
            "a joint is missing from a body's list",
        )?;
        require(
            edges == 2 * graph.pairs.len(),
            "a pair is missing from a body's list",
        )?;
        require(
            self.contacts().count() == graph.contacts.len(),
            "a contact has no pair",
        )
    }
}

fn check_colliders(state: &State, body: &Body) -> Result<(), Error> {
    let broadphase = &state.broadphase;
    let mut next = body.first_collider;
    while let Some(slot) = next.get() {
        let collider = &state.colliders[slot];
        let bounds = collider.view(&state.shared).bounds(&collider.pose);
        require(
            collider.fat_bounds.contains(&needed(&bounds)),
            "a collider has left its fat box",
        )?;
        let leaf = broadphase.tree(body.kind).bounds(collider.leaf);
        require(
            leaf == Ok(collider.fat_bounds),
            "a collider's leaf is wrong",
        )?;
        require(
            state.awake_colliders.contains(slot) == body.awake,
            "a collider sleeps apart from its body",
        )?;
        require(
            state.collider_slots.get(collider.key.into()) == Some(slot),
            "a collider cannot be found by its id",
        )?;
        if body.kind != BodyKind::Static && !broadphase.changed.contains(slot) {
            for tree in [&broadphase.fixed, &broadphase.moving] {
                let missed = tree.find(&collider.fat_bounds, |other, _| {
                    state.may_pair(collider, &state.colliders[other])
                        && !broadphase.changed.contains(other)
                        && !state.graph.has_pair([slot, other])
                });
                require(missed.is_none(), "two fat boxes overlap and have no pair")?;
            }
        }
        next = collider.next;
    }
    Ok(())
}

/// Gives the number of the body's pairs.
fn check_pairs(state: &State, slot: u32, body: &Body) -> Result<usize, Error> {
    let graph = &state.graph;
    let (mut count, mut colors) = (0, ColorSet::EMPTY);
    // Optimised, `flat_map` branches on the inside of a `None` here, which valgrind reports to hosts.
    for collider in state.colliders_of(body) {
        for (pair, other) in graph.pairs_of(collider) {
            count += 1;
            require(
                count <= graph.pairs.len() && graph.live_pairs.contains(pair),
                "a body lists a dead pair",
            )?;
            require(
                graph.pairs[pair].bodies.contains(&slot),
                "a body lists another's pair",
            )?;
            check_pair(state, pair, [body, &state.bodies[other]], &mut colors)?;
        }
    }
    require(
        colors == body.colors,
        "a body's colours are not those of its contacts",
    )?;
    Ok(count)
}

/// Adds the colours of the pair's contacts to `colors`, if the first body is dynamic.
fn check_pair(
    state: &State,
    pair: u32,
    [body, other]: [&Body; 2],
    colors: &mut ColorSet,
) -> Result<(), Error> {
    let graph = &state.graph;
    let [a, b] = state.colliders_of_pair(pair);
    require(
        state.may_pair(a, b),
        "two colliders have a pair that they may not",
    )?;
    require(
        a.is_sensor() || state.has_contact(pair) || !graph.reported.contains(pair),
        "a pair parted unreported",
    )?;
    require(
        graph.has_pair(graph.ends[pair as usize].colliders),
        "a pair is not in the set",
    )?;
    let awake = body.awake || other.awake;
    require(
        graph.awake_pairs.contains(pair) || !awake,
        "an awake body has a sleeping pair",
    )?;
    for contact in graph.contacts_of(pair) {
        require(
            graph.awake_contacts.contains(contact) == awake,
            "a contact sleeps apart from its bodies",
        )?;
        let numbers: &[f32] = bytemuck::cast_slice(core::slice::from_ref(&graph.contacts[contact]));
        require(
            numbers.iter().all(|number| number.is_finite()),
            "a contact is not finite",
        )?;
        if body.is_dynamic() {
            require(body.awake == awake, "a sleeping body touches an awake one")?;
            require(
                colors.insert(graph.touches[contact as usize].color),
                "a body has a colour twice",
            )?;
        }
    }
    Ok(())
}

/// Gives the number of the body's joints.
fn check_joints(state: &State, slot: u32, body: &Body) -> Result<usize, Error> {
    let joints = &state.joints;
    let (mut cursor, mut count, mut colors) = (body.first_joint, 0, ColorSet::EMPTY);
    while let Some((joint, other)) = joints.next(&mut cursor) {
        count += 1;
        let (record, other) = (&joints.records[joint], &state.bodies[other]);
        require(
            count <= joints.records.len() && record.bodies.contains(&slot),
            "a body lists another's joint",
        )?;
        require(
            joints.states[joint as usize]
                .to_array()
                .iter()
                .all(|number| number.is_finite()),
            "a joint is not finite",
        )?;
        if !body.is_dynamic() {
            require(
                other.is_dynamic() || record.color.is_none() && !joints.awake.contains(joint),
                "a joint has nothing to move",
            )?;
            continue;
        }
        require(
            body.awake || !other.awake,
            "a sleeping body is joined to an awake one",
        )?;
        require(
            joints.awake.contains(joint) == body.awake,
            "a joint sleeps apart from its bodies",
        )?;
        match record.color {
            Some(color) => require(
                color.is_anchored() != other.is_dynamic() && colors.insert(color),
                "a joint has the wrong colour",
            )?,
            None => require(
                joints.uncolored.contains(joint),
                "a joint will never get a colour",
            )?,
        }
    }
    require(
        colors == body.joint_colors,
        "a body's colours are not those of its joints",
    )?;
    Ok(count)
}
