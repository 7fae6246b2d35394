//! Every entity's recent states as clients are shown them, and what changed in the last tick.

use alloc::vec::Vec;

use sinew_math::DVec3;

use super::groups::Groups;
use crate::NetId;
use crate::limits::MAX_NUMBERS;
use crate::schema::{Record, Registry, View};
use crate::simulation::{Entity, Origin};
use crate::timeline::Timeline;

/// When an entity changed, in one view.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Changes {
    pub last: u64,
    /// Bit n stands for n ticks before `last`.
    pub recent: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Row {
    pub id: Option<NetId>,
    pub owner: Option<u64>,
    pub origin: Option<Origin>,
    pub position: Option<DVec3>,
    pub timeline: Timeline,
    pub died: u64,
    /// What the simulation names as its leader.
    pub leader: Option<NetId>,
    /// The index of its group's leader, if it follows or leads.
    pub group: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub index: u32,
    /// The views in which it shows.
    pub views: u8,
    /// Whether no delta can say it: a spawn, a removal, another owner or other components.
    pub is_whole: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Table {
    pub rows: Vec<Row>,
    /// By view, and then by index.
    pub changes: [Vec<Changes>; 4],
    pub changed: Vec<Change>,
    /// By client, and then by entity.
    pub owned: Vec<(u64, NetId)>,
    pub groups: Groups,
}

impl Table {
    pub fn row(&self, id: NetId) -> Option<&Row> {
        (self.rows.get(id.index() as usize)).filter(|row| row.id == Some(id))
    }

    pub fn owned_by(&self, client: u64) -> impl Iterator<Item = NetId> {
        let own = &self.owned[self.owned.partition_point(|it| it.0 < client)..];
        own.iter()
            .map_while(move |it| (it.0 == client).then_some(it.1))
    }

    /// Takes an entity's state at a tick, or notes that it is gone.
    pub fn update(
        &mut self,
        registry: &Registry,
        (tick, id): (u64, NetId),
        state: Option<(&Entity, Record<'_>)>,
    ) {
        let index = id.index() as usize;
        if index >= self.rows.len() {
            self.rows.resize_with(index + 1, Row::default);
            for changes in &mut self.changes {
                changes.resize(index + 1, Changes::default());
            }
        }
        let row = &mut self.rows[index];
        let identity = (state.map(|_| id), state.and_then(|it| it.0.owner));
        let (mut views, mut is_whole) = (0, identity != (row.id, row.owner));
        if is_whole {
            if let Some(Ok(place)) = row
                .owner
                .zip(row.id)
                .map(|it| self.owned.binary_search(&it))
            {
                self.owned.remove(place);
            }
            if let Some(owner) = identity.1 {
                let place = self.owned.partition_point(|it| *it < (owner, id));
                self.owned.insert(place, (owner, id));
            }
            if row.id != identity.0 {
                row.timeline.clear();
                self.groups.unsettle(id);
            }
            (row.id, row.owner) = identity;
        }
        if let Some((entity, record)) = state {
            match row.timeline.newest() {
                Some(old) if old == record && !is_whole => return,
                Some(old) if old.mask == record.mask => {
                    views = compare(registry, old, record, &mut is_whole);
                }
                _ => is_whole = true,
            }
            row.timeline.hold(tick - 1);
            row.timeline.push(tick, record);
            (row.origin, row.position) = (entity.origin, registry.position(record));
        } else {
            row.died = tick;
        }
        let views = if is_whole { 0b1111 } else { views };
        for view in View::ALL.into_iter().filter(|it| views & it.bit() != 0) {
            let changes = &mut self.changes[view.index()][index];
            let since = (tick - changes.last).min(64) as u32;
            (changes.last, changes.recent) = (tick, changes.recent.unbounded_shl(since) | 1);
        }
        self.changed.push(Change {
            index: id.index(),
            views,
            is_whole,
        });
    }
}

/// The views in which two records with the same components differ.
fn compare(registry: &Registry, old: Record<'_>, new: Record<'_>, is_whole: &mut bool) -> u8 {
    let (mut views, mut a, mut b) = (0, [0; MAX_NUMBERS], [0; MAX_NUMBERS]);
    let coarse = View::new(false, true);
    for (_, layout, start) in registry.walk(new.mask) {
        for field in &layout.fields {
            let [old, new] = [old, new].map(|it| &it.words[start..][field.span.clone()]);
            if old != new {
                let (a, b) = (&mut a[..old.len()], &mut b[..old.len()]);
                field.narrow(coarse, old, a);
                field.narrow(coarse, new, b);
                let fine = View::FULL.bit() | View::new(true, false).bit();
                views |= field.views & if a == b { fine } else { 0b1111 };
                *is_whole |= field.constant;
            }
        }
    }
    views
}
