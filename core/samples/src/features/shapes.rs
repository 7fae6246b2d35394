//! Every kind of shape.

use alloc::vec::Vec;
use core::f32::consts::{FRAC_PI_2, TAU};

use sinew_math::{DVec3, Random, Rotation, Vec3};
use sinew_physics::collide::{DecomposeSettings, decompose};
use sinew_physics::{BodyDef, ConvexHull, Error, Heightfield, Serial, Shape, TriangleMesh, World};

use super::{fixed, loose, on_ground, part, row};
use crate::Sample;

pub(crate) const SHAPES: Sample = Sample::new(
    "shapes",
    "Primitives, hulls, scaled shapes, compounds, a decomposed ring and moving meshes, on a heightfield and a plane",
    shapes,
)
.shown(200, [15.0, 2.0, 8.0]);

fn shapes() -> Result<World, Error> {
    let (mut world, _) = on_ground()?;
    let mut random = Random::new(3);
    world.add_body(&fixed(hollow()?, [-2.5, 0.0, 0.0]))?;

    let points: Vec<Vec3> = (0..20).map(|_| random.direction() * 0.55).collect();
    let (vertices, triangles) = ring();
    let ring = Shape::from(TriangleMesh::new(
        DVec3::ZERO,
        &vertices,
        &triangles,
        &Serial,
    )?);
    let kinds = [
        Shape::sphere(0.4),
        Shape::capsule(0.25, 0.35),
        Shape::cuboid([0.35; 3]),
        Shape::cylinder(0.35, 0.35),
        Shape::cone(0.45, 0.45),
        ConvexHull::new(&points)?.into(),
    ];
    for (shape, x) in kinds.iter().zip(row(6, 1.3)) {
        for (scale, z) in [([1.0; 3], 1.6), ([1.3, 0.6, 0.9], 0.0), ([0.7; 3], -1.6)] {
            let body = loose(shape.scaled(scale)?, [x - 2.5, 2.5, z]);
            let body = body.with_rotation(random.rotation());
            world.add_body(&body.with_angular_damping(2.0))?;
        }
    }

    // No convex shape could go round the peg, or through another ring. The top ring is of hulls.
    world.add_body(&fixed(Shape::cylinder(0.12, 1.0), [4.0, 1.0, -2.0]))?;
    let settings = DecomposeSettings::default()
        .with_resolution(24)
        .with_max_hulls(8);
    let hulls = decompose(&vertices, &triangles, &settings)?.into_iter();
    let compound = hulls.fold(BodyDef::dynamic(), BodyDef::with_collider);
    world.add_body(&compound.with_position([4.1, 2.3, -2.0]))?;
    for height in [0.5, 1.1, 1.7] {
        world.add_body(&loose(ring.clone(), [3.9 + 0.1 * height, height, -2.0]))?;
    }
    for (link, x) in row(3, 0.8).enumerate() {
        let turn = Rotation::from_axis_angle(Vec3::X, 0.6 + FRAC_PI_2 * link as f32);
        world.add_body(&loose(ring.clone(), [5.0 + x, 0.9, 2.4]).with_rotation(turn))?;
    }
    let spool = BodyDef::dynamic()
        .with_collider(part(Shape::cylinder(0.6, 0.08), [0.0, -0.4, 0.0]))
        .with_collider(Shape::cylinder(0.2, 0.4))
        .with_collider(part(Shape::cone(0.6, 0.25), [0.0, 0.6, 0.0]));
    world.add_body(&spool.with_position([6.0, 1.0, -0.4]))?;
    Ok(world)
}

/// A mound with a bumpy hollow in it, and a hole in its near slope.
fn hollow() -> Result<Heightfield, Error> {
    const SIZE: [u32; 2] = [25, 21];
    let height = |index: u32| {
        let (x, z) = ((index % SIZE[0]) as f32, (index / SIZE[0]) as f32);
        let (across, along) = ((x - 12.0) / 12.0, (z - 10.0) / 10.0);
        let out = sinew_math::max(across.abs(), along.abs());
        let rim = sinew_math::max(1.0 - 5.0 * (out - 0.8).abs(), 0.0);
        0.8 * rim + (1.0 - out) * (0.6 + 0.3 * libm::sinf(0.9 * x) * libm::cosf(0.8 * z)) + 0.02
    };
    let heights: Vec<f32> = (0..SIZE[0] * SIZE[1]).map(height).collect();
    let is_hole = |cell: u32| (10..14).contains(&(cell % 24)) && cell / 24 == 18;
    let holes: Vec<bool> = (0..24 * 20).map(is_hole).collect();
    Ok(Heightfield::new([-4.8, 0.0, -4.0], SIZE, [0.4; 2], &heights)?.with_holes(&holes)?)
}

/// A torus about Y.
fn ring() -> (Vec<Vec3>, Vec<[u32; 3]>) {
    const AROUND: u32 = 12;
    const SIDES: u32 = 6;
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (around, side) in (0..AROUND * SIDES).map(|index| (index / SIDES, index % SIDES)) {
        let (z, x) = libm::sincosf(TAU * around as f32 / AROUND as f32);
        let (up, out) = libm::sincosf(TAU * side as f32 / SIDES as f32);
        vertices.push(Vec3::new(x, 0.0, z) * (0.58 + 0.13 * out) + Vec3::Y * (0.13 * up));
        let [a, b, c, d] = [[0, 0], [0, 1], [1, 1], [1, 0]]
            .map(|[i, j]| (around + i) % AROUND * SIDES + (side + j) % SIDES);
        triangles.extend([[a, b, c], [a, c, d]]);
    }
    (vertices, triangles)
}
