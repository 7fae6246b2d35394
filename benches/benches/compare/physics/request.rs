//! Puts a scene as peers are told of it, and answers for Sinew.

use sinew_math::{Pose, Transform, Vec3};
use sinew_peer_protocol::Timed;
use sinew_peer_protocol::physics::{Body, Frame, Joint, Outcome, Request, STEP, Shape, Turning};
use sinew_physics::{BodyKind, Primitive, World};
use sinew_samples::benchmark::{self, FRICTION, Piece, Scene, Tie};

use crate::Result;
use crate::rounds::Contender;

fn frame(pose: &Pose) -> Frame {
    (pose.position.as_vec3().into(), pose.rotation.into())
}

pub fn describe(scene: &Scene, steps: u32) -> Result<Request> {
    let mut bodies: Vec<_> = scene.pieces.iter().map(body).collect::<Result<_>>()?;
    bodies.extend(scene.level.iter().map(|level| Body {
        dynamic: false,
        shape: Shape::Mesh(
            level.vertices.iter().map(Vec3::to_array).collect(),
            level.triangles.clone(),
        ),
        frame: frame(&Pose::IDENTITY),
    }));
    Ok(Request {
        bodies,
        joints: scene.ties.iter().map(joint).collect(),
        friction: FRICTION,
        steps,
    })
}

fn body(piece: &Piece) -> Result<Body> {
    let shape = match piece.shape {
        Primitive::Sphere { radius } => Shape::Sphere(radius),
        Primitive::Capsule {
            radius,
            half_height,
        } => Shape::Capsule(radius, half_height),
        Primitive::Cuboid { half_extents } => Shape::Cuboid(half_extents.into()),
        other => return Err(format!("peers are not told of {other:?}").into()),
    };
    Ok(Body {
        dynamic: piece.kind == BodyKind::Dynamic,
        shape,
        frame: frame(&piece.pose),
    })
}

fn joint(tie: &Tie) -> Joint {
    Joint {
        bodies: tie.pieces,
        frames: tie.frames.map(
            |Transform {
                 translation,
                 rotation,
             }| (translation.into(), rotation.into()),
        ),
        turning: match tie.turning {
            benchmark::Turning::Ball => Turning::Ball,
            benchmark::Turning::Hinge(min, max) => Turning::Hinge(min, max),
            benchmark::Turning::Socket(swing, twist) => Turning::Socket(swing, twist),
        },
    }
}

/// Sinew, on the scene that the request was made from.
pub struct Ours(pub Scene);

impl Contender<Request, Outcome> for Ours {
    fn name(&self) -> &'static str {
        "sinew"
    }

    fn ask(&mut self, request: &Request) -> Result<Timed<Outcome>> {
        let step = |world: &mut World| world.step(STEP).expect("the step is in range");
        Ok(request.run(&mut benchmark::world(&self.0)?, step, |world| {
            world
                .bodies()
                .map(|body| (frame(&body.pose()), body.velocity().length()))
                .collect()
        }))
    }
}
