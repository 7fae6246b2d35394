//! The solid parts of each column of cells, found by cutting triangles along the cells' sides.
//!
//! What a triangle puts in a cell is worked out from the world's cell numbers, with nothing carried from
//! cell to cell. So two tiles agree to the bit on the cells that they share.

use alloc::vec::Vec;

use sinew_math::glam::DVec2;
use sinew_math::{DVec3, max, min};

use super::settings::{Rules, to_units};
use super::soup::normal;
use crate::TileKey;

/// Ends a column's list.
const END: u32 = u32::MAX;

/// A triangle does not count in a cell into which it reaches less than this share.
const SLIVER: f64 = 1e-5;

/// The cells of a tile and its margin.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    /// The world's numbers for the first column and row.
    pub first: [i32; 2],
    pub side: i32,
}

impl Window {
    pub fn new(key: TileKey, rules: &Rules) -> Self {
        Self {
            first: [key.x, key.z].map(|it| it * rules.tile_cells - rules.margin),
            side: rules.tile_cells + 2 * rules.margin,
        }
    }

    /// Where a point that is counted in its cells lies in the world.
    pub fn place(&self, point: DVec2, rules: &Rules) -> DVec2 {
        (DVec2::from(self.first.map(f64::from)) + point) * rules.cell
    }
}

/// A height, with a triangle or an area in the low bits. So the greater is the higher, and zero is none.
pub type Top = u64;

/// A solid stretch of a column.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub bottom: i32,
    pub top: i32,
    /// The highest face that is flat enough to stand on, with its area.
    pub floor: Top,
    /// The highest that faces up at all, with its place in [`Spans::surfaces`].
    pub surface: Top,
    /// How many more faces of shells look up than down, at the middle of the column.
    pub winding: i32,
    next: u32,
}

/// A triangle, and what it is.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub corners: [DVec3; 3],
    pub area: u8,
    pub is_of_shell: bool,
    /// The height of the underside that its shell lacks.
    pub underside: Option<f64>,
}

#[derive(Debug, Default)]
pub struct Spans {
    pub window: Window,
    /// The lowest span of each column, row by row.
    heads: Vec<u32>,
    pool: Vec<Span>,
    free: Vec<u32>,
    /// The triangles that face up.
    pub surfaces: Vec<[DVec3; 3]>,
    /// The least and the greatest height of a triangle in each cell of one row.
    row: Vec<[f64; 2]>,
}

impl Spans {
    pub fn reset(&mut self, window: Window) {
        self.window = window;
        self.heads.clear();
        self.heads.resize(window.side.pow(2) as usize, END);
        self.row.resize(window.side as usize + 2, [0.0; 2]);
        self.pool.clear();
        self.free.clear();
        self.surfaces.clear();
    }

    pub fn len(&self) -> usize {
        self.pool.len()
    }

    /// The spans of a column, upward.
    #[inline]
    pub fn column(&self, column: usize) -> impl Iterator<Item = &Span> {
        let first = self.pool.get(self.heads[column] as usize);
        core::iter::successors(first, |span| self.pool.get(span.next as usize))
    }

    pub fn add(&mut self, face: &Face, rules: &Rules) {
        let normal = normal(face.corners);
        let upward = if rules.settings.is_two_sided {
            normal.y.abs()
        } else {
            normal.y
        };
        let is_flatter =
            |flatness: f64| upward > 0.0 && upward * upward >= flatness * normal.length_squared();
        let mut paint = Paint {
            floor: is_flatter(rules.flatness).then_some(face.area.into()),
            surface: None,
            winding: 0,
        };
        if is_flatter(1e-3) {
            paint.surface = Some(self.surfaces.len() as u32);
            self.surfaces.push(face.corners);
        }
        if face.is_of_shell {
            paint.winding = i32::from(normal.y > 0.0) - i32::from(normal.y < 0.0);
        }
        let scale = 1.0 / rules.cell;
        let corners =
            (face.corners).map(|it| DVec3::new(it.x * scale, to_units(it.y), it.z * scale));
        self.fill(corners, paint);
        if let Some(height) = face.underside.filter(|_| paint.winding != 0) {
            let paint = Paint {
                floor: None,
                surface: None,
                winding: -paint.winding,
            };
            self.fill(corners.map(|it| it.with_y(to_units(height))), paint);
        }
    }

    /// Takes a triangle in cells and units of height, a row at a time.
    fn fill(&mut self, mut corners: [DVec3; 3], paint: Paint) {
        for (first, second) in [(0, 1), (1, 2), (0, 1)] {
            if corners[second].z < corners[first].z {
                corners.swap(first, second);
            }
        }
        let [a, b, c] = corners;
        let Window { first, side } = self.window;
        let [first_row, last_row] = cells_between(a.z, c.z);
        // Across a row, a point is (x, height).
        let across = |point: DVec3| DVec2::new(point.x, point.y);
        let rate = |from: DVec3, to: DVec3| across(to - from) / (to.z - from.z);
        let rates = [rate(a, c), rate(a, b), rate(b, c)];
        let long = |z: f64| across(a) + rates[0] * (z - a.z);
        let short = |z: f64| match z {
            _ if z < b.z => across(a) + rates[1] * (z - a.z),
            _ if z > b.z => across(b) + rates[2] * (z - b.z),
            _ => across(b),
        };
        for row in first_row.max(first[1])..(last_row + 1).min(first[1] + side) {
            let middle = f64::from(row) + 0.5;
            let mut covered = [0.0; 2];
            if paint.winding != 0 && a.z <= middle && middle < c.z {
                let (long, short) = (long(middle).x, short(middle).x);
                covered = [min(long, short), max(long, short)];
            }
            let (near, far) = (max(f64::from(row), a.z), min(f64::from(row + 1), c.z));
            let ring = if first_row == last_row {
                [a, b, c, c, a].map(across)
            } else {
                let bend = if near < b.z && b.z < far {
                    across(b)
                } else {
                    short(near)
                };
                [short(near), long(near), long(far), short(far), bend]
            };
            self.fill_row(row, &ring, covered, paint);
        }
    }

    /// Takes the part of a triangle that is in one row. It has the middles of the `covered` cells.
    #[inline(always)]
    #[expect(
        clippy::range_plus_one,
        reason = "an inclusive range makes a slower loop"
    )]
    fn fill_row(&mut self, row: i32, ring: &[DVec2; 5], covered: [f64; 2], paint: Paint) {
        let (low, high) = (ring[1..].iter()).fold((ring[0], ring[0]), |(low, high), &it| {
            (low.min(it), high.max(it))
        });
        let Window { first, side } = self.window;
        let [first_cell, last_cell] = cells_between(low.x, high.x);
        let (start, end) = (first_cell.max(first[0]), last_cell.min(first[0] + side - 1));
        if start > end {
            return;
        }
        // One place at each end takes what is outside the window.
        let heights = &mut self.row[..(end - start + 3) as usize];
        if first_cell == last_cell || low.y == high.y {
            heights.fill([low.y, high.y]);
        } else {
            heights.fill([high.y, low.y]);
            let mut reach = |cell: i32, height: f64| {
                let [low, high] = &mut heights[(cell - start + 1) as usize];
                (*low, *high) = (min(height, *low), max(height, *high));
            };
            let [least, most] = [first_cell.max(start - 1), last_cell.min(end + 1)];
            let ring = ring.map(|it| (it, whole(it.x).max(least).min(most)));
            let mut before = ring[ring.len() - 1];
            for corner in ring {
                reach(corner.1, corner.0.y);
                let other = core::mem::replace(&mut before, corner);
                if other.1 == corner.1 {
                    continue;
                }
                let ((a, from), (b, to)) = if corner.1 < other.1 {
                    (corner, other)
                } else {
                    (other, corner)
                };
                let rate = (b.y - a.y) / (b.x - a.x);
                for cell in from + 1..to + 1 {
                    let height = a.y + rate * (f64::from(cell) - a.x);
                    reach(cell - 1, height);
                    reach(cell, height);
                }
            }
        }
        for cell in start..end + 1 {
            let [bottom, top] = self.row[(cell - start + 1) as usize].map(whole);
            let middle = f64::from(cell) + 0.5;
            let mark =
                |value: Option<u32>| value.map_or(0, |it| (top as Top) << 32 | Top::from(it));
            let span = Span {
                bottom,
                top,
                floor: mark(paint.floor),
                surface: mark(paint.surface),
                winding: paint.winding * i32::from(covered[0] <= middle && middle < covered[1]),
                next: END,
            };
            self.insert(((row - first[1]) * side + cell - first[0]) as usize, span);
        }
    }

    /// Adds a span to a column, as one with all that it touches.
    #[inline(always)]
    fn insert(&mut self, column: usize, mut new: Span) {
        let (mut below, mut at) = (END, self.heads[column]);
        while let Some(span) = self.pool.get(at as usize).filter(|it| it.top < new.bottom) {
            (below, at) = (at, span.next);
        }
        new.next = at;
        while let Some(span) = (self.pool.get(new.next as usize)).filter(|it| it.bottom <= new.top)
        {
            if new.next != at {
                self.free.push(new.next);
            }
            new = Span {
                bottom: new.bottom.min(span.bottom),
                top: new.top.max(span.top),
                floor: new.floor.max(span.floor),
                surface: new.surface.max(span.surface),
                winding: new.winding.wrapping_add(span.winding),
                next: span.next,
            };
        }
        if new.next != at {
            self.pool[at as usize] = new;
            return;
        }
        let index = if let Some(index) = self.free.pop() {
            self.pool[index as usize] = new;
            index
        } else {
            self.pool.push(new);
            self.pool.len() as u32 - 1
        };
        match self.pool.get_mut(below as usize) {
            Some(span) => span.next = index,
            None => self.heads[column] = index,
        }
    }
}

/// What a triangle gives to each of its spans.
#[derive(Clone, Copy)]
struct Paint {
    floor: Option<u32>,
    surface: Option<u32>,
    winding: i32,
}

/// The first and the last cell of a stretch.
#[inline]
fn cells_between(low: f64, high: f64) -> [i32; 2] {
    let first = whole(low + SLIVER);
    [first, whole(high - SLIVER).max(first)]
}

/// The whole number below a value that an `i32` can hold. For a whole number it is that, or one less.
///
/// The sum has no room for a fraction, so its low bits are the answer. A cast would cost several times
/// as much, since it saturates.
#[inline(always)]
fn whole(value: f64) -> i32 {
    const SHIFT: f64 = (3_u64 << 51) as f64;
    (value - 0.5 + SHIFT).to_bits() as i32
}
