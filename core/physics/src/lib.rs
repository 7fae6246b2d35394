//! Rigid bodies that step to the same bits on every target, and rewind by copying.
//!
//! ```
//! use sinew_physics::{BodyDef, Shape, World};
//!
//! let mut world = World::new();
//! world.add_body(&BodyDef::fixed().with_collider(Shape::cuboid([10.0, 0.5, 10.0])))?;
//! let ball = BodyDef::dynamic().with_position([0.0, 5.0, 0.0]).with_collider(Shape::sphere(0.5));
//! let ball = world.add_body(&ball)?;
//!
//! let start = world.snapshot();
//! for _ in 0..120 {
//!     world.step(1.0 / 60.0)?;
//! }
//! assert!((world.body(ball)?.position().y - 1.0).abs() < 0.001);
//!
//! world.restore(&start);
//! assert_eq!(world.body(ball)?.position().y, 5.0);
//! # Ok::<(), sinew_physics::Error>(())
//! ```
//!
//! A [`World`] owns everything, and names bodies by generational [`BodyId`]s. A call that is given
//! a stale id or a value outside the [limits](crate#constants) returns an [`Error`] and changes nothing. Positions
//! are `f64`. Vectors may be passed as glam types, as arrays, or with the `mint` feature as `mint`
//! types.

#![no_std]

extern crate alloc;

mod body;
mod broadphase;
mod character;
mod collider;
mod contacts;
mod control;
mod error;
mod events;
mod hooks;
mod joint;
mod limits;
mod query;
mod ragdoll;
mod saved;
mod settings;
mod state;
mod step;
mod template;
mod vehicle;
mod world;

pub use body::{Body, BodyDef, BodyId, BodyKind, MassOverride};
pub use character::{
    Ball, CharacterDef, CharacterInput, CharacterShape, CharacterState, CharacterView, Ground,
    Movement,
};
pub use collider::{ColliderDef, ColliderId, ColliderView, Combine, Filter, Material, Response};
pub use contacts::{ContactPoint, ContactView};
pub use error::Error;
pub use events::{BrokenJoint, Bump, ContactEvent, Events, Party, SensorEvent};
pub use hooks::{ContactEdit, Hooks};
pub use joint::{Joint, JointId, JointView};
pub use limits::*;
pub use query::{Hit, Query};
pub use ragdoll::{Bone, BoneDef, BoneLimit, Ragdoll, RagdollDef, Skeleton};
pub use settings::Settings;
pub use sinew_collide::{
    self as collide, ConvexHull, Heightfield, Primitive, Shape, ShapeError, ShapeView, TriangleMesh,
};
pub use sinew_jobs::{Helper, Jobs, Serial};
pub use sinew_math::{self as math, DVec3, Pose, Rotation, Transform, Vec3};
pub use sinew_solver::{
    Axis, Coordinates, Drive, Freedom, JointDef, Locks, Motor, Settings as SolverSettings,
    SolveError, Spring,
};
pub use sinew_state::{FileError, HandleError, LimitError, RangeError};
pub use state::Snapshot;
pub use step::{Counters, Stage};
pub use template::{Spawned, Template, TemplateJoint, TemplateVehicle};
pub use vehicle::{
    AntiRollBar, Engine, VehicleDef, VehicleInput, VehicleState, VehicleView, WheelDef, WheelState,
    WheelView,
};
pub use world::{BodyState, Counts, World};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/physics.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
#[doc = include_str!("../../../docs/characters.md")]
#[doc = include_str!("../../../docs/vehicles.md")]
#[doc = include_str!("../../../docs/templates.md")]
struct ActorManuals;
