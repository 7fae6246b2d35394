//! The sample game's shapes. The world that a client is shown has poses, and no bodies.

use sinew_physics::{BodyDef, BodyId, Error};
use sinew_samples::game::Level;
use sinew_wasm_physics::{Reply, write_colliders};
use sinew_world::{Entity, Kind, Physique, Presence, World};

/// A physics world that is never stepped, with the scenery and a body for each kind of entity.
#[derive(Debug)]
pub struct Puppets {
    pub world: sinew_physics::World,
    scenery: Vec<BodyId>,
    /// By kind: one for others, and one for the player's own, so that it can be told apart.
    by_kind: Vec<Option<[BodyId; 2]>>,
}

impl Puppets {
    pub fn new(level: &Level) -> Result<Self, Error> {
        let mut world = sinew_physics::World::new();
        let cells = level
            .atlas()
            .cells()
            .filter_map(|it| it.1.collision.as_ref());
        let scenery = cells
            .map(|it| world.add_body(it))
            .collect::<Result<_, _>>()?;
        let mut add = |physique: &Physique| match physique {
            Physique::Rigid(body) => world.add_body(body),
            Physique::Character(character) => world.add_character(character),
            Physique::Vehicle(body, vehicle) => {
                let id = world.add_body(body)?;
                world.set_vehicle(id, vehicle).map(|()| id)
            }
            _ => world.add_body(&BodyDef::fixed()),
        };
        let mut by_kind = Vec::new();
        for (_, _, def) in (0..=u16::MAX).map_while(|it| level.catalog().part(Kind(it))) {
            by_kind.push(match &def.body {
                Some(body) => Some([add(body)?, add(body)?]),
                None => None,
            });
        }
        Ok(Self {
            world,
            scenery,
            by_kind,
        })
    }

    /// What stands for an entity, unless that is hidden.
    pub fn body(&self, shown: &World, entity: Entity, own: Option<Entity>) -> Option<BodyId> {
        let pair = (*self.by_kind.get(usize::from(shown.kind(entity)?.0))?)?;
        (shown.presence(entity).ok()? != Presence::Hidden)
            .then(|| pair[usize::from(own == Some(entity))])
    }

    pub fn write(&self, out: &mut Reply, shown: &World, own: Option<Entity>) {
        for body in self
            .scenery
            .iter()
            .filter_map(|&it| self.world.body(it).ok())
        {
            write_colliders(out, &self.world, body, &body.pose());
        }
        for entity in shown.entities() {
            let body = self
                .body(shown, entity, own)
                .and_then(|it| self.world.body(it).ok());
            if let Some((body, pose)) = body.zip(shown.pose(entity).ok()) {
                write_colliders(out, &self.world, body, &pose);
            }
        }
    }
}
