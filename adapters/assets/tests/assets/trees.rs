//! Behavior trees. What an XML node should do is taken from `BehaviorTree.CPP`'s sources.

use sinew_assets::Place;
use sinew_behavior::{
    Agents, Children, Composite, Definition, Host, Kind, Registry, Status, nodes,
};

use crate::{loader, utf16};

struct Log;

impl Host for Log {
    type Context<'a> = String;
}

/// `S` succeeds, `F` fails and `R` runs for two ticks. Each notes its `id`, or else its kind.
fn registry() -> Registry<Log> {
    let mut registry = Registry::<Log>::new();
    for (name, result) in [
        ("S", Status::Success),
        ("F", Status::Failure),
        ("R", Status::Success),
    ] {
        registry.stateful(name, move |ticks: &mut u8, log, call| {
            *ticks += 1;
            match call.param::<i64>("id") {
                Some(number) => log.push_str(&number.to_string()),
                None => log.push_str(call.param("id").unwrap_or(name)),
            }
            if name == "R" && *ticks < 2 {
                Status::Running
            } else {
                result
            }
        });
    }
    registry
}

fn document(body: &str) -> String {
    format!(
        "<root BTCPP_format=\"4\">\n<BehaviorTree ID=\"Main\">\n{body}\n</BehaviorTree>\n</root>"
    )
}

/// What ran in each tick of 100 ms, up to 6, and the first letter of the last one's result.
#[track_caller]
fn run(files: &[(&str, &[u8])]) -> String {
    let tree = loader(files)
        .tree(files[0].0)
        .and_then(|tree| tree.build(&registry()));
    let (mut agents, mut log) = (Agents::new(), String::new());
    let agent = agents
        .add(&tree.unwrap_or_else(|error| panic!("{error}")), 0)
        .unwrap();
    for _ in 0..6 {
        match agents.tick(agent, &mut log, 0.1).unwrap() {
            Status::Running => log.push('|'),
            Status::Success => return log + " ok",
            Status::Failure => return log + " no",
        }
    }
    log
}

#[track_caller]
fn refusal(files: &[(&str, &[u8])]) -> String {
    let tree = loader(files)
        .tree(files[0].0)
        .and_then(|tree| tree.build(&registry()));
    tree.unwrap_err().to_string()
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        assert_eq!(
            run(&[("a.xml", document(body).as_bytes())]),
            *expected,
            "{body}"
        );
    }
}

#[test]
fn control_nodes_do_what_the_library_s_do() {
    check(&[
        ("<Sequence><S/><R/><F/><S/></Sequence>", "SR|RF no"),
        ("<Fallback><F/><R/><S/></Fallback>", "FR|R ok"),
        ("<ReactiveSequence><S/><R/></ReactiveSequence>", "SR|SR ok"),
        ("<ReactiveFallback><F/><R/></ReactiveFallback>", "FR|FR ok"),
        (
            "<ReactiveSequence><S/><AsyncSequence><S id='a'/><S id='b'/></AsyncSequence></ReactiveSequence>",
            "SaSb ok",
        ),
        (
            "<RetryUntilSuccessful num_attempts='2'><Sequence><S/><F/></Sequence></RetryUntilSuccessful>",
            "SFSF no",
        ),
        (
            "<RetryUntilSuccessful num_attempts='2'><SequenceWithMemory><S/><F/></SequenceWithMemory></RetryUntilSuccessful>",
            "SFF no",
        ),
        ("<Parallel><R/><S/></Parallel>", "RS|R ok"),
        ("<Parallel><R/><F/><S/></Parallel>", "RF no"),
        (
            "<Parallel success_count='1'><R/><S/><F/></Parallel>",
            "RS ok",
        ),
        (
            "<Parallel success_count='-2' failure_count='2'><F/><S/><R/></Parallel>",
            "FSR|R ok",
        ),
        (
            "<Parallel success_count='2' failure_count='3'><F/><F/><S/></Parallel>",
            "FF no",
        ),
        ("<ParallelAll><F/><R/></ParallelAll>", "FR|R no"),
        (
            "<ParallelAll max_failures='2'><F/><R/></ParallelAll>",
            "FR|R ok",
        ),
        ("<IfThenElse><S/><R/><F/></IfThenElse>", "SR|R ok"),
        ("<IfThenElse><F/><R/><S/></IfThenElse>", "FS ok"),
        ("<IfThenElse><F/><R/></IfThenElse>", "F no"),
        ("<WhileDoElse><S/><R/><F/></WhileDoElse>", "SR|SR ok"),
        (
            "<Switch2 variable='{x}' case_1='1' case_2='2'><F/><F/><S/></Switch2>",
            "S ok",
        ),
        (
            "<Sequence><Script code='x:=2'/><Switch2 variable='{x}' case_1='1' case_2='2.0'><F/><S/><F/></Switch2></Sequence>",
            "S ok",
        ),
        (
            "<Control ID='Sequence'><Action ID='S'/><Condition ID='F' name='f'/></Control>",
            "SF no",
        ),
    ]);
}

#[test]
fn decorators_and_leaves_do_what_the_library_s_do() {
    check(&[
        (
            "<Sequence><Inverter><F/></Inverter><ForceSuccess><AlwaysFailure/></ForceSuccess><S/></Sequence>",
            "FS ok",
        ),
        ("<ForceFailure><AlwaysSuccess/></ForceFailure>", " no"),
        ("<Repeat num_cycles='3'><S/></Repeat>", "SSS ok"),
        ("<Repeat num_cycles='2'><R/></Repeat>", "R|RR|R ok"),
        ("<Repeat num_cycles='3'><F/></Repeat>", "F no"),
        ("<Repeat num_cycles='-1'><S/></Repeat>", "S|S|S|S|S|S|"),
        (
            "<ReactiveSequence><S/><Repeat num_cycles='2'><S id='a'/></Repeat></ReactiveSequence>",
            "SaSa ok",
        ),
        (
            "<KeepRunningUntilFailure><R/></KeepRunningUntilFailure>",
            "R|R|R|R|R|R|",
        ),
        (
            "<KeepRunningUntilFailure><F/></KeepRunningUntilFailure>",
            "F no",
        ),
        ("<Delay delay_msec='250'><F/></Delay>", "||F no"),
        ("<Timeout msec='200'><Sleep msec='300'/></Timeout>", "| no"),
        ("<Timeout msec='0'><Sleep msec='300'/></Timeout>", "|| ok"),
        (
            "<Repeat num_cycles='2'><Fallback><RunOnce><S/></RunOnce><S id='b'/></Fallback></Repeat>",
            "Sb ok",
        ),
        (
            "<Repeat num_cycles='2'><Fallback><RunOnce then_skip='false'><S/></RunOnce><F/></Fallback></Repeat>",
            "S ok",
        ),
        (
            "<LoopInt queue='1;2;3' value='{n}'><S id='{n}'/></LoopInt>",
            "1|2|3| ok",
        ),
        (
            "<Sequence><SetBlackboard output_key='n' value='2'/><Repeat num_cycles='{n}'><S/></Repeat></Sequence>",
            "SS ok",
        ),
        (
            "<Sequence><Script code='n:=1'/><UnsetBlackboard key='n'/><ScriptCondition code='n'/></Sequence>",
            " no",
        ),
        (
            "<Sequence><Script code='n:=1'/><Repeat num_cycles='2'><WasEntryUpdated entry='{n}' _onSuccess='m:=1'/></Repeat></Sequence>",
            " no",
        ),
        (
            "<Parallel><WaitValueUpdate entry='n'><S/></WaitValueUpdate><Delay delay_msec='200'><Script code='n:=1'/></Delay></Parallel>",
            "||S ok",
        ),
        (
            "<Fallback><SkipUnlessUpdated entry='n'><F/></SkipUnlessUpdated><S/></Fallback>",
            "S ok",
        ),
    ]);
}

#[test]
fn conditions_before_and_scripts_after_any_node_work_with_bare_signs_in_them() {
    let with_keys = |body| format!("<Sequence><Script code='a:=1; b:=2'/>{body}</Sequence>");
    for (body, expected) in [
        ("<F _skipIf='a < b && b &lt; 3'/><S/>", "S ok"),
        (
            "<F _successIf='a' _skipIf=''/><S _failureIf='b' _successIf='a'/>",
            " no",
        ),
        (
            "<Precondition if='a > b' else='SUCCESS'><F/></Precondition>",
            " ok",
        ),
        (
            "<Precondition if='a == 1'><Sequence><Script code='a = 2'/><R/></Sequence></Precondition>",
            "R|R ok",
        ),
        (
            "<Sequence _while='a == 1' _onHalted='b = 7'><Script code='a = 2'/><R/></Sequence><S id='{b}'/>",
            "R|7 ok",
        ),
        (
            "<ForceSuccess><S _failureIf='a' _onFailure='b = 4' _post='b += 1'/></ForceSuccess><S id='{b}'/>",
            "5 ok",
        ),
    ] {
        check(&[(&with_keys(body), expected)]);
    }
}

#[test]
fn subtrees_see_only_the_keys_that_they_are_given_also_from_included_files() {
    let parts = br#"<root BTCPP_format="4"><include path="../main.xml"/>
        <BehaviorTree ID="Part"><S id="{word}"/></BehaviorTree>
        <BehaviorTree ID="Modelled"><S id="{word}"/></BehaviorTree>
        <BehaviorTree ID="Global"><S id="{@word}"/></BehaviorTree>
        <TreeNodesModel><SubTree ID="Modelled"><input_port name="word" default="d"/></SubTree></TreeNodesModel>
    </root>"#;
    let main = document(
        r#"<Sequence><Script code="word:='w'; other:='o'"/>
            <SubTree ID="Part"/><SubTree ID="Part" _autoremap="true"/><SubTree ID="Part" word="{other}"/>
            <SubTree ID="Part" word="{=}"/><SubTree ID="Part" word="k"/><SubTree ID="Modelled"/><SubTree ID="Global"/>
        </Sequence>"#,
    );
    let main = main.replace("</root>", "<include path='lib/parts.xml'/></root>");
    let files = [
        ("main.xml", main.as_bytes()),
        ("lib/parts.xml", parts),
        ("lib/../main.xml", main.as_bytes()),
    ];
    assert_eq!(run(&files), "Swowkdw ok");

    let broken = String::from_utf8_lossy(parts).replace(r#"<S id="{@word}"/>"#, "<Absent/>");
    let message = refusal(&[files[0], ("lib/parts.xml", broken.as_bytes()), files[2]]);
    assert!(
        message.starts_with("lib/parts.xml: line 4: node ") && message.contains("`Absent`"),
        "{message}"
    );
}

#[test]
fn a_subtree_keeps_its_literals_and_private_keys_to_itself_even_with_autoremap() {
    let text = document(
        r#"<Sequence><Script code="id:='i'; word:='w'; _own:='o'"/><S id="="/><S id="{=}"/>
            <SubTree ID="Part" _autoremap="true" word="k"/><S id="{word}"/><S id="{_own}"/><S id="{new}"/>
        </Sequence></BehaviorTree><BehaviorTree ID="Part">
        <Sequence><S id="{word}"/><S id="{_own}"/><Script code="word:='x'; _own:='y'; new:='n'"/></Sequence>"#,
    );
    assert_eq!(run(&[("a.xml", text.as_bytes())]), "iikSwon ok");
}

#[test]
fn port_defaults_over_their_limits_are_refused_and_not_dropped() {
    let port = |number, length| {
        format!(
            "<input_port name='p{number}' default='{}'/>",
            "x".repeat(length)
        )
    };
    let many: Vec<_> = (0..65).map(|number| port(number, 1)).collect();
    for (ports, expected) in [(port(0, 257), "256"), (many.concat(), "64")] {
        let model =
            format!("<TreeNodesModel><SubTree ID='Part'>{ports}</SubTree></TreeNodesModel>");
        let text = document("<SubTree ID='Part'/></BehaviorTree><BehaviorTree ID='Part'><S/>");
        let text = text.replace("</root>", &(model + "</root>"));
        let message = refusal(&[("a.xml", text.as_bytes())]);
        assert!(
            message.contains("line 3") && message.contains(expected),
            "{message}"
        );
    }
}

#[test]
fn every_form_loads_as_people_save_it() {
    let xml = format!(
        "\n<!-- a -- b -->\n<?xml version=\"1.0\"?>\n{}\n",
        document("<S id='é'/>")
    );
    let json = r#"{"root": {"type": "subtree", "_tree": "a"}, "subtrees": {"a": {"call": "S", "id": "é"}}}"#;
    for text in [&xml, json] {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for bytes in [
            text.as_bytes(),
            windows.as_bytes(),
            &utf16(text, u16::to_le_bytes),
        ] {
            assert_eq!(run(&[("tree", bytes)]), "é ok");
        }
    }
    let binary = Definition::new(nodes::action("F")).save().unwrap();
    assert_eq!(run(&[("tree", &binary)]), "F no");
}

#[test]
fn a_malformed_xml_tree_is_refused_with_its_line_and_its_node() {
    for (body, expected) in [
        (
            "<Sequence>\n<SS/></Sequence>",
            "line 4: node sequence/SS[0]: there is no registered node `SS`; the nearest known one is `S`",
        ),
        (
            "<Inverter name='not'/>",
            "line 3: node <Inverter> \"not\": it has 0 children, and takes exactly 1",
        ),
        ("<Sequence/>", "node <Sequence>: it has 0 children"),
        (
            "<Repeat><S/></Repeat>",
            "node <Repeat>: it needs the attribute `num_cycles`",
        ),
        ("<Sleep msec='1,5'/>", "`msec` must be a whole number"),
        (
            "<Parallel succes_count='1'><S/></Parallel>",
            "the nearest known one is `success_count`",
        ),
        (
            "<Parallel success_count='2'><S/></Parallel>",
            "from 1 to its 1 children",
        ),
        (
            "<S _skipIf='a =='/>",
            "line 3: node guard \"_skipIf\": at character 5",
        ),
        ("<SubTree ID='Main'/>", "the subtree `Main` contains itself"),
        ("<SubTree ID='Mian'/>", "there is no subtree `Mian`"),
        ("<Action/>", "it needs an `ID`"),
        (
            "<S/><S/>",
            "line 2: <BehaviorTree> `Main` must have exactly one child",
        ),
        ("<Sequence>\n<S>\n</Sequence>", "line 5: invalid XML"),
        ("<S/><!-- open", "line 3: `<!--` is never closed"),
        (
            &("<Inverter>".repeat(50_000) + &"</Inverter>".repeat(50_000)),
            "node <Inverter>: the tree is too deep",
        ),
    ] {
        let message = refusal(&[("a.xml", document(body).as_bytes())]);
        assert!(
            message.starts_with("a.xml: ") && message.contains(expected),
            "{message}"
        );
    }
    for (text, expected) in [
        (
            "<root BTCPP_format='3'/>",
            "`BTCPP_format` 3 is not supported",
        ),
        ("<root/>", "it holds no <BehaviorTree>"),
        (
            "<root><BehaviorTree ID='a'><S/></BehaviorTree><BehaviorTree ID='b'><S/></BehaviorTree></root>",
            "main_tree_to_execute",
        ),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><root/>", "invalid XML"),
        ("", "invalid XML"),
    ] {
        let message = refusal(&[("a.xml", text.as_bytes())]);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn json_may_be_as_deep_as_any_tree_and_its_errors_say_where() {
    let nest = |depth: usize| {
        let (open, close) = (
            r#"{"type": "invert", "children": ["#.repeat(depth - 1),
            "]}".repeat(depth - 1),
        );
        format!(r#"{{"root": {open}{{"call": "S"}}{close}}}"#)
    };
    assert_eq!(run(&[("a.json", nest(256).as_bytes())]), "S no");
    for (text, expected) in [
        (&*nest(100_000), "this node is too deep"),
        (
            r#"{"root": {"type": "sequense"}}"#,
            "line 1, column 29, at root: unknown name `sequense`; the nearest known one is `sequence`",
        ),
        (
            r#"{"root": {"type": "delay", "seconds": 1, "sconds": 1}}"#,
            "node delay: there is no parameter `sconds`; the nearest known one is `seconds`",
        ),
        (
            r#"{"root": {"type": "invert", "child": {"call": "S"}}}"#,
            "the nearest known one is `children`",
        ),
        (r#"{"root": {"call": "S"}} x"#, "trailing characters"),
    ] {
        let message = refusal(&[("a.json", text.as_bytes())]);
        assert!(message.contains(expected), "{message}");
    }
    let error = loader(&[]).tree("absent.json").unwrap_err();
    assert_eq!(*error.place(), Place::File);
}

struct First;

impl Composite<Log> for First {
    type State = ();

    fn tick(&self, (): &mut (), log: &mut String, children: &mut Children<'_, Log>) -> Status {
        children.tick(0, log)
    }
}

#[test]
#[ignore = "needs SINEW_DATA"]
fn every_outside_tree_loads_once_its_custom_nodes_are_registered() {
    let folder = std::env::var_os("SINEW_DATA").expect("SINEW_DATA names the outside data");
    let files = std::path::Path::new(&folder)
        .join("trees")
        .read_dir()
        .unwrap();
    let paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert!(paths.len() >= 5);
    for path in paths {
        let loaded = sinew_assets::Loader::new().tree(&path).unwrap();
        assert!(
            loaded
                .build(&registry())
                .unwrap_err()
                .to_string()
                .contains("no registered node")
        );
        let mut nodes = Registry::<Log>::new();
        for node in loaded.definition().nodes() {
            match node.kind() {
                Kind::Call(name) if node.children().is_empty() => {
                    nodes.action(name, |_, _| Status::Success)
                }
                Kind::Call(name) => nodes.composite(name, First),
                _ => continue,
            };
        }
        let tree = sinew_assets::load_tree(&path, &nodes).unwrap();
        // Each element but <root> and <BehaviorTree> is a node.
        let text = std::fs::read_to_string(&path).unwrap();
        let elements = text
            .split('<')
            .filter(|rest| rest.starts_with(char::is_uppercase))
            .count();
        assert_eq!(tree.node_count(), elements - 1, "{}", path.display());
        let mut agents = Agents::new();
        let agent = agents.add(&tree, 0).unwrap();
        assert_eq!(
            agents.tick(agent, &mut String::new(), 0.1),
            Ok(Status::Success)
        );
    }
}
