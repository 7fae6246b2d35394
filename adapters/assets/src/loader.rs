//! Finds a file's bytes, tells its format, and keeps a load within its limits.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::gltf::Model;
use crate::limits::Allowance;
use crate::{Cause, Error, Layout, Level, Limits, LoadedScene, Place, Scene, WorldRay};
use crate::{layout, obj, rays, scene, text};

/// Reads every triangle of an OBJ, glTF or GLB file on disk. The content decides which, not the name.
///
/// # Errors
///
/// If a file cannot be read, is malformed, is above the default [`Limits`] or has no triangles.
pub fn load_level(path: impl AsRef<Path>) -> Result<Level, Error> {
    Loader::new().level(path)
}

/// Reads a level from disk as its designer marked it: with bodies, joints and markers.
///
/// [`LoadedScene::from`] makes a scene of it, and that makes a world.
///
/// # Errors
///
/// As [`load_level`], and if a mark has a wrong value or names what is not there.
pub fn load_layout(path: impl AsRef<Path>) -> Result<Layout, Error> {
    Loader::new().layout(path)
}

/// Reads a scene file from disk, and the meshes that it names.
///
/// # Errors
///
/// As [`load_level`], and if the scene has an unknown key or a value of the wrong type.
pub fn load_scene(path: impl AsRef<Path>) -> Result<LoadedScene, Error> {
    Loader::new().scene(path)
}

/// Reads the skeleton of a glTF or GLB file's first skin, from which a ragdoll can be built.
///
/// Its bones are in the order of the skin's joints, and rest as their nodes do, with any scale baked
/// into their translations.
///
/// # Errors
///
/// If the file cannot be read, is malformed or has no skin.
#[cfg(feature = "physics")]
pub fn load_skeleton(path: impl AsRef<Path>) -> Result<sinew_physics::Skeleton, Error> {
    Loader::new().skeleton(path, 0)
}

/// Reads a list of rays from disk: `[{"origin": [0, 1, 0], "direction": [0, -1, 0]}]`.
///
/// # Errors
///
/// If the file cannot be read or is malformed, or a ray has no direction.
pub fn load_rays(path: impl AsRef<Path>) -> Result<Vec<WorldRay>, Error> {
    Loader::new().rays(path)
}

/// What [`Loader::open`] found in a file.
#[derive(Debug)]
#[non_exhaustive]
pub enum Opened {
    /// A bare level.
    Level(Box<Layout>),
    /// A scene.
    Scene(Box<LoadedScene>),
    /// A saved run, or a bare saved world.
    #[cfg(feature = "physics")]
    Saved(Box<crate::SavedRun>),
}

type Resolver<'a> = Box<dyn FnMut(&Path) -> io::Result<Vec<u8>> + 'a>;

/// Loads files from disk or from a host's own source, within [`Limits`] that apply to each call.
#[derive(Default)]
pub struct Loader<'a> {
    /// `None` stands for the disk.
    resolver: Option<Resolver<'a>>,
    limits: Limits,
    paths: Vec<PathBuf>,
}

#[expect(clippy::missing_errors_doc, reason = "the free functions state them")]
impl<'a> Loader<'a> {
    /// A loader that reads from disk.
    pub fn new() -> Self {
        Self::default()
    }

    /// A loader that never touches the disk, but asks `resolver` for each file's bytes.
    ///
    /// A path that a file names is joined to that file's folder. It may be absolute or hold `..`,
    /// so this is the place to confine files from strangers.
    pub fn from_resolver(resolver: impl FnMut(&Path) -> io::Result<Vec<u8>> + 'a) -> Self {
        Self {
            resolver: Some(Box::new(resolver)),
            ..Self::default()
        }
    }

    /// This loader, with other limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Every file that this loader has read: what to watch for changes, and not to overwrite.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// As [`load_level`].
    pub fn level(&mut self, path: impl AsRef<Path>) -> Result<Level, Error> {
        self.load(path.as_ref(), None, Load::level)
    }

    /// As [`load_level`], for bytes at hand. `name` goes into errors, and buffers are beside it.
    pub fn level_from_bytes(
        &mut self,
        name: impl AsRef<Path>,
        bytes: &[u8],
    ) -> Result<Level, Error> {
        self.load(name.as_ref(), Some(bytes), Load::level)
    }

    /// As [`load_layout`].
    pub fn layout(&mut self, path: impl AsRef<Path>) -> Result<Layout, Error> {
        self.load(path.as_ref(), None, Load::layout)
    }

    /// As [`load_layout`], for bytes at hand. `name` goes into errors, and buffers are beside it.
    pub fn layout_from_bytes(
        &mut self,
        name: impl AsRef<Path>,
        bytes: &[u8],
    ) -> Result<Layout, Error> {
        self.load(name.as_ref(), Some(bytes), Load::layout)
    }

    /// As [`load_scene`].
    pub fn scene(&mut self, path: impl AsRef<Path>) -> Result<LoadedScene, Error> {
        self.load(path.as_ref(), None, scene::read)
    }

    /// As [`load_scene`], for bytes at hand. `name` goes into errors, and meshes are beside it.
    pub fn scene_from_bytes(
        &mut self,
        name: impl AsRef<Path>,
        bytes: &[u8],
    ) -> Result<LoadedScene, Error> {
        self.load(name.as_ref(), Some(bytes), scene::read)
    }

    /// As [`load_skeleton`], for the skin with this index.
    #[cfg(feature = "physics")]
    pub fn skeleton(
        &mut self,
        path: impl AsRef<Path>,
        skin: usize,
    ) -> Result<sinew_physics::Skeleton, Error> {
        self.load(path.as_ref(), None, |_, _, bytes| {
            crate::gltf::skin::skeleton(bytes, skin)
        })
    }

    /// As [`load_rays`].
    pub fn rays(&mut self, path: impl AsRef<Path>) -> Result<Vec<WorldRay>, Error> {
        self.load(path.as_ref(), None, |_, _, bytes| rays::read(bytes))
    }

    /// Loads a scene, a level or a saved run, whichever the file holds.
    pub fn open(&mut self, path: impl AsRef<Path>) -> Result<Opened, Error> {
        self.load(path.as_ref(), None, |load, path, bytes| {
            #[cfg(feature = "physics")]
            if crate::SavedRun::recognizes(bytes) {
                return Ok(Opened::Saved(crate::SavedRun::read(bytes)?.into()));
            }
            Ok(if scene::is_scene(path, bytes) {
                Opened::Scene(scene::read(load, path, bytes)?.into())
            } else {
                Opened::Level(load.layout(path, bytes)?.into())
            })
        })
    }

    pub(crate) fn load<'l, T>(
        &'l mut self,
        path: &Path,
        bytes: Option<&[u8]>,
        parse: impl FnOnce(&mut Load<'l, 'a>, &Path, &[u8]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.load_binary(path, bytes, |load, path, bytes| {
            parse(load, path, &text::decode(bytes))
        })
    }

    /// For formats that may begin as a byte-order mark does.
    pub(crate) fn load_binary<'l, T>(
        &'l mut self,
        path: &Path,
        bytes: Option<&[u8]>,
        parse: impl FnOnce(&mut Load<'l, 'a>, &Path, &[u8]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut load = Load {
            bytes: Allowance::new("bytes", self.limits.bytes),
            triangles: Allowance::new("triangles", self.limits.triangles),
            vertices: Allowance::new("vertices", 3 * self.limits.triangles),
            loader: self,
        };
        let bytes = match bytes {
            Some(bytes) => load.bytes.spend(bytes.len() as u64).map(|()| bytes.into()),
            None => load.read(path).map(std::borrow::Cow::Owned),
        };
        bytes
            .map_err(|cause| cause.at(Place::File))
            .and_then(|bytes| parse(&mut load, path, &bytes))
            .map_err(|error| error.in_file(path))
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Loader")
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// The path of the file that one in `folder` calls `name`.
pub(crate) fn in_folder(folder: &Path, name: &str) -> Result<PathBuf, Cause> {
    if name.len() > 4096 {
        return Err(Cause::over_limit("bytes in a path", 4096));
    }
    // Files that were written on Windows work everywhere.
    Ok(folder.join(name.replace('\\', "/")))
}

fn is_gltf(bytes: &[u8]) -> bool {
    bytes.starts_with(b"glTF") || bytes.trim_ascii_start().starts_with(b"{")
}

/// One call of a loader: a file, and those to which it refers.
pub(crate) struct Load<'l, 'a> {
    loader: &'l mut Loader<'a>,
    pub(crate) bytes: Allowance,
    pub(crate) triangles: Allowance,
    pub(crate) vertices: Allowance,
}

impl Load<'_, '_> {
    pub(crate) fn level(&mut self, path: &Path, bytes: &[u8]) -> Result<Level, Error> {
        if is_gltf(bytes) {
            Model::read(self, path, bytes)?.whole()
        } else {
            obj::read(self, bytes)
        }
    }

    pub(crate) fn layout(&mut self, path: &Path, bytes: &[u8]) -> Result<Layout, Error> {
        self.layout_for(&Scene::default(), path, bytes)
    }

    /// Its properties may name the scene's materials and layers.
    pub(crate) fn layout_for(
        &mut self,
        scene: &Scene,
        path: &Path,
        bytes: &[u8],
    ) -> Result<Layout, Error> {
        let mut layout = if is_gltf(bytes) {
            layout::assemble(&Model::read(self, path, bytes)?, scene)?
        } else {
            Layout::plain(obj::read(self, bytes)?)
        };
        path.clone_into(&mut layout.file);
        Ok(layout)
    }

    /// Reads and parses the file that `from` calls `name`.
    pub(crate) fn referenced<T>(
        &mut self,
        from: &Path,
        name: &str,
        parse: impl FnOnce(&mut Self, &Path, Vec<u8>) -> Result<T, Error>,
    ) -> Result<T, Cause> {
        let path = in_folder(folder_of(from), name)?;
        // Opening a pipe or a terminal could wait for ever. Only the caller may ask for that.
        let is_special = self.loader.resolver.is_none()
            && path.metadata().is_ok_and(|metadata| !metadata.is_file());
        let bytes = if is_special {
            Err(Cause::Io(io::Error::other("it is not a regular file")))
        } else {
            self.read(&path)
        };
        bytes
            .map_err(|cause| cause.at(Place::File))
            .and_then(|bytes| parse(self, &path, bytes))
            .map_err(|error| Cause::Referenced(error.in_file(&path)))
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>, Cause> {
        let bytes = if let Some(resolver) = &mut self.loader.resolver {
            resolver(path).map_err(Cause::Io)?
        } else {
            let file = File::open(path).map_err(Cause::Io)?;
            let length = file.metadata().map_err(Cause::Io)?.len();
            // A copy pays, so that a file that is too long is refused unread.
            { self.bytes }.spend(length)?;
            let mut bytes = Vec::with_capacity(length as usize);
            // A pipe states no length.
            let mut file = file.take((self.bytes.left() as u64).saturating_add(1));
            file.read_to_end(&mut bytes).map_err(Cause::Io)?;
            bytes
        };
        self.bytes.spend(bytes.len() as u64)?;
        self.loader.paths.push(path.to_owned());
        Ok(bytes)
    }
}
