//! Checks a world's records against each other and against its parts.

use alloc::collections::BTreeSet;

use sinew_math::{Pose, Rotation, Transform};

use super::error::{checked_offset, checked_pose};
use super::state::Ledger;
use super::{Entity, Error, MAX_DEPTH, MAX_EVENTS, MAX_WAITING, World};

fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::Inconsistent(otherwise))
}

fn is_unit(rotation: Rotation) -> bool {
    (rotation.to_array().iter().map(|it| it * it).sum::<f32>() - 1.0).abs() < 0.01
}

fn is_pose(pose: Pose) -> bool {
    checked_pose(pose).is_ok() && is_unit(pose.rotation)
}

fn is_offset(offset: Transform) -> bool {
    checked_offset(offset).is_ok() && is_unit(offset.rotation)
}

impl World {
    /// Checks that every component belongs to an entity, and that no part holds anything for an entity
    /// that is gone. A loaded world has passed it.
    ///
    /// # Errors
    ///
    /// What is wrong: a damaged file, something added or removed behind the world's back, or a bug here.
    pub fn validate(&self) -> Result<(), Error> {
        self.validate_values()?;
        self.validate_owners()?;
        self.validate_families()?;
        self.validate_parts()?;
        Ok(self.physics.validate()?)
    }

    fn validate_values(&self) -> Result<(), Error> {
        let (ledger, defs) = (&self.state.ledger, &self.state.defs);
        let is_timely = |seconds: f64| (0.0..1e15).contains(&seconds);
        require(
            ledger.tick < 1 << 62
                && is_timely(ledger.seconds)
                && (0.0..=1.0).contains(&ledger.stride),
            "its time is out of range",
        )?;
        require(
            ledger
                .records
                .iter()
                .all(|(_, it)| is_pose(it.pose) && is_pose(it.before)),
            "a pose is out of range",
        )?;
        require(
            ledger.waiting.len() <= MAX_WAITING && ledger.mail.len() <= MAX_EVENTS,
            "too much waits",
        )?;
        let offsets = ledger
            .sockets
            .rows()
            .map(|it| it.2)
            .chain(ledger.bonds.iter().map(|it| it.1.offset));
        require(
            offsets
                .chain(ledger.waiting.iter().map(|it| it.offset))
                .all(is_offset),
            "an offset is out of range",
        )?;
        let is_slow = |it: sinew_math::Vec3| it.length() <= 2.0 * sinew_physics::MAX_SPEED;
        require(
            ledger
                .rests
                .iter()
                .all(|(_, it)| is_slow(it.velocity) && is_slow(it.spin)),
            "a velocity is out of range",
        )?;
        let mut starts = ledger.cues.rows().filter_map(|it| it.2.began);
        require(
            starts.all(|began| is_timely(ledger.seconds - began)),
            "a track's place is out of range",
        )?;
        let tracks = defs.emitters.iter().map(|it| it.1.tracks.len());
        require(
            ledger.cues.rows().count() == tracks.sum::<usize>(),
            "a track has no cue",
        )?;
        require(
            defs.rules.keys().zip(0..).all(|(key, place)| key == place),
            "a rule is out of order",
        )?;
        defs.emitters.iter().try_for_each(|it| it.1.validate())?;
        defs.rules.iter().try_for_each(|it| it.1.validate())?;
        Ok(ledger.placers.iter().try_for_each(|it| it.1.validate())?)
    }

    fn validate_owners(&self) -> Result<(), Error> {
        let (ledger, defs) = (&self.state.ledger, &self.state.defs);
        require(
            self.state
                .names
                .iter()
                .map(|it| Entity::of(it.0))
                .eq(self.entities()),
            "its ids are not its entities'",
        )?;
        let mut ids = (ledger.foci.ids().chain(ledger.bonds.ids()))
            .chain(ledger.rests.ids().chain(ledger.mounts.ids()))
            .chain(ledger.minds.ids().chain(ledger.placers.ids()))
            .chain(ledger.walkers.ids().chain(ledger.standers.ids()))
            .chain(ledger.shades.ids().chain(ledger.twins.ids()))
            .chain(ledger.sockets.rows().map(|it| it.0))
            .chain(ledger.cues.rows().map(|it| it.0))
            .chain(defs.bodies.keys().chain(defs.colliders.keys()))
            .chain(defs.joints.keys().chain(defs.emitters.keys()))
            .chain(defs.occluders.keys().chain(defs.obstacles.keys()))
            .chain(self.state.stores.0.iter().flat_map(|it| it.holders()));
        require(
            ids.all(|id| ledger.records.get(id).is_some()),
            "a component has no entity",
        )
    }

    fn validate_families(&self) -> Result<(), Error> {
        let (
            Ledger {
                bonds,
                children,
                ties,
                ..
            },
            joints,
        ) = (&self.state.ledger, &self.state.defs.joints);
        let is_listed = |(child, bond): (u32, &super::Bond)| {
            self.contains(bond.parent) && children.get(bond.parent.id, child).is_some()
        };
        require(
            bonds.len() == children.rows().count() && bonds.iter().all(is_listed),
            "a child and its parent disagree",
        )?;
        require(
            self.entities()
                .all(|it| self.line(it).count() <= MAX_DEPTH + 1),
            "a family has a cycle, or is too deep",
        )?;
        let ends = joints
            .iter()
            .flat_map(|(id, joint)| joint.ends.map(|end| (end.id, id)));
        require(
            ends.collect::<BTreeSet<_>>()
                .into_iter()
                .eq(ties.rows().map(|it| (it.0, it.1))),
            "a joint and its ends disagree",
        )
    }

    fn validate_parts(&self) -> Result<(), Error> {
        let (ledger, defs, physics) = (&self.state.ledger, &self.state.defs, &self.physics);
        let cells: BTreeSet<_> = defs
            .cells
            .iter()
            .filter_map(|it| it.1.as_ref().ok()?.body)
            .collect();
        require(
            physics
                .bodies()
                .all(|it| self.entity_of_body(it.id()).is_some() != cells.contains(&it.id())),
            "a body has no entity",
        )?;
        require(
            physics
                .joints()
                .all(|it| self.joint_now(Entity::of(it.id())).is_some()),
            "a joint has no entity",
        )?;
        let mut mounted = ledger.mounts.iter().filter_map(|it| it.1.collider);
        require(
            mounted.all(|it| {
                physics
                    .collider(it)
                    .is_ok_and(|view| self.mounted(it, view.user_data()).is_some())
            }),
            "a child's collider is gone",
        )?;
        if let Some(agents) = self.agents() {
            let is_owned = |(agent, entity)| self.mind(Entity::from_bits(entity)) == Some(agent);
            require(
                agents.iter().count() == ledger.minds.len() && agents.iter().all(is_owned),
                "a tree has no entity",
            )?;
        }
        let walkers = ledger
            .walkers
            .iter()
            .filter_map(|(id, it)| Some((it.agent?, self.holder(id)?.to_bits())));
        let agents = self
            .state
            .crowd
            .agents()
            .map(|(id, it)| (id, it.def().user_data));
        require(
            walkers.collect::<BTreeSet<_>>() == agents.collect(),
            "an agent has no entity",
        )?;
        let standers = ledger
            .standers
            .iter()
            .filter_map(|(id, it)| Some((it.occupant?, self.holder(id)?.to_bits())));
        let occupants = self
            .state
            .occupants
            .iter()
            .map(|(id, it)| (id, it.def.user_data));
        require(
            standers.collect::<BTreeSet<_>>() == occupants.collect(),
            "a place on the grid has no entity",
        )
    }
}
