//! JSON, read with errors that say where, and with lists of bounded length.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer};

use crate::text::{excerpt, quote};
use crate::{Cause, Error, MAX_LIST_LENGTH, Place};

pub(crate) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(bytes).map_err(|error| {
        // Following the path costs time, so it waits until there is an error to explain.
        let mut again = serde_json::Deserializer::from_slice(bytes);
        let element = match serde_path_to_error::deserialize::<_, T>(&mut again) {
            Err(error) if error.path().iter().len() > 0 => error.path().to_string(),
            _ => String::new(),
        };
        let (line, column) = (error.line(), error.column());
        let message = error.to_string();
        let place = format!(" at line {line} column {column}");
        let message = message.strip_suffix(&place).unwrap_or(&message);
        let cause = unknown_name(message).unwrap_or_else(|| {
            let message = excerpt(message, 200);
            Cause::Malformed(if error.is_data() {
                message
                    .replace("expected f32", "expected a number")
                    .replace("expected f64", "expected a number")
            } else {
                format!(
                    "invalid JSON: {}",
                    usual_slip(bytes, line, column).unwrap_or(&message)
                )
            })
        });
        cause.at(Place::Json {
            line,
            column: column.max(1),
            // The path ends in `?` where the next key could not be read.
            element: excerpt(element.trim_end_matches(['?', '.']), 120),
        })
    })
}

/// Names what people and scripts often put in JSON, where serde says only "expected value".
fn usual_slip(bytes: &[u8], line: usize, column: usize) -> Option<&'static str> {
    let line = bytes
        .split(|&byte| byte == b'\n')
        .nth(line.checked_sub(1)?)?;
    match line.get(column.checked_sub(1)?..)? {
        [b'N', b'a', b'N', ..] | [b'I' | b'i', b'n', b'f', ..] => Some("a number must be finite"),
        [b'/' | b'#', ..] => Some("comments are not allowed"),
        [b'\'', ..] => Some("strings need double quotes"),
        _ => None,
    }
}

/// Turns serde's "unknown field `a`, expected one of `b`, `c`" into a suggestion.
fn unknown_name(message: &str) -> Option<Cause> {
    let rest = message
        .strip_prefix("unknown field `")
        .or_else(|| message.strip_prefix("unknown variant `"))?;
    // From the right, as the user's part may hold anything.
    let (name, known) = rest.rsplit_once("`, expected ")?;
    let name = quote(name);
    let lower = name.to_lowercase();
    // Both measures together: one sees slips of the hand, and one sees "pos" in "position".
    let likeness = |known: &str| {
        strsim::normalized_damerau_levenshtein(&lower, known) + strsim::jaro_winkler(&lower, known)
    };
    let nearest = (known.split('`').skip(1).step_by(2))
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?
        .to_owned();
    Some(Cause::UnknownName { name, nearest })
}

/// For `deserialize_with`: a list that stops at the limit, as `{},` may become hundreds of bytes.
pub(crate) fn bounded<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    struct List<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> de::Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a list")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut entries: A) -> Result<Vec<T>, A::Error> {
            let mut list = Vec::new();
            while let Some(entry) = entries.next_element()? {
                if list.len() == MAX_LIST_LENGTH {
                    let cause = Cause::over_limit("entries in a list", MAX_LIST_LENGTH);
                    return Err(de::Error::custom(cause));
                }
                list.push(entry);
            }
            Ok(list)
        }
    }

    deserializer.deserialize_seq(List(PhantomData))
}

/// For `deserialize_with`: a vector, with an error that says how long it should be.
pub(crate) fn numbers<'de, D: Deserializer<'de>, T: Deserialize<'de>, const N: usize>(
    deserializer: D,
) -> Result<[T; N], D::Error> {
    bounded(deserializer)?.try_into().map_err(|list: Vec<T>| {
        de::Error::custom(format_args!("expected {N} numbers, found {}", list.len()))
    })
}

/// For `serialize_with`: the counterpart of [`numbers`], for formats that tell arrays from lists.
pub(crate) fn as_list<S: serde::Serializer, T: serde::Serialize, const N: usize>(
    numbers: &[T; N],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(numbers)
}

/// For `with`: [`numbers`] and [`as_list`].
pub(crate) mod vector {
    pub(crate) use super::{as_list as serialize, numbers as deserialize};
}
