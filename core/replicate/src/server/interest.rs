//! Which entities a client has, which of them it predicts, and how much each matters to it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use sinew_math::{DVec3, clamp, max, min, sqrt_f64};
use sinew_state::BitSet;

use super::knowledge::{Entry, Knowledge, Presence};
use super::peer::Visit;
use super::{ServerConfig, Sight};
use crate::authority::{Authority, Table};
use crate::limits::PREDICTED_SPAWNS;
use crate::schema::View;
use crate::{NetId, Predicts, Role, Simulation, Surroundings};

/// An entity that stays as it is has its scope looked at in one of this many ticks.
const SWEEP: usize = 8;
/// How many of a client's own entities it sees from.
const MAX_FOCI: usize = 8;

pub(super) type Filter<S> = Box<dyn Fn(&S, u64, NetId) -> f32 + Send>;

/// Scratch for finding one client's surroundings.
#[derive(Debug, Default)]
pub(super) struct Finder {
    list: Vec<(NetId, Role)>,
    listed: BitSet,
}

impl Finder {
    pub fn find<S: Simulation>(
        &mut self,
        authority: &mut Authority<S>,
        config: &ServerConfig,
        (client, predicts): (u64, Predicts),
        visit: &Visit,
    ) -> &[(NetId, Role)] {
        self.list.clear();
        self.listed.clear();
        let lead = authority
            .tick
            .saturating_sub(visit.knowledge.frontier)
            .min(30)
            + 4;
        let mut surroundings = Surroundings {
            list: &mut self.list,
            listed: &mut self.listed,
            limit: config.max_predicted as usize,
            lead: lead as f32 / config.tick_rate as f32,
        };
        if predicts != Predicts::Nothing {
            (authority.table.owned_by(client)).for_each(|id| surroundings.add(id));
        }
        if predicts == Predicts::Players {
            let is_present = |id: &NetId| {
                let entry = visit.knowledge.entries.get(id.index() as usize);
                entry.is_some_and(|entry| entry.presence == Presence::Present)
            };
            let owned = authority.table.owned.iter().map(|it| it.1);
            owned.filter(is_present).for_each(|id| surroundings.add(id));
        }
        if surroundings.count() > 0 {
            authority.machine.simulation.surroundings(&mut surroundings);
        }
        &self.list
    }
}

/// Decides for one client, in one tick.
pub(super) struct Judge<'a> {
    client: u64,
    tick: u64,
    table: &'a Table,
    sight: Option<Sight>,
    foci: heapless::Vec<DVec3, MAX_FOCI>,
    filter: Option<&'a dyn Fn(NetId) -> f32>,
}

impl<'a> Judge<'a> {
    pub fn new(
        (client, focus): (u64, Option<DVec3>),
        (tick, table): (u64, &'a Table),
        sight: Option<Sight>,
        filter: Option<&'a dyn Fn(NetId) -> f32>,
    ) -> Self {
        let own = (table.owned_by(client)).filter_map(|id| table.row(id)?.position);
        let own = own.take_while(|_| focus.is_none() && sight.is_some());
        Self {
            client,
            tick,
            table,
            sight,
            foci: focus.into_iter().chain(own).take(MAX_FOCI).collect(),
            filter,
        }
    }

    /// Zero is out of scope.
    fn weigh(&self, id: NetId, entry: &Entry) -> f32 {
        let row = &self.table.rows[id.index() as usize];
        let weight = self.filter.map_or(1.0, |filter| filter(id));
        let is_own = row.owner == Some(self.client);
        let weight = if weight > 0.0 {
            clamp(weight, 1.0 / 64.0, 64.0)
        } else {
            f32::from(u8::from(is_own))
        };
        let is_near = is_own || entry.wanted != Role::Interpolated;
        let Some((sight, position)) = self.sight.zip(row.position).filter(|_| !is_near) else {
            return weight;
        };
        let squares = self.foci.iter().map(|it| it.distance_squared(position));
        let distance = sqrt_f64(squares.fold(f64::INFINITY, min));
        let is_in = entry.presence == Presence::Present && entry.generation == id.generation();
        if distance <= if is_in { sight.leave } else { sight.enter } {
            weight * (4.0 - 3.0 * distance / sight.leave) as f32
        } else {
            0.0
        }
    }

    fn review(&self, knowledge: &mut Knowledge, index: u32, is_whole: bool) {
        let row = &self.table.rows[index as usize];
        if let Some(leader) = row.group {
            knowledge.unjudged.set(leader, true);
            if is_whole {
                knowledge.whole.set(index, true);
            }
        } else {
            let entry = &knowledge.entries[index as usize];
            let weight = row.id.map_or(0.0, |id| self.weigh(id, entry));
            self.apply(knowledge, index, weight, is_whole);
        }
    }

    /// Gives each group that had a member reviewed one weight: its leader's, or more if the client owns
    /// a follower, or is to predict one that the filter does not hide.
    fn review_groups(&self, knowledge: &mut Knowledge) {
        let mut leaders = core::mem::take(&mut knowledge.unjudged);
        let rows = &self.table.rows;
        for leader in leaders.iter().filter_map(|it| rows[it as usize].id) {
            let members = || core::iter::once(leader).chain(self.table.groups.followers(leader));
            let weights = members().filter_map(|id| {
                let index = id.index() as usize;
                let entry = &knowledge.entries[index];
                let is_own = rows[index].owner == Some(self.client);
                (id == leader || is_own || entry.wanted != Role::Interpolated)
                    .then(|| self.weigh(id, entry))
            });
            let weight = weights.fold(0.0, max);
            for index in members().map(NetId::index) {
                self.apply(knowledge, index, weight, knowledge.whole.contains(index));
            }
        }
        leaders.clear();
        knowledge.whole.clear();
        knowledge.unjudged = leaders;
    }

    #[inline]
    fn apply(&self, knowledge: &mut Knowledge, index: u32, weight: f32, is_whole: bool) {
        let entry = &mut knowledge.entries[index as usize];
        let row = &self.table.rows[index as usize];
        entry.weight = weight;
        let was_present = entry.presence == Presence::Present;
        if let Some(id) = row.id.filter(|_| entry.weight > 0.0) {
            if was_present && !is_whole && entry.role == entry.wanted {
                return;
            }
            let predicts = entry.wanted != Role::Interpolated;
            (entry.presence, entry.generation) = (Presence::Present, id.generation());
            entry.role = entry.wanted;
            entry.view = View::new(predicts, row.owner == Some(self.client));
            entry.is_urgent |= predicts;
        } else if was_present {
            (entry.presence, entry.role) = (Presence::Leaving, Role::Interpolated);
        } else {
            return;
        }
        entry.restart(self.tick);
        knowledge.pending.set(index, true);
    }

    /// Brings the client's entries up to this tick. With `is_full`, it is sent everything anew.
    pub fn run(&self, visit: &mut Visit, near: &[(NetId, Role)], linger: u64, is_full: bool) {
        let (knowledge, count) = (&mut visit.knowledge, self.table.rows.len());
        knowledge.entries.resize(count, Entry::default());
        let predicted = &mut visit.predicted;
        for &(id, role) in near.iter().filter(|it| self.table.row(it.0).is_some()) {
            match predicted.binary_search_by_key(&id, |it| it.0) {
                // A body at the limit would otherwise be pinned and freed by turns.
                Ok(place) if predicted[place].1 < role && predicted[place].2 > self.tick => {}
                Ok(place) => predicted[place] = (id, role, self.tick + linger),
                Err(place) => predicted.insert(place, (id, role, self.tick + linger)),
            }
        }
        predicted.retain(|&(id, role, until)| {
            let stays = until >= self.tick && self.table.row(id).is_some();
            let wanted = if stays { role } else { Role::Interpolated };
            let entry = &mut knowledge.entries[id.index() as usize];
            if core::mem::replace(&mut entry.wanted, wanted) != wanted {
                self.review(knowledge, id.index(), false);
            }
            stays
        });

        let is_scoped = self.sight.is_some() || self.filter.is_some();
        for change in &self.table.changed {
            if change.is_whole || is_scoped {
                self.review(knowledge, change.index, change.is_whole);
            }
            let entry = &mut knowledge.entries[change.index as usize];
            if entry.presence == Presence::Present
                && change.views & entry.view.bit() != 0
                && !knowledge.pending.contains(change.index)
            {
                if entry.acks != 0 && entry.sent <= entry.acked {
                    entry.learn(self.tick - 1, true);
                }
                knowledge.pending.set(change.index, true);
            }
        }

        for &index in &self.table.groups.changed {
            self.review(knowledge, index, false);
        }
        let indices = PREDICTED_SPAWNS..count as u32;
        if is_full {
            indices.for_each(|index| self.review(knowledge, index, true));
        } else if is_scoped {
            let turn = indices
                .skip((self.tick % SWEEP as u64) as usize)
                .step_by(SWEEP);
            turn.for_each(|index| self.review(knowledge, index, false));
        }
        self.review_groups(knowledge);
    }
}
