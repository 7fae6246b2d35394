use sinew_behavior::Status::{Failure, Running, Success};
use sinew_behavior::nodes::*;
use sinew_behavior::{Agents, Definition, MAX_RESTARTS, Tree, Value};

use crate::{Rig, Stage, leaf, registry, say, slow};

#[test]
fn a_child_that_is_repeated_three_times_is_entered_and_exited_three_times_and_leaves_no_listener() {
    Rig::new(repeat(3, leaf("a"))).expect(Success, "+a a -a +a a -a +a a -a");

    let attempt = || sequence([wait_for_event("go"), leaf("a")]);
    for (root, results) in [
        (repeat(3, attempt()), [Success, Success, Success]),
        (repeat_until_success(attempt()), [Failure, Failure, Success]),
        (repeat_until_failure(attempt()), [Success, Success, Failure]),
    ] {
        let mut rig = Rig::new(root);
        rig.expect(Running, "");
        for (result, status) in results.into_iter().zip([Running, Running, Success]) {
            assert_eq!(rig.agents.send(1, "go"), 1);
            rig.give("a", result);
            rig.expect(status, "+a a -a");
        }
        assert_eq!(
            (rig.agents.listener_count(), rig.agents.send(1, "go")),
            (0, 0)
        );
    }
}

#[test]
fn counts_run_out_and_a_failure_ends_a_repeat() {
    Rig::new(repeat(0, say("a"))).expect(Success, "");
    Rig::new(repeat(3, invert(say("a")))).expect(Failure, "a");
    Rig::new(repeat_until_success(invert(say("a"))).with("count", 2)).expect(Failure, "a a");
    let mut rig = Rig::new(repeat(key("times"), say("a")));
    rig.expect(Failure, "");
    rig.set("times", 2);
    rig.expect(Success, "a a");
}

#[test]
fn an_endless_repeat_of_an_instant_child_is_still_endless_after_saving_and_each_tick_returns() {
    let definition = Definition::new(forever(say("a")));
    let text = serde_json::to_string(&definition).unwrap();
    let binary = Definition::load(&definition.save().unwrap()).unwrap();
    for definition in [serde_json::from_str(&text).unwrap(), binary] {
        let mut rig = Rig::new(definition);
        for _ in 0..50 {
            rig.expect(Running, "a");
            rig.reload();
        }
    }
}

#[test]
fn nested_loops_of_instant_leaves_stop_at_the_limit_and_go_on_in_the_next_tick() {
    let mut rig = Rig::new((0..20).fold(say("a"), |child, _| repeat(i64::MAX, child)));
    assert_eq!(
        (rig.tick(), rig.stage.log.len()),
        (Running, MAX_RESTARTS as usize + 1)
    );
    let mut rig = Rig::new(repeat(2500, say("a")));
    assert_eq!((&*rig.ticks(3), rig.stage.log.len()), ("RRS", 2500));
    assert_eq!(Rig::new(forever(delay(1e-8))).ticks(2), "RR");
}

#[test]
fn a_delay_ends_in_the_tick_that_reaches_it_at_any_rate_and_delays_in_a_row_do_not_drift() {
    for rate in 1..=240_u16 {
        let mut rig = Rig::new(repeat(30, delay(0.1)));
        let mut tick = || {
            rig.agents
                .tick(rig.agent, &mut rig.stage, 1.0 / f32::from(rate))
                .unwrap()
        };
        assert_eq!(
            (1..1000).find(|_| tick() == Success),
            Some(3 * rate),
            "{rate} Hz"
        );
    }
    assert_eq!(Rig::new(parallel([delay(0.5), delay(0.5)])).ticks(2), "RS");
    assert_eq!(
        Rig::new(sequence([parallel([delay(0.5), delay(0.25)]), delay(0.5)])).ticks(4),
        "RRRS"
    );
}

#[test]
fn a_timeout_aborts_a_child_that_is_late_however_long_the_tick() {
    let mut rig = Rig::new(timeout(0.5, slow("a", 9)));
    assert_eq!((&*rig.ticks(2), &*rig.log()), ("RF", "+a a a !a"));
    for (wait, expected) in [(0.1, Success), (0.15, Success), (0.2, Failure)] {
        assert_eq!(Rig::new(timeout(0.15, delay(wait))).tick(), expected);
    }
}

#[test]
fn a_cooldown_follows_a_success_or_an_abort_and_not_a_failure() {
    assert_eq!(Rig::new(cooldown(1.0, succeed())).ticks(9), "SFFFSFFFS");
    let mut rig = Rig::new(cooldown(0.5, slow("a", 2)));
    rig.tick();
    rig.abort();
    assert_eq!(rig.ticks(3), "FFR");
    let mut rig = Rig::new(cooldown(1.0, invert(say("a"))));
    assert_eq!((&*rig.ticks(2), &*rig.log()), ("FF", "a a"));
}

#[test]
fn results_are_inverted_forced_or_remembered() {
    let flags = [
        invert(succeed()),
        invert(fail()),
        force_success(fail()),
        force_failure(succeed()),
    ];
    assert_eq!(
        flags.map(|node| Rig::new(node).tick()),
        [Failure, Success, Success, Failure]
    );
    let mut rig = Rig::new(once(invert(slow("a", 2))));
    assert_eq!((&*rig.ticks(4), &*rig.log()), ("RFFF", "+a a a -a"));
}

#[test]
fn a_target_survives_saving_and_each_entity_that_waits_on_itself_listens_on_itself() {
    let mut rig = Rig::new(wait_for_event("died").with("target", Value::Entity(7)));
    rig.tick();
    rig.reload();
    assert_eq!(
        (
            rig.agents.send(1, "died"),
            rig.agents.send(7, "born"),
            rig.tick()
        ),
        (0, 0, Running)
    );
    assert_eq!(rig.agents.send(7, "died"), 1);
    rig.reload();
    assert_eq!(rig.tick(), Success);

    let definition = Definition::new(wait_for_event("poke"));
    let tree = Tree::new(definition.clone(), &registry()).unwrap();
    let (mut agents, mut stage) = (Agents::new(), Stage::default());
    let ids = [10, 20].map(|entity| agents.add(&tree, entity).unwrap());
    for (entity, expected) in [
        (0, [Running, Running]),
        (20, [Running, Success]),
        (10, [Success, Running]),
    ] {
        agents.send(entity, "poke");
        assert_eq!(
            ids.map(|id| agents.tick(id, &mut stage, 0.1).unwrap()),
            expected
        );
    }
    assert_eq!(*tree.definition(), definition);
}

#[test]
fn one_agent_s_event_reaches_all_that_wait_for_it_and_the_host() {
    let mut rig = Rig::new(send_event("alarm").with("target", key("base")));
    rig.set("base", Value::Entity(99));
    let listen = wait_for_event("alarm").with("target", 99);
    let waiter = Tree::new(listen, &registry()).unwrap();
    let mut waiters = Vec::new();
    for entity in 100..400 {
        waiters.push(rig.agents.add(&waiter, entity).unwrap());
        rig.agents
            .tick(waiters[waiters.len() - 1], &mut rig.stage, 0.1)
            .unwrap();
    }
    for gone in waiters.drain(100..200) {
        rig.agents.remove(gone, &mut rig.stage).unwrap();
    }
    rig.agents.tick_all(&mut rig.stage, 0.1).unwrap();
    assert!(
        waiters
            .iter()
            .all(|&id| rig.agents.status(id) == Ok(Some(Success)))
    );
    let sent: Vec<_> = rig
        .agents
        .sent()
        .map(|event| (event.sender, event.entity, event.name))
        .collect();
    assert_eq!(sent, [(rig.agent, 99, "alarm")]);
}

#[test]
fn a_change_of_its_key_aborts_a_branch_and_the_same_value_again_does_not() {
    let mut rig = Rig::new(abort_on_change(
        "target",
        parallel([slow("a", 9), delay(9.0)]),
    ));
    rig.set("target", Value::Entity(3));
    rig.expect(Running, "+a a");
    rig.set("target", Value::Entity(3));
    rig.expect(Running, "a");
    rig.set("target", Value::Entity(4));
    rig.expect(Failure, "!a");
}

#[test]
fn a_waiting_agent_does_not_enter_its_tree_until_something_is_due() {
    let mut nodes = registry();
    nodes.context("spy", |stage, _| stage.log.push("visit".into()));
    let wait = parallel_until(
        Require::One,
        Require::One,
        [wait_for_event("go"), delay(100.0)],
    );
    let deep = (0..50).fold(wait, |child, _| {
        reactive_selector([
            check("hurt"),
            timeout(500.0, repeat(1, guard("!dead", child))),
        ])
    });
    for wake in 0..3 {
        let mut rig = Rig::with(override_context("spy", deep.clone()), &nodes);
        assert_eq!((rig.ticks(399), &*rig.log()), ("R".repeat(399), "visit"));
        let mut other = Rig::with(override_context("spy", deep.clone()), &nodes);
        other.ticks(10);
        match wake {
            0 => other = rig,
            1 => assert_eq!(other.agents.send(1, "go"), 1),
            _ => other.set("hurt", true),
        }
        assert_eq!(other.tick(), Success);
    }
}

#[test]
fn a_key_that_is_removed_or_hidden_and_written_again_counts_as_written() {
    let mut rig = Rig::new(sequence([if_written("order"), unset("order")]));
    for _ in 0..3 {
        rig.set("order", "attack");
        assert_eq!(rig.ticks(1), "S");
        rig.reload();
    }

    let mut rig = Rig::new(if_written("order"));
    let squad = rig.agents.add_board().unwrap();
    let mut board = rig.agents.board_mut(squad).unwrap();
    board.set("order", "hold").unwrap();
    let mut board = rig.agents.board_mut(rig.agent).unwrap();
    board.lay_on(Some(squad)).unwrap();
    assert_eq!(rig.ticks(2), "SF");
    let mut board = rig.agents.board_mut(rig.agent).unwrap();
    board.set_here("order", "flee").unwrap();
    assert_eq!(rig.ticks(2), "SF");
}

#[test]
fn the_sign_of_a_zero_is_no_change_that_aborts_a_branch() {
    let watched = abort_on_change("speed", abort_on_change("velocity", delay(9.0)));
    let mut rig = Rig::new(watched);
    for zero in [0.0, -0.0] {
        rig.set("speed", zero);
        rig.set("velocity", [1.0, zero, 0.0]);
        assert_eq!(rig.ticks(1), "R");
    }
}
