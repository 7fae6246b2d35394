//! The hash and the file of a tour. Loading works out the neighbours and the lengths again.
//!
//! `postcard` does not name fields. So when any type in [`Saved`] changes, the version goes up, and
//! the old type is kept under the old number.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_state::{FileFormat, StateHasher};

use super::costs::Source;
use super::{Costs, Tour, TourSettings, check_order};
use crate::Error;
use crate::error::check_saved;

const FORMAT: FileFormat = FileFormat::new("tour", *b"SINEWTOU", 1);

#[derive(Serialize, Deserialize)]
struct Saved<S> {
    source: S,
    random: u64,
    kicks_left: u64,
    order: Vec<u32>,
    kept: Vec<u32>,
    queue: Vec<u32>,
}

impl Tour {
    /// A hash of all that decides how the search goes on, the costs included.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.write(self.costs.0.hash);
        hasher.write(bytemuck::cast::<_, u64>(self.random));
        hasher.write(self.kicks_left);
        let orders = self.cycle.order.iter().chain(&self.cycle.kept);
        for stop in orders.copied().chain(self.queue.iter()) {
            hasher.write(stop);
        }
        hasher.finish()
    }

    /// The search and its costs, as a portable, versioned file.
    ///
    /// # Errors
    ///
    /// None is known: a tour can always be saved.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.write(&Saved {
            source: &self.costs.0.source,
            random: bytemuck::cast(self.random),
            kicks_left: self.kicks_left,
            order: self.cycle.order.clone(),
            kept: self.cycle.kept.clone(),
            queue: self.queue.iter().collect(),
        })?)
    }

    /// The search that [`save`](Self::save) wrote. It has the same hash, and goes on as that did.
    ///
    /// # Errors
    ///
    /// If the bytes are not such a file, are damaged, or come from a later release.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let (_version, payload) = FORMAT.open(bytes)?;
        let saved: Saved<Source> = FileFormat::decode(payload)?;
        let costs = Costs::from_source(saved.source)?;
        let mut tour = Self::new(&costs, TourSettings::default());
        for order in [&saved.order, &saved.kept] {
            check_order(order.iter().map(|&stop| stop as usize), &mut tour.spare)?;
        }
        check_saved((saved.queue.iter()).all(|&stop| (stop as usize) < costs.stops()))?;
        (tour.random, tour.kicks_left) = (bytemuck::cast(saved.random), saved.kicks_left);
        (tour.cycle.order, tour.cycle.kept) = (saved.order, saved.kept);
        tour.cycle.rebuild(&costs.0);
        tour.queue.reset(costs.stops(), &saved.queue);
        tour.finish_if_trivial();
        Ok(tour)
    }
}
