//! The config file. Nothing here opens a port.

use sinew_server::{Config, Protocol};

fn load(text: impl AsRef<[u8]>) -> Result<Config, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("server.toml");
    std::fs::write(&path, text).unwrap();
    let whole = format!("{}: ", path.display());
    Config::load(&path).map_err(|error| error.to_string().strip_prefix(&whole).unwrap().into())
}

#[test]
fn an_empty_file_is_a_server_on_loopback_for_guests() {
    let config = load("").unwrap();
    assert_eq!(config.address().to_string(), "127.0.0.1:7460");
    assert!(config.allows_guests() && config.validate().is_ok());
    assert!(!load("key = \"k\"").unwrap().allows_guests());
}

#[test]
fn the_manuals_example_loads_with_paths_from_its_own_folder() {
    let manual = include_str!("../../../../docs/server.md");
    let example = manual.split("```toml").nth(1).unwrap().split("```").next();
    let config = load(example.unwrap()).unwrap();
    let (key, save) = (config.key.unwrap(), config.save.file.unwrap());
    assert!(key.is_absolute() && key.ends_with("server.key") && key.parent() == save.parent());
    assert!(config.tls.unwrap().key.starts_with("/etc"));
}

#[test]
fn a_file_as_notepad_saves_it_loads() {
    let config = load("\u{feff}# Ours\r\nport = 9\r\ntransports = [\"UDP\"]\r\n").unwrap();
    assert_eq!((config.port, config.transports), (9, vec![Protocol::Udp]));
}

#[test]
fn an_error_names_the_line_or_the_key() {
    for (text, expected) in [
        ("\n\nprot = 1", "line 3: unknown field `prot`"),
        ("[save]\nport = 1", "line 2: unknown field `port`"),
        ("port = 1\nport = 2", "line 2: duplicate key"),
        (
            "port = 70000",
            "line 1: invalid value: integer `70000`, expected a port",
        ),
        ("listen = \"here\"", "line 1: invalid IP address"),
        ("\nkey = \"cut", "line 2: "),
        (
            "transports = [\"tcp\"]",
            "line 1: \"tcp\" is none of udp, quic",
        ),
        ("transports = []", "`transports` is empty"),
        ("[tls]\nkey = \"k\"", "line 1: missing field `certificate`"),
        ("key = \"\"", "a path is empty"),
        ("port = 65534", "`port` must be from 0 to 65533"),
        ("max_players = 0", "`max_players` must be from 1 to 16384"),
        (
            "save.every_seconds = 0",
            "`save.every_seconds` must be from 1",
        ),
        (
            "host = \"https://a.example\"",
            "`host` takes a bare host name",
        ),
        (
            "http.origins = [\"a:80\"]",
            "`http.origins` takes a bare host name",
        ),
        (
            "websocket_url = \"a.example\"",
            "`websocket_url` must be a URL",
        ),
    ] {
        let error = load(text).unwrap_err();
        assert!(error.starts_with(expected), "{text}: {error}");
    }
    assert!(load(b"\xff\xfep\0").unwrap_err().contains("not UTF-8"));
    assert!(load("#".repeat(2 << 20)).unwrap_err().contains("1 MiB"));
}

#[test]
fn a_server_that_others_can_reach_takes_guests_only_if_told_to() {
    for line in [
        "listen = \"192.0.2.1\"",
        "public = \"192.0.2.1\"",
        "http.listen = \"0.0.0.0\"",
        "host = \"game.example\"",
        "http.origins = [\"*\"]",
        "websocket_url = \"wss://game.example/\"",
    ] {
        let error = load(line).unwrap().validate().unwrap_err().to_string();
        assert!(error.starts_with("nobody could join"), "{line}");
        let config = load(format!("{line}\nkey = \"k\"")).unwrap();
        assert!(config.validate().is_ok() && !load(line).unwrap().allows_guests());
        assert!(
            load(format!("{line}\nguests = true"))
                .unwrap()
                .allows_guests()
        );
    }
}

#[test]
fn a_server_on_every_address_must_say_which_is_public() {
    let error = load("listen = \"::\"\nguests = true").unwrap().validate();
    assert!(error.unwrap_err().to_string().contains("set `public`"));
}
