//! Searches of a navmesh.

use sinew_nav::{
    Areas, BakeSettings, DVec3, Error, Link, MeshSearch, NavMesh, Place, Random, Request, Route,
    Status, TileKey,
};

use crate::levels::{ruins, square, squares, two_floors};
use crate::{assert_near, assert_no_allocation, on, shortest};

const ALL: &Areas = &Areas::ALL;
const KINDS: [fn(Place, Place) -> Request; 2] = [Request::corridor, Request::shortest];

/// Each leg can be walked straight, and ends on the right floor.
#[track_caller]
fn check_walkable(mesh: &NavMesh, route: &Route, areas: &Areas) {
    for pair in route
        .waypoints()
        .windows(2)
        .filter(|it| it[0].link.is_none())
    {
        let (from, to) = (pair[0].place, pair[1].place.position());
        // In short moves, since a leg may touch corners on both of its sides.
        let steps = (1..=200).map(|it| from.position().lerp(to, f64::from(it) / 200.0));
        let end = steps.fold(from, |here, aim| {
            let next = mesh.move_along(here, aim, areas).unwrap();
            assert!(
                (next.position() - aim).with_y(0.0).length() < 1e-3,
                "{aim} is off the way"
            );
            next
        });
        assert!((end.position().y - to.y).abs() < 1.0);
    }
}

/// The shortest lengths from the first of some points to the rest, over the graph of what sees what.
fn by_visibility(points: &[[f64; 2]], is_free: impl Fn(i32, i32) -> bool) -> Vec<f64> {
    // A line is clear if no closed square has it inside, and it does not run between two.
    let sees = |a: [f64; 2], b: [f64; 2]| {
        let mut cuts = vec![0.0, 1.0];
        for axis in 0..2 {
            cuts.extend(
                (0..=12)
                    .map(|it| (f64::from(it) - a[axis]) / (b[axis] - a[axis]))
                    .filter(|it| (0.0..1.0).contains(it)),
            );
        }
        cuts.sort_by(f64::total_cmp);
        cuts.windows(2).filter(|it| it[1] - it[0] > 1e-9).all(|it| {
            let at = |axis: usize, shift: f64| {
                (a[axis] + (b[axis] - a[axis]) * it[0].midpoint(it[1]) + shift).floor() as i32
            };
            [-1e-12, 1e-12]
                .iter()
                .any(|&shift| is_free(at(0, shift), at(1, shift)))
        })
    };
    let mut lengths = vec![f64::INFINITY; points.len()];
    let mut open: Vec<usize> = (0..points.len()).collect();
    lengths[0] = 0.0;
    while let Some(place) =
        (0..open.len()).min_by(|&a, &b| lengths[open[a]].total_cmp(&lengths[open[b]]))
    {
        let from = open.swap_remove(place);
        for &to in &open {
            let length = lengths[from]
                + libm::hypot(
                    points[to][0] - points[from][0],
                    points[to][1] - points[from][1],
                );
            if length < lengths[to]
                && (points[from] == points[to] || sees(points[from], points[to]))
            {
                lengths[to] = length;
            }
        }
    }
    lengths
}

#[test]
fn the_shortest_route_is_as_short_as_a_visibility_graph_has_it_among_aligned_corners() {
    let (mut random, mut search) = (Random::new(1), MeshSearch::new());
    let dry = Areas::ALL.with_cost(1, Areas::CLOSED).unwrap();
    for _ in 0..100 {
        // Walls, a closed area, and an open one that cuts the mesh up further.
        let mut signs = [[b'.'; 12]; 12];
        for _ in 0..70 {
            let (x, z) = (random.below(12) as usize, random.below(12) as usize);
            let old = std::mem::replace(&mut signs[z][x], b"##12"[random.below(4) as usize]);
            let shut = |x: usize, z: usize| b"#1".contains(&signs[z][x]);
            let is_pinch = |(x, z): (usize, usize)| {
                shut(x, z) == shut(x + 1, z + 1)
                    && shut(x + 1, z) == shut(x, z + 1)
                    && shut(x, z) != shut(x + 1, z)
            };
            if (0..121).map(|it| (it % 11, it / 11)).any(is_pinch) {
                signs[z][x] = old;
            }
        }
        let is_free = |x: i32, z: i32| {
            signs
                .get(z as usize)
                .and_then(|it| it.get(x as usize))
                .is_some_and(|it| b".2".contains(it))
        };
        let mesh = squares(&signs.map(|it| String::from_utf8(it.into()).unwrap()));
        let place = |[x, z]: [f64; 2]| mesh.nearest([x, 0.0, z], 0.0, &dry).ok();
        let inner = (0..30).map(|count| {
            [(); 2].map(|()| {
                [
                    f64::from(random.range(0.0, 12.0)),
                    f64::from(random.below(25)) / 2.0,
                ][count % 2]
            })
        });
        let corners = (0..169).map(|it| [f64::from(it % 13), f64::from(it / 13)]);
        let mut points: Vec<_> = inner
            .chain(corners)
            .filter(|&it| place(it).is_some())
            .collect();
        for _ in 0..3 {
            let first = random.below(points.len() as u32) as usize;
            points.swap(0, first);
            for (&to, expected) in points.iter().zip(by_visibility(&points, is_free)) {
                let (from, to) = (place(points[0]).unwrap(), place(to).unwrap());
                let status = search
                    .find(&mesh, &Request::shortest(from, to).with_areas(dry))
                    .unwrap();
                assert_eq!(status == Status::Found, expected.is_finite());
                if status == Status::Found {
                    assert_near(search.route().length(), expected, 1e-4);
                }
            }
        }
    }
}

#[test]
fn any_two_places_of_a_region_have_a_route_and_lengths_obey_the_triangle_inequality() {
    let (mut random, mut search, mut longer) = (Random::new(2), MeshSearch::new(), 0);
    for round in 0..9 {
        let settings = BakeSettings::default()
            .with_radius([0.0, 0.3, 0.6][round % 3])
            .with_tile_cells(32);
        let mesh = ruins(&mut random).bake(settings);
        let start = mesh.nearest([-18.5, 0.0, 18.5], 9.0, ALL).unwrap();
        let places: Vec<_> = (0..14)
            .map(|_| {
                search
                    .random_place(&mesh, start, 99.0, ALL, &mut random)
                    .unwrap()
            })
            .collect();
        let mut length = |a: usize, b: usize| {
            let [rough, best] = KINDS.map(|kind| {
                assert_eq!(
                    search.find(&mesh, &kind(places[a], places[b])),
                    Ok(Status::Found)
                );
                check_walkable(&mesh, search.route(), ALL);
                search.route().plan_length()
            });
            assert!(best <= rough + 1e-3);
            longer += usize::from(rough > best + 0.01);
            best
        };
        let lengths: Vec<Vec<f64>> = (0..14)
            .map(|a| (0..14).map(|b| length(a, b)).collect())
            .collect();
        for (a, b, c) in (0..14 * 14 * 14).map(|it| (it % 14, it / 14 % 14, it / 196)) {
            assert_near(lengths[a][b], lengths[b][a], 1e-3);
            assert!(lengths[a][c] <= lengths[a][b] + lengths[b][c] + 1e-3);
        }
    }
    assert!(longer > 0, "the second search was never needed");
}

#[test]
fn the_way_to_the_floor_straight_above_goes_up_the_ramp_and_is_draped_on_it() {
    let mesh = two_floors().bake(
        BakeSettings::default()
            .with_radius(0.0)
            .with_step(0.1)
            .with_cell_size(0.05),
    );
    let (from, to, mut search) = (
        on(&mesh, [10.0, 0.0, 0.0]),
        on(&mesh, [10.0, 4.0, 0.0]),
        MeshSearch::new(),
    );
    search.find(&mesh, &Request::shortest(from, to)).unwrap();
    // To where the ramp is a step high, along it, and round the landing's corner.
    assert_near(
        search.route().plan_length(),
        libm::hypot(25.7, 4.0) + 15.7 + libm::hypot(10.0, 4.0),
        0.3,
    );
    let mut points = Vec::new();
    search.route().drape(&mesh, 0.02, &mut points).unwrap();
    assert!(points.len() > search.route().waypoints().len() && points.len() < 14);
    let on_ramp = points
        .windows(2)
        .skip_while(|it| it[0].y < 0.01)
        .map(|it| it[0].midpoint(it[1]));
    for point in on_ramp {
        assert_near(point.y, ((point.x + 16.0) / 3.0).clamp(0.0, 4.0), 0.05);
    }
}

#[test]
fn a_corridor_goes_round_a_swamp_only_when_that_is_cheaper() {
    let mesh = squares(&[".......", "..111..", "..111..", "..111..", "..111.."]);
    let (from, to, mut search) = (
        on(&mesh, [0.5, 0.0, 4.0]),
        on(&mesh, [6.5, 0.0, 4.0]),
        MeshSearch::new(),
    );
    let round = 3.0 + 2.0 * libm::hypot(1.5, 3.0);
    for (cost, expected) in [(0.1, 6.0), (1.5, 6.0), (5.0, round), (Areas::CLOSED, round)] {
        search
            .find(
                &mesh,
                &Request::corridor(from, to).with_areas(Areas::ALL.with_cost(1, cost).unwrap()),
            )
            .unwrap();
        assert_near(search.route().length(), expected, 1e-9);
    }
    assert!(
        [f32::NAN, -1.0]
            .iter()
            .all(|&it| Areas::ALL.with_cost(1, it).is_err())
            && Areas::ALL.with_cost(32, 1.0).is_err()
    );
}

#[test]
fn a_goal_out_of_reach_is_unreachable_or_gives_a_partial_route_to_the_nearest_place() {
    let mesh = squares(&["....#..", ".####..", "...##.."]);
    let (from, to, mut search) = (
        on(&mesh, [2.5, 0.0, 2.5]),
        on(&mesh, [5.5, 0.0, 0.5]),
        MeshSearch::new(),
    );
    for kind in KINDS {
        assert_eq!(search.find(&mesh, &kind(from, to)), Ok(Status::Unreachable));
        assert!(search.route().waypoints().is_empty());
        assert_eq!(
            search.find(&mesh, &kind(from, to).with_partial(true)),
            Ok(Status::Partial)
        );
        assert_eq!(
            search.route().points().last(),
            Some(DVec3::new(4.0, 0.0, 0.5))
        );
    }
}

#[test]
fn links_are_taken_when_they_are_open_allowed_the_right_way_and_worth_their_toll() {
    let mut mesh = squares(&["...........", ".#########.", ".#########.", ".#########."]);
    let (west, east, round) = (
        [0.5, 0.0, 3.5],
        [10.5, 0.0, 3.5],
        9.0 + 2.0 * libm::hypot(0.5, 2.5),
    );
    let jump = Link::new([0.5, 0.0, 3.0], [10.5, 0.3, 3.0])
        .with_two_way(false)
        .with_area(4);
    let id = mesh.add_link(&jump).unwrap();
    let mut search = MeshSearch::new();
    let mut check = |mesh: &NavMesh, [from, to]: [[f64; 3]; 2], areas: Areas, expected: f64| {
        for kind in KINDS {
            search
                .find(mesh, &kind(on(mesh, from), on(mesh, to)).with_areas(areas))
                .unwrap();
            assert_near(search.route().length(), expected, 1e-9);
            let links: Vec<_> = search
                .route()
                .waypoints()
                .iter()
                .map(|it| it.link)
                .collect();
            assert_eq!(links, [None, (expected == 11.0).then_some(id), None, None]);
        }
    };
    check(&mesh, [west, east], Areas::ALL, 11.0);
    check(&mesh, [east, west], Areas::ALL, round);
    check(
        &mesh,
        [west, east],
        Areas::ALL.with_cost(4, Areas::CLOSED).unwrap(),
        round,
    );
    let changes = [
        (jump.with_toll(5.0), round),
        (jump.with_toll(2.0), 11.0),
        (jump.with_open(false), round),
        (jump.with_reach(0.1), round),
    ];
    for (link, expected) in changes {
        mesh.set_link(id, &link).unwrap();
        check(&mesh, [west, east], Areas::ALL, expected);
    }
    mesh.set_link(id, &jump.with_two_way(true)).unwrap();
    check(&mesh, [east, west], Areas::ALL, 11.0);
    mesh.remove_link(id).unwrap();
    check(&mesh, [west, east], Areas::ALL, round);
    assert!(mesh.set_link(id, &jump).is_err() && mesh.add_link(&jump.with_toll(f32::NAN)).is_err());
}

#[test]
fn with_links_the_shortest_route_is_the_best_of_all_ways_through_them() {
    let mut random = Random::new(3);
    for _ in 0..5 {
        let bare = ruins(&mut random).bake(BakeSettings::default());
        let mut point = || {
            bare.nearest(
                random.in_cube(19.0).abs().with_y(4.0 * random.unit()) * 2.0
                    - 19.0 * sinew_nav::Vec3::new(1.0, 0.0, 1.0),
                30.0,
                ALL,
            )
            .unwrap()
            .position()
        };
        let points: Vec<DVec3> = (0..20).map(|_| point()).collect();
        let walk =
            |a: usize, b: usize| shortest(&bare, points[a], points[b]).unwrap_or(f64::INFINITY);
        let mut lengths: Vec<Vec<f64>> = (0..20)
            .map(|a| (0..20).map(|b| walk(a, b)).collect())
            .collect();
        let mut mesh = bare.clone();
        for (a, b) in (0..7).map(|it| (it, it + 7)) {
            mesh.add_link(
                &Link::new(points[a], points[b])
                    .with_two_way(false)
                    .with_toll(0.25),
            )
            .unwrap();
            lengths[a][b] = sinew_math::min(lengths[a][b], points[a].distance(points[b]) + 0.25);
        }
        for (a, b, via) in (0..8000).map(|it| (it % 20, it / 20 % 20, it / 400)) {
            lengths[a][b] = sinew_math::min(lengths[a][b], lengths[a][via] + lengths[via][b]);
        }
        for (a, b) in (0..400).map(|it| (it % 20, it / 20)) {
            let found = shortest(&mesh, points[a], points[b]);
            assert_eq!(found.is_some(), lengths[a][b].is_finite());
            assert!(
                found.is_none_or(|it| (it - lengths[a][b]).abs() < 1e-3),
                "{found:?} {}",
                lengths[a][b]
            );
        }
    }
}

#[test]
fn slicing_changes_no_route_and_a_warm_search_allocates_nothing() {
    let mesh = ruins(&mut Random::new(5)).bake(BakeSettings::default());
    let (mut whole, mut sliced, mut points) = (MeshSearch::new(), MeshSearch::new(), Vec::new());
    let mut work = || {
        for kind in KINDS {
            let [from, to] = [-18.0, 18.0].map(|it| mesh.nearest([it, 0.0, it], 9.0, ALL).unwrap());
            assert_eq!(whole.find(&mesh, &kind(from, to)), Ok(Status::Found));
            sliced.begin(&mesh, &kind(from, to)).unwrap();
            let mut calls = 0;
            while sliced.run(&mesh, 1) == Ok(Status::Searching) {
                sliced
                    .random_place(&mesh, from, 9.0, ALL, &mut Random::new(1))
                    .unwrap();
                calls += 1;
            }
            assert!(calls > 10 && sliced.route().waypoints() == whole.route().waypoints());
            whole.route().drape(&mesh, 0.1, &mut points).unwrap();
            mesh.move_along(from, to.position(), ALL).unwrap();
        }
    };
    work();
    assert_no_allocation(work);
}

#[test]
fn a_search_that_runs_out_of_room_says_so_and_leaves_a_route_that_can_be_walked() {
    // A forest, all of which is searched, since a wall before the goal is open only at its far end.
    const SIDE: usize = 400;
    let mut random = Random::new(1);
    let mut signs = vec![[b'.'; SIDE]; SIDE];
    for (x, z) in (1..SIDE / 4 - 1).flat_map(|x| (1..SIDE / 4 - 1).map(move |z| (x, z))) {
        signs[4 * z + random.below(3) as usize][4 * x + random.below(3) as usize] = b'#';
    }
    signs[SIDE - 2][..SIDE - 1].fill(b'#');
    let rows: Vec<_> = signs.iter().map(|it| str::from_utf8(it).unwrap()).collect();
    let mesh = squares(&rows);
    let at = |x: usize, z: usize| on(&mesh, [x as f64 + 0.5, 0.0, z as f64 + 0.5]);
    let (from, to) = (at(0, 0), at(0, SIDE - 1));

    let mut search = MeshSearch::new();
    let status = search.find(&mesh, &Request::shortest(from, to));
    assert_eq!(status, Ok(Status::OutOfRoom));
    let waypoints = search.route().waypoints();
    assert_eq!(waypoints[0].place, from);
    assert_eq!(waypoints[waypoints.len() - 1].place, to);
    check_walkable(&mesh, search.route(), ALL);

    // The search is as good as new: by the wall's two corners.
    let request = Request::shortest(at(SIDE - 2, SIDE - 3), at(SIDE - 2, SIDE - 1));
    assert_eq!(search.find(&mesh, &request), Ok(Status::Found));
    assert_near(search.route().length(), 1.0 + 2.0_f64.sqrt(), 1e-4);
}

#[test]
fn a_search_starts_again_when_the_mesh_changes_under_it() {
    let mut mesh = square(40.0).bake(BakeSettings::default());
    let request = Request::corridor(on(&mesh, [-30.0, 0.0, 9.0]), on(&mesh, [30.0, 0.0, 9.0]));
    let mut search = MeshSearch::new();
    search.begin(&mesh, &request).unwrap();
    assert_eq!(search.run(&mesh, 3), Ok(Status::Searching));
    mesh.remove_tile(TileKey::new(-1, 0));
    assert_eq!(search.run(&mesh, 1000), Ok(Status::Found));
    assert!(
        search
            .route()
            .polygons()
            .iter()
            .all(|&it| mesh.area(it).is_ok())
            && search.route().length() > 61.0
    );

    mesh.remove_tile(TileKey::new(0, -1));
    assert_eq!(
        search.route().drape(&mesh, 0.1, &mut Vec::new()),
        Err(Error::StalePlace)
    );
    search.begin(&mesh, &request).unwrap();
    assert_eq!(search.run(&NavMesh::new(), 1000), Err(Error::StalePlace));
}
