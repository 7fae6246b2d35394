//! The floors of each column that have headroom, which of them are joined, and which can be walked.

use alloc::vec::Vec;
use core::ops::Range;

use sinew_math::glam::DVec2;

use super::settings::{Rules, to_units};
use super::spans::{Span, Spans, Top, Window};
use super::{Soup, Volume};
use crate::plan::floor;

/// The four sides of a cell, each opposite to the one two further on.
pub const EAST: usize = 0;
pub const NORTH: usize = 1;
pub const WEST: usize = 2;
pub const SOUTH: usize = 3;

/// A side that is not joined.
const NONE: u32 = u32::MAX;

/// Whether a cell can be walked, or the first reason why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    Good,
    /// Too steep, marked as unwalkable, or inside a solid.
    Bad,
    /// Beside a drop, or on stairs that are too steep.
    Ledge,
    Obstacle,
    /// Within the agent's radius of any of those, or of a wall.
    Cramped,
}

/// The top of a span, with room to stand above it.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub floor: i32,
    ceiling: i32,
    /// Its place in [`Spans::surfaces`].
    pub surface: u32,
    /// The cell that can be stepped to on each side. Neither is `Bad`.
    joins: [u32; 4],
    pub x: u16,
    pub z: u16,
    pub area: u8,
    pub footing: Footing,
}

#[derive(Debug, Default)]
pub struct Field {
    pub window: Window,
    /// Row by row, and upward in each column.
    pub cells: Vec<Cell>,
    /// Where each column's cells start, and then where the last one's end.
    starts: Vec<u32>,
    /// The underside of each column's lowest span.
    bottoms: Vec<i32>,
    column: Vec<Span>,
}

impl Field {
    pub fn build(&mut self, spans: &Spans, rules: &Rules) {
        self.window = spans.window;
        self.cells.clear();
        self.starts.clear();
        self.bottoms.clear();
        let side = self.window.side as u16;
        for z in 0..side {
            for x in 0..side {
                let mut column = spans.column(self.starts.len());
                let lowest = column.next();
                self.starts.push(self.cells.len() as u32);
                self.bottoms.push(lowest.map_or(i32::MAX, |it| it.bottom));
                if let Some(&lowest) = lowest {
                    self.column.clear();
                    self.column.push(lowest);
                    self.column.extend(column);
                    self.add_column([x, z], rules);
                }
            }
        }
        self.starts.push(self.cells.len() as u32);
        self.join(rules);
        self.drop_steep_stairs(rules);
    }

    /// The cell that is joined to a side of one, whatever their footing.
    #[inline]
    pub fn joined(&self, cell: &Cell, side: usize) -> Option<(u32, &Cell)> {
        let index = cell.joins[side];
        Some((index, self.cells.get(index as usize)?))
    }

    /// The same, if it can be walked.
    #[inline]
    pub fn beside(&self, cell: u32, side: usize) -> Option<u32> {
        let (index, other) = self.joined(&self.cells[cell as usize], side)?;
        (other.footing == Footing::Good).then_some(index)
    }

    /// The cells of some columns of one row.
    pub fn stretch(&self, z: i32, columns: Range<i32>) -> Range<u32> {
        let start = |x: i32| self.starts[(z * self.window.side + x) as usize];
        start(columns.start)..start(columns.end)
    }

    /// Blocks the cells in a volume, or gives them its area.
    pub fn mark(&mut self, volume: &Volume, rules: &Rules) {
        // An obstacle takes each cell that it reaches well into, so that a thin one has no gaps.
        let (margin, headroom) = match volume.area {
            None => (0.5 * rules.cell, rules.height),
            Some(_) => (0.0, 0),
        };
        let Window { first, side } = self.window;
        let [low, high] = volume.bounds(margin).map(|corner| corner / rules.cell);
        let [columns, rows] = [0, 1].map(|axis| {
            let cell = |at: f64| floor(at - f64::from(first[axis])).clamp(0, side);
            cell(low[axis])..cell(high[axis] + 1.0)
        });
        let [bottom, top] = [volume.bottom, volume.top].map(|it| to_units(it) as i32);
        for z in rows {
            let Range { start, end } = self.stretch(z, columns.clone());
            for cell in &mut self.cells[start as usize..end as usize] {
                let middle = DVec2::new(cell.x.into(), cell.z.into()) + 0.5;
                if cell.footing == Footing::Good
                    && cell.floor - 1 <= top
                    && cell.floor + headroom + 1 >= bottom
                    && volume.holds(self.window.place(middle, rules), margin)
                {
                    match volume.area {
                        Some(area) => cell.area = area,
                        None => cell.footing = Footing::Obstacle,
                    }
                }
            }
        }
    }

    #[inline]
    fn add_column(&mut self, [x, z]: [u16; 2], rules: &Rules) {
        // Going up from inside a solid, one leaves it before entering as many others. Each span's
        // winding becomes the most by which that is so, from its top.
        let mut excess = 0;
        for span in self.column.iter_mut().rev() {
            let own = core::mem::replace(&mut span.winding, excess);
            excess = excess.saturating_add(own).max(0);
        }
        let (mut floor, mut surface): (Top, Top) = (0, 0);
        for (place, span) in self.column.iter().enumerate() {
            // A floor below counts for whatever is less than a step above it, such as a kerb.
            (floor, surface) = (floor.max(span.floor), surface.max(span.surface));
            let ceiling = self.column.get(place + 1).map_or(i32::MAX, |it| it.bottom);
            if ceiling - span.top < rules.height {
                continue;
            }
            let is_good = floor != 0
                && span.top - (floor >> 32) as i32 <= rules.step
                && floor as u8 != Soup::UNWALKABLE
                && span.winding == 0;
            self.cells.push(Cell {
                floor: span.top,
                ceiling,
                surface: surface as u32,
                joins: [NONE; 4],
                x,
                z,
                area: floor as u8,
                footing: if is_good { Footing::Good } else { Footing::Bad },
            });
        }
    }

    fn join(&mut self, rules: &Rules) {
        let side = self.window.side as usize;
        for z in 0..side {
            for column in z * side..(z + 1) * side {
                if column + 1 < (z + 1) * side {
                    self.join_columns([column, column + 1], EAST, rules);
                }
                if z + 1 < side {
                    self.join_columns([column, column + side], NORTH, rules);
                }
            }
        }
    }

    /// Goes up two columns together. Where the agent fits from a cell to one beside it, they are joined,
    /// or else the higher is a ledge.
    #[inline(always)]
    fn join_columns(&mut self, columns: [usize; 2], side: usize, rules: &Rules) {
        let [mut a, mut b] = columns.map(|it| self.starts[it] as usize);
        let ends = columns.map(|it| self.starts[it + 1] as usize);
        if a == ends[0] && b == ends[1] {
            return;
        }
        for (cells, other) in [(a..ends[0], columns[1]), (b..ends[1], columns[0])] {
            let void = self.bottoms[other] - rules.height;
            for cell in self.cells[cells]
                .iter_mut()
                .take_while(|it| it.floor <= void)
            {
                cell.note_drop();
            }
        }
        while a < ends[0] && b < ends[1] {
            let (here, there) = (self.cells[a], self.cells[b]);
            if here.ceiling.min(there.ceiling) - here.floor.max(there.floor) >= rules.height {
                if (here.floor - there.floor).abs() > rules.climb {
                    self.cells[if here.floor > there.floor { a } else { b }].note_drop();
                } else if here.footing != Footing::Bad && there.footing != Footing::Bad {
                    self.cells[a].joins[side] = b as u32;
                    self.cells[b].joins[side ^ 2] = a as u32;
                }
            }
            a += usize::from(here.ceiling <= there.ceiling);
            b += usize::from(here.ceiling >= there.ceiling);
        }
    }

    /// Two high steps with one cell between them leave no room for a foot.
    fn drop_steep_stairs(&mut self, rules: &Rules) {
        for index in 0..self.cells.len() {
            let floor = |side| Some(self.joined(&self.cells[index], side)?.1.floor);
            let is_steep = |side: usize| {
                (floor(side).zip(floor(side ^ 2)))
                    .is_some_and(|(a, b)| (a - b).abs() > rules.climb + rules.rise)
            };
            if is_steep(EAST) || is_steep(NORTH) {
                self.cells[index].note_drop();
            }
        }
    }
}

impl Cell {
    fn note_drop(&mut self) {
        if self.footing == Footing::Good {
            self.footing = Footing::Ledge;
        }
    }
}
