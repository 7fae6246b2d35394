//! Names as numbers, which commands can carry and which outlive a bank.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::counted;

/// The FNV-1a hash of a name. No two of a kind in one bank are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Name(u64);

impl Name {
    fn of(text: &str) -> Self {
        let step = |id: u64, byte| (id ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Self(text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
    }
}

/// The names of one kind of thing in a bank, by index.
#[derive(Debug)]
pub(crate) struct Names {
    kind: &'static str,
    entries: Vec<(Name, String)>,
    sorted: Vec<(Name, usize)>,
}

impl Names {
    /// `kind` is in the singular and the plural.
    pub fn new<'a>(
        [kind, plural]: [&'static str; 2],
        texts: impl Iterator<Item = &'a String>,
        limit: usize,
    ) -> Result<Self, Error> {
        let entries: Vec<_> = texts.map(|text| (Name::of(text), text.clone())).collect();
        counted(plural, entries.len(), limit)?;
        let mut sorted: Vec<_> = entries.iter().map(|it| it.0).zip(0_usize..).collect();
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let name = entries[pair[1].1].1.clone();
            return Err(Error::Duplicate { what: kind, name });
        }
        Ok(Self {
            kind,
            entries,
            sorted,
        })
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn find(&self, name: Name) -> Option<usize> {
        let place = self.sorted.binary_search_by_key(&name, |it| it.0).ok()?;
        Some(self.sorted[place].1)
    }

    pub fn index(&self, text: &str) -> Result<usize, Error> {
        self.find(Name::of(text))
            .filter(|&index| self.text(index) == text)
            .ok_or_else(|| Error::unknown(self.kind, text))
    }

    pub fn known(&self, text: &str) -> Result<Name, Error> {
        self.index(text).map(|index| self.name(index))
    }

    pub fn name(&self, index: usize) -> Name {
        self.entries[index].0
    }

    pub fn text(&self, index: usize) -> &str {
        &self.entries[index].1
    }

    /// For each name that `old` has too, its index here and its index there.
    pub fn shared_with<'a>(&'a self, old: &'a Self) -> impl Iterator<Item = (usize, usize)> + 'a {
        let both = |&(name, index): &(Name, usize)| Some((index, old.find(name)?));
        self.sorted.iter().filter_map(both)
    }
}
