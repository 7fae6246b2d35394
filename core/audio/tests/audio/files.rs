use sinew_audio::*;
use sinew_state::FileFormat;
use sinew_state::laws::{check_kept_text, check_omitted_keys, check_round_trips};

use crate::{bank, engine, looping};

fn everything() -> Bank {
    let [a, b, c] = ["a", "b", "c"].map(Clip::sample);
    let falling = [[0.0, 1.0], [1.0, 0.0]];
    let tree = Clip::sequence([
        Clip::random([a, Clip::silence(0.01)]),
        Clip::switch("mood", [b.clone()]).varied([0.5, 1.0], [1.0; 2]),
        Clip::blend("mood", [(falling, c)]),
    ]);
    let spatial = Spatial::default()
        .with_range(20.0)
        .with_falloff(Falloff::Custom(falling.into()));
    let tree = (Event::new("tree", tree)
        .with_bus("music")
        .with_looping(true))
    .with_gain(0.5)
    .with_pitch(1.5)
    .with_priority(-2)
    .with_limit(2, Steal::Farthest)
    .with_send("room", 1.0)
    .with_spatial(spatial.with_cone(1.0, 2.0, 0.5))
    .with_drive("mood", Driven::LowPass, [[0.0, 500.0], [1.0, 9000.0]]);
    let layers = [
        Clip::looped("a", 5, Some(50)),
        Clip::together([b, Clip::looped("c", 0, None)]),
    ];
    let layers = Event::new("layers", Clip::live_switch("mood", 0.5, layers));
    let music = (Bus::new("music").with_gain(0.5).with_send("room", 0.25))
        .with_effect(
            Compressor::default()
                .with_ratio(2.0)
                .with_side_chain("speech"),
        )
        .with_effect(Delay::default().with_seconds(0.01));
    let room = Bus::new("room").with_effect(Reverb::default().with_dry(1.0));
    let peak = Filter::new(FilterShape::Peak, 900.0)
        .with_q(2.0)
        .with_decibels(-3.0);
    let radio = Custom::new("radio").with_setting("hiss", 1.0);
    bank([
        Event::sample("a"),
        looping("b").with_bus("speech").with_tempo(900.0, 3),
        tree,
        layers,
    ])
    .with_parameter("mood", 0.5)
    .with_bus(Bus::new(MASTER).with_effect(peak))
    .with_bus(music)
    .with_bus(Bus::new("speech").with_parent("room").with_effect(radio))
    .with_bus(room.with_effect(Convolution::new("c").with_dry(1.0)))
    .with_duck(Duck::new("music", "speech", 0.25))
    .with_snapshot(
        Snapshot::new("menu")
            .with_gain("music", 0.5)
            .with_low_pass("room", 800.0),
    )
}

fn level() -> Emitters {
    let mut emitters = Emitters::new(3);
    let track = Track::new("b")
        .with_name("hum")
        .with_volume(0.5)
        .with_position(2.5);
    let emitter = Emitter::at([1.0, 2.0, 3.0])
        .with_track(track)
        .with_track(Track::new("a").with_playing(false));
    emitters.insert(7, emitter).unwrap();
    emitters
        .add_rule(Rule::start("hit", Track::new("a")).with_entity(7))
        .unwrap();
    emitters
        .add_rule(Rule::stop("hit", "hum").with_fade(0.5))
        .unwrap();
    emitters
}

#[test]
fn a_bank_is_the_same_from_builders_text_and_bytes() {
    check_kept_text(include_str!("kept/bank-1.json"), &everything());
    check_round_trips(&[everything(), Bank::new()]);
    for file in [
        &everything().save().unwrap()[..],
        include_bytes!("kept/bank-1.bin"),
    ] {
        assert_eq!(Bank::load(file), Ok(everything()));
    }
    assert_eq!(everything().sounds(), ["a", "b", "c"]);
}

#[test]
fn a_key_that_is_left_out_has_the_builders_default() {
    let bank = everything();
    let event = bank.events[2].clone().with_tempo(90.0, 4);
    check_omitted_keys(&event, &Event::sample("a"), &["name", "clip"]);
    check_omitted_keys(
        &bank.buses[1].clone().with_parent("room"),
        &Bus::new("a"),
        &["name"],
    );
    let duck = Duck::new("a", "b", 0.5);
    let changed = duck
        .clone()
        .with_attack(1.0)
        .with_release(2.0)
        .with_threshold(0.5);
    check_omitted_keys(&changed, &duck, &["bus", "by", "gain"]);
    let track = Track::new("a")
        .with_volume(0.5)
        .with_playing(false)
        .with_position(1.0);
    check_omitted_keys(&track, &Track::new("a"), &["name", "event"]);
}

#[test]
fn kept_emitters_still_load() {
    let audio = engine(&Bank::new());
    let loaded = Emitters::load(include_bytes!("kept/emitters-1.bin")).unwrap();
    assert_eq!(loaded.get(7, &audio), level().get(7, &audio));
    assert_eq!(loaded.save(&audio), level().save(&audio));
}

#[test]
fn a_bad_bank_is_an_error_that_names_the_place_and_the_cause() {
    let with_buses = |buses: [Bus; 2]| buses.into_iter().fold(Bank::new(), Bank::with_bus);
    let keyed = Bus::new("a").with_effect(Compressor::default().with_side_chain("b"));
    let cycle = r#"the bus "a" is fed by itself, through parents, sends or side chains"#;
    let deep = (0..MAX_DEPTH).fold(Clip::silence(1.0), |clip, _| Clip::sequence([clip]));
    for (bank, message) in [
        (
            with_buses([
                Bus::new("a").with_parent("b"),
                Bus::new("b").with_parent("a"),
            ]),
            cycle,
        ),
        (
            with_buses([
                Bus::new("a").with_send("b", 1.0),
                Bus::new("b").with_parent("a"),
            ]),
            cycle,
        ),
        (with_buses([keyed.with_parent("b"), Bus::new("b")]), cycle),
        (
            with_buses([Bus::new("a"), Bus::new("a")]),
            r#"more than one bus is named "a""#,
        ),
        (
            bank([looping("a").with_bus("b\n")]),
            r#"in the event "a": there is no bus named "b\n""#,
        ),
        (
            bank([Event::new("a", Clip::switch("p", []))]),
            r#"in the event "a": there is no parameter named "p""#,
        ),
        (
            bank([looping("a").with_gain(f32::NAN)]),
            r#"in the event "a": its gain is NaN, and must be from 0 to 100"#,
        ),
        (
            bank([Event::new("a", deep)]),
            r#"in the event "a": more than the limit of 16 levels of clips"#,
        ),
    ] {
        assert_eq!(bank.validate().unwrap_err().to_string(), message);
    }
    let misspelt = serde_json::from_str::<Bank>(r#"{"events": [{"name": "a", "loop": true}]}"#);
    assert!(
        misspelt
            .unwrap_err()
            .to_string()
            .starts_with("unknown field `loop`")
    );
}

#[test]
fn a_file_of_clips_nested_without_end_is_refused() {
    // One event named "a", whose clip is a list of 2¹⁷ sequences of one child.
    let payload = [&[1, 1, b'a', 0x80, 0x80, 8][..], &[3, 1, 0].repeat(1 << 17)].concat();
    let file = FileFormat::new("", *b"SINEWBNK", 1).wrap(&payload);
    assert!(matches!(Bank::load(&file), Err(Error::File(_))));
}
