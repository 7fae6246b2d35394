//! Grids: searches against Dijkstra's method, edits, obstacles, lines and flow.

use std::f64::consts::SQRT_2;

use sinew_nav::{
    Cell, Error, FlowField, Footprint, Grid, GridRequest, GridSearch, Neighbors, Obstacle, Random,
    SimdLevel, Status,
};

use crate::{assert_near, assert_no_allocation};

const BOTH: [Neighbors; 2] = [Neighbors::Four, Neighbors::Eight];

fn cells(grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
    let (width, height) = (grid.width().cast_signed(), grid.height().cast_signed());
    (0..height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
}

fn any_cell(grid: &Grid, random: &mut Random) -> Cell {
    [grid.width(), grid.height()]
        .map(|it| random.below(it).cast_signed())
        .into()
}

fn scattered(random: &mut Random, cost: impl Fn(&mut Random) -> f32) -> Grid {
    let (width, height, walls) = (
        2 + random.below(30),
        2 + random.below(30),
        random.range(0.0, 0.4),
    );
    Grid::from_fn(width, height, |_| {
        if random.unit() < walls {
            Grid::WALL
        } else {
            cost(random)
        }
    })
    .unwrap()
}

/// What one step costs by the rules, if it can be taken.
fn step_cost(grid: &Grid, from: Cell, to: Cell, neighbors: Neighbors) -> Option<f64> {
    let length = match ((to.x - from.x).abs(), (to.y - from.y).abs()) {
        (1, 0) | (0, 1) => 1.0,
        (1, 1) if neighbors == Neighbors::Eight => SQRT_2,
        _ => return None,
    };
    let touched = [from, to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
    (touched.iter().all(|&it| grid.is_open(it)))
        .then(|| length * f64::from(grid.cost(from)).midpoint(grid.cost(to).into()))
}

/// The least cost to each cell, row by row.
fn dijkstra(grid: &Grid, from: Cell, neighbors: Neighbors) -> Vec<f64> {
    let index = |cell: Cell| cell.y as usize * grid.width() as usize + cell.x as usize;
    let mut costs = vec![f64::INFINITY; cells(grid).count()];
    let mut open: std::collections::BTreeSet<_> = grid
        .is_open(from)
        .then_some((0, from))
        .into_iter()
        .collect();
    while let Some((bits, cell)) = open.pop_first() {
        if costs[index(cell)].is_infinite() {
            costs[index(cell)] = f64::from_bits(bits);
            for next in (0..9).map(|it| Cell::new(cell.x + it % 3 - 1, cell.y + it / 3 - 1)) {
                let step = step_cost(grid, cell, next, neighbors);
                open.extend(step.map(|it| ((f64::from_bits(bits) + it).to_bits(), next)));
            }
        }
    }
    costs
}

/// Searches from one cell to every other.
#[track_caller]
fn check_against_dijkstra(grid: &Grid, from: Cell, neighbors: Neighbors, search: &mut GridSearch) {
    for (to, expected) in cells(grid).zip(dijkstra(grid, from, neighbors)) {
        assert_eq!(grid.are_connected(from, to), expected.is_finite());
        let status = search.find(grid, &GridRequest::new(from, to).with_neighbors(neighbors));
        if expected.is_infinite() {
            assert_eq!((status, search.path()), (Ok(Status::Unreachable), &[][..]));
            continue;
        }
        assert_eq!(status, Ok(Status::Found));
        assert_near(search.cost(), expected, 1e-7 * expected);
        let all: Vec<Cell> = search.cells().collect();
        assert_eq!((all[0], all[all.len() - 1]), (from, to));
        let walked = all
            .windows(2)
            .map(|it| step_cost(grid, it[0], it[1], neighbors).unwrap());
        assert_near(walked.sum(), search.cost(), 1e-9 * expected);
        for corner in search.path().windows(3) {
            let [a, b] = [0, 1].map(|it| {
                (
                    corner[it + 1].x - corner[it].x,
                    corner[it + 1].y - corner[it].y,
                )
            });
            assert_ne!(a.0 * b.1, a.1 * b.0, "{corner:?} is no bend");
        }
    }
}

#[test]
fn weighted_paths_cost_what_dijkstra_finds_and_have_waypoints_only_at_bends() {
    let (mut random, mut search) = (Random::new(1), GridSearch::new());
    for round in 0..40 {
        let least = [0.0, 0.05, 1.0, 30.0][round % 4];
        let grid = scattered(&mut random, |it| {
            least + [0.0, 0.25, 9.0 * it.unit()][it.below(3) as usize]
        });
        for neighbors in BOTH {
            check_against_dijkstra(&grid, any_cell(&grid, &mut random), neighbors, &mut search);
        }
    }
}

#[test]
fn a_weighted_path_has_the_same_bits_at_every_simd_level() {
    let mut random = Random::new(9);
    for _ in 0..20 {
        let grid = scattered(&mut random, |it| [1.0, 1.0, 2.7][it.below(3) as usize]);
        let [from, to] = [(); 2].map(|()| any_cell(&grid, &mut random));
        let mut paths = SimdLevel::available().map(|level| {
            let mut search = GridSearch::new();
            search.set_simd_level(level);
            let request = GridRequest::new(from, to).with_partial(true);
            search.find(&grid, &request).unwrap();
            (search.path().to_vec(), search.cost().to_bits())
        });
        let first = paths.next().unwrap();
        assert!(paths.all(|it| it == first));
    }
}

#[test]
fn jumps_stay_optimal_while_cells_and_obstacles_change() {
    let (mut random, mut search) = (Random::new(2), GridSearch::new());
    for _ in 0..25 {
        let mut grid = scattered(&mut random, |_| 0.5);
        let cross = Footprint::from_rows(&[".#.", "####", ".#"]).unwrap();
        let obstacle = grid.add_obstacle(&Obstacle::new([-1, -1], cross)).unwrap();
        for round in 0..8 {
            // Few changes are mended one by one, and very many all at once.
            let change = |_| {
                (
                    any_cell(&grid, &mut random),
                    [0.5, 0.5, Grid::WALL][random.below(3) as usize],
                )
            };
            let changes: Vec<_> = (0..if round == 5 { 2000 } else { 12 })
                .map(change)
                .collect();
            grid.set_costs(&changes).unwrap();
            grid.move_obstacle(obstacle, any_cell(&grid, &mut random))
                .unwrap();
            assert!(grid.is_uniform());
            check_against_dijkstra(
                &grid,
                any_cell(&grid, &mut random),
                BOTH[round % 2],
                &mut search,
            );
        }
    }
}

#[test]
fn a_uniform_grid_is_jumped_over_until_a_cost_differs_and_again_when_it_is_put_back() {
    let mut grid = Grid::from_fn(200, 200, |it| {
        if it.x == 100 && it.y > 0 {
            Grid::WALL
        } else {
            2.0
        }
    })
    .unwrap();
    let mut search = GridSearch::new();
    let mut after_twenty_nodes = |grid: &Grid| {
        search
            .begin(grid, &GridRequest::new([0, 199], [199, 199]))
            .unwrap();
        search.run(grid, 20)
    };
    assert_eq!(after_twenty_nodes(&grid), Status::Found);
    for cost in [1.0, 3.0] {
        grid.set_cost([5, 5], cost).unwrap();
        assert_eq!(after_twenty_nodes(&grid), Status::Searching);
        grid.set_cost([5, 5], 2.0).unwrap();
        assert_eq!(after_twenty_nodes(&grid), Status::Found);
    }
}

#[test]
fn a_start_that_is_the_goal_and_a_goal_out_of_reach_end_at_once() {
    let grid = Grid::from_fn(50, 50, |it| {
        if it.x == 30 {
            Grid::WALL
        } else {
            1.0 + it.y as f32
        }
    })
    .unwrap();
    let mut search = GridSearch::new();
    assert_eq!(
        search.begin(&grid, &GridRequest::new([3, 4], [3, 4])),
        Ok(Status::Found)
    );
    assert_eq!(
        (search.path(), search.cost()),
        (&[Cell::new(3, 4)][..], 0.0)
    );
    for (from, to) in [
        ([3, 4], [40, 4]),
        ([3, 4], [30, 4]),
        ([30, 4], [3, 4]),
        ([30, 4], [30, 4]),
    ] {
        assert_eq!(
            search.begin(&grid, &GridRequest::new(from, to)),
            Ok(Status::Unreachable)
        );
    }
}

#[test]
fn a_partial_path_ends_on_the_nearest_cell_that_can_be_reached() {
    let (mut random, mut search, mut partial) = (Random::new(3), GridSearch::new(), 0);
    for _ in 0..300 {
        let grid = scattered(&mut random, |_| 1.0);
        let (from, to) = (any_cell(&grid, &mut random), any_cell(&grid, &mut random));
        let gap = |cell: Cell| (cell.x - to.x).pow(2) + (cell.y - to.y).pow(2);
        let reached = cells(&grid).zip(dijkstra(&grid, from, Neighbors::Eight));
        let nearest = reached
            .filter(|it| it.1.is_finite())
            .map(|it| gap(it.0))
            .min();
        let status = search
            .find(&grid, &GridRequest::new(from, to).with_partial(true))
            .unwrap();
        assert_eq!(search.path().last().copied().map(gap), nearest);
        assert_eq!(status == Status::Partial, nearest > Some(0));
        partial += usize::from(status == Status::Partial);
    }
    assert!(partial > 30);
}

#[test]
fn slicing_changes_no_path_and_a_wall_that_is_built_meanwhile_is_not_crossed() {
    let mut grid = Grid::from_fn(30, 30, |it| 1.0 + ((it.x * 7 + it.y * 3) % 5) as f32).unwrap();
    let (request, mut whole, mut sliced) = (
        GridRequest::new([0, 15], [29, 15]),
        GridSearch::new(),
        GridSearch::new(),
    );
    whole.find(&grid, &request).unwrap();
    sliced.begin(&grid, &request).unwrap();
    let calls =
        std::iter::repeat_with(|| sliced.run(&grid, 7)).take_while(|&it| it == Status::Searching);
    assert!(calls.count() > 20);
    assert_eq!((sliced.path(), sliced.cost()), (whole.path(), whole.cost()));

    for (first_row, expected) in [(1, Status::Found), (0, Status::Unreachable)] {
        sliced.begin(&grid, &request).unwrap();
        assert_eq!(sliced.run(&grid, 150), Status::Searching);
        let wall: Vec<_> = (first_row..30)
            .map(|y| (Cell::new(2, y), Grid::WALL))
            .collect();
        grid.set_costs(&wall).unwrap();
        assert_eq!(sliced.run(&grid, u32::MAX), expected);
        assert!(sliced.cells().all(|it| grid.is_open(it)));
    }
    sliced.begin(&Grid::new(40, 40).unwrap(), &request).unwrap();
    assert_eq!(
        sliced.run(&Grid::new(3, 3).unwrap(), 9),
        Status::Unreachable
    );
}

#[test]
fn a_bad_cost_is_an_error_that_names_the_cell_and_changes_nothing() {
    let mut grid = Grid::new(4, 3).unwrap();
    let before = grid.hash();
    for cost in [f32::NAN, -1.0, f32::NEG_INFINITY, 1e7] {
        let error = grid
            .set_costs(&[([0, 0].into(), 5.0), ([3, 1].into(), cost)])
            .unwrap_err();
        assert!(
            error.to_string().starts_with("cell (3, 1) has the cost"),
            "{error}"
        );
        let error = Grid::from_costs(2, 2, &[1.0, 1.0, cost, 1.0]).unwrap_err();
        assert!(matches!(
            error,
            Error::Cost {
                cell: Cell { x: 0, y: 1 },
                ..
            }
        ));
    }
    assert_eq!((grid.hash(), grid.cost([0, 0])), (before, 1.0));
    let error = GridSearch::new()
        .find(&grid, &GridRequest::new([0, 0], [4, -1]))
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "cell (4, -1) is off the grid: x must be from 0 to 3, and y from 0 to 2"
    );
    assert!(
        Grid::new(0, 5).is_err()
            && Grid::new(16_384, 16_384).is_err()
            && Grid::from_costs(2, 2, &[1.0]).is_err()
    );
}

#[test]
fn a_footprint_is_written_back_by_number_and_keeps_its_rows_when_resized() {
    let rows = ["#..#.", ".##..", "....#"];
    let original = Footprint::from_rows(&rows).unwrap();
    let mut copy = Footprint::filled(5, 3).unwrap();
    for (number, is_covered) in (0..).zip(original.iter()) {
        copy.set(copy.cell(number), is_covered).unwrap();
    }
    assert_eq!(Vec::from(copy), rows);
    copy.resize(7, 4).unwrap();
    assert_eq!(
        Vec::from(copy),
        ["#..#...", ".##....", "....#..", "......."]
    );
    copy.resize(2, 2).unwrap();
    copy.resize(4, 3).unwrap();
    assert_eq!(Vec::from(copy), ["#...", ".#..", "...."]);
    assert!(copy.set([4, 0], true).is_err() && copy.resize(65, 1).is_err());
    assert_eq!(Footprint::filled(64, 64).unwrap().cells().count(), 4096);
}

#[test]
fn when_one_of_two_overlapping_obstacles_leaves_the_others_cells_stay_closed() {
    let mut grid = Grid::new(6, 6).unwrap();
    grid.set_cost([0, 0], Grid::WALL).unwrap();
    let closed = |grid: &Grid| {
        cells(grid)
            .filter(|&it| !grid.is_open(it))
            .map(Into::into)
            .collect::<Vec<[i32; 2]>>()
    };
    let block = Footprint::filled(2, 2).unwrap();
    let [first, second] =
        [[0, 0], [1, 1]].map(|it| grid.add_obstacle(&Obstacle::new(it, block)).unwrap());
    grid.remove_obstacle(first).unwrap();
    assert_eq!(closed(&grid), [[0, 0], [1, 1], [2, 1], [1, 2], [2, 2]]);
    grid.set_obstacle(
        second,
        &Obstacle::new([4, 5], Footprint::filled(3, 3).unwrap()),
    )
    .unwrap();
    assert_eq!(closed(&grid), [[0, 0], [4, 5], [5, 5]]);
    grid.move_obstacle(second, [i32::MAX, i32::MIN]).unwrap();
    assert_eq!(closed(&grid), [[0, 0]]);
    assert!(matches!(
        grid.move_obstacle(first, [0, 0]),
        Err(Error::Handle(_))
    ));
}

#[test]
fn an_obstacle_says_which_cells_adjoin_it() {
    let obstacle = Obstacle::new([10, 20], Footprint::from_rows(&["#.", "##"]).unwrap());
    let beside: Vec<[i32; 2]> = obstacle
        .adjoining(Neighbors::Four)
        .map(Into::into)
        .collect();
    assert_eq!(
        beside,
        [
            [10, 19],
            [9, 20],
            [11, 20],
            [9, 21],
            [12, 21],
            [10, 22],
            [11, 22]
        ]
    );
    assert_eq!(obstacle.adjoining(Neighbors::Eight).count(), 12);
}

#[test]
fn a_line_is_clear_just_when_it_touches_no_closed_cell_and_costs_what_it_crosses() {
    let (mut random, mut clear) = (Random::new(4), 0);
    for _ in 0..1500 {
        let grid = scattered(&mut random, |it| it.range(0.5, 3.0));
        let (from, to) = (any_cell(&grid, &mut random), any_cell(&grid, &mut random));
        let (x, y) = (to.x - from.x, to.y - from.y);
        let touches = |it: &Cell| {
            (it.x - from.x) * (it.x - to.x) <= 0
                && (it.y - from.y) * (it.y - to.y) <= 0
                && 2 * (x * (it.y - from.y) - y * (it.x - from.x)).abs() <= x.abs() + y.abs()
        };
        let is_clear = cells(&grid).filter(touches).all(|it| grid.is_open(it));
        assert_eq!(grid.has_line_of_sight(from, to), is_clear, "{from} {to}");
        if let Some(cost) = grid.line_cost(from, to) {
            let at = |start: i32, span: i32, step: i32| {
                start + (span * (2 * step + 1) + 4000).div_euclid(8000)
            };
            let sum: f64 = (0..4000)
                .map(|it| f64::from(grid.cost([at(from.x, x, it), at(from.y, y, it)])))
                .sum();
            assert_near(
                cost,
                sum / 4000.0 * libm::hypot(x.into(), y.into()),
                0.01 * cost,
            );
            clear += 1;
        }
    }
    assert!(clear > 200);
}

#[test]
fn smoothing_cuts_corners_but_not_through_walls_or_swamps() {
    let (mut search, mut smoothed) = (GridSearch::new(), Vec::new());
    let mut grid = Grid::new(21, 9).unwrap();
    let mut smooth = |grid: &Grid| {
        search
            .find(grid, &GridRequest::new([0, 0], [20, 8]))
            .unwrap();
        grid.smooth(search.path(), &mut smoothed);
        let cost: f64 = smoothed
            .windows(2)
            .map(|it| grid.line_cost(it[0], it[1]).unwrap())
            .sum();
        assert!(cost <= search.cost() + 1e-9);
        smoothed.len()
    };
    assert_eq!(smooth(&grid), 2);
    for cost in [50.0, Grid::WALL] {
        grid.set_cost([10, 4], cost).unwrap();
        assert!(smooth(&grid) > 2);
    }
}

#[test]
fn a_flow_field_leads_from_every_cell_to_its_nearest_goal() {
    let (mut random, mut field) = (Random::new(5), FlowField::new());
    for round in 0..20 {
        let (grid, neighbors) = (
            scattered(&mut random, |it| it.range(0.1, 4.0)),
            BOTH[round % 2],
        );
        let goals = [(); 2].map(|()| any_cell(&grid, &mut random));
        field.begin(&grid, &goals, neighbors).unwrap();
        while field.run(&grid, 10) == Status::Searching {}
        let [first, second] = goals.map(|goal| dijkstra(&grid, goal, neighbors));
        for (cell, expected) in cells(&grid).zip(
            first
                .into_iter()
                .zip(second)
                .map(|(a, b)| sinew_math::min(a, b)),
        ) {
            assert_eq!(field.cost(cell).is_some(), expected.is_finite());
            let Some(cost) = field.cost(cell) else {
                continue;
            };
            assert_near(cost, expected, 1e-7 * expected);
            match field.next(cell) {
                None => assert!(goals.contains(&cell)),
                Some(next) => {
                    let step = step_cost(&grid, cell, next, neighbors).unwrap();
                    assert_near(field.cost(next).unwrap() + step, cost, 1e-9);
                }
            }
        }
    }
}

#[test]
fn searches_edits_and_snapshots_allocate_nothing_once_warm() {
    let mut grid = Grid::from_fn(60, 60, |it| {
        if it.x == 30 && it.y != 9 {
            Grid::WALL
        } else {
            1.0
        }
    })
    .unwrap();
    let door = grid.add_obstacle(&Obstacle::default()).unwrap();
    let (mut search, mut field, mut snapshot) = (GridSearch::new(), FlowField::new(), grid.clone());
    let mut work = || {
        snapshot.clone_from(&grid);
        for (corner, cost, status) in [
            ([30, 9], 1.0, Status::Partial),
            ([5, 5], 3.0, Status::Found),
        ] {
            grid.move_obstacle(door, corner).unwrap();
            grid.set_cost([7, 7], cost).unwrap();
            assert_eq!(
                search.find(
                    &grid,
                    &GridRequest::new([1, 1], [58, 58]).with_partial(true)
                ),
                Ok(status)
            );
            field
                .fill(&grid, &[[1, 1].into()], Neighbors::Eight)
                .unwrap();
        }
        assert_ne!(grid.hash(), snapshot.hash());
        grid.clone_from(&snapshot);
        assert!(grid.is_open([5, 5]) && grid.is_uniform() && grid.hash() == snapshot.hash());
    };
    work();
    assert_no_allocation(work);
}

#[test]
fn a_door_that_opens_and_shuts_again_in_mid_search_is_not_walked_through() {
    let cost = |it: Cell| {
        if it.x == 3 && it.y > 0 {
            Grid::WALL
        } else {
            1.0 + (it.x % 2) as f32
        }
    };
    let (mut grid, mut search) = (Grid::from_fn(30, 30, cost).unwrap(), GridSearch::new());
    search
        .begin(&grid, &GridRequest::new([0, 20], [29, 20]))
        .unwrap();
    grid.set_cost([3, 20], 1.0).unwrap();
    assert_eq!(search.run(&grid, 20), Status::Searching);
    grid.set_cost([3, 20], Grid::WALL).unwrap();
    assert_eq!(search.run(&grid, u32::MAX), Status::Found);
    assert!(search.cells().all(|it| grid.is_open(it)));
}
