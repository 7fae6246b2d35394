//! Reads the files that people bring to Sinew: OBJ, glTF and GLB levels, JSON scenes and rays,
//! behavior trees, maps to find paths on, and sounds with their banks.
//!
//! [`load_level`], [`load_layout`] and [`load_scene`] read from disk. A [`Loader`] sets other limits,
//! or takes its bytes from an archive or a network, with no files or threads:
//!
//! ```
//! use sinew_assets::Loader;
//!
//! let floor = b"v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n";
//! let mut loader = Loader::from_resolver(|_path| Err(std::io::ErrorKind::NotFound.into()));
//! let level = loader.level_from_bytes("floor.obj", floor)?;
//! assert_eq!(level.triangles(), [[0, 1, 2], [0, 2, 3]]);
//!
//! let error = loader.level_from_bytes("bad.obj", b"v 0 0 0\nv 0 nan 0\n").unwrap_err();
//! assert_eq!(error.to_string(), "bad.obj: line 2: vertex 2 is not finite");
//! # Ok::<(), sinew_assets::Error>(())
//! ```
//!
//! No file makes it panic, but for a damaged sound or SOFA file where panics cannot be caught.
//! docs/files.md, docs/scenes.md and docs/audio-files.md have the formats and the limits, and
//! docs/blender.md the marks that make bodies and joints of a level's nodes.

#[cfg(feature = "acoustics")]
mod acoustics;
#[cfg(feature = "audio")]
mod audio;
#[cfg(feature = "physics")]
mod build;
mod error;
mod gltf;
mod json;
mod layout;
mod level;
mod limits;
mod loader;
#[cfg(feature = "nav")]
mod nav;
mod obj;
mod properties;
mod rays;
#[cfg(feature = "physics")]
mod saved;
mod scene;
mod spelling;
mod text;
#[cfg(feature = "behavior")]
mod trees;
#[cfg(feature = "planning")]
mod tsplib;

#[cfg(feature = "acoustics")]
pub use acoustics::{AcousticMaterials, load_acoustic_materials};
#[cfg(feature = "audio")]
pub use audio::{
    Performance, Score, SoundFiles, SoundNews, SoundStream, load_bank, load_hrtf, load_score,
    load_sound,
};
#[cfg(feature = "physics")]
pub use build::{Contents, Named, SpawnedRagdoll};
pub use error::{Cause, Error, Place};
pub use layout::{Layout, LevelBody, LevelJoint, Marker};
pub use level::Level;
pub use limits::{
    Limits, MAX_COORDINATE, MAX_FACE_CORNERS, MAX_LIST_LENGTH, MAX_NAME_LENGTH, MAX_PARTS,
};
#[cfg(feature = "physics")]
pub use loader::load_skeleton;
pub use loader::{Loader, Opened, load_layout, load_level, load_rays, load_scene};
#[cfg(feature = "nav")]
pub use nav::{Baked, Map, Trip, load_map, load_scenario};
pub use properties::Properties;
pub use rays::WorldRay;
#[cfg(feature = "physics")]
pub use saved::SavedRun;
pub use scene::{
    Axes, BodyKind, JointKind, LoadedScene, Rule, Scene, SceneAntiRollBar, SceneAxis, SceneBody,
    SceneBone, SceneBoneLimit, SceneCharacter, SceneCharacterInput, SceneCollider, SceneDrive,
    SceneEngine, SceneInstance, SceneJoint, SceneMaterial, SceneMotor, SceneRagdoll, SceneSettings,
    SceneShape, SceneSphere, SceneSpring, SceneTemplate, SceneVehicle, SceneVehicleInput,
    SceneWheel,
};
pub use text::Printable;
#[cfg(feature = "behavior")]
pub use trees::{LoadedTree, load_tree};
#[cfg(feature = "planning")]
pub use tsplib::{TourProblem, load_tsplib};

#[cfg(all(doctest, feature = "audio"))]
#[doc = include_str!("../../../docs/audio-files.md")]
struct AudioManual;

#[cfg(all(doctest, feature = "physics"))]
#[doc = include_str!("../../../docs/scenes.md")]
#[doc = include_str!("../../../docs/files.md")]
#[doc = include_str!("../../../docs/blender.md")]
struct LevelManual;
