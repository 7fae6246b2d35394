//! A set of small numbers.

use alloc::vec::Vec;

/// A set of slots or indices, one bit each.
#[derive(Debug, Default)]
pub struct BitSet {
    words: Vec<u64>,
}

crate::reusing_clone!(BitSet { words });

impl BitSet {
    /// An empty set.
    pub const fn new() -> Self {
        Self { words: Vec::new() }
    }

    /// Puts `index` in or out. The set grows to cover it either way.
    #[inline]
    pub fn set(&mut self, index: u32, member: bool) {
        let word = index as usize / 64;
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        let (word, bit) = (&mut self.words[word], index % 64);
        *word = *word & !(1 << bit) | u64::from(member) << bit;
    }

    /// Whether `index` is in the set.
    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.words
            .get(index as usize / 64)
            .is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    /// How many members there are.
    pub fn count(&self) -> usize {
        self.words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// Takes every member out.
    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// The members, in rising order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> + '_ {
        let mut words = self.words.iter();
        let (mut word, mut end) = (0_u64, 0_u32);
        core::iter::from_fn(move || {
            while word == 0 {
                word = *words.next()?;
                end = end.wrapping_add(64);
            }
            let bit = word.trailing_zeros();
            word &= word - 1;
            Some(end.wrapping_sub(64) + bit)
        })
    }

    /// The least index that is not in the set, given that all below `floor` are.
    pub(crate) fn first_absent(&self, floor: u32) -> u32 {
        let mut words = self.words.iter().enumerate().skip(floor as usize / 64);
        match words.find(|&(_, &word)| word != u64::MAX) {
            Some((index, word)) => index as u32 * 64 + word.trailing_ones(),
            None => self.words.len() as u32 * 64,
        }
    }
}
