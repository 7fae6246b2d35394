//! The static tree with eight children to a node. In memory it is its own saved form.

mod collapse;
mod nodes;
mod saved;
mod view;

use core::fmt;
use core::marker::PhantomData;

use sinew_jobs::Jobs;
use sinew_math::{Aabb, Draw, Lines, Pose, SimdLevel, Vec3};

pub use nodes::NodeFormat;
pub use saved::AlignedBytes;

use crate::build::{Indexed, Input, Outline};
use crate::packs::Packs;
use crate::{
    BinaryTree, BuildError, BuildSettings, Flaw, LoadError, Primitive, Quality, Tree, Triangle,
    inspect,
};
use saved::Header;

/// A static tree of triangles or boxes, with eight children to a node. See [`Tree`] for its queries.
///
/// It holds its primitives, so what it was built from can be dropped. All of it lies in one run of
/// bytes, `B`, which is also its saved form:
///
/// ```
/// use sinew_bvh::{BuildSettings, Triangle, WideTree};
/// use sinew_jobs::Serial;
///
/// let sail = Triangle::new([0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 5.0, 0.0]);
/// let file = WideTree::build(&[sail], &BuildSettings::default(), &Serial)?.as_bytes().to_vec();
///
/// let borrowed = WideTree::<Triangle, _>::from_bytes(&file[..])?;
/// assert_eq!(borrowed.get(0), Some(sail));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct WideTree<P = Triangle, B = AlignedBytes> {
    header: Header,
    simd_level: SimdLevel,
    bytes: B,
    primitive: PhantomData<P>,
}

impl WideTree<Triangle> {
    /// Builds a tree of triangles that share vertices.
    ///
    /// # Errors
    ///
    /// If an index is out of range, a vertex in use is NaN or out of range, or there are too many
    /// triangles.
    pub fn from_indexed(
        vertices: &[impl Copy + Into<Vec3> + Sync],
        triangles: &[[u32; 3]],
        settings: &BuildSettings,
        jobs: &dyn Jobs,
    ) -> Result<Self, BuildError> {
        let input = Indexed {
            vertices,
            triangles,
        };
        Self::from_input(&input, settings, jobs)
    }
}

impl<P: Primitive> WideTree<P> {
    /// Builds a tree of triangles or of boxes.
    ///
    /// # Errors
    ///
    /// If one is NaN, inside out or out of range, or there are too many.
    pub fn build(
        primitives: &[P],
        settings: &BuildSettings,
        jobs: &dyn Jobs,
    ) -> Result<Self, BuildError> {
        Self::from_input(&primitives, settings, jobs)
    }

    /// Collapses a binary tree, and keeps its leaves.
    pub fn from_binary(tree: &BinaryTree<P>, node_format: NodeFormat) -> Self {
        Self::assemble(&tree.outline, node_format, tree.simd_level, |packs| {
            packs.copy_from_slice(&tree.packs);
        })
    }

    fn from_input(
        input: &impl Input<P>,
        settings: &BuildSettings,
        jobs: &dyn Jobs,
    ) -> Result<Self, BuildError> {
        let (outline, order) = Outline::build(input, settings, jobs)?;
        let (format, level) = (settings.node_format, settings.simd_level);
        Ok(Self::assemble(&outline, format, level, |packs| {
            outline.pack(&order, input, packs);
        }))
    }

    fn assemble(
        outline: &Outline,
        format: NodeFormat,
        simd_level: SimdLevel,
        write_packs: impl FnOnce(&mut [u8]),
    ) -> Self {
        let nodes = collapse::collapse(outline);
        let header = Header {
            format,
            primitives: outline.count,
            nodes: nodes.len(),
            root: outline.root,
            bounds: outline.bounds,
        };
        let mut bytes =
            AlignedBytes::zeroed(header.packs_start() + Packs::<P>::size(outline.count));
        let (front, packs) = bytes.as_mut().split_at_mut(header.packs_start());
        header.write::<P>(front);
        let slots = front[Header::SIZE..].chunks_exact_mut(format.size());
        for (node, slot) in nodes.iter().zip(slots) {
            format.write(node, slot);
        }
        write_packs(packs);
        Self {
            header,
            simd_level,
            bytes,
            primitive: PhantomData,
        }
    }
}

impl<P: Primitive, B: AsRef<[u8]>> WideTree<P, B> {
    /// Uses saved bytes where they lie, after checking all of them.
    ///
    /// They may be a slice, a `Vec`, an `Arc` or a mapped file, at any alignment. They are fastest
    /// at a multiple of 64, as in [`AlignedBytes`]. They must not change afterwards.
    ///
    /// # Errors
    ///
    /// If they are not a whole and sound tree of `P`, in a known version.
    pub fn from_bytes(bytes: B) -> Result<Self, LoadError> {
        let tree = Self {
            header: Header::read::<P>(bytes.as_ref())?,
            simd_level: SimdLevel::best(),
            bytes,
            primitive: PhantomData,
        };
        tree.validate()?;
        Ok(tree)
    }

    /// Its saved form, which is the same on every target.
    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.as_ref()
    }

    /// How many primitives it holds.
    pub fn len(&self) -> usize {
        self.header.primitives
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The box around all of them.
    pub fn total_bounds(&self) -> Aabb {
        self.header.bounds
    }

    /// The primitive that was given at `index`.
    #[inline]
    pub fn get(&self, index: u32) -> Option<P> {
        self.packs().get(index)
    }

    /// Sets the instruction set of its queries. No result changes.
    pub fn set_simd_level(&mut self, simd_level: SimdLevel) {
        self.simd_level = simd_level;
    }

    /// Checks that each primitive is in exactly one leaf, and inside every box above it.
    ///
    /// # Errors
    ///
    /// The first flaw found. There should never be one.
    pub fn validate(&self) -> Result<(), Flaw> {
        inspect::validate(self, self.len(), self.packs().place_checker())
    }

    /// Measures it.
    pub fn quality(&self) -> Quality {
        inspect::quality(self, self.as_bytes().len())
    }

    #[inline(always)]
    fn packs(&self) -> Packs<'_, P> {
        Packs::new(&self.as_bytes()[self.header.packs_start()..], self.len())
    }
}

impl<P: Primitive, B: AsRef<[u8]>> Tree<P> for WideTree<P, B> {}

impl<P: Primitive, B: AsRef<[u8]>> Draw for WideTree<P, B> {
    fn draw_at(&self, pose: &Pose, lines: &mut dyn Lines) {
        inspect::draw(self, false, pose, lines);
    }
}

impl<P, B> fmt::Debug for WideTree<P, B> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("WideTree")
            .field("header", &self.header)
            .finish_non_exhaustive()
    }
}
