//! The arrays of a dynamic tree, and the links between them.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use sinew_math::{Aabb, SimdLevel, dispatch};
use sinew_state::{Arena, Handle, HandleError};

use super::node::{Entry, MIN_FILL, Node, Note, Place};
use crate::query::{Link, WIDTH};

/// A `Vec` whose clones keep its capacity, so that neither a snapshot nor a restored tree allocates
/// when the same number of leaves comes to need more nodes.
#[derive(Debug)]
pub struct Reserved<T>(Vec<T>);

impl<T> Reserved<T> {
    fn make_room(&mut self, total: usize) {
        self.0.reserve(total.saturating_sub(self.0.len()));
    }
}

impl<T> Default for Reserved<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Clone for Reserved<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clear();
        self.0.reserve_exact(source.0.capacity());
        self.0.extend_from_slice(source);
    }
}

impl<T> Deref for Reserved<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Reserved<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

#[derive(Debug, Default)]
pub struct Store {
    pub nodes: Reserved<Node>,
    /// One for each node. They are apart so that a node is exactly four cache lines.
    pub notes: Reserved<Note>,
    free: Reserved<u32>,
    pub leaves: Arena<Place>,
    pub root: Option<u32>,
    /// The root's box.
    pub bounds: Aabb,
    pub simd_level: SimdLevel,
    /// Nodes to refit, and nodes to repair. Both are empty between calls.
    pub queue: Reserved<u32>,
    pub worn: Reserved<u32>,
}

sinew_state::reusing_clone!(Store {
    nodes,
    notes,
    free,
    leaves,
    root,
    bounds,
    simd_level,
    queue,
    worn,
});

impl Store {
    /// A handle and a slot for a leaf, and room for all the nodes that so many leaves can need.
    pub fn new_leaf(&mut self) -> Result<(Handle<Place>, u32), HandleError> {
        let handle = self.leaves.next_handle();
        let slot = self.leaves.insert_at(handle, Place::default())?;
        let most = self.leaves.len() / (MIN_FILL - 1) + 2;
        self.nodes.make_room(most);
        self.notes.make_room(most);
        for list in [&mut self.free, &mut self.queue, &mut self.worn] {
            list.make_room(most);
        }
        Ok((handle, slot))
    }

    pub fn new_node(&mut self, level: u8) -> u32 {
        let node = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(Node::EMPTY);
            self.notes.push(Note::default());
            self.nodes.len() as u32 - 1
        });
        self.notes[node as usize].level = level;
        node
    }

    pub fn free_node(&mut self, node: u32) {
        self.clear(node);
        self.free.push(node);
    }

    pub fn clear(&mut self, node: u32) {
        self.nodes[node as usize] = Node::EMPTY;
        self.notes[node as usize].count = 0;
    }

    #[inline(always)]
    pub fn note(&self, node: u32) -> Note {
        self.notes[node as usize]
    }

    /// Where a node's parent holds it, unless it is the root.
    #[inline(always)]
    pub fn parent(&self, node: u32) -> Option<Place> {
        (self.root != Some(node)).then(|| self.note(node).place)
    }

    #[inline(always)]
    pub fn entry(&self, place: Place) -> Entry {
        self.nodes[place.node() as usize].entry(place.lane())
    }

    pub fn entries<const ROOM: usize>(&self, node: u32) -> heapless::Vec<Entry, ROOM> {
        let lanes = 0..usize::from(self.note(node).count).min(WIDTH);
        lanes
            .map(|lane| self.nodes[node as usize].entry(lane))
            .collect()
    }

    /// Writes an entry, and tells its leaf or node where it now is.
    #[inline]
    pub fn put(&mut self, place: Place, entry: &Entry) {
        self.nodes[place.node() as usize].set_entry(place.lane(), entry);
        if self.note(place.node()).level == 0 {
            self.leaves[entry.link] = place;
        } else {
            self.notes[entry.value as usize].place = place;
        }
    }

    /// Adds an entry to a node that has room.
    #[inline]
    pub fn push(&mut self, node: u32, entry: &Entry) {
        let lane = self.note(node).count;
        self.notes[node as usize].count += 1;
        self.put(Place::new(node, usize::from(lane)), entry);
    }

    /// The box around a node's entries.
    pub fn measure(&self, node: u32) -> Aabb {
        dispatch!(self.simd_level, simd => self.nodes[node as usize].whole(simd))
    }

    /// The box that the tree has for a node.
    #[inline(always)]
    pub fn recorded(&self, node: u32) -> Aabb {
        self.parent(node)
            .map_or(self.bounds, |place| self.entry(place).bounds)
    }

    #[inline(always)]
    pub fn record(&mut self, node: u32, bounds: &Aabb) {
        match self.parent(node) {
            Some(place) => self.nodes[place.node() as usize].set_bounds(place.lane(), bounds),
            None => self.bounds = *bounds,
        }
    }

    /// How queries reach a node. To them, one that holds leaves is a pack of boxes.
    #[inline(always)]
    pub fn link(&self, node: u32) -> Link {
        if self.note(node).level == 0 {
            Link::leaf(node as usize, 1)
        } else {
            Link(node)
        }
    }

    pub fn bytes(&self) -> usize {
        // A leaf has a place, and a generation and a slot in the arena.
        size_of_val(&**self.nodes) + size_of_val(&**self.notes) + 12 * self.leaves.slot_count()
    }
}
