//! What is refused, and how that is reported.

use std::collections::HashMap;
use std::fmt;

use bevy_ecs::prelude::*;

/// The most ancestors that a body or a collider may have.
pub const MAX_DEPTH: usize = 256;

/// A fault is logged again only after this many frames without it.
const QUIET_FRAMES: u64 = 256;

/// Why a call or a component was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Physics refused a value.
    #[error(transparent)]
    Physics(#[from] sinew_physics::Error),
    /// The entity has no such thing, or it has not been made yet.
    #[error("entity {0} has no {1}")]
    Lacks(Entity, &'static str),
    /// The entity is its own ancestor, or has more than [`MAX_DEPTH`].
    #[error("the entity is its own ancestor, or has more than {MAX_DEPTH}")]
    Hierarchy,
    /// A mesh asset cannot be read.
    #[cfg(feature = "mesh")]
    #[error("the mesh {0}")]
    Mesh(&'static str),
    /// A tree or a blackboard refused a value.
    #[cfg(feature = "behavior")]
    #[error(transparent)]
    Behavior(#[from] sinew_behavior::Error),
    /// A blackboard was asked for while a tree runs.
    #[cfg(feature = "behavior")]
    #[error("a tree is running: its nodes reach their blackboard through their `Call`")]
    Running,
    /// The crowd refused a value.
    #[cfg(feature = "nav")]
    #[error(transparent)]
    Nav(#[from] sinew_nav::Error),
    /// The mixer refused a value.
    #[cfg(feature = "audio")]
    #[error(transparent)]
    Audio(#[from] sinew_audio::Error),
}

impl From<sinew_physics::ShapeError> for Error {
    fn from(error: sinew_physics::ShapeError) -> Self {
        Self::Physics(error.into())
    }
}

/// A component or a resource has a value that was refused. The last good one stays in force.
///
/// It is also logged as a warning, once however long it goes on.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// Whose component it is, unless it is a resource.
    pub entity: Option<Entity>,
    /// The name of its type.
    pub component: &'static str,
    /// What is wrong with it.
    pub error: Error,
}

impl Fault {
    /// The fault in a result, if it has one.
    pub(crate) fn of(
        entity: impl Into<Option<Entity>>,
        component: &'static str,
        result: Result<(), impl Into<Error>>,
    ) -> Option<Self> {
        let error = result.err()?.into();
        Some(Self {
            entity: entity.into(),
            component,
            error,
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (component, error) = (self.component, &self.error);
        match self.entity {
            Some(entity) => write!(formatter, "the {component} of entity {entity}: {error}"),
            None => write!(formatter, "{component}: {error}"),
        }
    }
}

pub(crate) fn log_faults(
    mut faults: MessageReader<Fault>,
    mut frame: Local<u64>,
    mut last_seen: Local<HashMap<(Option<Entity>, &'static str), u64>>,
) {
    *frame += 1;
    last_seen.retain(|_, seen| *frame - *seen <= QUIET_FRAMES);
    for fault in faults.read() {
        let key = (fault.entity, fault.component);
        if last_seen.insert(key, *frame).is_none() {
            log::warn!("{fault}");
        }
    }
}
