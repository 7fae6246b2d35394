//! Which entities share the scope of a leader.

use alloc::vec::Vec;

use super::Table;
use crate::NetId;

#[derive(Debug, Default)]
pub(crate) struct Groups {
    /// By leader, and then by follower.
    links: Vec<(NetId, NetId)>,
    /// The indices whose group may have changed in the last tick.
    pub changed: Vec<u32>,
}

fn followers(links: &[(NetId, NetId)], leader: NetId) -> impl Iterator<Item = NetId> {
    let own = &links[links.partition_point(|it| it.0 < leader)..];
    own.iter()
        .map_while(move |it| (it.0 == leader).then_some(it.1))
}

impl Groups {
    pub fn followers(&self, leader: NetId) -> impl Iterator<Item = NetId> {
        followers(&self.links, leader)
    }

    /// Notes that an entity may have begun or ceased to lead those that name it.
    pub(super) fn unsettle(&mut self, leader: NetId) {
        let before = self.changed.len();
        (self.changed).extend(followers(&self.links, leader).map(NetId::index));
        if self.changed.len() > before {
            self.changed.push(leader.index());
        }
    }
}

impl Table {
    /// For an entity that has just been updated.
    pub(super) fn set_leader(&mut self, id: NetId, leader: Option<NetId>) {
        let old = core::mem::replace(&mut self.rows[id.index() as usize].leader, leader);
        if old == leader {
            return;
        }
        let links = &mut self.groups.links;
        if let Some(Ok(place)) = old.map(|old| links.binary_search(&(old, id))) {
            links.remove(place);
        }
        if let Some(leader) = leader {
            links.insert(links.partition_point(|it| *it < (leader, id)), (leader, id));
        }
        self.groups.unsettle(id);
        let indices = [Some(id), old, leader].into_iter().flatten();
        let has_row = |index: &u32| (*index as usize) < self.rows.len();
        (self.groups.changed).extend(indices.map(NetId::index).filter(has_row));
    }

    /// Ends a tick's updates.
    pub(super) fn regroup(&mut self) {
        self.groups.changed.sort_unstable();
        self.groups.changed.dedup();
        for &index in &self.groups.changed {
            let row = &self.rows[index as usize];
            let leader = row.leader.or(row.id).filter(|&leader| {
                self.row(leader).is_some_and(|it| it.leader.is_none())
                    && self.groups.followers(leader).next().is_some()
            });
            self.rows[index as usize].group = leader.map(NetId::index);
        }
    }
}
