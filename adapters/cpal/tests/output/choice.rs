//! Devices are listed and chosen, and one that cannot be had is a clear error.

use sinew_audio::Config;
use sinew_cpal::{DeviceConfig, DeviceEvent, Error, Output, SampleFormat, devices};

use crate::game::{channel, distance_from_tone, next_event, play_tone};
use crate::room::{ANY, QUAD, in_room};

fn refusal(options: DeviceConfig) -> Error {
    Output::open_with(Config::default(), options).unwrap_err()
}

#[test]
fn with_no_device_the_error_says_so() {
    in_room(|room| {
        let no_server = crate::server::CONFIGURATION;
        for (text, cause) in [
            ("", "Unknown PCM"),
            (no_server, "PulseAudio"),
            ("pcm.{ {", "ALSA"),
        ] {
            room.configure(text);
            let error = refusal(DeviceConfig::default());
            assert!(matches!(error, Error::NoDevice(_)), "{error:?}");
            let message = error.to_string();
            assert!(
                message.starts_with("there is no audio output device"),
                "{message}"
            );
            assert!(message.contains(cause), "{message}");
        }
    });
}

#[test]
fn the_format_is_the_nearest_that_the_device_takes_and_another_is_refused() {
    in_room(|room| {
        drop(room.plug_in(QUAD));
        let options = DeviceConfig::default().with_buffer(480);
        let audio = Output::open_with(Config::default(), options).unwrap();
        let format = audio.format().unwrap();
        assert_eq!((format.rate, format.channels), (48_000, 4));
        assert_eq!(format.sample_format, SampleFormat::I32);

        let any = DeviceConfig::default;
        for (options, what) in [
            (any().with_channels(2), "does not take 2 channels"),
            (any().with_rate(0), "does not take 0 Hz"),
            (any().with_rate(3000), "does not take 3000 Hz"),
            (
                any().with_sample_format(SampleFormat::F32),
                "does not take F32 samples",
            ),
            (
                any().with_device("speakers"),
                "no audio output device named \"speakers\"",
            ),
        ] {
            let message = refusal(options).to_string();
            assert!(message.ends_with(what), "{message}");
        }
        let error = Output::open(Config::default().with_rate(0)).unwrap_err();
        assert!(matches!(error, Error::Config(_)));
    });
}

#[test]
fn sound_moves_to_a_listed_device_and_stays_if_the_next_cannot_be_opened() {
    in_room(|room| {
        let (default, _) = room.device("default", ANY);
        let (first, mut first_tap) = room.device("first", ANY);
        let (second, mut second_tap) = room.device("second", QUAD);
        let (broken, _) = room.device("broken", "type pulse");
        room.configure(&[default, first, second, broken].concat());
        let listed = devices().unwrap();
        let named = |name: &str| listed.iter().find(|it| it.name == name).unwrap().clone();
        let [first, second] = ["The first device", "The second device"].map(named);
        let defaults: Vec<_> = listed.iter().filter(|it| it.is_default).collect();
        assert_eq!(
            (listed.len(), defaults),
            (4, vec![&named("The default device")])
        );

        let options = DeviceConfig::default()
            .with_device(&first.name)
            .with_buffer(480);
        let mut audio = Output::open_with(Config::default(), options).unwrap();
        assert_eq!(audio.device(), Some(&first));
        play_tone(&mut audio, 1000);
        audio.update();
        let heard = channel(&first_tap.floats(9600), 0, 2);
        assert!(distance_from_tone(&heard, 1000, 48_000) < 1e-6);

        audio.set_device(Some(&second.id));
        drop(first_tap);
        let heard = channel(&second_tap.integers(19_200), 0, 4);
        assert!(distance_from_tone(&heard, 1000, 48_000) < 1e-6);
        drop(second_tap);
        assert!(matches!(next_event(&mut audio), DeviceEvent::Opened(it, _) if it == second));

        audio.set_device(Some("third"));
        assert_eq!(
            next_event(&mut audio),
            DeviceEvent::Refused(Error::Unknown("third".into()))
        );
        // The second device is closed for the next try, and is this one when it opens again.
        let (second_again, mut tap) = room.device("second", QUAD);
        room.configure(&(second_again + &room.device("broken", "type pulse").0));
        audio.set_device(Some("The broken device"));
        assert!(matches!(
            next_event(&mut audio),
            DeviceEvent::Refused(Error::Device { .. })
        ));
        let heard = channel(&tap.integers(19_200), 0, 4);
        drop(tap);
        assert!(distance_from_tone(&heard, 1000, 48_000) < 1e-6);
        audio.update();
        assert_eq!(audio.next_device_event(), None);
        assert_eq!(audio.device(), Some(&second));
    });
}
