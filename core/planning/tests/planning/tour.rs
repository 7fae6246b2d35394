use sinew_planning::{
    Costs, DVec3, Error, MAX_COST, MAX_MATRIX_STOPS, MAX_STOPS, Metric, Random, Rounding, Tour,
    TourSettings,
};
use sinew_state::LimitError;

pub fn scattered(random: &mut Random, stops: usize) -> Vec<DVec3> {
    let point = |_| random.in_cube(500.0).with_y(0.0).as_dvec3();
    (0..stops).map(point).collect()
}

/// Whole distances, each with up to `noise` added in each direction.
pub fn uneven(random: &mut Random, stops: usize, noise: u32) -> Costs {
    let points = scattered(random, stops);
    let cost =
        |a: usize, b: usize| points[a].distance(points[b]).round() + f64::from(random.below(noise));
    Costs::from_fn(stops, cost).unwrap()
}

/// The finished search, whose order is checked to be a tour of the length that it states.
#[track_caller]
fn finished(costs: &Costs) -> Tour {
    let mut tour = Tour::new(costs, TourSettings::default());
    tour.run(u64::MAX);
    let mut order: Vec<_> = tour.order().collect();
    let leg = |at: usize| costs.get(order[at], order[(at + 1) % order.len()]).unwrap();
    assert_eq!(tour.length(), (0..order.len()).map(leg).sum::<f64>());
    assert!(order.first().is_none_or(|&first| first == 0));
    order.sort_unstable();
    assert!(order.into_iter().eq(0..costs.stops()));
    tour
}

/// The shortest length, by Held and Karp's table of the cheapest way through each set to each stop.
fn shortest(costs: &Costs) -> f64 {
    let (stops, cost) = (costs.stops(), |a, b| costs.get(a, b).unwrap());
    let mut best = vec![vec![f64::INFINITY; stops]; 1 << stops];
    best[1][0] = 0.0;
    for set in (1..1 << stops).step_by(2) {
        for to in (0..stops).filter(|to| set >> to & 1 == 0) {
            let ways = (0..stops).map(|from| best[set][from] + cost(from, to));
            best[set | 1 << to][to] = ways.fold(f64::INFINITY, sinew_math::min);
        }
    }
    let ways = (0..stops).map(|last| best[(1 << stops) - 1][last] + cost(last, 0));
    ways.fold(f64::INFINITY, sinew_math::min)
}

#[test]
fn small_tours_are_the_shortest_under_symmetric_and_directed_costs() {
    let mut random = Random::new(1);
    for case in 0..396 {
        let costs = uneven(&mut random, 1 + case / 3 % 11, [0, 100, 100_000][case % 3]);
        assert_eq!(finished(&costs).length(), shortest(&costs), "case {case}");
    }
}

#[test]
fn under_directed_costs_no_step_makes_the_tour_longer() {
    let mut random = Random::new(2);
    for noise in [30, 300, 3000] {
        let mut tour = Tour::new(&uneven(&mut random, 60, noise), TourSettings::default());
        let mut lengths = vec![tour.length()];
        while !tour.is_finished() {
            tour.run(1);
            lengths.push(tour.length());
        }
        lengths.dedup();
        assert!(lengths.is_sorted_by(|a, b| a > b) && lengths.len() > 5);
    }
}

#[test]
fn a_ring_is_walked_the_way_that_is_cheaper_even_from_the_other() {
    let place = |stop: usize| {
        DVec3::new(
            libm::cos(stop as f64 * 0.157),
            libm::sin(stop as f64 * 0.157),
            0.0,
        )
    };
    let headwind = |a: usize, b: usize| {
        if place(a).cross(place(b)).z > 0.0 {
            1.1
        } else {
            1.0
        }
    };
    let costs = Costs::from_fn(40, |a, b| place(a).distance(place(b)) * headwind(a, b)).unwrap();
    let mut tour = Tour::new(&costs, TourSettings::default());
    tour.set_order(0..40).unwrap();
    assert!(tour.order().eq(0..40));
    tour.run(u64::MAX);
    assert!(tour.order().skip(1).eq((1..40).rev()));
}

#[test]
fn a_shuffled_grid_comes_within_a_percent_of_one_step_for_each_stop() {
    let mut points: Vec<_> = (0..900)
        .map(|it| [it % 30, 0, it / 30].map(f64::from))
        .collect();
    let mut random = Random::new(3);
    points.sort_by_cached_key(|_| random.next_u64());
    let length = finished(&Costs::from_points(points).unwrap()).length();
    assert!((900.0..909.0).contains(&length), "{length}");
}

#[test]
fn far_clusters_are_visited_once_each_from_points_and_from_a_matrix() {
    // 36 tight rooms of 12 stops, 1,000 apart on a grid.
    let mut random = Random::new(4);
    let room = |it: i32| DVec3::from([it % 6, 0, it / 6 % 6].map(f64::from)) * 1000.0;
    let points: Vec<_> = (0..432)
        .map(|it| room(it) + random.in_cube(1.0).as_dvec3())
        .collect();
    let matrix = Costs::from_fn(432, |a, b| points[a].distance(points[b]));
    for costs in [matrix, Costs::from_points(points)] {
        let length = finished(&costs.unwrap()).length();
        assert!(length < 36_000.0 * 1.02, "{length}");
    }
}

#[test]
fn no_stops_stops_in_one_place_and_stops_in_a_line_are_toured() {
    let along = |count: i32, step: f64| {
        let point = |it| DVec3::X * f64::from(it * 7 % count) * step;
        finished(&Costs::from_points((0..count).map(point)).unwrap()).length()
    };
    assert_eq!(
        [0, 1, 2, 3].map(|count| along(count, 1.0)),
        [0.0, 0.0, 2.0, 4.0]
    );
    assert_eq!([along(300, 0.0), along(300, 1.0)], [0.0, 598.0]);
}

#[test]
fn costs_of_any_scale_give_the_same_order() {
    let costs = uneven(&mut Random::new(5), 30, 200);
    for exponent in [-800, -30, 28] {
        let scaled = Costs::from_fn(30, |a, b| libm::scalbn(costs.get(a, b).unwrap(), exponent));
        assert!(
            finished(&scaled.unwrap())
                .order()
                .eq(finished(&costs).order())
        );
    }
}

#[test]
fn the_highest_cost_forbids_a_leg_and_small_costs_beside_it_still_count() {
    let costs = uneven(&mut Random::new(6), 10, 50);
    let cost = |a, b| {
        if (a + 2 * b) % 5 == 0 {
            1e12
        } else {
            costs.get(a, b).unwrap() / 64.0
        }
    };
    let costs = Costs::from_fn(10, cost).unwrap();
    assert!(shortest(&costs) < 1000.0);
    assert_eq!(finished(&costs).length(), shortest(&costs));
}

#[test]
fn points_are_measured_and_rounded_as_asked() {
    for (metric, expected) in [
        (Metric::Euclidean, [3.25, 3.0, 4.0]),
        (Metric::Manhattan, [4.75, 5.0, 5.0]),
        (Metric::Maximum, [3.0, 3.0, 3.0]),
    ] {
        let found = [Rounding::Exact, Rounding::Nearest, Rounding::Up].map(|rounding| {
            let points = [[1e8, 0.0, 1.0], [1e8 + 0.75, -3.0, 0.0]];
            let costs = Costs::from_points_with(points, metric, rounding).unwrap();
            assert_eq!(costs.get(0, 2), None);
            costs.get(0, 1).unwrap()
        });
        assert_eq!(found, expected);
    }
}

#[test]
fn bad_costs_points_and_orders_are_errors_that_name_the_stop() {
    for bad in [f64::NAN, -1.0, f64::INFINITY, 2e12] {
        let error = Costs::from_fn(4, |a, b| if (a, b) == (2, 1) { bad } else { 1.0 }).unwrap_err();
        assert!(
            matches!(error, Error::Cost { from: 2, to: 1, .. }),
            "{error}"
        );
        let error = Costs::from_points([[0.0; 3], [0.0, bad * 2e9, 0.0]]).unwrap_err();
        assert_eq!(error, Error::Point(1));
    }
    let error = Costs::from_points(std::iter::repeat(DVec3::ZERO)).unwrap_err();
    assert!(matches!(
        error,
        Error::OverLimit(LimitError {
            limit: MAX_STOPS,
            ..
        })
    ));
    let error = Costs::from_fn(usize::MAX, |_, _| 0.0).unwrap_err();
    assert!(matches!(
        error,
        Error::OverLimit(LimitError {
            limit: MAX_MATRIX_STOPS,
            ..
        })
    ));

    let mut tour = Tour::new(&uneven(&mut Random::new(7), 4, 9), TourSettings::default());
    let hash = tour.hash();
    for (order, stop) in [
        (&[0, 1, 3][..], 2),
        (&[0, 1, 1, 3], 1),
        (&[0, 1, 2, 3, 4], 4),
    ] {
        assert_eq!(
            (tour.set_order(order.iter().copied()), tour.hash()),
            (Err(Error::Order(stop)), hash)
        );
    }
}

#[test]
fn a_forbidden_leg_does_not_blur_costs_that_are_tiny_beside_it() {
    let costs = uneven(&mut Random::new(8), 11, 50);
    let cost = |a, b| match (a + 2 * b) % 5 {
        0 => MAX_COST,
        _ => libm::scalbn(costs.get(a, b).unwrap(), -24),
    };
    let costs = Costs::from_fn(11, cost).unwrap();
    assert!(shortest(&costs) < 1.0);
    assert_eq!(finished(&costs).length(), shortest(&costs));
}

#[test]
fn a_forbidden_leg_is_worse_than_a_whole_tour_of_the_dearest_others() {
    // A ring of free legs, but for one that is forbidden. Only the ring the other way avoids that.
    let cost = |from: usize, to: usize| match (to + 9 - from) % 9 {
        1 if from > 0 => 0.0,
        8 => 1.0,
        _ => MAX_COST,
    };
    assert_eq!(finished(&Costs::from_fn(9, cost).unwrap()).length(), 9.0);
}
