//! Scene files: loading one, with the meshes that it names.

mod format;
#[cfg(feature = "physics")]
mod world;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

pub use self::format::{BodyKind, Scene, SceneBody, SceneCollider, SceneShape};
use crate::loader::Load;
use crate::text::{decode, quote};
use crate::{Cause, Error, Level, Place, json};

/// A scene, and every mesh that it names.
#[derive(Clone, Debug)]
pub struct LoadedScene {
    file: PathBuf,
    scene: Scene,
    meshes: BTreeMap<String, Level>,
}

impl LoadedScene {
    /// The file, as it was named to the loader.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// What the file says.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The level or mesh at a path, spelt as the scene spells it.
    pub fn mesh(&self, path: &str) -> Option<&Level> {
        self.meshes.get(path)
    }

    fn add_mesh(&mut self, load: &mut Load<'_, '_>, name: &str) -> Result<(), Cause> {
        if !self.meshes.contains_key(name) {
            let level = load.referenced(&self.file, name, |load, path, bytes| {
                load.level(path, &decode(&bytes))
            })?;
            self.meshes.insert(name.to_owned(), level);
        }
        Ok(())
    }
}

/// Whether a file that may be either is a scene, and not a level. Every glTF file has an `asset`.
pub(crate) fn is_scene(path: &Path, bytes: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        asset: Option<IgnoredAny>,
    }
    let is_named =
        |extension| (path.extension()).is_some_and(|e| e.eq_ignore_ascii_case(extension));
    if is_named("gltf") {
        return false;
    }
    let is_object = bytes.trim_ascii_start().starts_with(b"{");
    let is_gltf = || serde_json::from_slice(bytes).is_ok_and(|keys: Keys| keys.asset.is_some());
    if is_object {
        !is_gltf()
    } else {
        is_named("json")
    }
}

pub(crate) fn read(
    load: &mut Load<'_, '_>,
    path: &Path,
    bytes: &[u8],
) -> Result<LoadedScene, Error> {
    // serde would take a list as the values of the keys, in order.
    if bytes.trim_ascii_start().starts_with(b"[") {
        return Err(Cause::malformed("a scene is an object, and this is a list").at(Place::File));
    }
    let scene: Scene = json::parse(bytes)?;
    let mut loaded = LoadedScene {
        file: path.to_owned(),
        scene: Scene::default(),
        meshes: BTreeMap::new(),
    };
    for (index, body) in scene.bodies.iter().enumerate() {
        let unsupported = |what: &str| Cause::Unsupported(what.to_owned());
        if body.bullet {
            return Err(at_body(unsupported("a bullet"), index, body, ".bullet"));
        }
        for (part, collider) in body.colliders.iter().enumerate() {
            match &collider.shape {
                SceneShape::Hull { .. } => Err(unsupported("a hull")),
                SceneShape::Mesh { .. } if body.kind != BodyKind::Static => {
                    Err(unsupported("a mesh on a body whose `kind` is not `static`"))
                }
                SceneShape::Mesh { path } => loaded.add_mesh(load, path),
                _ => Ok(()),
            }
            .map_err(|cause| at_body(cause, index, body, &format!(".colliders[{part}].shape")))?;
        }
    }
    if let Some(level) = &scene.level {
        (loaded.add_mesh(load, level)).map_err(|cause| cause.at_element("level"))?;
    }
    Ok(LoadedScene { scene, ..loaded })
}

/// An error at one of a body's keys, which also gives the body's name.
fn at_body(cause: Cause, index: usize, body: &SceneBody, key: &str) -> Error {
    let name = body
        .name
        .as_ref()
        .map(|name| format!(" (\"{}\")", quote(name)));
    cause.at_element(format!("bodies[{index}]{key}{}", name.unwrap_or_default()))
}
