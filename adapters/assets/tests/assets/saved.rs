use serde_json::json;
use sinew_assets::{Error, Opened, SavedRun};

use crate::loader;
use crate::world::build_named;

fn open(bytes: &[u8]) -> Result<SavedRun, Error> {
    match loader(&[("a.json", bytes)]).open("a.json")? {
        Opened::Saved(run) => Ok(*run),
        other => panic!("{other:?}"),
    }
}

fn run() -> SavedRun {
    let (world, contents) = build_named(&json!({"bodies": [{"name": "é\n"}, {}]})).unwrap();
    let bodies = contents.bodies.into_iter().rev().map(|it| (it.id, it.name));
    SavedRun::new(world, bodies.collect(), Some("crane".to_owned()))
}

#[test]
fn a_run_comes_back_with_its_names_and_order_and_a_bare_world_with_none() {
    let run = run();
    let again = open(&run.save().unwrap()).unwrap();
    assert_eq!(
        (again.world.hash(), again.bodies, again.sample),
        (run.world.hash(), run.bodies, run.sample)
    );
    let bare = open(&run.world.save().unwrap()).unwrap();
    assert_eq!(
        (bare.world.hash(), bare.bodies.len()),
        (run.world.hash(), 2)
    );
}

#[test]
fn a_run_that_is_cut_short_damaged_or_too_new_is_refused() {
    let bytes = run().save().unwrap();
    let changed = |at: usize| [&bytes[..at], &[bytes[at] + 1], &bytes[at + 1..]].concat();
    for (bytes, expected) in [
        (bytes[..50].to_vec(), "bytes long, and is 50"),
        (changed(30), "its checksum does not match"),
        (changed(8), "format version 2"),
    ] {
        let message = open(&bytes).unwrap_err().to_string();
        assert!(
            message.starts_with("a.json: ") && message.contains(expected),
            "{message}"
        );
    }
}
