//! Baking: what ends up on the mesh, and what a change costs.

use sinew_jobs::{Helper, Jobs};
use sinew_math::{Line, Rotation};
use sinew_nav::{
    Areas, BakeSettings, Baker, DVec3, Draw, Error, MeshSearch, NavMesh, Pose, Random, Request,
    Serial, Soup, Stage, Status, Tile, TileKey, Vec3, Volume,
};

use crate::levels::{Level, area_of, ruins, square, two_floors};
use crate::{assert_near, on, shortest};

fn usual() -> BakeSettings {
    BakeSettings::default()
}

fn has(mesh: &NavMesh, point: [f64; 3]) -> bool {
    mesh.nearest(point, 0.02, &Areas::ALL).is_ok()
}

#[test]
fn open_ground_of_huge_and_tiny_triangles_gives_straight_paths_across_seams_near_and_far() {
    let mut level = Level::default()
        .floor([-60.0, -60.0], [60.0, -2.0], 0.0)
        .floor([-60.0, 2.0], [60.0, 60.0], 0.0);
    for (x, z) in
        (0..800).flat_map(|x| (0..25).map(move |z| (0.15 * x as f32 - 60.0, 0.16 * z as f32 - 2.0)))
    {
        level = level.floor([x, z], [x + 0.15, z + 0.16], 0.0);
    }
    let (mut random, mut search, mut draped) = (Random::new(1), MeshSearch::new(), Vec::new());
    for origin in [
        DVec3::ZERO,
        DVec3::new(5000.0, 30.0, -5000.0),
        DVec3::new(-9e6, -4e5, 9e6),
    ] {
        let mesh = NavMesh::bake(&level.soup_at(origin), usual(), &Serial).unwrap();
        assert!(mesh.tiles().count() >= 49);
        // Along seams, through the corners of tiles, and anyhow.
        let corner = (origin / 19.2).round().with_y(0.0) * 19.2 + DVec3::Y * origin.y;
        let exact = [DVec3::X, DVec3::Z, DVec3::X + DVec3::Z, DVec3::X - DVec3::Z]
            .map(|it| [corner - it * 38.4, corner + it * 38.4]);
        let any = (0..200)
            .map(|_| [(); 2].map(|()| origin + random.in_cube(58.0).with_y(0.0).as_dvec3()));
        for [from, to] in exact.into_iter().chain(any) {
            for request in [Request::corridor, Request::shortest] {
                assert_eq!(
                    search.find(&mesh, &request(on(&mesh, from), on(&mesh, to))),
                    Ok(Status::Found)
                );
                search.route().drape(&mesh, 0.01, &mut draped).unwrap();
                assert_eq!(draped, [from, to]);
            }
        }
    }
}

#[test]
fn no_point_inside_a_closed_box_is_on_the_mesh() {
    let block = |bottom: f32| Level::default().block([-5.0, bottom, -5.0], [5.0, 10.0, 5.0]);
    let bottomless = Level(block(0.0).0[..10].to_vec());
    let with_a_beam = block(0.0).block([-7.0, 4.0, -1.0], [7.0, 5.0, 1.0]);
    for solid in [block(0.0), block(-1.0), bottomless, with_a_beam] {
        let mesh = Level([square(15.0).0, solid.0].concat()).bake(usual());
        for (x, z) in
            (-9..10).flat_map(|x| (-9..10).map(move |z| (0.55 * f64::from(x), 0.55 * f64::from(z))))
        {
            assert!(
                [0.0, 5.0]
                    .iter()
                    .all(|&y| mesh.nearest([x, y, z], 0.2, &Areas::ALL).is_err()),
                "{x} {z}"
            );
        }
        assert!(has(&mesh, [0.0, 10.0, 0.0]) && has(&mesh, [7.0, 0.0, 7.0]));
    }
    let hollow =
        Level([square(15.0).0, block(0.0).0].concat()).bake(usual().with_fills_solids(false));
    assert!(has(&hollow, [0.0; 3]));
}

#[test]
fn a_sealed_room_a_hollow_building_and_the_ground_under_a_deck_can_be_walked() {
    let room = Level::default()
        .block([-9.0, 0.0, -9.0], [9.0, 9.0, 9.0])
        .flipped();
    assert!(has(&room.bake(usual()), [0.0; 3]));
    assert!(has(
        &room
            .clone()
            .block([-10.0, -1.0, -10.0], [10.0; 3])
            .bake(usual()),
        [0.0; 3]
    ));
    let furnished = room.block([-3.0, 0.0, -3.0], [3.0, 4.0, 3.0]).bake(usual());
    assert!(!has(&furnished, [0.0; 3]) && has(&furnished, [0.0, 4.0, 0.0]));
    let mesh = two_floors().bake(usual());
    assert!(has(&mesh, [10.0, 0.0, 0.0]) && has(&mesh, [10.0, 4.0, 0.0]));
}

#[test]
fn the_agents_height_step_slope_and_radius_each_decide_where_it_can_go() {
    let settings = usual()
        .with_radius(0.4)
        .with_height(1.8)
        .with_step(0.35)
        .with_cell_size(0.1);
    let hall = || Level::default().floor([-8.0, -3.0], [8.0, 3.0], 0.0);
    let passes = |level: Level, y: f64| {
        shortest(&level.bake(settings), [-6.0, 0.0, 0.0], [6.0, y, 0.0]).is_some()
    };
    for (gap, fits) in [(1.8, true), (1.78, false)] {
        assert_eq!(
            passes(hall().block([-1.0, gap, -4.0], [1.0, 5.0, 4.0]), 0.0),
            fits
        );
    }
    for (step, fits) in [(0.35, true), (0.37, false)] {
        assert_eq!(
            passes(
                hall().block([0.0, 0.0, -3.0], [8.0, step, 3.0]),
                step.into()
            ),
            fits
        );
    }
    for (rise, fits) in [(3.0, true), (3.1, false)] {
        let ramp = [
            [0.0, 0.0, -3.0],
            [0.0, 0.0, 3.0],
            [3.0, rise, 3.0],
            [3.0, rise, -3.0],
        ];
        assert_eq!(
            passes(
                hall().quad(ramp, 0).floor([3.0, -3.0], [8.0, 3.0], rise),
                rise.into()
            ),
            fits
        );
    }
    for (half, fits) in [(0.55, true), (0.38, false)] {
        let wall = hall()
            .block([0.0, 0.0, half], [0.2, 3.0, 4.0])
            .block([0.0, 0.0, -4.0], [0.2, 3.0, -half]);
        assert_eq!(passes(wall, 0.0), fits);
    }
    let down = square(5.0).flipped();
    assert_eq!(down.bake(usual()).polygon_count(), 0);
    assert!(has(&down.bake(usual().with_two_sided(true)), [0.0; 3]));
}

#[test]
fn walls_at_any_angle_are_kept_off_by_the_radius_to_within_two_cells() {
    let mut random = Random::new(2);
    for _ in 0..12 {
        let (turn, shift) = (
            Rotation::from_axis_angle(Vec3::Y, random.range(0.0, 6.3)),
            random.in_cube(1.0).with_y(0.0),
        );
        let block = Level::default()
            .block([-4.0, 0.0, -2.0], [4.0, 3.0, 2.0])
            .0
            .into_iter();
        let placed = block.map(|(it, area)| (it.map(|it| turn * it + shift), area));
        let mesh = Level(square(12.0).0.into_iter().chain(placed).collect())
            .bake(usual().with_cell_size(0.1));
        for point in (0..4000).map(|_| random.in_cube(7.0).with_y(0.0)) {
            let gap = ((turn.inverse() * (point - shift)).abs() - Vec3::new(4.0, 0.0, 2.0))
                .max(Vec3::ZERO)
                .length();
            let is_on = mesh.nearest(point, 0.0, &Areas::ALL).is_ok();
            assert!(
                if is_on { gap > 0.4 } else { gap < 0.8 },
                "{point} is {gap} from the wall"
            );
        }
    }
}

#[test]
fn heights_are_those_of_the_levels_own_triangles_on_hills_and_stairs() {
    let hill = |x: f32, z: f32| 2.0 * libm::sinf(0.3 * x) * libm::cosf(0.25 * z);
    let mut hills = Level::default();
    for (x, z) in (-20..20).flat_map(|x| (-20..20).map(move |z| (x as f32, z as f32))) {
        let corners = [(x, z), (x, z + 1.0), (x + 1.0, z + 1.0), (x + 1.0, z)];
        hills = hills.quad(corners.map(|(x, z)| [x, hill(x, z), z]), 0);
    }
    let (mesh, mut random) = (hills.bake(usual()), Random::new(3));
    for point in (0..3000).map(|_| random.in_cube(18.0)) {
        let (corner, part) = (point.floor(), point - point.floor());
        let at = |x: f32, z: f32| hill(corner.x + x, corner.z + z);
        let (middle, most, least) = if part.x > part.z {
            (at(1.0, 0.0), part.x, part.z)
        } else {
            (at(0.0, 1.0), part.z, part.x)
        };
        let expected = at(0.0, 0.0) * (1.0 - most) + middle * (most - least) + at(1.0, 1.0) * least;
        assert_near(
            on(&mesh, point.with_y(expected + 0.01)).position().y,
            expected.into(),
            1e-4,
        );
    }
    let stairs = (0..12).fold(square(10.0), |it, step| {
        it.block(
            [0.4 * step as f32, 0.0, -4.0],
            [8.0, 0.2 + 0.2 * step as f32, 4.0],
        )
    });
    let mesh = stairs.bake(usual());
    for step in (0..12).map(f64::from) {
        assert_near(
            on(&mesh, [0.4 * step + 0.2, 0.2 * step + 0.2, 1.0])
                .position()
                .y,
            0.2 * step + 0.2,
            1e-5,
        );
    }
}

#[test]
fn triangles_and_volumes_give_areas_and_unwalkable_ground_is_left_out() {
    let patch = |x: f32| {
        [
            [x, 0.0, -3.0],
            [x, 0.0, 3.0],
            [x + 4.0, 0.0, 3.0],
            [x + 4.0, 0.0, -3.0],
        ]
    };
    let level = square(15.0)
        .quad(patch(-10.0), 3)
        .quad(patch(6.0), Soup::UNWALKABLE);
    let (mut baker, mut mesh) = (Baker::new(usual()).unwrap(), NavMesh::new());
    baker.add_soup(&level.soup()).unwrap();
    let notched = [
        [-3.0, 6.0],
        [3.0, 6.0],
        [3.0, 12.0],
        [0.0, 8.0],
        [-3.0, 12.0],
    ];
    baker
        .add_volume(Volume::prism(notched, -1.0, 1.0).with_area(7))
        .unwrap();
    baker
        .add_volume(Volume::cylinder([0.0, 3.0, 0.0], 2.0, 1.0).with_area(9))
        .unwrap();
    baker.update(&mut mesh, usize::MAX, &Serial).unwrap();
    let area = |x: f64, z: f64| mesh.area(on(&mesh, [x, 0.0, z]).polygon()).unwrap();
    assert_eq!(
        [
            area(-8.0, 0.0),
            area(0.0, 0.0),
            area(0.0, 7.0),
            area(0.0, 11.0),
            area(2.4, 10.0)
        ],
        [3, 0, 7, 0, 7]
    );
    assert!(!has(&mesh, [8.0, 0.0, 0.0]));
}

#[test]
fn a_change_bakes_only_the_tiles_near_it_and_undoing_it_gives_the_same_mesh() {
    let (mut baker, mut mesh) = (Baker::new(usual()).unwrap(), NavMesh::new());
    baker.add_soup(&square(50.0).soup()).unwrap();
    assert_eq!(baker.update(&mut mesh, 10, &Serial), Ok(26));
    baker.update(&mut mesh, usize::MAX, &Serial).unwrap();
    let (before, from, to) = (mesh.hash(), [2.0, 0.0, 10.0], [16.0, 0.0, 10.0]);
    let (stale, kept) = (on(&mesh, from), on(&mesh, [-30.0, 0.0, 0.0]));

    let barrel = baker
        .add_volume(Volume::cylinder([9.0, 0.0, 10.0], 2.0, 1.0))
        .unwrap();
    assert_eq!(baker.pending().collect::<Vec<_>>(), [TileKey::new(0, 0)]);
    baker.update(&mut mesh, usize::MAX, &Serial).unwrap();
    // Two tangents to a circle of 2.6 m, and the arc between them.
    assert_near(shortest(&mesh, from, to).unwrap(), 14.98, 0.25);
    assert_eq!(
        (mesh.area(stale.polygon()), mesh.area(kept.polygon())),
        (Err(Error::StalePlace), Ok(0))
    );

    let fence = Pose::new([9.0, 0.5, 0.0], Rotation::from_axis_angle(Vec3::Y, 0.1));
    baker
        .set_volume(barrel, Volume::cuboid(fence, [0.01, 0.5, 60.0]))
        .unwrap();
    let wall = baker
        .add_soup(
            &Level::default()
                .block([-20.0, 0.0, -1.0], [-18.0, 3.0, 1.0])
                .soup(),
        )
        .unwrap();
    baker.update(&mut mesh, usize::MAX, &Serial).unwrap();
    assert!(shortest(&mesh, from, to).is_none() && !has(&mesh, [-19.0, 0.0, 0.0]));

    baker.remove_volume(barrel).unwrap();
    baker.remove_soup(wall).unwrap();
    baker.update(&mut mesh, usize::MAX, &Serial).unwrap();
    assert_eq!((mesh.hash(), mesh.area(stale.polygon())), (before, Ok(0)));
    assert!(baker.remove_soup(wall).is_err() && baker.remove_volume(barrel).is_err());
}

struct NewThreads;

impl Jobs for NewThreads {
    fn threads(&self) -> usize {
        3
    }

    fn lend(&self, helper: Helper) {
        std::thread::spawn(move || helper.run());
    }
}

#[test]
fn neither_tiles_nor_threads_change_what_is_connected_and_every_tile_is_sound() {
    let (mut random, mut search) = (Random::new(4), MeshSearch::new());
    for round in 0..12 {
        let settings = usual()
            .with_radius([0.0, 0.3, 0.6][round % 3])
            .with_least_area(0.0);
        let level = ruins(&mut random);
        let soup = level.soup_at([60.0, 0.0, 60.0]);
        let [small, large] = [16, 512]
            .map(|it| NavMesh::bake(&soup, settings.with_tile_cells(it), &Serial).unwrap());
        assert_eq!(large.tiles().count(), 1);
        assert_near(area_of(&small), area_of(&large), 0.03 * area_of(&large));
        let threaded = NavMesh::bake(&soup, settings.with_tile_cells(16), &NewThreads);
        assert_eq!(threaded.unwrap().hash(), small.hash());
        for tile in small.tiles().chain(large.tiles()) {
            assert_eq!(
                Tile::load(&tile.save().unwrap()).unwrap().hash(),
                tile.hash()
            );
        }
        // Points that are well inside both meshes, where the straightening of walls cannot matter.
        let is_inside = |point: &DVec3| {
            let offsets = [DVec3::ZERO, DVec3::X, DVec3::Z, -DVec3::X, -DVec3::Z];
            let is_on = |it: &DVec3| {
                [&small, &large]
                    .iter()
                    .all(|mesh| mesh.nearest(point + it * 0.5, 0.0, &Areas::ALL).is_ok())
            };
            offsets.iter().all(is_on)
        };
        let tops = level
            .0
            .iter()
            .map(|it| (it.0.iter().sum::<Vec3>() / 3.0).as_dvec3() + DVec3::new(60.0, 0.0, 60.0));
        let points: Vec<DVec3> = tops.filter(is_inside).collect();
        assert!(points.len() > 5);
        for pair in points.windows(2) {
            let mut status = |mesh| {
                search.find(
                    mesh,
                    &Request::corridor(on(mesh, pair[0]), on(mesh, pair[1])),
                )
            };
            assert_eq!(status(&small), status(&large), "{pair:?}");
        }
    }
}

#[test]
fn a_small_island_is_left_out_unless_it_is_wanted() {
    let table = square(9.0).floor([3.0, 3.0], [5.7, 5.7], 3.0);
    let top = |least: f32| {
        table
            .bake(usual().with_least_area(least))
            .nearest([4.35, 3.0, 4.35], 0.5, &Areas::ALL)
    };
    assert!(top(0.5).is_ok() && top(1.0).is_err());
}

#[test]
fn every_stage_draws_its_own_tile_and_later_stages_have_fewer_lines() {
    let mut baker = Baker::new(usual()).unwrap();
    baker.add_soup(&ruins(&mut Random::new(5)).soup()).unwrap();
    let stages = [
        Stage::Spans,
        Stage::Floors,
        Stage::Outlines,
        Stage::Triangles,
        Stage::Polygons,
    ];
    let [spans, floors, outlines, triangles, polygons] =
        stages.map(|stage| {
            let mut lines = Vec::<Line>::new();
            baker
                .draw_stage(baker.key_at([-1.0, 0.0, 1.0]), stage, &mut lines)
                .unwrap();
            assert!(lines.iter().all(
                |it| (-19.21..=0.01).contains(&it.from.x) && (-0.01..=19.21).contains(&it.to.z)
            ));
            lines.len()
        });
    assert!(
        spans >= 64 * 64
            && floors > outlines
            && outlines > triangles
            && triangles > polygons
            && polygons > 10
    );
    let mut lines = Vec::<Line>::new();
    Level::default()
        .floor([5.0; 2], [13.0; 2], 0.0)
        .bake(usual())
        .draw(&mut lines);
    assert_eq!(lines.len(), 4);
}

#[test]
fn bad_levels_and_settings_get_errors_that_say_what_to_change() {
    let message = |level: Level, settings| {
        NavMesh::bake(&level.soup(), settings, &Serial)
            .unwrap_err()
            .to_string()
    };
    assert!(
        message(square(50_000.0), usual())
            .starts_with("the level is too large for cells of 0.3 m: make them at least 3.2")
    );
    assert!(
        message(square(1.0), usual().with_step(2.0))
            .starts_with("the step, at this height, is 2, and must be from 0 to 1.99")
    );
    assert!(message(square(1e6), usual()).contains("2000000 m across"));
    for settings in [
        usual().with_cell_size(0.0),
        usual().with_radius(f32::NAN),
        usual().with_radius(20.0),
        usual().with_slope(45.0),
        usual().with_tile_cells(1),
    ] {
        assert!(matches!(Baker::new(settings), Err(Error::Range(_))));
    }
    assert_eq!(
        Soup::new([[0.0; 3], [0.0, f32::NAN, 0.0]], []),
        Err(Error::Vertex(1))
    );
    assert!(matches!(
        Soup::new([[0.0; 3]], [[0; 3], [0, 0, 1]]),
        Err(Error::Polygon { index: 1, .. })
    ));
    assert!(
        square(1.0).soup().with_areas([0, 32]).is_err()
            && square(1.0).soup().with_areas([0]).is_err()
    );
    let mut baker = Baker::new(usual()).unwrap();
    let bad = [
        Volume::cylinder([f64::NAN; 3], 1.0, 1.0),
        Volume::cylinder([0.0; 3], 1.0, -1.0),
        Volume::cuboid(Pose::IDENTITY, [f32::NAN; 3]),
        Volume::default(),
    ];
    assert!(bad.into_iter().all(|it| baker.add_volume(it).is_err()));

    let mut mesh = square(5.0).bake(usual());
    let other = square(5.0).bake(usual().with_tile_cells(32));
    assert_eq!(
        mesh.insert_tile(other.tiles().next().unwrap().clone()),
        Err(Error::TileSize)
    );
}
