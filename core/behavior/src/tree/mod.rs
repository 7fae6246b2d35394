//! A built tree: flat, checked, and shared by any number of agents.

mod build;
mod draw;
mod graph;
mod jumps;
mod layout;
mod operations;
mod params;
mod program;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

pub(crate) use self::jumps::{descend, follow};
pub(crate) use self::program::*;
use crate::registry::{Function, Override};
use crate::run::Custom;
use crate::{Definition, Error, Host, Registry, Status};

/// A checked tree, joined to the host's nodes. It never changes, and a clone shares it.
pub struct Tree<H: Host>(pub(crate) Arc<Shared<H>>);

pub(crate) struct Shared<H: Host> {
    pub(crate) definition: Definition,
    /// A hash of the definition.
    pub(crate) fingerprint: u64,
    pub(crate) program: Program,
    pub(crate) steps: Vec<Step<H>>,
}

/// All that a tick reads of a node whose closure it only has to call.
pub(crate) struct Step<H: Host> {
    pub(crate) handler: Handler<H>,
    /// By [`Flow`](crate::status::Flow): the next node to run, or [`END`] plus the region's flow.
    pub(crate) next: [u32; 4],
}

/// The host's code for a node.
pub(crate) enum Handler<H: Host> {
    Action(Box<Function<H, Status>>),
    Other(Option<Box<Hook<H>>>),
}

pub(crate) enum Hook<H: Host> {
    Custom(Arc<dyn Custom<H>>),
    Context(Arc<Override<H>>),
    Scorer(Arc<Function<H, f32>>),
}

impl<H: Host> Handler<H> {
    pub(crate) fn hook(&self) -> Option<&Hook<H>> {
        match self {
            Self::Other(hook) => hook.as_deref(),
            Self::Action(_) => None,
        }
    }
}

impl<H: Host> Tree<H> {
    /// Builds a tree from a [`Node`](crate::Node) or a [`Definition`].
    ///
    /// # Errors
    ///
    /// [`Error::Node`], if a node is malformed or not registered, a subtree contains itself, or the
    /// tree is too deep or too large.
    pub fn new(definition: impl Into<Definition>, registry: &Registry<H>) -> Result<Self, Error> {
        build::build(definition.into(), registry).map(|shared| Self(Arc::new(shared)))
    }

    /// What it was built from.
    pub fn definition(&self) -> &Definition {
        &self.0.definition
    }

    /// How many nodes it has, with each use of a subtree counted.
    pub fn node_count(&self) -> usize {
        self.0.steps.len()
    }

    /// The kind and the name of the node with this [number](crate::TraceEntry::node).
    pub fn label(&self, node: u32) -> Option<&str> {
        Some(&self.0.program.nodes.get(node as usize)?.label)
    }

    /// The node that this one is a child of. The root has none.
    pub fn parent(&self, node: u32) -> Option<u32> {
        self.0.program.nodes.get(node as usize)?.parent
    }
}

impl<H: Host> Clone for Tree<H> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<H: Host> fmt::Debug for Tree<H> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("Tree")
            .field(self.definition())
            .finish()
    }
}
