//! What the dedicated server reads itself, and no library does: a key, a list of tokens and a URL's path.

#![no_main]

#[path = "../../adapters/server/src/text.rs"]
mod text;

use std::path::Component;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some(key) = text::key(input) {
        let digits = key.map(|byte| format!("{byte:02x}")).concat();
        assert_eq!(text::tokens(input).concat().to_ascii_lowercase(), digits);
    }

    let tokens = text::tokens(input);
    assert!(tokens.iter().skip(1).all(|it| it.starts_with("sinew1-")));
    assert!(!tokens.concat().contains(char::is_whitespace));

    if let Some(path) = text::relative_path(&String::from_utf8_lossy(input)) {
        for part in path.components() {
            assert!(matches!(part, Component::Normal(name) if name.as_encoded_bytes()[0] != b'.'));
        }
    }
});
