//! A world, with the shapes and the snapshots that it keeps.

use sinew_physics::{Shape, Snapshot, World};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Result, Shelf, parse, reply, rewinding};

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawWorld {
    #[wasm_bindgen(skip)]
    pub world: World,
    pub(crate) shapes: Shelf<Shape>,
    snapshots: Shelf<Snapshot>,
}

impl From<World> for RawWorld {
    fn from(world: World) -> Self {
        Self {
            world,
            shapes: Shelf::new("shape"),
            snapshots: Shelf::new("snapshot"),
        }
    }
}

rewinding!(RawWorld, world);

#[wasm_bindgen]
impl RawWorld {
    pub fn create(settings: &str) -> Result<Self> {
        let mut world = Self::from(World::new());
        world.set_settings(settings)?;
        Ok(world)
    }

    pub fn load(bytes: &[u8]) -> Result<Self> {
        Ok(World::load(bytes)?.into())
    }

    pub fn settings(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.world.settings())?)
    }

    pub fn set_settings(&mut self, settings: &str) -> Result {
        Ok(self.world.set_settings(parse(settings)?)?)
    }

    pub fn step(&mut self, seconds: f32) -> Result {
        Ok(self.world.step(seconds)?)
    }

    pub fn tick(&self) -> f64 {
        self.world.tick() as f64
    }

    pub fn counts(&self) -> usize {
        let it = self.world.counts();
        reply(|out| {
            out.put([
                it.bodies,
                it.awake_bodies,
                it.colliders,
                it.contacts,
                it.joints,
            ]);
        })
    }
}
