//! Text as people save it, and as it may safely be shown.

use std::borrow::Cow;
use std::fmt::{self, Write};

/// Displays text from a file with its control characters escaped, so that it can neither break a
/// line of a log nor drive a terminal.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| {
            // Unicode's line separators, and the marks that reorder what follows them.
            let rearranges = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if character.is_control() || rearranges {
                write!(formatter, "{}", character.escape_default())
            } else {
                formatter.write_char(character)
            }
        })
    }
}

/// `bytes` without a byte-order mark, and turned into UTF-8 if the mark says UTF-16.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    let from_utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        let text: String = char::decode_utf16(units)
            .map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect();
        Cow::Owned(text.into_bytes())
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => Cow::Borrowed(rest),
    }
}

/// As much of `text` as an error should quote: its start and its end.
pub(crate) fn excerpt(text: &str, length: usize) -> String {
    if text.len() <= length {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(length / 2)];
    let end = &text[text.ceil_char_boundary(text.len() - length / 2)..];
    format!("{start}...{end}")
}

/// A word or a name from a file, short enough to quote.
pub(crate) fn quote(word: impl AsRef<[u8]>) -> String {
    excerpt(&String::from_utf8_lossy(word.as_ref()), 64)
}
