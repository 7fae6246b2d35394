//! Carries momentum from particles to nodes and back: the moving least squares method of Hu and
//! others (2018), with quadratic B-splines.
//!
//! What a particle does alone is done for eight at once. Its 27 nodes are visited with two nodes'
//! four numbers to a register: neighbours when it scatters, and one of its own and one of another
//! particle's when it gathers.

use sinew_math::Vec3;
use sinew_math::simd::fearless_simd::i32x8;
use sinew_math::simd::prelude::*;
use sinew_math::simd::{self, Lanes, Wide3, f32x4, f32x8};

use super::material::Law;
use super::particle::Pack;
use super::stress;
use super::tiles::{Marks, Tile, mark};

/// From a particle's first node to just past its last, in a tile.
const REACH: usize = 2 * (64 + 8 + 1) + 1;

/// Where eight particles stand among the nodes of their tile.
struct Stencil<S: Simd> {
    /// The index of each one's first node.
    first: i32x8<S>,
    /// From that node, in cells.
    offset: Wide3<S>,
    /// Along each axis, for each of the three nodes.
    weights: [[f32x8<S>; 3]; 3],
}

impl<S: Simd> Stencil<S> {
    #[inline(always)]
    fn new(simd: S, place: Wide3<S>) -> Self {
        #[inline(always)]
        fn along<S: Simd>(simd: S, place: f32x8<S>) -> (i32x8<S>, f32x8<S>, [f32x8<S>; 3]) {
            let first: i32x8<S> = (place - 0.5).to_int();
            let offset = place - first.to_float::<f32x8<S>>();
            let (low, middle, high) = (offset - 1.5, offset - 1.0, offset - 0.5);
            let middle = f32x8::splat(simd, 0.75) - middle * middle;
            (first, offset, [low * low * 0.5, middle, high * high * 0.5])
        }
        let (x, y, z) = (
            along(simd, place.x),
            along(simd, place.y),
            along(simd, place.z),
        );
        Self {
            first: x.0 + (y.0 << 3) + (z.0 << 6),
            offset: Wide3::new(x.1, y.1, z.1),
            weights: [x.2, y.2, z.2],
        }
    }

    #[inline(always)]
    fn start(&self, lane: usize) -> usize {
        (self.first[lane] as usize).min(512 - REACH)
    }
}

/// The lengths of a sub-step and of a cell.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub seconds: f32,
    pub cell: f32,
    /// The cells that are crossed at a metre a second.
    travel: f32,
    /// The inverse of the spread of a particle's nodes, times a cell.
    spread: f32,
}

impl Scale {
    pub fn new(seconds: f32, cell: f32) -> Self {
        Self {
            seconds,
            cell,
            travel: seconds / cell,
            spread: 4.0 / cell,
        }
    }
}

/// Adds a pack's mass, its momentum and the impulse of its stress to its tile, and marks those rows.
#[inline(always)]
pub fn scatter<S: Simd, const SOLID: bool>(
    simd: S,
    pack: &Pack,
    law: &Law,
    scale: Scale,
    (tile, marks): (&mut Tile, &mut Marks),
) {
    pack.expect_next(simd, SOLID);
    let stencil = Stencil::new(simd, pack.place.load(simd));
    let gradient = load_gradient(simd, pack);
    let stress = if SOLID {
        stress::load(simd, &pack.stress)
    } else {
        stress::of_liquid(law, pack.swelling.load(simd), gradient)
    };
    let [xx, yy, zz, xy, yz, zx] = stress;
    // A particle fills an eighth of a cell, and the inverse of its nodes' spread is 4 over a cell squared.
    let mass = law.material.density * 0.125;
    let carried = f32x8::splat(simd, mass * scale.cell);
    let pushed = f32x8::splat(simd, 0.5 * scale.travel);
    let along_x = gradient[0] * carried - Wide3::new(xx, xy, zx) * pushed;
    let along_y = gradient[1] * carried - Wide3::new(xy, yy, yz) * pushed;
    let along_z = gradient[2] * carried - Wide3::new(zx, yz, zz) * pushed;
    let (mass, zero, offset) = (
        f32x8::splat(simd, mass),
        f32x8::splat(simd, 0.0),
        stencil.offset,
    );
    let at_first = pack.velocity.load(simd) * mass
        - (along_x * offset.x + along_y * offset.y + along_z * offset.z);

    // Two nodes go to a register. The pairs are fixed, so that each load finds one earlier store whole.
    let is_odd = (stencil.first & 1).simd_eq(1);
    let [low, middle, high] = stencil.weights[0];
    let at_first = Wide3::select(is_odd, at_first - along_x, at_first);
    let mut weights = [Lanes::default(); 13];
    weights[9].store(is_odd.select(zero, low));
    weights[10].store(is_odd.select(low, middle));
    weights[11].store(is_odd.select(middle, high));
    weights[12].store(is_odd.select(high, zero));
    for (row, weight) in weights.iter_mut().enumerate().take(9) {
        weight.store(stencil.weights[2][row / 3] * stencil.weights[1][row % 3]);
    }
    let first = records(at_first, mass);
    let second = records(at_first + along_x, mass);
    let along_x = records(along_x + along_x, zero);
    let (along_y, along_z) = (records(along_y, zero), records(along_z, zero));

    let pairs = tile.nodes.as_flattened_mut().as_chunks_mut().0;
    for lane in 0..(pack.count as usize).min(8) {
        let start = stencil.start(lane);
        mark(marks, start);
        let pairs = &mut pairs[start / 2..][..=REACH / 2];
        let record = lane % 4 * 2 + lane / 4;
        let left = first[record].combine(second[record]);
        let right = left + f32x8::block_splat(along_x[record]);
        for (half, value) in [left, right].into_iter().enumerate() {
            let share = halves(
                simd,
                weights[9 + 2 * half].0[lane],
                weights[10 + 2 * half].0[lane],
            );
            let step_y = f32x8::block_splat(along_y[record]) * share;
            let step_z = f32x8::block_splat(along_z[record]) * share;
            let mut layer = value * share;
            for z in 0..3 {
                let mut row = layer;
                for y in 0..3 {
                    let pair = &mut pairs[32 * z + 4 * y + half];
                    (f32x8::load_array_ref(simd, pair) + row * weights[3 * z + y].0[lane])
                        .store_array(pair);
                    row += step_y;
                }
                layer += step_z;
            }
        }
    }
}

/// Each lane as a node, in the order in which the registers hold them: 0, 4, 1, 5 and so on.
#[inline(always)]
fn records<S: Simd>(vector: Wide3<S>, mass: f32x8<S>) -> [f32x4<S>; 8] {
    let [a, b, c, d, e, f, g, h] = simd::scatter(mass.simd, [vector.x, vector.y, vector.z, mass]);
    [a, e, b, f, c, g, d, h]
}

#[inline(always)]
fn halves<S: Simd>(simd: S, low: f32, high: f32) -> f32x8<S> {
    f32x4::splat(simd, low).combine(f32x4::splat(simd, high))
}

#[inline(always)]
fn load_gradient<S: Simd>(simd: S, pack: &Pack) -> [Wide3<S>; 3] {
    let [x, y, z] = &pack.gradient;
    [x.load(simd), y.load(simd), z.load(simd)]
}

/// The weighted sum of three values, and their sum with the weights times 0, 1 and 2.
#[inline(always)]
fn reduce<S: Simd>(values: [f32x8<S>; 3], weights: [f32x8<S>; 3]) -> [f32x8<S>; 2] {
    let last = values[2] * weights[2];
    let rest = values[1] * weights[1] + last;
    [values[0] * weights[0] + rest, rest + last]
}

/// The weighted sum of a particle's nodes, and their moments along X, Y and Z about the first.
/// The low half of each is for the particle in `lane`, and the high half for the one four lanes on.
#[inline(always)]
fn moments<S: Simd>(simd: S, lane: usize, tile: &Tile, stencil: &Stencil<S>) -> [f32x8<S>; 4] {
    let low = &tile.nodes[stencil.start(lane)..][..REACH];
    let high = &tile.nodes[stencil.start(lane + 4)..][..REACH];
    let zeros = [f32x8::splat(simd, 0.0); 3];
    let mut weights = [zeros; 3];
    for (pair, all) in (weights.as_flattened_mut().iter_mut()).zip(stencil.weights.as_flattened()) {
        *pair = halves(simd, all[lane], all[lane + 4]);
    }
    let (mut layers, mut layers_x, mut layers_y) = (zeros, zeros, zeros);
    for z in 0..3 {
        let (mut rows, mut rows_x) = (zeros, zeros);
        for y in 0..3 {
            let mut row = zeros;
            for (node, value) in (64 * z + 8 * y..).zip(&mut row) {
                *value = f32x4::load_array_ref(simd, &low[node])
                    .combine(f32x4::load_array_ref(simd, &high[node]));
            }
            [rows[y], rows_x[y]] = reduce(row, weights[0]);
        }
        [layers[z], layers_y[z]] = reduce(rows, weights[1]);
        layers_x[z] = reduce(rows_x, weights[1])[0];
    }
    let [sum, along_z] = reduce(layers, weights[2]);
    let (along_x, along_y) = (reduce(layers_x, weights[2]), reduce(layers_y, weights[2]));
    [sum, along_x[0], along_y[0], along_z]
}

/// What the next sub-step must know of the particles. It does not depend on their order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Survey {
    /// The highest sum of a particle's speed along an axis and the speed of a signal in it.
    pub pace: f32,
    /// Whether one has left its tile.
    pub strayed: bool,
}

/// Gives a pack the velocities of its tile, and moves and deforms it. `room` is between the walls,
/// and `densest` is the highest density of any particle near it.
#[inline(always)]
pub fn gather<S: Simd, const SOLID: bool>(
    simd: S,
    tile: &Tile,
    (law, scale, room, densest): (&Law, Scale, [Vec3; 2], f32),
    pack: &mut Pack,
    survey: &mut Survey,
) {
    #[inline(always)]
    fn transpose<S: Simd>(pairs: &[[f32x8<S>; 4]; 4], moment: usize) -> (Wide3<S>, f32x8<S>) {
        let mut records = [[0.0; 4]; 8];
        for (lane, pair) in pairs.iter().enumerate() {
            let (low, high) = pair[moment].split();
            (records[lane], records[lane + 4]) = (low.to_array(), high.to_array());
        }
        let [x, y, z, mass] = simd::gather(pairs[0][0].simd, records.each_ref());
        (Wide3::new(x, y, z), mass)
    }
    pack.expect_next(simd, SOLID);
    let place = pack.place.load(simd);
    let stencil = Stencil::new(simd, place);
    let mut sums = [[f32x8::splat(simd, 0.0); 4]; 4];
    for (lane, sums) in sums.iter_mut().enumerate().take(pack.count as usize) {
        *sums = moments(simd, lane, tile, &stencil);
    }
    let (velocity, density) = transpose(&sums, 0);
    let (spread, offset) = (f32x8::splat(simd, scale.spread), stencil.offset);
    let gradient = [
        (transpose(&sums, 1).0 - velocity * offset.x) * spread,
        (transpose(&sums, 2).0 - velocity * offset.y) * spread,
        (transpose(&sums, 3).0 - velocity * offset.z) * spread,
    ];

    let moved = place + velocity * f32x8::splat(simd, scale.travel);
    let (low, high) = (room[0] - pack.corner, room[1] - pack.corner);
    let mut within = f32x8::splat(simd, 1.0);
    let place = Wide3::new(
        keep_between(moved.x, [low.x, high.x], &mut within),
        keep_between(moved.y, [low.y, high.y], &mut within),
        keep_between(moved.z, [low.z, high.z], &mut within),
    );
    pack.place.store(place);
    pack.velocity.store(velocity);
    for (lanes, column) in pack.gradient.iter_mut().zip(gradient) {
        lanes.store(column);
    }
    stress::deform::<S, SOLID>(
        simd,
        pack,
        law,
        (gradient, scale.seconds),
        (density, within, densest),
    );

    let speed = widest(velocity).reduce_max();
    survey.pace = sinew_math::max(survey.pace, speed + law.signal);
    let from_middle = place - Wide3::splat(simd, Vec3::splat(3.5));
    survey.strayed |= widest(from_middle).simd_ge(2.999).any_true();
}

/// Keeps places between two walls, and scales `within` by the share of their neighbourhood that is too.
#[inline(always)]
#[expect(
    clippy::disallowed_methods,
    reason = "no zero is negative, and there is no NaN"
)]
fn keep_between<S: Simd>(
    place: f32x8<S>,
    [low, high]: [f32; 2],
    within: &mut f32x8<S>,
) -> f32x8<S> {
    const NEAR: f32 = 1.6;
    let place = place.max(low).min(high);
    let first = (f32x8::splat(place.simd, low + NEAR) - place).max(0.0);
    let second = (place - (high - NEAR)).max(0.0);
    *within *= (first * first + second * second) * (-0.5 / (NEAR * NEAR)) + 1.0;
    place
}

#[inline(always)]
#[expect(
    clippy::disallowed_methods,
    reason = "no zero is negative, and there is no NaN"
)]
fn widest<S: Simd>(vector: Wide3<S>) -> f32x8<S> {
    vector.x.abs().max(vector.y.abs()).max(vector.z.abs())
}
