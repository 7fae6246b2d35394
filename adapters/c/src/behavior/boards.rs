//! Blackboards, from outside a tick.

use sinew_behavior::{BoardId, Value};

use super::agents::{SinewAgentId, SinewAgents};
use super::value::{SinewValue, SinewValueKind, Source};
use crate::prelude::*;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewBoardId {
    pub bits: u64,
}
ids!(SinewBoardId: BoardId);

/// An agent's own blackboard.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_agent_board(
    agents: *const SinewAgents,
    agent: SinewAgentId,
    board: *mut SinewBoardId,
) -> SinewStatus {
    give(board, || Ok(read(agents)?.board(agent.id())?.id().to_c()))
}

/// Adds a blackboard that belongs to no agent, for others to lie on.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_board_add(
    agents: *mut SinewAgents,
    board: *mut SinewBoardId,
) -> SinewStatus {
    give_id(board, || Ok(write(agents)?.add_board()?.to_c()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_board_remove(agents: *mut SinewAgents, board: SinewBoardId) -> SinewStatus {
    run(|| Ok(write(agents)?.remove_board(board.id())?))
}

/// Lays it on another, or with zero on none. Reads and writes find the nearest layer that has the key.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_board_lay_on(
    agents: *mut SinewAgents,
    board: SinewBoardId,
    under: SinewBoardId,
) -> SinewStatus {
    run(|| {
        let under = (under.bits != 0).then(|| under.id());
        Ok(write(agents)?.board_mut(board.id())?.lay_on(under)?)
    })
}

/// What a key holds, as a `kind`. If it is not set, or does not fit that, the value is of no kind.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_board_get(
    agents: *const SinewAgents,
    board: SinewBoardId,
    key: *const c_char,
    kind: MaybeUninit<SinewValueKind>,
    value: *mut SinewValue,
) -> SinewStatus {
    give(value, || {
        let agents = read(agents)?;
        agents
            .board(board.id())?
            .get::<Value<'_>>(text(key)?)
            .read(kind)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_board_set(
    agents: *mut SinewAgents,
    board: SinewBoardId,
    key: *const c_char,
    value: SinewValue,
) -> SinewStatus {
    run(|| {
        let value = value.value()?;
        Ok(write(agents)?
            .board_mut(board.id())?
            .set(text(key)?, value)?)
    })
}

/// Writes to this layer, and so hides what those under it hold.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_board_set_here(
    agents: *mut SinewAgents,
    board: SinewBoardId,
    key: *const c_char,
    value: SinewValue,
) -> SinewStatus {
    run(|| {
        let value = value.value()?;
        Ok(write(agents)?
            .board_mut(board.id())?
            .set_here(text(key)?, value)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_board_unset(
    agents: *mut SinewAgents,
    board: SinewBoardId,
    key: *const c_char,
) -> SinewStatus {
    run(|| {
        write(agents)?.board_mut(board.id())?.remove(text(key)?);
        Ok(())
    })
}
