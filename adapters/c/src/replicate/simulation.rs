//! The host's simulation, as callbacks.

use sinew_replicate::{
    NetId, Registry, Request, Simulation, StateReader, StateWriter, Step, Surroundings,
};

use super::fields::SinewNetId;
use super::state::{SinewRole, SinewStateReader, SinewStateWriter, SinewSurroundings};
use super::tick::{SinewTick, client_to_c};
use super::types::{Schema, SinewTypeDef, register};
use crate::boundary::handles::lend;
use crate::prelude::*;

/// A client's input or action, to be allowed or refused.
#[repr(C)]
pub struct SinewRequest {
    pub client: u64,
    pub entity: SinewNetId,
    /// Who owns that, or `SINEW_NO_CLIENT`.
    pub owner: u64,
    pub type_index: u32,
    pub reserved: [u32; 5],
}

/// Your game, which a server and its clients each run with a context of their own. A server's holds every entity,
/// and a client's only those that it predicts. All changes belong in `step`. The functions are called on the
/// thread that calls its server or client, and those after `remove` may be NULL.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewSimulationDef {
    pub context: *mut c_void,
    pub types: *const SinewTypeDef,
    pub type_count: usize,
    /// Forgets every entity, and builds a level from the server's bytes. It says whether they were valid.
    pub load: Option<extern "C" fn(context: *mut c_void, level: *const u8, size: usize) -> bool>,
    pub step: Option<extern "C" fn(context: *mut c_void, tick: *mut SinewTick)>,
    /// Gives all of an entity's components to `sinew_state_put`.
    pub read: Option<
        extern "C" fn(context: *mut c_void, entity: SinewNetId, state: *mut SinewStateWriter),
    >,
    /// On a client, makes an entity be as the server says, and adds it if it is new.
    pub write: Option<
        extern "C" fn(
            context: *mut c_void,
            entity: SinewNetId,
            role: MaybeUninit<SinewRole>,
            state: *const SinewStateReader,
        ),
    >,
    /// Removes an entity, if it is there.
    pub remove: Option<extern "C" fn(context: *mut c_void, entity: SinewNetId)>,
    /// Overwrites `*snapshot` with all that a step changes, or makes it if it is NULL. These three can be left
    /// out together if all state is in components, and the server does not rewind.
    pub snapshot: Option<extern "C" fn(context: *mut c_void, snapshot: *mut *mut c_void)>,
    pub restore: Option<extern "C" fn(context: *mut c_void, snapshot: *const c_void)>,
    pub destroy_snapshot: Option<extern "C" fn(context: *mut c_void, snapshot: *mut c_void)>,
    /// Adds all that a client's entities may touch in the `lead` seconds by which it runs ahead.
    pub surroundings: Option<
        extern "C" fn(context: *mut c_void, surroundings: *mut SinewSurroundings, lead: f32),
    >,
    /// Without it, only an entity's owner may command it.
    pub allows: Option<extern "C" fn(context: *mut c_void, request: *const SinewRequest) -> bool>,
    /// How much an entity matters to a client, from 1/64 to 64. With zero, the client does not have it.
    pub weight: Option<extern "C" fn(context: *mut c_void, client: u64, entity: SinewNetId) -> f32>,
    /// The entity whose scope this one shares, such as a rider's vehicle, or zero.
    pub leader: Option<extern "C" fn(context: *mut c_void, entity: SinewNetId) -> SinewNetId>,
    /// Of state that is finer than its components. Recordings check it, as the part named `simulation`.
    pub hash: Option<extern "C" fn(context: *mut c_void) -> u64>,
    /// Goes on from a server's `saved` bytes, right after `load`. It says whether they were valid.
    pub resume: Option<extern "C" fn(context: *mut c_void, saved: *const u8, size: usize) -> bool>,
    pub reserved: [u64; 8],
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_simulation_def() -> SinewSimulationDef {
    SinewSimulationDef {
        context: std::ptr::null_mut(),
        types: std::ptr::null(),
        type_count: 0,
        load: None,
        step: None,
        read: None,
        write: None,
        remove: None,
        snapshot: None,
        restore: None,
        destroy_snapshot: None,
        surroundings: None,
        allows: None,
        weight: None,
        leader: None,
        hash: None,
        resume: None,
        reserved: FRESH,
    }
}

pub(crate) struct Callbacks {
    /// Its `types` are not read again.
    pub(super) def: SinewSimulationDef,
    pub(super) schema: Schema,
}

impl Callbacks {
    /// Gives it to what registers its types.
    pub(super) fn start<T>(
        def: *const SinewSimulationDef,
        start: impl FnOnce(Self) -> Result<T>,
    ) -> Result<T> {
        let def = *get(def)?;
        def.reserved.check::<SinewSimulationDef>()?;
        needed(def.load, "a simulation's `load`")?;
        needed(def.step, "a simulation's `step`")?;
        needed(def.read, "a simulation's `read`")?;
        needed(def.write, "a simulation's `write`")?;
        needed(def.remove, "a simulation's `remove`")?;
        if def.snapshot.is_some() || def.restore.is_some() {
            needed(def.snapshot, "a simulation's `snapshot`")?;
            needed(def.restore, "a simulation's `restore`")?;
            needed(def.destroy_snapshot, "a simulation's `destroy_snapshot`")?;
        }
        let schema = Schema::new(slice(def.types, def.type_count)?)?;
        schema.registering(|| start(Self { def, schema }))
    }
}

/// The host's snapshot, and the means to destroy it.
#[derive(Default)]
pub(crate) struct Snapshot {
    pointer: *mut c_void,
    context: *mut c_void,
    destroy: Option<extern "C" fn(*mut c_void, *mut c_void)>,
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        if let Some(destroy) = self.destroy.filter(|_| !self.pointer.is_null()) {
            destroy(self.context, self.pointer);
        }
    }
}

impl Simulation for Callbacks {
    type Snapshot = Snapshot;

    fn register(registry: &mut Registry) {
        register(registry);
    }

    fn load(&mut self, level: &[u8]) -> bool {
        (self.def.load).is_some_and(|load| load(self.def.context, level.as_ptr(), level.len()))
    }

    fn resume(&mut self, saved: &[u8]) -> bool {
        (self.def.resume)
            .is_some_and(|resume| resume(self.def.context, saved.as_ptr(), saved.len()))
    }

    fn step(&mut self, step: &mut Step<'_>) {
        if let Some(callback) = self.def.step {
            lend((step, self.schema), |tick| callback(self.def.context, tick));
        }
    }

    fn snapshot_into(&self, snapshot: &mut Snapshot) {
        if let Some(callback) = self.def.snapshot {
            (snapshot.context, snapshot.destroy) = (self.def.context, self.def.destroy_snapshot);
            callback(self.def.context, &raw mut snapshot.pointer);
        }
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        if let Some(restore) = self.def.restore.filter(|_| !snapshot.pointer.is_null()) {
            restore(self.def.context, snapshot.pointer);
        }
    }

    fn read(&self, entity: NetId, state: &mut StateWriter<'_>) {
        if let Some(read) = self.def.read {
            lend((state, self.schema), |state| {
                read(self.def.context, entity.to_c(), state);
            });
        }
    }

    fn write(&mut self, entity: NetId, state: &StateReader<'_>) {
        if let Some(write) = self.def.write {
            lend((*state, self.schema), |reader: *mut SinewStateReader| {
                write(self.def.context, entity.to_c(), state.role().to_c(), reader);
            });
        }
    }

    fn remove(&mut self, entity: NetId) {
        if let Some(remove) = self.def.remove {
            remove(self.def.context, entity.to_c());
        }
    }

    fn leader(&self, entity: NetId) -> Option<NetId> {
        let leader = self.def.leader?(self.def.context, entity.to_c());
        (leader.bits != 0).then(|| leader.id())
    }

    fn surroundings(&mut self, surroundings: &mut Surroundings<'_>) {
        if let Some(callback) = self.def.surroundings {
            let lead = surroundings.lead();
            lend(surroundings, |it| callback(self.def.context, it, lead));
        }
    }

    fn allows(&self, request: &Request) -> bool {
        let Some(allows) = self.def.allows else {
            return request.owner == Some(request.client);
        };
        allows(
            self.def.context,
            &SinewRequest {
                client: request.client,
                entity: request.entity.to_c(),
                owner: client_to_c(request.owner),
                type_index: self.schema.index_of(request.name),
                reserved: Reserved::NEW,
            },
        )
    }

    fn hash(&self, part: &mut dyn FnMut(&'static str, u64)) {
        if let Some(hash) = self.def.hash {
            part("simulation", hash(self.def.context));
        }
    }
}
