//! A set of small numbers.

use alloc::vec::Vec;

/// A set of slots or indices, one bit each. Walking it passes over 4,096 absent ones at a time.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct BitSet {
    words: Vec<u64>,
    /// A bit for each word that is not zero.
    summary: Vec<u64>,
}

crate::reusing_clone!(BitSet { words, summary });

/// The places of a word's set bits, each plus `start`.
#[inline]
fn bits(mut word: u64, start: u32) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let bit = (word != 0).then(|| start + word.trailing_zeros());
        word &= word.wrapping_sub(1);
        bit
    })
}

#[inline]
fn set_bit(word: &mut u64, bit: usize, value: bool) {
    *word = *word & !(1 << (bit % 64)) | u64::from(value) << (bit % 64);
}

impl BitSet {
    /// An empty set.
    pub const fn new() -> Self {
        Self {
            words: Vec::new(),
            summary: Vec::new(),
        }
    }

    /// Puts `index` in or out. The set grows to cover it either way.
    #[inline]
    pub fn set(&mut self, index: u32, member: bool) {
        let word = index as usize / 64;
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
            self.summary.resize(word / 64 + 1, 0);
        }
        set_bit(&mut self.words[word], index as usize, member);
        set_bit(&mut self.summary[word / 64], word, self.words[word] != 0);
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
        self.blocks()
            .map(|start| self.words[start as usize / 64].count_ones() as usize)
            .sum()
    }

    /// Takes every member out.
    pub fn clear(&mut self) {
        for (index, summary) in (0..).zip(&mut self.summary) {
            for word in bits(core::mem::take(summary), 64 * index) {
                self.words[word as usize] = 0;
            }
        }
    }

    /// The members, in rising order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> + '_ {
        let (mut blocks, mut members) = (self.blocks(), bits(0, 0));
        core::iter::from_fn(move || {
            members.next().or_else(|| {
                let start = blocks.next()?;
                members = bits(self.words[start as usize / 64], start);
                members.next()
            })
        })
    }

    /// The first index of each block of 64 that has a member, in rising order.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = u32> + '_ {
        (0..)
            .zip(&self.summary)
            .flat_map(|(index, &summary)| bits(summary, 64 * index))
            .map(|word| 64 * word)
    }

    /// The members in the block of 64 that holds `index`, in rising order.
    #[inline]
    pub fn block(&self, index: u32) -> impl Iterator<Item = u32> + use<> {
        bits(
            self.words.get(index as usize / 64).copied().unwrap_or(0),
            index & !63,
        )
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
