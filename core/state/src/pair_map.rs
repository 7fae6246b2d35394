//! A flat hash map whose keys are two small numbers.

use alloc::vec::Vec;

const VACANT: u64 = u64::MAX;

/// A map from two numbers, not both `u32::MAX`, to plain data. With `()` it is a set.
///
/// It can be asked but not walked, so that no result can follow the order of hashes.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct PairMap<V> {
    /// Open addressing with linear probing, at most half full. The length is zero or a power of two.
    keys: Vec<u64>,
    values: Vec<V>,
    len: usize,
}

crate::reusing_clone!(PairMap<V> { keys, values, len });

#[inline]
fn join([a, b]: [u32; 2]) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}

impl<V: Copy + Default> PairMap<V> {
    /// The value under a key.
    #[inline]
    pub fn get(&self, key: [u32; 2]) -> Option<V> {
        self.find(join(key)).map(|index| self.values[index])
    }

    /// Stores a value, over any that the key had.
    #[inline]
    pub fn insert(&mut self, key: [u32; 2], value: V) {
        if 2 * (self.len + 1) > self.keys.len() {
            self.grow();
        }
        let index = place(&self.keys, join(key));
        self.len += usize::from(self.keys[index] == VACANT && join(key) != VACANT);
        (self.keys[index], self.values[index]) = (join(key), value);
    }

    /// Takes a key out, and gives its value.
    pub fn remove(&mut self, key: [u32; 2]) -> Option<V> {
        let mut gap = self.find(join(key))?;
        let (value, mask) = (self.values[gap], self.keys.len() - 1);
        // Later keys move back to close the gap, so that there are no tombstones.
        let mut index = (gap + 1) & mask;
        while self.keys[index] != VACANT {
            let from_home = index.wrapping_sub(home(&self.keys, self.keys[index])) & mask;
            if from_home >= index.wrapping_sub(gap) & mask {
                (self.keys[gap], self.values[gap]) = (self.keys[index], self.values[index]);
                gap = index;
            }
            index = (index + 1) & mask;
        }
        self.keys[gap] = VACANT;
        self.len -= 1;
        Some(value)
    }

    /// Doubles it in place, so that a map which was restored to a smaller state allocates nothing
    /// on its way back.
    #[cold]
    fn grow(&mut self) {
        let (old, new) = (self.keys.len(), (2 * self.keys.len()).max(16));
        // The old entries wait past the new end.
        self.keys.resize(new, VACANT);
        self.values.resize(new, V::default());
        self.keys.extend_from_within(..old);
        self.values.extend_from_within(..old);
        self.keys[..old].fill(VACANT);
        for waiting in new..new + old {
            let key = self.keys[waiting];
            if key != VACANT {
                let index = place(&self.keys[..new], key);
                (self.keys[index], self.values[index]) = (key, self.values[waiting]);
            }
        }
        self.keys.truncate(new);
        self.values.truncate(new);
    }

    #[inline]
    fn find(&self, key: u64) -> Option<usize> {
        let index = (self.len > 0).then(|| place(&self.keys, key))?;
        (self.keys[index] != VACANT).then_some(index)
    }
}

#[inline]
fn home(keys: &[u64], key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - keys.len().trailing_zeros())) as usize
}

/// Where `key` is, or else the vacancy where it would go.
#[inline]
fn place(keys: &[u64], key: u64) -> usize {
    let mut index = home(keys, key);
    while keys[index] != key && keys[index] != VACANT {
        index = (index + 1) & (keys.len() - 1);
    }
    index
}
