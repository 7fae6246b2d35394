//! What a client must predict along with its own entities.

use sinew_replicate::Surroundings;

use super::{Networked, Rules};
use crate::Entity;
use crate::replication::nearby::colliders_near;

impl<R: Rules> Networked<R> {
    /// Looks round the root of each of the client's own, and floods on along families, joints, contacts and
    /// grounds.
    pub(super) fn flood(&mut self, surroundings: &mut Surroundings<'_>) {
        let (world, own, mut place) = (&self.level.world, surroundings.count(), 0);
        while let Some(entity) = surroundings.get(place).map(Entity::from) {
            let root = world.root(entity);
            self.found.extend(world.bond(entity).map(|it| it.parent));
            self.found
                .extend(world.children(entity).chain(world.joints_of(entity)));
            self.found
                .extend(world.joint_ends(entity).into_iter().flatten());
            if let Some(body) = world.body(root).filter(|_| place < own || root == entity) {
                // The only error is that it is at the very edge of the world.
                let _ = colliders_near(
                    world.physics(),
                    (body, place < own),
                    surroundings.lead(),
                    &mut self.colliders,
                );
                self.found.extend(
                    self.colliders
                        .iter()
                        .filter_map(|it| world.entity_of_body(it.body())),
                );
            }
            // The order of contacts is no part of the state.
            self.found.sort_unstable();
            self.found
                .drain(..)
                .for_each(|entity| surroundings.add(entity.into()));
            place += 1;
        }
    }
}
