//! What a C program cannot provoke.

use super::convert::{id_to_c, id_to_rust};
use super::handles::lend;
use super::status::{SINEW_VERSION, sinew_last_error};
use crate::prelude::*;

struct Counter(u32);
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
        panic!("the counter is {}", *other);
    });
    assert_eq!(status, SinewStatus::SinewPanic);
    assert_eq!(last_error(), "a fault in Sinew: the counter is 2");

    assert_eq!(run(|| read(changed).map(drop)), SinewStatus::SinewPanic);
    assert_eq!(last_error(), "the Counter was damaged by an earlier fault");
    assert_eq!(run(|| write(other).map(drop)), SinewStatus::SinewOk);
    assert_eq!([changed, other].map(destroy), [SinewStatus::SinewOk; 2]);
}

#[test]
fn objects_in_many_chunks_stay_apart_and_a_reused_slot_does_not_revive_a_pointer() {
    let make = |number| {
        let mut counter = std::ptr::null_mut::<Counter>();
        create(&raw mut counter, || Ok(number));
        counter
    };
    let old: Vec<_> = (0..1000).map(make).collect();
    assert!(old.iter().all(|it| destroy(*it) == SinewStatus::SinewOk));
    let new: Vec<_> = (0..1000).map(make).collect();
    for (number, (old, new)) in (0..).zip(old.into_iter().zip(new)) {
        assert_eq!(*read(new).unwrap(), number);
        assert_eq!(destroy(old), SinewStatus::SinewStaleId);
        assert_eq!(destroy(new), SinewStatus::SinewOk);
    }
}

#[test]
fn what_is_lent_stays_good_when_its_generation_wraps_and_is_stale_afterward() {
    let mut last = lend(0, |counter: *mut Counter| counter);
    for number in 0..(1 << 20) + 2 {
        last = lend(number, |counter: *mut Counter| {
            assert!(*read(counter).unwrap() == number && counter != last);
            counter
        });
    }
    assert_eq!(run(|| read(last).map(drop)), SinewStatus::SinewStaleId);
}

#[test]
fn threads_that_race_to_change_and_destroy_an_object_lose_no_change() {
    let mut counter = std::ptr::null_mut::<Counter>();
    create(&raw mut counter, || Ok(0));
    let shared = Context::new(counter);
    let add = || {
        let done = std::iter::repeat_with(|| write(*shared.get()).map(|mut it| *it += 1));
        done.flatten().take(20_000).count()
    };
    std::thread::scope(|scope| drop([scope.spawn(add), scope.spawn(add)]));
    assert_eq!(*read(counter).unwrap(), 40_000);

    let end = || {
        let mut statuses = std::iter::repeat_with(|| destroy(*shared.get()));
        statuses.find(|status| *status != SinewStatus::SinewBusy)
    };
    let ends = std::thread::scope(|scope| {
        [scope.spawn(end), scope.spawn(end)].map(|thread| thread.join().unwrap())
    });
    assert!(ends.contains(&Some(SinewStatus::SinewOk)));
    assert!(ends.contains(&Some(SinewStatus::SinewStaleId)));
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
