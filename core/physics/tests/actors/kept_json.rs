//! Definitions as the first release wrote them in JSON.

use sinew_physics as physics;
use sinew_state::laws::KeptValues;

#[test]
fn kept_definitions_load_whole() {
    KeptValues::new(include_str!("kept/definitions_v1.json"))
        .check::<physics::Bone>("Bone")
        .check::<physics::BoneDef>("BoneDef")
        .check::<physics::BoneLimit>("BoneLimit")
        .check::<physics::CharacterDef>("CharacterDef")
        .check::<physics::CharacterInput>("CharacterInput")
        .check::<physics::Engine>("Engine")
        .check::<physics::Movement>("Movement")
        .check::<physics::RagdollDef>("RagdollDef")
        .check::<physics::Settings>("Settings")
        .check::<physics::Skeleton>("Skeleton")
        .check::<physics::Spawned>("Spawned")
        .check::<physics::VehicleDef>("VehicleDef")
        .check::<physics::VehicleInput>("VehicleInput")
        .check::<physics::WheelDef>("WheelDef")
        .finish();
}
