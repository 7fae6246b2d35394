//! Finds ways through a level, and moves agents along them.
//!
//! | to | use |
//! |---|---|
//! | Search a grid of costs, with obstacles that move | [`Grid`], [`GridSearch`], [`FlowField`] |
//! | Know what stands on which cells | [`Occupants`] |
//! | Make a navmesh from triangles, and keep it up to date | [`NavMesh::bake`], [`Baker`] |
//! | Search a navmesh | [`MeshSearch`], and the queries of [`NavMesh`] |
//! | Move one thing along a line | [`Curve`], [`Follower`] |
//! | Move many agents that avoid each other | [`Crowd`] |
//!
//! ```
//! use sinew_nav::{Areas, BakeSettings, MeshSearch, NavMesh, Request, Serial, Soup, Status};
//!
//! let corners = [[-9.0, 0.0, -9.0], [-9.0, 0.0, 9.0], [9.0, 0.0, 9.0], [9.0, 0.0, -9.0]];
//! let floor = Soup::new(corners, [[0, 1, 2], [0, 2, 3]])?;
//! let mesh = NavMesh::bake(&floor, BakeSettings::default(), &Serial)?;
//!
//! let from = mesh.nearest([-3.0, 1.0, 0.0], 2.0, &Areas::ALL)?;
//! let to = mesh.nearest([3.0, 1.0, 0.0], 2.0, &Areas::ALL)?;
//! let mut search = MeshSearch::new();
//! assert_eq!(search.find(&mesh, &Request::shortest(from, to))?, Status::Found);
//! assert_eq!(search.route().length(), 6.0);
//! # Ok::<(), sinew_nav::Error>(())
//! ```
//!
//! docs/navigation.md has the methods and the limits.

#![no_std]

extern crate alloc;

mod bake;
mod crowd;
mod error;
mod faces;
mod follow;
mod grid;
mod limits;
mod mesh;
mod plan;
mod queue;
mod route;
mod saved;
mod sets;
mod status;

pub use bake::{
    BakeSettings, Baker, Clipped, Soup, SoupId, Stage, Volume, VolumeId, clip_under_overhangs,
};
pub use crowd::{Agent, AgentDef, AgentEvent, AgentId, AgentState, Crowd, CrowdSettings};
pub use error::Error;
pub use follow::{Axes, Curve, CurveKind, Follower, FollowerSettings, OnCurve};
pub use grid::{
    Cell, FlowField, Footprint, Grid, GridFrame, GridRequest, GridSearch, Neighbors, Obstacle,
    ObstacleId, Occupant, OccupantDef, OccupantId, Occupants,
};
pub use limits::*;
pub use mesh::{Areas, Link, LinkId, NavMesh, Place, PolygonId, SurfaceHit, Tile, TileKey};
pub use route::{MeshSearch, Request, Route, Waypoint};
pub use sinew_jobs::{Helper, Jobs, Serial};
pub use sinew_math as math;
pub use sinew_math::glam::DVec2;
pub use sinew_math::{DVec3, Draw, Pose, Random, SimdLevel, Vec3};
pub use sinew_state::{FileError, HandleError, LimitError, RangeError};
pub use status::Status;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/navigation.md")]
struct Manual;
