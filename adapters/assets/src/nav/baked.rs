//! A level that has been baked, for loading at run time.
//!
//! The file is a list of named parts, each with a format and a version of its own. A part that is not
//! known is skipped, so more can be added without a new version.

use sinew_acoustics::{Lining, Mesh, Occluder, ProbeField, Scene};
use sinew_bvh::{AlignedBytes, WideTree};
use sinew_math::DVec3;
use sinew_nav::{BakeSettings, NavMesh};
use sinew_state::{FileError, FileFormat};

use super::refused;
use crate::{Cause, Error, MAX_COORDINATE, Place};

const FORMAT: FileFormat = FileFormat::new("baked level", *b"SINEWBAK", 1);
const LINING: FileFormat = FileFormat::new("list of materials", *b"SINEWLIN", 1);

/// The tree's origin, and the parts.
type Payload<'a> = ([f64; 3], Vec<(&'a str, &'a [u8])>);

/// What `sinew bake` writes. [`load_map`](crate::load_map) reads it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The point of the world from which the tree's triangles are measured.
    pub origin: DVec3,
    /// The level's triangles, for rays and other queries.
    pub tree: WideTree,
    /// Where its agent can walk.
    pub navmesh: NavMesh,
    /// How that was baked. A [`Baker`](sinew_nav::Baker) with these makes tiles that fit it.
    pub settings: BakeSettings,
    /// The acoustic material of each triangle, and the probes that were baked with those.
    pub acoustics: Option<(Lining, ProbeField)>,
}

impl Baked {
    /// One from its parts.
    pub fn new(origin: DVec3, tree: WideTree, navmesh: NavMesh, settings: BakeSettings) -> Self {
        Self {
            origin,
            tree,
            navmesh,
            settings,
            acoustics: None,
        }
    }

    /// A scene of its triangles, with their materials and their probes.
    ///
    /// # Errors
    ///
    /// If its materials or its probes are not those of its triangles.
    pub fn to_acoustic_scene(&self) -> Result<Scene, sinew_acoustics::Error> {
        let (lining, field) = self.acoustics.clone().unzip();
        let (mesh, mut scene) = (
            Mesh::from_tree(self.tree.clone(), lining.unwrap_or_default())?,
            Scene::new(),
        );
        scene.add(&Occluder::mesh(mesh).with_position(self.origin))?;
        field.map(|it| scene.add_field(&it)).transpose()?;
        Ok(scene)
    }

    /// The file.
    ///
    /// # Errors
    ///
    /// As [`NavMesh::save`].
    pub fn save(&self) -> Result<Vec<u8>, sinew_nav::Error> {
        let navmesh = self.navmesh.save()?;
        let settings = serde_json::to_vec(&self.settings).map_err(|_| FileError::Contents)?;
        let acoustics = match &self.acoustics {
            Some((lining, field)) => vec![
                ("acoustic materials", LINING.write(lining)?),
                ("probes", field.save().map_err(|_| FileError::Contents)?),
            ],
            None => Vec::new(),
        };
        let mut parts = vec![
            ("tree", self.tree.as_bytes()),
            ("navmesh", &navmesh),
            ("navmesh settings", &settings),
        ];
        parts.extend(acoustics.iter().map(|(name, bytes)| (*name, &bytes[..])));
        let payload: Payload<'_> = (self.origin.into(), parts);
        Ok(FORMAT.write(&payload)?)
    }

    /// Whether `bytes` begin as such a file does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        FORMAT.recognizes(bytes)
    }

    pub(super) fn read(bytes: &[u8]) -> Result<Self, Error> {
        let payload = FORMAT
            .open(bytes)
            .and_then(|(_version, it)| FileFormat::decode(it));
        let (origin, parts): Payload<'_> = payload.map_err(|error| refused(error.into()))?;
        let broken = |name: &str, cause: &dyn std::fmt::Display| {
            Cause::Malformed(format!("its {name} cannot be used: {cause}")).at(Place::File)
        };
        let part = |name: &str| match parts.iter().find(|it| it.0 == name) {
            Some(&(_, bytes)) => Ok(bytes),
            None => Err(broken(name, &"there is none")),
        };
        if !origin.iter().all(|it| it.abs() <= MAX_COORDINATE) {
            return Err(broken("origin", &"it is beyond the world"));
        }
        let tree = WideTree::from_bytes(AlignedBytes::from(part("tree")?));
        let settings = serde_json::from_slice(part("navmesh settings")?);
        let mut baked = Self::new(
            origin.into(),
            tree.map_err(|error| broken("tree", &error))?,
            NavMesh::load(part("navmesh")?).map_err(refused)?,
            settings.map_err(|error| broken("navmesh settings", &error))?,
        );
        if let Ok(probes) = part("probes") {
            let lining = LINING
                .open(part("acoustic materials")?)
                .and_then(|(_version, it)| FileFormat::decode(it));
            baked.acoustics = Some((
                lining.map_err(|error| broken("acoustic materials", &error))?,
                ProbeField::load(probes).map_err(|error| broken("probes", &error))?,
            ));
        }
        Ok(baked)
    }
}
