//! Chooses which entries leave a node.

use sinew_math::Aabb;

use super::node::{Entry, MIN_FILL, cost};
use crate::query::WIDTH;

const OVERFULL: usize = WIDTH + 1;

/// A bit for each entry that goes to a new sibling. It tries cuts across each axis, and one that
/// parts the large from the small.
pub fn cheapest(entries: &[Entry; OVERFULL]) -> u32 {
    let (mut least, mut best) = (f32::INFINITY, 0);
    for way in 0..4 {
        let keys = entries.map(|Entry { bounds, .. }| match way {
            3 => cost(&bounds),
            axis => bounds.min[axis] + bounds.max[axis],
        });
        // Each one's rank is counted, which for so few beats sorting.
        let mut order = [0; OVERFULL];
        for (index, &key) in keys.iter().enumerate() {
            let before = keys[..index].iter().filter(|&&other| other <= key).count();
            let after = keys[index + 1..]
                .iter()
                .filter(|&&other| other < key)
                .count();
            order[before + after] = index;
        }

        let mut tails = [0.0; OVERFULL];
        let mut bounds = Aabb::EMPTY;
        for rank in (MIN_FILL..OVERFULL).rev() {
            bounds = bounds.union(&entries[order[rank]].bounds);
            tails[rank] = cost(&bounds);
        }
        let (mut bounds, mut members) = (Aabb::EMPTY, 0);
        for count in 1..=OVERFULL - MIN_FILL {
            bounds = bounds.union(&entries[order[count - 1]].bounds);
            members |= 1 << order[count - 1];
            let total = cost(&bounds) + tails[count];
            if count >= MIN_FILL && total < least {
                (least, best) = (total, members);
            }
        }
    }
    best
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
