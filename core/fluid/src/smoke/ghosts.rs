//! What an array holds just beyond the grid, so that kernels need no cases for its sides.

use sinew_math::Vec3;

use super::layout::{Layout, Runner};
use super::{SmokeSettings, Wall};

/// A ghost is `scale` times the value next to it, plus `offset`.
#[derive(Clone, Copy, Debug)]
struct Rule {
    scale: f32,
    offset: f32,
    /// Whether the value next to it is a face of the wall, and so is `offset` too.
    is_wall: bool,
}

/// The rules for one array, in the order of [`Side`](crate::Side).
#[derive(Clone, Copy, Debug)]
pub struct Ghosts {
    pub layout: Layout,
    pub extent: [usize; 3],
    rules: [Rule; 6],
}

impl Ghosts {
    /// For the faces across an axis, or else for cells. With `inflow`, open sides and walls that blow hold the air outside.
    pub fn new(
        settings: &SmokeSettings,
        layout: Layout,
        across: Option<usize>,
        inflow: bool,
    ) -> Self {
        let part = |velocity: Vec3| across.map_or(0.0, |axis| velocity[axis]);
        let rule = |side: usize| {
            let wall = settings.walls[side];
            let is_wall = wall != Wall::Open && across == Some(side / 2);
            let (scale, offset) = match wall.velocity() {
                velocity if is_wall => (0.0, velocity.map_or(0.0, part)),
                Some(velocity) if across.is_some() => (-1.0, 2.0 * part(velocity)),
                Some(_) if inflow && settings.blows_in(side) => (0.0, 0.0),
                None if wall == Wall::Open && inflow => (0.0, part(settings.wind)),
                _ => (1.0, 0.0),
            };
            Rule {
                scale,
                offset,
                is_wall,
            }
        };
        Self {
            layout,
            extent: layout.extent(across),
            rules: core::array::from_fn(rule),
        }
    }

    /// Has `task` write each layer of an array, and then sets the array's ghosts.
    pub fn after(
        &self,
        runner: &mut Runner<'_>,
        array: &mut [f32],
        task: impl Fn(usize, &mut [f32]) + Sync,
    ) {
        runner.layers((&self.layout, self.extent[2]), array, |z, layer| {
            task(z, layer);
            self.set_edges(layer);
        });
        let layer = self.layout.layer;
        self.set_runs(2, array, (layer, layer));
    }

    fn set_edges(&self, layer: &mut [f32]) {
        let (layout, [width, height, _]) = (&self.layout, self.extent);
        let rows = layer[layout.row_start(0) - 1..].chunks_exact_mut(layout.row);
        for row in rows.take(height) {
            for (rule, ghost, inner) in [(self.rules[0], 0, 1), (self.rules[1], width + 1, width)] {
                row[ghost] = row[inner] * rule.scale + rule.offset;
                if rule.is_wall {
                    row[inner] = rule.offset;
                }
            }
        }
        self.set_runs(1, &mut layer[7..], (layout.row, width + 2));
    }

    /// Sets the rows or the layers at both ends of an axis. `values` starts with the first ghosts.
    fn set_runs(&self, axis: usize, values: &mut [f32], (stride, length): (usize, usize)) {
        let (low_ghosts, rest) = values.split_at_mut(stride);
        self.rules[2 * axis].apply(&mut low_ghosts[..length], rest);
        let (last, high_ghosts) = rest[(self.extent[axis] - 1) * stride..].split_at_mut(stride);
        self.rules[2 * axis + 1].apply(&mut high_ghosts[..length], last);
    }
}

impl Rule {
    fn apply(self, ghosts: &mut [f32], inner: &mut [f32]) {
        for (ghost, inner) in ghosts.iter_mut().zip(&*inner) {
            *ghost = inner * self.scale + self.offset;
        }
        if self.is_wall {
            inner[..ghosts.len()].fill(self.offset);
        }
    }
}
