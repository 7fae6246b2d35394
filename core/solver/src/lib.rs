//! The constraint solver under `sinew-physics`. It knows bodies, contacts and joints, and no shapes.
//!
//! Contacts that share no body get the same [`Color`], and are solved eight to a register and on
//! many threads. A step is cut into sub-steps. Each solves soft, warm-started contacts, moves the
//! bodies, and relaxes away the speed that the softness added. The method is Erin Catto's "soft
//! step" from Box2D, with one friction constraint at the middle of each contact. Joints are
//! coloured and solved in the same way: see [`JointDef`].
//!
//! This is the layer for those who bring their own collision detection. It checks indices and
//! colours, and takes numbers on trust: one that is not finite gives results that are not.
//!
//! ```
//! use sinew_jobs::{Crew, Serial};
//! use sinew_math::Vec3;
//! use sinew_solver::{Body, ColorSet, Contact, Inertia, Link, Problem, Settings, Solver};
//!
//! // A ball of radius 0.5 m meets the ground at 2 m/s.
//! let ball = Body::STILL
//!     .with_velocity(Vec3::new(0.0, -2.0, 0.0))
//!     .with_inverse_mass(1.0)
//!     .with_inertia(Inertia::from_diagonal(Vec3::splat(0.1)).unwrap());
//! let mut contacts = [Contact::default().with_normal(Vec3::Y)];
//! contacts[0].points[0].anchor = Vec3::new(0.0, -0.5, 0.0);
//! let links = [Link::new(0, [0, 1], 1, ColorSet::EMPTY.free_anchored())];
//!
//! let mut solver = Solver::new();
//! let problem = Problem::new(2, |index| [Body::STILL, ball][index]).with_contacts(&links, &mut contacts);
//! solver.step(problem, &Settings::default(), 1.0 / 60.0, &mut Crew::new().team(&Serial))?;
//! assert!(solver.motion(1).unwrap().velocity.length() < 1e-3);
//! # Ok::<(), sinew_solver::SolveError>(())
//! ```

#![no_std]

extern crate alloc;

mod body;
mod color;
mod contact;
mod error;
mod frame;
mod inertia;
mod joint;
mod joint_rows;
mod plan;
mod rows;
mod settings;
mod step;
mod sweep;

pub use body::{Body, Locks, Motion};
pub use color::{Color, ColorSet};
pub use contact::{Contact, ContactPoint, Link, MAX_POINTS};
pub use error::SolveError;
pub use inertia::Inertia;
pub use joint::{
    Axis, Coordinates, Drive, Freedom, Joint, JointDef, JointLink, JointState, MAX_JOINT_REACH,
    Motor, Spring,
};
pub use settings::{MAX_SUBSTEPS, Settings};
pub use sinew_jobs as jobs;
pub use sinew_math as math;
pub use sinew_state::RangeError;
pub use step::{Problem, Solver};
