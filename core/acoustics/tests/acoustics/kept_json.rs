//! Definitions as the first release wrote them in JSON.

use sinew_acoustics as acoustics;
use sinew_state::laws::KeptValues;

#[test]
fn kept_definitions_load_whole() {
    KeptValues::new(include_str!("version_1/definitions_v1.json"))
        .check::<acoustics::BakeSettings>("BakeSettings")
        .check::<acoustics::Directivity>("Directivity")
        .check::<acoustics::Heard>("Heard")
        .check::<acoustics::ImpulseSettings>("ImpulseSettings")
        .check::<acoustics::Lining>("Lining")
        .check::<acoustics::ListenerSettings>("ListenerSettings")
        .check::<acoustics::Material>("Material")
        .check::<acoustics::Medium>("Medium")
        .check::<acoustics::Occluder>("Occluder")
        .check::<acoustics::ProbeField>("ProbeField")
        .check::<acoustics::Room>("Room")
        .check::<acoustics::Scene>("Scene")
        .check::<acoustics::Source>("Source")
        .check::<acoustics::TraceSettings>("TraceSettings")
        .check::<acoustics::Zone>("Zone")
        .finish();
}
