//! Sinew's physics, behavior trees, navigation and sound, as components for Bevy.
//!
//! ```
//! use bevy_app::App;
//! use bevy_time::{TimePlugin, TimeUpdateStrategy};
//! use bevy_transform::components::Transform;
//! use sinew_bevy::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, SinewPlugin::default()));
//! app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
//! app.world_mut().spawn(Collider::new(Shape::plane()));
//! let ball = (RigidBody::dynamic(), Collider::new(Shape::sphere(0.5)), Transform::from_xyz(0.0, 3.0, 0.0));
//! let ball = app.world_mut().spawn(ball).id();
//!
//! for _ in 0..120 {
//!     app.update();
//! }
//! assert!((app.world().get::<Transform>(ball).unwrap().translation.y - 0.5).abs() < 0.001);
//! ```
//!
//! Components may be inserted, changed and removed in any order. A value that is refused gives a [`Fault`].
//! docs/bevy.md has the rest, and the limits.

/// Builders that each set one field.
macro_rules! setters {
    ($($name:ident => $field:ident: $type:ty,)+) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub const fn $name(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )+};
}

#[cfg(feature = "audio")]
mod audio;
#[cfg(feature = "behavior")]
mod behavior;
mod convert;
mod error;
#[cfg(feature = "gizmos")]
mod gizmos;
#[cfg(feature = "nav")]
mod nav;
mod physics;
mod plugin;

#[cfg(feature = "audio")]
pub use audio::{Audio, Emitter, Listener, TrackEnded};
#[cfg(feature = "behavior")]
pub use behavior::{Behavior, Behaviors, Mind, Signal};
pub use error::{Error, Fault, MAX_DEPTH};
#[cfg(feature = "gizmos")]
pub use gizmos::{SinewGizmoPlugin, SinewGizmos};
#[cfg(feature = "nav")]
pub use nav::{NavAgent, NavEvent, NavMessage, Navigation};
pub use physics::{
    BrokenJoint, Bump, Character, CharacterControl, CharacterStatus, Collider, Contact,
    ContactMessage, Ground, Hit, Joint, NoInterpolation, Party, Physics, RigidBody, SensorMessage,
    SleepMessage, SpatialQuery, Velocity,
};
#[cfg(feature = "mesh")]
pub use physics::{Fit, MeshCollider};
pub use plugin::{SinewPlugin, SinewSystems};
#[cfg(feature = "audio")]
pub use sinew_audio;
#[cfg(feature = "behavior")]
pub use sinew_behavior;
#[cfg(feature = "nav")]
pub use sinew_nav;
pub use sinew_physics;

/// The plugins, components, resources and messages, and the descriptions that components are made from.
pub mod prelude {
    pub use sinew_physics::{BodyKind, CharacterDef, ColliderDef, JointDef, Locks, Shape};

    #[cfg(feature = "audio")]
    pub use crate::{Audio, Emitter, Listener, TrackEnded};
    #[cfg(feature = "behavior")]
    pub use crate::{Behavior, Behaviors, Mind, Signal};
    pub use crate::{
        BrokenJoint, Bump, Character, CharacterControl, CharacterStatus, Collider, ContactMessage,
        Fault, Joint, NoInterpolation, Physics, RigidBody, SensorMessage, SinewPlugin,
        SinewSystems, SleepMessage, Velocity,
    };
    #[cfg(feature = "mesh")]
    pub use crate::{Fit, MeshCollider};
    #[cfg(feature = "nav")]
    pub use crate::{NavAgent, NavEvent, NavMessage, Navigation};
    #[cfg(feature = "gizmos")]
    pub use crate::{SinewGizmoPlugin, SinewGizmos};
}

#[cfg(all(
    doctest,
    feature = "audio",
    feature = "behavior",
    feature = "mesh",
    feature = "nav"
))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
