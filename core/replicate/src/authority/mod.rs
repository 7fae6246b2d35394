//! The one true simulation. A server feeds it from the network, and a replay from a recording.

mod groups;
mod recording;
mod table;

use alloc::collections::VecDeque;
use alloc::vec::Vec;

pub use recording::{Recording, ReplayError, Replayed};
pub(crate) use table::{Changes, Table};

use crate::limits::{MAX_ENTITIES, MAX_LEVEL_BYTES, PREDICTED_SPAWNS};
use crate::schema::{Record, Use};
use crate::simulation::{Entry, Frame, Logged, Machine, Moment, Names, Side};
use crate::{Error, NetId, Simulation};

/// The most ticks that a server goes back for a late command.
pub(crate) const MAX_WINDOW: u64 = 30;

pub(crate) struct Authority<S: Simulation> {
    pub machine: Machine<S>,
    pub table: Table,
    /// The last tick that was stepped.
    pub tick: u64,
    first_tick: u64,
    /// The state before each tick of the window.
    frames: Vec<Frame<S::Snapshot>>,
    /// The first tick that must be stepped again.
    rewind_to: Option<u64>,
    /// Ids that a rewind could still bring back, and the ticks in which they were found dead.
    graves: VecDeque<(NetId, u64)>,
    words: Vec<i64>,
    pub recording: Option<Recording>,
    pub replayed_ticks: u64,
}

impl<S: Simulation> Authority<S> {
    pub fn new(simulation: S, tick_rate: u32, window: u32) -> Result<Self, Error> {
        Error::check("`tick_rate`", tick_rate, 1..=1_000)?;
        Error::check("`rewind_window`", window, 0..=MAX_WINDOW)?;
        Ok(Self {
            machine: Machine::new(simulation, tick_rate)?,
            table: Table::default(),
            tick: 0,
            first_tick: 1,
            frames: (0..window).map(|_| Frame::default()).collect(),
            rewind_to: None,
            graves: VecDeque::new(),
            words: Vec::new(),
            recording: None,
            replayed_ticks: 0,
        })
    }

    /// Generations go on from the last level's, so that none of its ids names anything in this one.
    pub fn load(&mut self, level: &[u8], first_generation: u32) -> Result<(), Error> {
        Error::check("a level's bytes", level.len(), 0..=MAX_LEVEL_BYTES as u64)?;
        let names = Names::new(PREDICTED_SPAWNS..MAX_ENTITIES, first_generation);
        self.machine.load(level, names)?;
        (self.table, self.first_tick, self.rewind_to) = (Table::default(), self.tick + 1, None);
        self.graves.clear();
        Ok(())
    }

    /// For a level that has just been loaded.
    pub fn resume(&mut self, state: &[u8]) -> Result<(), Error> {
        (self.machine.simulation.resume(state).then_some(())).ok_or(Error::State)
    }

    fn window(&self) -> u64 {
        self.frames.len() as u64
    }

    /// The first tick for which an entry can still be taken.
    pub fn earliest(&self) -> u64 {
        ((self.tick + 1).saturating_sub(self.window())).max(self.first_tick)
    }

    /// Its tick is no earlier than [`earliest`](Self::earliest).
    pub fn admit(&mut self, logged: Logged) {
        if logged.tick <= self.tick {
            self.rewind_to = Some(self.rewind_to.map_or(logged.tick, |it| it.min(logged.tick)));
        }
        if let Some(recording) = &mut self.recording {
            recording.note(logged.clone());
        }
        if let Entry::Left(client) = logged.entry {
            // It ran ahead, and nothing would ever end an input that began after it had left.
            let (registry, log) = (&self.machine.registry, &mut self.machine.log);
            log.0.retain(|(it, _)| {
                it.command().is_none_or(|command| {
                    command.author != Some(client)
                        || command.tick < logged.tick
                        || registry.purpose(command) != Some(Use::Input)
                })
            });
        }
        self.machine.log.insert(logged);
    }

    pub fn advance(&mut self) {
        if let Some(from) = self.rewind_to.take() {
            self.touch_all();
            (self.machine).restore(&self.frames[(from % self.window()) as usize]);
            self.machine.stage.effects.begin_replay(from - 1, false);
            (from..=self.tick).for_each(|tick| self.run(tick));
            self.machine.stage.effects.end_replay(from - 1);
            self.replayed_ticks += self.tick + 1 - from;
            self.touch_all();
        }
        self.run(self.tick + 1);
        self.tick += 1;
        if !S::TOUCHES {
            self.touch_all();
        }
        self.capture();
        self.forget();
        if let Some(mut recording) = self.recording.take() {
            self.hash_parts(&mut |_, hash| recording.note_hash(hash));
            self.recording = Some(recording);
        }
    }

    fn touch_all(&mut self) {
        let stage = &mut self.machine.stage;
        (stage.touched).extend(stage.roster.entities.iter().map(|(id, _)| id));
    }

    fn run(&mut self, tick: u64) {
        if let Some(place) = tick.checked_rem(self.window()) {
            self.machine.snapshot_into(&mut self.frames[place as usize]);
        }
        self.machine.run(Moment {
            tick,
            is_first: tick == self.first_tick,
            is_replay: tick <= self.tick,
            side: Side::Server(&self.table),
        });
    }

    fn capture(&mut self) {
        self.machine.stage.touched.sort_unstable();
        self.machine.stage.touched.dedup();
        self.table.changed.clear();
        self.table.groups.changed.clear();
        let (machine, tick) = (&self.machine, self.tick);
        let stage = &machine.stage;
        for &id in &stage.touched {
            if let Ok(entity) = stage.roster.entities.get(id) {
                self.words.clear();
                let (mask, words) = (machine.read(id, &mut self.words), &self.words);
                let state = Some((entity, Record { mask, words }));
                self.table.update(&machine.registry, (tick, id), state);
                self.table.set_leader(id, machine.simulation.leader(id));
            } else if stage.names.is_taken(id) {
                self.table.update(&machine.registry, (tick, id), None);
                self.table.set_leader(id, None);
                self.graves.push_back((id, tick));
            }
        }
        self.table.regroup();
        self.machine.stage.touched.clear();
    }

    /// Drops what no rewind can reach.
    fn forget(&mut self) {
        let (past, stage) = (self.earliest() - 1, &mut self.machine.stage);
        self.machine.log.forget_through(past);
        stage.effects.forget_through(past);
        stage.names.births.retain(|birth| birth.origin.tick > past);
        while let Some((id, died)) = self.graves.pop_front_if(|grave| grave.1 <= past) {
            let row = &self.table.rows[id.index() as usize];
            if row.id.is_none() && row.died == died {
                stage.names.release(id);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Registry, StateReader, StateWriter, Step};

    const SAVED: [NetId; 2] = [NetId::new(PREDICTED_SPAWNS, 4), NetId::new(200, 1)];

    /// What each run of the first tick has adopted and spawned.
    #[derive(Default)]
    struct Firsts(Vec<([bool; 2], Option<NetId>)>);

    impl Simulation for Firsts {
        type Snapshot = ();

        fn register(_: &mut Registry) {}
        fn load(&mut self, _: &[u8]) -> bool {
            true
        }
        fn step(&mut self, step: &mut Step<'_>) {
            if step.is_first() {
                let adopted = SAVED.map(|id| step.adopt(id, Some(3)));
                self.0.push((adopted, step.spawn(None)));
            }
        }
        fn snapshot_into(&self, (): &mut ()) {}
        fn restore(&mut self, (): &()) {}
        fn read(&self, _: NetId, _: &mut StateWriter<'_>) {}
        fn write(&mut self, _: NetId, _: &StateReader<'_>) {}
        fn remove(&mut self, _: NetId) {}
    }

    // No honest client is late for the first tick, so this is not among the tests from outside.
    #[test]
    fn ids_are_adopted_again_when_the_first_tick_is_rewound() {
        let mut authority = Authority::new(Firsts::default(), 60, 8).unwrap();
        authority.load(&[], 0).unwrap();
        (0..3).for_each(|_| authority.advance());
        let (tick, entry) = (1, Entry::Joined(3));
        authority.admit(Logged { tick, entry });
        (0..20).for_each(|_| authority.advance());
        let spawned = Some(NetId::new(PREDICTED_SPAWNS + 1, 0));
        assert_eq!(authority.machine.simulation.0, [([true; 2], spawned); 2]);
        assert!(authority.table.owned_by(3).eq(SAVED));
    }
}
