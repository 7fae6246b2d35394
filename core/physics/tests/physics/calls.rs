//! Random calls, good and bad, with rewinds and saves in between.

#[path = "../script/mod.rs"]
mod script;

#[test]
fn any_calls_keep_the_world_sound_its_events_paired_and_its_replays_exact() {
    let mut totals = [0; 4];
    for seed in 0..150 {
        let mut random = sinew_physics::math::Random::new(seed);
        let bytes: Vec<_> = (0..200 * script::CALL)
            .map(|_| random.below(256) as u8)
            .collect();
        for (total, count) in totals.iter_mut().zip(script::play(&bytes)) {
            *total += count;
        }
    }
    assert!(totals.iter().all(|&total| total > 20), "{totals:?}");
}
