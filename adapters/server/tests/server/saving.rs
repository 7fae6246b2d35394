//! Saves and recordings.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use sinew_replicate::Recording;
use sinew_server::{Dedicated, Game};
use tempfile::TempDir;

use crate::rig::{Rig, config, refusal, saving_to, wait};
use crate::toy::{Toy, game, heavy_game};

fn place() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world");
    (folder, path)
}

/// Runs so many ticks on a save, and gives the age at which they began.
fn run(path: &Path, ticks: u32) -> u64 {
    let mut server = Dedicated::start(&saving_to(path), game()).unwrap();
    let age = server.server().simulation().age;
    assert_eq!(server.is_restored(), age > 0);
    (0..ticks).for_each(|_| assert!(server.tick(|_| {})));
    server.finish().unwrap();
    age
}

#[test]
fn a_world_goes_on_from_where_it_stopped_and_the_save_before_is_kept() {
    let (folder, path) = place();
    assert_eq!([5, 7, 1].map(|ticks| run(&path, ticks)), [0, 5, 12]);
    fs::copy(folder.path().join("world.previous"), &path).unwrap();
    assert_eq!(run(&path, 1), 12);
}

#[test]
fn a_kept_save_of_version_1_goes_on_from_its_age() {
    let (_folder, path) = place();
    fs::write(&path, include_bytes!("kept/world_v1.save")).unwrap();
    assert_eq!(run(&path, 1), 12);
}

#[test]
fn the_world_is_saved_as_it_runs() {
    let (_folder, path) = place();
    let mut config = saving_to(&path);
    config.save.every_seconds = 1;
    let mut rig = Rig::new(&config);
    rig.until(|rig| rig.metric("saves_total") >= 2.0);
    drop(rig);
    assert!(run(&path, 0) > 0);
}

#[test]
fn a_save_that_cannot_be_used_stops_the_start_and_is_left_as_it_is() {
    let (folder, path) = place();
    assert_eq!([3, 3].map(|ticks| run(&path, ticks)), [0, 3]);
    let (whole, previous) = (
        fs::read(&path).unwrap(),
        folder.path().join("world.previous"),
    );
    let (mut flipped, kept) = (whole.clone(), fs::read(&previous).unwrap());
    flipped[40] ^= 1;
    let chess = Game::new("chess", Toy::default(), b"field").with_saving(|_| Err("no"));
    for (bytes, game, cause) in [
        (&whole[..35], game(), "bytes long, and is 35. Move it away"),
        (&flipped, game(), "world.previous over it"),
        (b"", game(), "this is not a saved server's world"),
        (
            &whole,
            game().with_level_name("moor"),
            "the level \"field\", and not of \"moor\"",
        ),
        (&whole, chess, "the game \"toy\", and not of \"chess\""),
        (
            &whole,
            Game::new("toy", Toy::default(), b"field"),
            "cannot be saved",
        ),
    ] {
        fs::write(&path, bytes).unwrap();
        let error = refusal(&saving_to(&path), game);
        assert!(
            error.starts_with(path.to_str().unwrap()) && error.contains(cause),
            "{error}"
        );
        assert_eq!(fs::read(&path).unwrap(), bytes);
        assert_eq!(fs::read(&previous).unwrap(), kept);
    }
}

#[test]
fn a_state_that_the_game_refuses_is_named_by_its_file() {
    let (_folder, path) = place();
    let empty = Dedicated::start(&saving_to(&path), heavy_game(0)).unwrap();
    empty.finish().unwrap();
    let error = refusal(&saving_to(&path), game());
    assert!(error.contains("world: the simulation refused the saved state"));
}

#[test]
fn two_servers_cannot_share_a_save_and_none_starts_where_it_could_not_write() {
    let (folder, path) = place();
    let _first = Rig::new(&saving_to(&path));
    assert!(refusal(&saving_to(&path), game()).ends_with("another server is using it"));
    let nowhere = saving_to(&folder.path().join("missing/world"));
    assert!(refusal(&nowhere, game()).contains("world: cannot write it"));
}

#[test]
fn a_write_that_fails_is_counted_and_the_game_and_its_last_save_go_on() {
    let (folder, path) = place();
    run(&path, 4);
    let mut rig = Rig::new(&saving_to(&path));
    let obstacle = folder.path().join("world.part");
    fs::create_dir(&obstacle).unwrap();
    rig.server.control().save();
    rig.until(|rig| rig.metric("write_failures_total") > 0.0);
    assert!(rig.is_running && rig.metric("saves_total") == 0.0);
    let error = rig.server.finish().unwrap_err().to_string();
    assert!(error.contains("world: cannot write it"));
    fs::remove_dir(obstacle).unwrap();
    assert_eq!(run(&path, 0), 4);
}

#[test]
fn a_server_killed_while_saving_restarts_from_its_last_whole_save() {
    const NAME: &str = "saving::a_server_killed_while_saving_restarts_from_its_last_whole_save";
    const VARIABLE: &str = "SINEW_TEST_SAVE";
    // The server is this same test, in a process of its own. It saves 8 MiB over and over.
    if let Some(path) = std::env::var_os(VARIABLE) {
        let server = Dedicated::start(&saving_to(path.as_ref()), heavy_game(1 << 20)).unwrap();
        let control = server.control();
        let ended = server.run(|tick| match tick.server.tick() {
            ..10_000 => control.save(),
            _ => control.stop(),
        });
        panic!("it was not killed: {ended:?}");
    }
    let (folder, path) = place();
    let (draft, copy) = (folder.path().join("world.part"), folder.path().join("copy"));
    run(&path, 1);
    // A kill may come a moment too late, and leave no draft. It is then tried again.
    let (mut caught, mut age) = (0, 1);
    for _ in 0..100 {
        let (mut command, before) = (Command::new(std::env::current_exe().unwrap()), age);
        command.args(["--exact", NAME]).env(VARIABLE, &path);
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        let length = |file: &Path| file.metadata().map_or(0, |it| it.len());
        wait(|| length(&path) > 8 << 20 && length(&draft) > 0);
        child.kill().unwrap();
        child.wait().unwrap();
        caught += u32::from(draft.exists());

        fs::copy(&path, &copy).unwrap();
        age = run(&path, 0);
        assert!(age > before && age == run(&copy, 0) && !draft.exists());
        if caught == 3 {
            return;
        }
    }
    panic!("only {caught} kills came during a save");
}

fn replay(path: &Path) -> (u64, Toy, u64) {
    let recording = Recording::load(&fs::read(path).unwrap()).unwrap();
    let replayed = recording.replay(Toy::default(), |_, _| {}).unwrap();
    (recording.ticks(), replayed.simulation, replayed.hash)
}

#[test]
fn each_run_is_recorded_in_a_file_of_its_own_that_replays_to_its_hash() {
    let (folder, path) = place();
    let (mut config, mut age) = (saving_to(&path), 0);
    config.recording.folder = Some(folder.path().join("runs"));
    let summaries = [(); 2].map(|()| {
        let mut rig = Rig::new(&config);
        rig.join("");
        rig.server.finish().unwrap()
    });
    for summary in summaries {
        let (ticks, toy, hash) = replay(&summary.recording.unwrap());
        age += ticks;
        assert_eq!((ticks, hash, toy.age), (summary.ticks, summary.hash, age));
        assert!(toy.tallies.values().any(|&tally| tally > 0));
    }
}

#[test]
fn a_recording_ends_at_its_limit_and_the_game_goes_on() {
    let (folder, mut config) = (tempfile::tempdir().unwrap(), config());
    (config.recording.folder, config.recording.max_megabytes) = (Some(folder.path().into()), 1);
    let mut rig = Rig::new(&config);
    // Each tick has four hashes of four bytes.
    (0..70_000).for_each(|_| rig.step());
    assert_eq!(rig.metric("recording_bytes"), 0.0);
    let summary = rig.server.finish().unwrap();
    assert_eq!(
        (summary.ticks, replay(&summary.recording.unwrap()).0),
        (70_000, 65_536)
    );
}

#[test]
fn a_missing_save_does_not_start_anew_while_the_one_before_is_there() {
    let (folder, path) = place();
    assert_eq!([3, 3].map(|ticks| run(&path, ticks)), [0, 3]);
    fs::remove_file(&path).unwrap();
    assert!(
        Dedicated::start(&saving_to(&path), game())
            .unwrap_err()
            .to_string()
            .contains("it is missing")
    );
    fs::remove_file(folder.path().join("world.previous")).unwrap();
    assert_eq!(run(&path, 1), 0);
}

#[test]
fn a_key_where_a_save_would_write_is_refused_by_any_name() {
    let (folder, path) = place();
    fs::create_dir(folder.path().join("sub")).unwrap();
    for name in ["sub/../world", "world.previous", "./world.part"] {
        let mut config = saving_to(&path);
        config.key = Some(folder.path().join(name));
        assert!(
            Dedicated::start(&config, game())
                .unwrap_err()
                .to_string()
                .contains("the same file"),
            "{name}"
        );
    }
}
