//! A simulation with its roster and its log, and how one tick of them is run.

use alloc::vec::Vec;

use super::effects::Effects;
use super::log::Log;
use super::roster::Roster;
use super::{Command, Entry, Moment, Names, News, Request, Simulation, Step};
use crate::schema::{Registry, Use};
use crate::{Error, NetId, Replicated, StateWriter};

/// What a step can change, besides the simulation.
#[derive(Debug)]
pub(crate) struct Stage {
    pub roster: Roster,
    pub names: Names,
    pub effects: Effects,
    /// Since the list was last cleared, with repeats.
    pub touched: Vec<NetId>,
    pub despawned: Vec<NetId>,
    /// How many spawns each cause has had in this step.
    pub causes: Vec<(Option<NetId>, u32)>,
}

/// All that rewinds.
#[derive(Default)]
pub(crate) struct Frame<T> {
    snapshot: T,
    pub roster: Roster,
}

pub(crate) struct Machine<S> {
    pub simulation: S,
    pub registry: Registry,
    pub tick_rate: u32,
    pub stage: Stage,
    pub log: Log,
    due: Vec<Entry>,
    held: Vec<Command>,
}

impl Registry {
    pub(crate) fn command<T: Replicated>(
        &self,
        purpose: Use,
        tick: u64,
        entity: NetId,
        value: &T,
    ) -> Result<Command, Error> {
        self.pack(purpose, value).map(|(kind, words)| Command {
            tick,
            entity,
            author: None,
            lag: 0,
            kind,
            words,
        })
    }

    pub(crate) fn purpose(&self, command: &Command) -> Option<Use> {
        self.layout(command.kind).map(|layout| layout.purpose)
    }

    pub(super) fn reset(&self, input: &mut Command) {
        if let Some(layout) = self.layout(input.kind) {
            input.words.copy_from_slice(&layout.defaults);
        }
    }
}

impl<S: Simulation> Machine<S> {
    pub fn new(simulation: S, tick_rate: u32) -> Result<Self, Error> {
        Ok(Self {
            simulation,
            registry: Registry::build(S::register)?,
            tick_rate,
            stage: Stage {
                roster: Roster::default(),
                names: Names::new(0..0, 0),
                effects: Effects::default(),
                touched: Vec::new(),
                despawned: Vec::new(),
                causes: Vec::new(),
            },
            log: Log::default(),
            due: Vec::new(),
            held: Vec::new(),
        })
    }

    pub fn load(&mut self, level: &[u8], names: Names) -> Result<(), Error> {
        self.simulation
            .load(level)
            .then_some(())
            .ok_or(Error::Level)?;
        (self.stage.roster, self.stage.names) = (Roster::default(), names);
        self.stage.effects.fired.clear();
        self.log.0.clear();
        Ok(())
    }

    /// Whether its entity is there, and its author may.
    pub fn allows(&self, command: &Command) -> bool {
        allows(
            &self.simulation,
            &self.registry,
            &self.stage.roster,
            command,
        )
    }

    pub fn run(&mut self, moment: Moment<'_>) {
        let (stage, registry) = (&mut self.stage, &self.registry);
        self.due.clear();
        for (logged, is_old) in self.log.at(moment.tick) {
            match &logged.entry {
                Entry::Command(it) if !allows(&self.simulation, registry, &stage.roster, it) => {
                    continue;
                }
                Entry::Command(input) if registry.purpose(input) == Some(Use::Input) => {
                    stage.touched.push(input.entity);
                    stage.roster.hold(input.clone());
                    continue;
                }
                Entry::Command(action) if !core::mem::replace(is_old, true) => {
                    stage.effects.news.push(News::Action(action.clone()));
                }
                &Entry::Silent(client) | &Entry::Left(client) => {
                    let inputs = stage.roster.inputs.iter_mut();
                    for input in inputs.filter(|input| input.author == Some(client)) {
                        registry.reset(input);
                        stage.touched.push(input.entity);
                    }
                }
                _ => {}
            }
            self.due.push(logged.entry.clone());
        }
        self.held.clone_from(&stage.roster.inputs);
        stage.causes.clear();
        self.simulation.step(&mut Step {
            moment,
            seconds: 1.0 / self.tick_rate as f32,
            registry,
            due: &self.due,
            held: &self.held,
            stage,
        });
        for entity in stage.despawned.drain(..) {
            self.simulation.remove(entity);
        }
    }

    /// Appends an entity's words, those of its inputs among them, and gives its mask.
    pub fn read(&self, entity: NetId, words: &mut Vec<i64>) -> u64 {
        let mut state = StateWriter::new(&self.registry, words);
        self.simulation.read(entity, &mut state);
        for input in self.stage.roster.inputs_of(entity) {
            (state.room(input.kind, input.words.len())).copy_from_slice(&input.words);
        }
        state.mask()
    }

    pub fn snapshot_into(&self, frame: &mut Frame<S::Snapshot>) {
        self.simulation.snapshot_into(&mut frame.snapshot);
        frame.roster.clone_from(&self.stage.roster);
    }

    pub fn restore(&mut self, frame: &Frame<S::Snapshot>) {
        self.simulation.restore(&frame.snapshot);
        self.stage.roster.clone_from(&frame.roster);
    }
}

fn allows(game: &impl Simulation, registry: &Registry, roster: &Roster, command: &Command) -> bool {
    let found = (roster.entities.get(command.entity).ok()).zip(registry.layout(command.kind));
    found.is_some_and(|(entity, layout)| {
        command.author.is_none_or(|client| {
            game.allows(&Request {
                client,
                entity: command.entity,
                owner: entity.owner,
                name: layout.name,
            })
        })
    })
}
