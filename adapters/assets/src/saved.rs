//! A world that was saved in the middle of a run, with the names of its bodies.
//!
//! `postcard` does not name fields. So when [`Payload`] changes, the version goes up, and the old
//! type is kept under the old number. The world inside has a version of its own.

use serde::{Deserialize, Serialize};
use sinew_physics::{BodyId, World};
use sinew_state::FileFormat;

use crate::{Cause, Error, Place};

const FORMAT: FileFormat = FileFormat::new("run", *b"SINEWRUN", 1);

/// What `sinew run --save` writes. [`Loader::open`](crate::Loader::open) reads it.
#[derive(Debug)]
#[non_exhaustive]
pub struct SavedRun {
    /// It goes on bit for bit, on any target.
    pub world: World,
    /// The bodies to report, in order, with their names. Some may have been removed since.
    pub bodies: Vec<(BodyId, Option<String>)>,
    /// The name of the sample that it came from, whose script goes on with it.
    pub sample: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Payload<'a> {
    sample: Option<&'a str>,
    bodies: Vec<(BodyId, Option<&'a str>)>,
    world: &'a [u8],
}

impl SavedRun {
    /// One from its parts.
    pub fn new(
        world: World,
        bodies: Vec<(BodyId, Option<String>)>,
        sample: Option<String>,
    ) -> Self {
        Self {
            world,
            bodies,
            sample,
        }
    }

    /// The file.
    ///
    /// # Errors
    ///
    /// As [`World::save`].
    pub fn save(&self) -> Result<Vec<u8>, sinew_physics::Error> {
        let bodies = self.bodies.iter().map(|(id, name)| (*id, name.as_deref()));
        Ok(FORMAT.write(&Payload {
            sample: self.sample.as_deref(),
            bodies: bodies.collect(),
            world: &self.world.save()?,
        })?)
    }

    /// Whether `bytes` begin as such a file does, or as one that [`World::save`] wrote.
    pub fn recognizes(bytes: &[u8]) -> bool {
        FORMAT.recognizes(bytes) || World::recognizes(bytes)
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, Error> {
        let read = || {
            if World::recognizes(bytes) {
                let world = World::load(bytes)?;
                let bodies = world.bodies().map(|body| (body.id(), None)).collect();
                return Ok(Self::new(world, bodies, None));
            }
            let (_version, payload) = FORMAT.open(bytes)?;
            let Payload {
                sample,
                bodies,
                world,
            } = FileFormat::decode(payload)?;
            let bodies = bodies
                .into_iter()
                .map(|(id, name)| (id, name.map(str::to_owned)));
            Ok(Self::new(
                World::load(world)?,
                bodies.collect(),
                sample.map(str::to_owned),
            ))
        };
        read().map_err(|error| Cause::Physics(error).at(Place::File))
    }
}
