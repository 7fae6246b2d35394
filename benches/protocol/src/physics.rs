//! Scenes to step, and where their bodies end.

use serde::{Deserialize, Serialize};

/// A solid shape, centred on its body.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Shape {
    /// The radius.
    Sphere(f32),
    /// The radius, and half the length of the core, which is along Y.
    Capsule(f32, f32),
    /// The half extents.
    Cuboid([f32; 3]),
}

/// A body with one shape, at rest.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Body {
    /// Whether it is dynamic, or else static.
    pub dynamic: bool,
    /// Its shape.
    pub shape: Shape,
    /// Where it starts.
    pub position: [f32; 3],
    /// X, Y, Z and W.
    pub rotation: [f32; 4],
}

/// Build a world that never sleeps, with 9.81 m/s² of gravity, and time its steps alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// Each of 1,000 kg/m³, with no restitution.
    pub bodies: Vec<Body>,
    /// That of every body.
    pub friction: f32,
    /// How many steps of a sixtieth of a second.
    pub steps: u32,
}

/// The world after the last step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// Of each body, in the order of the request.
    pub positions: Vec<[f32; 3]>,
    /// Likewise.
    pub speeds: Vec<f32>,
}
