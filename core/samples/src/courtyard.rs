//! A generated level: a walled yard with a terrace, ramps, stairs, a stepped mound and a hall.

use sinew_math::{DVec3, Vec3};
use sinew_physics::{Serial, ShapeError, TriangleMesh};

use crate::masonry::Masonry;

/// The courtyard, 64 m by 44 m, with its ground at a height of zero.
pub(crate) fn level() -> Result<TriangleMesh, ShapeError> {
    let mut stone = Masonry::default();
    yard(&mut stone);
    terrace(&mut stone);
    hall(&mut stone);
    for (radius, tier) in [(6.5, 0.0), (4.8, 1.0), (3.1, 2.0)] {
        stone.column(Vec3::new(-14.0, 0.7 * tier, 11.0), radius, 0.7);
    }
    stone.column(Vec3::new(-14.0, 2.1, 11.0), 0.9, 5.0);
    TriangleMesh::new(DVec3::ZERO, &stone.vertices, &stone.triangles, &Serial)
}

/// The ground, and walls that are low at the front and high at the back.
fn yard(stone: &mut Masonry) {
    stone.block([-33.0, 33.0], [-1.5, 0.0], [-23.0, 23.0]);
    stone.block([-33.0, 33.0], [0.0, 1.8], [22.0, 23.0]);
    stone.block([-33.0, 33.0], [0.0, 6.0], [-23.0, -22.0]);
    stone.block([32.0, 33.0], [0.0, 1.8], [-22.0, 22.0]);
    stone.block([-33.0, -32.0], [0.0, 6.0], [-22.0, 0.0]);
    stone.block([-33.0, -32.0], [0.0, 1.8], [0.0, 22.0]);
    for x in (0..17_u8).map(|merlon| -33.0 + 4.0 * f32::from(merlon)) {
        stone.block([x, x + 2.0], [6.0, 7.0], [-23.0, -22.0]);
    }
}

/// A floor 4 m up, with a ramp and stairs to the front, and a ramp to the side.
fn terrace(stone: &mut Masonry) {
    stone.block([-32.0, -4.0], [0.0, 4.0], [-22.0, -9.0]);
    stone.ramp(
        Vec3::new(-32.0, 0.0, 3.0),
        Vec3::new(0.0, 4.0, -12.0),
        Vec3::X * 8.0,
    );
    stone.stairs(
        Vec3::new(-19.0, 0.0, -1.0),
        Vec3::new(0.0, 4.0, -8.0),
        Vec3::X * 11.0,
        8,
    );
    stone.ramp(
        Vec3::new(7.0, 0.0, -22.0),
        Vec3::new(-11.0, 4.0, 0.0),
        Vec3::Z * 8.0,
    );
    // A hump in the open yard.
    for run in [-6.0, 6.0] {
        let foot = Vec3::new(14.0 - run, 0.0, 8.0);
        stone.ramp(foot, Vec3::new(run, 2.2, 0.0), Vec3::Z * 8.0);
    }
}

/// A gabled roof on columns.
fn hall(stone: &mut Masonry) {
    stone.block([12.0, 28.0], [0.0, 0.5], [-20.0, -6.0]);
    for z in [-18.5, -13.0, -7.5] {
        for x in [13.5, 17.8, 22.2, 26.5] {
            if z != -13.0 || !(14.0..26.0).contains(&x) {
                stone.column(Vec3::new(x, 0.5, z), 0.6, 6.5);
            }
        }
    }
    let gable = [
        [12.0, 7.0],
        [28.0, 7.0],
        [28.0, 7.6],
        [20.0, 10.5],
        [12.0, 7.6],
    ];
    stone.prism(&gable.map(|[x, y]| Vec3::new(x, y, -20.0)), Vec3::Z * 14.0);
}
