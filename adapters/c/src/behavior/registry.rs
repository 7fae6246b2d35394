//! The host's leaves and scorers, and the trees that are built on them.

use std::io;

use sinew_assets::Loader;
use sinew_behavior::{Call, Host, Leaf, Outcome, Registry, Status, Tree};

use super::call::{Access, SinewCall};
use super::value::SinewValue;
use crate::boundary::handles::lend;
use crate::prelude::*;

pub(crate) struct Foreign;

impl Host for Foreign {
    type Context<'a> = *mut c_void;
}

/// Your leaves, scorers and constants, by name. Trees keep what they use of it, so it can then be destroyed.
pub struct SinewRegistry(Registry<Foreign>);

/// A checked tree, joined to your leaves. Agents share it, so it can be destroyed once they are added.
pub struct SinewBehaviorTree(Tree<Foreign>);
objects!(SinewRegistry: Registry<Foreign>, SinewBehaviorTree: Tree<Foreign>);

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewNodeStatus {
    Failure,
    Success,
    Running,
}
choices!(SinewNodeStatus: Status { Failure, Success, Running });

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewOutcome {
    Failure,
    Success,
    Aborted,
}
choices!(SinewOutcome: Outcome { Failure, Success, Aborted });

/// What a leaf's functions are given.
#[repr(C)]
pub struct SinewLeafCall {
    pub call: *mut SinewCall<'static, 'static>,
    /// That of its `SinewLeafDef`.
    pub leaf_context: *mut c_void,
    /// What was given to the tick.
    pub context: *mut c_void,
    /// The agent's `state_size` bytes, aligned to 8, and zero at each entry.
    pub state: *mut c_void,
    pub reserved: [u32; 8],
}

/// An action or a condition. Its functions run on the thread that ticks.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewLeafDef {
    pub context: *mut c_void,
    /// Up to 256 bytes for each agent. They are rewound, hashed and saved, so keep pointers out.
    pub state_size: usize,
    /// NULL, or called before the first tick of each run.
    pub enter: Option<extern "C" fn(leaf: *const SinewLeafCall)>,
    /// Called in each tick until it gives a result. A number that is no status is a failure.
    pub tick: Option<extern "C" fn(leaf: *const SinewLeafCall) -> MaybeUninit<SinewNodeStatus>>,
    /// NULL, or called once for each entry.
    pub exit: Option<extern "C" fn(leaf: *const SinewLeafCall, outcome: MaybeUninit<SinewOutcome>)>,
    pub reserved: [u64; 8],
}

struct Callbacks<const WORDS: usize>(Context<SinewLeafDef>);

impl<const WORDS: usize> Callbacks<WORDS> {
    fn with<R>(
        &self,
        state: &mut [u64],
        context: *mut c_void,
        call: &mut Call<'_>,
        callback: impl FnOnce(&SinewLeafCall) -> R,
    ) -> R {
        lend(Access::Leaf(call), |call: *mut SinewCall| {
            callback(&SinewLeafCall {
                call: call.cast(),
                leaf_context: self.0.get().context,
                context,
                state: state.as_mut_ptr().cast(),
                reserved: Reserved::NEW,
            })
        })
    }
}

impl<const WORDS: usize> Leaf<Foreign> for Callbacks<WORDS>
where
    [u64; WORDS]: bytemuck::Pod,
{
    type State = [u64; WORDS];

    fn enter(&self, state: &mut Self::State, context: &mut *mut c_void, call: &mut Call<'_>) {
        if let Some(enter) = self.0.get().enter {
            self.with(state, *context, call, |leaf| enter(leaf));
        }
    }

    fn tick(
        &self,
        state: &mut Self::State,
        context: &mut *mut c_void,
        call: &mut Call<'_>,
    ) -> Status {
        let status =
            (self.0.get().tick).map(|tick| self.with(state, *context, call, |leaf| tick(leaf)));
        status
            .and_then(|it| it.to_rust().ok())
            .unwrap_or(Status::Failure)
    }

    fn exit(
        &self,
        state: &mut Self::State,
        context: &mut *mut c_void,
        call: &mut Call<'_>,
        outcome: Outcome,
    ) {
        if let Some(exit) = self.0.get().exit {
            self.with(state, *context, call, |leaf| exit(leaf, outcome.to_c()));
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_registry_create(registry: *mut *mut SinewRegistry) -> SinewStatus {
    create(registry, || Ok(Registry::new()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_registry_destroy(registry: *mut SinewRegistry) -> SinewStatus {
    destroy(registry)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_leaf_def() -> SinewLeafDef {
    SinewLeafDef {
        context: std::ptr::null_mut(),
        state_size: 0,
        enter: None,
        tick: None,
        exit: None,
        reserved: FRESH,
    }
}

/// A name that is used again is replaced.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_registry_add_leaf(
    registry: *mut SinewRegistry,
    name: *const c_char,
    def: *const SinewLeafDef,
) -> SinewStatus {
    run(|| {
        let (mut registry, name, def) = (write(registry)?, text(name)?, *get(def)?);
        def.reserved.check::<SinewLeafDef>()?;
        needed(def.tick, "a leaf's `tick`")?;
        let callbacks = Context::new(def);
        // Saved agents hold these sizes, so they never change.
        match def.state_size {
            0 => registry.leaf(name, Callbacks::<0>(callbacks)),
            1..=8 => registry.leaf(name, Callbacks::<1>(callbacks)),
            9..=16 => registry.leaf(name, Callbacks::<2>(callbacks)),
            17..=32 => registry.leaf(name, Callbacks::<4>(callbacks)),
            33..=64 => registry.leaf(name, Callbacks::<8>(callbacks)),
            65..=256 => registry.leaf(name, Callbacks::<32>(callbacks)),
            _ => return Err(invalid("a leaf has at most 256 bytes of state")),
        };
        Ok(())
    })
}

/// A score for a `utility` node, or a weight for a random one. It is given no state.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_registry_add_scorer(
    registry: *mut SinewRegistry,
    name: *const c_char,
    leaf_context: *mut c_void,
    score: Option<extern "C" fn(leaf: *const SinewLeafCall) -> f32>,
) -> SinewStatus {
    run(|| {
        let (score, own) = (needed(score, "a scorer")?, Context::new(leaf_context));
        write(registry)?.scorer(text(name)?, move |context, call| {
            lend(Access::Scorer(call), |call: *mut SinewCall| {
                score(&SinewLeafCall {
                    call: call.cast(),
                    leaf_context: *own.get(),
                    context: *context,
                    state: std::ptr::null_mut(),
                    reserved: Reserved::NEW,
                })
            })
        });
        Ok(())
    })
}

/// A name that scripts may use for a value.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_registry_add_constant(
    registry: *mut SinewRegistry,
    name: *const c_char,
    value: SinewValue,
) -> SinewStatus {
    run(|| {
        write(registry)?.constant(text(name)?, value.value()?);
        Ok(())
    })
}

/// Builds a tree from the bytes of a JSON, binary or BehaviorTree.CPP XML file. That cannot include others.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_behavior_tree_load(
    bytes: *const c_void,
    size: usize,
    registry: *const SinewRegistry,
    tree: *mut *mut SinewBehaviorTree,
) -> SinewStatus {
    create(tree, || {
        let mut loader = Loader::from_resolver(|_| Err(io::Error::other("no files are read")));
        let loaded = loader.tree_from_bytes("tree", slice(bytes.cast(), size)?)?;
        Ok(loaded.build(&*read(registry)?)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_behavior_tree_destroy(tree: *mut SinewBehaviorTree) -> SinewStatus {
    destroy(tree)
}
