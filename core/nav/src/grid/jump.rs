//! The successors of a jump point (Harabor and Grastien, 2011 and 2014).
//!
//! Of equally short paths only one is followed: that which goes diagonally first or, on four
//! neighbours, along a row first. That first leg is swept cell by cell, and the straight runs that
//! branch from it are read from a table. So only the cells where a wall ends are queued. Costs here
//! are lengths.

use core::f64::consts::SQRT_2;

use super::cell::STEPS;
use super::search::Node;
use super::{Cell, Grid, GridSearch, Neighbors};

/// A cell from which straight runs are tried, and how it was reached.
#[derive(Clone, Copy)]
struct Source {
    cell: Cell,
    index: u32,
    length: f64,
    parent: u32,
}

impl Source {
    #[inline(always)]
    fn advance(&mut self, grid: &Grid, step: usize, length: f64) {
        self.cell = Cell::new(self.cell.x + STEPS[step][0], self.cell.y + STEPS[step][1]);
        self.index = grid.layout.step(self.index, step);
        self.length += length;
    }
}

impl GridSearch {
    #[inline(always)]
    pub(super) fn jump(&mut self, grid: &Grid, serial: u32, node: Node) {
        let source = Source {
            cell: node.cell(),
            index: grid.layout.index(node.cell()),
            length: node.cost,
            parent: serial,
        };
        if serial == 0 {
            for step in 0..4 {
                self.turn(grid, source, step, step);
            }
            return;
        }
        let ahead = self.heading(self.queue.items()[node.parent as usize].cell(), source.cell);
        self.try_run(grid, &source, ahead);
        let behind = grid.layout.step(source.index, ahead ^ 2);
        let (here, before) = (
            grid.passage.steps[source.index as usize],
            grid.passage.steps[behind as usize],
        );
        let (opened, left, right) = (here & !before, (ahead + 1) & 3, (ahead + 3) & 3);
        if opened >> left & 1 == 1 {
            self.turn(grid, source, left, ahead);
        }
        if opened >> right & 1 == 1 {
            self.turn(grid, source, right, right);
        }
    }

    /// Where the first leg between two nodes ends.
    pub(super) fn bend(&self, from: Cell, to: Cell) -> Cell {
        let (x, y) = (to.x - from.x, to.y - from.y);
        let both = x.abs().min(y.abs());
        match self.request.neighbors {
            Neighbors::Four => Cell::new(to.x, from.y),
            Neighbors::Eight => from.offset([both * x.signum(), both * y.signum()]),
        }
    }

    /// The straight step of the second leg between two nodes.
    #[inline(always)]
    fn heading(&self, from: Cell, to: Cell) -> usize {
        let (x, y) = (to.x - from.x, to.y - from.y);
        let is_along_row = x.abs() > y.abs() && self.request.neighbors == Neighbors::Eight;
        if is_along_row {
            2 * usize::from(x < 0)
        } else {
            1 + 2 * usize::from(y < 0)
        }
    }

    /// Goes to one side, and along the diagonal that follows the straight step `diagonal`.
    #[inline(always)]
    fn turn(&mut self, grid: &Grid, source: Source, side: usize, diagonal: usize) {
        match self.request.neighbors {
            Neighbors::Four if side & 1 == 0 => self.sweep_row(grid, source, side),
            Neighbors::Four => self.try_run(grid, &source, side),
            Neighbors::Eight => {
                self.try_run(grid, &source, side);
                match diagonal & 3 {
                    0 => self.sweep_diagonal::<0>(grid, source),
                    1 => self.sweep_diagonal::<1>(grid, source),
                    2 => self.sweep_diagonal::<2>(grid, source),
                    _ => self.sweep_diagonal::<3>(grid, source),
                }
            }
        }
    }

    fn sweep_row(&mut self, grid: &Grid, mut source: Source, step: usize) {
        while grid.passage.runs[source.index as usize][step] != 0 {
            source.advance(grid, step, 1.0);
            self.try_run(grid, &source, 1);
            self.try_run(grid, &source, 3);
        }
    }

    /// It is compiled for each diagonal, so that its steps are constants.
    #[inline(never)]
    fn sweep_diagonal<const FIRST: usize>(&mut self, grid: &Grid, mut source: Source) {
        let (first, second) = (FIRST, (FIRST + 1) & 3);
        let table = grid.passage.runs.as_slice();
        let mut runs = &table[source.index as usize];
        while runs[first] != 0 && runs[second] != 0 {
            source.advance(grid, 4 + first, SQRT_2);
            runs = &table[source.index as usize];
            if source.cell.x == self.target.x || source.cell.y == self.target.y {
                self.try_run(grid, &source, first);
                self.try_run(grid, &source, second);
                continue;
            }
            // Each has a branch of its own, which is better foreseen than one in a loop.
            if runs[first] > 0 {
                self.reach(grid, &source, first, runs[first].into());
            }
            if runs[second] > 0 {
                self.reach(grid, &source, second, runs[second].into());
            }
        }
    }

    /// Reaches the goal, if it is on a straight run, or else the jump point at the run's end.
    #[inline(always)]
    fn try_run(&mut self, grid: &Grid, source: &Source, step: usize) {
        let run = i32::from(grid.passage.runs[source.index as usize][step & 3]);
        let (x, y) = (self.target.x - source.cell.x, self.target.y - source.cell.y);
        let [step_x, step_y] = STEPS[step & 3];
        let (along, aside) = (x * step_x + y * step_y, x * step_y - y * step_x);
        if aside == 0 && (0..=run.abs()).contains(&along) {
            self.reach(grid, source, step, along);
        } else if run > 0 {
            self.reach(grid, source, step, run);
        }
    }

    #[inline(always)]
    fn reach(&mut self, grid: &Grid, source: &Source, step: usize, count: i32) {
        let index = (source.index).wrapping_add_signed(count * grid.layout.strides[step & 3]);
        let length = source.length + f64::from(count);
        let known = &mut self.costs[index as usize];
        // One that is as long but for rounding adds nothing.
        if length + 1e-9 < *known {
            *known = length;
            let [x, y] = STEPS[step & 3];
            let cell = Cell::new(source.cell.x + count * x, source.cell.y + count * y);
            let rest = self.request.neighbors.distance(cell, self.target);
            (self.queue).push(length + rest, Node::new(cell, length, source.parent));
        }
    }
}
