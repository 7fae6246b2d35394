//! Ids as JavaScript's numbers.

use sinew_state::Handle;
use sinew_wasm_physics::{Result, handle, number};

pub trait Id {
    fn from_handle(handle: Handle<()>) -> Self;
    fn to_handle(self) -> Handle<()>;
}

macro_rules! ids {
    ($($id:ty),* $(,)?) => {$(
        impl Id for $id {
            fn from_handle(handle: Handle<()>) -> Self {
                Self::from_bits(handle.to_bits())
            }

            fn to_handle(self) -> Handle<()> {
                Handle::from_bits(self.to_bits())
            }
        }
    )*};
}

ids!(
    sinew_acoustics::OccluderId,
    sinew_acoustics::SourceId,
    sinew_audio::VoiceId,
    sinew_behavior::AgentId,
    sinew_fluid::EffectorId,
    sinew_fluid::EmitterId,
    sinew_fluid::SinkId,
    sinew_fluid::SolidId,
    sinew_nav::AgentId,
    sinew_nav::LinkId,
    sinew_nav::VolumeId,
);

pub fn from_number<T: Id>(id: f64) -> Result<T> {
    handle(id).map(T::from_handle)
}

pub fn to_number(id: impl Id) -> f64 {
    number(id.to_handle())
}
