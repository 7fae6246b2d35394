//! What a leaf or a scorer can do while it runs.

use sinew_behavior::{Call, FromValue, Value};

use super::agents::SinewAgentId;
use super::value::{SinewValue, SinewValueKind, Source};
use crate::prelude::*;

/// One run of a leaf or a scorer. It is good only during that callback. A scorer's can only be read.
pub struct SinewCall<'a, 'b>(Access<'a, 'b>);
objects!(SinewCall<'a, 'b>: Access<'a, 'b>);

pub(crate) enum Access<'a, 'b> {
    Leaf(&'a mut Call<'b>),
    Scorer(&'a Call<'b>),
}

impl<'b> Access<'_, 'b> {
    fn get(&self) -> &Call<'b> {
        match self {
            Self::Leaf(call) => call,
            Self::Scorer(call) => call,
        }
    }

    fn get_mut(&mut self) -> Result<&mut Call<'b>> {
        match self {
            Self::Leaf(call) => Ok(call),
            Self::Scorer(_) => Err(invalid("a scorer can only read")),
        }
    }
}

struct Parameter<'a>(&'a Call<'a>, &'a str);

impl<'a> Source<'a> for Parameter<'a> {
    fn get<T: FromValue<'a>>(&self) -> Option<T> {
        self.0.param(self.1)
    }
}

#[repr(C)]
pub struct SinewCallInfo {
    pub agent: SinewAgentId,
    pub entity: u64,
    /// The length of this tick, and the sum of the agent's ticks with this one.
    pub seconds: f32,
    pub time: f64,
    pub reserved: [u32; 8],
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_call_info(call: *const SinewCall, info: *mut SinewCallInfo) -> SinewStatus {
    give(info, || {
        let call = read(call)?;
        let call = call.get();
        Ok(SinewCallInfo {
            agent: call.agent().to_c(),
            entity: call.entity(),
            seconds: call.dt(),
            time: call.time(),
            reserved: Reserved::NEW,
        })
    })
}

/// A key of the agent's blackboard, as `sinew_board_get` gives it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_call_get(
    call: *const SinewCall,
    key: *const c_char,
    kind: MaybeUninit<SinewValueKind>,
    value: *mut SinewValue,
) -> SinewStatus {
    give(value, || {
        read(call)?.get().get::<Value<'_>>(text(key)?).read(kind)
    })
}

/// A parameter of this node, or what the key that it names holds. A text that spells such a value is read as one.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_call_param(
    call: *const SinewCall,
    name: *const c_char,
    kind: MaybeUninit<SinewValueKind>,
    value: *mut SinewValue,
) -> SinewStatus {
    give(value, || {
        Parameter(read(call)?.get(), text(name)?).read(kind)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_call_set(
    call: *mut SinewCall,
    key: *const c_char,
    value: SinewValue,
) -> SinewStatus {
    run(|| {
        let value = value.value()?;
        Ok(write(call)?.get_mut()?.set(text(key)?, value)?)
    })
}

/// Writes the key that a parameter of this node names.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_call_output(
    call: *mut SinewCall,
    name: *const c_char,
    value: SinewValue,
) -> SinewStatus {
    run(|| {
        let value = value.value()?;
        Ok(write(call)?.get_mut()?.output(text(name)?, value)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_call_remove(call: *mut SinewCall, key: *const c_char) -> SinewStatus {
    run(|| {
        write(call)?.get_mut()?.remove(text(key)?);
        Ok(())
    })
}

/// Sends an event to an entity.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_call_send(
    call: *mut SinewCall,
    entity: u64,
    event: *const c_char,
) -> SinewStatus {
    run(|| {
        write(call)?.get_mut()?.send(entity, text(event)?)?;
        Ok(())
    })
}

/// From 0 up to 1, by the agent's own generator, which rewinds with it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_call_random(call: *mut SinewCall, number: *mut f32) -> SinewStatus {
    give(number, || Ok(write(call)?.get_mut()?.random().unit()))
}
