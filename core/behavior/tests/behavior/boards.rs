use sinew_behavior::Status::{Failure, Running, Success};
use sinew_behavior::nodes::*;
use sinew_behavior::{
    Agents, BoardId, Definition, Error, Key, MAX_KEYS, MAX_LAYERS, Registry, Tree, Value,
};
use sinew_math::{DVec3, Random, Vec3};

use crate::{Rig, registry};

fn listing(agents: &Agents<()>, board: BoardId) -> Vec<(&str, Value<'_>)> {
    let mut entries: Vec<_> = agents.board(board).unwrap().iter().collect();
    entries.sort_by_key(|entry| entry.0);
    entries
}

#[test]
fn listing_saving_and_copying_show_a_number_and_a_string_alike() {
    let mut agents = Agents::<()>::new();
    let [board, copy] = [(); 2].map(|()| agents.add_board().unwrap());
    let mut writer = agents.board_mut(board).unwrap();
    writer.set("gold", 5).unwrap();
    writer.set("name", "Ogre").unwrap();
    agents.board_mut(copy).unwrap().copy_from(board).unwrap();
    let loaded = Agents::load(&agents.save().unwrap(), &Registry::new()).unwrap();
    for (agents, board) in [(&agents, board), (&agents, copy), (&loaded, board)] {
        assert_eq!(
            listing(agents, board),
            [("gold", 5.into()), ("name", "Ogre".into())]
        );
    }
}

#[test]
fn a_stack_finds_the_nearest_layer_first_and_writes_where_it_finds() {
    let mut agents = Agents::<()>::new();
    let [top, middle, bottom] = [(); 3].map(|()| agents.add_board().unwrap());
    for (board, under, keys) in [
        (bottom, None, "abc"),
        (middle, Some(bottom), "ab"),
        (top, Some(middle), "a"),
    ] {
        let mut writer = agents.board_mut(board).unwrap();
        writer.lay_on(under).unwrap();
        for key in keys.split_inclusive(|_| true) {
            writer.set_here(key, keys).unwrap();
        }
    }
    assert_eq!(
        listing(&agents, top),
        [("a", "a".into()), ("b", "ab".into()), ("c", "abc".into())]
    );
    let mut writer = agents.board_mut(top).unwrap();
    writer.set("c", 1).unwrap();
    writer.set("d", 2).unwrap();
    assert!(writer.remove("a") && !writer.remove("e"));
    assert_eq!(agents.board(top).unwrap().get("a"), Some("ab"));
    assert_eq!(
        listing(&agents, bottom),
        [("a", "abc".into()), ("b", "abc".into()), ("c", 1.into())]
    );

    assert_eq!(
        agents.board_mut(bottom).unwrap().lay_on(Some(top)),
        Err(Error::LayerCycle)
    );
    agents.remove_board(middle).unwrap();
    assert_eq!(
        (listing(&agents, top), agents.board(top).unwrap().under()),
        (vec![("d", 2.into())], None)
    );
    assert!(matches!(agents.board(middle), Err(Error::Handle(_))));
}

#[test]
fn every_change_is_notified_an_increment_and_a_tree_s_own_too() {
    let mut rig = Rig::new(sequence([
        script("hits += 1"),
        set("mood", "sore"),
        unset("hits"),
    ]));
    let mut board = rig.agents.board_mut(rig.agent).unwrap();
    board.set("unwatched", 0).unwrap();
    board.watch(true);
    board.set("hits", 1).unwrap();
    board.set("hits", 1).unwrap();
    board.increment("hits", 2).unwrap();
    rig.tick();
    let changes: Vec<_> = rig
        .agents
        .drain_changes()
        .map(|change| (change.key, change.old, change.new))
        .collect();
    let number = |value: i32| Some(Value::from(value));
    assert_eq!(
        changes,
        [
            ("hits", None, number(1)),
            ("hits", number(1), number(3)),
            ("hits", number(3), number(4)),
            ("mood", None, Some("sore".into())),
            ("hits", number(4), None),
        ]
    );
    assert_eq!(rig.agents.drain_changes().count(), 0);
}

#[test]
fn values_keep_their_types_and_bad_ones_change_nothing() {
    const SPOT: Key = Key::new("spot");
    let mut agents = Agents::<()>::new();
    let id = agents.add_board().unwrap();
    let mut board = agents.board_mut(id).unwrap();
    board.set(SPOT, DVec3::X).unwrap();
    board.set("big", i64::MAX).unwrap();
    board.increment("half", 0.5).unwrap();
    let hash = agents.hash();
    let mut board = agents.board_mut(id).unwrap();
    assert_eq!(board.set("spot", f64::NAN), Err(Error::NotFinite));
    assert_eq!(
        board.set("new", [0.0, f64::INFINITY, 0.0]),
        Err(Error::NotFinite)
    );
    assert_eq!(board.increment("spot", 1), Err(Error::NotANumber));
    assert_eq!(board.increment("big", 1), Err(Error::NotANumber));
    assert!(matches!(
        board.set("long", "x".repeat(5000)),
        Err(Error::OverLimit(_))
    ));
    assert_eq!(agents.hash(), hash);
    let board = agents.board(id).unwrap();
    assert_eq!(
        (board.get("spot"), board.get::<f64>(SPOT)),
        (Some(DVec3::X), None)
    );
    assert_eq!(
        (board.get("half"), board.get::<i64>("half")),
        (Some(0.5), None)
    );
}

#[test]
fn boards_agree_with_plain_maps_through_random_writes() {
    let (mut agents, mut random) = (Agents::<()>::new(), Random::new(1));
    let mut boards = [(); 4].map(|()| {
        (
            agents.add_board().unwrap(),
            std::collections::BTreeMap::new(),
        )
    });
    for step in 0..4000 {
        let (id, plain) = &mut boards[random.below(4) as usize];
        let key = format!("key {}", random.below(60));
        match random.below(100) {
            0 => {
                agents.remove_board(*id).unwrap();
                *id = agents.add_board().unwrap();
                plain.clear();
            }
            1..30 => assert_eq!(
                agents.board_mut(*id).unwrap().remove(&*key),
                plain.remove(&key).is_some()
            ),
            _ => {
                agents.board_mut(*id).unwrap().set(&*key, step).unwrap();
                plain.insert(key, Value::from(step));
            }
        }
        assert!(
            listing(&agents, *id)
                .into_iter()
                .eq(plain.iter().map(|(key, value)| (&**key, value.clone())))
        );
    }
}

#[test]
fn keys_and_layers_stop_at_their_limits() {
    let mut agents = Agents::<()>::new();
    let mut under = agents.add_board().unwrap();
    let mut board = agents.board_mut(under).unwrap();
    assert_eq!(
        (0..100_000).find(|key: &i32| board.set(&*key.to_string(), 0).is_err()),
        MAX_KEYS.try_into().ok()
    );
    let height = (1..100).find(|_| {
        let new = agents.add_board().unwrap();
        agents
            .board_mut(new)
            .unwrap()
            .lay_on(Some(std::mem::replace(&mut under, new)))
            .is_err()
    });
    assert_eq!(height, Some(MAX_LAYERS));
}

#[test]
fn agents_that_share_a_board_see_each_other_s_writes_and_its_removal() {
    let mut rig = Rig::new(guard("calm", delay(100.0)));
    let scout = rig
        .agents
        .add(&Tree::new(set("calm", false), &registry()).unwrap(), 2)
        .unwrap();
    let squad = rig.agents.add_board().unwrap();
    rig.agents
        .board_mut(squad)
        .unwrap()
        .set("calm", true)
        .unwrap();
    for agent in [rig.agent, scout] {
        rig.agents
            .board_mut(agent)
            .unwrap()
            .lay_on(Some(squad))
            .unwrap();
    }
    assert_eq!(rig.ticks(3), "RRR");
    rig.agents.tick(scout, &mut rig.stage, 0.1).unwrap();
    assert_eq!(rig.tick(), Failure);
    rig.set("calm", true);
    assert_eq!([rig.tick(), rig.tick()], [Running; 2]);
    rig.agents.remove_board(squad).unwrap();
    assert_eq!(rig.tick(), Failure);
    let own = rig.agents.board(scout).unwrap().id();
    assert_eq!(rig.agents.remove_board(own), Err(Error::OwnedBoard));
}

#[test]
fn a_leaf_three_subtrees_down_sees_a_key_that_is_passed_through() {
    let mut nodes = registry();
    nodes.action("read", |stage, call| {
        stage.log.push(format!("{:?}", call.get::<i64>("goal")));
        call.set("answer", 42).into()
    });
    let renamed = |name| {
        subtree(name)
            .with("_isolated", true)
            .with("goal", key("goal"))
    };
    for (call, log, answer) in [
        (subtree as fn(&'static str) -> _, "Some(7)", Some(42)),
        (renamed, "Some(7)", None),
        (|name| subtree(name).with("_isolated", true), "None", None),
        (|name| subtree(name).with("goal", 3), "Some(3)", Some(42)),
    ] {
        let definition = Definition::new(sequence([set("goal", 7), call("a")]))
            .with_subtree("a", call("b"))
            .with_subtree("b", call("c"))
            .with_subtree("c", action("read"));
        let mut rig = Rig::with(definition, &nodes);
        rig.expect(Success, log);
        assert_eq!(rig.get::<i64>("answer"), answer);
    }
}

#[test]
fn each_use_of_a_subtree_has_its_own_private_keys_and_can_reach_the_root_s() {
    let count = script("_runs := (_runs ? _runs : 0) + 1; out := _runs; @total += 1");
    let call = |out| {
        subtree("count")
            .with("_isolated", true)
            .with("out", key(out))
    };
    let definition =
        Definition::new(sequence([repeat(3, call("a")), call("b")])).with_subtree("count", count);
    let mut rig = Rig::new(definition);
    rig.set("total", 0);
    assert_eq!(rig.tick(), Success);
    assert_eq!(
        ["a", "b", "total", "_runs"].map(|key| rig.get::<i64>(key)),
        [Some(3), Some(1), Some(4), None]
    );
}

#[test]
fn what_was_set_reads_back_as_its_type_and_a_number_that_does_not_fit_as_nothing() {
    let mut rig = Rig::new(succeed());
    rig.set("debt", -3_i32);
    rig.set("ammo", 6_u32);
    rig.set("home", Vec3::Y);
    rig.set("name", String::from("Ogre"));
    assert_eq!(
        (rig.get("debt"), rig.get("ammo")),
        (Some(-3_i32), Some(6_u32))
    );
    assert_eq!(
        (rig.get("home"), rig.get("name")),
        (Some(Vec3::Y), Some(String::from("Ogre")))
    );
    assert_eq!(rig.get::<u32>("debt"), None);
    rig.set("far", 1e300);
    assert_eq!(rig.get::<f32>("far"), None);
}
