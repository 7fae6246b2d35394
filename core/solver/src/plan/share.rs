//! One thread's share of the links, checked and sorted into runs that can share batches.

use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::rules::Rules;
use crate::Color;

/// A link's index, and the rule that it breaks.
pub(super) type Fault = (usize, &'static str);

/// Links are counted into buckets by their colour and the lowest bits of their kind.
const PER_COLOR: usize = 8;
const BUCKETS: usize = PER_COLOR * Color::COUNT;

/// Links of one colour and one kind.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub kind: u64,
    start: u32,
    pub length: u32,
    pub color: Color,
    pub share: u8,
}

impl Run {
    /// What runs are sorted by. Overflow keeps the order that it was given in.
    pub fn place(&self) -> (Color, u64, u8, u32) {
        let kind = if self.color.is_overflow() {
            0
        } else {
            self.kind
        };
        (self.color, kind, self.share, self.start)
    }
}

#[derive(Debug, Default)]
// Threads write to their own.
#[repr(align(128))]
pub(super) struct Share {
    /// Each link's kind, above its bucket.
    keys: Vec<u64>,
    order: Vec<u32>,
    pub runs: Vec<Run>,
    pub fault: Option<Fault>,
}

impl Share {
    pub fn reserve(&mut self, links: usize) {
        self.keys.reserve(links.saturating_sub(self.keys.len()));
        self.order.reserve(links.saturating_sub(self.order.len()));
        self.runs.reserve(links.saturating_sub(self.runs.len()));
    }

    pub fn links(&self, run: &Run) -> &[u32] {
        &self.order[run.start as usize..][..run.length as usize]
    }

    pub fn sort<R: Rules>(
        &mut self,
        rules: &R,
        share: usize,
        links: Range<usize>,
        owners: &[AtomicU32],
    ) {
        self.runs.clear();
        let mut ends = [0; BUCKETS];
        self.fault = self.count(rules, links.clone(), owners, &mut ends).err();
        if self.fault.is_some() {
            return;
        }
        let mut total = 0;
        for end in &mut ends {
            total += core::mem::replace(end, total);
        }
        self.order.resize(links.len(), 0);
        for (link, &key) in links.clone().zip(&self.keys) {
            let end = &mut ends[key as usize % BUCKETS];
            self.order[*end as usize] = link as u32;
            *end += 1;
        }

        let kind = |link: &u32| self.keys[*link as usize - links.start] / BUCKETS as u64;
        let mut start = 0;
        for (color, ends) in Color::all().zip(ends.chunks(PER_COLOR)) {
            for &end in ends {
                let bucket = &mut self.order[start as usize..end as usize];
                // Ties may fall either way: no result depends on which links share a batch.
                if R::MANY_KINDS && !color.is_overflow() {
                    bucket.sort_unstable_by_key(kind);
                }
                let mut rest = &*bucket;
                while let [first, ..] = rest {
                    let length = if color.is_overflow() {
                        1
                    } else {
                        rest.partition_point(|link| kind(link) == kind(first))
                    };
                    self.runs.push(Run {
                        kind: kind(first),
                        start,
                        length: length as u32,
                        color,
                        share: share as u8,
                    });
                    (start, rest) = (start + length as u32, &rest[length..]);
                }
            }
        }
    }

    fn count<R: Rules>(
        &mut self,
        rules: &R,
        links: Range<usize>,
        owners: &[AtomicU32],
        counts: &mut [u32; BUCKETS],
    ) -> Result<(), Fault> {
        self.keys.resize(links.len(), 0);
        for (link, key) in links.zip(&mut self.keys) {
            let (item, bodies) = rules.ends(link);
            owners
                .get(item as usize)
                .ok_or((link, R::NO_ITEM))?
                .store(link as u32, Relaxed);
            if bodies[0] == bodies[1] {
                return Err((link, "it joins a body to itself"));
            }
            let role = |side: usize| {
                rules
                    .roles()
                    .get(bodies[side] as usize)
                    .ok_or((link, "its body does not exist"))
            };
            let (color, kind) = rules
                .classify(link, [role(0)?, role(1)?])
                .map_err(|fault| (link, fault))?;
            let low = if color.is_overflow() {
                0
            } else {
                kind as usize % PER_COLOR
            };
            let bucket = usize::from(color.index()) * PER_COLOR + low;
            *key = kind * BUCKETS as u64 + bucket as u64;
            counts[bucket % BUCKETS] += 1;
        }
        Ok(())
    }
}
