//! The scenes that physics is measured on, as plain lists from which any engine can build them.

mod hills;
mod net;
mod stacks;

use alloc::vec::Vec;

use sinew_math::{DVec3, Pose, Transform, Vec3};
use sinew_physics::{
    BodyDef, BodyKind, ColliderDef, Error, JointDef, Primitive, Serial, Settings, TriangleMesh,
    World,
};

pub use hills::{MIXED_BODIES, RAGDOLLS, mixed, ragdolls};
pub use net::{NET_SIDE, net};
pub use stacks::{PILE_BODIES, PYRAMID_LAYERS, pile, pyramid};

/// The friction of every collider.
pub const FRICTION: f32 = 0.5;

/// A box, a sphere and a capsule, each of about a metre.
const SHAPES: [Primitive; 3] = [
    Primitive::Cuboid {
        half_extents: Vec3::splat(0.5),
    },
    Primitive::Sphere { radius: 0.5 },
    Primitive::Capsule {
        radius: 0.35,
        half_height: 0.3,
    },
];

/// A body with one shape, of density 1,000 kg/m³ and no restitution.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// Static or dynamic.
    pub kind: BodyKind,
    /// Its shape.
    pub shape: Primitive,
    /// Where it starts, at rest.
    pub pose: Pose,
}

/// How a [`Tie`] lets its pieces turn. Angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turning {
    /// Freely.
    Ball,
    /// About X, from the first angle to the second.
    Hinge(f32, f32),
    /// Up to the first angle of swing from X, and the second of twist about it either way.
    Socket(f32, f32),
}

/// A joint of a kind that every engine has. It holds two anchors together.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tie {
    /// Indices into [`Scene::pieces`].
    pub pieces: [usize; 2],
    /// On each piece.
    pub frames: [Transform; 2],
    /// Its kind.
    pub turning: Turning,
}

impl Tie {
    /// The same joint, as Sinew has it.
    pub fn def(&self) -> JointDef {
        let anchors = [Vec3::ZERO; 2];
        match self.turning {
            Turning::Ball => JointDef::ball(anchors),
            Turning::Hinge(min, max) => {
                JointDef::hinge(anchors, [Vec3::X; 2]).with_limits(min, max)
            }
            Turning::Socket(swing, twist) => JointDef::ball(anchors)
                .with_swing_cone(swing, swing)
                .with_twist_limits(-twist, twist),
        }
        .with_frames(self.frames)
    }
}

/// A static mesh, at the origin.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The positions.
    pub vertices: Vec<Vec3>,
    /// Counter-clockwise from above.
    pub triangles: Vec<[u32; 3]>,
}

/// All that is in a benchmark.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// The bodies.
    pub pieces: Vec<Piece>,
    /// The joints.
    pub ties: Vec<Tie>,
    /// The mesh, if it has one.
    pub level: Option<Level>,
}

impl Scene {
    /// So many copies, in a row along X and too far apart to touch.
    #[must_use]
    pub fn repeated(&self, copies: u32) -> Self {
        let mut scene = Self::default();
        for copy in 0..copies {
            let (shift, first) = (Vec3::X * 250.0 * copy as f32, scene.pieces.len());
            scene.pieces.extend(self.pieces.iter().map(|piece| Piece {
                pose: Pose::new(piece.pose.position + shift.as_dvec3(), piece.pose.rotation),
                ..*piece
            }));
            scene.ties.extend(self.ties.iter().map(|tie| Tie {
                pieces: tie.pieces.map(|piece| first + piece),
                ..*tie
            }));
            if let Some(Level {
                vertices,
                triangles,
            }) = &self.level
            {
                let level = scene.level.get_or_insert_default();
                let first = level.vertices.len() as u32;
                level
                    .vertices
                    .extend(vertices.iter().map(|&vertex| vertex + shift));
                level.triangles.extend(
                    triangles
                        .iter()
                        .map(|corners| corners.map(|corner| first + corner)),
                );
            }
        }
        scene
    }

    /// Joins two pieces at a frame in the world.
    fn tie(&mut self, pieces: [usize; 2], frame: &Pose, turning: Turning) {
        let frames = pieces.map(|piece| self.pieces[piece].pose.inverse_mul(frame));
        self.ties.push(Tie {
            pieces,
            frames,
            turning,
        });
    }
}

/// A world in which nothing sleeps. Its bodies are the pieces, in their order, and then the level.
///
/// # Errors
///
/// If the pieces are more, or further out, than a world can hold.
pub fn world(scene: &Scene) -> Result<World, Error> {
    let mut world = World::new();
    world.set_settings(Settings::default().with_sleep(false))?;
    let mut ids = Vec::new();
    for piece in &scene.pieces {
        let collider = ColliderDef::new(piece.shape).with_friction(FRICTION);
        ids.push(
            world.add_body(
                &BodyDef::new(piece.kind)
                    .with_pose(piece.pose)
                    .with_collider(collider),
            )?,
        );
    }
    if let Some(level) = &scene.level {
        let mesh = TriangleMesh::new(DVec3::ZERO, &level.vertices, &level.triangles, &Serial)?;
        world.add_body(
            &BodyDef::fixed().with_collider(ColliderDef::new(mesh).with_friction(FRICTION)),
        )?;
    }
    for tie in &scene.ties {
        world.add_joint(tie.pieces.map(|piece| ids[piece]), &tie.def())?;
    }
    Ok(world)
}
