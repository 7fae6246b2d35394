//! Definitions as the first release wrote them in JSON.

use sinew_fluid as fluid;
use sinew_state::laws::KeptValues;

#[test]
fn kept_definitions_load_whole() {
    KeptValues::new(include_str!("version_1/definitions_v1.json"))
        .check::<fluid::Effector>("Effector")
        .check::<fluid::Emitter>("Emitter")
        .check::<fluid::Field>("Field")
        .check::<fluid::Material>("Material")
        .check::<fluid::MatterSettings>("MatterSettings")
        .check::<fluid::Shape>("Shape")
        .check::<fluid::SmokeSettings>("SmokeSettings")
        .check::<fluid::Solid>("Solid")
        .finish();
}
