//! Carries an array along the flow.
//!
//! Eight neighbours nearly always come from eight neighbours. So a sample needs no gather: it loads
//! whole rows, once for each different whole number of cells that its lanes have come.

use sinew_math::dispatch;
use sinew_math::simd::fearless_simd::i32x8;
use sinew_math::simd::prelude::*;
use sinew_math::simd::{f32x8, max, min};

use super::ghosts::Ghosts;
use super::layout::{Array, Layout, Run, Runner};
use super::{Advection, SmokeSettings};

/// Anything smaller becomes zero, so that fading smoke never turns into slow, subnormal numbers.
const FAINTEST: f32 = 1e-15;

/// A sub-step's flow.
#[derive(Clone, Copy, Debug)]
pub struct Flow<'a> {
    pub settings: &'a SmokeSettings,
    pub layout: Layout,
    pub velocity: &'a [Array; 3],
    pub seconds: f32,
    /// 1 in the cells that are not solid.
    pub air: &'a [f32],
}

/// An array that is carried.
#[derive(Clone, Copy, Debug)]
pub struct Cargo<'a> {
    pub values: &'a [f32],
    /// The axis across which its faces lie, unless it is a scalar field.
    pub across: Option<usize>,
    /// Whether some values may be [`SOLID`].
    pub has_solids: bool,
    /// The share of a scalar that does not fade.
    pub kept: f32,
}

/// What a field holds in a solid cell while it is carried. A cell that looks there takes its own value,
/// so that solids neither soak a field up nor give it a new extreme. One that a solid has just left has
/// none, and takes that of some air where it looks.
const SOLID: f32 = -1e30;

/// Marks the solid cells of one layer of a field.
pub fn mark_solids(layout: &Layout, air: &[f32], z: usize, layer: &mut [f32]) {
    let [width, height, _] = layout.extent(None);
    for y in 0..height {
        let row = &mut layer[layout.row_start(y)..][..width];
        for (value, &air) in row.iter_mut().zip(&air[layout.index([0, y, z])..]) {
            *value = if air == 0.0 { SOLID } else { *value };
        }
    }
}

#[inline(always)]
fn replace_solids<S: Simd>(corners: &mut [f32x8<S>; 8], own: f32x8<S>) {
    for corner in corners {
        *corner = corner.simd_eq(SOLID).select(own, *corner);
    }
}

impl Flow<'_> {
    pub fn carry(
        &self,
        runner: &mut Runner<'_>,
        cargo: Cargo<'_>,
        guess: &mut [f32],
        out: &mut [f32],
    ) {
        let ghosts = Ghosts::new(self.settings, self.layout, cargo.across, false);
        let level = runner.level;
        let mut guess_into = |array: &mut [f32], is_last: bool| {
            ghosts.after(runner, array, |z, layer| {
                dispatch!(level, simd => self.layer::<_, false>(simd, (cargo, &[], is_last), z, layer));
            });
        };
        if self.settings.advection == Advection::SemiLagrangian {
            return guess_into(out, true);
        }
        guess_into(guess, false);
        ghosts.after(runner, out, |z, layer| {
            dispatch!(level, simd => self.layer::<_, true>(simd, (cargo, guess, true), z, layer));
        });
    }

    /// Looks back along the flow. With `CORRECTS`, it also carries that `guess` back, and takes off
    /// half of what the round trip changed.
    #[inline(always)]
    fn layer<S: Simd, const CORRECTS: bool>(
        &self,
        simd: S,
        (cargo, guess, is_last): (Cargo<'_>, &[f32], bool),
        z: usize,
        layer: &mut [f32],
    ) {
        let (layout, extent) = (&self.layout, self.layout.extent(cargo.across));
        let sweep = layout.sweep(extent[1], z);
        let (strides, mut open) = (layout.strides(), self.settings.open_sides());
        for (side, is_open) in open.iter_mut().enumerate() {
            *is_open |= cargo.across.is_none() && self.settings.blows_in(side);
        }
        let (values, air, out) = (
            sweep.read(cargo.values),
            sweep.read(self.air),
            sweep.write(layer),
        );
        let mut faces = [[values; 4]; 3];
        let mut room = [[0.0; 2]; 3];
        for axis in 0..3 {
            let is_own = cargo.across == Some(axis);
            let ahead = if is_own { 0 } else { strides[axis] };
            let behind = cargo.across.filter(|_| !is_own).map_or(0, |it| strides[it]);
            faces[axis] = [(0, 0), (ahead, 0), (0, behind), (ahead, behind)]
                .map(|(ahead, behind)| sweep.beside(&self.velocity[axis], ahead, behind));
            room[axis] = [
                if open[2 * axis] { -1.0 } else { -0.5 },
                extent[axis] as f32 - if open[2 * axis + 1] { 1.0 / 256.0 } else { 0.5 },
            ];
        }
        let scale = 0.25 * self.seconds / self.settings.cell_size;
        let lanes = f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let (zero, fades) = (f32x8::splat(simd, 0.0), is_last && cargo.across.is_none());

        for y in 0..extent[1] {
            for x in (0..extent[0]).step_by(8) {
                let index = (y * layout.row + x) / 8;
                let travel = [
                    sum(simd, &faces[0], index) * scale,
                    sum(simd, &faces[1], index) * scale,
                    sum(simd, &faces[2], index) * scale,
                ];
                let here = Here {
                    layout,
                    room: &room,
                    place: [lanes + x as f32, zero + y as f32, zero + z as f32],
                    index: sweep.start + 8 * index,
                    lanes: (1 << (extent[0] - x).min(8)) - 1,
                };
                let (mut corners, shares) =
                    here.look(cargo.values, [-travel[0], -travel[1], -travel[2]]);
                let own = values.at(simd, index);
                if cargo.has_solids {
                    let mut any = corners[0];
                    for &corner in &corners[1..] {
                        any = max(any, corner);
                    }
                    replace_solids(&mut corners, own.simd_eq(SOLID).select(any, own));
                }
                let mut value = if CORRECTS {
                    let (mut ahead, shares) = here.look(guess, travel);
                    let guessed = f32x8::from_slice(simd, &guess[here.index..][..8]);
                    if cargo.has_solids {
                        replace_solids(&mut ahead, guessed);
                    }
                    let mut corrected = guessed + (own - blend(ahead, shares)) * 0.5;
                    if cargo.has_solids {
                        corrected = own.simd_eq(SOLID).select(guessed, corrected);
                    }
                    let (mut least, mut most) = (corners[0], corners[0]);
                    for &corner in &corners[1..] {
                        (least, most) = (min(least, corner), max(most, corner));
                    }
                    min(max(corrected, least), most)
                } else {
                    blend(corners, shares)
                };
                if cargo.has_solids {
                    let is_solid = air.at(simd, index).simd_eq(0.0) | value.simd_eq(SOLID);
                    value = is_solid.select(if is_last { zero } else { zero + SOLID }, value);
                }
                if fades {
                    value = value * air.at(simd, index) * cargo.kept;
                }
                (value.abs().simd_gt(FAINTEST).select(value, zero)).store_array(&mut out[index]);
            }
        }
    }
}

#[inline(always)]
fn sum<S: Simd>(simd: S, [a, b, c, d]: &[Run<'_>; 4], index: usize) -> f32x8<S> {
    (a.at(simd, index) + b.at(simd, index)) + (c.at(simd, index) + d.at(simd, index))
}

/// Eight neighbours in a row.
struct Here<'a, S: Simd> {
    layout: &'a Layout,
    /// The least and the greatest place that may be looked at, along each axis.
    room: &'a [[f32; 2]; 3],
    place: [f32x8<S>; 3],
    index: usize,
    /// A bit for each that is in the grid.
    lanes: u64,
}

impl<S: Simd> Here<'_, S> {
    /// The values round a place that is some cells away, and how far it is between them.
    #[inline(always)]
    fn look(&self, values: &[f32], mut travel: [f32x8<S>; 3]) -> ([f32x8<S>; 8], [f32x8<S>; 3]) {
        let simd = travel[0].simd;
        let mut offsets = i32x8::splat(simd, 0);
        for (axis, stride) in self.layout.strides().into_iter().enumerate() {
            let ([low, high], back) = (self.room[axis], -self.place[axis]);
            let held = min(max(travel[axis], back + low), back + high);
            let whole = held.floor();
            offsets += whole.to_int::<i32x8<S>>() * (stride as u32).cast_signed();
            travel[axis] = held - whole;
        }
        let each = offsets.to_array();
        let mut corners = self.corners(simd, values, each[0]);
        let mut left = self.lanes & !offsets.simd_eq(each[0]).to_bitmask();
        while left != 0 {
            let offset = each[left.trailing_zeros() as usize % 8];
            let alike = offsets.simd_eq(offset);
            for (corner, other) in corners.iter_mut().zip(self.corners(simd, values, offset)) {
                *corner = alike.select(other, *corner);
            }
            left &= !alike.to_bitmask();
        }
        (corners, travel)
    }

    #[inline(always)]
    fn corners(&self, simd: S, values: &[f32], offset: i32) -> [f32x8<S>; 8] {
        let (row, layer) = (self.layout.row, self.layout.layer);
        let values = &values[self.index.wrapping_add_signed(offset as isize)..][..layer + row + 9];
        let mut corners = [f32x8::splat(simd, 0.0); 8];
        for (pair, start) in [0, row, layer, layer + row].into_iter().enumerate() {
            let nine = &values[start..][..9];
            corners[2 * pair] = f32x8::from_slice(simd, &nine[..8]);
            corners[2 * pair + 1] = f32x8::from_slice(simd, &nine[1..]);
        }
        corners
    }
}

#[inline(always)]
fn blend<S: Simd>([a, b, c, d, e, f, g, h]: [f32x8<S>; 8], [x, y, z]: [f32x8<S>; 3]) -> f32x8<S> {
    #[inline(always)]
    fn mix<S: Simd>(low: f32x8<S>, high: f32x8<S>, share: f32x8<S>) -> f32x8<S> {
        low + (high - low) * share
    }
    let (near, far) = (
        mix(mix(a, b, x), mix(c, d, x), y),
        mix(mix(e, f, x), mix(g, h, x), y),
    );
    mix(near, far, z)
}
