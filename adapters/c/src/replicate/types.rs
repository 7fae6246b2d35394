//! The host's types, which are declared at run time.
//!
//! `sinew-replicate` knows types by Rust's. So one Rust type, [`Packed`], stands for all of the host's,
//! and [`Declared::stand_in`] says which it is for the length of a call. What goes on the wire is just
//! what a Rust type with the same names and fields would send.

use std::cell::Cell;
use std::sync::{Mutex, PoisonError};

use sinew_replicate::{Fields, Registry, Replicated};

use super::fields::{Member, SinewFieldDef};
use crate::boundary::pointers::{Output, check};
use crate::boundary::status::fail;
use crate::prelude::*;

#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
pub enum SinewTypeUse {
    /// Part of an entity's state, of up to 64 numbers.
    Component,
    /// What a player wants of an entity, until it is replaced. This and the next two have up to 16 numbers.
    Input,
    /// What an entity does once.
    Action,
    /// A sound or a flash that a step gives off.
    Effect,
    /// Anything outside the simulation, either way, of up to 512 numbers.
    Message,
}
choices!(SinewTypeUse {
    Component,
    Input,
    Action,
    Effect,
    Message
});

/// A struct of yours that can be sent. Calls name it by its index in its simulation's `types`, and take its size
/// as a check. They read and write only its declared fields. Both ends must declare the same, in C or in Rust.
#[repr(C)]
pub struct SinewTypeDef {
    pub name: *const c_char,
    pub purpose: MaybeUninit<SinewTypeUse>,
    /// Its `sizeof`.
    pub size: usize,
    pub fields: *const SinewFieldDef,
    pub field_count: usize,
    /// Its default value, or NULL for zeros.
    pub defaults: *const c_void,
    pub reserved: [u32; 8],
}

/// Its members' bytes, one after another.
#[derive(Clone)]
pub(super) struct Packed<const N: usize>([u8; N]);

/// No number takes over eight bytes.
pub(super) type Small = Packed<{ 8 * sinew_replicate::MAX_NUMBERS }>;
pub(super) type Message = Packed<{ 8 * sinew_replicate::MAX_MESSAGE_NUMBERS }>;

#[derive(PartialEq)]
pub(super) struct Declared {
    name: String,
    purpose: SinewTypeUse,
    size: usize,
    members: Vec<Member>,
    defaults: Vec<u8>,
}

/// All of one game's types. The registry wants names that last for ever, so each distinct one is kept.
#[derive(Clone, Copy)]
pub(crate) struct Schema(&'static [Declared]);

thread_local! {
    static STANDING_FOR: Cell<Option<&'static Declared>> = const { Cell::new(None) };
    static REGISTERING: Cell<&'static [Declared]> = const { Cell::new(&[]) };
}

impl<const N: usize> Default for Packed<N> {
    fn default() -> Self {
        let mut bytes = [0; N];
        if let Some(declared) = STANDING_FOR.get() {
            bytes[..declared.defaults.len()].copy_from_slice(&declared.defaults);
        }
        Self(bytes)
    }
}

impl<const N: usize> Replicated for Packed<N> {
    const NAME: &'static str = "the host's type";

    fn stands_for() -> Option<&'static str> {
        STANDING_FOR.get().map(|declared| declared.name.as_str())
    }

    fn fields(&mut self, fields: &mut impl Fields) {
        let mut bytes = &mut self.0[..];
        for member in STANDING_FOR.get().map_or(&[][..], |it| &it.members) {
            if let Some(bytes) = bytes.split_off_mut(..member.size) {
                member.visit(bytes, fields);
            }
        }
    }
}

impl Declared {
    fn new(def: &SinewTypeDef) -> Result<Self> {
        def.reserved.check::<SinewTypeDef>()?;
        let (name, purpose) = (text(def.name)?, SinewTypeUse::check(def.purpose)?);
        let room = match purpose {
            SinewTypeUse::Message => size_of::<Message>(),
            _ => size_of::<Small>(),
        };
        let (mut members, mut packed) = (Vec::new(), 0);
        for field in slice(def.fields, def.field_count)? {
            for member in field.members(def.size)? {
                packed += member.size;
                members.push(member);
            }
            if packed > room {
                return Err(invalid(format_args!(
                    "the type {name:?} has too many numbers"
                )));
            }
        }
        let mut declared = Self {
            name: name.into(),
            purpose,
            size: def.size,
            members,
            defaults: Vec::new(),
        };
        let mut defaults = vec![0; packed];
        if !def.defaults.is_null() {
            declared.gather(def.defaults, &mut defaults)?;
        }
        declared.defaults = defaults;
        Ok(declared)
    }

    pub(super) fn is(&self, purpose: SinewTypeUse) -> bool {
        self.purpose == purpose
    }

    /// Makes a call in which [`Packed`] is this type.
    pub(super) fn stand_in<R>(&'static self, call: impl FnOnce() -> R) -> R {
        let before = STANDING_FOR.replace(Some(self));
        let result = call();
        STANDING_FOR.set(before);
        result
    }

    /// The host's padding, which may be uninitialised, is never read.
    fn gather(&self, value: *const c_void, mut bytes: &mut [u8]) -> Result {
        if !self.members.is_empty() {
            check(value.cast::<u8>(), self.size)?;
        }
        for member in &self.members {
            if let Some(bytes) = bytes.split_off_mut(..member.size) {
                member.gather(value, bytes)?;
            }
        }
        Ok(())
    }

    /// Gives the host's struct to a call.
    pub(super) fn send<const N: usize, R>(
        &'static self,
        value: *const c_void,
        call: impl FnOnce(&Packed<N>) -> R,
    ) -> Result<R> {
        let mut packed = Packed([0; N]);
        self.gather(value, &mut packed.0)?;
        Ok(self.stand_in(|| call(&packed)))
    }

    /// Room for `capacity` of the host's structs. One with no fields needs none.
    pub(super) fn output(&'static self, values: *mut c_void, capacity: usize) -> Result<Structs> {
        let size = if self.members.is_empty() {
            0
        } else {
            self.size.saturating_mul(capacity)
        };
        Ok(Structs(self, Output::new(values.cast(), size)?))
    }

    /// Writes the host's struct from a call, and says whether that had one.
    pub(super) fn fetch<const N: usize>(
        &'static self,
        value: *mut c_void,
        call: impl FnOnce() -> Option<Packed<N>>,
    ) -> Result<bool> {
        let output = self.output(value, 1)?;
        Ok(self
            .stand_in(call)
            .map(|packed| output.set(0, &packed))
            .is_some())
    }
}

/// As [`give_id`], for whether a value was there. A caller who does not ask is sure that it is.
pub(super) fn give_found(found: *mut bool, fetch: impl FnOnce() -> Result<bool>) -> SinewStatus {
    give_id(found, || match fetch()? {
        false if found.is_null() => Err(fail(
            SinewStatus::SinewStaleId,
            "the entity is gone, or has no such value",
        )),
        is_found => Ok(is_found),
    })
}

pub(super) struct Structs(&'static Declared, Output<u8>);

impl Structs {
    /// Does nothing beyond the capacity.
    pub(super) fn set<const N: usize>(&self, index: usize, packed: &Packed<N>) {
        let (mut bytes, start) = (&packed.0[..], index.saturating_mul(self.0.size));
        for member in &self.0.members {
            let bytes = bytes.split_off(..member.size).unwrap_or_default();
            self.1.copy(start.saturating_add(member.offset), bytes);
        }
    }
}

impl Schema {
    pub(super) fn new(types: &[SinewTypeDef]) -> Result<Self> {
        static KEPT: Mutex<Vec<&'static [Declared]>> = Mutex::new(Vec::new());
        let types = types
            .iter()
            .map(Declared::new)
            .collect::<Result<Vec<_>>>()?;
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let place = kept
            .iter()
            .position(|known| **known == *types)
            .unwrap_or_else(|| {
                kept.push(types.leak());
                kept.len() - 1
            });
        Ok(Self(kept[place]))
    }

    /// The type with an index, if it has this size and one of these uses.
    pub(super) fn get(
        self,
        index: u32,
        size: usize,
        uses: &[SinewTypeUse],
    ) -> Result<&'static Declared> {
        let declared = self.at(index, uses)?;
        if declared.size != size {
            let (name, expected) = (&declared.name, declared.size);
            return Err(invalid(format_args!(
                "the type {name:?} has {expected} bytes, and not {size}"
            )));
        }
        Ok(declared)
    }

    pub(super) fn at(self, index: u32, uses: &[SinewTypeUse]) -> Result<&'static Declared> {
        match self.0.get(index as usize) {
            None => Err(invalid(format_args!("there is no type {index}"))),
            Some(declared) if uses.iter().any(|purpose| declared.is(*purpose)) => Ok(declared),
            Some(Declared { name, .. }) => Err(invalid(format_args!(
                "the type {name:?} is declared for another use"
            ))),
        }
    }

    pub(super) fn index_of(self, name: &str) -> u32 {
        self.0
            .iter()
            .position(|it| it.name == name)
            .map_or(SINEW_NO_INDEX, |index| index as u32)
    }

    /// Makes a call in which [`register`] registers these.
    pub(super) fn registering<R>(self, call: impl FnOnce() -> R) -> R {
        let before = REGISTERING.replace(self.0);
        let result = call();
        REGISTERING.set(before);
        result
    }
}

pub(super) fn register(registry: &mut Registry) {
    for declared in REGISTERING.get() {
        declared.stand_in(|| match declared.purpose {
            SinewTypeUse::Component => registry.component::<Small>(),
            SinewTypeUse::Input => registry.input::<Small>(),
            SinewTypeUse::Action => registry.action::<Small>(),
            SinewTypeUse::Effect => registry.effect::<Small>(),
            SinewTypeUse::Message => registry.message::<Message>(),
        });
    }
}
