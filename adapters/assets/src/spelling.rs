//! Finds what a name that is not known may have meant.

use crate::Cause;
use crate::text::quote;

/// The error for a `name` that is none of the `known` names of a `kind` of thing.
pub(crate) fn unknown<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Cause {
    let name = quote(name);
    let lower = name.to_lowercase();
    // Both measures together: one sees slips of the hand, and one sees "pos" in "position".
    let scored = known.into_iter().map(quote).map(|known| {
        let other = known.to_lowercase();
        let likeness = strsim::normalized_damerau_levenshtein(&lower, &other)
            + strsim::jaro_winkler(&lower, &other);
        (likeness, known)
    });
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, nearest)) => Cause::UnknownName { name, nearest },
        None => Cause::Malformed(format!("there is no {kind} `{name}`, nor any other")),
    }
}

/// Whether `word` is `known` but for its case, its separators or one slip of the hand.
pub(crate) fn is_slip(word: &str, known: &str) -> bool {
    if word.len().abs_diff(known.len()) > 1 {
        return false;
    }
    let word = word.to_lowercase().replace([' ', '-'], "_");
    // Short words are one slip away from too many others.
    strsim::damerau_levenshtein(&word, known) <= usize::from(known.len() > 5)
}

/// A name, and the number that Blender puts after it to tell copies apart: `("ice", ".001")`.
pub(crate) fn split_copy_number(name: &str) -> (&str, &str) {
    match name.rsplit_once('.') {
        Some((stem, digits)) if digits.len() >= 3 && digits.bytes().all(|b| b.is_ascii_digit()) => {
            name.split_at(stem.len())
        }
        _ => (name, ""),
    }
}
