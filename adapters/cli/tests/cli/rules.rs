//! What holds for every command: exit codes, errors, output files and pipes.

use std::process::Stdio;

use serde_json::json;

use crate::{FLOOR, Folder};

#[test]
fn a_wrong_call_exits_with_2_and_says_why() {
    let folder = Folder::with(&[("floor.obj", FLOOR)]);
    for (words, why) in [
        ("fly", "unrecognized subcommand"),
        ("trace", "<LEVEL>"),
        ("run --ticks -1", "--ticks"),
        ("run --threads 0", "1..=64"),
        ("run --picture floor.obj", "must end in .png"),
        ("run --picture a.png --size 0x9", "from 1 to 4096"),
        ("run --lines", "--picture"),
        ("run --picture a.png --view 0,100", "above the horizon"),
    ] {
        let message = folder.error(words, 2);
        assert!(message.contains(why), "{message}");
    }
    assert_eq!(folder.names(), ["floor.obj"]);
}

#[test]
fn a_bad_file_exits_with_1_names_its_fault_and_leaves_the_old_picture() {
    let flat =
        json!({"bodies": [{"name": "b", "colliders": [{"shape": {"sphere": {"radius": 0}}}]}]});
    let folder = Folder::with(&[
        ("floor.obj", FLOOR),
        ("nan.obj", "v 0 0 0\nv nan 0 0\n"),
        ("wide.obj", "v -1e6 0 0\nv 1e6 0 0\nv 0 0 1\nf 1 2 3"),
        ("flat.json", &flat.to_string()),
        ("typo.json", "{\n\"gravty\": []}"),
        ("rays.json", r#"[{"origin": [0, 0, 0]}]"#),
        ("old.png", "old"),
    ]);
    for (words, why) in [
        ("run missing.obj", "missing.obj: cannot read it"),
        ("trace nan.obj", "nan.obj: line 2: vertex 2 is not finite"),
        ("run wide.obj", "wide.obj: the shape reaches"),
        (
            "run flat.json",
            "flat.json: bodies[0].colliders[0].shape (\"b\"): a sphere's radius",
        ),
        ("run typo.json", "typo.json: line 2, column 8"),
        ("run pile --bodies 5", "pile: --bodies is for a bare level"),
        (
            "trace floor.obj --rays rays.json",
            "rays.json: line 1, column 22, at [0]: missing field",
        ),
    ] {
        let message = folder.error(&format!("{words} --picture old.png --json"), 1);
        assert!(message.starts_with(&format!("error: {why}")), "{message}");
    }
    assert_eq!(std::fs::read(folder.path("old.png")).unwrap(), b"old");
    assert_eq!(folder.names().len(), 7);
}

#[test]
fn no_input_is_overwritten_however_it_is_named() {
    let folder = Folder::with(&[
        ("level.png", FLOOR),
        ("in/a.json", r#"{"level": "../level.png"}"#),
    ]);
    let mut calls = vec![
        "trace level.png --picture in/../level.png",
        "run in/a.json --picture level.png",
    ];
    #[cfg(unix)]
    std::os::unix::fs::symlink("level.png", folder.path("link.png")).unwrap();
    if cfg!(unix) {
        calls.push("trace level.png --picture link.png");
    }
    for words in calls {
        assert!(folder.error(words, 1).contains("it is an input"));
    }
    assert_eq!(
        std::fs::read_to_string(folder.path("level.png")).unwrap(),
        FLOOR
    );
}

#[test]
fn a_picture_that_cannot_be_written_is_refused_before_the_long_work() {
    let folder = Folder::with(&[("taken.png/file", "")]);
    for name in ["missing/a.png", "taken.png"] {
        let message = folder.error(&format!("run pile --ticks 4000000000 --picture {name}"), 1);
        assert!(
            message.starts_with(&format!("error: {name}: cannot write it: ")),
            "{message}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_is_written_again_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let (folder, words) = (Folder::with(&[]), "run pyramid --ticks 1 --save world");
    folder.json(words);
    std::fs::set_permissions(folder.path("world"), PermissionsExt::from_mode(0o600)).unwrap();
    folder.json(words);
    let permissions = folder.path("world").metadata().unwrap().permissions();
    assert_eq!(permissions.mode() & 0o777, 0o600);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::with(&[]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command("run pile --ticks 0 --json");
    let output = command
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn a_users_text_stays_text() {
    let name = "a\"b\n\u{1b}[2J";
    let good = json!({"bodies": [{"name": name}]}).to_string();
    let bad = json!({"bodies": [{"name": name, "mass": -1}]}).to_string();
    let folder = Folder::with(&[("good.json", &good), ("bad.json", &bad)]);
    assert_eq!(folder.json("run good.json")["bodies"][0]["name"], name);
    for text in [
        folder.output("run good.json"),
        folder.error("run bad.json", 1),
    ] {
        assert!(text.contains(r#"a"b\n\u{1b}[2J"#), "{text}");
    }
}

#[test]
fn a_texture_is_spared_and_an_earlier_picture_is_not() {
    let folder = Folder::with(&[("floor.obj", &format!("# stone.png\n{FLOOR}"))]);
    let draw = |name: &str| format!("trace floor.obj --size 8x8 --picture {name}");
    for name in ["floor.png", "stone.png"] {
        folder.output(&draw(name));
        folder.output(&draw(name));
        std::fs::write(folder.path(name), b"\x89PNG of a wall").unwrap();
        assert!(folder.error(&draw(name), 1).contains("texture"));
    }
}
