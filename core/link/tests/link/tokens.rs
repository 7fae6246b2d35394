//! Tokens as bytes and as text.

use sinew_link::{ConnectToken, Grant, Issuer, Secrets, ServerConfig, TokenError};

use crate::rig::{KEY, Rig, START, delay, ms};

fn issuer() -> Issuer {
    Issuer::new(1, Secrets::shared(KEY, [1; 32]))
}

fn token() -> ConnectToken {
    let servers = ["192.0.2.1:40000", "[2001:db8::7]:443"].map(|text| text.parse().unwrap());
    issuer().issue(START, &Grant::new(1), &servers).unwrap()
}

#[test]
fn an_invitation_fits_a_chat_message_and_survives_being_wrapped() {
    let text = token().to_string();
    assert!(text.len() < 2_000);
    let lines: Vec<_> = text
        .as_bytes()
        .chunks(72)
        .map(|line| str::from_utf8(line).unwrap())
        .collect();
    let wrapped = format!("\u{feff}  {}\n", lines.join("\r\n"));
    assert_eq!(
        wrapped.parse::<ConnectToken>().unwrap().to_bytes(),
        token().to_bytes()
    );
    for cut in 0..text.len() {
        assert!(text[..cut].parse::<ConnectToken>().is_err());
    }
    assert_eq!(
        text[..900].parse::<ConnectToken>().unwrap_err(),
        TokenError::Length
    );
    assert_eq!(
        "join me!".parse::<ConnectToken>().unwrap_err(),
        TokenError::Text
    );
}

#[test]
fn a_kept_token_still_admits_its_client_with_its_user_data() {
    let token: ConnectToken = include_str!("kept/token_v1.txt").parse().unwrap();
    assert_eq!(token.lifetime(), ms(90_000));
    let mut rig = Rig::new(ServerConfig::default().with_protocol_id(1), delay(5), 1);
    rig.join_with(token);
    rig.until(600, |rig| rig.server.peer(7).is_some());
    assert_eq!(rig.server.peer(7).unwrap().user_data[..4], *b"Ada\0");
}

#[test]
fn each_fault_in_a_tokens_public_part_is_named() {
    let error = |at: usize, byte: u8| {
        let mut bytes = token().to_bytes();
        bytes[at] = byte;
        ConnectToken::from_bytes(&bytes).unwrap_err()
    };
    assert_eq!(error(11, b'1'), TokenError::Version);
    assert_eq!(error(28, 1), TokenError::Times);
    assert_eq!(
        [error(1089, 0), error(1089, 33), error(1093, 3)],
        [TokenError::Servers; 3]
    );
    assert_eq!(
        ConnectToken::from_bytes(&[0; 5]).unwrap_err(),
        TokenError::Length
    );
}

#[test]
fn a_grant_outside_its_limits_is_refused_and_no_two_tokens_share_a_key() {
    let (mut issuer, grant, server) = (issuer(), Grant::new(1), token().servers()[0]);
    for grant in [
        grant.clone().with_user_data(vec![0; 233]),
        grant.clone().with_timeout(ms(999)),
        grant.clone().with_lifetime(ms(0)),
    ] {
        assert!(issuer.issue(START, &grant, &[server]).is_err());
    }
    assert!(issuer.issue(START, &grant, &[]).is_err());
    assert!(
        issuer
            .issue(START, &grant, &[token().servers()[1]; 32])
            .is_ok()
    );
    let tokens = [(); 2].map(|()| issuer.issue(START, &grant, &[server]).unwrap().to_bytes());
    let keys = tokens.iter().flat_map(|bytes| bytes[1100..1164].chunks(32));
    assert_eq!(keys.collect::<std::collections::BTreeSet<_>>().len(), 4);
    assert!(!format!("{:?}{issuer:?}", token()).contains("9, 9"));
}
