//! Reads keys, lists of tokens and paths. The fuzz target includes this file, so it uses only `std`.

use std::path::PathBuf;

/// The words of a file that is all ASCII, without lines that start with `#`.
fn words(bytes: &[u8]) -> Vec<String> {
    // This undoes byte-order marks and UTF-16, which is what `>` writes in PowerShell.
    let ascii = bytes.iter().filter(|byte| (1..128).contains(*byte));
    let text: String = ascii.map(|&byte| char::from(byte)).collect();
    let lines = (text.split(['\r', '\n'])).filter(|line| !line.trim_start().starts_with('#'));
    (lines.flat_map(str::split_whitespace).map(Into::into)).collect()
}

/// The bytes of exactly 64 hexadecimal digits.
pub fn key(bytes: &[u8]) -> Option<[u8; 32]> {
    let text = words(bytes).concat();
    let (mut digits, mut key) = (text.chars().map(|digit| digit.to_digit(16)), [0; 32]);
    for byte in &mut key {
        *byte = (digits.next()?? << 4 | digits.next()??) as u8;
    }
    digits.next().is_none().then_some(key)
}

/// Parts a list into its tokens, each of which may have been broken over several lines.
pub fn tokens(bytes: &[u8]) -> Vec<String> {
    let mut tokens: Vec<String> = Vec::new();
    for word in words(bytes) {
        match tokens.last_mut() {
            Some(token) if !word.starts_with("sinew1-") => *token += &word,
            _ => tokens.push(word),
        }
    }
    tokens
}

/// What a URL's decoded path names within a folder. Nothing above it or hidden in it has a name.
pub fn relative_path(path: &str) -> Option<PathBuf> {
    // On Windows, a backslash parts folders, and a colon names a drive or a stream.
    let is_odd = |letter: char| letter.is_control() || matches!(letter, '\\' | ':');
    (path.strip_prefix('/')?.split('/'))
        .filter(|part| !part.is_empty())
        .map(|part| (!part.starts_with('.') && !part.contains(is_odd)).then_some(part))
        .collect()
}
