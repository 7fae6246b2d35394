//! The choices in a static build.

use sinew_math::SimdLevel;

use crate::{MAX_LEAF_SIZE, NodeFormat};

/// How primitives are grouped. It changes how fast queries are, never what they find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BuildMethod {
    /// Top down by the surface area heuristic, over bins (Wald, 2007). The best trees.
    #[default]
    BinnedSah,
    /// Along a Morton curve (Lauterbach and others, 2009). The fastest build.
    Morton,
    /// One by one, as in a [`DynamicTree`](crate::DynamicTree), and so for as many primitives as
    /// that holds. The insertions run on one thread.
    Insertion,
}

/// The settings of a static build. The same input and settings give the same tree, to the byte, on
/// any target and with any number of threads.
#[derive(Clone, Copy, Debug)]
pub struct BuildSettings {
    pub(crate) method: BuildMethod,
    pub(crate) leaf_size: usize,
    pub(crate) node_format: NodeFormat,
    pub(crate) simd_level: SimdLevel,
}

impl Default for BuildSettings {
    fn default() -> Self {
        Self {
            method: BuildMethod::default(),
            leaf_size: 8,
            node_format: NodeFormat::default(),
            simd_level: SimdLevel::best(),
        }
    }
}

impl BuildSettings {
    /// Sets the method.
    #[must_use]
    pub fn with_method(self, method: BuildMethod) -> Self {
        Self { method, ..self }
    }

    /// Sets the most primitives in a leaf, held between 1 and [`MAX_LEAF_SIZE`]. The default is 8,
    /// which are tested at once. More saves a little memory.
    #[must_use]
    pub fn with_leaf_size(self, leaf_size: usize) -> Self {
        Self {
            leaf_size: leaf_size.clamp(1, MAX_LEAF_SIZE),
            ..self
        }
    }

    /// Sets how a wide tree stores its boxes. A binary tree has only floats.
    #[must_use]
    pub fn with_node_format(self, node_format: NodeFormat) -> Self {
        Self {
            node_format,
            ..self
        }
    }

    /// Sets the instruction set of the build, and of the tree's queries.
    #[must_use]
    pub fn with_simd_level(self, simd_level: SimdLevel) -> Self {
        Self { simd_level, ..self }
    }
}
