//! Behavior trees, blackboards and state graphs, through the public API.

mod boards;
mod composites;
mod decorators;
mod definitions;
mod garbage;
mod generated;
mod hosts;
mod kept_json;
mod laws;
mod reference;
mod saving;
mod scripts;
mod states;
mod texts;
mod traces;

use std::collections::BTreeMap;

use sinew_behavior::nodes::action;
use sinew_behavior::{
    AgentId, Agents, Call, Definition, FromValue, Host, Leaf, Node, Outcome, Registry, Status,
    Tree, Value,
};

/// Notes what happens to its leaves: `+a` for an entry, `a` for a tick, `-a` for an exit after a
/// result and `!a` for one after an abort.
#[derive(Default)]
struct Stage {
    log: Vec<String>,
    /// What each leaf gives. One that is not here succeeds.
    results: BTreeMap<String, Status>,
}

impl Host for Stage {
    type Context<'a> = Self;
}

struct Noted;

fn id(call: &Call<'_>) -> String {
    call.param::<&str>("id").unwrap().to_owned()
}

impl Leaf<Stage> for Noted {
    type State = u32;

    fn enter(&self, ticks: &mut u32, stage: &mut Stage, call: &mut Call<'_>) {
        assert_eq!(*ticks, 0);
        stage.log.push(format!("+{}", id(call)));
    }

    fn tick(&self, ticks: &mut u32, stage: &mut Stage, call: &mut Call<'_>) -> Status {
        *ticks += 1;
        stage.log.push(id(call));
        if i64::from(*ticks) < call.param("ticks").unwrap_or(0) {
            return Status::Running;
        }
        *stage.results.get(&id(call)).unwrap_or(&Status::Success)
    }

    fn exit(&self, _: &mut u32, stage: &mut Stage, call: &mut Call<'_>, outcome: Outcome) {
        let mark = if outcome == Outcome::Aborted {
            '!'
        } else {
            '-'
        };
        stage.log.push(format!("{mark}{}", id(call)));
    }
}

fn leaf(id: &str) -> Node {
    action("leaf").with("id", id)
}

/// A leaf that runs for this many ticks.
fn slow(id: &str, ticks: i32) -> Node {
    leaf(id).with("ticks", ticks)
}

/// A leaf that notes only its tick.
fn say(id: &str) -> Node {
    action("say").with("id", id)
}

fn registry() -> Registry<Stage> {
    let mut registry = Registry::<Stage>::new();
    registry.leaf("leaf", Noted).action("say", |stage, call| {
        stage.log.push(id(call));
        *stage.results.get(&id(call)).unwrap_or(&Status::Success)
    });
    registry
}

/// One agent, of entity 1, that is ticked by quarters of a second.
struct Rig {
    agents: Agents<Stage>,
    agent: AgentId,
    stage: Stage,
}

impl Rig {
    fn new(definition: impl Into<Definition>) -> Self {
        Self::with(definition, &registry())
    }

    fn with(definition: impl Into<Definition>, registry: &Registry<Stage>) -> Self {
        let (mut agents, stage) = (Agents::new(), Stage::default());
        let agent = agents
            .add(&Tree::new(definition, registry).unwrap(), 1)
            .unwrap();
        Self {
            agents,
            agent,
            stage,
        }
    }

    fn tick(&mut self) -> Status {
        self.agents.tick(self.agent, &mut self.stage, 0.25).unwrap()
    }

    /// The first letter of what each of some ticks gives.
    fn ticks(&mut self, count: usize) -> String {
        (0..count)
            .map(|_| format!("{:?}", self.tick()).remove(0))
            .collect()
    }

    /// What has been noted since the last look.
    fn log(&mut self) -> String {
        std::mem::take(&mut self.stage.log).join(" ")
    }

    #[track_caller]
    fn expect(&mut self, status: Status, log: &str) {
        assert_eq!((self.tick(), &*self.log()), (status, log));
    }

    fn give(&mut self, id: &str, status: Status) {
        self.stage.results.insert(id.to_owned(), status);
    }

    fn set<'a>(&mut self, key: &str, value: impl Into<Value<'a>>) {
        self.agents
            .board_mut(self.agent)
            .unwrap()
            .set(key, value)
            .unwrap();
    }

    fn get<'a, T: FromValue<'a>>(&'a self, key: &str) -> Option<T> {
        self.agents.board(self.agent).unwrap().get(key)
    }

    fn abort(&mut self) {
        self.agents.abort(self.agent, &mut self.stage).unwrap();
    }

    fn reload(&mut self) {
        self.agents = Agents::load(&self.agents.save().unwrap(), &registry()).unwrap();
    }
}

/// Why a tree cannot be built.
#[track_caller]
fn refusal(definition: impl Into<Definition>) -> String {
    Tree::new(definition, &registry()).unwrap_err().to_string()
}
