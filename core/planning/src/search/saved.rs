//! The hash and the file of a tree search. Both list the nodes depth first, not as they are stored.
//!
//! `postcard` does not name fields. So when [`Saved`] or [`SearchSettings`] changes, the version goes
//! up, and the old type is kept under the old number.

use alloc::vec::Vec;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sinew_state::{FileError, FileFormat, StateHasher};

use super::{Game, SearchSettings, TreeSearch};
use crate::Error;
use crate::error::check_saved;

const FORMAT: FileFormat = FileFormat::new("tree search", *b"SINEWMCT", 1);

#[derive(Serialize, Deserialize)]
struct Saved<G, M> {
    position: G,
    settings: SearchSettings,
    random: u64,
    nodes: Vec<SavedNode<M>>,
}

#[derive(Serialize, Deserialize)]
struct SavedNode<M> {
    turn: Option<(M, u8)>,
    visits: u64,
    total: f64,
    children: u32,
}

impl<G: Game<Move: Serialize> + Serialize> TreeSearch<G> {
    /// A hash of all that decides how the search goes on.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.write_serialized(&(&self.position, self.settings));
        hasher.write(bytemuck::cast::<_, u64>(self.random));
        for node in self.saved_nodes() {
            hasher.write_serialized(&node);
        }
        hasher.finish()
    }

    /// The search and its position, as a portable, versioned file.
    ///
    /// # Errors
    ///
    /// If the position or a move refuses to be serialized.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.write(&Saved {
            position: &self.position,
            settings: self.settings,
            random: bytemuck::cast(self.random),
            nodes: self.saved_nodes().collect(),
        })?)
    }

    fn saved_nodes(&self) -> impl Iterator<Item = SavedNode<G::Move>> {
        self.root().traverse().map(|node| SavedNode {
            turn: node.record().turn,
            visits: node.visits(),
            total: node.record().total,
            children: node.children().len() as u32,
        })
    }
}

impl<G: Game<Move: DeserializeOwned> + DeserializeOwned> TreeSearch<G> {
    /// The search that [`save`](Self::save) wrote. It has the same hash, and goes on as that did.
    ///
    /// The tree is grown again by the game's rules, so the game is never given an illegal move.
    /// Whether the position itself is sound is for its `Deserialize` to check.
    ///
    /// # Errors
    ///
    /// If the bytes are not such a file, are damaged, come from a later release, or hold other
    /// moves than the game gives.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let (_version, payload) = FORMAT.open(bytes)?;
        let saved: Saved<G, G::Move> = FileFormat::decode(payload)?;
        let mut search = Self::new(saved.position, saved.settings)?;
        search.random = bytemuck::cast(saved.random);
        search.regrow(&saved.nodes)?;
        Ok(search)
    }

    fn regrow(&mut self, nodes: &[SavedNode<G::Move>]) -> Result<(), Error> {
        let room = nodes.len().min(self.settings.max_nodes as usize);
        let mut nodes = nodes.iter();
        // For each level: its nodes that are still to be read, the position above them, and how many
        // of that one's visits they have yet to account for.
        let mut levels = alloc::vec![(0..1, self.position.clone(), u64::MAX)];
        while let Some((siblings, above, visits)) = levels.last_mut() {
            let Some(index) = siblings.next() else {
                levels.pop();
                continue;
            };
            let node = nodes.next().ok_or(FileError::Contents)?;
            *visits = (visits.checked_sub(node.visits)).ok_or(FileError::Contents)?;
            check_saved((0.0..=node.visits as f64).contains(&node.total))?;
            let record = &mut self.tree.records[index];
            if record.turn != node.turn {
                return Err(Error::OtherRules);
            }
            (record.visits, record.total) = (node.visits, node.total);
            if node.children == 0 {
                continue;
            }
            self.reached.clone_from(above);
            if let Some((chosen, _)) = node.turn {
                self.reached.play(chosen);
            }
            self.list_moves();
            if self.moves.len() != node.children as usize {
                return Err(Error::OtherRules);
            }
            check_saved(self.node_count() + self.moves.len() <= room)?;
            self.tree.expand(index, self.player()?, &self.moves);
            let children = self.tree.records[index].children();
            levels.push((children, self.reached.clone(), node.visits));
        }
        check_saved(nodes.next().is_none())
    }
}
