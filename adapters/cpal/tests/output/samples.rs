//! What leaves through cpal is what the engine renders offline.

use std::f32::consts::FRAC_1_SQRT_2 as H;
use std::sync::mpsc::{Sender, channel as queue};
use std::thread::{self, ThreadId};

use sinew_audio::{
    Bank, Block, Bus, Config, Controller, Custom, Engine, Event, Layout, MASTER, Play, Processor,
    Reverb, Sound,
};
use sinew_cpal::SampleFormat::{self, F32, F64, I8, I16, I24, I32, U8, U16, U24, U32};
use sinew_cpal::{DeviceConfig, Output};

use crate::game::{channel, distance_from_tone, play_tone, until};
use crate::room::{ANY, Room, in_room};

const FRAMES: usize = 9000;

/// Timed voices all round the listener, with a reverb. Their peaks pass 1 where the ceiling lets them.
fn scene(audio: &mut Controller) {
    let chirp = (0..3000).map(|frame| (frame as f32 * frame as f32 * 1e-4).sin());
    let chirp = Sound::new(44_100, 1, &chirp.collect::<Vec<_>>()).unwrap();
    audio.load_sound("chirp", chirp).unwrap();
    let bank = Bank::new()
        .with_bus(Bus::new("room").with_effect(Reverb::default()))
        .with_event(Event::sample("chirp").with_send("room", 0.3));
    audio.set_bank(&bank).unwrap();
    audio.play(Play::new("chirp").with_volume(2.0)).unwrap();
    for step in 0..8_u32 {
        let (x, z) = (f64::from(step) * 0.8).sin_cos();
        let chirp = Play::new("chirp").with_place([x, 0.0, z]);
        audio.at(u64::from(step) * 701).play(chirp).unwrap();
    }
}

fn offline(config: Config) -> Vec<f32> {
    let mut samples = vec![0.0; FRAMES * config.layout.channels()];
    let mut engine = Engine::new(config).unwrap();
    scene(&mut engine);
    engine.render(&mut samples);
    samples
}

/// The first bytes that a device is given.
fn played(
    room: &Room,
    (config, options): (Config, DeviceConfig),
    scene: impl FnOnce(&mut Controller),
    count: usize,
) -> Vec<u8> {
    let mut tap = room.plug_in(ANY);
    let mut audio = Output::open_with(config, options).unwrap();
    scene(&mut audio);
    audio.update();
    let bytes = tap.bytes(count);
    drop(tap);
    bytes
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    let samples = bytes.as_chunks().0.iter();
    samples.map(|&it| f32::from_ne_bytes(it)).collect()
}

#[test]
fn floats_equal_the_offline_render_in_callbacks_of_any_size() {
    in_room(|room| {
        let expected = offline(Config::default());
        assert!(expected.iter().any(|&sample| sample > 0.9));
        for buffer in [
            None,
            Some(0),
            Some(441),
            Some(682),
            Some(4096),
            Some(u32::MAX),
        ] {
            let mut options = DeviceConfig::default();
            options.buffer = buffer;
            let bytes = played(room, (Config::default(), options), scene, FRAMES * 8);
            assert!(floats(&bytes) == expected, "{buffer:?}");
        }
    });
}

#[test]
fn integers_are_the_nearest_to_the_offline_render_and_saturate() {
    in_room(|room| {
        let config = Config::default().with_ceiling(1.2);
        let expected = offline(config.clone());
        assert!(expected.iter().any(|&it| it > 1.0) && expected.iter().any(|&it| it < -1.0));
        // Each with its bytes, its full scale, and its silence.
        let formats: [(SampleFormat, usize, f64, f64); 9] = [
            (F64, 8, 1.0, 0.0),
            (I8, 1, 128.0, 0.0),
            (U8, 1, 128.0, 128.0),
            (I16, 2, 32_768.0, 0.0),
            (U16, 2, 32_768.0, 32_768.0),
            (I24, 4, 8_388_608.0, 0.0),
            (U24, 4, 8_388_608.0, 8_388_608.0),
            (I32, 4, 2_147_483_648.0, 0.0),
            (U32, 4, 2_147_483_648.0, 2_147_483_648.0),
        ];
        for (format, size, scale, silence) in formats {
            let options = DeviceConfig::default()
                .with_sample_format(format)
                .with_buffer(512);
            let bytes = played(room, (config.clone(), options), scene, FRAMES * 2 * size);
            for (bytes, &expected) in bytes.chunks(size).zip(&expected) {
                let value: f64 = match format {
                    F64 => f64::from_ne_bytes(bytes.try_into().unwrap()),
                    I8 => bytes[0].cast_signed().into(),
                    U8 => bytes[0].into(),
                    I16 => i16::from_ne_bytes(bytes.try_into().unwrap()).into(),
                    U16 => u16::from_ne_bytes(bytes.try_into().unwrap()).into(),
                    I24 | I32 => i32::from_ne_bytes(bytes.try_into().unwrap()).into(),
                    _ => u32::from_ne_bytes(bytes.try_into().unwrap()).into(),
                };
                let exact = f64::from(expected) * scale;
                let is_right = match format {
                    F64 => value == exact,
                    _ => (value - silence - exact.clamp(-scale, scale - 1.0)).abs() <= 0.5,
                };
                assert!(is_right, "{format:?} has {value} for {expected}");
            }
        }
    });
}

#[test]
fn each_channel_reaches_its_loudspeaker_or_is_folded_into_its_neighbours() {
    in_room(|room| {
        // The mixer's channels, and for each of the device's in ALSA's order, what it takes of them.
        let [l, r, c, low, bl, br, sl, sr] = [0, 1, 2, 3, 4, 5, 6, 7];
        let only = |channels: &[usize]| {
            channels
                .iter()
                .map(|&it| vec![(it, 1.0)])
                .collect::<Vec<_>>()
        };
        let cases = [
            (Layout::Stereo, 1, 2.0, vec![vec![(l, 1.0), (r, 1.0)]]),
            (Layout::Stereo, 3, 1.0, only(&[l, r])),
            (Layout::Binaural, 8, 1.0, only(&[l, r])),
            (Layout::Surround51, 6, 1.0, only(&[l, r, bl, br, c, low])),
            (
                Layout::Surround71,
                8,
                1.0,
                only(&[l, r, bl, br, c, low, sl, sr]),
            ),
            (
                Layout::Surround71,
                18,
                1.0,
                only(&[l, r, bl, br, c, low, sl, sr]),
            ),
            (
                Layout::Surround51,
                2,
                1.0 + 2.0 * H,
                vec![
                    vec![(l, 1.0), (c, H), (bl, H)],
                    vec![(r, 1.0), (c, H), (br, H)],
                ],
            ),
            (
                Layout::Surround71,
                4,
                2.0,
                vec![
                    vec![(l, 1.0), (c, H)],
                    vec![(r, 1.0), (c, H)],
                    vec![(bl, 1.0), (sl, 1.0)],
                    vec![(br, 1.0), (sr, 1.0)],
                ],
            ),
        ];
        for (layout, channels, divisor, sources) in cases {
            let config = Config::default().with_layout(layout);
            let mix = offline(config.clone());
            let options = DeviceConfig::default()
                .with_channels(channels)
                .with_buffer(441);
            let heard = floats(&played(
                room,
                (config, options),
                scene,
                FRAMES * channels * 4,
            ));
            for (mix, heard) in mix.chunks(layout.channels()).zip(heard.chunks(channels)) {
                for (index, heard) in heard.iter().enumerate() {
                    let sources = sources.get(index).into_iter().flatten();
                    let sum: f32 = sources.map(|&(from, gain)| mix[from] * gain).sum();
                    let error = (heard - sum / divisor).abs();
                    assert!(error < 1e-6, "{layout:?}, channel {index} of {channels}");
                }
            }
        }
    });
}

#[test]
fn at_another_rate_a_tone_is_the_same_and_one_too_high_is_not_heard() {
    in_room(|room| {
        let tenth = |rate: u32, hertz| {
            let options = DeviceConfig::default()
                .with_rate(rate)
                .with_sample_format(F32)
                .with_buffer(441);
            let tone = |audio: &mut Controller| _ = play_tone(audio, hertz);
            let frames = rate as usize / 10;
            let heard = floats(&played(
                room,
                (Config::default(), options),
                tone,
                frames * 16,
            ));
            channel(&heard, 1, 2).split_off(frames)
        };
        // 80 dB under the tone.
        let floor = 5e-5;
        for (rate, hertz) in [
            (44_100, 1000),
            (44_100, 18_000),
            (96_000, 18_000),
            (16_000, 6000),
        ] {
            let distance = distance_from_tone(&tenth(rate, hertz), hertz, rate);
            assert!(
                distance < floor,
                "{hertz} Hz at {rate} is off by {distance}"
            );
        }
        for (rate, hertz) in [(44_100, 22_500), (16_000, 8200)] {
            let peak = tenth(rate, hertz)
                .into_iter()
                .map(f32::abs)
                .fold(0.0, f32::max);
            assert!(
                f64::from(peak) < floor,
                "{hertz} Hz at {rate} leaves {peak}"
            );
        }
    });
}

/// Tells on which thread it is dropped.
struct Witness(Sender<ThreadId>);

impl Processor for Witness {
    fn process(&mut self, _: &mut [Block], _: &[Block]) {}
}

impl Drop for Witness {
    fn drop(&mut self) {
        let _ = self.0.send(thread::current().id());
    }
}

#[test]
fn a_bank_that_is_replaced_is_freed_by_the_update() {
    in_room(|room| {
        drop(room.plug_in(ANY));
        let mut audio = Output::open(Config::default()).unwrap();
        let (sender, dropped) = queue();
        audio.register_effect("witness", move |_, _, _| Witness(sender.clone()));
        let master = Bus::new(MASTER).with_effect(Custom::new("witness"));
        audio.set_bank(&Bank::new().with_bus(master)).unwrap();
        until(&mut audio, |audio| (audio.frame() > 0).then_some(()));
        assert!(dropped.try_recv().is_err());

        audio.set_bank(&Bank::new()).unwrap();
        assert_eq!(
            until(&mut audio, |_| dropped.try_recv().ok()),
            thread::current().id()
        );
    });
}
