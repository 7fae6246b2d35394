//! Sound resumes when a device comes back, and the game hears of each change once.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use sinew_audio::{Bank, Block, Bus, Config, Custom, MASTER};
use sinew_cpal::{DeviceConfig, DeviceEvent, Error, Output};

use crate::game::{channel, distance_from_tone, next_event, play_tone, until};
use crate::room::{ANY, QUAD, in_room};
use crate::server::{CONFIGURATION, Server};

/// Buffers long enough for a busy machine.
fn roomy() -> DeviceConfig {
    DeviceConfig::default().with_buffer(8192)
}

/// Listens until 20 ms on end are the tone.
#[track_caller]
fn hear_tone(audio: &mut Output, server: &mut Server) {
    until(audio, |_| {
        let distance = distance_from_tone(&server.heard.floats(960), 500, 48_000);
        (distance < 0.01).then_some(())
    });
}

/// Checks that the mixer goes on, and does not run free.
#[track_caller]
fn pass_time(audio: &mut Output) {
    let start = Instant::now();
    let tick = audio.play("tick").unwrap();
    until(audio, |audio| (!audio.is_alive(tick)).then_some(()));
    // Of these 2.5 s, a thread that was held up may owe 2.
    let end = audio.frame() + 120_000;
    until(audio, |audio| (audio.frame() > end).then_some(()));
    assert!(start.elapsed() > Duration::from_millis(490));
}

#[test]
fn sound_resumes_when_the_server_comes_back_and_nothing_floods() {
    in_room(|room| {
        room.configure(CONFIGURATION);
        let mut server = Server::start(room, 48_000, 2);
        let mut audio = Output::open_with(Config::default(), roomy()).unwrap();
        play_tone(&mut audio, 500);
        hear_tone(&mut audio, &mut server);
        assert_eq!(audio.next_device_event(), None);
        until(&mut audio, |audio| {
            (audio.latency() > Duration::from_millis(170)).then_some(())
        });

        drop(server);
        assert!(matches!(
            next_event(&mut audio),
            DeviceEvent::Lost(Error::Device { .. })
        ));
        assert_eq!((audio.device(), audio.latency()), (None, Duration::ZERO));
        pass_time(&mut audio);
        assert_eq!(audio.next_device_event(), None);

        let mut server = Server::start(room, 44_100, 6);
        hear_tone(&mut audio, &mut server);
        assert!(matches!(next_event(&mut audio), DeviceEvent::Opened(..)));
        assert!(audio.device().is_some());
        assert_eq!(audio.next_device_event(), None);
    });
}

#[test]
fn sound_resumes_at_its_pitch_on_a_device_with_another_format() {
    in_room(|room| {
        room.configure(CONFIGURATION);
        let mut server = Server::start(room, 48_000, 2);
        // A rate that the server takes and the next device does not.
        let config = Config::default().with_rate(3000);
        let options = DeviceConfig::default().with_buffer(512);
        let mut audio = Output::open_with(config, options).unwrap();
        let format = audio.format().unwrap();
        assert_eq!((format.rate, format.channels), (3000, 2));
        play_tone(&mut audio, 500);
        hear_tone(&mut audio, &mut server);

        let mut tap = room.plug_in(QUAD);
        drop(server);
        let heard = tap.integers(4 * 2 * 400).split_off(4 * 400);
        drop(tap);
        assert!(matches!(next_event(&mut audio), DeviceEvent::Lost(_)));
        let DeviceEvent::Opened(_, format) = next_event(&mut audio) else {
            panic!("it did not open");
        };
        assert_eq!((format.rate, format.channels), (4000, 4));
        for front in [0, 1] {
            assert!(distance_from_tone(&channel(&heard, front, 4), 500, 4000) < 5e-5);
            assert!(channel(&heard, 2 + front, 4).iter().all(|&it| it == 0.0));
        }
    });
}

#[test]
fn an_underrun_is_counted_and_is_no_loss() {
    in_room(|room| {
        room.configure(CONFIGURATION);
        let mut server = Server::start(room, 48_000, 2);
        let options = DeviceConfig::default().with_buffer(4096);
        let mut audio = Output::open_with(Config::default(), options).unwrap();
        audio.register_effect("slow", |_, _, _| {
            let mut blocks = 0;
            move |_: &mut [Block], _: &[Block]| {
                blocks += 1;
                if blocks % 64 == 0 {
                    sleep(Duration::from_millis(400));
                }
            }
        });
        let master = Bus::new(MASTER).with_effect(Custom::new("slow"));
        audio.set_bank(&Bank::new().with_bus(master)).unwrap();
        until(&mut audio, |audio| (audio.underruns() > 0).then_some(()));

        play_tone(&mut audio, 500);
        hear_tone(&mut audio, &mut server);
        assert_eq!(audio.next_device_event(), None);
    });
}

#[test]
fn a_game_can_start_without_a_device_and_is_heard_when_one_comes() {
    in_room(|room| {
        let options = DeviceConfig::default().with_waiting(true);
        let mut audio = Output::open_with(Config::default(), options).unwrap();
        assert_eq!(audio.device(), None);
        play_tone(&mut audio, 500);
        assert!(matches!(
            next_event(&mut audio),
            DeviceEvent::Lost(Error::NoDevice(_))
        ));
        let tick = audio.play("tick").unwrap();
        until(&mut audio, |audio| (!audio.is_alive(tick)).then_some(()));

        let mut tap = room.plug_in(ANY);
        let heard = channel(&tap.floats(9600), 0, 2);
        drop(tap);
        assert!(distance_from_tone(&heard, 500, 48_000) < 1e-6);
        assert!(matches!(next_event(&mut audio), DeviceEvent::Opened(..)));
    });
}

#[test]
fn a_device_that_hangs_without_an_error_is_given_up_and_opened_again() {
    in_room(|room| {
        let unread = room.plug_in(ANY);
        let mut audio = Output::open_with(Config::default(), roomy()).unwrap();
        let event = next_event(&mut audio);
        drop(unread);
        let DeviceEvent::Lost(error) = event else {
            panic!("{event:?}");
        };
        assert!(
            error.to_string().ends_with("it has stopped taking samples"),
            "{error}"
        );
        assert!(matches!(next_event(&mut audio), DeviceEvent::Opened(..)));
    });
}

#[test]
fn a_device_that_fails_now_and_then_does_not_flood_the_log() {
    in_room(|room| {
        let (definition, pipe) = room.pipe("default", ANY);
        room.configure(&definition);
        let mut audio = Output::open_with(Config::default(), roomy()).unwrap();
        drop(pipe);
        // A hundred buffers, of which about every third fails.
        until(&mut audio, |audio| (audio.frame() > 819_200).then_some(()));
        drop(audio);
        // ALSA tells of the first failure before the adapter hears of it.
        let log = room.folder.join("stderr");
        assert_eq!(fs::read_to_string(&log).unwrap().lines().count(), 1);
        fs::write(log, "").unwrap();
    });
}

#[test]
fn an_effect_that_panics_ends_the_sound_and_not_the_game() {
    in_room(|room| {
        drop(room.plug_in(ANY));
        let mut audio = Output::open(Config::default()).unwrap();
        audio.register_effect("fault", |_, _, _| {
            // Unlike `panic!`, this writes nothing.
            |_: &mut [Block], _: &[Block]| std::panic::resume_unwind(Box::new(()))
        });
        let master = Bus::new(MASTER).with_effect(Custom::new("fault"));
        audio.set_bank(&Bank::new().with_bus(master)).unwrap();
        assert_eq!(next_event(&mut audio), DeviceEvent::Lost(Error::Thread));
        audio.set_device(None);
        audio.update();
        assert_eq!(audio.next_device_event(), None);
    });
}
