//! The tree that says which events one interaction sets off.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::Random;

use crate::error::ranged;
use crate::limits::GAINS;
use crate::nested::{self, Child, Node, is_shallow};
use crate::{Error, MAX_DEPTH};

/// The events that one interaction sets off. By default there are none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Material(#[serde(with = "nested")] Kind);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    #[default]
    Silent,
    Single(String),
    Random(Vec<Child<Kind>>),
    Composition(Vec<(f32, Child<Kind>)>),
}

impl Material {
    /// No event.
    pub fn silent() -> Self {
        Self(Kind::Silent)
    }

    /// One event.
    pub fn single(event: &str) -> Self {
        Self(Kind::Single(event.into()))
    }

    /// One of some materials, with equal chances.
    pub fn random(choices: impl IntoIterator<Item = Self>) -> Self {
        let choice = |choice: Self| Child::new(choice.0);
        Self(Kind::Random(choices.into_iter().map(choice).collect()))
    }

    /// All of some materials, each with its weights multiplied by one more.
    pub fn composition(parts: impl IntoIterator<Item = (f32, Self)>) -> Self {
        let part = |(weight, part): (f32, Self)| (weight, Child::new(part.0));
        Self(Kind::Composition(parts.into_iter().map(part).collect()))
    }

    pub(super) fn visit<'a>(
        &'a self,
        weight: f32,
        random: &mut Random,
        show: &mut dyn FnMut(&'a str, f32),
    ) {
        self.0.visit(weight, MAX_DEPTH, random, show);
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        if !is_shallow(&self.0) {
            let (what, limit) = ("levels of materials", MAX_DEPTH);
            return Err(Error::over(what, limit));
        }
        self.0.check_weights()
    }
}

impl Kind {
    fn visit<'a>(
        &'a self,
        weight: f32,
        depth_left: usize,
        random: &mut Random,
        show: &mut dyn FnMut(&'a str, f32),
    ) {
        let Some(depth_left) = depth_left.checked_sub(1) else {
            return;
        };
        match self {
            Self::Silent => {}
            Self::Single(event) => show(event, weight),
            Self::Random(choices) => {
                if let Some(choice) = choices.get(random.below(choices.len() as u32) as usize) {
                    choice.0.visit(weight, depth_left, random, show);
                }
            }
            Self::Composition(parts) => {
                for (share, part) in parts {
                    part.0.visit(weight * share, depth_left, random, show);
                }
            }
        }
    }

    fn check_weights(&self) -> Result<(), Error> {
        if let Self::Composition(parts) = self {
            for &(weight, _) in parts {
                ranged("a weight", weight, GAINS)?;
            }
        }
        self.children()
            .into_iter()
            .try_for_each(Self::check_weights)
    }
}

impl Node for Kind {
    fn children(&self) -> Vec<&Self> {
        match self {
            Self::Silent | Self::Single(_) => Vec::new(),
            Self::Random(choices) => choices.iter().map(|it| &*it.0).collect(),
            Self::Composition(parts) => parts.iter().map(|it| &*it.1.0).collect(),
        }
    }

    fn children_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Silent | Self::Single(_) => Vec::new(),
            Self::Random(choices) => choices.iter_mut().map(|it| &mut *it.0).collect(),
            Self::Composition(parts) => parts.iter_mut().map(|it| &mut *it.1.0).collect(),
        }
    }
}
