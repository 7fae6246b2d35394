//! Definitions as the first release wrote them in JSON.

use sinew_behavior as behavior;
use sinew_state::laws::KeptValues;

#[test]
fn kept_definitions_load_whole() {
    KeptValues::new(include_str!("kept/definitions_v1.json"))
        .check::<behavior::Definition>("Definition")
        .check::<behavior::Node>("Node")
        .check::<behavior::Param>("Param")
        .check::<behavior::Status>("Status")
        .finish();
}
