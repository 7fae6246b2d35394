//! Sorts a step's contacts or joints into batches of eight, and proves that those of one colour can
//! be solved side by side.
//!
//! Each thread checks and sorts a share of the links. The runs that they find are merged, which is
//! quick. Then each colour's batches are filled, and checked, as a task of their own.

mod rules;
mod share;

use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use sinew_jobs::Team;

pub(crate) use rules::{ContactRules, JointRules, Role};

use crate::{Color, SolveError};
use rules::Rules;
use share::{Fault, Run, Share};

/// Fewer links than this are not worth a thread.
const LEAST_SHARE: usize = 512;

/// Eight contacts or joints of one colour and one kind.
///
/// Where there are too few, the spare lanes repeat the first. They compute and write the same
/// values, so no kernel needs a mask. Kinds are never mixed: a padded row would add zeros of either
/// sign, and a result would depend on its neighbours.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Batch {
    pub bodies: [[u32; 8]; 2],
    /// The contacts' or the joints' indices.
    pub items: [u32; 8],
    pub links: [u32; 8],
    /// What it is, as its [`Rules`] put it.
    kind: u64,
    /// Where its part of the working memory starts.
    pub memory: usize,
}

/// The batches of one colour.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub color: Color,
    pub batches: Range<usize>,
    runs: Range<usize>,
    memory: usize,
}

impl Stage {
    /// How many batches go in a task. Two tasks for each thread even out their pace, and keep
    /// each on the same rows from pass to pass. Overflow may share bodies, so it is one task.
    pub fn grain(&self, threads: usize, least: usize) -> usize {
        if self.color.is_overflow() || threads == 1 {
            self.batches.len()
        } else {
            self.batches.len().div_ceil(threads * 2).max(least)
        }
    }

    /// How many links go in a batch. Overflow is solved one at a time, in the order it was given in.
    fn width(&self) -> usize {
        if self.color.is_overflow() { 1 } else { 8 }
    }
}

/// After [`build`](Self::build) succeeds, these hold; `sweep` relies on them for soundness.
///
/// - Every index is below the [`sizes`](Self::sizes).
/// - No item, and no part of the working memory, is in two batches.
/// - In a stage that is not an overflow, a body that one batch moves is in no other batch.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    batches: Vec<Batch>,
    stages: Vec<Stage>,
    sizes: (usize, usize),
    memory: usize,
    shares: Vec<Share>,
    /// Every share's runs, in the order of their batches.
    runs: Vec<Run>,
    /// For each item, the last link to name it. Others are never read, so it is never cleared.
    owners: Vec<AtomicU32>,
    /// For each thread, a bit for each body that the colour in hand moves.
    seen: Vec<Vec<u64>>,
    /// The most bodies that there has been room for.
    room: usize,
}

impl Plan {
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// The numbers of bodies and of items that it was built for.
    pub fn sizes(&self) -> (usize, usize) {
        self.sizes
    }

    /// How much working memory the batches need.
    pub fn memory(&self) -> usize {
        self.memory
    }

    /// The most batches that so many links could need, unless many overflow or are of rare kinds.
    pub fn usual_batches(links: usize) -> usize {
        links.min(links / 8 + 4 * Color::COUNT)
    }

    pub fn build<R: Rules>(&mut self, rules: &R, team: &mut Team<'_>) -> Result<(), SolveError> {
        let (links, items) = rules.counts();
        self.stages.clear();
        (self.sizes, self.memory) = ((rules.roles().len(), items), 0);
        self.make_room(items, team.threads());

        let count = links.div_ceil(LEAST_SHARE).min(team.threads());
        let (shares, owners) = (&mut self.shares[..count], &self.owners[..items]);
        team.for_each_mut(shares, |index, share| {
            let length = links.div_ceil(count);
            share.sort(
                rules,
                index,
                index * length..links.min((index + 1) * length),
                owners,
            );
        });
        let refuse = |(index, fault): Fault| R::error(index, fault);
        if let Some(fault) = shares.iter().find_map(|share| share.fault) {
            return Err(refuse(fault));
        }
        self.merge::<R>(count);
        self.fill(rules, team).map_err(refuse)
    }

    /// Makes room for so many bodies.
    pub fn reserve(&mut self, bodies: usize) {
        self.room = self.room.max(bodies);
        for seen in &mut self.seen {
            seen.reserve(self.room.div_ceil(64).saturating_sub(seen.len()));
        }
    }

    fn make_room(&mut self, items: usize, threads: usize) {
        if self.owners.len() < items {
            self.owners.resize_with(items, AtomicU32::default);
        }
        self.shares.resize_with(threads, Share::default);
        self.seen.resize_with(threads, Vec::new);
        self.reserve(self.sizes.0);
        for share in &mut self.shares {
            share.reserve(items.div_ceil(threads).max(items.min(LEAST_SHARE)));
        }
        self.runs.clear();
        self.runs.reserve(items);
        self.stages.reserve(Color::COUNT);
        self.batches
            .reserve(Self::usual_batches(items).saturating_sub(self.batches.len()));
    }

    /// Puts the runs in order, and so finds where each colour's batches and memory lie.
    fn merge<R: Rules>(&mut self, shares: usize) {
        self.runs
            .extend(self.shares[..shares].iter().flat_map(|share| &share.runs));
        self.runs.sort_unstable_by_key(Run::place);
        let (mut batch, mut first) = (0, 0);
        for runs in self.runs.chunk_by(|a, b| a.color == b.color) {
            let mut stage = Stage {
                color: runs[0].color,
                batches: batch..batch,
                runs: first..first + runs.len(),
                memory: self.memory,
            };
            for alike in runs.chunk_by(|a, b| a.kind == b.kind) {
                let links: usize = alike.iter().map(|run| run.length as usize).sum();
                let batches = links.div_ceil(stage.width());
                stage.batches.end += batches;
                self.memory += batches * R::memory(alike[0].kind);
            }
            (batch, first) = (stage.batches.end, stage.runs.end);
            self.stages.push(stage);
        }
        self.batches.resize(batch, Batch::default());
    }

    fn fill<R: Rules>(&mut self, rules: &R, team: &mut Team<'_>) -> Result<(), Fault> {
        let mut tasks = heapless::Vec::<_, { Color::COUNT }>::new();
        let mut rest = &mut self.batches[..];
        for stage in &self.stages {
            let batches;
            (batches, rest) = rest.split_at_mut(stage.batches.len());
            // There is room for every colour.
            let _ = tasks.push((stage, batches, Ok(())));
        }
        let grain = if rules.counts().0 > LEAST_SHARE {
            1
        } else {
            Color::COUNT
        };
        let filler = Filler {
            rules,
            shares: &self.shares,
            runs: &self.runs,
            owners: &self.owners,
        };
        team.for_each_chunk_with(&mut tasks, grain, &mut self.seen, |_, tasks, seen| {
            for (stage, batches, outcome) in tasks {
                *outcome = filler.fill(stage, batches, seen);
            }
        });
        tasks.iter().try_for_each(|task| task.2)
    }
}

/// What every colour's batches are filled from.
struct Filler<'a, R> {
    rules: &'a R,
    shares: &'a [Share],
    runs: &'a [Run],
    owners: &'a [AtomicU32],
}

impl<R: Rules> Filler<'_, R> {
    fn fill(&self, stage: &Stage, batches: &mut [Batch], seen: &mut Vec<u64>) -> Result<(), Fault> {
        seen.clear();
        seen.resize(self.rules.roles().len().div_ceil(64), 0);
        let (width, mut memory, mut next) = (stage.width(), stage.memory, 0);
        for alike in self.runs[stage.runs.clone()].chunk_by(|a, b| a.kind == b.kind) {
            let (kind, mut lane) = (alike[0].kind, width);
            let exclusive = R::moves(stage.color, kind).map(|moves| u64::from(moves && width > 1));
            for run in alike {
                for &link in self.shares[usize::from(run.share)].links(run) {
                    let (item, bodies) = self.claim(link, exclusive, seen)?;
                    if lane == width {
                        batches[next] = Batch {
                            bodies: bodies.map(|body| [body; 8]),
                            items: [item; 8],
                            links: [link; 8],
                            kind,
                            memory,
                        };
                        (lane, next, memory) = (0, next + 1, memory + R::memory(kind));
                    }
                    let batch = &mut batches[next - 1];
                    (batch.bodies[0][lane], batch.bodies[1][lane]) = bodies.into();
                    (batch.items[lane], batch.links[lane]) = (item, link);
                    lane += 1;
                }
            }
        }
        Ok(())
    }

    /// Gives a link's item and bodies, if no other link has the item, or a body that it must have
    /// to itself.
    #[inline]
    fn claim(
        &self,
        link: u32,
        exclusive: [u64; 2],
        seen: &mut [u64],
    ) -> Result<(u32, [u32; 2]), Fault> {
        let (item, bodies) = self.rules.ends(link as usize);
        let owner = self.owners[item as usize].load(Relaxed);
        if owner != link {
            return Err((owner.max(link) as usize, R::LINKED_TWICE));
        }
        for (body, exclusive) in bodies.into_iter().zip(exclusive) {
            let (word, bit) = (&mut seen[body as usize / 64], exclusive << (body % 64));
            if *word & bit != 0 {
                return Err((link as usize, "its body has another link of that colour"));
            }
            *word |= bit;
        }
        Ok((item, bodies))
    }
}
