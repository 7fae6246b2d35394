use std::collections::BTreeSet;

use sinew_planning::{Error, Game, MAX_NODES, Node, Random, SearchSettings, TreeSearch};

use crate::games::Written::{End, Turn};
use crate::games::{Stroll, TicTacToe, Written};

fn searched<G: Game>(position: G, iterations: u32) -> TreeSearch<G> {
    let mut search = TreeSearch::new(position, SearchSettings::default()).unwrap();
    search.run(iterations).unwrap();
    search
}

/// The moves that lead to a node.
fn line(node: Node<u8>) -> Vec<u8> {
    let mut line = node.parent().map(line).unwrap_or_default();
    line.extend(node.last_move());
    line
}

/// Every node under one, by recursion.
fn listed(node: Node<u8>) -> Vec<Node<u8>> {
    let under = node.children().flat_map(listed);
    [node].into_iter().chain(under).collect()
}

#[test]
fn it_never_loses_at_tic_tac_toe_whatever_the_other_does() {
    fn play_on(mut search: TreeSearch<TicTacToe>, us: usize) -> usize {
        let (position, mut moves) = (*search.position(), Vec::new());
        assert!(!position.has_won(1 - us), "{position:?}");
        position.moves(&mut moves);
        if moves.is_empty() {
            return 1;
        } else if position.player() == us {
            search.run(5000).unwrap();
            moves = vec![search.best_move().unwrap()];
        }
        let games = moves.into_iter().map(|square| {
            let mut search = search.clone();
            search.play(square).unwrap();
            play_on(search, us)
        });
        games.sum()
    }
    for us in 0..2 {
        assert!(play_on(searched(TicTacToe::default(), 0), us) > 50);
    }
}

#[test]
fn a_position_with_no_moves_has_no_best_move_and_no_nan() {
    let mut search = searched(End([1.0, 0.0, 0.0]), 10);
    assert_eq!((search.best_move(), search.node_count()), (None, 1));
    assert_eq!(
        (search.root().visits(), search.root().mean_reward()),
        (10, None)
    );
    assert_eq!(search.play(0), Err(Error::IllegalMove));
}

#[test]
fn each_child_is_tried_once_before_any_is_tried_twice() {
    let mut search = searched(TicTacToe::default(), 0);
    assert_eq!(search.best_move(), None);
    for tried in 1..=9 {
        search.run(1).unwrap();
        let children = search.root().children();
        assert_eq!(
            children.clone().filter(|it| it.visits() == 1).count(),
            tried
        );
        for child in children {
            let is_sound = child.mean_reward().map(|mean| (0.0..=1.0).contains(&mean));
            assert_eq!(is_sound, (child.visits() > 0).then_some(true));
        }
        assert_eq!(search.root().best_child().unwrap().visits(), 1);
    }
}

#[test]
fn visits_are_shared_out_by_ucb1() {
    let rewards = [0.25, 0.75, 0.5];
    let game = Turn(0, &[End([0.25; 3]), End([0.75; 3]), End([0.5; 3])]);
    let mut expected = [1.0_f64; 3];
    for played in 3..500 {
        let score =
            |arm: &usize| rewards[*arm] + (2.0 * libm::log(played.into()) / expected[*arm]).sqrt();
        let arm = (0..3).max_by(|a, b| score(a).total_cmp(&score(b))).unwrap();
        expected[arm] += 1.0;
    }
    let search = searched(game, 500);
    let visits: Vec<_> = search
        .root()
        .children()
        .map(|it| it.visits() as f64)
        .collect();
    assert_eq!(visits, expected);
}

#[test]
fn a_player_who_moves_twice_is_credited_both_times() {
    const GAMBLE: &[Written] = &[End([0.0, 1.0, 0.0]), End([1.0, 0.0, 0.0])];
    const DRAW: Written = End([0.5, 0.5, 0.0]);
    let again = searched(Turn(0, &[DRAW, Turn(0, GAMBLE)]), 1000);
    let first = again.root().best_child().unwrap();
    let second = first.best_child().unwrap();
    assert_eq!([first.last_move(), second.last_move()], [Some(1); 2]);
    assert_eq!([first.player(), second.player()], [Some(0); 2]);
    assert_eq!(second.mean_reward(), Some(1.0));

    let in_turn = searched(Turn(0, &[DRAW, Turn(1, GAMBLE)]), 1000);
    assert_eq!(in_turn.best_move(), Some(0));
}

#[test]
fn each_of_three_players_seeks_its_own_reward() {
    // Player 2 would spoil the branch that promises most, and happens to help in the other.
    const SPOILED: Written = Turn(2, &[End([1.0, 0.0, 0.1]), End([0.2, 0.0, 0.9])]);
    const HELPED: Written = Turn(2, &[End([0.7, 0.0, 0.9]), End([0.0, 1.0, 0.1])]);
    assert_eq!(
        searched(Turn(0, &[SPOILED, HELPED]), 2000).best_move(),
        Some(1)
    );
}

#[test]
fn an_endless_game_for_one_is_cut_off_and_judged_there() {
    for max_playout in [0, 5] {
        let options = SearchSettings::default().with_max_playout(max_playout);
        let mut search = TreeSearch::new(
            Stroll {
                players: 1,
                place: 0,
            },
            options,
        )
        .unwrap();
        search.run(2000).unwrap();
        assert_eq!(search.best_move(), Some(1));
    }
}

#[test]
fn playouts_follow_the_games_own_policy() {
    #[derive(Clone)]
    struct Lock(u32, u32);
    impl Game for Lock {
        type Move = u32;
        fn players(&self) -> usize {
            1
        }
        fn player(&self) -> usize {
            0
        }
        fn moves(&self, moves: &mut Vec<u32>) {
            moves.extend((0..10).filter(|_| self.0 < 8));
        }
        fn play(&mut self, digit: u32) {
            *self = Self(self.0 + 1, self.1 * 10 + digit);
        }
        fn reward(&self, _: usize) -> f32 {
            f32::from(self.1 == 37_777_777)
        }
        fn playout_move(&self, moves: &[u32], _: &mut Random) -> u32 {
            moves[7]
        }
    }
    let search = searched(Lock(0, 0), 10);
    let best = search.root().best_child().unwrap();
    assert_eq!((best.last_move(), best.mean_reward()), (Some(3), Some(1.0)));
}

#[test]
fn a_full_tree_stops_growing_and_goes_on_learning_and_a_move_makes_room() {
    let options = SearchSettings::default().with_max_nodes(60);
    // The other player threatens the top row.
    let mut search = TreeSearch::new(TicTacToe([0o20 | 0o400, 0o3]), options).unwrap();
    search.run(3000).unwrap();
    assert!((55..=60).contains(&search.node_count()));
    assert_eq!(
        (search.root().visits(), search.best_move()),
        (3000, Some(2))
    );
    search.play(7).unwrap();
    let kept = search.node_count();
    search.run(1000).unwrap();
    assert!((kept + 1..=60).contains(&search.node_count()));
}

#[test]
fn a_move_keeps_exactly_the_subtree_under_it() {
    let facts = |node: Node<u8>, skip| {
        (
            line(node)[skip..].to_vec(),
            node.visits(),
            node.mean_reward(),
        )
    };
    let mut random = Random::new(1);
    for _ in 0..30 {
        let mut search = searched(TicTacToe::default(), 1);
        while search.root().children().len() > 0 {
            let children: Vec<_> = search.root().children().collect();
            let child = children[random.below(children.len() as u32) as usize];
            let under: Vec<_> = listed(child)[1..].iter().map(|&it| facts(it, 1)).collect();
            let visits = child.visits();
            search.play(child.last_move().unwrap()).unwrap();

            let root = search.root();
            let kept: Vec<_> = root.traverse().skip(1).map(|it| facts(it, 0)).collect();
            assert_eq!(kept, under);
            assert_eq!(
                (root.visits(), search.node_count()),
                (visits, under.len() + 1)
            );
            search.run(1 + random.below(600)).unwrap();
        }
    }
}

#[test]
fn a_traversal_inside_a_traversal_visits_every_node_once_and_retains_nothing() {
    let search = searched(TicTacToe::default(), 60);
    let all: Vec<_> = listed(search.root()).into_iter().map(line).collect();
    assert_eq!(
        all.iter().collect::<BTreeSet<_>>().len(),
        search.node_count()
    );
    let mut outer = Vec::new();
    for node in search.root().traverse() {
        outer.push(line(node));
        assert_eq!(node.depth(), line(node).len());
        assert!(search.root().traverse().map(line).eq(all.iter().cloned()));
        assert!(
            node.traverse()
                .map(line)
                .eq(listed(node).into_iter().map(line))
        );
    }
    assert_eq!(outer, all);

    let (hash, mut pairs) = (search.hash(), 0);
    let memory = allocation_counter::measure(|| {
        pairs = search
            .root()
            .traverse()
            .flat_map(|_| search.root().traverse())
            .count();
    });
    assert_eq!((pairs, memory.count_total), (all.len().pow(2), 0));
    assert_eq!(search.hash(), hash);
}

#[test]
fn a_restart_equals_a_new_search() {
    let (mut search, position) = (searched(TicTacToe::default(), 100), TicTacToe([1, 2]));
    search.restart(&position).unwrap();
    search.run(100).unwrap();
    assert_eq!(search.hash(), searched(position, 100).hash());
}

#[test]
fn an_iteration_that_meets_a_nan_reward_changes_nothing() {
    for seed in 0..10 {
        let options = SearchSettings::default()
            .with_max_playout(4)
            .with_seed(seed);
        let mut search = TreeSearch::new(
            Stroll {
                players: 1,
                place: -14,
            },
            options,
        )
        .unwrap();
        let failure = (0..10_000).find_map(|_| {
            let before = search.hash();
            Some((search.run(1).err()?, before))
        });
        let (error, before) = failure.unwrap();
        assert_eq!(
            error.to_string(),
            "player 0's reward is NaN, and must be from 0 to 1"
        );
        assert_eq!(search.hash(), before);
        assert_eq!(search.root().traverse().count(), search.node_count());
    }
}

#[test]
fn bad_games_options_and_moves_are_errors_that_name_the_cause() {
    let options = SearchSettings::default();
    let run = |game| TreeSearch::new(game, options).unwrap().run(5).unwrap_err();
    let (player, players, reward) = (3, 3, -1.0);
    assert_eq!(
        run(Turn(3, &[End([0.0; 3])])),
        Error::Turn { player, players }
    );
    assert_eq!(
        run(End([0.0, -1.0, 0.0])),
        Error::Reward { player: 1, reward }
    );
    for players in [0, 65] {
        let error = TreeSearch::new(Stroll { players, place: 0 }, options).unwrap_err();
        assert_eq!(error, Error::Players(players));
    }
    for (options, name) in [
        (options.with_exploration(f32::NAN), "`exploration`"),
        (options.with_exploration(-1.0), "`exploration`"),
        (options.with_max_nodes(0), "`max_nodes`"),
        (options.with_max_nodes(MAX_NODES + 1), "`max_nodes`"),
        (options.with_max_nodes(9), "`max_nodes`"),
        (options.with_max_playout(u32::MAX), "`max_playout`"),
    ] {
        let error = TreeSearch::new(TicTacToe::default(), options).and_then(|mut it| it.run(1));
        assert!(error.unwrap_err().to_string().contains(name));
    }
    let mut search = searched(TicTacToe([1, 0]), 50);
    let hash = search.hash();
    assert_eq!(
        (search.play(0), search.hash()),
        (Err(Error::IllegalMove), hash)
    );
}

/// Has one move for ever, and a player joins at the given move.
#[derive(Clone)]
struct Treadmill {
    moves: u32,
    joining: u32,
}

impl Game for Treadmill {
    type Move = ();

    fn players(&self) -> usize {
        self.player() + 1
    }

    fn player(&self) -> usize {
        usize::from(self.moves >= self.joining)
    }

    fn moves(&self, moves: &mut Vec<()>) {
        moves.push(());
    }

    fn play(&mut self, (): ()) {
        self.moves += 1;
    }

    fn reward(&self, _: usize) -> f32 {
        1.0
    }
}

#[test]
fn an_endless_forced_line_stops_deepening_so_that_iterations_do_not_get_ever_slower() {
    let (moves, joining) = (0, u32::MAX);
    let mut search = searched(Treadmill { moves, joining }, 1500);
    for _ in 0..2 {
        let deepest = search.root().traverse().map(Node::depth).max();
        assert_eq!(deepest, Some(1024));
        search.play(()).unwrap();
        search.run(10).unwrap();
    }
}

#[test]
fn a_player_who_was_not_there_at_the_root_is_an_error_and_not_a_silent_loser() {
    let (moves, joining) = (0, 3);
    let mut search = searched(Treadmill { moves, joining }, 0);
    let (player, players) = (1, 1);
    assert_eq!(search.run(10), Err(Error::Turn { player, players }));
}
