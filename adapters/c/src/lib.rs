//! Sinew for C and C++. `include/sinew.h` is made from this crate, and `docs/c.md` is its manual.
//!
//! The crate has no Rust interface: every function is entered from C. Each turns its arguments into
//! Rust's, makes one call, and turns the result back. `boundary` has the rules that all of them follow.
//!
//! # Changing it
//!
//! A program that was built against one release runs with every later one. So:
//!
//! - No function, field or constant changes or goes. A new variant of an enum goes at its end.
//! - No struct changes its size. A new field takes room from the front of `reserved`. In a definition,
//!   old programs get its default, since the library's own constructor fills it. In any other struct,
//!   zero must mean what the absence of the field did.
//! - When the room is used up, a new struct and new functions stand beside the old ones.
//!
//! `.ci/c` holds the header to `tests/abi.txt`, which only ever gains lines.

#![expect(unsafe_code, reason = "`no_mangle`, and the blocks in `boundary`")]

mod boundary;
mod values;

mod shapes;

mod rays;

mod physics;

mod behavior;

mod nav;

mod fluids;

mod audio;

mod acoustics;

mod link;

mod replicate;

/// What nearly every exported function needs.
mod prelude {
    pub(crate) use std::ffi::{c_char, c_void};
    pub(crate) use std::mem::MaybeUninit;

    pub(crate) use crate::boundary::convert::{FRESH, Reserved, ToC, ToRust};
    pub(crate) use crate::boundary::convert::{choices, ids, mirror, report};
    pub(crate) use crate::boundary::handles::{read, write};
    pub(crate) use crate::boundary::jobs::{SinewJobs, host_jobs};
    pub(crate) use crate::boundary::objects::{create, destroy, objects, renew};
    pub(crate) use crate::boundary::pointers::{Context, get, needed, optional, slice, text};
    pub(crate) use crate::boundary::results::{draw, give, give_id, list, save};
    pub(crate) use crate::boundary::status::{Result, SinewStatus, invalid, run};
    pub(crate) use crate::values::*;
}
