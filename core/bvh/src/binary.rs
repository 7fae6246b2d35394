//! The static tree with two children to a node.

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use sinew_jobs::Jobs;
use sinew_math::simd::{Simd, f32x8, prelude::*};
use sinew_math::{Aabb, Draw, Lines, Pose, SimdLevel, Vec3, dispatch};

use crate::build::{Fork, Indexed, Input, Outline};
use crate::packs::{Packed, Packs};
use crate::primitive::Exact;
use crate::query::{Hierarchy, Link, Node, Rows, Source, Task, WIDTH};
use crate::{BuildError, BuildSettings, Flaw, Primitive, Quality, Tree, Triangle, inspect};

/// A static tree of triangles or boxes, with two children to a node. See [`Tree`] for its queries.
///
/// A [`WideTree`](crate::WideTree) is faster to query, and can be made from one of these.
#[derive(Clone, Debug)]
pub struct BinaryTree<P = Triangle> {
    pub(crate) outline: Outline,
    pub(crate) packs: Vec<u8>,
    pub(crate) simd_level: SimdLevel,
    primitive: PhantomData<P>,
}

impl BinaryTree<Triangle> {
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

impl<P: Primitive> BinaryTree<P> {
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

    fn from_input(
        input: &impl Input<P>,
        settings: &BuildSettings,
        jobs: &dyn Jobs,
    ) -> Result<Self, BuildError> {
        let (outline, order) = Outline::build(input, settings, jobs)?;
        let mut packs = vec![0; Packs::<P>::size(outline.count)];
        outline.pack(&order, input, &mut packs);
        Ok(Self {
            outline,
            packs,
            simd_level: settings.simd_level,
            primitive: PhantomData,
        })
    }

    /// How many primitives it holds.
    pub fn len(&self) -> usize {
        self.outline.count
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The box around all of them.
    pub fn total_bounds(&self) -> Aabb {
        self.outline.bounds
    }

    /// The primitive that was given at `index`.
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
        inspect::quality(self, size_of_val(&*self.outline.forks) + self.packs.len())
    }

    #[inline(always)]
    fn packs(&self) -> Packs<'_, P> {
        Packs::new(&self.packs, self.len())
    }
}

impl<P: Primitive> Tree<P> for BinaryTree<P> {}

impl<P: Primitive> Draw for BinaryTree<P> {
    fn draw_at(&self, pose: &Pose, lines: &mut dyn Lines) {
        inspect::draw(self, false, pose, lines);
    }
}

impl<P: Primitive> Source<P> for BinaryTree<P> {
    #[inline]
    fn perform<T: Task<P>>(&self, task: T) -> T::Output {
        dispatch!(self.simd_level, simd => task.run(simd, View(self)))
    }
}

#[derive(Clone, Copy)]
struct View<'a, P>(&'a BinaryTree<P>);

impl<'a, P: Primitive> Hierarchy for View<'a, P> {
    type Primitive = P;
    type Node = &'a Fork;
    type Pack = Packed<'a, P>;

    const ARITY: usize = 2;

    #[inline(always)]
    fn root(self) -> Link {
        self.0.outline.root
    }

    #[inline(always)]
    fn bounds(self) -> Aabb {
        self.0.outline.bounds
    }

    #[inline(always)]
    fn node(self, link: Link) -> &'a Fork {
        &self.0.outline.forks[link.0 as usize]
    }

    #[inline(always)]
    fn pack(self, link: Link) -> (Self::Pack, Link) {
        self.0.packs().pack(link)
    }

    #[inline(always)]
    fn address(self, link: Link) -> *const u8 {
        let node = self
            .0
            .outline
            .forks
            .as_ptr()
            .wrapping_add(link.0 as usize)
            .cast();
        core::hint::select_unpredictable(link.is_leaf(), self.0.packs().address(link), node)
    }

    fn holds(self, link: Link) -> bool {
        if link.is_leaf() {
            self.0.packs().holds(link)
        } else {
            (link.0 as usize) < self.0.outline.forks.len()
        }
    }
}

impl Rows for &Fork {
    #[inline(always)]
    fn row<S: Simd>(self, simd: S, row: usize) -> f32x8<S> {
        let mut lanes = [Aabb::EMPTY.row(row); WIDTH];
        lanes[0] = self.bounds[0].row(row);
        lanes[1] = self.bounds[1].row(row);
        f32x8::load_array(simd, lanes)
    }
}

impl Node for &Fork {
    #[inline(always)]
    fn link(self, lane: usize) -> Link {
        self.links.get(lane).copied().unwrap_or(Link::EMPTY)
    }
}
