//! Definitions as the first release wrote them in JSON.

use sinew_audio as audio;
use sinew_state::laws::KeptValues;

#[test]
fn kept_definitions_load_whole() {
    KeptValues::new(include_str!("kept/definitions_v1.json"))
        .check::<audio::Bus>("Bus")
        .check::<audio::Duck>("Duck")
        .check::<audio::Emitter>("Emitter")
        .check::<audio::Event>("Event")
        .check::<audio::Listener>("Listener")
        .check::<audio::Propagation>("Propagation")
        .check::<audio::Rule>("Rule")
        .check::<audio::Surfaces>("Surfaces")
        .check::<audio::Track>("Track")
        .finish();
}
