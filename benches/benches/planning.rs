//! Tours, auctions and tree searches, and their snapshots.

#![expect(missing_docs, reason = "criterion's macros make public items")]

use criterion::{Criterion, criterion_group, criterion_main};
use sinew_benches::planning::{FourInARow, enter_bids, stops};
use sinew_math::Random;
use sinew_planning::{Auction, Costs, SearchSettings, Tour, TourSettings, TreeSearch};

fn rewind<T: Clone>(criterion: &mut Criterion, name: &str, mut planner: T) {
    let mut snapshot = planner.clone();
    criterion.bench_function(&format!("{name}/snapshot and restore"), |bencher| {
        bencher.iter(|| {
            snapshot.clone_from(&planner);
            planner.clone_from(&snapshot);
        });
    });
}

fn tours(criterion: &mut Criterion) {
    let (points, mut random) = (stops(1000), Random::new(2));
    let costs = |count| Costs::from_points(points[..count].iter().copied()).unwrap();
    criterion.bench_function("tour/costs of 1,000 points", |bencher| {
        bencher.iter(|| costs(1000));
    });
    let windy =
        |a: usize, b: usize| points[a].distance(points[b]) * f64::from(random.range(1.0, 1.5));
    let mut tour = Tour::new(&costs(0), TourSettings::default());
    for (name, costs) in [
        ("20 stops", costs(20)),
        ("200 stops, directed", Costs::from_fn(200, windy).unwrap()),
        ("1,000 stops", costs(1000)),
    ] {
        criterion.bench_function(&format!("tour/{name}"), |bencher| {
            bencher.iter(|| {
                tour.restart(&costs, TourSettings::default());
                tour.run(u64::MAX);
            });
        });
    }
    rewind(criterion, "tour", tour);
}

fn auctions(criterion: &mut Criterion) {
    let mut auction = Auction::new();
    for (name, bids, steps) in [
        ("20 bids, exact", 20, u64::MAX),
        ("50 bids, exact", 50, u64::MAX),
        ("1,000 bids, 200,000 steps", 1000, 200_000),
    ] {
        criterion.bench_function(&format!("auction/{name}"), |bencher| {
            bencher.iter(|| {
                enter_bids(&mut auction, bids).unwrap();
                auction.run(steps);
            });
        });
    }
    rewind(criterion, "auction", auction);
}

fn searches(criterion: &mut Criterion) {
    let mut search = TreeSearch::new(FourInARow::default(), SearchSettings::default()).unwrap();
    criterion.bench_function("search/10,000 iterations of four in a row", |bencher| {
        bencher.iter(|| {
            search.restart(&FourInARow::default()).unwrap();
            search.run(10_000).unwrap();
        });
    });
    rewind(criterion, "search", search);
}

criterion_group!(benches, tours, auctions, searches);
criterion_main!(benches);
