//! Levels and scenes from bytes.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde_json::json;
use sinew_assets::{Level, LoadedScene, Loader, Opened};
use sinew_physics::Serial;
use sinew_wasm_physics::{RawWorld, Result, number, reply};
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

/// The files of one load, and what it found besides its main result.
#[wasm_bindgen]
#[derive(Debug, Default)]
pub struct RawFiles {
    files: BTreeMap<String, Vec<u8>>,
    level: Option<Level>,
    details: String,
}

impl RawFiles {
    /// A page is often given files with no folders, so a path that is not there is tried by its name.
    pub(crate) fn loader(&self) -> Loader<'_> {
        Loader::from_resolver(|path| {
            let by_name = || {
                self.files
                    .iter()
                    .find(|it| Path::new(it.0).file_name() == path.file_name())
            };
            let found = self
                .files
                .iter()
                .find(|it| Path::new(it.0) == path)
                .or_else(by_name);
            let missing = || io::Error::other("it is not among the files that were given");
            found.map(|it| it.1.clone()).ok_or_else(missing)
        })
    }
}

#[wasm_bindgen]
impl RawFiles {
    pub fn create() -> Self {
        Self::default()
    }

    pub fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.files.insert(name, bytes);
    }

    pub fn details(&self) -> String {
        self.details.clone()
    }

    pub fn load_level(&mut self, name: &str) -> Result {
        let level = self.loader().level(name)?;
        self.details =
            json!({ "origin": level.origin(), "materials": level.material_names() }).to_string();
        self.level = Some(level);
        Ok(())
    }

    pub fn vertices(&self) -> usize {
        reply(|out| out.each(self.level.iter().flat_map(Level::vertices).copied()))
    }

    pub fn indices(&self) -> usize {
        reply(|out| out.each(self.level.iter().flat_map(Level::triangles).copied()))
    }

    pub fn triangle_materials(&self) -> usize {
        let materials = self.level.iter().flat_map(Level::triangle_materials);
        reply(|out| out.each(materials.map(|&it| u32::from(it))))
    }

    pub fn load_world(&mut self, name: &str) -> Result<RawWorld> {
        let scene = match self.loader().open(name)? {
            Opened::Level(layout) => LoadedScene::from(*layout),
            Opened::Scene(scene) => *scene,
            _ => {
                return Err(JsError::new(&format!(
                    "{name}: this is a saved run, and not a level or a scene"
                )));
            }
        };
        let (world, contents) = scene.to_world(&Serial)?;
        let named = contents.bodies.iter();
        let bodies: Vec<_> = named
            .filter_map(|it| Some((it.name.as_ref()?, number(it.id))))
            .collect();
        let markers = scene
            .layout()
            .into_iter()
            .flat_map(sinew_assets::Layout::markers);
        let markers: Vec<_> = markers
            .map(|it| json!({ "name": it.name, "position": it.pose.position, "rotation": it.pose.rotation }))
            .collect();
        let warnings = scene.layout().map_or(&[][..], |it| it.warnings());
        self.details =
            json!({ "bodies": bodies, "markers": markers, "warnings": warnings }).to_string();
        Ok(world.into())
    }
}
