use sinew_audio::{Bank, Emitter, Emitters, Listener, Play, Track};
use sinew_math::Random;

use crate::{bank, engine, looping, script};

#[test]
fn whatever_the_calls_the_mixer_stays_sound_and_neither_allocates_nor_frees() {
    let bank = Bank::load(script::BANK).unwrap();
    let mut watch = |work: &mut dyn FnMut()| {
        let counts = allocation_counter::measure(work);
        assert_eq!((counts.count_total, counts.count_current), (0, 0));
    };
    let heard = (0..60).filter(|&seed| {
        let mut random = Random::new(seed);
        let bytes: Vec<_> = (0..3000).map(|_| random.next_u64() as u8).collect();
        script::play(&bank, &bytes, &mut watch) > 0.01
    });
    assert!(heard.count() > 45);
}

#[test]
fn a_frame_of_the_game_allocates_nothing_below_its_peak() {
    let mut audio = engine(&bank([looping("one"), looping("tone")]));
    let mut emitters = Emitters::new(4);
    for entity in 0..50_u8 {
        let emitter =
            Emitter::at([f64::from(entity) * 5.0, 0.0, 1.0]).with_track(Track::new("one"));
        emitters.insert(entity.into(), emitter).unwrap();
    }
    let mut lap = || {
        for step in 0..200_u8 {
            let here = [f64::from(step), 0.0, 0.0];
            let voice = audio.play(Play::new("tone").with_place(here)).unwrap();
            let later = audio.frame() + 1000;
            audio.at(later).stop(voice, 0.01).unwrap();
            audio.set_listener(Listener::at(here)).unwrap();
            emitters.set_place(0, here).unwrap();
            emitters.update(&mut audio).unwrap();
            audio.render(&mut [0.0; 1024]);
            while audio.next_notice().is_some() {}
        }
    };
    lap();
    lap();
    assert_eq!(allocation_counter::measure(lap).count_total, 0);
}
