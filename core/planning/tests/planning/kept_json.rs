//! Definitions as the first release wrote them in JSON.

use sinew_planning as planning;
use sinew_state::laws::KeptValues;

#[test]
fn kept_definitions_load_whole() {
    KeptValues::new(include_str!("version_1/definitions_v1.json"))
        .check::<planning::SearchSettings>("SearchSettings")
        .check::<planning::TourSettings>("TourSettings")
        .finish();
}
