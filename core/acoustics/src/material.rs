//! What a surface does to the sound that meets it.

use alloc::vec;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::error::check_count;
use crate::{Bands, Error};

/// Shares of energy, from 0 to 1, for one surface. A wall that has two faces is crossed twice.
///
/// The presets absorb about as the usual tables say. They let more through than real walls do, since
/// two of them are crossed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Material {
    /// What is not reflected.
    pub absorption: Bands,
    /// Of what is reflected, the share that goes every way, and not as from a mirror.
    pub scattering: Bands,
    /// What comes out on the other side.
    pub transmission: Bands,
}

/// From absorption in hundredths, scattering at 63 Hz and at 8 kHz in hundredths, and the decibels
/// that are lost in crossing at 63 Hz and for each octave more.
const fn preset(absorption: [u8; 8], scattering: [u8; 2], loss: [usize; 2]) -> Material {
    let mut material = Material {
        absorption: Bands::ZERO,
        scattering: Bands::ZERO,
        transmission: Bands::ONE,
    };
    let mut band = 0;
    while band < 8 {
        let rise = (scattering[1] - scattering[0]) as f32 * band as f32 / 7.0;
        material.absorption.0[band] = absorption[band] as f32 / 100.0;
        material.scattering.0[band] = (scattering[0] as f32 + rise) / 100.0;
        let mut decibels = loss[0] + band * loss[1];
        while decibels > 0 {
            material.transmission.0[band] *= 0.794_328_2;
            decibels -= 1;
        }
        band += 1;
    }
    material
}

impl Material {
    /// The default: a solid wall of a furnished room.
    pub const GENERIC: Self = preset([10, 10, 12, 15, 18, 20, 22, 25], [15, 60], [22, 4]);
    /// Bare brick.
    pub const BRICK: Self = preset([2, 3, 3, 3, 4, 5, 7, 7], [10, 50], [22, 4]);
    /// Heavy carpet on a hard floor.
    pub const CARPET: Self = preset([2, 2, 6, 14, 37, 60, 65, 65], [10, 40], [22, 4]);
    /// Poured concrete.
    pub const CONCRETE: Self = preset([1, 1, 1, 2, 2, 2, 3, 4], [10, 30], [26, 4]);
    /// A heavy curtain.
    pub const CURTAIN: Self = preset([7, 14, 35, 55, 72, 70, 65, 65], [20, 60], [1, 1]);
    /// Leaves and branches.
    pub const FOLIAGE: Self = preset([3, 3, 6, 11, 17, 27, 31, 35], [70, 95], [0, 1]);
    /// A window.
    pub const GLASS: Self = preset([35, 35, 25, 18, 12, 7, 4, 4], [5, 10], [8, 2]);
    /// Grass on soil.
    pub const GRASS: Self = preset([8, 11, 26, 60, 69, 92, 99, 99], [20, 70], [30, 4]);
    /// Loose gravel or sand.
    pub const GRAVEL: Self = preset([15, 25, 60, 65, 70, 75, 80, 80], [20, 80], [30, 4]);
    /// Steel plate.
    pub const METAL: Self = preset([5, 5, 4, 3, 3, 2, 2, 2], [5, 20], [12, 3]);
    /// Plasterboard on studs.
    pub const PLASTER: Self = preset([30, 29, 10, 5, 4, 7, 9, 9], [5, 20], [9, 3]);
    /// Fresh snow.
    pub const SNOW: Self = preset([25, 45, 75, 90, 95, 95, 95, 95], [10, 40], [20, 5]);
    /// Rough stone or rock.
    pub const STONE: Self = preset([2, 2, 2, 3, 4, 5, 5, 6], [25, 80], [30, 4]);
    /// Glazed tile or marble.
    pub const TILE: Self = preset([1, 1, 1, 1, 1, 2, 2, 2], [5, 15], [22, 4]);
    /// The surface of water.
    pub const WATER: Self = preset([1, 1, 1, 1, 1, 2, 2, 3], [5, 30], [20, 2]);
    /// Boards, or a door.
    pub const WOOD: Self = preset([15, 15, 11, 10, 7, 6, 7, 7], [10, 35], [9, 2]);

    /// Each preset, with its name.
    pub const PRESETS: &'static [(&'static str, Self)] = &[
        ("generic", Self::GENERIC),
        ("brick", Self::BRICK),
        ("carpet", Self::CARPET),
        ("concrete", Self::CONCRETE),
        ("curtain", Self::CURTAIN),
        ("foliage", Self::FOLIAGE),
        ("glass", Self::GLASS),
        ("grass", Self::GRASS),
        ("gravel", Self::GRAVEL),
        ("metal", Self::METAL),
        ("plaster", Self::PLASTER),
        ("snow", Self::SNOW),
        ("stone", Self::STONE),
        ("tile", Self::TILE),
        ("water", Self::WATER),
        ("wood", Self::WOOD),
    ];

    /// An opaque surface that scatters all that it reflects.
    pub fn diffuse(absorption: impl Into<Bands>) -> Self {
        Self {
            absorption: absorption.into(),
            scattering: Bands::ONE,
            transmission: Bands::ZERO,
        }
    }

    /// An opaque surface that scatters nothing.
    pub fn mirror(absorption: impl Into<Bands>) -> Self {
        Self::diffuse(absorption).with_scattering(0.0)
    }

    /// Sets [`absorption`](Self::absorption).
    #[must_use]
    pub fn with_absorption(self, absorption: impl Into<Bands>) -> Self {
        Self {
            absorption: absorption.into(),
            ..self
        }
    }

    /// Sets [`scattering`](Self::scattering).
    #[must_use]
    pub fn with_scattering(self, scattering: impl Into<Bands>) -> Self {
        Self {
            scattering: scattering.into(),
            ..self
        }
    }

    /// Sets [`transmission`](Self::transmission).
    #[must_use]
    pub fn with_transmission(self, transmission: impl Into<Bands>) -> Self {
        Self {
            transmission: transmission.into(),
            ..self
        }
    }

    /// Checks it, as a mesh or a scene does.
    ///
    /// # Errors
    ///
    /// Names the first coefficient that is not from 0 to 1.
    pub fn validate(&self) -> Result<(), Error> {
        self.absorption.check("absorption", 1.0)?;
        self.scattering.check("scattering", 1.0)?;
        self.transmission.check("transmission", 1.0)
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::GENERIC
    }
}

/// The material of each triangle of a mesh. One [`Material`] converts into it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Lining {
    /// Up to 65,536 materials.
    pub materials: Vec<Material>,
    /// Each triangle's index into them. If it is empty, all have the first.
    pub by_triangle: Vec<u16>,
}

impl Lining {
    /// One from its parts.
    pub fn new(materials: impl Into<Vec<Material>>, by_triangle: impl Into<Vec<u16>>) -> Self {
        Self {
            materials: materials.into(),
            by_triangle: by_triangle.into(),
        }
    }

    #[inline]
    pub(crate) fn index_of(&self, triangle: u32) -> usize {
        self.by_triangle
            .get(triangle as usize)
            .map_or(0, |&it| it.into())
    }

    pub(crate) fn check(&self, triangles: usize) -> Result<(), Error> {
        check_count("materials", self.materials.len(), 1 << 16)?;
        for (index, material) in self.materials.iter().enumerate() {
            material.validate().map_err(|cause| Error::Material {
                index,
                cause: cause.into(),
            })?;
        }
        let listed = self.by_triangle.len();
        check_count(
            "entries in `by_triangle`, which is one for each triangle",
            listed,
            triangles,
        )?;
        let is_bare = |&triangle: &usize| {
            (listed > 0 && triangle >= listed)
                || self.index_of(triangle as u32) >= self.materials.len()
        };
        (0..triangles)
            .find(is_bare)
            .map_or(Ok(()), |it| Err(Error::NoMaterial(it)))
    }
}

impl From<Material> for Lining {
    fn from(material: Material) -> Self {
        Self::new(vec![material], Vec::new())
    }
}

impl Default for Lining {
    fn default() -> Self {
        Material::GENERIC.into()
    }
}

/// A material, as rays want it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Finish {
    pub reflection: Bands,
    pub scattering: Bands,
    pub transmission: Bands,
    /// The chance that a ray is scattered.
    pub roughness: f32,
    /// The most that any band reflects.
    pub peak: f32,
}

impl From<&Material> for Finish {
    fn from(material: &Material) -> Self {
        let reflection = Bands::ONE - material.absorption;
        Self {
            reflection,
            scattering: material.scattering,
            transmission: material.transmission,
            roughness: material.scattering.0.iter().sum::<f32>() / 8.0,
            peak: reflection.peak(),
        }
    }
}
