//! Tells which surfaces are underfoot where layers are painted over each other.

use alloc::string::String;
use alloc::vec::Vec;

use sinew_math::{DVec3, clamp};

use crate::error::{ranged, require};
use crate::units::lerp;
use crate::{Error, Place};

/// The weights of some surfaces on a level grid, as a terrain's splat map has them.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    origin: DVec3,
    spacing: f32,
    size: [usize; 2],
    layers: Vec<(String, Vec<u8>)>,
}

impl Terrain {
    /// A grid of `size` points along X and Z, `spacing` metres apart, the first at `origin`.
    ///
    /// # Errors
    ///
    /// If a number is NaN or out of range.
    pub fn new(origin: impl Into<DVec3>, spacing: f32, size: [usize; 2]) -> Result<Self, Error> {
        let origin = origin.into();
        Place::at(origin).validate()?;
        for side in size {
            ranged("a terrain's side", side as f32, 1.0..=32_768.0)?;
        }
        Ok(Self {
            origin,
            spacing: ranged("a terrain's spacing", spacing, 0.001..=1e6)?,
            size,
            layers: Vec::new(),
        })
    }

    /// Adds a surface, with its weight at each point, in rows along X.
    ///
    /// # Errors
    ///
    /// If there is not one weight for each point.
    pub fn with_layer(mut self, surface: &str, weights: Vec<u8>) -> Result<Self, Error> {
        let fits = weights.len() == self.size[0] * self.size[1];
        require(fits, "a layer does not have one weight for each point")?;
        self.layers.push((surface.into(), weights));
        Ok(self)
    }

    /// The surfaces above or below a position, with weights that add up to 1. Beyond the grid, they
    /// are those at its edge.
    pub fn at(&self, position: impl Into<DVec3>) -> impl Iterator<Item = (&str, f32)> + Clone {
        let offset = (position.into() - self.origin).as_vec3() / self.spacing;
        let between = |along: f32, side: usize| {
            let along = clamp(along, 0.0, (side - 1) as f32);
            let before = along as usize;
            ([before, (before + 1).min(side - 1)], along - before as f32)
        };
        let (columns, across) = between(offset.x, self.size[0]);
        let (rows, down) = between(offset.z, self.size[1]);
        let layers = self.layers.iter().map(move |(surface, weights)| {
            let [near, far] = rows.map(|row| {
                let [left, right] = columns.map(|column| weights[row * self.size[0] + column]);
                lerp(left.into(), right.into(), across)
            });
            (surface.as_str(), lerp(near, far, down))
        });
        let total: f32 = layers.clone().map(|layer| layer.1).sum();
        (layers.filter(|layer| layer.1 > 0.0))
            .map(move |(surface, weight)| (surface, weight / total))
    }
}
