//! Monte Carlo tree search, as UCT (Kocsis and Szepesvári, 2006) with a reward for each player.

mod game;
mod saved;
mod settings;
mod tree;

use alloc::vec::Vec;
use core::fmt;

use sinew_math::Random;
use sinew_state::LimitError;

use crate::{Error, MAX_DEPTH, MAX_PLAYERS};
pub use game::Game;
pub use settings::SearchSettings;
pub use tree::Node;
use tree::Tree;

/// Looks for the best move in a [`Game`], by playing it out many times.
///
/// ```
/// use sinew_planning::{Game, SearchSettings, TreeSearch};
///
/// /// Two players take one to three stones in turn. Who takes the last one wins.
/// #[derive(Clone)]
/// struct Nim {
///     stones: u32,
///     turn: usize,
/// }
///
/// impl Game for Nim {
///     type Move = u32;
///
///     fn players(&self) -> usize { 2 }
///     fn player(&self) -> usize { self.turn }
///     fn moves(&self, moves: &mut Vec<u32>) { moves.extend(1..=self.stones.min(3)) }
///     fn play(&mut self, taken: u32) {
///         self.stones -= taken;
///         self.turn = 1 - self.turn;
///     }
///     fn reward(&self, player: usize) -> f32 { f32::from(player != self.turn) }
/// }
///
/// let mut search = TreeSearch::new(Nim { stones: 10, turn: 0 }, SearchSettings::default())?;
/// for _frame in 0..10 {
///     search.run(500)?;
/// }
/// assert_eq!(search.best_move(), Some(2));
/// search.play(2)?; // What is known of the replies is kept.
/// # Ok::<(), sinew_planning::Error>(())
/// ```
pub struct TreeSearch<G: Game> {
    position: G,
    settings: SearchSettings,
    random: Random,
    tree: Tree<G::Move>,
    /// Scratch: the position that an iteration has reached, and its moves.
    reached: G,
    moves: Vec<G::Move>,
}

impl<G: Game> TreeSearch<G> {
    /// A search from `position` that knows nothing yet.
    ///
    /// # Errors
    ///
    /// If an option is out of range, or the game has no players or too many.
    pub fn new(position: G, settings: SearchSettings) -> Result<Self, Error> {
        settings.check()?;
        players(&position)?;
        Ok(Self {
            reached: position.clone(),
            position,
            settings,
            random: Random::new(settings.seed),
            tree: Tree::new(),
            moves: Vec::new(),
        })
    }

    /// Becomes a new search from `position`, with the same settings and memory.
    ///
    /// # Errors
    ///
    /// If the game has no players or too many.
    pub fn restart(&mut self, position: &G) -> Result<(), Error> {
        players(position)?;
        self.position.clone_from(position);
        self.random = Random::new(self.settings.seed);
        self.tree.clear();
        Ok(())
    }

    /// Does this many iterations. Each walks down the tree, grows it, and plays the game out once.
    ///
    /// # Errors
    ///
    /// If the game gives a bad reward or player, or the root's moves alone are above the cap on
    /// nodes. The iteration that fails changes nothing, and those before it stand.
    pub fn run(&mut self, iterations: u32) -> Result<(), Error> {
        (0..iterations).try_for_each(|_| self.iterate())
    }

    /// The most visited move. There is none if the game is over, or before the first iteration.
    pub fn best_move(&self) -> Option<G::Move> {
        self.root().best_child()?.last_move()
    }

    /// Makes a move, whoever's turn it is. The subtree under it is kept, and the rest makes room.
    ///
    /// # Errors
    ///
    /// If the position has no such move.
    pub fn play(&mut self, chosen: G::Move) -> Result<(), Error> {
        self.moves.clear();
        self.position.moves(&mut self.moves);
        if !self.moves.contains(&chosen) {
            return Err(Error::IllegalMove);
        }
        self.position.play(chosen);
        let records = &self.tree.records;
        let is_chosen = |&child: &usize| records[child].turn.is_some_and(|turn| turn.0 == chosen);
        match records[0].children().find(is_chosen) {
            Some(child) => self.tree.keep_subtree(child),
            None => self.tree.clear(),
        }
        Ok(())
    }

    /// The position at the root.
    pub fn position(&self) -> &G {
        &self.position
    }

    /// The root, from which the tree can be read.
    pub fn root(&self) -> Node<'_, G::Move> {
        self.tree.root()
    }

    /// How many nodes the tree has.
    pub fn node_count(&self) -> usize {
        self.tree.records.len()
    }

    fn iterate(&mut self) -> Result<(), Error> {
        let mut random = self.random;
        self.reached.clone_from(&self.position);
        let (leaf, depth) = self.descend(0, &mut random);
        let has_grown = depth < MAX_DEPTH && self.grow(leaf)?;
        let (node, _) = self.descend(leaf, &mut random);
        let mut rewards = [0.0; MAX_PLAYERS];
        let outcome = self.play_out(&mut rewards, &mut random);
        if outcome.is_ok() {
            self.tree.credit(node, &rewards);
            self.random = random;
        } else if has_grown {
            self.tree.retract(leaf);
        }
        outcome
    }

    /// Plays from `node` down to a leaf, and gives that and the number of moves.
    fn descend(&mut self, mut node: usize, random: &mut Random) -> (usize, usize) {
        let mut depth = 0;
        let exploration = self.settings.exploration.into();
        while let Some((child, chosen)) = self.tree.select(node, exploration, random) {
            self.reached.play(chosen);
            (node, depth) = (child, depth + 1);
        }
        (node, depth)
    }

    /// Expands the leaf that has been reached, if there is room. Most leaves are visited only
    /// once, so all but the root wait for their second visit.
    fn grow(&mut self, leaf: usize) -> Result<bool, Error> {
        if leaf != 0 && self.tree.records[leaf].visits == 0 {
            return Ok(false);
        }
        self.list_moves();
        let limit = self.settings.max_nodes as usize;
        let fits = self.moves.len() <= limit - self.node_count();
        if !fits && leaf == 0 {
            let what = "nodes for the root and its moves; raise `max_nodes`";
            return Err(LimitError::new(what, limit).into());
        }
        let grows = fits && !self.moves.is_empty();
        if grows {
            self.tree.expand(leaf, self.player()?, &self.moves);
        }
        Ok(grows)
    }

    fn play_out(&mut self, rewards: &mut [f32], random: &mut Random) -> Result<(), Error> {
        for _ in 0..self.settings.max_playout {
            self.list_moves();
            if self.moves.is_empty() {
                break;
            }
            let chosen = self.reached.playout_move(&self.moves, random);
            self.reached.play(chosen);
        }
        for (player, slot) in rewards[..players(&self.position)?].iter_mut().enumerate() {
            let reward = self.reached.reward(player);
            if !(0.0..=1.0).contains(&reward) {
                return Err(Error::Reward { player, reward });
            }
            *slot = reward;
        }
        Ok(())
    }

    /// Whose turn it is where the iteration has reached. Only the root's players get rewards.
    fn player(&self) -> Result<u8, Error> {
        let (player, players) = (self.reached.player(), players(&self.position)?);
        (player < players)
            .then_some(player as u8)
            .ok_or(Error::Turn { player, players })
    }

    fn list_moves(&mut self) {
        self.moves.clear();
        self.reached.moves(&mut self.moves);
    }
}

fn players(position: &impl Game) -> Result<usize, Error> {
    match position.players() {
        players @ 1..=MAX_PLAYERS => Ok(players),
        players => Err(Error::Players(players)),
    }
}

impl<G: Game> Clone for TreeSearch<G> {
    fn clone(&self) -> Self {
        Self {
            position: self.position.clone(),
            tree: self.tree.clone(),
            reached: self.position.clone(),
            moves: Vec::with_capacity(self.moves.capacity()),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.position.clone_from(&source.position);
        self.tree.clone_from(&source.tree);
        (self.settings, self.random) = (source.settings, source.random);
    }
}

impl<G: Game> fmt::Debug for TreeSearch<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("TreeSearch")
            .field("settings", &self.settings)
            .field("nodes", &self.node_count())
            .field("visits", &self.root().visits())
            .finish_non_exhaustive()
    }
}
