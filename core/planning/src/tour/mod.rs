//! Short round trips, by chained local search: improve until stuck, kick, and keep what is no worse.

mod chain;
mod costs;
mod cycle;
mod kd_tree;
mod kick;
mod neighbours;
mod path;
mod queue;
mod saved;

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::Random;

use crate::Error;
pub use costs::{Costs, Metric, Rounding};
use cycle::Cycle;
use path::View;
use queue::Queue;

/// How a [`Tour`] is searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TourSettings {
    seed: u64,
    kicks: Option<u64>,
}

impl TourSettings {
    /// The seed of the kicks. The default is 0.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How often to shake the tour and repair it before the search is finished. The default is 100,
    /// and one more for each stop. With `u64::MAX`, only the budget ends it.
    #[must_use]
    pub fn with_kicks(self, kicks: u64) -> Self {
        let kicks = Some(kicks);
        Self { kicks, ..self }
    }
}

/// Looks for the cheapest order in which to visit every stop once and come back.
///
/// It always has a whole tour, which never gets longer. It cannot tell when that is the best.
///
/// ```
/// use sinew_planning::{Costs, Tour, TourSettings};
///
/// // Five posts round a one-way street.
/// let costs = Costs::from_fn(5, |from, to| ((from + 5 - to) % 5) as f64)?;
/// let mut tour = Tour::new(&costs, TourSettings::default());
/// tour.run(u64::MAX);
/// assert!(tour.order().eq([0, 4, 3, 2, 1]));
/// # Ok::<(), sinew_planning::Error>(())
/// ```
#[derive(Debug)]
pub struct Tour {
    costs: Costs,
    random: Random,
    kicks_left: u64,
    cycle: Cycle,
    queue: Queue,
    /// Scratch. Between calls it has an entry for each stop, so that a clone has room too.
    spare: Vec<u32>,
}

sinew_state::reusing_clone!(Tour {
    costs,
    random,
    kicks_left,
    cycle,
    queue,
    spare
});

impl Tour {
    /// A search that starts from the order that always goes on to the nearest stop.
    pub fn new(costs: &Costs, settings: TourSettings) -> Self {
        let mut tour = Self {
            costs: costs.clone(),
            random: Random::new(0),
            kicks_left: 0,
            cycle: Cycle::default(),
            queue: Queue::default(),
            spare: Vec::new(),
        };
        tour.restart(costs, settings);
        tour
    }

    /// Becomes a new search, in the same memory.
    pub fn restart(&mut self, costs: &Costs, settings: TourSettings) {
        self.costs = costs.clone();
        self.random = Random::new(settings.seed);
        self.kicks_left = settings.kicks.unwrap_or(100 + costs.stops() as u64);
        self.spare.resize(costs.stops(), 0);
        self.cycle.order.clone_from(&costs.0.neighbours.first_order);
        self.start();
    }

    /// Goes on from this order instead, such as the one that was best before the costs changed.
    ///
    /// # Errors
    ///
    /// If it does not have every stop once.
    pub fn set_order(&mut self, order: impl IntoIterator<Item = usize>) -> Result<(), Error> {
        check_order(order.into_iter(), &mut self.spare)?;
        for (stop, &place) in (0..).zip(&self.spare) {
            self.cycle.order[place as usize] = stop;
        }
        self.start();
        Ok(())
    }

    /// Searches for this many steps, or until it is finished. A step looks for one improvement at
    /// one stop, or makes one kick.
    pub fn run(&mut self, steps: u64) {
        for _ in 0..steps {
            if self.is_finished() {
                break;
            } else if self.costs.is_directed() {
                self.step::<true>();
            } else {
                self.step::<false>();
            }
        }
        self.spare.resize(self.costs.stops(), 0);
    }

    /// Whether the last kick has been made and repaired.
    pub fn is_finished(&self) -> bool {
        self.kicks_left == 0 && self.queue.is_empty()
    }

    /// How many kicks are still to come.
    pub fn kicks_left(&self) -> u64 {
        self.kicks_left
    }

    /// The best order so far. It starts at stop 0, to which it returns after the last.
    pub fn order(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        let best = self.cycle.best();
        let start = best.iter().position(|&stop| stop == 0).unwrap_or(0);
        (start..start + best.len()).map(|place| best[place % best.len()] as usize)
    }

    /// The sum of that order's costs, with the way back. It takes one pass over the stops.
    pub fn length(&self) -> f64 {
        let next = self.order().skip(1).chain([0]);
        let add = |sum, (from, to)| sum + self.costs.0.cost(from as u32, to as u32);
        self.order().zip(next).fold(0.0, add)
    }

    /// The costs that it is searched under.
    pub fn costs(&self) -> &Costs {
        &self.costs
    }

    /// Starts from the cycle's order, with every stop to be looked at.
    fn start(&mut self) {
        self.cycle.kept.clone_from(&self.cycle.order);
        self.cycle.rebuild(&self.costs.0);
        self.queue.reset(self.costs.stops(), &self.cycle.order);
        self.finish_if_trivial();
    }

    /// Under three stops there is only one tour, and no move.
    fn finish_if_trivial(&mut self) {
        if self.costs.stops() < 3 {
            self.kicks_left = 0;
            self.queue.reset(self.costs.stops(), &[]);
        }
    }

    fn step<const DIRECTED: bool>(&mut self) {
        let table = &*self.costs.0;
        let (view, (path, gain)) = if let Some(stop) = self.queue.pop() {
            let improved = [false, true].into_iter().find_map(|is_backward| {
                let view = View::<DIRECTED>::new(table, &self.cycle, stop, is_backward);
                Some((view, chain::improve(&view)?))
            });
            let Some(improved) = improved else {
                return;
            };
            improved
        } else {
            self.kicks_left -= 1;
            self.cycle.settle(table);
            kick::kick(table, &self.cycle, &mut self.random)
        };
        for piece in &path.pieces {
            self.queue.push(view.stop(piece.first));
            self.queue.push(view.stop(piece.last));
        }
        let first = path.patch(&view, &mut self.spare);
        self.cycle.write(table, first, &self.spare, gain);
    }
}

/// Also fills `places`, which has an entry for each stop, with where that is in `order`.
fn check_order(order: impl Iterator<Item = usize>, places: &mut [u32]) -> Result<(), Error> {
    places.fill(u32::MAX);
    for (place, stop) in (0..).zip(order) {
        match places.get_mut(stop) {
            Some(free @ &mut u32::MAX) => *free = place,
            _ => return Err(Error::Order(stop)),
        }
    }
    let missing = places.iter().position(|&place| place == u32::MAX);
    missing.map_or(Ok(()), |stop| Err(Error::Order(stop)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cycle's length is only ever changed by what moves and kicks predict, and most of them
    /// are taken back before a host could see them.
    #[test]
    fn every_move_gains_exactly_what_it_predicts_in_each_direction_and_across_the_wrap() {
        let (mut random, mut changes, mut wrapped) = (Random::new(1), 0, 0);
        for case in 0..240 {
            let stops = 3 + case % 40;
            let points: Vec<_> = (0..stops).map(|_| random.in_cube(50.0)).collect();
            // From symmetric, through a slope that still lets stretches be reversed, to chaos.
            let noise = [0.0, 3.0, 1000.0][case % 3];
            let mut cost =
                |a: usize, b: usize| points[a].distance(points[b]) + noise * random.unit();
            let costs = Costs::from_fn(stops, |a, b| cost(a, b).into()).unwrap();
            let mut tour = Tour::new(&costs, TourSettings::default().with_kicks(20));
            while !tour.is_finished() {
                let before = tour.cycle.order.clone();
                tour.run(1);
                let order = &tour.cycle.order;
                check_order(order.iter().map(|&it| it as usize), &mut tour.spare).unwrap();
                let legs = (0..stops).map(|at| costs.0.ticks(order[at], order[(at + 1) % stops]));
                assert_eq!(tour.cycle.length, legs.sum::<i64>(), "case {case}");
                changes += usize::from(before != *order);
                wrapped += usize::from(before[0] != order[0] && before.last() != order.last());
            }
        }
        assert!(changes > 5000 && wrapped > 1000, "{changes}, {wrapped}");
    }
}
