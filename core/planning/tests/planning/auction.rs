use sinew_planning::{Auction, Error, MAX_BIDS, MAX_BUNDLE, MAX_POOL, Random};
use sinew_state::LimitError;

type Bundle = Vec<(u32, u32)>;

pub struct Case {
    pub pool: Bundle,
    pub bids: Vec<(f64, Bundle)>,
}

impl Case {
    /// Each bid wants some of every resource, and is worth about what it takes: the hard kind.
    pub fn correlated(random: &mut Random, bids: u32, resources: u32) -> Self {
        let bid = |_| {
            let bundle: Bundle = (0..resources)
                .map(|it| (it, 1 + random.below(20)))
                .collect();
            let taken: u32 = bundle.iter().map(|it| it.1).sum();
            (f64::from(taken + random.below(10 * resources)), bundle)
        };
        Self {
            bids: (0..bids).map(bid).collect(),
            pool: (0..resources).map(|it| (it, bids * (it + 2) / 2)).collect(),
        }
    }

    /// With repeated, missing and empty entries, twins, and values that tie or lie far apart.
    fn ragged(random: &mut Random) -> Self {
        let (resources, kind) = (1 + random.below(5), random.below(4));
        let entries = |random: &mut Random, count, most| -> Bundle {
            (0..count)
                .map(|_| (random.below(resources), random.below(most)))
                .collect()
        };
        let pool = entries(random, 2 * resources, 14);
        let mut bids: Vec<(f64, Bundle)> = Vec::new();
        for _ in 0..random.below(14) {
            let value = match kind {
                0 => f64::from(3 * random.below(4)),
                1 => f64::from(random.below(100)),
                2 => f64::from(random.below(4096)) / 1024.0,
                _ => f64::from(1 << random.below(30)) / 256.0,
            };
            let (count, is_twin) = (random.below(4), random.below(5) == 0);
            let twin = bids.last().filter(|_| is_twin).cloned();
            bids.push(twin.unwrap_or((value, entries(random, count, 8))));
        }
        Self { pool, bids }
    }

    pub fn enter(&self, auction: &mut Auction<u32, u32>) {
        auction.clear_bids();
        auction.set_pool(&self.pool).unwrap();
        for (index, (value, bundle)) in (0..).zip(&self.bids) {
            auction.bid(index, *value, bundle).unwrap();
        }
    }

    pub fn after(&self, steps: u64) -> Auction<u32, u32> {
        let mut auction = Auction::new();
        self.enter(&mut auction);
        auction.run(steps);
        auction
    }

    /// The value of some bids, and what they leave of the first eight resources.
    fn outcome(&self, bids: impl Iterator<Item = u32>) -> (f64, [i64; 8]) {
        let (mut total, mut left) = (0.0, [0; 8]);
        for &(resource, amount) in &self.pool {
            left[resource as usize] += i64::from(amount);
        }
        for (value, bundle) in bids.map(|bid| &self.bids[bid as usize]) {
            total += value;
            for &(resource, amount) in bundle {
                left[resource as usize] -= i64::from(amount);
            }
        }
        (total, left)
    }

    #[track_caller]
    fn check_books(&self, auction: &Auction<u32, u32>) {
        let left = std::array::from_fn(|it| auction.left(it as u32).cast_signed());
        assert_eq!(self.outcome(auction.winners()), (auction.value(), left));
    }

    fn brute_force(&self) -> f64 {
        let count = self.bids.len() as u32;
        let outcome = |set: u32| self.outcome((0..count).filter(|bid| set >> bid & 1 == 1));
        let payable = (0..1 << count)
            .map(outcome)
            .filter(|it| it.1.iter().all(|&left| left >= 0));
        payable.map(|it| it.0).fold(0.0, sinew_math::max)
    }

    /// The best total for two resources, by dynamic programming over what is left of them.
    fn tabulate(&self) -> f64 {
        let [wide, high] = [0, 1].map(|it| self.pool[it].1 as usize + 1);
        let mut best = vec![0.0; wide * high];
        for (value, bundle) in &self.bids {
            let [a, b] = [0, 1].map(|it| bundle[it].1 as usize);
            for x in (a..wide).rev() {
                for y in b..high {
                    let with = best[(x - a) * high + y - b] + value;
                    best[x * high + y] = sinew_math::max(best[x * high + y], with);
                }
            }
        }
        best[wide * high - 1]
    }
}

#[test]
fn small_auctions_match_brute_force() {
    let (mut random, mut beat_greed) = (Random::new(1), 0);
    for index in 0..1500 {
        let mut case = Case::ragged(&mut random);
        if index % 3 == 0 {
            case = Case::correlated(&mut random, 12, 1 + index % 4);
            case.pool.iter_mut().for_each(|entry| entry.1 *= 3);
        }
        let auction = case.after(100_000);
        assert!(auction.is_finished(), "case {index}");
        assert_eq!(auction.value(), case.brute_force(), "case {index}");
        case.check_books(&auction);
        beat_greed += usize::from(auction.value() > case.after(1).value());
    }
    assert!(beat_greed > 200, "{beat_greed}");
}

#[test]
fn a_hundred_bids_are_settled_exactly() {
    let mut random = Random::new(2);
    for _ in 0..10 {
        let case = Case::correlated(&mut random, 100, 2);
        let auction = case.after(10_000_000);
        assert!(auction.is_finished());
        assert_eq!(auction.value(), case.tabulate());
    }
}

#[test]
fn a_large_auction_is_payable_at_every_moment_and_soon_within_a_percent() {
    let case = Case::correlated(&mut Random::new(3), 400, 2);
    let (mut auction, mut last) = (case.after(0), 0.0);
    for _ in 0..100 {
        case.check_books(&auction);
        auction.run(1000);
        assert!(auction.value() >= last);
        last = auction.value();
    }
    assert!(last >= 0.99 * case.tabulate(), "{last}");
}

#[test]
fn five_gold_and_three_gold_are_eight_each_time_and_the_pool_is_unchanged() {
    let pool = [("gold", 5), ("gold", 3)];
    let mut auction = Auction::new();
    auction.set_pool(&pool).unwrap();
    for round in 0..6 {
        // Whether or not it is given the pool again.
        if round >= 3 {
            auction.set_pool(&pool).unwrap();
        }
        auction.clear_bids();
        auction
            .bid("nine", 9.0, &[("gold", 4), ("gold", 5)])
            .unwrap();
        auction.bid("eight", 8.0, &[("gold", 8)]).unwrap();
        auction.bid("one", 1.0, &[("gold", 1)]).unwrap();
        assert_eq!(auction.left("gold"), 8);
        auction.run(1000);
        assert!(auction.winners().eq(["eight"]));
        assert_eq!((auction.supply("gold"), auction.left("gold")), (8, 0));
    }
}

#[test]
fn a_late_bid_starts_the_search_again() {
    let mut auction = Auction::new();
    auction.run(10);
    assert!(auction.is_finished());
    auction.bid('a', 1.0, &[]).unwrap();
    auction.bid('b', 0.0, &[]).unwrap();
    auction.bid('c', 5.0, &[((), 1)]).unwrap();
    assert!(!auction.is_finished());
    auction.run(1000);
    assert!(auction.winners().eq(['a']));
    auction.set_pool(&[((), u32::MAX); 2]).unwrap();
    auction.run(1000);
    assert!(auction.winners().eq(['a', 'c']));
    assert_eq!(auction.left(()), 2 * u64::from(u32::MAX) - 1);
}

#[test]
fn many_equal_bids_are_not_tried_in_every_order() {
    let bids = vec![(0.3, vec![(0, 2)]); 200];
    let auction = Case {
        pool: vec![(0, 101)],
        bids,
    }
    .after(100_000);
    assert!(auction.is_finished());
    assert_eq!(auction.winners().count(), 50);
}

#[test]
fn a_resource_of_one_unit_makes_a_modules_bids_exclude_each_other() {
    // Each of 300 modules may spend 1 for 3 to 5, or 3 for 7. There is enough to upgrade 100.
    let mut case = Case {
        pool: vec![(0, 500)],
        bids: Vec::new(),
    };
    for module in 1..=300 {
        case.pool.push((module, 1));
        case.bids
            .push((f64::from(3 + module % 3), vec![(module, 1), (0, 1)]));
        case.bids.push((7.0, vec![(module, 1), (0, 3)]));
    }
    let auction = case.after(1_000_000);
    assert_eq!(auction.value(), 100.0 * (7.0 + 4.0 + 5.0));
}

#[test]
fn bad_values_and_sizes_are_errors_that_change_nothing() {
    let mut auction = Case::correlated(&mut Random::new(4), 20, 2).after(500);
    let hash = auction.hash();
    for value in [f64::NAN, -1.0, f64::INFINITY, 2e12] {
        let error = auction.bid(0, value, &[]).unwrap_err();
        assert!(matches!(error, Error::Value { bid: 20, .. }), "{error}");
    }
    let limit_of = |result| match result {
        Err(Error::OverLimit(LimitError { limit, .. })) => limit,
        other => panic!("{other:?}"),
    };
    let long = vec![(0, 1); MAX_POOL + 1];
    assert_eq!(
        limit_of(auction.bid(0, 1.0, &long[..=MAX_BUNDLE])),
        MAX_BUNDLE
    );
    assert_eq!(limit_of(auction.set_pool(&long)), MAX_POOL);
    assert_eq!(auction.hash(), hash);
    (20..MAX_BIDS).for_each(|_| auction.bid(0, 1.0, &[]).unwrap());
    assert_eq!(limit_of(auction.bid(0, 1.0, &[])), MAX_BIDS);
}

/// Sixty bids that take 1 to 60 lots each, and are worth `rate` for each lot.
fn at_one_rate(rate: f64, lot: u32, supply: u32) -> Auction<u32, u32> {
    let bid = |lots| (rate * f64::from(lots), vec![(0, lot * lots)]);
    let case = Case {
        pool: vec![(0, supply)],
        bids: (1..=60).map(bid).collect(),
    };
    let auction = case.after(100_000);
    case.check_books(&auction);
    auction
}

#[test]
fn bids_at_one_rate_are_proven_as_soon_as_they_use_up_the_pool() {
    for rate in [0.5, 0.1, 1.0 / 3.0, 1e-7, 12_345.678] {
        let auction = at_one_rate(rate, 1, 301);
        assert_eq!(
            (auction.is_finished(), auction.left(0)),
            (true, 0),
            "{rate}"
        );
    }
}

#[test]
fn change_that_no_bids_could_use_does_not_hold_up_the_proof() {
    let auction = at_one_rate(0.1, 50, 15_049);
    assert_eq!((auction.is_finished(), auction.left(0)), (true, 49));
}

#[test]
fn small_differences_count_beside_a_bid_of_the_highest_value() {
    let mut random = Random::new(5);
    for _ in 0..50 {
        let mut case = Case::correlated(&mut random, 10, 2);
        case.pool.iter_mut().for_each(|entry| entry.1 *= 4);
        case.bids.iter_mut().for_each(|bid| bid.0 /= 16.0);
        case.bids.push((1e12, vec![(0, 1)]));
        assert_eq!(case.after(100_000).value(), case.brute_force());
    }
}
