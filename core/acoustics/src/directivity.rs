//! How loud a source is in each direction.

use core::f32::consts::PI;

use serde::{Deserialize, Serialize};
use sinew_math::clamp;

use crate::error::check_range;
use crate::{Bands, Error};

/// How loud a source is in each direction. Straight ahead, its gain is 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Directivity {
    /// The same every way.
    #[default]
    Omni,
    /// Half at the sides, and silent behind.
    Cardioid,
    /// Full within one angle from its axis, and fading to other gains at a wider one.
    Cone {
        /// Radians from the axis.
        inner: f32,
        /// Radians from the axis, up to π.
        outer: f32,
        /// The gains beyond that, up to 1.
        outside: Bands,
    },
    /// A pattern for each band: 0 is omni, 0.5 a cardioid, and 1 a figure of eight.
    ByBand(Bands),
}

impl Directivity {
    /// About that of a person who speaks: duller from behind.
    pub const VOICE: Self = Self::ByBand(Bands([0.02, 0.08, 0.15, 0.2, 0.25, 0.36, 0.42, 0.46]));

    /// Its gains at an angle from its axis, which is given by its cosine.
    #[inline]
    pub fn gain(&self, cosine: f32) -> Bands {
        let cosine = clamp(cosine, -1.0, 1.0);
        match *self {
            Self::Omni => Bands::ONE,
            Self::Cardioid => (0.5 + 0.5 * cosine).into(),
            Self::Cone {
                inner,
                outer,
                outside,
            } => {
                let share = clamp((libm::acosf(cosine) - inner) / (outer - inner), 0.0, 1.0);
                Bands::ONE.lerp(outside, share)
            }
            Self::ByBand(shares) => shares.map(|it| (1.0 - it + it * cosine).abs()),
        }
    }

    /// Its energy in the middle bands, as a mean over all directions.
    pub(crate) fn power(&self) -> f32 {
        let of_pattern = |share: f32| (1.0 - share) * (1.0 - share) + share * share / 3.0;
        match *self {
            Self::Omni => 1.0,
            Self::Cardioid => of_pattern(0.5),
            Self::Cone {
                inner,
                outer,
                outside,
            } => {
                let within = 0.5 - 0.5 * libm::cosf(0.5 * (inner + outer));
                within + (1.0 - within) * (outside * outside).middle()
            }
            Self::ByBand(shares) => shares.map(of_pattern).middle(),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        match *self {
            Self::Omni | Self::Cardioid => Ok(()),
            Self::Cone {
                inner,
                outer,
                outside,
            } => {
                check_range("a cone's outer angle", outer, 0.0, PI)?;
                check_range("a cone's inner angle", inner, 0.0, outer)?;
                outside.check("the gain outside a cone", 1.0)
            }
            Self::ByBand(shares) => shares.check("the directivity", 1.0),
        }
    }
}
