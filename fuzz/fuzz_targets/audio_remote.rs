//! What a remote mixer and its controller are sent is refused or does no harm.

#![no_main]

use sinew_audio::{Bank, Config, Controller, Event, Listener, Play, RemoteMixer, Sound};
use sinew_fuzz::saved::files;
use sinew_state::FileFormat;

const SETUP: FileFormat = FileFormat::new("remote mixer's setup", *b"SINEWRMS", 1);
const CALLS: FileFormat = FileFormat::new("batch of commands", *b"SINEWRMC", 1);
const ANSWERS: FileFormat = FileFormat::new("batch of reports", *b"SINEWRMR", 1);

/// A controller that has made calls of most kinds, with its setup and those calls.
fn played() -> Result<(Controller, Vec<u8>, Vec<u8>), sinew_audio::Error> {
    let config = Config::default().with_voices(4).with_real_voices(2);
    let (mut game, setup) = Controller::remote(config.with_scheduled(4).with_sounds(4))?;
    let bank = Bank::new().with_parameter("mood", 0.0);
    let bank = bank.with_event(Event::sample("hum").with_looping(true));
    game.set_bank(&bank.with_event(Event::sample("talk")))?;
    game.load_sound("hum", Sound::new(44_100, 1, &[0.5; 4])?)?;
    game.load_sound("talk", Sound::fed(48_000, 2, 0.1)?)?;
    game.feed("talk", vec![0.25; 4])?;
    game.play("talk")?;
    game.set_listener(Listener::default())?;
    let first = game.play(Play::new("hum").with_parameter("mood", 1.0))?;
    let second = Play::new("hum").with_place([1.0, 0.0, 0.0]);
    let second = game.at(100).play(second.replacing(first))?;
    game.seek(second, 1.0)?;
    game.set_propagation(second, sinew_audio::Propagation::default())?;
    game.set_pitch(second, 2.0, 0.01)?;
    game.request_status()?;
    let commands = game.poll_remote_commands()?.unwrap();
    Ok((game, setup, commands))
}

fn run(setup: &[u8], commands: &[u8]) -> Option<Vec<u8>> {
    let (mut mixer, mut output) = (RemoteMixer::new(setup).ok()?, [f32::NAN; 1024]);
    let _ = mixer.handle_commands(commands);
    mixer.render(&mut output);
    assert!(output.iter().all(|sample| sample.abs() <= 1.0));
    mixer.poll_reports().unwrap()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((kind, input)) = input.split_first() else {
        return;
    };
    let (mut game, setup, commands) = played().unwrap();
    match kind % 4 {
        0 => drop(files(SETUP, &setup, input).map(|it| run(&it, &commands))),
        1 => {
            for reports in files(ANSWERS, &run(&setup, &commands).unwrap(), input) {
                if let (Ok(()), Some(it)) = (game.handle_remote_reports(&reports), game.status()) {
                    assert!(it.voices().all(|it| ["hum", "talk"].contains(&it.event)));
                    assert!(it.buses().count() <= 1 && it.save().is_ok());
                }
            }
        }
        _ => drop(files(CALLS, &commands, input).map(|it| run(&setup, &it))),
    }
});
