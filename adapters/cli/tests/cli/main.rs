//! The `sinew` command, run as a user runs it.

mod acoustics;
mod fluid;
mod game;
mod hosting;
mod mix;
mod netsim;
mod path;
mod pictures;
mod replay;
mod rules;
mod run;
mod saving;
mod tour;
mod trace;
mod tree;

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// A square 20 m wide, at a height of zero.
const FLOOR: &str = "v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4\n";

/// An empty folder in which to run the command.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            std::fs::write(folder.path(name), text).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sinew"));
        command.current_dir(&self.0).args(words.split_whitespace());
        command
    }

    /// What a call that succeeds prints. Off a terminal, it writes nothing to standard error.
    #[track_caller]
    fn output(&self, words: &str) -> String {
        let output = self.command(words).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert_eq!(output.status.code(), Some(0));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{words} --json"))).unwrap()
    }

    /// The error of a call that fails with `code`, and writes nothing to standard output.
    #[track_caller]
    fn error(&self, words: &str, code: i32) -> String {
        let output = self.command(words).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            (output.status.code(), output.stdout.len()),
            (Some(code), 0),
            "{words}: {message}"
        );
        message
    }
}

fn ball(position: [f64; 3]) -> Value {
    json!({"position": position, "colliders": [{"shape": {"sphere": {"radius": 0.5}}}]})
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!(
        (value.as_f64().unwrap() - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}
