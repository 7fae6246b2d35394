use sinew_behavior::nodes::*;
use sinew_behavior::{
    Definition, Error, Kind, MAX_DEPTH, Node, Param, Problem, Status, Tree, Value,
};
use sinew_state::laws::{check_hashes, check_kept_text, check_omitted_keys, check_round_trips};

use crate::{Rig, refusal, registry, say, slow};

/// One of each kind of node.
pub fn every_kind() -> Vec<Node> {
    let a = || slow("a", 2);
    let graph = state_graph([
        (state("one")
            .on_entry(say("in"))
            .on_exit(say("out"))
            .with_body(a()))
        .with_transition(Transition::to("two").on_event("go").when(succeed())),
        state("two")
            .with_body(delay(0.5))
            .with_transition(Transition::to("end").on_success()),
        state("end").ending(Status::Success),
    ]);
    vec![
        sequence([a(), a()]).named("named"),
        sequence([a(), a()]).with("remember", true),
        selector([fail(), a()]).with("yield", true),
        reactive_sequence([succeed(), a()]),
        reactive_selector([fail(), a()]),
        parallel_until(
            Require::Count(2),
            Require::All,
            [succeed(), a(), delay(9.0)],
        ),
        weighted_random([(1, a()), (2, delay(0.5))]),
        utility([(2, fail()), (1, a())]),
        switch(key("gold"), [(3, a())], fail()),
        conditional(a(), a()),
        conditional(succeed(), a()).with("reactive", true),
        filter([succeed()], [a()]),
        invert(force_failure(force_success(a()))),
        timeout(1.0, a()),
        repeat(2, selector([cooldown(9.0, succeed()), a()])),
        repeat_until_success(a()),
        repeat_until_failure(invert(a())),
        for_each("1;2", "item", succeed()),
        once(a()),
        wait_for_event("go").with("target", Value::Entity(1)),
        send_event("hello"),
        subtree("part").with("inner", key("gold")),
        guard("gold > 1", a()),
        abort_on_change("gold", a()),
        if_written("gold").with_children([a()]),
        check("gold"),
        script("sum := gold + 0.5"),
        set("spot", [1.0, 2.0, 3.0]),
        unset("nothing"),
        after(a()).with("end", "done := true"),
        graph,
    ]
}

#[test]
fn every_kind_of_node_and_value_round_trips_in_text_and_binary() {
    check_round_trips(&every_kind());
    let values = [
        Value::from(true),
        1.into(),
        1.0.into(),
        [1.0; 3].into(),
        Value::Entity(1),
        "1".into(),
    ];
    check_round_trips(&values);
    check_round_trips(
        &values
            .map(Param::from)
            .into_iter()
            .chain([key("1")])
            .collect::<Vec<_>>(),
    );
    let reserved = action("sequence")
        .with("type", 1)
        .with("name", "x")
        .with("other", 2)
        .named("y");
    check_round_trips(&[reserved, action("sequence"), sequence([])]);
    let statuses = [Status::Success, Status::Failure, Status::Running];
    check_round_trips(&statuses);
    check_hashes(&statuses);
    let bare = Definition::new(sequence(every_kind()));
    let full = bare.clone().with_subtree("part", fail());
    check_omitted_keys(&full, &bare, &["root"]);
    assert_eq!(Definition::load(&full.save().unwrap()), Ok(full));
}

#[test]
fn json_reads_as_it_is_documented() {
    let text = r#"{"root": {"type": "sequence", "name": "main", "children": [
        {"call": "walk", "speed": 2, "to": {"key": "goal"}},
        {"type": "wait_for_event", "event": "bell", "target": {"entity": 4}}
    ]}}"#;
    let walk = action("walk").with("speed", 2).with("to", key("goal"));
    let root = sequence([
        walk,
        wait_for_event("bell").with("target", Value::Entity(4)),
    ]);
    check_kept_text(text, &Definition::new(root.named("main")));
    for (text, expected) in [
        (r#"{"children": []}"#, "needs a `type` or a `call`"),
        (
            r#"{"type": "fail", "call": "x"}"#,
            "one `type` or one `call`",
        ),
        (
            r#"{"type": "delay", "seconds": 1, "seconds": 2}"#,
            "duplicate key `seconds`",
        ),
        (r#"{"call": "x", "at": [1, 2]}"#, "3 numbers"),
        (r#"{"call": "x", "at": null}"#, "expected a parameter"),
    ] {
        let message = serde_json::from_str::<Node>(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn an_error_names_the_node_and_the_cause() {
    for (node, expected) in [
        (action("sya"), "sya[1]: there is no registered node `sya`"),
        (
            Node::new(Kind::Invert),
            "invert[1]: it has 0 children, and takes exactly 1",
        ),
        (Node::new(Kind::Delay), "delay[1]: `seconds` must be given"),
        (
            delay(f64::NAN),
            "delay[1]: `seconds` must be a key, or a number from 0",
        ),
        (delay(-1.0), "`seconds` must be"),
        (
            delay(1.0).with("second", 1),
            "there is no parameter `second`",
        ),
        (repeat(1.5, fail()), "`count` must be"),
        (
            say("a").with("speed", f64::INFINITY),
            "say[1]: a value is not finite",
        ),
        (
            parallel_until(Require::Count(2), Require::One, [fail()]),
            "`success` must be",
        ),
        (
            utility([("greed", fail())]),
            "utility[1]/option[0]: there is no scorer `greed`",
        ),
        (subtree("absent"), "there is no subtree `absent`"),
        (Node::new(Kind::Body), "it belongs in a `state`"),
    ] {
        let message = refusal(selector([sequence([succeed(), node]).named("main")]));
        assert!(
            message.starts_with("node selector/sequence \"main\"[0]/")
                && message.contains(expected),
            "{message}"
        );
    }
    let Err(Error::Node { line, problem, .. }) = Tree::new(action("x").at_line(7), &registry())
    else {
        panic!("it was built");
    };
    assert!(
        line == Some(7)
            && matches!(*problem, Problem::Unknown { known, .. } if known == ["leaf", "say"])
    );
}

#[test]
fn a_cycle_of_subtrees_is_refused_and_so_is_a_tree_that_doubles_at_each_level() {
    let cycle = Definition::new(subtree("a"))
        .with_subtree("a", invert(subtree("b")))
        .with_subtree("b", subtree("a"));
    assert_eq!(
        refusal(cycle),
        "node subtree `a`/invert[0]/subtree `b`[0]/subtree `a`[0]: the subtree `a` contains itself: that is a cycle"
    );
    let doubling = (1..60).fold(
        Definition::new(subtree("59")).with_subtree("0", fail()),
        |definition, level| {
            let half = subtree(&(level - 1).to_string());
            definition.with_subtree(level.to_string(), sequence([half.clone(), half]))
        },
    );
    assert!(refusal(doubling).ends_with("more than the limit of 65536 nodes"));
}

#[test]
fn the_deepest_tree_runs_and_saves_on_a_small_stack_and_a_deeper_one_is_refused() {
    let nest = |depth| (1..depth).fold(slow("a", 9).named("last"), |child, _| parallel([child]));
    let run = move || {
        let mut rig = Rig::new(nest(MAX_DEPTH));
        rig.tick();
        rig.reload();
        rig.abort();
        rig.log()
    };
    let thread = std::thread::Builder::new().stack_size(512 << 10).spawn(run);
    assert_eq!(thread.unwrap().join().unwrap(), "+a a !a");
    let message = refusal(nest(MAX_DEPTH + 1));
    assert!(
        message.starts_with("node .../parallel[0]/")
            && message.contains("\"last\"[0]: more than the limit of 256")
    );
    assert!(Definition::new(nest(100_000)).save().is_err());
    assert!(
        refusal(Definition::new(fail()).with_subtree("unused", nest(100_000))).contains("too deep")
    );
}
