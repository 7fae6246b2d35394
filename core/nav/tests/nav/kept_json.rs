//! Definitions as the first release wrote them in JSON.

use sinew_nav as nav;
use sinew_state::laws::KeptValues;

#[test]
fn kept_definitions_load_whole() {
    KeptValues::new(include_str!("version_1/definitions_v1.json"))
        .check::<nav::AgentDef>("AgentDef")
        .check::<nav::BakeSettings>("BakeSettings")
        .check::<nav::CrowdSettings>("CrowdSettings")
        .check::<nav::Curve>("Curve")
        .check::<nav::FollowerSettings>("FollowerSettings")
        .check::<nav::GridFrame>("GridFrame")
        .check::<nav::Link>("Link")
        .check::<nav::Obstacle>("Obstacle")
        .check::<nav::OccupantDef>("OccupantDef")
        .check::<nav::Volume>("Volume")
        .finish();
}
