//! What holds for every planner: pauses, snapshots and files change nothing, and it makes no garbage.

use sinew_planning::{
    Auction, Costs, Error, Random, SearchSettings, Tour, TourSettings, TreeSearch,
};

use crate::auction::Case;
use crate::games::TicTacToe;
use crate::tour::{scattered, uneven};

pub trait Planner: Clone {
    fn run(&mut self, budget: u32);
    fn hash(&self) -> u64;
    fn save(&self) -> Vec<u8>;
    fn load(bytes: &[u8]) -> Result<Self, Error>;
}

macro_rules! planner {
    ($type:ty) => {
        impl Planner for $type {
            fn run(&mut self, budget: u32) {
                let _ = self.run(budget.into());
            }
            fn hash(&self) -> u64 {
                self.hash()
            }
            fn save(&self) -> Vec<u8> {
                self.save().unwrap()
            }
            fn load(bytes: &[u8]) -> Result<Self, Error> {
                Self::load(bytes)
            }
        }
    };
}

planner!(Tour);
planner!(Auction<u32, u32>);
planner!(TreeSearch<TicTacToe>);

/// Spends `budget` at once, and again in pieces, with a detour and a saved file between any two.
#[track_caller]
fn check_that_stopping_changes_nothing<P: Planner>(start: &P, budget: u32, most: u32) {
    let mut straight = start.clone();
    straight.run(budget);

    let (mut planner, mut snapshot) = (start.clone(), straight.clone());
    let (mut random, mut left, mut changes) = (Random::new(1), budget, 0);
    while left > 0 {
        let (hash, file) = (planner.hash(), planner.save());
        snapshot.clone_from(&planner);
        planner.run(random.below(5 * most));
        if random.below(2) == 0 {
            planner.clone_from(&snapshot);
        } else {
            planner = P::load(&file).unwrap();
        }
        assert_eq!((planner.hash(), &planner.save()), (hash, &file));

        let piece = random.below(most + 1).min(left);
        planner.run(piece);
        left -= piece;
        assert_eq!(planner.hash() == hash, planner.save() == file);
        changes += usize::from(planner.hash() != hash);
    }
    assert_eq!(
        (planner.hash(), planner.save()),
        (straight.hash(), straight.save())
    );
    assert!(changes > 100, "{changes}");
}

/// Does `work`, with snapshots, restores and hashes between its frames, until memory is warm.
#[track_caller]
fn check_no_garbage<P: Planner>(mut planner: P, budget: u32, restart: impl Fn(&mut P)) {
    let mut snapshot = planner.clone();
    let mut work = || {
        restart(&mut planner);
        for _ in 0..20 {
            snapshot.clone_from(&planner);
            planner.run(budget);
            planner.clone_from(&snapshot);
            planner.run(budget);
            assert_ne!(planner.hash(), snapshot.hash());
        }
    };
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}

fn tours() -> [Tour; 3] {
    let mut random = Random::new(2);
    let points = Costs::from_points(scattered(&mut random, 70)).unwrap();
    [
        points,
        uneven(&mut random, 30, 0),
        uneven(&mut random, 30, 200),
    ]
    .map(|costs| Tour::new(&costs, TourSettings::default().with_seed(5)))
}

fn search() -> TreeSearch<TicTacToe> {
    let options = SearchSettings::default().with_max_nodes(400).with_seed(3);
    TreeSearch::new(TicTacToe::default(), options).unwrap()
}

#[test]
fn a_tour_that_is_paused_rewound_and_saved_goes_on_as_if_it_never_stopped() {
    for tour in tours() {
        check_that_stopping_changes_nothing(&tour, 1200, 6);
    }
}

#[test]
fn an_auction_that_is_paused_rewound_and_saved_goes_on_as_if_it_never_stopped() {
    for (bids, resources, budget) in [(14, 3, 3000), (60, 5, 60_000)] {
        let mut case = Case::correlated(&mut Random::new(4), bids, resources);
        case.pool.iter_mut().for_each(|entry| entry.1 *= 3);
        check_that_stopping_changes_nothing(&case.after(0), budget, budget / 300);
    }
}

#[test]
fn a_search_that_is_paused_rewound_and_saved_goes_on_as_if_it_never_stopped() {
    let mut search = search();
    check_that_stopping_changes_nothing(&search, 600, 4);
    search.run(600).unwrap();
    search.play(4).unwrap();
    check_that_stopping_changes_nothing(&search, 600, 4);
}

#[test]
fn seeds_lead_to_different_searches() {
    let [tour, ..] = tours();
    let steps = |seed| {
        let mut tour = Tour::new(tour.costs(), TourSettings::default().with_seed(seed));
        let mut steps = 0;
        while !tour.is_finished() {
            tour.run(1);
            steps += 1;
        }
        steps
    };
    assert_ne!(steps(1), steps(2));
    let visits = |seed| {
        let options = SearchSettings::default().with_seed(seed);
        let mut search = TreeSearch::new(TicTacToe::default(), options).unwrap();
        search.run(100).unwrap();
        let children = search.root().children();
        children
            .map(sinew_planning::Node::visits)
            .collect::<Vec<_>>()
    };
    assert_ne!(visits(1), visits(2));
}

#[test]
fn below_their_peaks_planners_allocate_nothing() {
    for mut tour in tours() {
        let costs = tour.costs().clone();
        check_no_garbage(tour.clone(), 40, |tour| {
            tour.restart(&costs, TourSettings::default());
            tour.set_order(0..costs.stops()).unwrap();
        });
        // A tour has all its memory from the start.
        assert_eq!(
            allocation_counter::measure(|| tour.run(u64::MAX)).count_total,
            0
        );
    }
    let case = Case::correlated(&mut Random::new(5), 200, 5);
    check_no_garbage(Auction::new(), 3000, |auction| case.enter(auction));
    check_no_garbage(search(), 50, |search| {
        search.restart(&TicTacToe::default()).unwrap();
        search.run(300).unwrap();
        search.play(4).unwrap();
    });
}
