//! What particles are made of.

use serde::{Deserialize, Serialize};
use sinew_math::sqrt;
use sinew_state::setters;

use crate::Error;
use crate::error::check_range;

/// How many times stiffer packed snow can get.
pub const MAX_HARDNESS: f32 = 4.0;

/// Names a [`Material`]. They are numbered from 0, as they are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MaterialId(pub(super) u32);

impl MaterialId {
    /// Its number, for indexing the host's arrays.
    pub const fn index(self) -> u32 {
        self.0
    }
}

/// How a material answers to being deformed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Model {
    /// It resists being squeezed, and bears no tension.
    #[default]
    Liquid,
    /// It springs back, from as far as a quarter or four times its length.
    Elastic,
    /// It yields past small strains, and hardens as it is packed (Stomakhin and others, 2013).
    Snow,
    /// It slides where shear overcomes friction, and bears no tension (Klár and others, 2016).
    Sand,
}

/// What particles are made of. Start from one of the constants. The default is water.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Material {
    /// Which of the other fields count, and how.
    pub model: Model,
    /// From 1 to 10⁵ kg/m³.
    pub density: f32,
    /// A liquid's bulk modulus, or else Young's, from 1 to 10⁹ Pa. The number of sub-steps grows with
    /// its root, so real values are far too high.
    pub stiffness: f32,
    /// Poisson's ratio, from 0 to 0.49, for all but a liquid.
    pub poisson_ratio: f32,
    /// A liquid's, from 0 to 10⁶ Pa s.
    pub viscosity: f32,
    /// The slope at which sand comes to rest, from 0 to 0.75 radians (43°).
    pub friction_angle: f32,
    /// The share by which snow can be squeezed before it yields, from 0 to 1.
    pub critical_compression: f32,
    /// The share by which snow can be stretched before it tears, from 0 to 1.
    pub critical_stretch: f32,
    /// How fast snow stiffens as it is packed, from 0 to 100. It gets at most four times as stiff.
    pub hardening: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self::WATER
    }
}

setters!(Material {
    with_model => model: Model,
    with_density => density: f32,
    with_stiffness => stiffness: f32,
    with_poisson_ratio => poisson_ratio: f32,
    with_viscosity => viscosity: f32,
    with_friction_angle => friction_angle: f32,
    with_critical_compression => critical_compression: f32,
    with_critical_stretch => critical_stretch: f32,
    with_hardening => hardening: f32,
});

impl Material {
    /// Water in which sound goes at 20 m/s. A metre down, it is squeezed by 2.5%.
    pub const WATER: Self = Self {
        model: Model::Liquid,
        density: 1000.0,
        stiffness: 4e5,
        poisson_ratio: 0.3,
        viscosity: 0.0,
        friction_angle: 0.6,
        critical_compression: 0.025,
        critical_stretch: 0.0075,
        hardening: 10.0,
    };

    /// A soft elastic solid.
    pub const JELLY: Self = Self {
        model: Model::Elastic,
        stiffness: 4e4,
        ..Self::WATER
    };

    /// Snow that packs and breaks into lumps.
    pub const SNOW: Self = Self {
        model: Model::Snow,
        density: 400.0,
        stiffness: 1.4e5,
        poisson_ratio: 0.2,
        ..Self::WATER
    };

    /// Dry sand, with a friction angle of 34°.
    pub const SAND: Self = Self {
        model: Model::Sand,
        density: 1600.0,
        stiffness: 5e5,
        ..Self::WATER
    };

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_range("the density", self.density, 1.0, 1e5)?;
        check_range("the stiffness", self.stiffness, 1.0, 1e9)?;
        check_range("Poisson's ratio", self.poisson_ratio, 0.0, 0.49)?;
        check_range("the viscosity", self.viscosity, 0.0, 1e6)?;
        check_range("the friction angle", self.friction_angle, 0.0, 0.75)?;
        let compression = self.critical_compression;
        check_range("the critical compression", compression, 0.0, 1.0)?;
        check_range("the critical stretch", self.critical_stretch, 0.0, 1.0)?;
        check_range("the hardening", self.hardening, 0.0, 100.0)
    }
}

/// A material, and what the kernels need that follows from it.
#[derive(Clone, Copy, Debug)]
pub struct Law {
    pub material: Material,
    /// Lamé's μ.
    pub shear: f32,
    /// Lamé's λ.
    pub lame: f32,
    /// The sine and the cosine of the friction angle.
    pub friction: (f32, f32),
    /// The speed of the fastest signal in it, in metres a second.
    pub signal: f32,
}

impl Law {
    pub fn new(material: Material, cell_size: f32) -> Self {
        let (young, ratio) = (material.stiffness, material.poisson_ratio);
        let shear = young / (2.0 * (1.0 + ratio));
        let lame = young * ratio / ((1.0 + ratio) * (1.0 - 2.0 * ratio));
        let sound = |modulus: f32| sqrt(modulus / material.density);
        let signal = match material.model {
            Model::Liquid => {
                sound(young) + 4.0 * material.viscosity / (material.density * cell_size)
            }
            Model::Elastic | Model::Sand => sound(lame + 2.0 * shear),
            Model::Snow => sound((lame + 2.0 * shear) * MAX_HARDNESS),
        };
        Self {
            material,
            shear,
            lame,
            friction: libm::sincosf(material.friction_angle),
            signal,
        }
    }
}
