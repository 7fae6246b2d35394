//! What these tests put characters and cars on.

use sinew_physics::math::Aabb;
use sinew_physics::{
    BodyDef, BodyId, CharacterDef, CharacterInput, DVec3, Pose, Rotation, Serial, Shape, Template,
    TriangleMesh, Vec3, VehicleDef, World,
};

use crate::scenes::{STEP, world_of};

/// The default character's.
pub const SKIN: f64 = 0.01;
pub const RADIUS: f64 = 0.3;

/// A static box between two corners.
pub fn block(low: [f32; 3], high: [f32; 3]) -> BodyDef {
    let bounds = Aabb::new(low, high);
    BodyDef::fixed()
        .with_position(bounds.center())
        .with_collider(Shape::cuboid(0.5 * bounds.size()))
}

/// A static slab whose top goes through `foot`, and rises toward +X.
pub fn ramp(foot: [f64; 3], angle: f32) -> BodyDef {
    let pose = Pose::new(foot, Rotation::from_axis_angle(Vec3::Z, angle));
    BodyDef::fixed()
        .with_pose(Pose::new(pose.to_world(Vec3::NEG_Y), pose.rotation))
        .with_collider(Shape::cuboid([60.0, 1.0, 60.0]))
}

/// The same boxes as one mesh.
pub fn meshed(boxes: &[BodyDef]) -> BodyDef {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for body in boxes {
        let base = vertices.len() as u32;
        let Shape::Primitive(sinew_physics::Primitive::Cuboid { half_extents }) =
            body.colliders[0].shape
        else {
            panic!()
        };
        let corners = Aabb::from_center(Vec3::ZERO, half_extents).corners();
        vertices.extend(corners.map(|corner| body.pose.to_world(corner).as_vec3()));
        for [a, b, c, d] in [
            [0, 4, 6, 2],
            [1, 3, 7, 5],
            [0, 1, 5, 4],
            [2, 6, 7, 3],
            [0, 2, 3, 1],
            [4, 5, 7, 6],
        ] {
            triangles
                .extend([[a, b, c], [a, c, d]].map(|corners| corners.map(|corner| base + corner)));
        }
    }
    BodyDef::fixed()
        .with_collider(TriangleMesh::new(DVec3::ZERO, &vertices, &triangles, &Serial).unwrap())
}

/// A world with one character, whose positions are given from the level's origin.
pub struct Stage {
    pub world: World,
    pub bodies: Vec<BodyId>,
    pub id: BodyId,
    origin: DVec3,
}

impl Stage {
    pub fn new(level: &[BodyDef], def: &CharacterDef) -> Self {
        Self::at_origin(DVec3::ZERO, level, def)
    }

    fn at_origin(origin: DVec3, level: &[BodyDef], def: &CharacterDef) -> Self {
        let level: Vec<_> = level
            .iter()
            .map(|body| body.clone().with_position(body.pose.position + origin))
            .collect();
        let (mut world, bodies) = world_of(&level);
        let id = world
            .add_character(&def.clone().with_position(def.pose.position + origin))
            .unwrap();
        Self {
            world,
            bodies,
            id,
            origin,
        }
    }

    /// The level as boxes and as a mesh, at the origin and 100 km out.
    pub fn each_way(boxes: &[BodyDef], def: &CharacterDef) -> impl Iterator<Item = Self> {
        let far = DVec3::new(100_000.0, 300.0, -70_000.0);
        [
            (false, DVec3::ZERO),
            (true, DVec3::ZERO),
            (false, far),
            (true, far),
        ]
        .into_iter()
        .map(move |(mesh, origin)| {
            println!("mesh: {mesh}, origin: {origin}");
            if mesh {
                Self::at_origin(origin, &[meshed(boxes)], def)
            } else {
                Self::at_origin(origin, boxes, def)
            }
        })
    }

    pub fn me(&self) -> sinew_physics::CharacterView<'_> {
        self.world.character(self.id).unwrap()
    }

    pub fn at(&self) -> DVec3 {
        self.me().position() - self.origin
    }

    pub fn wish(&mut self, input: CharacterInput) {
        self.world.set_character_input(self.id, input).unwrap();
    }

    pub fn run(&mut self, steps: u32) -> DVec3 {
        self.watch(steps, |_| {})
    }

    /// Shows `check` each step's outcome, and gives the last position.
    pub fn watch(&mut self, steps: u32, mut check: impl FnMut(&Self)) -> DVec3 {
        for _ in 0..steps {
            self.world.step(STEP).unwrap();
            check(self);
        }
        self.world.validate().unwrap();
        self.at()
    }

    pub fn body(&self, index: usize) -> &sinew_physics::Body {
        self.world.body(self.bodies[index]).unwrap()
    }
}

pub fn floor() -> BodyDef {
    block([-60.0, -1.0, -60.0], [60.0, 0.0, 60.0])
}

/// A default character that stands at the origin, and wishes to go at this velocity.
pub fn walker(velocity: [f32; 3]) -> CharacterDef {
    CharacterDef::default()
        .with_position([0.0, SKIN, 0.0])
        .with_input(CharacterInput::walk(velocity))
}

/// The default car's height at rest: its radius and travel, less `g / ω²`.
pub fn ride_height() -> f64 {
    0.33 + 0.3 - 9.81 / libm::pow(std::f64::consts::TAU * 1.5, 2.0)
}

/// A car at rest on a wide floor of the default material, which is the first body.
pub fn car(def: VehicleDef) -> (World, BodyId) {
    let (mut world, _) = world_of(&[BodyDef::fixed().with_collider(Shape::plane())]);
    let id = world
        .spawn(&Template::car(def), Pose::at([0.0, ride_height(), 0.0]))
        .unwrap()
        .bodies[0];
    (world, id)
}
