//! What the transports read themselves, before a library does: PEM, a hash, SDP and QUIC's header.

#![no_main]

#[path = "../../adapters/quic/src/header.rs"]
mod header;
#[path = "../../adapters/web/src/hex.rs"]
mod hex;
#[path = "../../adapters/webrtc/src/sdp.rs"]
mod sdp;
#[path = "../../adapters/tls/src/text.rs"]
mod text;

use header::Addressee;

fn pem(input: &[u8]) {
    let tidy = text::tidy(input);
    assert!(tidy.is_ascii() && tidy.len() <= 2 * input.len());
    for line in tidy.lines() {
        assert!(line == line.trim() && line.rfind("-----BEGIN ").unwrap_or(0) == 0);
    }
    let wide = input.iter().flat_map(|&byte| [byte, 0]);
    let wide: Vec<_> = [0xff, 0xfe].into_iter().chain(wide).collect();
    assert_eq!(text::tidy(&wide), tidy);
}

fn hash(input: &str) {
    let is_plain = input.len() == 64 && input.bytes().all(|it| it.is_ascii_hexdigit());
    assert_eq!(hex::bytes(input), text::hash(input).filter(|_| is_plain));
    if let Some(hash) = text::hash(input) {
        let mut digits = input.rsplit('=').next().unwrap().to_ascii_lowercase();
        digits.retain(|it| it.is_ascii_alphanumeric());
        assert_eq!(digits, hash.map(|byte| format!("{byte:02x}")).concat());
    }
}

fn offer(input: &str) {
    if let Ok((rest, candidates)) = sdp::split(input) {
        assert!(rest.starts_with("v=0\r\n") && !rest.contains("\na=candidate:"));
        assert!(rest.matches("\nm=").count() == 1 && rest.contains("\nm=application "));
        assert!(candidates.iter().all(|it| it.starts_with("candidate:")));
    }
}

fn datagram(input: &[u8]) {
    match header::addressee(input, 8) {
        Some(Addressee::Listener) => assert!(input.len() >= 1_200 && input[0] & 0xb0 == 0x80),
        Some(Addressee::Connection(id)) if input[0] < 0x80 => assert_eq!(id, &input[1..9]),
        Some(Addressee::Connection(id)) => assert_eq!(id, &input[6..14]),
        None => assert!(input.len() < 9 || input[0] >= 0x80),
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    pem(input);
    hash(&text);
    offer(&text);
    datagram(input);
    datagram(&[input, &[0; 1_200]].concat());
});
