//! Which events a foot, a blow or a scrape sets off on each surface.

mod material;
mod terrain;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::Random;
use sinew_state::{FileFormat, setters};

use crate::Error;
use crate::error::ranged;
use crate::limits::SHARES;

pub use material::Material;
pub use terrain::Terrain;

const FORMAT: FileFormat = FileFormat::new("set of surfaces", *b"SINEWSRF", 1);

/// What is done to a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interaction {
    /// A foot comes down.
    Step,
    /// Something hits it.
    Impact,
    /// Something slides on it.
    Scrape,
}

/// How one surface sounds. By default it is silent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Surface {
    /// Under a foot.
    pub step: Material,
    /// When it is hit.
    pub impact: Material,
    /// When something slides on it.
    pub scrape: Material,
}

impl Surface {
    setters! {
        with_step => step: Material,
        with_impact => impact: Material,
        with_scrape => scrape: Material,
    }
}

/// Surfaces by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Surfaces {
    /// Events of less weight are left out: 0.01 by default.
    pub threshold: f32,
    /// The surfaces.
    pub surfaces: BTreeMap<String, Surface>,
}

impl Default for Surfaces {
    fn default() -> Self {
        Self {
            threshold: 0.01,
            surfaces: BTreeMap::new(),
        }
    }
}

impl Surfaces {
    setters! {
        with_threshold => threshold: f32,
    }

    /// Adds to `surfaces`.
    #[must_use]
    pub fn with_surface(mut self, name: &str, surface: Surface) -> Self {
        self.surfaces.insert(name.into(), surface);
        self
    }

    /// Shows `play` the name and the weight of each event that an interaction sets off.
    ///
    /// `blend` has the surfaces that are touched, with their weights: `[("grass", 1.0)]`, or what
    /// [`Terrain::at`] gives.
    ///
    /// # Errors
    ///
    /// If a surface is unknown. Then nothing is shown.
    pub fn sounds<'a, 'b>(
        &'a self,
        blend: impl IntoIterator<Item = (&'b str, f32), IntoIter: Clone>,
        interaction: Interaction,
        random: &mut Random,
        mut play: impl FnMut(&'a str, f32),
    ) -> Result<(), Error> {
        let find = |name| (self.surfaces.get(name)).ok_or_else(|| Error::unknown("surface", name));
        let blend = blend.into_iter();
        blend
            .clone()
            .try_for_each(|(name, _)| find(name).map(drop))?;
        for (name, weight) in blend {
            let material = match interaction {
                Interaction::Step => &find(name)?.step,
                Interaction::Impact => &find(name)?.impact,
                Interaction::Scrape => &find(name)?.scrape,
            };
            material.visit(weight, random, &mut |event, weight| {
                if weight >= self.threshold {
                    play(event, weight);
                }
            });
        }
        Ok(())
    }

    /// Checks the weights and the depth of every material.
    ///
    /// # Errors
    ///
    /// The first that is out of range, and its surface.
    pub fn validate(&self) -> Result<(), Error> {
        ranged("the threshold", self.threshold, SHARES)?;
        self.surfaces.iter().try_for_each(|(name, it)| {
            ([&it.step, &it.impact, &it.scrape]
                .into_iter()
                .try_for_each(Material::validate))
            .map_err(|error| error.within("surface", name))
        })
    }

    /// Its binary file.
    ///
    /// # Errors
    ///
    /// As [`validate`](Self::validate).
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        self.validate()?;
        Ok(FORMAT.write(self)?)
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// If it is not such a file, or is damaged, and as [`validate`](Self::validate).
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let surfaces: Self = FileFormat::decode(FORMAT.open(bytes)?.1)?;
        surfaces.validate()?;
        Ok(surfaces)
    }
}
