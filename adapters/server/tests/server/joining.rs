//! Guests, keys and tokens, and what the log says of players.

use std::io::Write;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use sinew_link::{ClientState, Grant, Issuer, Reason, Secrets, TokenError};
use sinew_server::{AnyDialer, Key, Mint, Remote, player_name, read_tokens};
use sinew_udp::Clock;

use crate::rig::{Rig, config};

const HOUR: Duration = Duration::from_hours(1);

fn mint(rig: &Rig, game: &str, key: &Key) -> Mint {
    Mint::new(game, key, rig.server.description().transports.udp.unwrap()).unwrap()
}

#[test]
fn guests_play_under_ids_of_their_own_until_the_server_is_full() {
    let mut config = config();
    config.max_players = 2;
    let mut rig = Rig::new(&config);
    rig.join("Ada");
    rig.join("");
    let ids: Vec<_> = rig.server.server().clients().collect();
    assert!(ids.len() == 2 && ids.iter().all(|id| (1 << 52..1 << 53).contains(id)));
    let error = rig.remote().join("").unwrap_err().to_string();
    assert_eq!(error, format!("{}: the server is full", rig.server.url()));
}

#[test]
fn without_guests_only_a_token_of_the_same_key_and_game_joins() {
    let (folder, mut config) = (tempfile::tempdir().unwrap(), config());
    let path = folder.path().join("server.key");
    (config.key, config.guests) = (Some(path.clone()), Some(false));
    let mut rig = Rig::new(&config);
    assert_eq!(rig.ask("POST /join", "", "").status, 403);
    assert!(!rig.remote().describe().unwrap().guests);

    let key = Key::load(&path).unwrap();
    let other = Key::load_or_create(folder.path().join("other.key")).unwrap();
    for (client, game, key) in [(1, "toy", &other), (2, "chess", &key), (3, "toy", &key)] {
        let token = mint(&rig, game, key).mint(client, "Åsa", HOUR).unwrap();
        rig.dial(token, AnyDialer::udp());
    }
    rig.until(|rig| rig.state(2) == ClientState::Connected);
    assert!(rig.metric("dropped_packets_total{cause=\"forged\"}") > 0.0);
    assert!(rig.metric("dropped_packets_total{cause=\"refused\"}") > 0.0);
    rig.server.tick(|tick| {
        assert_eq!(tick.link.clients().collect::<Vec<_>>(), [3]);
        assert_eq!(player_name(&tick.link.peer(3).unwrap()), "Åsa");
    });
}

#[test]
fn a_kept_key_admits_a_token_that_was_issued_from_its_bytes() {
    // A temporary file is private, as a key must be.
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(include_bytes!("kept/server_v1.key"))
        .unwrap();
    let mut config = config();
    config.key = Some(file.path().into());
    let mut rig = Rig::new(&config);

    // The protocol id of the game `toy`, which a backend that mints its own tokens has stored.
    let secrets = Secrets::shared(std::array::from_fn(|at| at as u8), [1; 32]);
    let address = rig.server.description().transports.udp.unwrap();
    let token = Issuer::new(0x04f7_ffd5_a1de_7df8, secrets).issue(
        Clock::new().now(),
        &Grant::new(1),
        &[address],
    );
    rig.dial(token.unwrap(), AnyDialer::udp());
    rig.until(|rig| rig.state(0) == ClientState::Connected);
}

#[test]
fn a_key_is_made_once_and_a_file_that_is_no_key_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("server.key");
    assert!(Key::load(&path).is_err() && !path.exists());
    Key::load_or_create(&path).unwrap();
    let digits = std::fs::read_to_string(&path).unwrap();
    Key::load_or_create(&path).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), digits);

    for text in ["", &digits[1..], &format!("0{digits}"), "port = 1"] {
        std::fs::write(&path, text).unwrap();
        let error = Key::load_or_create(&path).unwrap_err().to_string();
        assert!(error.ends_with("server.key: it is not a key, which is 64 hexadecimal digits"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[cfg(unix)]
#[test]
fn a_key_is_private_and_one_that_is_not_is_refused() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("server.key");
    Key::load_or_create(&path).unwrap();
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    for (mode, is_taken) in [(0o644, false), (0o660, false), (0o440, true)] {
        std::fs::set_permissions(&path, PermissionsExt::from_mode(mode)).unwrap();
        assert_eq!(Key::load(&path).is_ok(), is_taken, "{mode:o}");
    }
}

#[test]
fn a_list_of_tokens_may_be_wrapped_and_in_utf_16() {
    let rig = Rig::new(&config());
    let [a, b] = [(); 2].map(|()| rig.remote().join("").unwrap().to_string());
    let text = format!("\u{feff}# Ada\r\n{}\r\n  {}\r\n\r\n{b}", &a[..72], &a[72..]);
    let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        let tokens = read_tokens(bytes).unwrap();
        assert!(tokens.iter().map(ToString::to_string).eq([&*a, &*b]));
    }
    let cut = format!("{a}\n{}", &b[..807]);
    assert_eq!(
        read_tokens(cut.as_bytes()).unwrap_err(),
        (2, TokenError::Length)
    );
}

#[test]
fn a_server_is_named_by_a_url_or_by_its_host() {
    for (typed, meant) in [
        ("localhost", "http://localhost:7460"),
        ("[::1]:9", "http://[::1]:9"),
        ("http://localhost/game/", "http://localhost:80/game"),
    ] {
        assert_eq!(Remote::new(typed).unwrap().to_string(), meant);
    }
    for typed in [
        "",
        "/join",
        "a b",
        "localhost:70000",
        "ws://localhost",
        "https://localhost",
    ] {
        assert!(Remote::new(typed).is_err(), "{typed}");
    }
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_players_name_stays_text_in_the_log_and_is_in_no_metric() {
    let log = Log::default();
    let writer = log.clone();
    // For the whole process, since `tracing` remembers across threads what nobody listens to.
    (tracing_subscriber::fmt().with_writer(move || writer.clone())).init();
    let mut rig = Rig::new(&config());
    rig.join("Eve\" x=1\nERROR \u{1b}[2J\u{202e}");
    assert!(!rig.get("/metrics").body.contains("Eve"));
    rig.players[0].link.disconnect(7);
    rig.until(|rig| rig.server.server().clients().count() == 0);

    let log = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
    let lines: Vec<_> = log.lines().filter(|line| line.contains("Eve")).collect();
    let name = r#"name="Eve\" x=1\nERROR \u{1b}[2J\u{202e}""#;
    assert!(lines.iter().all(|line| line.contains(name)), "{lines:?}");
    assert!(lines[0].contains("a player joined") && lines[0].contains("transport=\"udp\""));
    assert!(lines[lines.len() - 1].contains(&Reason::Left(7).to_string()));
    assert!(!log.contains("sinew1-"));
}
