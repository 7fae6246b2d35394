//! `sinew serve`, `sinew token` and `sinew join`, on ports that the system chooses.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::{FLOOR, Folder};

/// A server, which is killed if its test fails.
struct Serving {
    child: Child,
    report: Value,
    log: std::io::Lines<BufReader<std::process::ChildStderr>>,
}

impl Serving {
    fn start(folder: &Folder, words: &str) -> Self {
        let mut command = folder.command(&format!("serve --port 0 --json --log-json {words}"));
        let command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
        Self {
            log: BufReader::new(child.stderr.take().unwrap()).lines(),
            child,
            report: serde_json::from_str(&line.unwrap().unwrap()).unwrap(),
        }
    }

    fn get(&self, key: &str) -> &str {
        self.report[key].as_str().unwrap()
    }

    /// Waits for the next line of its log that has this message.
    fn logged(&mut self, message: &str) -> Value {
        let mut lines = (self.log.by_ref()).map(|it| serde_json::from_str(&it.unwrap()).unwrap());
        let found = lines.find(|line: &Value| line["message"] == message);
        found.expect(message)
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[cfg(unix)]
#[test]
fn bots_play_until_sigterm_has_drained_the_server_and_the_world_and_the_recording_last() {
    let config = "drain_seconds = 3600\nsave.file = \"world\"\nrecording.folder = \"runs\"";
    let folder = Folder::with(&[("server.toml", config)]);
    let mut server = Serving::start(&folder, "--config server.toml");
    let url = server.get("url").to_owned();
    assert!(url.starts_with("http://127.0.0.1:") && server.report["restored"] == false);
    assert_eq!(server.get("join"), format!("sinew join {url} --bots 4"));
    let mut stayer = folder.command(&format!("join {url} --json"));
    let stayer = stayer.stdout(Stdio::piped()).spawn().unwrap();
    server.logged("a player joined");

    let played = folder.json(&format!("join {url} --bots 3 --seconds 1"));
    let bots = played["bots"].as_array().unwrap();
    assert!(bots.len() == 3 && played["stopped"] == false);
    assert!(bots.iter().all(|bot| bot["entities"].as_u64() > Some(3)));

    let pid = server.child.id();
    let terminate = || {
        let mut kill = std::process::Command::new("sh");
        assert!(
            kill.args(["-c", &format!("kill {pid}")])
                .status()
                .unwrap()
                .success()
        );
    };
    terminate();
    server.logged("draining");
    assert!(
        folder
            .error(&format!("join {url}"), 1)
            .ends_with("the server is shutting down\n")
    );
    terminate();
    let stopped = server.logged("stopped");
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
    let stayed: Value = serde_json::from_slice(&stayer.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(stayed["stopped"], true);

    let replayed = folder.json(&format!(
        "replay {}",
        stopped["recording"].as_str().unwrap()
    ));
    assert_eq!(
        (&replayed["ticks"], &replayed["hash"]),
        (&stopped["ticks"], &stopped["hash"])
    );
    let mut again = Serving::start(&folder, "--config server.toml --ticks 5");
    assert!(again.report["restored"] == true && again.logged("stopped")["ticks"] == 5);
}

/// It fails if the village, its name or the game's components change with no migration.
#[test]
fn a_kept_save_of_the_village_is_resumed() {
    let folder = Folder::with(&[]);
    let kept = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/cli/kept/village_v1.save"
    );
    std::fs::copy(kept, folder.path("world")).unwrap();
    let mut server = Serving::start(&folder, "--save world --ticks 5");
    assert_eq!(server.report["restored"], true);
    assert_eq!(server.logged("stopped")["ticks"], 5);
}

#[test]
fn without_guests_bots_join_with_minted_tokens_on_the_same_level() {
    let folder = Folder::with(&[("floor.obj", FLOOR)]);
    let mut server = Serving::start(&folder, "floor.obj --guests=false --key key");
    let (url, address) = (server.get("url").to_owned(), server.get("address"));
    let (mint, join) = (
        format!("token --key key --address {address}"),
        format!("join {url} --level floor.obj"),
    );
    assert_eq!(
        server.get("join"),
        format!("sinew {mint} | sinew {join} --token -")
    );
    assert!(folder.error(&join, 1).contains("takes no guests"));
    assert!(folder.error(&format!("join {url}"), 1).contains("--level"));

    let tokens = folder.output(&format!("{mint} --client 41 --count 2 --name Ada"));
    std::fs::write(folder.path("tokens"), tokens).unwrap();
    let error = folder.error(&format!("{join} --token tokens --bots 3"), 1);
    assert_eq!(
        error,
        "error: tokens: each bot needs a token, and it holds 2\n"
    );
    let played = folder.json("join --level floor.obj --token tokens --seconds 0");
    assert!(played["bots"][0]["client"] == 41 && played["bots"][1]["client"] == 42);
    assert_eq!(server.logged("a player joined")["name"], "Ada");

    let minted = folder.json(&mint);
    std::fs::write(
        folder.path("tokens"),
        minted["tokens"][0]["token"].as_str().unwrap(),
    )
    .unwrap();
    assert!(
        folder
            .error("join --token tokens", 1)
            .contains("another level")
    );
}

#[test]
fn a_bad_file_or_call_is_refused_and_nothing_is_lost() {
    let folder = Folder::with(&[("bad.toml", "\nprot = 1"), ("notes", "mine")]);
    for (words, code, expected) in [
        (
            "serve --port 0 --config bad.toml",
            1,
            "bad.toml: line 2: unknown field `prot`",
        ),
        (
            "serve --port 0 --save notes",
            1,
            "notes: this is not a saved server's world",
        ),
        ("serve --port 0 --key notes", 1, "notes: it is not a key"),
        ("serve --port 0 --guests=false", 1, "nobody could join"),
        ("serve --port 0 --transports tcp", 2, "none of udp, quic"),
        ("serve --port 0 --key new --save new", 1, "the same file"),
        ("token --key missing", 1, "missing: cannot read it"),
        ("token", 2, "--key"),
        ("join --token notes", 1, "notes: token 1: an invitation is"),
        ("join ftp://localhost", 2, "is not a server's address"),
    ] {
        let error = folder.error(words, code);
        assert!(error.contains(expected), "{words}: {error}");
    }
    assert_eq!(std::fs::read(folder.path("notes")).unwrap(), b"mine");
    #[cfg(not(feature = "tls"))]
    for words in [
        "serve --port 0 --transports udp,quic",
        "join --transport quic",
    ] {
        let expected = "error: quic is not in this build: build it with `--features tls`\n";
        assert_eq!(folder.error(words, 1), expected);
    }
}
