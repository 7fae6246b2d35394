//! Opaque objects. Each is behind a lock that is never waited for, so that a call which overlaps another,
//! from a callback or a second thread, is an error and not a race.

use std::ptr::null_mut;
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

use super::pointers::{self, Output, name_of};
use super::status::{Failure, Result, SinewStatus, fail, run};

pub(crate) trait Object {
    type Inner;

    fn new(inner: Self::Inner) -> Self;
    fn lock(&self) -> &RwLock<Self::Inner>;
}

/// Makes objects of structs that hold an `RwLock` and nothing else.
macro_rules! objects {
    ($($name:ident $(<$($life:lifetime),+>)?: $inner:ty),+ $(,)?) => {$(
        impl$(<$($life),+>)? crate::boundary::objects::Object for $name$(<$($life),+>)? {
            type Inner = $inner;

            fn new(inner: Self::Inner) -> Self {
                Self(RwLock::new(inner))
            }

            fn lock(&self) -> &RwLock<Self::Inner> {
                &self.0
            }
        }
    )+};
}
pub(crate) use objects;

fn refusal<O, G>(error: &TryLockError<G>) -> Failure {
    let (status, cause) = match error {
        TryLockError::WouldBlock => (SinewStatus::SinewBusy, "is in use by another call"),
        TryLockError::Poisoned(_) => (SinewStatus::SinewPanic, "was damaged by an earlier fault"),
    };
    fail(status, format_args!("the {} {cause}", name_of::<O>()))
}

pub(crate) fn read<'a, O: Object + 'a>(object: *const O) -> Result<RwLockReadGuard<'a, O::Inner>> {
    let locked = pointers::get(object)?.lock().try_read();
    locked.map_err(|error| refusal::<O, _>(&error))
}

pub(crate) fn write<'a, O: Object + 'a>(object: *mut O) -> Result<RwLockWriteGuard<'a, O::Inner>> {
    let locked = pointers::get(object)?.lock().try_write();
    locked.map_err(|error| refusal::<O, _>(&error))
}

/// Where a new object goes. It holds null until there is one.
pub(crate) struct Cradle<O>(Output<*mut O>);

impl<O> Cradle<O> {
    pub(crate) fn new(place: *mut *mut O) -> Result<Self> {
        let place = Output::new(place, 1)?;
        place.set(0, null_mut());
        Ok(Self(place))
    }

    pub(crate) fn fill(self, object: O) {
        self.0.set(0, Box::into_raw(Box::new(object)));
    }
}

pub(crate) fn create<O: Object>(
    place: *mut *mut O,
    make: impl FnOnce() -> Result<O::Inner>,
) -> SinewStatus {
    run(|| {
        Cradle::new(place)?.fill(O::new(make()?));
        Ok(())
    })
}

/// Overwrites the object at `place` from `source`, or makes one there if it holds null.
pub(crate) fn renew<S: Object, O: Object>(
    (source, place): (*const S, *mut *mut O),
    make: impl FnOnce(&S::Inner) -> O::Inner,
    overwrite: impl FnOnce(&S::Inner, &mut O::Inner),
) -> SinewStatus {
    run(|| {
        let (source, old) = (read(source)?, *pointers::get(place)?);
        if old.is_null() {
            Cradle::new(place)?.fill(O::new(make(&source)));
        } else {
            overwrite(&source, &mut *write(old)?);
        }
        Ok(())
    })
}

/// [`renew`], for what is its own snapshot.
pub(crate) fn copy<O: Object<Inner: Clone>>(source: *const O, place: *mut *mut O) -> SinewStatus {
    renew((source, place), Clone::clone, |source, copy| {
        copy.clone_from(source);
    })
}

pub(crate) fn destroy<O: Object>(object: *mut O) -> SinewStatus {
    run(|| {
        if let Some(live) = pointers::optional(object)? {
            if let Err(error @ TryLockError::WouldBlock) = live.lock().try_write() {
                return Err(refusal::<O, _>(&error));
            }
            drop(pointers::reclaim(object));
        }
        Ok(())
    })
}

/// Gives a callback an object that lives only during it.
pub(crate) fn lend<O: Object, R>(inner: O::Inner, callback: impl FnOnce(*mut O) -> R) -> R {
    let mut object = O::new(inner);
    callback(&raw mut object)
}
