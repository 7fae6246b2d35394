//! A tree as it is written: nodes with parameters and children, and named subtrees.

mod formats;
pub mod nodes;
mod states;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_state::FileFormat;

use crate::{Error, Value};

const FORMAT: FileFormat = FileFormat::new("behavior tree", *b"SINEWBTD", 1);

macro_rules! kinds {
    ($($variant:ident $name:literal $builder:literal,)+) => {
        /// What a node does. docs/behavior.md lists the parameters of each.
        // Binary files hold a variant's position, so new ones go last.
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Kind {
            /// What is registered under this name.
            #[serde(rename = "call")]
            Call(String),
            $(
                #[doc = concat!("See [`nodes::", $builder, "`].")]
                #[serde(rename = $name)]
                $variant,
            )+
        }

        impl Kind {
            const NAMES: &[&str] = &[$($name),+];

            /// Its `type` in JSON, or the name that it calls.
            pub fn name(&self) -> &str {
                match self {
                    Self::Call(name) => name,
                    $(Self::$variant => $name,)+
                }
            }

            fn built_in(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    Sequence "sequence" "sequence",
    Selector "selector" "selector",
    ReactiveSequence "reactive_sequence" "reactive_sequence",
    ReactiveSelector "reactive_selector" "reactive_selector",
    Parallel "parallel" "parallel",
    WeightedRandom "weighted_random" "weighted_random",
    Utility "utility" "utility",
    Switch "switch" "switch",
    Option "option" "weighted_random",
    Conditional "conditional" "conditional",
    Filter "filter" "filter",
    Succeed "succeed" "succeed",
    Fail "fail" "fail",
    Invert "invert" "invert",
    ForceSuccess "force_success" "force_success",
    ForceFailure "force_failure" "force_failure",
    Delay "delay" "delay",
    Timeout "timeout" "timeout",
    Cooldown "cooldown" "cooldown",
    Repeat "repeat" "repeat",
    RepeatUntilSuccess "repeat_until_success" "repeat_until_success",
    RepeatUntilFailure "repeat_until_failure" "repeat_until_failure",
    ForEach "for_each" "for_each",
    Once "once" "once",
    WaitForEvent "wait_for_event" "wait_for_event",
    SendEvent "send_event" "send_event",
    Subtree "subtree" "subtree",
    Guard "guard" "guard",
    AbortOnChange "abort_on_change" "abort_on_change",
    IfWritten "if_written" "if_written",
    Check "check" "check",
    Script "script" "script",
    Set "set" "set",
    Unset "unset" "unset",
    After "after" "after",
    StateGraph "state_graph" "state_graph",
    State "state" "state",
    Entry "entry" "State::on_entry",
    Exit "exit" "State::on_exit",
    Body "body" "State::with_body",
    Transition "transition" "Transition",
}

/// A parameter of a node: a value, or the blackboard key at which to find one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Param {
    /// This value.
    Value(Value<'static>),
    /// Whatever this key holds when the node looks.
    Key(String),
}

impl<'a, T: Into<Value<'a>>> From<T> for Param {
    fn from(value: T) -> Self {
        Self::Value(value.into().into_owned())
    }
}

/// A node as it is written, with all that is under it. The functions of [`nodes`] make them.
#[derive(Clone, Debug)]
#[must_use]
pub struct Node {
    pub(crate) kind: Kind,
    pub(crate) name: Option<String>,
    pub(crate) params: BTreeMap<String, Param>,
    pub(crate) children: Vec<Self>,
    pub(crate) line: Option<u32>,
}

impl Node {
    /// A node with no parameters and no children.
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            name: None,
            params: BTreeMap::new(),
            children: Vec::new(),
            line: None,
        }
    }

    /// With a name, for errors, traces and drawings.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// With a parameter.
    pub fn with(mut self, name: impl Into<String>, param: impl Into<Param>) -> Self {
        self.params.insert(name.into(), param.into());
        self
    }

    /// With more children.
    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// With the line of a file for errors to give. It is neither saved nor compared.
    pub fn at_line(mut self, line: u32) -> Self {
        self.line = Some(line);
        self
    }

    /// What it does.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// Its name, if it was given one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// One of its parameters.
    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params.get(name)
    }

    /// Its children.
    pub fn children(&self) -> &[Self] {
        &self.children
    }

    /// Its kind and its name, cut short where they are long.
    pub(crate) fn label(&self) -> String {
        let short = |text: &str| String::from(&text[..text.floor_char_boundary(80)]);
        match &self.name {
            Some(name) => alloc::format!("{} \"{}\"", short(self.kind.name()), short(name)),
            None => short(self.kind.name()),
        }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        (&self.kind, &self.name, &self.params, &self.children)
            == (&other.kind, &other.name, &other.params, &other.children)
    }
}

/// Without recursion, so that a tree far too deep to be built can still be dropped.
impl Drop for Node {
    fn drop(&mut self) {
        while let Some(mut child) = self.children.pop() {
            self.children.append(&mut child.children);
        }
    }
}

/// A root, and the subtrees that it may use. `serde` gives its JSON form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a tree: an object with a `root`")]
#[must_use]
pub struct Definition {
    pub(crate) root: Node,
    #[serde(default, deserialize_with = "formats::distinct")]
    pub(crate) subtrees: BTreeMap<String, Node>,
}

impl Definition {
    /// A root without subtrees.
    pub fn new(root: Node) -> Self {
        let subtrees = BTreeMap::new();
        Self { root, subtrees }
    }

    /// With a subtree for [`nodes::subtree`] to use.
    pub fn with_subtree(mut self, name: impl Into<String>, root: Node) -> Self {
        self.subtrees.insert(name.into(), root);
        self
    }

    /// Every node: the root's from the top down, then those of each subtree.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let mut waiting: Vec<_> = self.subtrees.values().rev().chain([&self.root]).collect();
        core::iter::from_fn(move || {
            let node = waiting.pop()?;
            waiting.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// Its binary form, which every later release reads.
    ///
    /// # Errors
    ///
    /// If it is more than [`MAX_DEPTH`](crate::MAX_DEPTH) deep.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.write(self)?)
    }

    /// Whether `bytes` begin as the binary form does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        FORMAT.recognizes(bytes)
    }

    /// Reads the binary form. [`Tree::new`](crate::Tree::new) checks what it says.
    ///
    /// # Errors
    ///
    /// If it is another kind of file, too new or damaged.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let (_version, payload) = FORMAT.open(bytes)?;
        Ok(FileFormat::decode(payload)?)
    }
}

impl From<Node> for Definition {
    fn from(root: Node) -> Self {
        Self::new(root)
    }
}
