//! Checks, for tests, of the laws that every type that can be saved must keep.
//!
//! 1. Text and binary both round-trip to an equal value, for every variant.
//! 2. A key that a text file omits gets its default.
//! 3. Equal values hash alike, and values of different variants are never equal.
//! 4. What a released version wrote still reads as the same value.
//!
//! Each function panics when its law is broken.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Debug;
use core::hash::{Hash, Hasher};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::StateHasher;

/// A type that can be saved.
pub trait Saved: Serialize + DeserializeOwned + PartialEq + Debug {}

impl<T: Serialize + DeserializeOwned + PartialEq + Debug> Saved for T {}

/// Each value comes back from JSON and from `postcard`, and equals no other.
///
/// Pass one of each variant, with no field at its default, so that one that is left out shows.
#[track_caller]
pub fn check_round_trips<T: Saved>(values: &[T]) {
    for (index, value) in values.iter().enumerate() {
        check_kept_text(
            &serde_json::to_string(value).expect("it can be written as text"),
            value,
        );
        check_kept_bytes(
            &postcard::to_allocvec(value).expect("it can be written as bytes"),
            value,
        );
        assert!(
            !values[..index].contains(value),
            "{value:?} equals an earlier value"
        );
    }
}

/// Without any one key, the text of `value` reads with that key as `default` has it.
///
/// The `required` keys must be refused when they are left out. `value` must differ from `default`
/// in every other key.
#[track_caller]
pub fn check_omitted_keys<T: Saved>(value: &T, default: &T, required: &[&str]) {
    let keys = |value: &T| match serde_json::to_value(value) {
        Ok(Value::Object(keys)) => keys,
        other => panic!("{other:?} is not an object"),
    };
    let (full, default) = (keys(value), keys(default));
    for key in full.keys() {
        let mut rest = full.clone();
        rest.remove(key);
        let read = serde_json::from_value::<T>(Value::Object(rest.clone()));
        if required.contains(&key.as_str()) {
            assert!(read.is_err(), "`{key}` is not required");
            continue;
        }
        assert_ne!(
            full.get(key),
            default.get(key),
            "`{key}` starts at its default"
        );
        rest.extend(default.get(key).map(|value| (key.clone(), value.clone())));
        let read = read.unwrap_or_else(|error| panic!("without `{key}`: {error}"));
        assert_eq!(keys(&read), rest, "without `{key}`");
    }
}

/// Equal values hash alike: each value and its saved copy, and any two of `values` that are equal.
#[track_caller]
pub fn check_hashes<T: Saved + Hash>(values: &[T]) {
    struct Bytes(StateHasher);

    impl Hasher for Bytes {
        fn write(&mut self, bytes: &[u8]) {
            for &byte in bytes {
                self.0.write(byte);
            }
        }

        fn finish(&self) -> u64 {
            self.0.finish()
        }
    }

    let hash = |value: &T| {
        let mut hasher = Bytes(StateHasher::new());
        value.hash(&mut hasher);
        hasher.finish()
    };
    for value in values {
        let bytes = postcard::to_allocvec(value).expect("it can be written as bytes");
        let copy: T = postcard::from_bytes(&bytes).expect("its bytes can be read");
        for equal in values.iter().chain([&copy]).filter(|other| *other == value) {
            assert_eq!(
                hash(equal),
                hash(value),
                "{equal:?} and {value:?} hash apart"
            );
        }
    }
}

/// JSON that a released version took reads as `expected`.
#[track_caller]
pub fn check_kept_text<T: Saved>(text: &str, expected: &T) {
    let read: T = serde_json::from_str(text).expect("its text can be read");
    assert_eq!(read, *expected, "from text");
}

/// `postcard` bytes that a released version wrote read as `expected`, with none left over.
#[track_caller]
pub fn check_kept_bytes<T: Saved>(bytes: &[u8], expected: &T) {
    let (read, rest): (T, _) = postcard::take_from_bytes(bytes).expect("its bytes can be read");
    assert_eq!(read, *expected, "from bytes");
    assert!(rest.is_empty(), "bytes are left over");
}

/// JSON that a released version wrote: an object that has a list of values under each type's name.
#[derive(Debug)]
#[must_use]
pub struct KeptValues(Map<String, Value>);

impl KeptValues {
    /// Reads the object.
    #[track_caller]
    pub fn new(text: &str) -> Self {
        Self(serde_json::from_str(text).expect("it is an object"))
    }

    /// Each value under `name` reads as a `T` that writes all of it again. It may write new keys too.
    #[track_caller]
    pub fn check<T: Serialize + DeserializeOwned>(mut self, name: &str) -> Self {
        let kept = self.0.remove(name).expect("values of this name are kept");
        let read: Vec<T> = serde_json::from_str(&kept.to_string()).expect("they can be read");
        // Through text, so that an `f32` has its own shortest digits.
        let text = serde_json::to_string(&read).expect("they can be written");
        let written = serde_json::from_str(&text).expect("it is JSON");
        assert!(holds(&written, &kept), "{name}: {kept} came back as {text}");
        self
    }

    /// No type was left unchecked.
    #[track_caller]
    pub fn finish(self) {
        assert_eq!(self.0.keys().next(), None, "these were not checked");
    }
}

fn holds(written: &Value, kept: &Value) -> bool {
    match (written, kept) {
        (Value::Object(written), Value::Object(kept)) => {
            (kept.iter()).all(|(key, kept)| written.get(key).is_some_and(|it| holds(it, kept)))
        }
        (Value::Array(written), Value::Array(kept)) => {
            written.len() == kept.len() && written.iter().zip(kept).all(|(a, b)| holds(a, b))
        }
        _ => written == kept,
    }
}
