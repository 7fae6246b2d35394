//! Any bytes give an error or a sound level, and the same triangles with Windows line ends.

#![no_main]

use sinew_fuzz::{check_level, loader};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let result = loader(input).level_from_bytes("input.obj", input);
    check_level(&result);
    if let (Ok(level), Ok(text)) = (result, str::from_utf8(input))
        && text.starts_with(['v', '#'])
    {
        let unix = text.replace("\r\n", "\n");
        let windows = format!("\u{feff}{}", unix.replace('\n', "\r\n"));
        let again = loader(input).level_from_bytes("input.obj", windows.as_bytes());
        assert_eq!(again.unwrap(), level);
    }
});
