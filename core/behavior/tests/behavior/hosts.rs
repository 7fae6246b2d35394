//! The host's own nodes, contexts and calls.

use std::ops::RangeInclusive;

use sinew_behavior::Status::{Failure, Running, Success};
use sinew_behavior::nodes::*;
use sinew_behavior::{
    Agents, Call, Children, Composite, Error, Host, Leaf, Outcome, Registry, Status, Tree,
};

use crate::{Rig, Stage, leaf, refusal, registry, slow};

/// A context that borrows, and is made anew for each tick.
struct Frame<'a> {
    log: &'a mut Vec<String>,
    body: &'a str,
}

struct Game;

impl Host for Game {
    type Context<'a> = Frame<'a>;
}

struct Walk;

impl Leaf<Game> for Walk {
    type State = ();

    fn enter(&self, (): &mut (), frame: &mut Frame<'_>, _: &mut Call<'_>) {
        frame.log.push(format!("enter {}", frame.body));
    }

    fn tick(&self, (): &mut (), frame: &mut Frame<'_>, _: &mut Call<'_>) -> Status {
        frame.log.push(format!("tick {}", frame.body));
        Running
    }

    fn exit(&self, (): &mut (), frame: &mut Frame<'_>, _: &mut Call<'_>, outcome: Outcome) {
        frame.log.push(format!("{outcome:?} {}", frame.body));
    }
}

#[test]
fn a_child_is_entered_once_with_the_overriding_context_and_its_sibling_keeps_the_original() {
    let mut nodes = Registry::<Game>::new();
    nodes.leaf("walk", Walk).context("as", |frame, child| {
        let body = child.param::<&str>("body").unwrap().to_owned();
        child.run(&mut Frame {
            log: frame.log,
            body: &body,
        });
    });
    let mounted = override_context("as", action("walk")).with("body", "horse");
    let (mut agents, mut log) = (Agents::new(), Vec::new());
    let agent = agents
        .add(
            &Tree::new(parallel([mounted, action("walk")]), &nodes).unwrap(),
            0,
        )
        .unwrap();
    for _ in 0..2 {
        agents
            .tick(
                agent,
                &mut Frame {
                    log: &mut log,
                    body: "rider",
                },
                0.1,
            )
            .unwrap();
    }
    agents
        .remove(
            agent,
            &mut Frame {
                log: &mut log,
                body: "rider",
            },
        )
        .unwrap();
    assert_eq!(
        log.join(", "),
        "enter horse, tick horse, enter rider, tick rider, tick horse, tick rider, Aborted horse, Aborted rider"
    );
}

/// Each run ticks the child after the one that the last run did, and gives up after two ticks.
struct RoundRobin;

impl Composite<Stage> for RoundRobin {
    type State = [u16; 2];
    const KEEPS_STATE: bool = true;
    const CHILDREN: RangeInclusive<usize> = 2..=3;

    fn tick(
        &self,
        [next, ticks]: &mut [u16; 2],
        stage: &mut Stage,
        children: &mut Children<'_, Stage>,
    ) -> Status {
        *ticks += 1;
        let child = usize::from(*next) % children.count();
        assert_eq!(children.is_running(child), *ticks > 1);
        match children.tick(child, stage) {
            Running if *ticks == children.param::<u64>("patience").unwrap() as u16 => Failure,
            status => status,
        }
    }

    fn exit(&self, state: &mut [u16; 2], stage: &mut Stage, _: &mut Call<'_>, outcome: Outcome) {
        *state = [state[0] + 1, 0];
        stage.log.push(format!("{outcome:?}"));
    }
}

#[test]
fn a_composite_of_the_host_s_keeps_its_state_and_its_children_exit_before_it() {
    let mut nodes = registry();
    nodes.composite("round_robin", RoundRobin);
    let mut rig = Rig::with(
        custom("round_robin", [leaf("a"), slow("b", 9)]).with("patience", 2),
        &nodes,
    );
    rig.expect(Success, "+a a -a Success");
    rig.expect(Running, "+b b");
    rig.expect(Failure, "b !b Failure");
    rig.ticks(2);
    rig.abort();
    assert_eq!(rig.log(), "+a a -a Success +b b !b Aborted");
    let error = Tree::new(custom("round_robin", [leaf("a")]), &nodes).unwrap_err();
    assert_eq!(
        error.to_string(),
        "node round_robin: it has 1 children, and takes 2 to 3"
    );
    assert!(refusal(custom("leaf", [fail()])).ends_with("takes none"));
}

#[test]
fn each_agent_and_each_node_has_its_own_typed_state_from_zero() {
    let mut nodes = Registry::<()>::new();
    nodes.stateful("walk", |walked: &mut f32, (), call| {
        *walked += call.dt() * call.entity() as f32;
        if *walked < call.param("metres").unwrap() {
            Running
        } else {
            Success
        }
    });
    let walk = |metres| action("walk").with("metres", metres);
    let (tree, mut agents) = (
        Tree::new(sequence([walk(4), walk(6)]), &nodes).unwrap(),
        Agents::new(),
    );
    let ids = [1, 2].map(|entity| agents.add(&tree, entity).unwrap());
    let mut ends = [vec![], vec![]];
    for tick in 1..=10 {
        agents.tick_all(&mut (), 1.0).unwrap();
        for (ends, id) in ends.iter_mut().zip(ids) {
            ends.extend((agents.status(id) == Ok(Some(Success))).then_some(tick));
        }
    }
    assert_eq!(ends, [vec![9], vec![4, 8]]);
}

#[test]
fn a_leaf_reads_parameters_as_what_they_spell_and_writes_its_outputs() {
    let mut nodes = registry();
    nodes.action("ports", |_, call| {
        assert_eq!(
            (call.param("speed"), call.param("speed")),
            (Some(2.5), Some("2.5"))
        );
        assert_eq!(
            (call.param("flag"), call.param("goal")),
            (Some(true), Some([1.0, 2.0, 3.0]))
        );
        assert_eq!(
            (call.param::<f64>("goal"), call.param::<f64>("absent")),
            (None, None)
        );
        assert_eq!(call.output("speed", 1), Err(Error::NoSuchKey));
        call.output("path", "north")
            .and_then(|()| call.copy("route", "spare"))
            .into()
    });
    let node = action("ports")
        .with("speed", "2.5")
        .with("flag", "1")
        .with("goal", key("spot"));
    let mut rig = Rig::with(node.with("path", key("route")), &nodes);
    rig.set("spot", "1; 2;3");
    assert_eq!((rig.tick(), rig.get("spare")), (Success, Some("north")));
}

#[test]
fn a_bad_tick_or_a_stale_agent_is_refused_and_changes_nothing() {
    let mut rig = Rig::new(slow("a", 9));
    rig.tick();
    let gone = rig
        .agents
        .add(&rig.agents.tree(rig.agent).unwrap().clone(), 2)
        .unwrap();
    rig.agents.remove(gone, &mut rig.stage).unwrap();
    rig.reload();
    let hash = rig.agents.hash();
    for dt in [f32::NAN, -0.1, f32::INFINITY] {
        assert!(matches!(
            rig.agents.tick(rig.agent, &mut rig.stage, dt),
            Err(Error::Range(_))
        ));
        assert!(rig.agents.tick_all(&mut rig.stage, dt).is_err());
    }
    assert_eq!((rig.agents.hash(), &*rig.log()), (hash, "+a a"));
    rig.agents
        .add(&rig.agents.tree(rig.agent).unwrap().clone(), 3)
        .unwrap();
    assert!(matches!(
        rig.agents.tick(gone, &mut rig.stage, 0.1),
        Err(Error::Handle(_))
    ));
    assert!(rig.agents.remove(gone, &mut rig.stage).is_err() && rig.agents.board(gone).is_err());
}

#[test]
fn an_agent_that_changes_trees_is_aborted_and_keeps_its_blackboard() {
    let mut rig = Rig::new(parallel([slow("old", 9), wait_for_event("never")]));
    rig.set("gold", 3);
    rig.expect(Running, "+old old");
    let snapshot = rig.agents.snapshot();
    let tree = Tree::new(guard("gold == 3", leaf("new")), &registry()).unwrap();
    rig.agents
        .set_tree(rig.agent, &tree, &mut rig.stage)
        .unwrap();
    assert_eq!(rig.agents.listener_count(), 0);
    rig.expect(Success, "!old +new new -new");
    rig.agents.restore(&snapshot);
    rig.expect(Running, "old");
}

#[test]
fn trees_and_agents_cross_threads_whatever_the_context() {
    fn is_shared<T: Send + Sync>() {}
    is_shared::<(Tree<Game>, Agents<Game>, Registry<Game>)>();
    let mut rig = Rig::new(leaf("a"));
    assert_eq!(
        std::thread::spawn(move || rig.tick()).join().unwrap(),
        Success
    );
}
