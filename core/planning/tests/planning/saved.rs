//! Saved files: those of each version are kept, and no damage to one gets past loading.

use sinew_planning::{
    Auction, Error, FileError, Metric, Node, Rounding, SearchSettings, Tour, TourSettings,
    TreeSearch,
};
use sinew_state::{FileFormat, laws};

use crate::games::{Stroll, TicTacToe};
use crate::rewinding::Planner;

const TOUR_POINTS: &[u8] = include_bytes!("version_1/tour_points.bin");
const TOUR_MATRIX: &[u8] = include_bytes!("version_1/tour_matrix.bin");
const AUCTION: &[u8] = include_bytes!("version_1/auction.bin");
const SEARCH: &[u8] = include_bytes!("version_1/search.bin");

/// Loads a file, and checks that nothing of it was left out.
#[track_caller]
fn whole<P: Planner>(file: &[u8]) -> P {
    let planner = P::load(file).unwrap();
    assert_eq!(planner.save(), file);
    planner
}

#[test]
fn tours_of_version_one_open_whole() {
    // Three by three stops 10 apart, measured along the axes.
    let tour: Tour = whole(TOUR_POINTS);
    assert!(tour.order().eq([0, 1, 3, 6, 4, 2, 8, 5, 7]));
    assert_eq!((tour.length(), tour.kicks_left()), (100.0, 27));
    assert_eq!(tour.costs().get(0, 1), Some(20.0));

    let mut tour: Tour = whole(TOUR_MATRIX);
    assert_eq!(
        [tour.costs().get(1, 0), tour.costs().get(0, 1)],
        [Some(1.0), Some(4.0)]
    );
    assert!(!tour.is_finished());
    tour.run(u64::MAX);
    assert!(tour.order().eq([0, 4, 3, 2, 1]));
}

#[test]
fn an_auction_of_version_one_opens_whole() {
    let mut auction: Auction<u32, u32> = whole(AUCTION);
    assert!(auction.winners().eq([100, 104, 105, 107]));
    assert_eq!((auction.value(), auction.supply(1)), (44.0, 15));
    auction.run(u64::MAX);
    assert_eq!(auction.value(), 49.0);
}

#[test]
fn a_search_of_version_one_opens_whole() {
    let search: TreeSearch<TicTacToe> = whole(SEARCH);
    assert_eq!(
        (*search.position(), search.node_count()),
        (TicTacToe([0o420, 0o3]), 38)
    );
    assert!(
        search
            .root()
            .children()
            .map(Node::visits)
            .eq([10, 2, 5, 6, 2])
    );
    assert_eq!(
        search.root().best_child().unwrap().mean_reward(),
        Some(0.75)
    );
}

/// The file with its payload edited, under a checksum that fits.
fn edited(file: &[u8], edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let format = FileFormat::new("planner", file[..8].try_into().unwrap(), 1);
    let mut payload = format.open(file).unwrap().1.to_vec();
    edit(&mut payload);
    format.wrap(&payload)
}

/// Damage is refused. So is any forged byte, unless it leaves a planner that runs and is `sound`.
#[track_caller]
fn check_damage<P: Planner>(file: &[u8], sound: impl Fn(&P)) {
    let error = |bytes: &[u8]| match P::load(bytes) {
        Err(Error::File(error)) => error,
        other => panic!("{:?}", other.err()),
    };
    let with = |place: usize, byte| [&file[..place], &[byte], &file[place + 1..]].concat();
    assert!(matches!(error(&with(5, b'?')), FileError::Kind(_)));
    assert!(matches!(
        error(&with(8, 2)),
        FileError::Version { found: 2, .. }
    ));
    assert!(matches!(
        error(&file[..file.len() - 1]),
        FileError::Length { .. }
    ));
    assert_eq!(error(&with(40, !file[40])), FileError::Checksum);
    assert_eq!(
        error(&edited(file, |payload| payload.push(0))),
        FileError::Contents
    );

    let mut outcomes = [0; 2];
    for place in 0..file.len() - 28 {
        for byte in [0, 1, 2, 7, 0x7f, 0xff] {
            let loaded = P::load(&edited(file, |payload| payload[place] = byte));
            outcomes[usize::from(loaded.is_ok())] += 1;
            if let Ok(mut planner) = loaded {
                planner.run(40);
                sound(&planner);
                assert_eq!(P::load(&planner.save()).unwrap().hash(), planner.hash());
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn a_damaged_or_forged_file_is_refused_or_sound() {
    for file in [TOUR_POINTS, TOUR_MATRIX] {
        check_damage(file, |tour: &Tour| {
            tour.clone().set_order(tour.order()).unwrap();
            assert!(tour.length().is_finite());
        });
    }
    check_damage(AUCTION, |auction: &Auction<u32, u32>| {
        assert!(auction.value().is_finite() && auction.left(0) <= auction.supply(0));
    });
    check_damage(SEARCH, |search: &TreeSearch<TicTacToe>| {
        let mut means = search.root().traverse().filter_map(Node::mean_reward);
        assert!(means.all(|mean| (0.0..=1.0).contains(&mean)));
    });
}

#[test]
fn a_search_that_was_saved_under_other_rules_is_refused() {
    // The same bytes are a board on which the centre, not a corner, is free.
    let file = edited(SEARCH, |payload| payload[0] ^= 0o24);
    let error = TreeSearch::<TicTacToe>::load(&file).unwrap_err();
    assert_eq!(error, Error::OtherRules);
    assert!(TreeSearch::<Stroll>::load(SEARCH).is_err());
}

#[test]
fn options_keep_the_laws_of_saved_types() {
    let search = SearchSettings::default().with_seed(1).with_exploration(0.5);
    let search = search.with_max_nodes(9).with_max_playout(3);
    laws::check_round_trips(&[search, SearchSettings::default()]);
    laws::check_omitted_keys(&search, &SearchSettings::default(), &[]);
    laws::check_kept_text(
        r#"{"seed":1,"exploration":0.5,"max_nodes":9,"max_playout":3}"#,
        &search,
    );

    let tours = [
        TourSettings::default().with_seed(1).with_kicks(2),
        TourSettings::default(),
    ];
    laws::check_round_trips(&tours);
    laws::check_omitted_keys(&tours[0], &tours[1], &[]);
    laws::check_hashes(&tours);
    laws::check_kept_text(r#"{"seed":1,"kicks":2}"#, &tours[0]);

    let measures = [
        (Metric::Euclidean, Rounding::Exact),
        (Metric::Manhattan, Rounding::Nearest),
        (Metric::Maximum, Rounding::Up),
    ];
    laws::check_round_trips(&measures);
    laws::check_hashes(&measures);
    for (number, measure) in (0..).zip(&measures) {
        laws::check_kept_bytes(&[number; 2], measure);
    }
}
