//! A bank, as text or as bytes, a saved mix, emitters or surfaces are refused or play soundly.

#![no_main]

#[path = "../../core/audio/tests/audio/script/mod.rs"]
mod script;

use sinew_audio::{Bank, Clip, Config, Emitters, Engine, Event, Interaction, Sound, Surfaces};
use sinew_fuzz::saved::files;
use sinew_math::Random;
use sinew_state::FileFormat;

const BANK: FileFormat = FileFormat::new("sound bank", *b"SINEWBNK", 1);
const MIX: FileFormat = FileFormat::new("mix", *b"SINEWMIX", 1);
const EMITTERS: FileFormat = FileFormat::new("set of emitters", *b"SINEWEMI", 1);
const SURFACES: FileFormat = FileFormat::new("set of surfaces", *b"SINEWSRF", 1);

macro_rules! kept {
    ($name:literal) => {
        include_bytes!(concat!("../../core/audio/tests/audio/kept/", $name))
    };
}

fn check_bank(bank: &Bank) {
    if let Ok(file) = bank.save() {
        assert_eq!(Bank::load(&file).as_ref(), Ok(bank));
        let mut random = Random::new(file.len() as u64);
        let calls: Vec<_> = (0..300).map(|_| random.next_u64() as u8).collect();
        script::play(bank, &calls, &mut |work| work());
    }
}

/// Has the events that the kept mix and emitters name.
fn engine() -> Engine {
    let mut audio = Engine::new(Config::default().with_real_voices(4)).unwrap();
    let clip = Clip::random([Clip::sample("a"), Clip::silence(0.01)]);
    let event = |name| Event::new(name, clip.clone()).with_looping(name != "a");
    let events = ["a", "b", "walk", "tone"].map(event).into_iter();
    audio
        .set_bank(
            &events
                .fold(Bank::new(), Bank::with_event)
                .with_parameter("mood", 0.0),
        )
        .unwrap();
    audio
        .load_sound("a", Sound::new(44_100, 1, &[0.5; 300]).unwrap())
        .unwrap();
    audio
}

fn check_output(audio: &mut Engine) {
    let mut output = [f32::NAN; 1024];
    audio.render(&mut output);
    assert!(output.iter().all(|sample| sample.abs() <= 1.0));
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(bank) = serde_json::from_slice(input) {
        return check_bank(&bank);
    }
    // The first byte picks the kind of file.
    let Some((kind, input)) = input.split_first() else {
        return;
    };
    match kind % 4 {
        0 => {
            for bank in files(BANK, script::BANK, input)
                .iter()
                .flat_map(|it| Bank::load(it))
            {
                check_bank(&bank);
            }
        }
        1 => {
            let mut audio = engine();
            for file in files(MIX, kept!("mix-1.bin"), input) {
                let before = audio.voice_count();
                let loaded = audio.load(&file).map_or(0, |it| it.voices.len());
                assert_eq!(audio.voice_count(), before + loaded);
                check_output(&mut audio);
            }
        }
        2 => {
            let files = files(EMITTERS, kept!("emitters-1.bin"), input);
            for mut emitters in files.iter().flat_map(|it| Emitters::load(it)) {
                let mut audio = engine();
                let _ = emitters.update(&mut audio);
                emitters.trigger("hit", 7);
                let _ = emitters.update(&mut audio);
                check_output(&mut audio);
            }
        }
        _ => {
            let files = files(SURFACES, kept!("surfaces-1.bin"), input);
            for surfaces in files.iter().flat_map(|it| Surfaces::load(it)) {
                let blend = surfaces.surfaces.keys().map(|name| (name.as_str(), 1.0));
                let check = |_, weight: f32| assert!(weight.is_finite());
                (surfaces.sounds(blend, Interaction::Impact, &mut Random::new(0), check)).unwrap();
            }
        }
    }
});
