//! The game's own level, and the island that every level has.

use alloc::vec::Vec;

use sinew_math::{DVec3, Pose, Rotation, Vec3};
use sinew_nav::Soup;
use sinew_world::{Error, Scenery, Template};

use super::{Mark, Plan, Stuff};
use crate::masonry::Masonry;

/// The middle of each house, which is 12 by 8 m, and has its door to the south.
const HOUSES: [[f32; 2]; 4] = [[-10.0, -16.0], [10.0, -16.0], [-54.0, 20.0], [54.0, -24.0]];

#[derive(Default)]
struct Site {
    masonry: Masonry,
    stuff: Vec<u16>,
    marks: Vec<(Mark, Pose)>,
}

impl Site {
    fn build(&mut self, stuff: Stuff, build: impl FnOnce(&mut Masonry)) {
        build(&mut self.masonry);
        self.stuff
            .resize(self.masonry.triangles.len(), stuff as u16);
    }

    fn mark(&mut self, mark: Mark, x: f32, z: f32) {
        self.marks.push((mark, Pose::at(Vec3::new(x, 0.0, z))));
    }

    /// Squares of 4 m out to so many each way, inside a wall.
    fn field(&mut self, [across, along]: [i8; 2], stuff: impl Fn(f32, f32) -> Stuff) {
        for (x, z) in (-across..across)
            .flat_map(|x| (-along..along).map(move |z| (4.0 * f32::from(x), 4.0 * f32::from(z))))
        {
            self.build(stuff(x + 2.0, z + 2.0), |it| {
                let first = it.vertices.len() as u32;
                it.vertices.extend(
                    [[x, z], [x, z + 4.0], [x + 4.0, z + 4.0], [x + 4.0, z]]
                        .map(|[x, z]| Vec3::new(x, 0.0, z)),
                );
                it.triangles
                    .extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|it| first + it)));
            });
        }
        let [x, z] = [across, along].map(|it| 4.0 * f32::from(it));
        self.build(Stuff::Stone, |it| {
            for side in [-1.0, 1.0] {
                it.block([side * x, side * (x - 0.6)], [0.0, 2.0], [-z, z]);
                it.block([-x, x], [0.0, 2.0], [side * z, side * (z - 0.6)]);
            }
        });
    }

    /// Two rooms, with a door into the western one and a doorway between them.
    fn house(&mut self, [x, z]: [f32; 2]) {
        let walls = [
            ([-6.0, 6.0], [0.0, 3.0], [-4.0, -3.7]),
            ([-6.0, -5.7], [0.0, 3.0], [-3.7, 3.7]),
            ([5.7, 6.0], [0.0, 3.0], [-3.7, 3.7]),
            ([-6.0, -3.9], [0.0, 3.0], [3.7, 4.0]),
            ([-2.1, 6.0], [0.0, 3.0], [3.7, 4.0]),
            ([-3.9, -2.1], [2.3, 3.0], [3.7, 4.0]),
            ([-0.1, 0.1], [0.0, 3.0], [-3.7, -1.0]),
            ([-0.1, 0.1], [0.0, 3.0], [1.0, 3.7]),
        ];
        for (across, up, along) in walls {
            self.build(Stuff::Stone, |it| {
                it.block(across.map(|it| x + it), up, along.map(|it| z + it));
            });
        }
        let gable = [[-4.5, 3.0], [4.5, 3.0], [0.0, 5.2]]
            .map(|[along, up]| Vec3::new(x - 6.4, up, z + along));
        self.build(Stuff::Wood, |it| it.prism(&gable, Vec3::X * 12.8));
        self.mark(Mark::Door, x - 3.0, z + 3.85);
        self.mark(Mark::Crate, x + 3.0, z - 2.0);
        self.mark(Mark::Crate, x - 4.5, z - 2.5);
    }

    fn finish(self, origin: DVec3) -> Result<(Scenery, Vec<(Mark, Pose)>), Error> {
        let scenery = Scenery::from(Soup::at(
            origin,
            self.masonry.vertices,
            self.masonry.triangles,
        )?);
        let scenery = scenery
            .with_surfaces(Stuff::ALL.iter().map(|it| it.0.surface()).collect())
            .with_by_triangle(self.stuff);
        let marks = self
            .marks
            .into_iter()
            .map(|(mark, pose)| (mark, Pose::new(origin + pose.position, pose.rotation)));
        Ok((scenery, marks.collect()))
    }
}

pub fn plan() -> Result<Plan, Error> {
    let mut site = Site::default();
    site.field([18, 12], |x, z| {
        match HOUSES
            .iter()
            .any(|it| (x - it[0]).abs() < 6.0 && (z - it[1]).abs() < 4.0)
        {
            true => Stuff::Wood,
            false if z.abs() < 4.0 || x.abs() < 16.0 && z.abs() < 12.0 => Stuff::Stone,
            false => Stuff::Grass,
        }
    });
    for house in HOUSES {
        site.house(house);
    }
    site.build(Stuff::Metal, |it| {
        it.ramp(
            Vec3::new(28.0, 0.0, 8.0),
            Vec3::new(8.0, 1.2, 0.0),
            Vec3::Z * 5.0,
        );
        it.stairs(
            Vec3::new(-20.0, 0.0, 14.0),
            Vec3::new(-4.0, 1.5, 0.0),
            Vec3::Z * 3.0,
            6,
        );
        it.block([-29.0, -24.0], [0.0, 1.5], [13.0, 18.0]);
    });
    for x in [-14.0, -7.0, 7.0, 14.0] {
        site.build(Stuff::Stone, |it| {
            it.column(Vec3::new(x, 0.0, 11.0), 0.4, 3.5);
        });
    }
    for [x, z] in [
        [-4.0, 4.0],
        [4.0, 4.0],
        [-8.0, -2.0],
        [8.0, -2.0],
        [-40.0, 0.0],
        [40.0, 0.0],
        [0.0, 28.0],
        [0.0, -32.0],
    ] {
        site.mark(Mark::Spawn, x, z);
    }
    for (place, [x, z]) in (0..24_u8).zip(
        [[-1.0, -7.0], [-34.0, 6.0], [34.0, -8.0], [6.0, 24.0]]
            .into_iter()
            .cycle(),
    ) {
        site.mark(
            Mark::Crate,
            x + 0.9 * f32::from(place / 4 % 3),
            z + 0.9 * f32::from(place / 12),
        );
    }
    for [x, z] in [[0.0, 16.0], [-44.0, 14.0], [46.0, -14.0], [-12.0, -30.0]] {
        site.mark(Mark::Guard, x, z);
    }
    site.marks.push((
        Mark::Car,
        Pose::new([11.0, 0.0, 5.0], Rotation::from_axis_angle(Vec3::Y, 1.2)),
    ));
    site.mark(Mark::Portal, -13.0, 6.0);
    site.mark(Mark::Radio, -7.0, -18.5);
    site.mark(Mark::Fire, 0.0, 0.0);
    let (scenery, marks) = site.finish(DVec3::ZERO)?;
    Ok(Plan {
        name: "village".into(),
        scenery,
        props: Template::default(),
        marks,
    })
}

/// Players arrive in its middle.
pub fn island(origin: DVec3) -> Result<(Scenery, Vec<(Mark, Pose)>), Error> {
    let mut site = Site::default();
    site.field([5, 5], |x, z| {
        if x.abs() < 4.0 && z.abs() < 4.0 {
            Stuff::Metal
        } else {
            Stuff::Grass
        }
    });
    site.mark(Mark::Portal, 10.0, 0.0);
    site.mark(Mark::Fire, -6.0, 6.0);
    for z in [-2.0, -1.0, 0.0] {
        site.mark(Mark::Crate, -8.0, z);
    }
    site.finish(origin)
}
