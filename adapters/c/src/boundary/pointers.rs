//! Every use of a pointer to C's memory. A pointer to an object is no address: it goes to `handles`.
//!
//! These functions have safe signatures on one condition, which the rest of the crate keeps: a pointer
//! that is given to them is one that C gave to the running call, with the count that C gave for it,
//! and what they lend is not kept after that call. The header has C promise that such a pointer is null
//! or good for its type and count. Null, misalignment and impossible counts are checked here.

use std::any::type_name;
use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;

use super::status::{Failure, Result, SinewStatus, fail, invalid};

/// A type's name, as the header has it.
pub(crate) fn name_of<T>() -> &'static str {
    let name = type_name::<T>().split('<').next().unwrap_or_default();
    match name.rsplit("::").next().unwrap_or_default() {
        "f32" => "float",
        "f64" => "double",
        "u8" => "uint8_t",
        "u16" => "uint16_t",
        "u32" => "uint32_t",
        "u64" => "uint64_t",
        "usize" => "size_t",
        name => name,
    }
}

pub(super) fn null(name: &str) -> Failure {
    let message = format_args!("a pointer to {name} is null");
    fail(SinewStatus::SinewNullPointer, message)
}

/// A callback that may not be left out.
pub(crate) fn needed<F>(callback: Option<F>, name: &str) -> Result<F> {
    callback.ok_or_else(|| null(name))
}

/// Refuses what cannot be `count` values.
pub(crate) fn check<T>(pointer: *const T, count: usize) -> Result {
    let name = name_of::<T>;
    if pointer.is_null() {
        Err(null(name()))
    } else if !pointer.is_aligned() {
        Err(invalid(format_args!(
            "a pointer to {} is misaligned",
            name()
        )))
    } else if count.saturating_mul(size_of::<T>()) > isize::MAX.cast_unsigned() {
        Err(invalid(format_args!("no array has {count} of {}", name())))
    } else {
        Ok(())
    }
}

pub(crate) fn get<'a, T>(pointer: *const T) -> Result<&'a T> {
    check(pointer, 1)?;
    // SAFETY: it is aligned and not null, and C keeps it good during the call.
    Ok(unsafe { &*pointer })
}

pub(crate) fn optional<'a, T>(pointer: *const T) -> Result<Option<&'a T>> {
    (!pointer.is_null()).then(|| get(pointer)).transpose()
}

/// With a count of zero, any pointer will do.
pub(crate) fn slice<'a, T>(pointer: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer, count)?;
    // SAFETY: as in `get`, and C gave the count with the pointer.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// A buffer that is to be overwritten. It is cleared first, since C may not have initialised it.
pub(crate) fn zeroed<'a, T: bytemuck::Zeroable>(
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(pointer, count)?;
    // SAFETY: as in `slice`; C lends it to this call alone, and zeros are a `T`.
    unsafe {
        pointer.write_bytes(0, count);
        Ok(std::slice::from_raw_parts_mut(pointer, count))
    }
}

pub(crate) fn text<'a>(pointer: *const c_char) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(null("text"));
    }
    // SAFETY: it is not null, and C's text ends in a zero.
    utf8(unsafe { CStr::from_ptr(pointer) }.to_bytes())
}

pub(crate) fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|error| invalid(format_args!("a text is not UTF-8: {error}")))
}

/// Where results go. It makes no reference, so C may give the same memory as an argument too.
pub(crate) struct Output<T> {
    start: *mut T,
    capacity: usize,
}

impl<T> Output<T> {
    pub(crate) fn new(start: *mut T, capacity: usize) -> Result<Self> {
        if capacity > 0 {
            check(start, capacity)?;
        }
        Ok(Self { start, capacity })
    }

    /// Does nothing beyond the capacity.
    pub(crate) fn set(&self, index: usize, value: T) {
        if index < self.capacity {
            // SAFETY: `new` checked the pointer, and C gave room for `capacity` values.
            unsafe { self.start.add(index).write(value) };
        }
    }

    /// Writes as many as there is room for.
    pub(crate) fn copy(&self, index: usize, values: &[T])
    where
        T: Copy,
    {
        let count = values.len().min(self.capacity.saturating_sub(index));
        if count > 0 {
            // SAFETY: as in `set`, and `count` values lie within both.
            unsafe { self.start.add(index).copy_from(values.as_ptr(), count) };
        }
    }
}

/// Takes back a task's argument, which is not null.
pub(crate) fn reclaim<T>(pointer: *mut T) -> T {
    // SAFETY: C gets them only from `Box::into_raw`, and gives each back once.
    *unsafe { Box::from_raw(pointer) }
}

/// The number that C gave for an enum, which may be no variant's.
pub(crate) fn number_of<T: Copy>(raw: MaybeUninit<T>) -> u32 {
    const { assert!(size_of::<T>() == size_of::<u32>()) };
    // SAFETY: it is as large as a `u32`, and C or `MaybeUninit::new` has set all of it.
    unsafe { raw.as_ptr().cast::<u32>().read_unaligned() }
}

/// A pointer of the host's, which is only ever handed back to it.
#[derive(Clone, Copy)]
pub(crate) struct Context<T = *mut c_void>(T);

impl<T> Context<T> {
    /// `callbacks` holds nothing but functions, and the pointer that they are to be given.
    pub(crate) fn new(callbacks: T) -> Self {
        Self(callbacks)
    }

    pub(crate) fn get(&self) -> &T {
        &self.0
    }
}

// SAFETY: Rust never reads through it, and the header says on which threads each callback is called.
unsafe impl<T> Send for Context<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Context<T> {}
