//! Turns a block's momentum into velocity, under gravity and between the walls.

use sinew_math::Vec3;
use sinew_math::simd::prelude::*;
use sinew_math::simd::{self, Wide3, f32x8, max, min};

use super::blocks::{Block, Node};
use super::tiles::{Row, Scattered, bits};
use super::{Boundary, MatterSettings};

/// A node with less mass is empty.
pub const LEAST_MASS: f32 = 1e-20;

#[inline(always)]
pub fn velocity(node: &Node) -> Vec3 {
    Vec3::new(node[0], node[1], node[2])
}

#[inline(always)]
pub fn set_velocity(node: &mut Node, velocity: Vec3) {
    node[..3].copy_from_slice(&velocity.to_array());
}

/// Asks for the rows that [`collect`] will read for one of the next blocks, and for the homes of a later one.
#[inline(always)]
pub fn expect<S: Simd>(simd: S, (rows, scattered): (&[Row], &[Scattered]), next: &[Block]) {
    if let Some(later) = next.get(5) {
        simd::prefetch(simd, &raw const later.homes, 1);
    }
    let Some(block) = next.get(1) else { return };
    for (octant, &home) in block.homes.iter().enumerate() {
        if let Some(home) = scattered.get(home as usize) {
            let (marks, start) = home.octant(octant);
            let bytes = marks.count_ones() as usize * size_of::<Row>();
            simd::prefetch(simd, rows.as_ptr().wrapping_add(start), bytes);
        }
    }
}

/// Adds up the tiles over a block into `totals`, which must be zero, and notes which nodes are live.
#[inline(always)]
pub fn collect<S: Simd>(
    simd: S,
    (rows, scattered): (&[Row], &[Scattered]),
    block: &mut Block,
    totals: &mut [Row; 16],
) {
    let mut all = 0;
    for (octant, &home) in block.homes.iter().enumerate() {
        let Some(home) = scattered.get(home as usize) else {
            continue;
        };
        let (marks, start) = home.octant(octant);
        for (mark, row) in bits(marks.into()).zip(&rows[start..]) {
            let sums = totals[mark % 16].0.as_flattened_mut().as_chunks_mut().0;
            for (sum, part) in sums.iter_mut().zip(row.0.as_flattened().as_chunks().0) {
                (f32x8::load_array_ref(simd, sum) + f32x8::load_array_ref(simd, part))
                    .store_array(sum);
            }
        }
        all |= marks;
    }
    block.live = (0..8).fold(0, |live, it| {
        live | u8::from(all >> (2 * it) & 3 != 0) << it
    });
}

/// Gives a block the velocities of its `totals`, plus `fall`, and clears those. With `walls`, it also
/// does what [`confine`] does.
#[inline(always)]
pub fn divide<S: Simd>(
    simd: S,
    totals: &mut [Row; 16],
    (fall, walls): (Vec3, Option<&Walls>),
    block: &mut Block,
) -> u64 {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let (totals, mut slowed): (&mut [[Node; 8]; 8], _) = (bytemuck::cast_mut(totals), 0);
    for eighth in bits(block.live.into()) {
        let [x, y, z, mass] = simd::gather(simd, totals[eighth % 8].each_ref());
        totals[eighth % 8] = [[0.0; 4]; 8];
        let is_full = mass.simd_gt(LEAST_MASS);
        let moved =
            Wide3::new(x, y, z) * (one / is_full.select(mass, one)) + Wide3::splat(simd, fall);
        let moved = Wide3::select(is_full, moved, Wide3::new(zero, zero, zero));
        let mut fields = [moved.x, moved.y, moved.z, mass];
        if let Some(walls) = walls {
            slowed += walls.hold(eighth, &mut fields);
        }
        store(simd, fields, eighth, block);
    }
    slowed
}

/// Stops the nodes that are on or beyond a wall from moving further into it, and holds all to the
/// highest speed. Gives how many were too fast.
#[inline(always)]
pub fn confine<S: Simd>(simd: S, walls: &Walls, block: &mut Block) -> u64 {
    let mut slowed = 0;
    for eighth in bits(block.live.into()) {
        let mut fields = simd::gather(simd, block.nodes.as_chunks().0[eighth].each_ref());
        slowed += walls.hold(eighth, &mut fields);
        store(simd, fields, eighth, block);
    }
    slowed
}

#[inline(always)]
fn store<S: Simd>(simd: S, fields: [f32x8<S>; 4], eighth: usize, block: &mut Block) {
    let nodes = &mut block.nodes.as_chunks_mut::<8>().0[eighth % 8];
    for (node, value) in nodes.iter_mut().zip(simd::scatter(simd, fields)) {
        value.store_array(node);
    }
}

/// The walls, as one block meets them.
pub struct Walls {
    /// For each side that it reaches: its friction, and how far it is from the block's first node.
    sides: [Option<(f32, f32)>; 6],
    max_speed: f32,
}

impl Walls {
    #[inline(always)]
    pub fn new(settings: &MatterSettings, block: &Block) -> Self {
        let mut sides = [None; 6];
        for (side, boundary) in settings.boundaries.iter().enumerate() {
            let at = (side % 2) as f32 * settings.cells[side / 2] as f32 - block.corner[side / 2];
            let is_near = if side % 2 == 0 { at >= 0.0 } else { at <= 3.0 };
            if let (&Boundary::Wall { friction }, true) = (boundary, is_near) {
                sides[side] = Some((friction, at));
            }
        }
        Self {
            sides,
            max_speed: settings.max_speed,
        }
    }

    #[inline(always)]
    fn hold<S: Simd>(&self, eighth: usize, fields: &mut [f32x8<S>; 4]) -> u64 {
        let simd = fields[0].simd;
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let [x, y, z, _] = fields;
        let across = f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 0.0, 1.0, 2.0, 3.0]);
        let up = f32x8::load_array(simd, [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]);
        self.stop(0, across, [x, y, z]);
        self.stop(1, up + (eighth % 2 * 2) as f32, [y, z, x]);
        self.stop(2, one * (eighth / 2) as f32, [z, x, y]);
        let most = zero + self.max_speed;
        let is_over = x.abs().simd_gt(most) | y.abs().simd_gt(most) | z.abs().simd_gt(most);
        if !is_over.any_true() {
            return 0;
        }
        for speed in [x, y, z] {
            *speed = min(max(*speed, -most), most);
        }
        is_over.to_bitmask().count_ones().into()
    }

    /// Coulomb's law at the two walls across an axis.
    #[inline(always)]
    fn stop<S: Simd>(
        &self,
        axis: usize,
        place: f32x8<S>,
        [normal, first, second]: [&mut f32x8<S>; 3],
    ) {
        let (zero, one) = (f32x8::splat(place.simd, 0.0), f32x8::splat(place.simd, 1.0));
        for end in 0..2 {
            let Some((friction, at)) = self.sides[2 * axis + end] else {
                continue;
            };
            let is_hit = if end == 0 {
                place.simd_le(at) & normal.simd_lt(0.0)
            } else {
                place.simd_ge(at) & normal.simd_gt(0.0)
            };
            if friction > 0.0 {
                let slip = (*first * *first + *second * *second + 1e-30).sqrt();
                let kept = is_hit.select(max(one - normal.abs() * friction / slip, zero), one);
                (*first, *second) = (*first * kept, *second * kept);
            }
            *normal = is_hit.select(zero, *normal);
        }
    }
}
