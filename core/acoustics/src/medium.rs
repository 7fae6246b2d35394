//! What sound travels through.

use libm::{exp, pow, sqrt};
use serde::{Deserialize, Serialize};

use crate::error::check_range;
use crate::{Bands, Error};

/// What sound travels through. The default is air at 20 °C and a humidity of 50%.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Medium {
    /// The speed of sound, from 10 to 10,000 m/s.
    pub speed: f32,
    /// What is lost on the way, from 0 to 100 dB a metre.
    pub absorption: Bands,
}

impl Medium {
    /// Fresh water at 20 °C. It absorbs next to nothing: what muffles is a zone's
    /// [`boundary`](crate::Zone::boundary).
    pub const WATER: Self = Self {
        speed: 1482.0,
        absorption: Bands::ZERO,
    };

    /// Air at sea level, from -70 to 70 °C, and with a relative humidity from 0 to 1.
    ///
    /// # Errors
    ///
    /// If either is out of its range.
    pub fn air(celsius: f32, humidity: f32) -> Result<Self, Error> {
        Self::air_at_pressure(celsius, humidity, 101_325.0)
    }

    /// Air at a pressure of 1,000 to 200,000 Pa. Its absorption is that of ISO 9613-1.
    ///
    /// # Errors
    ///
    /// If a number is out of its range.
    pub fn air_at_pressure(celsius: f32, humidity: f32, pascals: f32) -> Result<Self, Error> {
        check_range("the temperature", celsius, -70.0, 70.0)?;
        check_range("the humidity", humidity, 0.0, 1.0)?;
        check_range("the pressure", pascals, 1000.0, 200_000.0)?;
        Ok(standard_air(
            celsius.into(),
            humidity.into(),
            pascals.into(),
        ))
    }

    /// Sets [`absorption`](Self::absorption).
    #[must_use]
    pub fn with_absorption(self, absorption: impl Into<Bands>) -> Self {
        Self {
            absorption: absorption.into(),
            ..self
        }
    }

    /// A mix, in which it is the time for a metre that changes evenly.
    pub(crate) fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            speed: 1.0 / ((1.0 - share) / self.speed + share / other.speed),
            absorption: self.absorption.lerp(other.absorption, share),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_range("the speed of sound", self.speed, 10.0, 10_000.0)?;
        self.absorption.check("the medium's absorption", 100.0)
    }
}

sinew_state::setters!(Medium { with_speed => speed: f32 });

impl Default for Medium {
    fn default() -> Self {
        standard_air(20.0, 0.5, 101_325.0)
    }
}

fn standard_air(celsius: f64, humidity: f64, pascals: f64) -> Medium {
    let kelvin = celsius + 273.15;
    let (warmth, pressure) = (kelvin / 293.15, pascals / 101_325.0);
    let saturation = pow(10.0, 4.6151 - 6.8346 * pow(273.16 / kelvin, 1.261));
    // The share of molecules that are water, in percent.
    let vapour = 100.0 * humidity * saturation / pressure;
    // The frequencies at which oxygen and nitrogen relax.
    let oxygen = pressure * (24.0 + 4.04e4 * vapour * (0.02 + vapour) / (0.391 + vapour));
    let nitrogen = pressure / sqrt(warmth)
        * (9.0 + 280.0 * vapour * exp(-4.170 * (pow(warmth, -1.0 / 3.0) - 1.0)));
    let absorption = Bands::HERTZ.map(|hertz| {
        let square = f64::from(hertz * hertz);
        let relaxation = 0.01275 * exp(-2239.1 / kelvin) / (oxygen + square / oxygen)
            + 0.1068 * exp(-3352.0 / kelvin) / (nitrogen + square / nitrogen);
        let classical = 1.84e-11 / pressure * sqrt(warmth);
        (8.686 * square * (classical + pow(warmth, -2.5) * relaxation)) as f32
    });
    Medium {
        speed: (343.2 * sqrt(warmth)) as f32,
        absorption,
    }
}
