//! Results into the caller's memory. That is checked before the call, so that an error changes nothing.

use std::cell::Cell;
use std::thread::LocalKey;

use sinew_math::{Color, DVec3, Lines};

use super::pointers::Output;
use super::status::{Result, SinewStatus, fail, run};
use crate::values::SinewLine;

pub(crate) fn give<T>(place: *mut T, call: impl FnOnce() -> Result<T>) -> SinewStatus {
    run(|| {
        Output::new(place, 1)?.set(0, call()?);
        Ok(())
    })
}

/// As [`give`], for a result that the caller may not want.
pub(crate) fn give_id<T>(place: *mut T, call: impl FnOnce() -> Result<T>) -> SinewStatus {
    run(|| {
        Output::new(place, usize::from(!place.is_null()))?.set(0, call()?);
        Ok(())
    })
}

/// The caller's buffer. It counts what it has no room for too.
pub(crate) struct List<T> {
    items: Output<T>,
    count: usize,
}

impl<T> List<T> {
    pub(crate) fn push(&mut self, item: T) {
        self.items.set(self.count, item);
        self.count += 1;
    }

    pub(crate) fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.push(item);
        }
    }

    pub(crate) fn copy(&mut self, items: &[T])
    where
        T: Copy,
    {
        self.items.copy(self.count, items);
        self.count += items.len();
    }
}

impl Lines for List<SinewLine> {
    fn line(&mut self, from: DVec3, to: DVec3, [red, green, blue]: Color) {
        self.push(SinewLine {
            from: from.into(),
            to: to.into(),
            color: u32::from_be_bytes([0, red, green, blue]),
        });
    }
}

/// The buffer, its capacity, and where the count goes.
pub(crate) type Buffer<T> = (*mut T, usize, *mut usize);

pub(crate) fn list<T>(
    (items, capacity, count): Buffer<T>,
    fill: impl FnOnce(&mut List<T>) -> Result,
) -> SinewStatus {
    run(|| {
        let total = Output::new(count, 1)?;
        total.set(0, 0);
        let mut list = List {
            items: Output::new(items, capacity)?,
            count: 0,
        };
        fill(&mut list)?;
        total.set(0, list.count);
        if list.count > capacity && !items.is_null() {
            let message = format_args!("the buffer has room for {capacity} of {}", list.count);
            return Err(fail(SinewStatus::SinewShortBuffer, message));
        }
        Ok(())
    })
}

pub(crate) fn save(buffer: Buffer<u8>, file: impl FnOnce() -> Result<Vec<u8>>) -> SinewStatus {
    list(buffer, |list| {
        list.copy(&file()?);
        Ok(())
    })
}

/// Text, with the zero that ends it, which is counted.
pub(crate) fn print(
    (text, capacity, size): Buffer<std::ffi::c_char>,
    make: impl FnOnce() -> Result<String>,
) -> SinewStatus {
    list((text.cast::<u8>(), capacity, size), |list| {
        list.copy(make()?.as_bytes());
        list.push(0);
        if list.count > capacity {
            list.items.set(capacity.wrapping_sub(1), 0);
        }
        Ok(())
    })
}

pub(crate) fn draw<O: super::handles::Object<Inner: sinew_math::Draw>>(
    object: *const O,
    buffer: Buffer<SinewLine>,
) -> SinewStatus {
    list(buffer, |lines| {
        sinew_math::Draw::draw(&*super::handles::read(object)?, lines);
        Ok(())
    })
}

/// Lends an empty list that keeps its memory from call to call. A call from a callback gets another.
pub(crate) fn with_scratch<T, R>(
    scratch: &'static LocalKey<Cell<Vec<T>>>,
    work: impl FnOnce(&mut Vec<T>) -> R,
) -> R {
    // A destructor in C++ may make a call after this thread's own values have gone.
    let mut items = scratch.try_with(Cell::take).unwrap_or_default();
    let result = work(&mut items);
    items.clear();
    let _ = scratch.try_with(|kept| kept.set(items));
    result
}
