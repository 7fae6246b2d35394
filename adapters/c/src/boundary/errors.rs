//! The status for each part's errors. Their own text is the message.

use sinew_link::SendError;
use sinew_state::HandleError;

use super::status::SinewStatus::{
    SinewBadFile, SinewFull, SinewInvalid, SinewStaleId, SinewSystemError,
};
use super::status::{Failure, fail};

/// Whatever no pattern names is invalid.
macro_rules! statuses {
    ($($error:ty { $($pattern:pat => $status:expr),* $(,)? })+) => {$(
        impl From<$error> for Failure {
            #[cold]
            fn from(error: $error) -> Self {
                let status = None$(.or(matches!(&error, $pattern).then_some($status)))*;
                fail(status.unwrap_or(SinewInvalid), error)
            }
        }
    )+};
}

statuses! {
    sinew_acoustics::Error {
        sinew_acoustics::Error::Handle(HandleError::Stale { .. }) => SinewStaleId,
        sinew_acoustics::Error::File(_) | sinew_acoustics::Error::Inconsistent(_) => SinewBadFile,
    }
    sinew_audio::Error {
        sinew_audio::Error::Ended => SinewStaleId,
        sinew_audio::Error::File(_) => SinewBadFile,
    }
    sinew_behavior::Error {
        sinew_behavior::Error::Handle(HandleError::Stale { .. }) => SinewStaleId,
        sinew_behavior::Error::File(_) => SinewBadFile,
    }
    sinew_bvh::BuildError {}
    sinew_bvh::QueryError {}
    sinew_bvh::LeafError {
        sinew_bvh::LeafError::Handle(HandleError::Stale { .. }) => SinewStaleId,
    }
    sinew_fluid::Error {
        sinew_fluid::Error::Handle(HandleError::Stale { .. }) => SinewStaleId,
        sinew_fluid::Error::File(_) => SinewBadFile,
    }
    sinew_link::ConfigError {}
    SendError {
        SendError::Full => SinewFull,
        SendError::NoSession => SinewStaleId,
    }
    sinew_nav::Error {
        sinew_nav::Error::Handle(HandleError::Stale { .. }) | sinew_nav::Error::StalePlace => SinewStaleId,
        sinew_nav::Error::File(_) => SinewBadFile,
    }
    sinew_physics::ShapeError {}
    sinew_physics::Error {
        sinew_physics::Error::Body(HandleError::Stale { .. })
        | sinew_physics::Error::Joint(HandleError::Stale { .. })
        | sinew_physics::Error::Collider(_) => SinewStaleId,
        sinew_physics::Error::File(_) | sinew_physics::Error::Inconsistent(_) => SinewBadFile,
    }
    sinew_replicate::Error {
        sinew_replicate::Error::NoEntity(_) | sinew_replicate::Error::Send(SendError::NoSession) => SinewStaleId,
        sinew_replicate::Error::Backlog | sinew_replicate::Error::Send(SendError::Full) => SinewFull,
    }
    sinew_replicate::ReplayError {}
}

macro_rules! always {
    ($($error:ty => $status:expr),+ $(,)?) => {$(
        impl From<$error> for Failure {
            #[cold]
            fn from(error: $error) -> Self {
                fail($status, error)
            }
        }
    )+};
}

always! {
    serde_json::Error => SinewBadFile,
    sinew_assets::Error => SinewBadFile,
    sinew_bvh::LoadError => SinewBadFile,
    sinew_link::TokenError => SinewBadFile,
    sinew_state::FileError => SinewBadFile,
    std::io::Error => SinewSystemError,
}
