//! Works out what a level does to a sound, as plain numbers that any mixer can take.
//!
//! | to | use |
//! |---|---|
//! | Describe the level: walls, doors, air and water | [`Scene`], [`Mesh`], [`Occluder`], [`Zone`] |
//! | Bake the ways round corners, and each room's reverberation | [`ProbeField`], [`ProbeBaker`] |
//! | Follow many sources in each frame, within a budget of rays | [`Listener`], [`Source`], [`Heard`] |
//! | Trace a decay, early reflections or an impulse response | [`Tracer`], [`Response`] |
//!
//! ```
//! use sinew_acoustics::{Listener, Material, Occluder, Scene, Source};
//!
//! let mut scene = Scene::new();
//! scene.add(&Occluder::cuboid([0.1, 3.0, 5.0], Material::WOOD))?;
//!
//! let mut listener = Listener::default();
//! let radio = listener.add_source(Source::at([4.0, 1.0, 0.0]))?;
//! listener.update(&scene, [-4.0, 1.0, 0.0], 1.0 / 60.0)?;
//!
//! let heard = listener.heard(radio)?;
//! let [low, middle, high] = heard.gain.to_three();
//! assert!(heard.occlusion == 1.0 && low > middle && middle > high);
//! # Ok::<(), sinew_acoustics::Error>(())
//! ```
//!
//! docs/acoustics.md has the methods and the limits.

#![no_std]

extern crate alloc;

mod bands;
mod directivity;
mod error;
mod field;
mod limits;
mod listener;
mod material;
mod medium;
mod reverb;
mod room;
mod scene;
mod source;

pub use bands::Bands;
pub use directivity::Directivity;
pub use error::Error;
pub use field::{BakeSettings, ProbeBaker, ProbeField};
pub use limits::*;
pub use listener::{Counters, Heard, Listener, ListenerSettings, SourceId};
pub use material::{Lining, Material};
pub use medium::Medium;
pub use reverb::{Arrival, ImpulseSettings, Response, TraceSettings, Tracer};
pub use room::Room;
pub use scene::{FieldId, Mesh, Occluder, OccluderId, Scene, Shape, Zone, ZoneId, ZoneShape};
pub use sinew_bvh as bvh;
pub use sinew_jobs::{Helper, Jobs, Serial};
pub use sinew_math as math;
pub use sinew_math::{DVec3, Draw, Pose, Rotation, Vec3};
pub use sinew_state::{FileError, HandleError, LimitError, RangeError};
pub use source::Source;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/acoustics.md")]
struct Manual;
