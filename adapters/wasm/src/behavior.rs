//! Agents whose leaves are JavaScript functions.

use std::fmt;

use serde_json::{Value as Json, json};
use sinew_behavior::{
    AgentId, Agents, Call, Happening, Host, Leaf, Outcome, Reason, Registry, Snapshot, Status,
    Tree, Value,
};
use sinew_wasm_physics::{Result, Shelf, parse_verbatim, reply, rewinding, whole};
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};

use crate::files::RawFiles;
use crate::ids::{from_number, to_number};

#[wasm_bindgen]
extern "C" {
    /// The user's leaves. It catches what they throw.
    pub type Leaves;

    #[wasm_bindgen(method)]
    fn run(
        this: &Leaves,
        leaf: usize,
        phase: u8,
        agent: f64,
        entity: f64,
        dt: f32,
        access: &mut dyn FnMut(u8, String, String) -> std::result::Result<String, JsValue>,
    ) -> u8;
}

struct Script;

impl Host for Script {
    type Context<'a> = Leaves;
}

struct Function(usize);

impl Function {
    /// The phases are entry, tick, and then an exit for each outcome.
    fn run(&self, phase: u8, leaves: &Leaves, call: &mut Call<'_>) -> u8 {
        let (agent, entity, dt) = (to_number(call.agent()), call.entity() as f64, call.dt());
        let mut access = |what, key: String, value: String| Ok(access(call, what, &key, &value)?);
        leaves.run(self.0, phase, agent, entity, dt, &mut access)
    }
}

/// Does one thing for the agent that is being ticked, and gives JSON.
fn access(call: &mut Call<'_>, what: u8, key: &str, value: &str) -> Result<String> {
    Ok(match what {
        0 => to_json(call.get(key)),
        1 => to_json(call.param(key)),
        2 => call.set(key, from_json(value)?).map(|()| Json::Null)?,
        3 => call.output(key, from_json(value)?).map(|()| Json::Null)?,
        _ => call.random().range(0.0, 1.0).into(),
    }
    .to_string())
}

impl Leaf<Script> for Function {
    type State = ();

    fn enter(&self, (): &mut (), leaves: &mut Leaves, call: &mut Call<'_>) {
        self.run(0, leaves, call);
    }

    fn tick(&self, (): &mut (), leaves: &mut Leaves, call: &mut Call<'_>) -> Status {
        match self.run(1, leaves, call) {
            0 => Status::Success,
            2 => Status::Running,
            _ => Status::Failure,
        }
    }

    fn exit(&self, (): &mut (), leaves: &mut Leaves, call: &mut Call<'_>, outcome: Outcome) {
        self.run(2 + outcome as u8, leaves, call);
    }
}

fn to_json(value: Option<Value<'_>>) -> Json {
    match value {
        Some(Value::Bool(it)) => it.into(),
        Some(Value::Integer(it)) => it.into(),
        Some(Value::Number(it)) => it.into(),
        Some(Value::Vector(it)) => json!(it),
        Some(Value::Entity(it)) => json!({ "entity": it }),
        Some(Value::Text(it)) => it.into(),
        _ => Json::Null,
    }
}

fn from_json(json: &str) -> Result<Value<'static>> {
    let value = match parse_verbatim(json)? {
        Json::Bool(it) => Some(Value::Bool(it)),
        Json::Number(it) => it
            .as_i64()
            .map(Value::Integer)
            .or(it.as_f64().map(Value::Number)),
        Json::String(it) => Some(Value::Text(it.into())),
        list @ Json::Array(_) => serde_json::from_value(list).ok().map(Value::Vector),
        other => other["entity"].as_u64().map(Value::Entity),
    };
    value.ok_or_else(|| {
        JsError::new("a value is a boolean, a number, a text, a vector or an entity")
    })
}

#[wasm_bindgen]
pub struct RawAgents {
    agents: Agents<Script>,
    registry: Registry<Script>,
    leaves: Leaves,
    trees: Shelf<Tree<Script>>,
    snapshots: Shelf<Snapshot<Script>>,
}

impl fmt::Debug for RawAgents {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.agents.fmt(formatter)
    }
}

rewinding!(RawAgents, agents);

#[wasm_bindgen]
impl RawAgents {
    pub fn create(names: &str, leaves: Leaves, saved: Option<Vec<u8>>) -> Result<Self> {
        let mut registry = Registry::new();
        for (index, name) in parse_verbatim::<Vec<String>>(names)?.iter().enumerate() {
            registry.leaf(name, Function(index));
        }
        let agents = saved.map(|it| Agents::load(&it, &registry)).transpose()?;
        Ok(Self {
            agents: agents.unwrap_or_else(Agents::new),
            registry,
            leaves,
            trees: Shelf::new("tree"),
            snapshots: Shelf::new("snapshot"),
        })
    }

    pub fn add_tree(&mut self, files: &RawFiles, name: &str) -> Result<f64> {
        Ok(self
            .trees
            .add(files.loader().tree(name)?.build(&self.registry)?))
    }

    pub fn outline(&self, agent: f64) -> Result<String> {
        let tree = self.agents.tree(from_number(agent)?)?;
        let node = |at| json!({ "label": tree.label(at), "parent": tree.parent(at) });
        let nodes: Json = (0..tree.node_count() as u32).map(node).collect();
        Ok(nodes.to_string())
    }

    pub fn add(&mut self, tree: f64, entity: f64) -> Result<f64> {
        Ok(to_number(
            self.agents.add(self.trees.get(tree)?, whole(entity)?)?,
        ))
    }

    pub fn remove(&mut self, agent: f64) -> Result {
        Ok(self.agents.remove(from_number(agent)?, &mut self.leaves)?)
    }

    pub fn abort(&mut self, agent: f64) -> Result {
        Ok(self.agents.abort(from_number(agent)?, &mut self.leaves)?)
    }

    pub fn tick(&mut self, seconds: f32) -> Result {
        Ok(self.agents.tick_all(&mut self.leaves, seconds)?)
    }

    pub fn status(&self, agent: f64) -> Result<Option<u8>> {
        Ok(self.agents.status(from_number(agent)?)?.map(|it| it as u8))
    }

    pub fn get(&self, agent: f64, key: &str) -> Result<String> {
        Ok(to_json(self.agents.board(from_number::<AgentId>(agent)?)?.get(key)).to_string())
    }

    pub fn set(&mut self, agent: f64, key: &str, value: &str) -> Result {
        let mut board = self.agents.board_mut(from_number::<AgentId>(agent)?)?;
        Ok(board.set(key, from_json(value)?)?)
    }

    pub fn send(&mut self, entity: f64, event: &str) -> Result<usize> {
        Ok(self.agents.send(whole(entity)?, event))
    }

    pub fn set_traced(&mut self, agent: f64, is_traced: bool) -> Result {
        Ok(self.agents.set_traced(from_number(agent)?, is_traced)?)
    }

    pub fn drain_trace(&mut self) -> usize {
        let rows = self.agents.drain_trace().filter_map(|it| {
            let what: u8 = match it.what {
                Happening::Succeeded | Happening::Because(Reason::Chosen) => 0,
                Happening::Failed => 1,
                Happening::Entered => 2,
                Happening::Aborted { .. } => 3,
                Happening::Skipped => 4,
                _ => return None,
            };
            Some((to_number(it.agent), it.node, it.seconds, what))
        });
        reply(|out| out.each(rows))
    }
}
