//! Scenes to step, and where their bodies go.

use serde::{Deserialize, Serialize};

use crate::Timed;

/// Seconds.
pub const STEP: f32 = 1.0 / 60.0;
/// Steps between two looks at the bodies.
const SAMPLE_STEPS: u32 = 20;

/// A shape, centred on its body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Shape {
    /// The radius.
    Sphere(f32),
    /// The radius, and half the length of the core, which is along Y.
    Capsule(f32, f32),
    /// The half extents.
    Cuboid([f32; 3]),
    /// Vertices, and triangles that are counter-clockwise from above.
    Mesh(Vec<[f32; 3]>, Vec<[u32; 3]>),
}

/// A position, and a rotation as X, Y, Z and W.
pub type Frame = ([f32; 3], [f32; 4]);

/// A body with one shape, at rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    /// Whether it is dynamic, or else static.
    pub dynamic: bool,
    /// Its shape.
    pub shape: Shape,
    /// Where it starts.
    pub frame: Frame,
}

/// How a joint lets its bodies turn. Angles are in radians.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Turning {
    /// Freely.
    Ball,
    /// About X, from the first angle to the second.
    Hinge(f32, f32),
    /// Up to the first angle of swing from X, and the second of twist about it either way.
    Socket(f32, f32),
}

/// Holds two anchors together. Its bodies do not collide.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Joint {
    /// Indices into [`Request::bodies`].
    pub bodies: [usize; 2],
    /// On each body.
    pub frames: [Frame; 2],
    /// Its kind.
    pub turning: Turning,
}

/// Build a world that never sleeps, with 9.81 m/s² of gravity, and [`run`](Self::run) it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// Each of 1,000 kg/m³, with no restitution.
    pub bodies: Vec<Body>,
    /// The joints.
    pub joints: Vec<Joint>,
    /// That of every body.
    pub friction: f32,
    /// How many steps.
    pub steps: u32,
}

/// Each body's frame and speed, in the order of the request.
pub type Sample = Vec<(Frame, f32)>;
/// Samples at even times. The last is after the last step.
pub type Outcome = Vec<Sample>;

impl Request {
    /// Steps a world on the clock, and samples it off the clock.
    pub fn run<W>(
        &self,
        world: &mut W,
        step: impl Fn(&mut W),
        sample: impl Fn(&W) -> Sample,
    ) -> Timed<Outcome> {
        let (mut seconds, mut outcome) = (0.0, Vec::new());
        for first in (0..self.steps).step_by(SAMPLE_STEPS as usize) {
            let steps = first..self.steps.min(first + SAMPLE_STEPS);
            seconds += Timed::run(|| steps.for_each(|_| step(world))).seconds;
            outcome.push(sample(world));
        }
        Timed { seconds, outcome }
    }
}
