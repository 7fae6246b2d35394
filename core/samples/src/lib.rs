//! Scenes that the tests, the benchmarks and the `sinew` command share. They use the public API
//! alone, and come out the same on every target.

#![no_std]

extern crate alloc;

pub mod benchmark;
