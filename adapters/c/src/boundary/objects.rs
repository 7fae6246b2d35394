//! Making, copying and destroying opaque objects.

use std::ptr::null_mut;

use super::handles::{Object, Vacancy, read, remove, write};
use super::pointers::{self, Output};
use super::results::List;
use super::status::{Result, SinewStatus, run};

/// Makes objects of structs that hold one value and nothing else.
macro_rules! objects {
    ($($name:ident $(<$($life:lifetime),+>)?: $inner:ty),+ $(,)?) => {$(
        impl$(<$($life),+>)? crate::boundary::handles::Object for $name$(<$($life),+>)? {
            type Inner = $inner;

            fn name() -> &'static &'static str {
                static NAME: &str = stringify!($name);
                &NAME
            }

            fn new(inner: Self::Inner) -> Self {
                Self(inner)
            }

            fn inner(&self) -> &Self::Inner {
                &self.0
            }

            fn inner_mut(&mut self) -> &mut Self::Inner {
                let Self(inner) = self;
                inner
            }
        }
    )+};
}
pub(crate) use objects;

/// Where a new object goes. It holds null until there is one.
pub(crate) struct Cradle<O>(Output<*mut O>, Vacancy);

impl<O: Object> Cradle<O> {
    pub(crate) fn new(place: *mut *mut O) -> Result<Self> {
        let place = Output::new(place, 1)?;
        place.set(0, null_mut());
        Ok(Self(place, Vacancy::new()?))
    }

    pub(crate) fn fill(self, inner: O::Inner) {
        self.0.set(0, self.1.fill(O::new(inner)));
    }
}

/// Makes all of them or none. The list must have room.
pub(crate) fn create_all<O: Object>(
    list: &mut List<*mut O>,
    inners: impl IntoIterator<Item = O::Inner>,
) -> Result {
    let made = inners.into_iter().map(|inner| Ok((Vacancy::new()?, inner)));
    for (vacancy, inner) in made.collect::<Result<Vec<_>>>()? {
        list.push(vacancy.fill(O::new(inner)));
    }
    Ok(())
}

pub(crate) fn create<O: Object>(
    place: *mut *mut O,
    make: impl FnOnce() -> Result<O::Inner>,
) -> SinewStatus {
    run(|| {
        Cradle::new(place)?.fill(make()?);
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
            Cradle::new(place)?.fill(make(&source));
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
        if !object.is_null() {
            drop(remove(object)?);
        }
        Ok(())
    })
}
