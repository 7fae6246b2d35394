//! The search for a cheapest path on a grid: A*, over jump points where costs are uniform.

use alloc::vec::Vec;
use sinew_math::simd::fearless_simd::f64x4;
use sinew_math::simd::prelude::*;
use sinew_math::{SimdLevel, dispatch};
use sinew_state::setters;

use super::cell::{Layout, STEPS, each_step, half_length};
use super::{Cell, Grid, Neighbors};
use crate::queue::Queue;
use crate::{Error, Status};

/// What a [`GridSearch`] is to find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GridRequest {
    /// Where the path starts.
    pub from: Cell,
    /// Where it should end.
    pub to: Cell,
    /// The steps that it may take.
    pub neighbors: Neighbors,
    /// Whether a goal out of reach gives a path to the nearest cell that can be reached.
    pub partial: bool,
}

impl GridRequest {
    /// A whole path, on eight neighbours.
    pub fn new(from: impl Into<Cell>, to: impl Into<Cell>) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
            ..Self::default()
        }
    }
}

setters!(GridRequest { with_neighbors => neighbors: Neighbors, with_partial => partial: bool });

/// A cell that has been reached.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub cost: f64,
    /// The serial number of the node before. The first is its own.
    pub parent: u32,
    pub column: i16,
    pub row: i16,
}

impl Node {
    #[inline]
    pub fn new(cell: Cell, cost: f64, parent: u32) -> Self {
        Self {
            cost,
            parent,
            column: cell.x as i16,
            row: cell.y as i16,
        }
    }

    #[inline]
    pub fn cell(&self) -> Cell {
        Cell::new(self.column.into(), self.row.into())
    }
}

/// The mark of a cell that has been expanded. No cost is less or more, so it is never reached again.
const DONE: f64 = f64::NAN;

/// A cost must be under this share of another to be less: the same steps in another order differ by rounding.
const CLEARLY_LESS: f64 = 1.0 - 1e-14;

/// The buckets of the queue to a cell of length, in a search that jumps.
const JUMP_SCALE: f64 = 8.0;

#[derive(Clone, Copy, Debug, Default)]
enum Phase {
    /// Looking at rings of cells round a goal that is out of reach, for the nearest that is not.
    Aiming {
        ring: i32,
        nearest: i64,
    },
    Stepping,
    Jumping,
    #[default]
    Over,
}

/// Finds cheapest paths on grids. Keep one, and its memory is used again.
///
/// ```
/// use sinew_nav::{Cell, Grid, GridRequest, GridSearch, Status};
///
/// let mut grid = Grid::new(5, 5)?;
/// grid.set_cost([2, 0], Grid::WALL)?;
///
/// let mut search = GridSearch::new();
/// search.begin(&grid, &GridRequest::new([0, 0], [4, 0]))?;
/// while search.run(&grid, 1000) == Status::Searching {} // Once a frame.
/// assert_eq!(search.path(), [[0, 0], [1, 1], [3, 1], [4, 0]].map(Cell::from));
/// # Ok::<(), sinew_nav::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct GridSearch {
    pub(super) request: GridRequest,
    /// The goal, or the nearest cell to it that can be reached.
    pub(super) target: Cell,
    pub(super) queue: Queue<Node>,
    /// The least cost at which each cell has been reached. It is infinite for all that are not among
    /// the queue's items.
    pub(super) costs: Vec<f64>,
    level: SimdLevel,
    phase: Phase,
    status: Status,
    /// The grid as it was at the start.
    layout: Layout,
    print: [u64; 2],
    /// Whether it has been seen to differ since. It may have changed back.
    has_changed: bool,
    path: Vec<Cell>,
    cost: f64,
}

impl GridSearch {
    /// A search with no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Picks the instruction set. No result changes.
    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.level = level;
    }

    /// Begins a search, and runs it to its end.
    ///
    /// # Errors
    ///
    /// If either cell is off the grid.
    pub fn find(&mut self, grid: &Grid, request: &GridRequest) -> Result<Status, Error> {
        self.begin(grid, request)?;
        Ok(self.run(grid, u32::MAX))
    }

    /// Begins a search. It is over at once if the start is the goal, or the goal is out of reach and
    /// no partial path is wanted. Nothing can be reached from a closed cell.
    ///
    /// # Errors
    ///
    /// If either cell is off the grid.
    pub fn begin(&mut self, grid: &Grid, request: &GridRequest) -> Result<Status, Error> {
        grid.index(request.from)?;
        grid.index(request.to)?;
        self.request = *request;
        self.restart(grid);
        Ok(self.status)
    }

    /// Goes on for at most `budget` nodes. How a budget is split over calls changes no result.
    ///
    /// The grid may change between calls. The path is then open on the grid as it last was, and may
    /// not be the cheapest there: the search starts again only if what it found is blocked.
    pub fn run(&mut self, grid: &Grid, mut budget: u32) -> Status {
        if self.status == Status::Searching && grid.layout != self.layout {
            self.restart(grid);
        }
        self.has_changed |= grid.print() != self.print;
        while budget > 0 {
            match self.phase {
                Phase::Over => break,
                Phase::Aiming { ring, nearest } => {
                    budget = budget.saturating_sub(ring as u32);
                    self.aim(grid, ring, nearest);
                }
                Phase::Stepping => {
                    dispatch!(self.level, simd => self.walk(simd, grid, &mut budget));
                }
                Phase::Jumping => self.expand(grid, &mut budget, Self::jump),
            }
        }
        self.status
    }

    /// How far it has come.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The start, each bend and the end. It is empty until a path is found.
    pub fn path(&self) -> &[Cell] {
        &self.path
    }

    /// Every cell of the path.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let legs = self.path.windows(2).flat_map(|pair| {
            let (x, y) = (pair[1].x - pair[0].x, pair[1].y - pair[0].y);
            let steps = 1..=x.abs().max(y.abs());
            steps.map(move |count| pair[0].offset([count * x.signum(), count * y.signum()]))
        });
        self.path.first().copied().into_iter().chain(legs)
    }

    /// What the path costs.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    fn restart(&mut self, grid: &Grid) {
        let GridRequest { from, to, .. } = self.request;
        for node in self.queue.items() {
            self.costs[self.layout.index(node.cell()) as usize] = f64::INFINITY;
        }
        self.queue.clear(if grid.is_uniform() {
            JUMP_SCALE
        } else {
            grid.queue_scale()
        });
        (self.layout, self.print, self.has_changed) = (grid.layout, grid.print(), false);
        (self.target, self.cost, self.status) = (to, 0.0, Status::Searching);
        self.path.clear();
        if grid.are_connected(from, to) {
            self.set_out(grid);
        } else if self.request.partial && grid.is_open(from) {
            self.target = from;
            self.phase = Phase::Aiming {
                ring: 1,
                nearest: squared_distance(from, to),
            };
        } else {
            (self.phase, self.status) = (Phase::Over, Status::Unreachable);
        }
    }

    fn aim(&mut self, grid: &Grid, ring: i32, mut nearest: i64) {
        let GridRequest { from, to, .. } = self.request;
        if i64::from(ring).pow(2) >= nearest {
            return self.set_out(grid);
        }
        // Only the parts of the ring that are on the grid.
        let sizes = [grid.width(), grid.height()].map(u32::cast_signed);
        let middle = [to.x, to.y];
        for (axis, side) in [(0, -ring), (0, ring), (1, -ring), (1, ring)] {
            let (fixed, other) = (middle[axis] + side, 1 - axis);
            if !(0..sizes[axis]).contains(&fixed) {
                continue;
            }
            for along in (middle[other] - ring).max(0)..sizes[other].min(middle[other] + ring + 1) {
                let cell = Cell::from([[fixed, along], [along, fixed]][axis]);
                if squared_distance(cell, to) < nearest && grid.are_connected(from, cell) {
                    (self.target, nearest) = (cell, squared_distance(cell, to));
                }
            }
        }
        let ring = ring + 1;
        self.phase = Phase::Aiming { ring, nearest };
    }

    fn set_out(&mut self, grid: &Grid) {
        let start = Node::new(self.request.from, 0.0, 0);
        if self.costs.len() < grid.layout.len() {
            self.costs.resize(grid.layout.len(), f64::INFINITY);
        }
        self.queue.push(0.0, start);
        self.phase = if grid.is_uniform() {
            Phase::Jumping
        } else {
            Phase::Stepping
        };
        if self.request.from == self.target {
            self.finish(grid, 0);
        }
    }

    #[inline(always)]
    fn expand(
        &mut self,
        grid: &Grid,
        budget: &mut u32,
        successors: impl Fn(&mut Self, &Grid, u32, Node),
    ) {
        while *budget > 0 {
            *budget -= 1;
            let Some((serial, node)) = self.queue.pop() else {
                // The goal was cut off after the start.
                return self.restart(grid);
            };
            if node.cell() == self.target {
                return self.finish(grid, serial);
            }
            let known = &mut self.costs[grid.layout.index(node.cell()) as usize];
            if *known >= node.cost {
                *known = DONE;
                successors(self, grid, serial, node);
            }
        }
    }

    #[inline(always)]
    fn walk<S: Simd>(&mut self, simd: S, grid: &Grid, budget: &mut u32) {
        self.expand(
            grid,
            budget,
            #[inline(always)]
            |search, grid, serial, node| search.step(simd, grid, serial, node),
        );
    }

    /// Reaches each neighbour of a cell.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, grid: &Grid, serial: u32, node: Node) {
        let (index, neighbors) = (grid.layout.index(node.cell()), self.request.neighbors);
        // All eight are worked out with no branch, since which of them are better cannot be foreseen.
        let rows = [3, 1].map(|step| grid.layout.step(index, step) as usize);
        let rows = [rows[0], index as usize, rows[1]].map(|it| it - 1..it + 2);
        let prices = rows.clone().map(|row| &grid.ground.costs[row]);
        let known = rows.map(|row| &self.costs[row]);
        let ([straight, diagonal], known) = (around(simd, prices), around(simd, known));
        let here = f64::from(prices[1][1]);
        let costs = [
            (straight + here) * half_length(0) + node.cost,
            (diagonal + here) * half_length(4) + node.cost,
        ];
        // A diagonal step is left out if a cell beside it will get there as cheaply. It would be queued only
        // to be beaten.
        let past = known[0].simd_lt(costs[0]).select(known[0], costs[0]) + straight * 0.5;
        let [east, north, west, south] = past.into();
        let next = f64x4::simd_from(simd, [north, west, south, east]);
        let round = (past.simd_lt(next).select(past, next) + diagonal * 0.5) * CLEARLY_LESS;
        let better = costs[0].simd_lt(known[0]).to_bitmask()
            | (costs[1].simd_lt(known[1]) & costs[1].simd_lt(round)).to_bitmask() << 4;
        let (better, costs): (_, [[f64; 4]; 2]) =
            (better as u8, [costs[0].into(), costs[1].into()]);
        let costs = costs.as_flattened();
        for step in each_step(better & grid.passage.steps[index as usize] & neighbors.mask()) {
            let (cell, cost) = (node.cell(), costs[step]);
            let cell = Cell::new(cell.x + STEPS[step][0], cell.y + STEPS[step][1]);
            self.costs[grid.layout.step(index, step) as usize] = cost;
            let rest = f64::from(grid.ground.least) * neighbors.distance(cell, self.target);
            self.queue.push(cost + rest, Node::new(cell, cost, serial));
        }
    }

    fn finish(&mut self, grid: &Grid, mut serial: u32) {
        let mut node = self.queue.items()[serial as usize];
        self.cost = match self.phase {
            Phase::Jumping => node.cost * f64::from(grid.ground.least),
            _ => node.cost,
        };
        self.path.push(node.cell());
        while serial != 0 {
            let end = node.cell();
            serial = node.parent;
            node = self.queue.items()[serial as usize];
            for cell in [self.bend(node.cell(), end), node.cell()] {
                extend(&mut self.path, cell);
            }
        }
        self.path.reverse();
        if self.has_changed {
            let mut legs = self.path.windows(2);
            match legs.try_fold(0.0, |sum, it| Some(sum + grid.line_cost(it[0], it[1])?)) {
                Some(cost) => self.cost = cost,
                None => return self.restart(grid),
            }
        }
        self.phase = Phase::Over;
        self.status = if self.target == self.request.to {
            Status::Found
        } else {
            Status::Partial
        };
    }
}

/// The eight values round the middle of three rows, in the order of [`STEPS`].
#[inline(always)]
fn around<S: Simd, T: Copy + Into<f64>>(simd: S, [low, middle, high]: [&[T]; 3]) -> [f64x4<S>; 2] {
    [
        f64x4::simd_from(simd, [middle[2], high[1], middle[0], low[1]].map(T::into)),
        f64x4::simd_from(simd, [high[2], high[0], low[0], low[2]].map(T::into)),
    ]
}

fn squared_distance(a: Cell, b: Cell) -> i64 {
    i64::from(a.x - b.x).pow(2) + i64::from(a.y - b.y).pow(2)
}

/// Adds a cell to a path, in place of the last if that is then no bend.
fn extend(path: &mut Vec<Cell>, cell: Cell) {
    let heading = |a: Cell, b: Cell| [(b.x - a.x).signum(), (b.y - a.y).signum()];
    match path.as_mut_slice() {
        [.., last] if *last == cell => {}
        [.., before, last] if heading(*before, *last) == heading(*last, cell) => *last = cell,
        _ => path.push(cell),
    }
}
