//! The dynamic tree as queries, the validator and the insertion build see it.

use sinew_math::{Aabb, dispatch};

use super::DynamicTree;
use super::node::{MIN_FILL, Node, Place};
use super::store::Store;
use crate::Flaw;
use crate::query::{Hierarchy, Link, Source, Task, WIDTH};

impl Source<Aabb> for DynamicTree {
    #[inline]
    fn perform<T: Task<Aabb>>(&self, task: T) -> T::Output {
        let store = &self.store;
        dispatch!(store.simd_level, simd => task.run(simd, View { store, nodes: &store.nodes }))
    }
}

#[derive(Clone, Copy)]
struct View<'a> {
    store: &'a Store,
    nodes: &'a [Node],
}

impl<'a> Hierarchy for View<'a> {
    type Primitive = Aabb;
    type Node = &'a Node;
    type Pack = &'a Node;

    const ARITY: usize = WIDTH;

    #[inline(always)]
    fn root(self) -> Link {
        (self.store.root).map_or(Link::EMPTY, |root| self.store.link(root))
    }

    #[inline(always)]
    fn bounds(self) -> Aabb {
        self.store.bounds
    }

    #[inline(always)]
    fn node(self, link: Link) -> &'a Node {
        &self.nodes[link.0 as usize]
    }

    #[inline(always)]
    fn pack(self, link: Link) -> (&'a Node, Link) {
        (&self.nodes[link.first()], Link::EMPTY)
    }

    #[inline(always)]
    fn address(self, link: Link) -> *const u8 {
        let node = core::hint::select_unpredictable(link.is_leaf(), link.first(), link.0 as usize);
        self.nodes.as_ptr().wrapping_add(node).cast()
    }

    fn holds(self, link: Link) -> bool {
        let node = if link.is_leaf() {
            link.first()
        } else {
            link.0 as usize
        };
        node < self.nodes.len()
    }
}

impl Store {
    /// Checks what queries do not read, in a tree whose links are known to be sound.
    pub fn check_bookkeeping(&self) -> Result<(), Flaw> {
        let live = self
            .notes
            .iter()
            .zip(0..)
            .filter(|(note, _)| note.count > 0);
        for (note, node) in live {
            let count = usize::from(note.count);
            let is_filled = (0..WIDTH)
                .all(|lane| self.entry(Place::new(node, lane)).bounds.is_valid() == (lane < count));
            let is_held = self.parent(node).is_none_or(|place| {
                let entry = self.entry(place);
                (entry.value, entry.link) == (node, self.link(node).0)
                    && self.note(place.node()).level == note.level + 1
                    && count >= MIN_FILL
            });
            if !is_filled || !is_held || note.is_queued || self.recorded(node) != self.measure(node)
            {
                return Err(Flaw::Bookkeeping(node));
            }
        }
        Ok(())
    }

    /// `boundary` is the level that parts the first leaf under `node` from the one before it.
    pub fn in_order(&self, node: u32, mut boundary: u32, visit: &mut impl FnMut(u32, Aabb, u32)) {
        let (level, mut entries) = (self.note(node).level, self.entries::<WIDTH>(node));
        let axis = self.recorded(node).size().max_position();
        entries.sort_by(|a, b| a.bounds.center()[axis].total_cmp(&b.bounds.center()[axis]));
        for entry in entries {
            if level == 0 {
                visit(entry.value, entry.bounds, boundary);
            } else {
                self.in_order(entry.value, boundary, visit);
            }
            boundary = u32::from(level);
        }
    }
}
