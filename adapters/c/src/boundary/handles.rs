//! What C's pointers to objects really are: the index of a slot, and that slot's generation.
//!
//! Slots are never freed, so any number at all can be looked up. A slot has its object's lock, which is never
//! waited for. So an object that is destroyed, in use or of another type is an error, and is not touched.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::ptr::{from_ref, without_provenance_mut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::pointers::null;
use super::status::SinewStatus::{SinewBusy, SinewFull, SinewInvalid, SinewPanic, SinewStaleId};
use super::status::{Failure, Result, SinewStatus, fail};

/// A struct that C knows by name alone, round what it stands for.
pub(crate) trait Object {
    type Inner;

    /// It is in a static of its own, whose address tells this type from the others.
    fn name() -> &'static &'static str;
    fn new(inner: Self::Inner) -> Self;
    fn inner(&self) -> &Self::Inner;
    fn inner_mut(&mut self) -> &mut Self::Inner;
}

/// From the low end of a handle: zeros, the index, and the generation. With 64 bits it looks like an aligned
/// address in user space, since hosts keep tags in the rest of one.
const ZERO_BITS: u32 = if usize::BITS == 64 { 3 } else { 0 };
const INDEX_BITS: u32 = if usize::BITS == 64 { 24 } else { 20 };
const GENERATIONS: u64 = if usize::BITS == 64 { 1 << 20 } else { 1 << 12 };

/// The lower half of a slot's state. The upper half is its generation.
const LIVE: u64 = 1 << 31;
const POISONED: u64 = 1 << 30;
const WRITER: u64 = 1 << 29;
const READERS: u64 = WRITER - 1;

/// It has a cache line to itself, so that the audio thread does not fight the game's for one.
#[derive(Default)]
#[repr(align(64))]
struct Slot {
    state: AtomicU64,
    kind: AtomicUsize,
    object: AtomicPtr<()>,
}

/// Each chunk is twice as long as the one before, so slots never move.
const FIRST_CHUNK: usize = 64;
static CHUNKS: [OnceLock<Box<[Slot]>>; INDEX_BITS as usize] =
    [const { OnceLock::new() }; INDEX_BITS as usize];

/// How many slots have ever been used, and those of them that are free, the longest free first.
static FREE: Mutex<(usize, VecDeque<usize>)> = Mutex::new((0, VecDeque::new()));

/// An index's chunk, and its place there.
fn locate(index: usize) -> (usize, usize) {
    let chunk = (index / FIRST_CHUNK + 1).ilog2() as usize;
    (chunk, index + FIRST_CHUNK - (FIRST_CHUNK << chunk))
}

fn kind<O: Object>() -> usize {
    from_ref(O::name()).addr()
}

/// A slot with no object. It is free again when it is dropped.
pub(super) struct Vacancy {
    index: usize,
    slot: &'static Slot,
}

impl Vacancy {
    pub(super) fn new() -> Result<Self> {
        let (used, free) = &mut *FREE.lock().unwrap_or_else(PoisonError::into_inner);
        let index = free.pop_front().unwrap_or(*used);
        if index == 1 << INDEX_BITS {
            let message = format_args!("more than the limit of {index} objects");
            return Err(fail(SinewFull, message));
        }
        *used = (*used).max(index + 1);
        let (chunk, place) = locate(index);
        let slots = CHUNKS[chunk]
            .get_or_init(|| (0..FIRST_CHUNK << chunk).map(|_| Slot::default()).collect());
        let slot = &slots[place];
        Ok(Self { index, slot })
    }

    /// Gives the handle. The object must stay where it is until the slot is no longer live.
    fn open<O: Object>(&self, object: *mut O) -> *mut O {
        // None is zero, so no handle is null.
        let generation = (self.slot.state.load(Relaxed) >> 32) % (GENERATIONS - 1) + 1;
        self.slot.kind.store(kind::<O>(), Relaxed);
        self.slot.object.store(object.cast(), Relaxed);
        self.slot.state.store(generation << 32 | LIVE, Release);
        without_provenance_mut(((generation as usize) << INDEX_BITS | self.index) << ZERO_BITS)
    }

    /// Keeps an object until it is [`remove`]d.
    pub(super) fn fill<O: Object>(self, object: O) -> *mut O {
        std::mem::ManuallyDrop::new(self).open(Box::into_raw(Box::new(object)))
    }
}

impl Drop for Vacancy {
    fn drop(&mut self) {
        // A leak checker would take the old pointer to be in use.
        self.slot.object.store(std::ptr::null_mut(), Relaxed);
        let (_, free) = &mut *FREE.lock().unwrap_or_else(PoisonError::into_inner);
        free.push_back(self.index);
    }
}

#[cold]
fn refuse<O: Object>(status: SinewStatus, cause: &str) -> Failure {
    fail(status, format_args!("the {} {cause}", O::name()))
}

/// A live object, to be read.
pub(crate) struct Reading<O> {
    index: usize,
    slot: &'static Slot,
    /// What it has added to the state: 1, [`WRITER`], or nothing.
    claim: u64,
    object: *mut O,
}

/// A live object that no other call has. A panic poisons it.
pub(crate) struct Writing<O>(Reading<O>);

/// Says too whether the object is poisoned.
#[inline]
fn lock<O: Object>(handle: *const O, claim: u64) -> Result<(Reading<O>, bool)> {
    if handle.is_null() {
        return Err(null(O::name()));
    }
    let stale = || {
        refuse::<O>(
            SinewStaleId,
            "is destroyed, or is no longer lent, or never was",
        )
    };
    let number = handle.addr().rotate_right(ZERO_BITS);
    let (generation, index) = ((number >> INDEX_BITS) as u64, number % (1 << INDEX_BITS));
    let (chunk, place) = locate(index);
    let slot = &CHUNKS[chunk].get().ok_or_else(stale)?[place];
    let rivals = if claim == WRITER {
        WRITER | READERS
    } else {
        WRITER
    };
    let mut state = slot.state.load(Acquire);
    loop {
        if state >> 32 != generation || state & LIVE == 0 {
            return Err(stale());
        } else if state & rivals != 0 {
            return Err(refuse::<O>(SinewBusy, "is in use by another call"));
        } else if claim == 0 {
            break;
        }
        match (slot.state).compare_exchange_weak(state, state + claim, Acquire, Acquire) {
            Ok(_) => break,
            Err(now) => state = now,
        }
    }
    let held = Reading {
        index,
        slot,
        claim,
        object: slot.object.load(Relaxed).cast(),
    };
    if slot.kind.load(Relaxed) != kind::<O>() {
        return Err(refuse::<O>(SinewInvalid, "is an object of another type"));
    }
    Ok((held, state & POISONED != 0))
}

#[inline]
fn lock_sound<O: Object>(handle: *const O, claim: u64) -> Result<Reading<O>> {
    match lock(handle, claim)? {
        (held, false) => Ok(held),
        (_, true) => Err(refuse::<O>(SinewPanic, "was damaged by an earlier fault")),
    }
}

pub(crate) fn read<O: Object>(handle: *const O) -> Result<Reading<O>> {
    lock_sound(handle, 1)
}

pub(crate) fn write<O: Object>(handle: *mut O) -> Result<Writing<O>> {
    lock_sound(handle, WRITER).map(Writing)
}

/// As [`read`], with no lock for threads to fight over. The object must be one that nothing [`write`]s, the
/// call must run no callback, and the header must have C promise not to destroy it meanwhile.
pub(crate) fn glance<O: Object>(handle: *const O) -> Result<Reading<O>> {
    lock_sound(handle, 0)
}

/// Takes back what [`Vacancy::fill`] was given. Its handle is stale before it is dropped, which may call C.
pub(super) fn remove<O: Object>(handle: *mut O) -> Result<Box<O>> {
    let (held, _) = lock(handle, WRITER)?;
    let (index, slot, object) = (held.index, held.slot, held.object);
    slot.state.fetch_and(!LIVE, Relaxed);
    drop(held);
    drop(Vacancy { index, slot });
    // SAFETY: it is an `O`, and `fill` made it, since no type that is lent can be destroyed. This call held it
    // alone, and no other can find it now.
    Ok(unsafe { Box::from_raw(object) })
}

/// Gives a callback an object that lives only during it. If there is no slot left, that is null.
pub(crate) fn lend<O: Object, R>(inner: O::Inner, callback: impl FnOnce(*mut O) -> R) -> R {
    thread_local!(static SPARE: Cell<Option<Vacancy>> = const { Cell::new(None) });

    struct Loan(&'static Slot);

    impl Drop for Loan {
        fn drop(&mut self) {
            // The callback may have handed it to a thread that is still in a call.
            let state = &self.0.state;
            state.fetch_and(!LIVE, Relaxed);
            while state.load(Acquire) & (WRITER | READERS) != 0 {
                std::thread::yield_now();
            }
        }
    }

    let spare = SPARE.try_with(Cell::take).unwrap_or_default();
    let Ok(vacancy) = spare.map_or_else(Vacancy::new, Ok) else {
        return callback(std::ptr::null_mut());
    };
    let mut object = O::new(inner);
    let result = {
        let _loan = Loan(vacancy.slot);
        callback(vacancy.open(&raw mut object))
    };
    let _ = SPARE.try_with(|spare| spare.set(Some(vacancy)));
    result
}

impl<O> Drop for Reading<O> {
    fn drop(&mut self) {
        if self.claim != 0 {
            self.slot.state.fetch_sub(self.claim, Release);
        }
    }
}

impl<O> Drop for Writing<O> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.slot.state.fetch_or(POISONED, Relaxed);
        }
    }
}

impl<O: Object> Deref for Reading<O> {
    type Target = O::Inner;

    fn deref(&self) -> &O::Inner {
        // SAFETY: it is an `O`. The claim, or C's promise to `glance`, keeps it alive and keeps writers out.
        unsafe { &*self.object }.inner()
    }
}

impl<O: Object> Deref for Writing<O> {
    type Target = O::Inner;

    fn deref(&self) -> &O::Inner {
        &self.0
    }
}

impl<O: Object> DerefMut for Writing<O> {
    fn deref_mut(&mut self) -> &mut O::Inner {
        // SAFETY: it is an `O`, and the claim keeps every other call out.
        unsafe { &mut *self.0.object }.inner_mut()
    }
}
