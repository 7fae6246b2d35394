//! What a C program cannot provoke.

use super::convert::{id_to_c, id_to_rust};
use super::status::{SINEW_VERSION, sinew_last_error};
use crate::prelude::*;

struct Counter(RwLock<u32>);
objects!(Counter: u32);

fn last_error() -> &'static str {
    text(sinew_last_error()).unwrap()
}

#[test]
fn a_panic_is_a_status_and_poisons_only_what_it_was_changing() {
    let [mut changed, mut other] = [std::ptr::null_mut::<Counter>(); 2];
    create(&raw mut changed, || Ok(1));
    create(&raw mut other, || Ok(2));

    let status = run(|| {
        let (_changed, other) = (write(changed)?, read(other)?);
        panic!("the counter is {other}");
    });
    assert_eq!(status, SinewStatus::SinewPanic);
    assert_eq!(last_error(), "a fault in Sinew: the counter is 2");

    assert_eq!(run(|| read(changed).map(drop)), SinewStatus::SinewPanic);
    assert_eq!(last_error(), "the Counter was damaged by an earlier fault");
    assert_eq!(run(|| write(other).map(drop)), SinewStatus::SinewOk);
    assert_eq!([changed, other].map(destroy), [SinewStatus::SinewOk; 2]);
}

#[test]
fn a_long_message_is_cut_between_characters_and_a_zero_does_not_end_one() {
    invalid("é".repeat(5_000));
    assert_eq!(last_error(), "é".repeat(511));
    invalid("a\0b");
    assert_eq!(last_error(), "a b");
}

#[test]
fn ids_come_back_as_they_went_and_zero_is_none_that_an_arena_gives() {
    for (index, generation) in [(0_u64, 0_u64), (7, 3), (4_194_303, 0xffff_ffff)] {
        let bits = id_to_c(index << 32 | generation);
        assert_eq!(bits, generation << 32 | (index + 1));
        assert_eq!(id_to_rust(bits), index << 32 | generation);
    }
    assert_eq!(id_to_rust(0) >> 32, u64::from(u32::MAX));
}

#[test]
fn the_headers_version_is_the_crates() {
    let parts = env!("CARGO_PKG_VERSION").split('.');
    let version = parts.fold(0, |sum, part| sum * 1000 + part.parse::<u32>().unwrap());
    assert_eq!(SINEW_VERSION, version);
}
