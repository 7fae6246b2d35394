//! The folder of static files.

use std::fs;

use sinew_server::Config;
use tempfile::TempDir;

use crate::rig::{Rig, config, refusal};
use crate::toy::game;

/// Each file holds its own name. Those in `site` are served.
fn site(names: &[&str]) -> (TempDir, Config) {
    let (folder, mut config) = (tempfile::tempdir().unwrap(), config());
    for name in names {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, name).unwrap();
    }
    config.http.files = Some(folder.path().join("site"));
    (folder, config)
}

#[test]
fn files_are_served_with_the_types_that_browsers_insist_on() {
    let files = [
        ("/", "site/index.html", "text/html; charset=utf-8"),
        ("/a/game.wasm?v=2", "site/a/game.wasm", "application/wasm"),
        ("/a/", "site/a/index.html", "text/html; charset=utf-8"),
        (
            "/my%20%C3%A5.JS",
            "site/my å.JS",
            "text/javascript; charset=utf-8",
        ),
        ("/odd.bin", "site/odd.bin", "application/octet-stream"),
    ];
    let (_folder, config) = site(&files.map(|file| file.1));
    let rig = Rig::new(&config);
    for (path, name, kind) in files {
        let answer = rig.get(path);
        assert_eq!((answer.status, &*answer.body), (200, name));
        assert_eq!(answer.header("content-type"), Some(kind));
    }
    assert_eq!(rig.get("//a?x=1").header("location"), Some("./a/?x=1"));
    let head = rig.ask("HEAD /", "", "");
    assert_eq!(
        (head.header("content-length"), &*head.body),
        (Some("15"), "")
    );
}

#[test]
fn a_long_file_comes_whole_and_again_only_when_it_has_changed() {
    let (folder, config) = site(&["site/long.txt"]);
    let (rig, path) = (Rig::new(&config), folder.path().join("site/long.txt"));
    let known = format!(
        "If-None-Match: {}\r\n",
        rig.get("/long.txt").header("etag").unwrap()
    );
    assert_eq!(rig.ask("GET /long.txt", &known, "").status, 304);
    let text = (0..100_000).map(|it| it.to_string()).collect::<String>();
    fs::write(path, &text).unwrap();
    assert!(rig.ask("GET /long.txt", &known, "").body == text);
}

#[test]
fn nothing_outside_the_folder_or_hidden_in_it_is_served() {
    let (folder, config) = site(&["secret", "site-2/secret", "site/a/page", "site/.git/config"]);
    let secret = folder.path().join("secret");
    #[cfg(unix)]
    for (to, name) in [(&*secret, "site/link"), (folder.path(), "site/up")] {
        std::os::unix::fs::symlink(to, folder.path().join(name)).unwrap();
    }
    let (rig, absolute) = (Rig::new(&config), format!("/{}", secret.display()));
    let outside =
        "/../secret /a/../../secret /%2e%2e/secret /..%2fsecret /..%5csecret /../site-2/secret";
    let others = "/.git/config /%2egit/config /link /up/secret /a/ /a/page%00 /%ff";
    for path in outside
        .split(' ')
        .chain(others.split(' '))
        .chain([&*absolute])
    {
        assert_eq!(rig.get(path).status, 404, "{path}");
    }
    assert_eq!(rig.get("/a/page").status, 200);
}

#[test]
fn a_folder_that_would_give_away_the_key_or_the_save_is_refused() {
    let (folder, config) = site(&["site/index.html"]);
    let inside = Some(folder.path().join("site/new/file"));
    let mut configs = [(); 3].map(|()| config.clone());
    configs[0].key.clone_from(&inside);
    configs[1].save.file.clone_from(&inside);
    configs[2].recording.folder = inside;
    for config in configs {
        assert!(refusal(&config, game()).contains("it is within `http.files`"));
    }
}
