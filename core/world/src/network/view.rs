//! A client's game as it is shown and heard.

use alloc::collections::BTreeMap;

use sinew_replicate::{Client, NetId, Replicated};

use super::transfer::{Given, embody, write_shared};
use super::{Body, Hidden, Networked, Rules, Tracks};
use crate::{Entity, Error, World};

/// The seconds in which a track fades as the server stops it.
const FADE: f32 = 0.05;
/// A move of more than so many metres in one frame is a teleport.
const JUMP: f64 = 8.0;

struct Shown<'a, R: Rules>(&'a Client<Networked<R>>, NetId);

impl<R: Rules> Given for Shown<'_, R> {
    fn get<T: Replicated>(&self) -> Option<T> {
        self.0.shown(self.1)
    }
}

/// A world that has every entity of a client, predicted or not, where it should be drawn now.
///
/// It is never rewound, and runs the [parts](Rules::SHOWN) that only the player sees and hears. Give it to
/// [`Ears`](crate::Ears). Its entities are not attached to each other: each has a pose of its own.
#[derive(Debug, Default)]
pub struct View {
    world: World,
    loads: u64,
    /// What each emitter was last cued by.
    tracks: BTreeMap<Entity, Tracks>,
}

impl View {
    /// The world. It is replaced with each level.
    pub const fn world(&self) -> &World {
        &self.world
    }

    /// The same, to give it smoke, say.
    pub const fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Takes on a client's level, cells and entities. Call it in each frame, after the client's update.
    /// If the world has fluids or emitters, step it afterwards by the frame's length.
    ///
    /// # Errors
    ///
    /// The last thing that the world refused. All else is done nonetheless.
    pub fn update<R: Rules>(&mut self, client: &Client<Networked<R>>) -> Result<(), Error> {
        let game = client.simulation();
        if self.loads != game.loads {
            let level = game.build(&game.bytes, R::SHOWN).ok_or(Error::Mismatch(
                "the rules refused a level that they had taken",
            ))?;
            *self = Self {
                world: level.world,
                loads: game.loads,
                tracks: BTreeMap::new(),
            };
        }
        self.world.mirror(&game.streamer);
        let mut result = Ok(());
        let is_gone = |&entity: &Entity| client.shown::<Body>(entity.into()).is_none();
        self.world.visit(
            |world, list| list.extend(world.entities().filter(is_gone)),
            |world, entity| {
                result = world.despawn(entity).and(result.clone());
            },
        );
        self.tracks.retain(|&entity, _| self.world.contains(entity));
        client.entities().fold(result, |result, id| {
            self.show(&Shown(client, id)).and(result)
        })
    }

    fn show<R: Rules>(&mut self, shown: &Shown<'_, R>) -> Result<(), Error> {
        let (world, entity) = (&mut self.world, Entity::from(shown.1));
        let Some(body) = shown.get::<Body>() else {
            return Ok(());
        };
        embody(world, entity, body.prefab, body.pose())?;
        match world.pose(entity)? {
            old if old == body.pose() => {}
            old if old.position.distance_squared(body.pose().position) > JUMP * JUMP => {
                world.set_pose(entity, body.pose())?;
            }
            _ => world.move_to(entity, body.pose())?,
        }
        world.set_hidden(entity, shown.get::<Hidden>().is_some())?;
        // What is predicted has no tracks.
        if let Some(new) = shown.0.latest::<Tracks>(shown.1) {
            let (old, stride) = (
                self.tracks.insert(entity, new),
                f64::from(shown.0.simulation().clock.1),
            );
            for (index, began) in new
                .0
                .into_iter()
                .enumerate()
                .take(world.tracks(entity).count())
            {
                if old.is_none_or(|old| old.0[index] != began) {
                    let position = began
                        .map(|tick| sinew_math::max(shown.0.shown_time() - tick, 0.0) * stride);
                    world.cue_at(
                        entity,
                        index as u8,
                        position,
                        if began.is_some() { 0.0 } else { FADE },
                    );
                }
            }
        }
        write_shared::<R>(world, entity, shown)
    }
}
