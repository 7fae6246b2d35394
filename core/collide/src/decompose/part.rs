//! Some of a mesh's voxels, and the empty space inside their hull.

use alloc::vec::Vec;
use core::array::from_fn;

use sinew_math::Vec3;

use super::grid::{Grid, Voxel, beside};
use crate::shape::quickhull;

/// A hull's corners are in quarters of a voxel, so that one layer of voxels can have a thickness.
const QUARTERS: i32 = 4;
/// How many cuts are tried along each axis, before the best is refined.
const TRIES: i32 = 6;

#[derive(Debug, Default)]
pub(super) struct Part {
    pub voxels: Vec<Voxel>,
    /// How many other voxels are inside its hull. Those of other parts count, so that hulls do not
    /// overlap much.
    pub waste: u32,
    /// Voxels whose hull is the part's.
    corners: Vec<Voxel>,
}

/// A voxel that could be a corner of a hull, once a cut has taken away its neighbours.
struct Candidate {
    voxel: Voxel,
    /// Whether it is midway between two others, so that it is no corner as things are.
    is_between: bool,
    /// The same, within its layer across each axis.
    is_between_in_layer: [bool; 3],
}

impl Part {
    pub fn new(grid: &Grid, voxels: Vec<Voxel>) -> Self {
        let outer = candidates(grid, &voxels).filter(|candidate| !candidate.is_between);
        let (held, corners) = measure(&outer.map(|candidate| candidate.voxel).collect::<Vec<_>>());
        Self {
            waste: held.saturating_sub(voxels.len() as u32),
            voxels,
            corners,
        }
    }

    /// From two to `most` pieces. It has more than one voxel.
    pub fn split(self, grid: &Grid, most: usize) -> Vec<Self> {
        let mut pieces = islands(grid, &self.voxels);
        if !(2..=most).contains(&pieces.len()) {
            let (axis, wall) = self.best_cut(grid);
            let (below, above) = self.voxels.iter().partition(|voxel| voxel[axis] < wall);
            pieces = alloc::vec![below, above];
        }
        pieces
            .into_iter()
            .map(|voxels| Self::new(grid, voxels))
            .collect()
    }

    /// An axis, and the first layer on the far side of the cut.
    fn best_cut(&self, grid: &Grid) -> (usize, i32) {
        let may_matter = |candidate: &Candidate| {
            !candidate.is_between || candidate.is_between_in_layer.contains(&false)
        };
        let candidates: Vec<_> = candidates(grid, &self.voxels).filter(may_matter).collect();
        let [low, high] = bounds(&self.corners);
        let mut layers = high.map(|last| alloc::vec![0; last as usize + 1]);
        for voxel in &self.voxels {
            (0..3).for_each(|axis| layers[axis][voxel[axis] as usize] += 1);
        }
        let cost = |axis: usize, wall: i32| {
            let [below, above] = [(low[axis], wall - 1, wall - 1), (wall, high[axis], wall)].map(
                |(from, to, layer)| {
                    let corners =
                        candidates
                            .iter()
                            .filter(|candidate| match candidate.voxel[axis] {
                                place if place == layer => !candidate.is_between_in_layer[axis],
                                place => (from..=to).contains(&place) && !candidate.is_between,
                            });
                    let own: u32 = layers[axis][from as usize..=to as usize].iter().sum();
                    measure(&corners.map(|candidate| candidate.voxel).collect::<Vec<_>>())
                        .0
                        .saturating_sub(own)
                },
            );
            // No one cut empties a ring or a cup. Halving the empty space prepares for the next, so
            // it counts for a little, and more across a long side.
            let (length, longest) = (
                high[axis] - low[axis],
                (0..3).fold(0, |most, axis| most.max(high[axis] - low[axis])),
            );
            let uneven = u64::from(below.max(above))
                + u64::from(below + above) * (longest - length) as u64 / longest as u64 / 2;
            (4 * u64::from(below + above) + uneven, axis, wall)
        };
        let best_along = |axis: usize| {
            let walls = low[axis] + 1..=high[axis];
            let mut step = ((high[axis] - low[axis]) / TRIES).max(1);
            let mut best = walls
                .clone()
                .skip(step as usize / 2)
                .step_by(step as usize)
                .map(|wall| cost(axis, wall))
                .min()?;
            while step > 1 {
                step = (step + 1) / 2;
                let near = [best.2 - step, best.2 + step]
                    .into_iter()
                    .filter(|wall| walls.contains(wall));
                best = near.map(|wall| cost(axis, wall)).fold(best, Ord::min);
            }
            Some(best)
        };
        (0..3)
            .filter_map(best_along)
            .min()
            .map_or((0, 0), |(_, axis, wall)| (axis, wall))
    }

    /// How many voxels lie between the boxes round two parts.
    pub fn gap_to(&self, other: &Self) -> i32 {
        let ([low, high], [other_low, other_high]) =
            (bounds(&self.corners), bounds(&other.corners));
        (0..3)
            .map(|axis| (low[axis] - other_high[axis]).max(other_low[axis] - high[axis]) - 1)
            .fold(0, i32::max)
    }

    pub fn waste_with(&self, other: &Self) -> u32 {
        let (held, _) = measure(&[&self.corners[..], &other.corners].concat());
        held.saturating_sub((self.voxels.len() + other.voxels.len()) as u32)
    }

    pub fn absorb(&mut self, other: Self) {
        self.waste = self.waste_with(&other);
        (_, self.corners) = measure(&[&self.corners[..], &other.corners].concat());
        self.voxels.extend(other.voxels);
    }

    /// The voxels that can shape its hull: those with some surface, or beside another part.
    pub fn skin(&self, grid: &Grid) -> impl Iterator<Item = Voxel> {
        let marks = grid.mark(&self.voxels);
        let voxels = self.voxels.iter().copied();
        voxels.filter(move |&voxel| {
            grid.is_surface(voxel) || beside(voxel).any(|next| !marks[grid.index(next)])
        })
    }
}

fn bounds(voxels: &[Voxel]) -> [Voxel; 2] {
    voxels
        .iter()
        .fold([[i32::MAX; 3], [i32::MIN; 3]], |[low, high], voxel| {
            [
                from_fn(|axis| low[axis].min(voxel[axis])),
                from_fn(|axis| high[axis].max(voxel[axis])),
            ]
        })
}

fn candidates(grid: &Grid, voxels: &[Voxel]) -> impl Iterator<Item = Candidate> {
    let marks = grid.mark(voxels);
    voxels.iter().map(move |&voxel| {
        let mut candidate = Candidate {
            voxel,
            is_between: false,
            is_between_in_layer: [false; 3],
        };
        // One of each pair of opposite neighbours.
        for step in (0..13).map(|index| [index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1]) {
            if [1, -1]
                .iter()
                .all(|way| marks[grid.index(from_fn(|axis| voxel[axis] + way * step[axis]))])
            {
                candidate.is_between = true;
                for (is_between, step) in candidate.is_between_in_layer.iter_mut().zip(step) {
                    *is_between |= step == 0;
                }
            }
        }
        candidate
    })
}

/// The groups of voxels that are joined by faces.
fn islands(grid: &Grid, voxels: &[Voxel]) -> Vec<Vec<Voxel>> {
    let (mut left, mut islands) = (grid.mark(voxels), Vec::new());
    let mut take = |voxel: &Voxel| core::mem::take(&mut left[grid.index(*voxel)]);
    for seed in voxels {
        let (mut island, mut done): (Vec<_>, _) =
            (take(seed).then_some(*seed).into_iter().collect(), 0);
        while let Some(&voxel) = island.get(done) {
            island.extend(beside(voxel).filter(&mut take));
            done += 1;
        }
        if done > 0 {
            islands.push(island);
        }
    }
    islands
}

/// How many voxels have their middles in the hull of some voxels, and that hull's corners.
fn measure(voxels: &[Voxel]) -> (u32, Vec<Voxel>) {
    let hull = |offsets: &[Voxel]| {
        let spread = |voxel: Voxel| {
            offsets
                .iter()
                .map(move |offset| from_fn(|axis| voxel[axis] * QUARTERS + offset[axis]))
        };
        let points: Vec<Voxel> = voxels.iter().copied().flat_map(spread).collect();
        let floats: Vec<_> = points
            .iter()
            .map(|point| Vec3::from(point.map(|part| part as f32)))
            .collect();
        let (facets, _) = quickhull(&floats, usize::MAX)?;
        Some(
            facets
                .iter()
                .map(|facet| facet.corners.map(|corner| points[corner as usize]))
                .collect::<Vec<_>>(),
        )
    };
    let Some(triangles) =
        hull(&[[0; 3]]).or_else(|| hull(&[[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]))
    else {
        return (0, Vec::new());
    };

    let [low, high] = bounds(voxels);
    let depth = high[2] - low[2] + 1;
    let mut columns = alloc::vec![[1, 0]; ((high[0] - low[0] + 1) * depth) as usize];
    for corners in &triangles {
        for_each_column(corners, |[x, z], is_top, y| {
            columns[((x - low[0]) * depth + z - low[2]) as usize][usize::from(is_top)] =
                y.clamp(low[1] - 1, high[1] + 1);
        });
    }
    let held = columns
        .iter()
        .map(|[bottom, top]| (top - bottom + 1).max(0) as u32);

    let mut corners: Vec<_> = triangles
        .as_flattened()
        .iter()
        .map(|point| point.map(|part| (part + QUARTERS / 2) / QUARTERS))
        .collect();
    corners.sort_unstable();
    corners.dedup();
    (held.sum(), corners)
}

/// Shows `visit` each column whose middle a hull's triangle covers, whether the triangle looks up,
/// and the last voxel that is inside it.
fn for_each_column(corners @ [a, b, c]: &[Voxel; 3], mut visit: impl FnMut([i32; 2], bool, i32)) {
    let area = |from: &Voxel, to: &Voxel, x: i32, z: i32| {
        (to[2] - from[2]) * (x - from[0]) - (to[0] - from[0]) * (z - from[2])
    };
    let whole = area(a, b, c[0], c[2]);
    if whole == 0 {
        return;
    }
    let [low, high] = bounds(corners);
    let span = |axis: usize| (low[axis] + QUARTERS - 1) / QUARTERS..=high[axis] / QUARTERS;
    for x in span(0) {
        for z in span(2) {
            let weights = [(b, c), (c, a), (a, b)]
                .map(|(from, to)| area(from, to, x * QUARTERS, z * QUARTERS) * whole.signum());
            if weights.iter().all(|&weight| weight >= 0) {
                let (height, unit) = (
                    weights[0] * a[1] + weights[1] * b[1] + weights[2] * c[1],
                    whole.abs() * QUARTERS,
                );
                visit(
                    [x, z],
                    whole > 0,
                    if whole > 0 {
                        height / unit
                    } else {
                        (height + unit - 1) / unit
                    },
                );
            }
        }
    }
}
