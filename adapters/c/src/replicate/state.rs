//! An entity's components, out of the host's simulation and into it.

use sinew_replicate::{Role, StateReader, StateWriter, Surroundings};

use super::fields::SinewNetId;
use super::types::SinewTypeUse::{Component, Input};
use super::types::{Schema, Small, give_found};
use crate::prelude::*;

/// Takes the components of one entity. It is good only during `read`.
pub struct SinewStateWriter<'a, 'b>((&'a mut StateWriter<'b>, Schema));

/// The server's state of one entity. It is good only during `write`.
pub struct SinewStateReader<'a>((StateReader<'a>, Schema));

/// The entities that one client is to predict, beginning with its own. It is good only during `surroundings`.
pub struct SinewSurroundings<'a, 'b>(&'a mut Surroundings<'b>);
objects!(
    SinewStateWriter<'a, 'b>: (&'a mut StateWriter<'b>, Schema),
    SinewStateReader<'a>: (StateReader<'a>, Schema),
    SinewSurroundings<'a, 'b>: &'a mut Surroundings<'b>,
);

/// How a client treats an entity.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewRole {
    /// It is not in the simulation, and is shown a little behind the server.
    Interpolated,
    /// It is simulated, ahead of the server.
    Predicted,
    /// It is in the simulation only to be in the way, and should keep its velocity whatever meets it.
    Pinned,
}
choices!(SinewRole: Role { Interpolated, Predicted, Pinned });

#[unsafe(no_mangle)]
pub extern "C" fn sinew_state_put(
    state: *mut SinewStateWriter,
    type_index: u32,
    value: *const c_void,
    size: usize,
) -> SinewStatus {
    run(|| {
        let (writer, schema) = &mut *write(state)?;
        schema
            .get(type_index, size, &[Component])?
            .send(value, |component: &Small| writer.put(component))
    })
}

/// A component, if the entity has it. If `found` is NULL, it must be there.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_state_get(
    state: *const SinewStateReader,
    type_index: u32,
    value: *mut c_void,
    size: usize,
    found: *mut bool,
) -> SinewStatus {
    give_found(found, || {
        let (reader, schema) = &*read(state)?;
        schema
            .get(type_index, size, &[Component, Input])?
            .fetch(value, || reader.get::<Small>())
    })
}

/// Whether the snapshot that was just restored has another value for a component. If not, leave that alone:
/// the simulation's own is the finer.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_state_differs(
    state: *const SinewStateReader,
    type_index: u32,
    differs: *mut bool,
) -> SinewStatus {
    give(differs, || {
        let (reader, schema) = &*read(state)?;
        Ok(schema
            .at(type_index, &[Component, Input])?
            .stand_in(|| reader.differs::<Small>()))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_surroundings_add(
    surroundings: *mut SinewSurroundings,
    entity: SinewNetId,
) -> SinewStatus {
    run(|| {
        write(surroundings)?.add(entity.id());
        Ok(())
    })
}

/// The predicted entities in the order of adding, and then zero. Count up to flood along contacts.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_surroundings_get(
    surroundings: *const SinewSurroundings,
    index: usize,
    entity: *mut SinewNetId,
) -> SinewStatus {
    give(entity, || Ok(read(surroundings)?.get(index).to_c()))
}
