//! A flat hash set of collider pairs. It is only ever asked, never walked.

use alloc::vec::Vec;

use sinew_state::reusing_clone;

const VACANT: u64 = u64::MAX;

/// Open addressing with linear probing. Its length is zero or a power of two.
#[derive(Debug, Default)]
pub(super) struct PairSet {
    keys: Vec<u64>,
}

reusing_clone!(PairSet { keys });

#[inline]
fn key([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

impl PairSet {
    /// Whether `count` pairs would leave it at most half full.
    pub fn has_room_for(&self, count: usize) -> bool {
        2 * count <= self.keys.len()
    }

    /// Empties it, and makes room for `count` pairs.
    pub fn reset(&mut self, count: usize) {
        self.keys.clear();
        self.keys
            .resize((2 * count).next_power_of_two().max(16), VACANT);
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.keys.len().trailing_zeros()))
            as usize
    }

    /// Where `key` is, or else the vacancy where it would go.
    #[inline]
    fn place(&self, key: u64) -> usize {
        let mut index = self.home(key);
        while self.keys[index] != key && self.keys[index] != VACANT {
            index = (index + 1) & (self.keys.len() - 1);
        }
        index
    }

    #[inline]
    pub fn contains(&self, pair: [u32; 2]) -> bool {
        !self.keys.is_empty() && self.keys[self.place(key(pair))] != VACANT
    }

    /// There must be room.
    #[inline]
    pub fn insert(&mut self, pair: [u32; 2]) {
        let index = self.place(key(pair));
        self.keys[index] = key(pair);
    }

    /// Closes the gap by moving later keys back, so that there are no tombstones.
    pub fn remove(&mut self, pair: [u32; 2]) {
        let mask = self.keys.len() - 1;
        let mut gap = self.place(key(pair));
        let mut index = (gap + 1) & mask;
        while self.keys[index] != VACANT {
            let from_home = index.wrapping_sub(self.home(self.keys[index])) & mask;
            if from_home >= index.wrapping_sub(gap) & mask {
                self.keys[gap] = self.keys[index];
                gap = index;
            }
            index = (index + 1) & mask;
        }
        self.keys[gap] = VACANT;
    }
}
