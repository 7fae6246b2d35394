//! Scores, and what is heard of them.

use serde_json::{Value, json};
use sinew_assets::{Error, Loader, Performance, Score};
use sinew_audio::{BLOCK, Engine, LATENCY, Layout, Sound};

const RATE: usize = 8000;

/// `hum` is a steady 0.5, and `ramp` rises by 0.1 a second for 5 s.
fn bank() -> Value {
    let drive = json!({"parameter": "level", "target": "gain", "curve": [[0, 0], [1, 1]]});
    json!({
        "parameters": [{"name": "level", "default": 1}],
        "snapshots": [{"name": "half", "buses": [{"bus": "master", "gain": 0.5}]}],
        "events": [
            {"name": "hum", "clip": {"sample": "hum"}, "looping": true, "drives": [drive]},
            {"name": "ramp", "clip": {"sample": "ramp"}, "tempo": {"beats_per_minute": 60, "beats_per_bar": 2}, "limit": {"voices": 2, "steal": "refuse"}},
        ],
    })
}

fn read(commands: &Value) -> Result<Score, Error> {
    let text = json!({"bank": bank(), "commands": commands}).to_string();
    Loader::new().score_from_bytes("s.json", text.as_bytes())
}

/// Six seconds of it, and whether it is then over.
fn perform(commands: &Value) -> (Vec<[f32; 2]>, bool) {
    perform_ahead(commands, BLOCK + LATENCY)
}

fn perform_ahead(commands: &Value, ahead: usize) -> (Vec<[f32; 2]>, bool) {
    let score = read(commands).unwrap();
    let mut audio = Engine::new(score.config(RATE as u32).unwrap()).unwrap();
    let ramp: Vec<_> = (0..5 * RATE)
        .flat_map(|frame| [0.1 * frame as f32 / RATE as f32; 2])
        .collect();
    audio
        .load_sound("hum", Sound::new(RATE as u32, 2, &[0.5; 200]).unwrap())
        .unwrap();
    audio
        .load_sound("ramp", Sound::new(RATE as u32, 2, &ramp).unwrap())
        .unwrap();
    audio.set_bank(score.bank()).unwrap();
    let (mut performance, mut output) = (Performance::new(&score, 0), vec![[0.0; 2]; 6 * RATE]);
    for block in output.chunks_mut(BLOCK) {
        performance.advance(&mut audio, ahead as u64).unwrap();
        audio.render(block.as_flattened_mut());
    }
    (output, performance.is_over(&audio))
}

/// Checks the left channel in the middle of each second.
#[track_caller]
fn assert_levels(commands: &Value, expected: [f32; 6]) {
    let output = perform(commands).0;
    let levels = [0, 1, 2, 3, 4, 5].map(|second| output[second * RATE + RATE / 2][0]);
    assert!(
        levels
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 0.005),
        "{levels:?}"
    );
}

/// An unknown key is an error, so one that loads has lost none.
#[test]
fn a_kept_score_with_every_command_loads() {
    let kept = include_bytes!("../kept/score_v1.json");
    let score = Loader::new().score_from_bytes("s.json", kept).unwrap();
    let config = score.config(RATE as u32).unwrap();
    assert_eq!((config.seed, config.layout), (7, Layout::Binaural));
    assert_eq!(
        (score.seconds(), score.last_time(), score.endless_command()),
        (Some(12.0), 10.0, None)
    );
}

#[test]
fn commands_land_on_their_frames_in_order_of_time() {
    let (output, is_over) =
        perform(&json!([{"at": 2, "stop": "hum"}, {"at": 1.000_125, "play": "hum"}]));
    assert_eq!(
        [8000, 8001, 15_999, 17_000].map(|frame| output[frame][0]),
        [0.0, 0.5, 0.5, 0.0]
    );
    assert!(is_over && !perform(&json!([{"play": "hum"}])).1);
}

#[test]
fn commands_change_the_mix() {
    let commands = json!([
        {"play": "hum"},
        {"at": 1, "bus": {"name": "master", "volume": 0.5, "fade": 1}},
        {"at": 3, "snapshot": {"name": "half"}},
        {"at": 4, "parameter": {"name": "level", "value": 0.4}},
        {"at": 5, "bus": {"name": "master", "muted": true}},
    ]);
    assert_levels(&commands, [0.5, 0.375, 0.25, 0.125, 0.05, 0.0]);
}

#[test]
fn commands_change_every_voice_of_a_name_and_pass_over_those_that_have_ended() {
    let commands = json!([
        {"play": {"event": "hum", "voice": "a", "volume": 0.5}},
        {"play": {"event": "hum", "voice": "a", "parameters": {"level": 0.2}}},
        {"play": {"event": "hum", "volume": 0.1}},
        {"at": 1, "set": {"voice": "a", "volume": 0.4, "parameters": {"level": 0.5}}},
        {"at": 2, "set": {"voice": "hum", "pan": 1}},
        {"at": 3, "stop": {"voice": "a", "fade": 1}},
        {"at": 5, "set": {"voice": "a", "volume": 1}},
    ]);
    assert_levels(&commands, [0.4, 0.25, 0.2, 0.1, 0.0, 0.0]);
}

#[test]
fn commands_pause_seek_cue_and_replace() {
    let commands = json!([
        {"play": {"event": "ramp", "from": 1}},
        {"at": 1, "pause": {}},
        {"at": 2, "resume": "ramp"},
        {"at": 3, "seek": {"voice": "ramp", "to": 0}},
        {"at": 3.2, "play": {"event": "hum", "on_bar_of": "ramp", "replacing": "ramp"}},
    ]);
    assert_levels(&commands, [0.15, 0.0, 0.25, 0.05, 0.15, 0.5]);
}

#[test]
fn a_voice_and_a_listener_move_at_their_velocities() {
    let moving_voice = json!([{"play": {"event": "hum", "place": {"position": [-6, 0, -2], "velocity": [2, 0, 0]}}}]);
    let moving_listener = json!([
        {"play": {"event": "hum", "place": {"position": [0, 0, -2]}}},
        {"listener": {"position": [6, 0, 0], "velocity": [-2, 0, 0]}},
    ]);
    for commands in [moving_voice, moving_listener] {
        let output = perform(&commands).0;
        let crossing = output
            .iter()
            .position(|[left, right]| right > left)
            .unwrap();
        assert!(crossing.abs_diff(3 * RATE) <= 2 * BLOCK, "{crossing}");
    }
}

#[test]
fn sending_commands_early_changes_no_movement() {
    let commands = json!([
        {"play": {"event": "hum", "place": {"position": [-6, 0, -2], "velocity": [2, 0, 0]}}},
        {"listener": {"velocity": [0, 0, 1]}},
        {"at": 2, "set": {"voice": "hum", "place": {"position": [3, 0, 0]}}},
        {"at": 3, "listener": {}},
    ]);
    assert!(perform(&commands) == perform_ahead(&commands, RATE));
}

#[test]
fn a_loop_that_is_replaced_ends_whatever_becomes_of_its_successor() {
    let replace = json!({"at": 0.5, "play": {"event": "ramp", "replacing": "hum", "fade": 0.2}});
    let (hum, ramp) = (json!({"play": "hum"}), json!({"play": "ramp"}));
    for commands in [
        json!([hum, ramp, ramp, replace]),
        json!([hum, hum, replace, replace]),
    ] {
        assert!(perform(&commands).1, "{commands}");
    }
}

#[test]
fn a_score_knows_which_command_keeps_it_from_ending() {
    for (commands, index) in [
        (json!([{"play": "ramp"}]), None),
        (json!([{"at": 1, "play": "ramp"}, {"play": "hum"}]), Some(1)),
        (
            json!([{"play": "hum"}, {"play": "hum"}, {"at": 1, "stop": "hum"}]),
            None,
        ),
        (
            json!([{"play": "hum"}, {"stop": {}}, {"play": "hum"}]),
            Some(2),
        ),
        (
            json!([{"play": "hum"}, {"play": {"event": "ramp", "replacing": "hum"}}]),
            None,
        ),
        (json!([{"play": "ramp"}, {"pause": "ramp"}]), Some(1)),
        (
            json!([{"play": "ramp"}, {"pause": "ramp"}, {"resume": {}}]),
            None,
        ),
    ] {
        assert_eq!(
            read(&commands).unwrap().endless_command(),
            index,
            "{commands}"
        );
    }
}

#[test]
fn a_mistake_in_any_command_is_found_before_anything_plays() {
    for (command, part) in [
        (
            json!({"play": "hun"}),
            ": unknown name `hun`; the nearest known one is `hum`",
        ),
        (
            json!({"stop": "rump"}),
            ": unknown name `rump`; the nearest known one is `ramp`",
        ),
        (
            json!({"bus": {"name": "mister", "muted": true}}),
            ": unknown name `mister`; the nearest known one is `master`",
        ),
        (
            json!({"play": {"event": "hum", "volme": 1}}),
            ".play.volme: unknown name `volme`",
        ),
        (
            json!({"set": {"voice": "ramp", "pitch": 0}}),
            ": a pitch is 0, and must be from",
        ),
        (json!({"stop": {"fade": -1}}), ": a tween's length is -1"),
        (
            json!({"at": -1, "play": "hum"}),
            ": `at` must be from 0 to 86400 seconds",
        ),
        (json!({"at": 1}), ": a command has one of play,"),
        (
            json!({"play": "hum", "stop": "hum"}),
            ": a command has one of play,",
        ),
    ] {
        // More voices than a mixer has handles for.
        let mut commands = vec![json!({"play": "ramp"}); 7000];
        commands.push(command);
        let message = read(&commands.into()).unwrap_err().to_string();
        assert!(
            message.starts_with("s.json: ") && message.contains(&format!("commands[7000]{part}")),
            "{message}"
        );
    }
}

#[test]
fn a_score_names_its_bank_and_its_head_and_the_sounds_are_beside_the_bank() {
    let (score, bank) = (
        br#"{"bank": "banks/b.json", "hrtf": "h.sofa"}"#,
        bank().to_string(),
    );
    let files = [
        ("a/s.json", &score[..]),
        ("a/banks/b.json", bank.as_bytes()),
        ("a/h.sofa", super::heads::HEAD),
    ];
    let score = crate::loader(&files).score("a/s.json").unwrap();
    let config = score.config(48_000).unwrap();
    assert_eq!(
        (score.folder(), score.bank().events.len()),
        ("a/banks".as_ref(), 2)
    );
    assert!(config.layout == Layout::Binaural && config.hrtf.is_some());
    let error = crate::loader(&files[..1])
        .score("a/s.json")
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("a/s.json: bank: a/banks/b.json: cannot read it"),
        "{error}"
    );
}
