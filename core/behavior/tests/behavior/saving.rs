use sinew_behavior::Status::{Running, Success};
use sinew_behavior::nodes::*;
use sinew_behavior::{Agents, Definition, Error, Registry, Tree};
use sinew_math::Random;
use sinew_state::{FileError, FileFormat};

use crate::definitions::every_kind;
use crate::{Rig, Stage, registry, slow};

const AGENTS: &[u8] = include_bytes!("kept/agents-1.bin");
const TREE: &[u8] = include_bytes!("kept/tree-1.bin");

fn everything() -> Definition {
    Definition::new(parallel(every_kind())).with_subtree("part", guard("inner == 3", slow("b", 3)))
}

/// What the kept file was saved from: every kind of node in mid-action, with an event on its way.
fn in_mid_action() -> Rig {
    let mut rig = Rig::new(everything());
    let shared = rig.agents.add_board().unwrap();
    rig.agents
        .board_mut(shared)
        .unwrap()
        .set("gold", 3)
        .unwrap();
    rig.agents
        .board_mut(rig.agent)
        .unwrap()
        .lay_on(Some(shared))
        .unwrap();
    rig.set("name", "Ogre");
    assert_eq!((rig.tick(), rig.agents.send(1, "go")), (Running, 2));
    rig.log();
    rig
}

#[test]
fn the_bytes_of_version_one_go_on_as_if_they_had_never_been_saved() {
    assert_eq!(Definition::load(TREE), Ok(everything()));
    let (mut fresh, mut loaded) = (in_mid_action(), in_mid_action());
    loaded.agents = Agents::load(AGENTS, &registry()).unwrap();
    assert_eq!(loaded.get("name"), Some("Ogre"));
    for expected in [Running, Success] {
        assert_eq!(loaded.agents.hash(), fresh.agents.hash());
        assert_eq!(
            (loaded.tick(), loaded.log()),
            (expected, {
                fresh.tick();
                fresh.log()
            })
        );
    }
}

#[test]
fn a_file_is_refused_if_it_is_damaged_or_its_nodes_have_changed() {
    let load =
        |bytes: &[u8], registry: &Registry<Stage>| Agents::load(bytes, registry).unwrap_err();
    assert!(matches!(
        load(TREE, &registry()),
        Error::File(FileError::Kind(_))
    ));
    assert!(matches!(
        load(&AGENTS[..99], &registry()),
        Error::File(FileError::Length { .. })
    ));
    assert!(
        load(AGENTS, &Registry::new())
            .to_string()
            .ends_with("there is no registered node `leaf`")
    );
    let mut changed = registry();
    changed.stateful("leaf", |_: &mut u16, _, _| Success);
    assert_eq!(
        load(AGENTS, &changed),
        Error::StateChanged("parallel".into())
    );
}

#[test]
fn a_file_with_any_state_changed_is_refused_or_runs_and_leaves_no_listener() {
    let format = FileFormat::new("set of agents", *b"SINEWAGT", 1);
    let payload = format.open(AGENTS).unwrap().1;
    let mut nodes = Registry::<()>::new();
    nodes
        .stateful("leaf", |_: &mut u32, (), _| Running)
        .action("say", |(), _| Success);
    let (mut random, mut loads) = (Random::new(3), 0);
    for _ in 0..4000 {
        let mut bytes = payload.to_vec();
        for _ in 0..3 {
            // The trees come first, and the state last.
            let from_end = 1 + random.below(250) as usize;
            bytes[payload.len() - from_end] = random.below(128) as u8;
        }
        let Ok(mut agents) = Agents::load(&format.wrap(&bytes), &nodes) else {
            continue;
        };
        (0..3).for_each(|_| agents.tick_all(&mut (), 0.25).unwrap());
        let ids: Vec<_> = agents.iter().collect();
        for (id, _) in ids {
            agents.remove(id, &mut ()).unwrap();
        }
        assert_eq!(agents.listener_count(), 0);
        loads += 1;
    }
    assert!(loads > 200, "{loads}");
}

#[test]
fn the_hash_follows_live_values_and_not_their_history() {
    let tree = Tree::new(delay(1.0), &Registry::<()>::new()).unwrap();
    let build = |keys: [&str; 3], seconds, value| {
        let mut agents = Agents::new();
        let agent = agents.add(&tree, 1).unwrap();
        let mut board = agents.board_mut(agent).unwrap();
        for key in keys {
            board.set(key, value).unwrap();
        }
        board.remove(keys[0]);
        agents.tick(agent, &mut (), seconds).unwrap();
        agents.hash()
    };
    let hash = build(["x", "a", "b"], 0.5, "v");
    assert_eq!(hash, build(["y", "b", "a"], 0.5, "v"));
    for other in [
        build(["x", "a", "c"], 0.5, "v"),
        build(["x", "a", "b"], 0.6, "v"),
        build(["x", "a", "b"], 0.5, "w"),
    ] {
        assert_ne!(hash, other);
    }
}
