//! Gives a level's materials acoustic ones.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use sinew_acoustics::{Lining, Material};

use crate::json::{self, TextOr};
use crate::spelling::{split_copy_number, unknown};
use crate::text::quote;
use crate::{Cause, Error, Level, Loader};

/// The key for whatever no other key or preset fits.
const OTHERS: &str = "*";

/// The acoustic material for each name that a level's materials may have.
///
/// A name that is not listed gets the preset that is a word of it, as `wood` is of `Old_Wood.001`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AcousticMaterials(BTreeMap<String, Material>);

impl AcousticMaterials {
    /// Gives a name a material. `*` stands for whatever nothing else fits.
    #[must_use]
    pub fn with(mut self, name: &str, material: Material) -> Self {
        self.0.insert(name.to_owned(), material);
        self
    }

    /// The material for a name.
    pub fn get(&self, name: &str) -> Material {
        let listed = [name, split_copy_number(name).0]
            .into_iter()
            .find_map(|it| self.0.get(it));
        let preset = || words(name).iter().find_map(|it| preset(it));
        (listed.copied().or_else(preset))
            .unwrap_or_else(|| self.0.get(OTHERS).copied().unwrap_or_default())
    }

    /// The listed names that fit none of a level's materials.
    pub fn unused<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = &'a str> {
        let names = level.material_names().iter();
        let used: std::collections::BTreeSet<&str> =
            names.flat_map(|it| [it, split_copy_number(it).0]).collect();
        self.0
            .keys()
            .map(String::as_str)
            .filter(move |it| *it != OTHERS && !used.contains(it))
    }

    /// The material of each of a level's triangles, for [`Mesh::new`](sinew_acoustics::Mesh::new).
    pub fn lining(&self, level: &Level) -> Lining {
        let names = level.material_names().iter().map(String::as_str);
        let materials: Vec<Material> = names.chain([OTHERS]).map(|it| self.get(it)).collect();
        let last = (materials.len() - 1) as u16;
        Lining::new(
            materials,
            level
                .triangle_materials()
                .iter()
                .map(|&it| it.min(last))
                .collect::<Vec<_>>(),
        )
    }
}

/// Reads a JSON object of acoustic materials by name. Each is a preset's name, or a [`Material`].
///
/// # Errors
///
/// If the file cannot be read, is malformed, or has a coefficient outside 0 to 1.
pub fn load_acoustic_materials(path: impl AsRef<Path>) -> Result<AcousticMaterials, Error> {
    Loader::new().acoustic_materials(path)
}

#[expect(clippy::missing_errors_doc, reason = "the free function states them")]
impl Loader<'_> {
    /// As [`load_acoustic_materials`].
    pub fn acoustic_materials(
        &mut self,
        path: impl AsRef<Path>,
    ) -> Result<AcousticMaterials, Error> {
        self.load(path.as_ref(), None, |_, _, bytes| read(bytes))
    }

    /// As [`load_acoustic_materials`], for bytes at hand. `name` goes into errors.
    pub fn acoustic_materials_from_bytes(
        &mut self,
        name: impl AsRef<Path>,
        bytes: &[u8],
    ) -> Result<AcousticMaterials, Error> {
        self.load(name.as_ref(), Some(bytes), |_, _, bytes| read(bytes))
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
struct File(#[serde(deserialize_with = "json::named")] BTreeMap<String, TextOr<Material>>);

fn read(bytes: &[u8]) -> Result<AcousticMaterials, Error> {
    let File(entries) = json::parse(bytes)?;
    let resolve = |(name, entry): (String, TextOr<Material>)| {
        let material = match entry {
            TextOr::Text(text) => preset(&text)
                .ok_or_else(|| unknown("preset", &text, Material::PRESETS.iter().map(|it| it.0))),
            TextOr::Object(material) => material
                .validate()
                .map(|()| material)
                .map_err(|it| Cause::Malformed(it.to_string())),
        };
        let material = material.map_err(|cause| cause.at_element(quote(&name)))?;
        Ok((name, material))
    };
    entries
        .into_iter()
        .map(resolve)
        .collect::<Result<_, _>>()
        .map(AcousticMaterials)
}

fn preset(name: &str) -> Option<Material> {
    Material::PRESETS
        .iter()
        .find(|it| it.0.eq_ignore_ascii_case(name))
        .map(|it| it.1)
}

/// Runs of letters, which a capital after a small letter also parts.
fn words(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for sign in name.chars() {
        match words.last_mut() {
            _ if !sign.is_alphabetic() => {}
            Some(word) if last.is_alphabetic() && !(last.is_lowercase() && sign.is_uppercase()) => {
                word.push(sign);
            }
            _ => words.push(sign.into()),
        }
        last = sign;
    }
    words
}
