//! Lists the devices, and plays a scale from left to right on the default one, or on one that is named.
//!
//! `cargo run -p sinew-cpal --example chimes -- [DEVICE]`

use std::error::Error;
use std::f32::consts::TAU;
use std::process::ExitCode;
use std::thread::sleep;
use std::time::Duration;

use sinew_audio::{Bank, Config, Event, Play, Sound, semitones};
use sinew_cpal::{DeviceConfig, Output, devices};

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run() -> Result<(), Box<dyn Error>> {
    for device in devices()? {
        println!("{}\t{}", device.id, device.name);
    }
    let mut options = DeviceConfig::default();
    options.device = std::env::args().nth(1);
    let mut audio = Output::open_with(Config::default(), options)?;

    let times = (0..48_000).map(|frame| frame as f32 / 48_000.0);
    let chime = times.map(|time| 0.3 * (TAU * 440.0 * time).sin() * (-7.0 * time).exp());
    audio.load_sound("chime", Sound::new(48_000, 1, &chime.collect::<Vec<_>>())?)?;
    audio.set_bank(&Bank::new().with_event(Event::sample("chime")))?;
    for (note, step) in (0..).zip([0.0, 2.0, 4.0, 5.0, 7.0, 9.0, 11.0, 12.0]) {
        let chime = Play::new("chime").with_pitch(semitones(step));
        (audio.at(note * 12_000)).play(chime.with_pan(step / 6.0 - 1.0))?;
    }

    while audio.voice_count() > 0 {
        audio.update();
        while let Some(event) = audio.next_device_event() {
            println!("{event:?}");
        }
        sleep(Duration::from_millis(16));
    }
    sleep(audio.latency());
    Ok(())
}
