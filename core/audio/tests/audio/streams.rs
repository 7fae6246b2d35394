use sinew_audio::*;

use crate::signals::{assert_no_click, noise, peak, tone};
use crate::{all_near, bank, engine, left, looping, notices, render};

/// Answers every request for a page, and says how many there were.
fn serve(audio: &mut Engine, samples: &[f32], channels: usize) -> usize {
    let mut served = 0;
    for notice in notices(audio) {
        if let Notice::PageWanted { sound, page, .. } = notice {
            let samples = samples.chunks(PAGE * channels).nth(page).unwrap();
            audio.supply_page(&sound, page, samples.to_vec()).unwrap();
            served += 1;
        }
    }
    served
}

#[test]
fn a_streamed_sound_is_the_same_as_a_whole_one() {
    let frames = 9 * PAGE + 77;
    let samples = noise(1, 2 * frames);
    let play = |sound: Sound| {
        let clip = Clip::sequence([Clip::silence(0.01), Clip::looped("it", 20_000, None)]);
        let mut audio = engine(&bank([Event::new("it", clip)]));
        audio.load_sound("it", sound).unwrap();
        let mut served = serve(&mut audio, &samples, 2);
        audio.play(Play::new("it").with_pitch(2.0)).unwrap();
        audio.at(30_000).play("it").unwrap();
        let mut output = Vec::new();
        for _ in 0..50 {
            output.extend(render::<2>(&mut audio, 4000).concat());
            served += serve(&mut audio, &samples, 2);
        }
        (output, served)
    };
    let (streamed, served) = play(Sound::streamed(44_100, 2, frames).unwrap());
    assert!(streamed == play(Sound::new(44_100, 2, &samples).unwrap()).0);
    // More than it has, since old pages are given up, and no more than the voices pass.
    assert!((11..45).contains(&served), "{served}");
}

#[test]
fn a_stream_that_runs_dry_fades_waits_and_goes_on_where_it_was() {
    let samples: Vec<_> = (0..3 * PAGE)
        .map(|frame| 0.5 + frame as f32 / 131_072.0)
        .collect();
    let mut audio = engine(&bank([Event::sample("it")]));
    audio
        .load_sound("it", Sound::streamed(48_000, 1, samples.len()).unwrap())
        .unwrap();
    audio.play(Play::new("it").with_pan(-1.0)).unwrap();
    assert_eq!(peak(&left(&mut audio, 1000)), 0.0);
    serve(&mut audio, &samples, 1);
    let mut output = left(&mut audio, 2 * PAGE);
    assert_eq!(peak(&output[PAGE + LATENCY..]), 0.0);
    assert_eq!(
        audio.survey().unwrap().voices().next().unwrap().state,
        VoiceState::Starved
    );
    serve(&mut audio, &samples, 1);
    output.extend(left(&mut audio, 2000));
    assert_no_click(&output[LATENCY..]);
    let frame = (output[output.len() - 1] - 0.5) * 131_072.0;
    assert!(
        (PAGE as f32 + 1000.0..PAGE as f32 + 2000.0).contains(&frame),
        "{frame}"
    );
    assert!(audio.supply_page("it", 1, vec![0.0; 5]).is_err());
}

#[test]
fn a_fed_sound_plays_what_it_is_given_and_rides_out_a_gap() {
    let speech = tone(200.0, 16_000, 32_000);
    let mut packets = speech.chunks(320);
    let mut audio = engine(&bank([Event::sample("chat")]));
    audio
        .load_sound("chat", Sound::fed(16_000, 1, 0.1).unwrap())
        .unwrap();
    audio
        .feed("chat", packets.next().unwrap().to_vec())
        .unwrap();
    audio.play(Play::new("chat").with_pan(-1.0)).unwrap();
    let mut output = Vec::new();
    for step in 0..60 {
        if !(30..40).contains(&step) {
            audio
                .feed("chat", packets.next().unwrap().to_vec())
                .unwrap();
        }
        output.extend(left(&mut audio, 960));
    }
    all_near(
        &output[200..28_800],
        &tone(200.0, 48_000, 28_800)[200..],
        1e-3,
    );
    assert_eq!(peak(&output[31_000..38_400]), 0.0);
    assert!(peak(&output[50_000..]) > 0.99);
    assert_no_click(&output[200..]);
}

#[test]
fn a_fed_sound_skips_what_is_beyond_its_backlog() {
    let mut audio = engine(&bank([looping("chat")]));
    audio
        .load_sound("chat", Sound::fed(48_000, 2, 0.1).unwrap())
        .unwrap();
    audio
        .feed("chat", [vec![0.25; 90_000], vec![0.75; 9600]].concat())
        .unwrap();
    audio.play("chat").unwrap();
    assert_eq!(left(&mut audio, 1000)[999], 0.75);
    assert!(audio.feed("chat", vec![f32::NAN; 2]).is_err() && audio.feed("left", vec![]).is_err());
}

#[test]
fn a_burst_that_overruns_the_backlog_is_skipped_without_a_click() {
    let mut audio = engine(&bank([Event::sample("chat")]));
    let sound = Sound::fed(48_000, 1, 0.1).unwrap();
    audio.load_sound("chat", sound).unwrap();
    audio.feed("chat", vec![1.0; 4000]).unwrap();
    audio.play(Play::new("chat").with_pan(-1.0)).unwrap();
    let mut output = left(&mut audio, 1000);
    audio.feed("chat", vec![-1.0; 9000]).unwrap();
    output.extend(left(&mut audio, 1000));
    assert_eq!([output[999], output[1999]], [1.0, -1.0]);
    assert_no_click(&output);
}

#[test]
fn a_fade_into_the_middle_of_a_stream_begins_when_its_page_comes() {
    let samples = vec![1.0; 9 * PAGE];
    let mut audio = engine(&bank([Event::sample("it")]));
    let sound = Sound::streamed(48_000, 1, samples.len()).unwrap();
    audio.load_sound("it", sound).unwrap();
    serve(&mut audio, &samples, 1);
    let play = Play::new("it").with_pan(-1.0).starting_from(2.0);
    audio.play(play.fading_in(0.1)).unwrap();
    // For longer than the fade, and up to where the mixer has got.
    assert_eq!(peak(&left(&mut audio, 40 * BLOCK - 64)), 0.0);
    serve(&mut audio, &samples, 1);
    let output = left(&mut audio, 6000);
    all_near(&[output[64 + 2400], output[5999]], &[0.5, 1.0], 1e-4);
}
