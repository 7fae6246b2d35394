//! Asks for the cells that foci need, and holds them until none does.

use alloc::collections::BTreeMap;
use alloc::collections::btree_map::Entry;
use alloc::vec::Vec;
use core::task::Poll;

use sinew_math::DVec3;

use super::window::Block;
use super::{CellFault, CellKey, CellSource, Window};

/// What has become of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// It has come.
    Arrived(CellKey),
    /// It will not come. It is asked for again once it has left every window, or after
    /// [`retry`](Streamer::retry).
    Failed(CellKey, CellFault),
    /// It had come or failed, and is no longer near any focus.
    Unloaded(CellKey),
}

/// The cells round some foci.
#[derive(Clone, Debug)]
pub struct Streamer<C> {
    window: Window,
    cells: BTreeMap<CellKey, Poll<Result<C, CellFault>>>,
    /// Those on their way, nearest to a focus first among those that were asked for together.
    pending: Vec<CellKey>,
    /// What each focus needs and keeps, in order and once each: at the last update, and scratch.
    blocks: [Vec<[Block; 2]>; 2],
    changes: Vec<Change>,
    /// Those to ask for again after the next update, which so shows them as pending.
    retried: Vec<CellKey>,
}

impl<C> Streamer<C> {
    /// One that holds nothing yet.
    pub const fn new(window: Window) -> Self {
        Self {
            window,
            cells: BTreeMap::new(),
            pending: Vec::new(),
            blocks: [Vec::new(), Vec::new()],
            changes: Vec::new(),
            retried: Vec::new(),
        }
    }

    /// Its window.
    pub const fn window(&self) -> Window {
        self.window
    }

    /// Moves the windows, polls for what is on its way, and says what has changed. A focus that is not
    /// finite is passed over. It allocates only when a window moves.
    pub fn update(
        &mut self,
        foci: impl IntoIterator<Item = impl Into<DVec3>>,
        source: &mut (impl CellSource<C> + ?Sized),
    ) -> &[Change] {
        self.changes.clear();
        let [old, new] = &mut self.blocks;
        let foci = foci
            .into_iter()
            .map(Into::into)
            .filter(|it: &DVec3| it.is_finite());
        new.clear();
        new.extend(foci.map(|focus| self.window.blocks(focus)));
        new.sort_unstable();
        new.dedup();
        if old != new {
            self.blocks.swap(0, 1);
            self.drop_far(source);
            self.ask_for_near();
        }
        self.pending.retain(|&key| {
            let answer = source.poll(key);
            match &answer {
                Poll::Pending => return true,
                Poll::Ready(Ok(_)) => self.changes.push(Change::Arrived(key)),
                Poll::Ready(Err(fault)) => self.changes.push(Change::Failed(key, *fault)),
            }
            self.cells.insert(key, answer);
            false
        });
        self.pending.append(&mut self.retried);
        &self.changes
    }

    fn drop_far(&mut self, source: &mut (impl CellSource<C> + ?Sized)) {
        let mut kept: Vec<_> = self.blocks[0].iter().flat_map(|it| it[1].cells()).collect();
        kept.sort_unstable();
        self.cells.retain(|&key, cell| {
            let stays = kept.binary_search(&key).is_ok();
            match cell {
                _ if stays => {}
                Poll::Pending => source.cancel(key),
                Poll::Ready(_) => self.changes.push(Change::Unloaded(key)),
            }
            stays
        });
        self.pending.retain(|key| self.cells.contains_key(key));
        self.retried.retain(|key| self.cells.contains_key(key));
    }

    fn ask_for_near(&mut self) {
        let radius = i32::from(self.window.radius());
        for ring in 0..=radius.unsigned_abs() {
            for &[needed, _] in &self.blocks[0] {
                let [x, z] = [needed.0.x, needed.0.z].map(|it| it.saturating_add(radius));
                for key in needed.cells() {
                    if key.x.abs_diff(x).max(key.z.abs_diff(z)) == ring
                        && let Entry::Vacant(entry) = self.cells.entry(key)
                    {
                        entry.insert(Poll::Pending);
                        self.pending.push(key);
                    }
                }
            }
        }
    }

    /// How a cell stands, unless it is outside every window.
    pub fn get(&self, key: CellKey) -> Option<Poll<Result<&C, CellFault>>> {
        self.cells.get(&key).map(borrow)
    }

    /// Every cell in a window, in the order of their keys.
    pub fn cells(&self) -> impl Iterator<Item = (CellKey, Poll<Result<&C, CellFault>>)> {
        self.cells.iter().map(|(&key, cell)| (key, borrow(cell)))
    }

    /// How many cells are on their way.
    pub const fn pending(&self) -> usize {
        self.pending.len() + self.retried.len()
    }

    /// Asks again for a cell that failed, or that came and was of no use.
    pub fn retry(&mut self, key: CellKey) {
        if let Some(cell @ Poll::Ready(_)) = self.cells.get_mut(&key) {
            *cell = Poll::Pending;
            self.retried.push(key);
        }
    }
}

const fn borrow<C>(cell: &Poll<Result<C, CellFault>>) -> Poll<Result<&C, CellFault>> {
    match cell {
        Poll::Pending => Poll::Pending,
        Poll::Ready(Ok(cell)) => Poll::Ready(Ok(cell)),
        Poll::Ready(Err(fault)) => Poll::Ready(Err(*fault)),
    }
}
