//! Materials, and what two of them make when they meet.

use serde::{Deserialize, Serialize};
use sinew_math::{max, min, sqrt};
use sinew_state::StateHasher;

use crate::Error;
use crate::limits::{MAX_FRICTION, check_range};

/// How two materials' numbers become one. When they name different rules, the later in this list
/// is used, so it does not matter which comes first.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Combine {
    /// No wish of its own: the geometric mean of frictions, and the greater restitution.
    #[default]
    Usual,
    /// The root of the product.
    GeometricMean,
    /// Half the sum.
    Mean,
    /// The lesser.
    Min,
    /// The product.
    Product,
    /// The greater.
    Max,
}

impl Combine {
    #[inline]
    fn apply(self, usual: Self, a: f32, b: f32) -> f32 {
        match if self == Self::Usual { usual } else { self } {
            Self::Usual | Self::GeometricMean => sqrt(a * b),
            Self::Mean => 0.5 * (a + b),
            Self::Min => min(a, b),
            Self::Product => a * b,
            Self::Max => max(a, b),
        }
    }
}

/// What a surface is like.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Material {
    /// Coulomb's coefficient: 0.6 by default.
    pub friction: f32,
    /// The speed of parting over the speed of approach: from 0, the default, to 1.
    pub restitution: f32,
    /// How its friction combines with another's.
    pub friction_rule: Combine,
    /// How its restitution combines with another's.
    pub restitution_rule: Combine,
    /// The host's own, to pick a sound or a decal by. Hits and queries give it back.
    pub tag: u32,
}

impl Default for Material {
    fn default() -> Self {
        Self::new(0.6, 0.0)
    }
}

impl Material {
    /// One with the usual rules, and a tag of zero.
    pub const fn new(friction: f32, restitution: f32) -> Self {
        Self {
            friction,
            restitution,
            friction_rule: Combine::Usual,
            restitution_rule: Combine::Usual,
            tag: 0,
        }
    }

    /// Sets [`friction_rule`](Self::friction_rule).
    #[must_use]
    pub const fn with_friction_rule(self, friction_rule: Combine) -> Self {
        Self {
            friction_rule,
            ..self
        }
    }

    /// Sets [`restitution_rule`](Self::restitution_rule).
    #[must_use]
    pub const fn with_restitution_rule(self, restitution_rule: Combine) -> Self {
        Self {
            restitution_rule,
            ..self
        }
    }

    /// Sets [`tag`](Self::tag).
    #[must_use]
    pub const fn with_tag(self, tag: u32) -> Self {
        Self { tag, ..self }
    }

    /// The friction between this and another.
    #[inline]
    pub fn friction_with(&self, other: &Self) -> f32 {
        self.friction_rule.max(other.friction_rule).apply(
            Combine::GeometricMean,
            self.friction,
            other.friction,
        )
    }

    /// The restitution between this and another.
    #[inline]
    pub fn restitution_with(&self, other: &Self) -> f32 {
        self.restitution_rule.max(other.restitution_rule).apply(
            Combine::Max,
            self.restitution,
            other.restitution,
        )
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_range("friction", self.friction, 0.0, MAX_FRICTION)?;
        check_range("restitution", self.restitution, 0.0, 1.0)
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.write_f32s(&[self.friction, self.restitution]);
        hasher.write(
            u64::from(self.tag) << 16
                | (self.friction_rule as u64) << 8
                | self.restitution_rule as u64,
        );
    }
}
