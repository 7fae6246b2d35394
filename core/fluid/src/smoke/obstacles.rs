//! Which cells are solid, and what that does to their faces. A cell is solid if its centre is in one.

use alloc::vec::Vec;
use core::ops::Range;

use sinew_math::{Aabb, Vec3, clamp, max, min};
use sinew_state::StateHasher;

use super::layout::{Array, Layout, Runner};
use super::pockets::Pockets;
use super::pressure::Solver;
use super::{SmokeSettings, State};
use crate::shape::{Placed, length};
use crate::{MAX_SPEED, Shape, Solid};

#[derive(Debug)]
struct Obstacle {
    solid: Solid,
    placed: Placed,
    /// Its cells, and the faces round them.
    span: [Range<usize>; 3],
}

#[derive(Debug)]
pub struct Obstacles {
    list: Vec<Obstacle>,
    /// For each cell, 0, or one more than the index of the first solid that it is in.
    owners: Array,
    /// 1 in a cell of air, and 0 in a solid one.
    pub air: Array,
    /// A hash of all that the arrays and the solver's faces follow from.
    key: Option<u64>,
    pockets: Pockets,
    has_pockets: bool,
}

impl Obstacles {
    pub fn new(layout: Layout) -> Self {
        Self {
            list: Vec::new(),
            owners: layout.array(),
            air: layout.array(),
            key: None,
            pockets: Pockets::default(),
            has_pockets: false,
        }
    }

    /// Brings the cells and the solver up to date, if a solid or a wall has changed.
    pub fn update(&mut self, runner: &mut Runner<'_>, state: &State, solver: &mut Solver) {
        let (settings, layout, mut hasher) = (&state.settings, &state.layout, StateHasher::new());
        let (cell, open) = (settings.cell_size, settings.open_sides());
        hasher.write_serialized(&(cell, open));
        self.list.clear();
        for (_, shape, &solid) in state.solids.iter() {
            let placed = Placed::new(shape, &solid.pose, settings.origin);
            let span = placed.span(cell, layout.cells.map(|it| it + 1));
            if !span.iter().any(Range::is_empty) {
                hasher.write_serialized(&(shape.digest(), placed.center, solid.pose.rotation));
                self.list.push(Obstacle {
                    solid,
                    placed,
                    span,
                });
            }
        }
        if self.key.replace(hasher.finish()) == Some(hasher.finish()) {
            return;
        }
        self.has_pockets = false;
        let both = (&mut self.owners[..], &mut self.air[..]);
        runner.layer_pairs(layout, both, |z, owners, air| {
            owners.fill(0.0);
            for (index, obstacle) in self.list.iter().enumerate().rev() {
                obstacle.mark((layout, cell), z, (index + 1) as f32, owners);
            }
            for start in (0..layout.cells[1]).map(|y| layout.row_start(y)) {
                for (air, &owner) in air[start..][..layout.cells[0]]
                    .iter_mut()
                    .zip(&owners[start..])
                {
                    *air = f32::from(owner == 0.0);
                }
            }
        });
        for (axis, faces) in solver.finest.faces.iter_mut().enumerate() {
            runner.layers((layout, layout.extent(Some(axis))[2]), faces, |z, layer| {
                weigh((layout, open), &self.air, (axis, z), layer);
            });
        }
        solver.finest.sum_faces(runner);
        let mut fine = &solver.finest;
        for coarse in &mut solver.coarser {
            coarse.coarsen(runner, fine);
            fine = coarse;
        }
    }

    /// The pockets, if something moves that could squeeze one.
    pub fn pockets(&mut self, state: &State, solver: &Solver) -> Option<&mut Pockets> {
        let walls = &state.settings.walls;
        let blows = |side: usize| walls[side].velocity().is_some_and(|it| it[side / 2] != 0.0);
        if !(0..6).any(blows) && !self.list.iter().any(|it| it.solid.moves()) {
            return None;
        }
        if !core::mem::replace(&mut self.has_pockets, true) {
            let open = state.settings.open_sides();
            (self.pockets).find(&state.layout, &solver.finest.diagonal, open);
        }
        Some(&mut self.pockets)
    }

    /// Gives the faces of solid cells in one layer their solid's velocity.
    pub fn impose(
        &self,
        (layout, cell): (&Layout, f32),
        (axis, z): (usize, usize),
        layer: &mut [f32],
    ) {
        let (stride, owners) = (layout.strides()[axis], &self.owners[..]);
        for (index, obstacle) in self.list.iter().enumerate().rev() {
            let ([xs, ys, zs], owner) = (&obstacle.span, (index + 1) as f32);
            for y in ys.clone().filter(|_| zs.contains(&z)) {
                for x in xs.clone() {
                    let at = layout.index([x, y, z]);
                    if owners[at] == owner || owners[at - stride] == owner {
                        let arm = place([x, y, z], Some(axis)) * cell - obstacle.placed.center;
                        let velocity = obstacle.solid.velocity_at(arm)[axis];
                        layer[layout.row_start(y) + x] = clamp(velocity, -MAX_SPEED, MAX_SPEED);
                    }
                }
            }
        }
    }
}

/// How fast any part of a solid can go along an axis of the grid, or zero if it cannot get there in time.
pub fn speed((shape, solid): (&Shape, &Solid), settings: &SmokeSettings, seconds: f32) -> f32 {
    let center = solid.pose.relative_to(settings.origin).translation;
    let grid = Aabb::new(-center, settings.size() - center);
    let spin = |arms: [Vec3; 8]| {
        let speeds = arms.map(|arm| length(solid.angular_velocity.cross(arm)));
        speeds.into_iter().fold(0.0, max)
    };
    let ahead = solid.velocity.abs().max_element();
    let Some(bounds) = shape.bounds() else {
        return ahead + spin(grid.corners());
    };
    let arms = bounds.corners().map(|it| solid.pose.rotation * it);
    let reach = arms.map(length).into_iter().fold(0.0, max) + ahead * seconds;
    if !grid.overlaps(&Aabb::from_center(Vec3::ZERO, Vec3::splat(reach))) {
        return 0.0;
    }
    ahead + min(spin(arms), spin(grid.corners()))
}

/// Where a face across an axis is, or else a cell's centre, in cells from the origin.
#[inline(always)]
pub fn place(index: [usize; 3], across: Option<usize>) -> Vec3 {
    let along = |axis: usize| index[axis] as f32 + if across == Some(axis) { 0.0 } else { 0.5 };
    Vec3::new(along(0), along(1), along(2))
}

impl Obstacle {
    fn mark(&self, (layout, cell): (&Layout, f32), z: usize, owner: f32, owners: &mut [f32]) {
        let [xs, ys, zs] = &self.span;
        for y in (ys.start..ys.end.min(layout.cells[1])).filter(|_| zs.contains(&z)) {
            let (mut x, end) = (xs.start, xs.end.min(layout.cells[0]));
            while x < end {
                let (inside, stride) = self.placed.stride(place([x, y, z], None) * cell, cell);
                let next = end.min(x + stride);
                if inside {
                    owners[layout.row_start(y)..][x..next].fill(owner);
                }
                x = next;
            }
        }
    }
}

/// A face weighs 1 between two cells of air. At an open side, the pressure is zero half as far away.
fn weigh(
    (layout, open): (&Layout, [bool; 6]),
    air: &[f32],
    (axis, z): (usize, usize),
    layer: &mut [f32],
) {
    let (extent, stride) = (layout.extent(Some(axis)), layout.strides()[axis]);
    let ends = [2 * axis, 2 * axis + 1].map(|side| 2.0 * f32::from(open[side]));
    for y in 0..extent[1] {
        let start = layout.index([0, y, z]);
        let (low, high) = (&air[start - stride..], &air[start..]);
        let faces = &mut layer[layout.row_start(y)..][..extent[0]];
        let along = [1, y, z][axis];
        let is_inner = axis == 0 || (along != 0 && along != layout.cells[axis]);
        for (face, (low, high)) in faces.iter_mut().zip(low.iter().zip(high)) {
            *face = if is_inner {
                low * high
            } else {
                (low + high) * ends[usize::from(along != 0)]
            };
        }
        if axis == 0 {
            let last = layout.cells[0];
            (faces[0], faces[last]) = (high[0] * ends[0], low[last] * ends[1]);
        }
    }
}
