//! Everything in a game engine but the renderer.
//!
//! Each part is a module, behind the feature of its name, and a crate that can be used alone. All are on by
//! default. `world` joins them behind entities:
//!
//! ```
//! use sinew::prelude::*;
//!
//! fn main() -> Result<(), sinew::world::Error> {
//!     let mut world = World::default();
//!     world.spawn(&EntityDef::default().with_body(BodyDef::fixed().with_collider(Shape::plane())))?;
//!     let hero = EntityDef::default().with_body(CharacterDef::capsule(0.3, 1.8));
//!     let hero = world.spawn(&hero.with_socket("hand", Transform::at([0.4, 1.2, 0.0])))?;
//!     let ball = world.spawn(&EntityDef::default().with_body(BodyDef::dynamic().with_collider(Shape::sphere(0.1))))?;
//!     world.attach(ball, hero, "hand", Transform::IDENTITY)?;
//!     world.set_character_input(hero, CharacterInput::walk([2.0, 0.0, 0.0]))?;
//!
//!     let start = world.snapshot();
//!     for _ in 0..120 {
//!         world.step(1.0 / 60.0)?;
//!     }
//!     println!("the ball is at {}, hash {:016x}", world.pose(ball)?.position, world.hash());
//!     world.restore(&start);
//!     Ok(())
//! }
//! ```

#![no_std]

pub use {sinew_jobs as jobs, sinew_math as math, sinew_state as state};

#[cfg(feature = "acoustics")]
pub use sinew_acoustics as acoustics;
#[cfg(feature = "audio")]
pub use sinew_audio as audio;
#[cfg(feature = "behavior")]
pub use sinew_behavior as behavior;
#[cfg(feature = "bvh")]
pub use sinew_bvh as bvh;
#[cfg(feature = "collide")]
pub use sinew_collide as collide;
#[cfg(feature = "fluid")]
pub use sinew_fluid as fluid;
#[cfg(feature = "link")]
pub use sinew_link as link;
#[cfg(feature = "nav")]
pub use sinew_nav as nav;
#[cfg(feature = "physics")]
pub use sinew_physics as physics;
#[cfg(feature = "planning")]
pub use sinew_planning as planning;
#[cfg(feature = "replicate")]
pub use sinew_replicate as replicate;
#[cfg(feature = "world")]
pub use sinew_world as world;

/// What most games name in most files. Its `World` is that of entities: physics' own is `physics::World`.
pub mod prelude {
    pub use sinew_math::{DVec3, Draw, Pose, Random, Rotation, Transform, Vec3};
    #[cfg(feature = "physics")]
    pub use sinew_physics::{
        BodyDef, BodyId, CharacterDef, CharacterInput, ColliderDef, JointDef, Shape, VehicleDef,
        VehicleInput,
    };
    #[cfg(feature = "world")]
    pub use sinew_world::{Catalog, Component, Entity, EntityDef, Template, World, WorldSettings};
}

#[cfg(all(doctest, feature = "world"))]
#[doc = include_str!("../../../README.md")]
struct Readme;
