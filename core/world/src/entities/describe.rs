//! Turns entities back into descriptions, to copy them or to keep them.

use alloc::collections::BTreeMap;
use alloc::string::ToString;

use sinew_math::Pose;

use super::error::checked_pose;
use super::{Entity, EntityDef, Error, Physique, Template, World};

impl World {
    /// An entity as it is now, without its parent and its joint. To spawn it is to clone it, but that its
    /// tree begins anew.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn describe(&self, entity: Entity) -> Result<EntityDef, Error> {
        let (record, id) = (self.record(entity)?, entity.id);
        let (ledger, defs) = (&self.state.ledger, &self.state.defs);
        let tree = self
            .agents()
            .zip(self.mind(entity))
            .and_then(|(agents, mind)| agents.tree(mind).ok());
        let mut trees = self.catalog().trees.iter();
        let stores = self.state.stores.0.iter();
        Ok(EntityDef {
            pose: record.pose,
            parent: None,
            sockets: ledger
                .sockets
                .of(id)
                .map(|(name, offset)| (name.as_str().into(), offset))
                .collect(),
            body: self.physique(entity),
            collider: defs.colliders.get(id).cloned(),
            joint: None,
            behavior: tree
                .and_then(|tree| trees.find(|it| it.1.definition() == tree.definition()))
                .map(|it| it.0.clone()),
            agent: ledger.walkers.get(id).map(|it| it.def),
            occupant: ledger.standers.get(id).map(|it| it.def),
            emitter: self.emitter(entity),
            occluder: defs.occluders.get(id).cloned(),
            obstacle: defs.obstacles.get(id).cloned(),
            placer: self.placer(entity).map(|it| *it.settings()),
            focus: ledger.foci.get(id).is_some(),
            hidden: record.hides,
            components: stores
                .filter_map(|it| Some((it.name().to_string(), it.encode(id)?)))
                .collect(),
        })
    }

    /// A template of these entities as they are now, seen from `frame`, with the attachments and the joints
    /// among them.
    ///
    /// # Errors
    ///
    /// If one is not there, or the frame is out of range.
    pub fn template_of(&self, entities: &[Entity], frame: Pose) -> Result<Template, Error> {
        let (indices, frame): (BTreeMap<_, _>, _) = (
            entities.iter().copied().zip(0_u32..).collect(),
            checked_pose(frame)?,
        );
        let index = |entity: Entity| indices.get(&entity).copied();
        let back = frame.rotation.inverse();
        let part = |&entity: &Entity| {
            let mut def = self.describe(entity)?;
            def.pose = Pose::new(
                back.rotate_f64(def.pose.position - frame.position),
                back * def.pose.rotation,
            );
            if let Some(Physique::Rigid(body) | Physique::Vehicle(body, _)) = &mut def.body {
                (body.velocity, body.angular_velocity) =
                    (back * body.velocity, back * body.angular_velocity);
            }
            if let Some((bond, parent)) = self
                .bond(entity)
                .and_then(|bond| Some((bond, index(bond.parent)?)))
            {
                def = def
                    .with_parent(parent, bond.socket.as_str())
                    .with_pose(Pose::IDENTITY * bond.offset);
            }
            def.joint = self
                .joint_now(entity)
                .and_then(|it| Some(([index(it.ends[0])?, index(it.ends[1])?], it.def)));
            Ok(def)
        };
        Ok(Template {
            parts: entities.iter().map(part).collect::<Result<_, Error>>()?,
        })
    }
}
