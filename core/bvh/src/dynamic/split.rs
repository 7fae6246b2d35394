//! Chooses which entries belong together.

use bytemuck::Zeroable;
use sinew_math::Aabb;
use sinew_math::simd::Simd;

use super::node::{Entry, MIN_FILL, cost, cost_of_size};
use crate::build::{Extent, Item};
use crate::query::WIDTH;

/// The most entries that can be grouped at once: a node's grandchildren.
pub const MOST: usize = WIDTH * WIDTH;

/// Cuts are tried across each axis, and between the large and the small.
const WAYS: usize = 4;

/// Entries in groups, each of which fits a node.
pub struct Grouping {
    /// The entries' indices, group after group.
    order: [u8; MOST],
    ends: heapless::Vec<u8, WIDTH>,
    /// The summed cost of the groups.
    pub cost: f32,
}

impl Grouping {
    /// Cuts entries in two until there are `groups`. Each must be able to get from [`MIN_FILL`] to
    /// [`WIDTH`] of them.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, entries: &[Entry], groups: usize) -> Self {
        let mut items = [Item::zeroed(); MOST];
        for (item, entry) in items.iter_mut().zip(entries) {
            *item = Item::new(0, &entry.bounds);
        }
        let mut orders = [[0; MOST]; WAYS];
        for (way, order) in orders.iter_mut().enumerate() {
            sort(&items[..entries.len()], way, order);
        }

        let (mut ends, mut total) = (heapless::Vec::new(), 0.0);
        let mut parts = heapless::Vec::<_, WIDTH>::from([(0, entries.len(), groups)]);
        while let Some((start, end, groups)) = parts.pop() {
            if groups == 1 {
                let mut extent = Extent::empty(simd);
                for &index in &orders[0][start..end] {
                    extent = extent.union(items[usize::from(index) % MOST].load(simd));
                }
                total += cost_of_size(extent.negated_size());
                let _ = ends.push(end as u8);
                continue;
            }
            let mut best = Cut::default();
            for (way, order) in orders.iter().enumerate() {
                best.improve(simd, &items, &order[start..end], way, groups);
            }
            let middle = start + best.count;
            let first =
                (orders[best.way][start..middle].iter()).fold(0, |set, index| set | 1 << index);
            for order in &mut orders {
                partition(&mut order[start..end], first, best.count);
            }
            let _ = parts.push((middle, end, groups - best.groups));
            let _ = parts.push((start, middle, best.groups));
        }
        Self {
            order: orders[0],
            ends,
            cost: total,
        }
    }

    /// The indices of the entries in a group.
    pub fn members(&self, group: usize) -> impl Iterator<Item = usize> {
        let start = group.checked_sub(1).map_or(0, |before| self.ends[before]);
        let members = &self.order[usize::from(start)..usize::from(self.ends[group])];
        members.iter().copied().map(usize::from)
    }
}

/// What goes before a cut: so many entries in one of the orders, to make so many groups.
#[derive(Default)]
struct Cut {
    way: usize,
    count: usize,
    groups: usize,
    cost: f32,
}

impl Cut {
    #[inline(always)]
    fn improve<S: Simd>(
        &mut self,
        simd: S,
        items: &[Item; MOST],
        order: &[u8],
        way: usize,
        groups: usize,
    ) {
        /// About how the cost of a box grows when it is cut into so many groups.
        const SPREAD: [f32; WIDTH] = [0.0, 1.0, 1.41, 1.73, 2.0, 2.24, 2.45, 2.65];
        let total = order.len();
        let mut tails = [0.0; MOST];
        let mut extent = Extent::empty(simd);
        for count in (1..total).rev() {
            extent = extent.union(items[usize::from(order[count]) % MOST].load(simd));
            tails[count] = cost_of_size(extent.negated_size());
        }
        let (mut extent, share) = (Extent::empty(simd), groups as f32 / total as f32);
        for count in 1..total {
            extent = extent.union(items[usize::from(order[count - 1]) % MOST].load(simd));
            let before = ((count as f32 * share + 0.5) as usize).clamp(1, groups - 1);
            let after = groups - before;
            let fits = |count, groups| (MIN_FILL * groups..=WIDTH * groups).contains(&count);
            let cost =
                cost_of_size(extent.negated_size()) * SPREAD[before] + tails[count] * SPREAD[after];
            if (cost < self.cost || self.count == 0)
                && fits(count, before)
                && fits(total - count, after)
            {
                *self = Self {
                    way,
                    count,
                    groups: before,
                    cost,
                };
            }
        }
    }
}

/// Orders the items' indices by one lane of their centres. Each one's rank is counted, which for so
/// few beats sorting.
#[inline(always)]
fn sort(items: &[Item], way: usize, order: &mut [u8; MOST]) {
    let mut keys = [[i32::MAX; WIDTH]; WIDTH];
    for ((key, item), index) in keys.as_flattened_mut().iter_mut().zip(items).zip(0..) {
        // As integers in the order of the floats, with the index in the low bits to break ties.
        let bits = item.center(way).to_bits().cast_signed();
        *key = (bits ^ (bits >> 31 & i32::MAX)) & -64 | index;
    }
    for (&key, index) in keys.as_flattened()[..items.len()].iter().zip(0..) {
        let below = keys
            .as_flattened()
            .iter()
            .map(|&other| u32::from(other < key));
        order[below.sum::<u32>() as usize % MOST] = index;
    }
}

/// Moves the `count` indices that are in `first` to the front, and keeps the order of both parts.
#[inline(always)]
fn partition(order: &mut [u8], first: u64, count: usize) {
    let (mut parted, mut before, mut after) = ([0; MOST], 0, count);
    for &index in &*order {
        let is_first = (first >> index & 1) as usize;
        parted[core::hint::select_unpredictable(is_first == 1, before, after) % MOST] = index;
        (before, after) = (before + is_first, after + 1 - is_first);
    }
    order.copy_from_slice(&parted[..order.len()]);
}

/// The entry without which the others cost least.
pub fn outlier(entries: &[Entry]) -> usize {
    let mut tails = [Aabb::EMPTY; WIDTH + 1];
    for (index, entry) in entries.iter().enumerate().rev() {
        tails[index] = tails[index + 1].union(&entry.bounds);
    }
    let (mut head, mut least, mut best) = (Aabb::EMPTY, f32::INFINITY, 0);
    for (index, entry) in entries.iter().enumerate() {
        let without = cost(&head.union(&tails[index + 1]));
        if without < least {
            (least, best) = (without, index);
        }
        head = head.union(&entry.bounds);
    }
    best
}
