//! A wide tree's bytes, as queries see them.

use core::marker::PhantomData;

use bytemuck::Pod;
use sinew_math::{Aabb, dispatch};

use super::nodes::{Float, LINK_UNIT, Quantized};
use super::saved::Header;
use super::{NodeFormat, WideTree};
use crate::Primitive;
use crate::packs::{Packed, Packs};
use crate::query::{Hierarchy, Link, Node, Source, Task, WIDTH};

impl<P: Primitive, B: AsRef<[u8]>> Source<P> for WideTree<P, B> {
    #[inline]
    fn perform<T: Task<P>>(&self, task: T) -> T::Output {
        match self.header.format {
            NodeFormat::Float => {
                dispatch!(self.simd_level, simd => task.run(simd, View::<_, Float>::of(self)))
            }
            NodeFormat::Quantized => {
                dispatch!(self.simd_level, simd => task.run(simd, View::<_, Quantized>::of(self)))
            }
        }
    }
}

#[derive(Clone, Copy)]
struct View<'a, P, N> {
    header: &'a Header,
    nodes: &'a [u8],
    format: PhantomData<N>,
    packs: Packs<'a, P>,
}

impl<'a, P: Primitive, N: Pod> View<'a, P, N> {
    #[inline(always)]
    fn of(tree: &'a WideTree<P, impl AsRef<[u8]>>) -> Self {
        let header = &tree.header;
        let (nodes, packs) =
            tree.as_bytes()[Header::SIZE..].split_at(header.nodes * size_of::<N>());
        Self {
            header,
            nodes,
            format: PhantomData,
            packs: Packs::new(packs, header.primitives),
        }
    }
}

impl<'a, P: Primitive, N: Pod> Hierarchy for View<'a, P, N>
where
    &'a N: Node,
{
    type Primitive = P;
    type Node = &'a N;
    type Pack = Packed<'a, P>;

    const ARITY: usize = WIDTH;

    #[inline(always)]
    fn root(self) -> Link {
        self.header.root
    }

    #[inline(always)]
    fn bounds(self) -> Aabb {
        self.header.bounds
    }

    #[inline(always)]
    fn node(self, link: Link) -> &'a N {
        let start = link.0 as usize * LINK_UNIT;
        bytemuck::from_bytes(&self.nodes[start..start + size_of::<N>()])
    }

    #[inline(always)]
    fn pack(self, link: Link) -> (Self::Pack, Link) {
        self.packs.pack(link)
    }

    #[inline(always)]
    fn address(self, link: Link) -> *const u8 {
        let node = self
            .nodes
            .as_ptr()
            .wrapping_add((link.0 as usize).wrapping_mul(LINK_UNIT));
        core::hint::select_unpredictable(link.is_leaf(), self.packs.address(link), node)
    }

    fn holds(self, link: Link) -> bool {
        if link.is_leaf() {
            self.packs.holds(link)
        } else {
            let at = link.0 as usize;
            at < self.nodes.len() / LINK_UNIT && at.is_multiple_of(size_of::<N>() / LINK_UNIT)
        }
    }
}
