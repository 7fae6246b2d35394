//! The parts of a glTF document that hold geometry, names and custom properties.
//!
//! The `gltf` crate's own document and readers trust indices and lengths, and panic on bad ones.
//! So we take its container and schema types alone, and check each index where it is used. Nodes
//! are our own, in `f64`. Looks and animations are not parsed, so cannot fail a load.

use gltf::json::{Accessor, Buffer, buffer::View, mesh::Primitive};
use serde::Deserialize;
use serde_json::value::RawValue;
use sinew_math::DVec3;
use sinew_math::glam::{DAffine3, DMat4, DQuat};

use crate::text::quote;
use crate::{Cause, Error, Place, json};

/// Bytes of text. Parsed, they can take a hundred times as much memory.
const MAX_EXTRAS: usize = 16 << 20;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    asset: Option<Asset>,
    #[serde(deserialize_with = "json::bounded")]
    extensions_required: Vec<String>,
    pub(super) scene: Option<usize>,
    #[serde(deserialize_with = "json::bounded")]
    pub(super) scenes: Vec<Scene>,
    #[serde(deserialize_with = "json::bounded")]
    pub(super) nodes: Vec<Node>,
    #[serde(deserialize_with = "json::bounded")]
    pub(super) meshes: Vec<Mesh>,
    #[serde(deserialize_with = "json::bounded")]
    pub(super) accessors: Vec<Accessor>,
    #[serde(deserialize_with = "json::bounded")]
    pub(super) buffer_views: Vec<View>,
    #[serde(deserialize_with = "json::bounded")]
    pub(super) buffers: Vec<Buffer>,
    #[serde(deserialize_with = "json::bounded")]
    pub(super) materials: Vec<Material>,
    #[cfg(feature = "physics")]
    #[serde(deserialize_with = "json::bounded")]
    pub(super) skins: Vec<Skin>,
}

#[cfg(feature = "physics")]
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Skin {
    #[serde(deserialize_with = "json::bounded")]
    pub(super) joints: Vec<usize>,
}

/// What a designer wrote on a node or a material.
#[derive(Clone, Copy)]
pub(crate) struct Label<'a> {
    pub(crate) name: Option<&'a str>,
    pub(crate) extras: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Material {
    name: Option<String>,
    extras: Option<Box<RawValue>>,
}

impl Material {
    pub(super) fn label(&self) -> Label<'_> {
        Label {
            name: self.name.as_deref(),
            extras: self.extras.as_deref(),
        }
    }
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    #[serde(deserialize_with = "json::bounded")]
    pub(super) nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    #[serde(deserialize_with = "json::bounded")]
    pub(super) primitives: Vec<Primitive>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    name: Option<String>,
    extras: Option<Box<RawValue>>,
    #[serde(deserialize_with = "json::bounded")]
    pub(super) children: Vec<usize>,
    pub(super) mesh: Option<usize>,
    pub(super) skin: Option<usize>,
    matrix: Option<Box<[f64; 16]>>,
    translation: [f64; 3],
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
}

impl Node {
    pub(super) fn label(&self) -> Label<'_> {
        Label {
            name: self.name.as_deref(),
            extras: self.extras.as_deref(),
        }
    }

    /// From this node's space to its parent's.
    pub(super) fn transform(&self) -> Result<DAffine3, Cause> {
        if let Some(matrix) = &self.matrix {
            return Ok(DAffine3::from_mat4(DMat4::from_cols_array(matrix)));
        }
        let rotation = self.rotation.map_or(DQuat::IDENTITY, DQuat::from_array);
        if !rotation.length().is_normal() {
            return Err(Cause::malformed("its rotation is not a unit quaternion"));
        }
        Ok(DAffine3::from_scale_rotation_translation(
            self.scale.map_or(DVec3::ONE, DVec3::from),
            rotation.normalize(),
            self.translation.into(),
        ))
    }
}

impl Document {
    /// The document of a glTF or GLB file, and a GLB's binary chunk.
    pub(super) fn parse(bytes: &[u8]) -> Result<(Self, Option<&[u8]>), Error> {
        let (text, chunk) = if bytes.starts_with(b"glTF") {
            split_glb(bytes).map_err(|cause| cause.at(Place::File))?
        } else {
            (bytes, None)
        };
        // Another version has another schema, so its number is the more useful error.
        let document: Self = json::parse(text).map_err(|error| {
            #[derive(Deserialize)]
            struct Header {
                asset: Asset,
            }
            let header = json::parse::<Header>(text).ok();
            let other_version = header.and_then(|header| header.asset.check().err());
            other_version.unwrap_or(error)
        })?;
        let labels = document
            .nodes
            .iter()
            .map(Node::label)
            .chain(document.materials.iter().map(Material::label));
        if labels
            .filter_map(|label| label.extras)
            .map(|text| text.get().len())
            .sum::<usize>()
            > MAX_EXTRAS
        {
            return Err(Cause::over_limit("bytes of custom properties", MAX_EXTRAS).at(Place::File));
        }
        let Some(asset) = &document.asset else {
            let cause = Cause::malformed("this JSON is not a glTF level: it has no `asset`");
            return Err(cause.at(Place::File));
        };
        asset.check()?;
        let mut required = document.extensions_required.iter();
        if let Some(name) = required.find(|name| !is_supported(name)) {
            let cause = Cause::Unsupported(format!("the extension {}", quote(name)));
            return Err(cause.at_element("extensionsRequired"));
        }
        Ok((document, chunk))
    }
}

impl Asset {
    fn check(&self) -> Result<(), Error> {
        if self.version.split('.').next() == Some("2") {
            return Ok(());
        }
        let cause = Cause::Unsupported(format!("glTF {}", quote(&self.version)));
        Err(cause.at_element("asset.version"))
    }
}

/// Whether a file that requires this extension still gives us the right triangles.
fn is_supported(extension: &str) -> bool {
    let topic = extension.split('_').nth(1);
    matches!(
        topic,
        Some("texture" | "materials" | "lights" | "techniques" | "animation")
    ) || extension == "KHR_mesh_quantization"
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Cause> {
    let broken = |why: &dyn std::fmt::Display| Cause::Malformed(format!("broken GLB: {why}"));
    let length = match bytes.get(8..).and_then(<[u8]>::first_chunk) {
        Some(&length) => u32::from_le_bytes(length) as usize,
        None => return Err(broken(&"its header is cut short")),
    };
    // `gltf` subtracts 12 from the length unchecked. Cut to less, it finds no header and stops first.
    let Some(bytes) = bytes.get(..length) else {
        let found = bytes.len();
        return Err(broken(&format_args!(
            "its header states {length} bytes, and it has {found}"
        )));
    };
    let glb = gltf::Glb::from_slice(bytes).map_err(|error| broken(&error))?;
    // The chunks follow a 12-byte header, and each has 8 bytes of its own.
    let (text, rest) = bytes[20..].split_at(glb.json.len());
    let chunk = glb.bin.map(|chunk| &rest[8..][..chunk.len()]);
    // Some writers pad with zeros, where the specification says spaces.
    let end = text.iter().rposition(|&byte| byte != 0);
    Ok((&text[..end.map_or(0, |last| last + 1)], chunk))
}

/// The entry that an index from the file points at.
pub(super) fn entry<'a, T>(
    list: &'a [T],
    kind: &'static str,
    index: usize,
) -> Result<&'a T, Cause> {
    list.get(index)
        .ok_or_else(|| Cause::out_of_range(kind, index, list.len()))
}
