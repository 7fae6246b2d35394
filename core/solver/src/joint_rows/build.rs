//! Builds a batch's rows for where its bodies are now.

use sinew_math::Vec3;
use sinew_math::simd::prelude::*;
use sinew_math::simd::{Wide3, WideRotation, f32x8, max, min};

use super::geometry::{Anchors, Bases, Measure};
use super::{Block, Jacobian, MAX_ROWS, has};
use crate::joint::{DISTANCE, Layout, TWIST, axes};
use crate::settings::Timing;

/// A row that keeps less than this share of its response, once orthogonal, repeats earlier rows.
const LEAST_SHARE: f32 = 1e-10;
/// An impulse is carried over only as far as it would change its row's speed by this much. That
/// keeps every number finite, however hopelessly the joints fight.
const MAX_KICK: f32 = 1e5;

/// The two bodies of each joint, after the sub-steps so far.
pub(super) struct Bodies<S: Simd> {
    pub turned: [WideRotation<S>; 2],
    /// The second's translation, less the first's.
    pub parted: Wide3<S>,
    pub spin_axes: [[Wide3<S>; 3]; 2],
    pub angular_velocities: [Wide3<S>; 2],
    /// The least response that a linear and an angular row must have.
    pub floors: [f32x8<S>; 2],
}

impl<S: Simd> Bodies<S> {
    #[cfg_attr(simd, inline(always))]
    fn arm(&self, side: usize, torque: Wide3<S>) -> Wide3<S> {
        let [x, y, z] = &self.spin_axes[side];
        Wide3::new(x.dot(torque), y.dot(torque), z.dot(torque))
    }
}

/// One value for each row.
pub(super) type PerRow<T> = [T; MAX_ROWS];

#[cfg_attr(simd, inline(always))]
pub(super) fn is_linear(axis: usize) -> bool {
    axis < TWIST || axis == DISTANCE
}

impl Block<'_> {
    /// The sum of every row's impulse.
    #[cfg_attr(simd, inline(always))]
    pub(super) fn total_impulse<S: Simd>(&self, simd: S) -> Jacobian<S> {
        let mut total = Jacobian::zero(simd);
        for row in &*self.rows {
            total.add_scaled(&row.jacobian(simd), row.impulse.load(simd));
        }
        total
    }

    /// The impulses along the rows as they were before they were made orthogonal.
    #[cfg_attr(simd, inline(always))]
    pub(super) fn plain_impulses<S: Simd>(&self, simd: S) -> PerRow<f32x8<S>> {
        let mut impulses = [f32x8::splat(simd, 0.0); MAX_ROWS];
        for (impulse, row) in impulses.iter_mut().zip(&*self.rows) {
            *impulse = row.impulse.load(simd);
        }
        let mut end = self.shares.len();
        for row in (0..self.rows.len()).rev() {
            let (start, impulse) = (end - self.earlier(row), impulses[row]);
            for (earlier, share) in impulses.iter_mut().zip(&self.shares[start..end]) {
                *earlier -= share.load(simd) * impulse;
            }
            end = start;
        }
        impulses
    }

    /// Builds the rows, with these plain impulses. It gives the direction of each row's force or
    /// torque.
    #[cfg_attr(simd, inline(always))]
    pub(super) fn build<S: Simd>(
        &mut self,
        simd: S,
        timing: &Timing,
        bodies: &Bodies<S>,
        impulses: &mut PerRow<f32x8<S>>,
    ) -> PerRow<Wide3<S>> {
        let layout = self.layout;
        let mut anchors = Anchors::new(simd, self.head, &bodies.turned, bodies.parted);
        if layout.locked & Layout::LINEAR == Layout::LINEAR {
            anchors.pin(simd, self.head, &bodies.angular_velocities, timing);
        }
        let gap = anchors.gap;
        // With every offset locked, any three directions will do, and the world's never turn.
        let mut measures = [Measure {
            value: gap.x,
            direction: Wide3::splat(simd, Vec3::X),
        }; 8];
        measures[1] = Measure {
            value: gap.y,
            direction: Wide3::splat(simd, Vec3::Y),
        };
        measures[2] = Measure {
            value: gap.z,
            direction: Wide3::splat(simd, Vec3::Z),
        };
        let mut drive = [measures[0]; 3];
        if let [frames] = self.frames {
            let bases = Bases::new(simd, frames, &bodies.turned);
            bases.measure(simd, layout, frames, gap, &mut measures);
            if layout.driven != 0 {
                drive = bases.drive(simd, layout, frames);
            }
            keep_in_world(
                simd,
                layout,
                bases.rotations[0].inverse() * frames.built.load(simd),
                impulses,
            );
            frames.built.store(bases.rotations[0]);
        }

        let mut directions = [gap; MAX_ROWS];
        let (mut index, mut share) = (0, 0);
        for (group, bits) in [layout.locked, layout.driven, layout.open()]
            .into_iter()
            .enumerate()
        {
            for axis in axes(bits) {
                let measure = if group == 1 {
                    &drive[axis - TWIST]
                } else {
                    &measures[axis]
                };
                let jacobian = jacobian(simd, layout, axis, measure.direction, &anchors, bodies);
                let floor = bodies.floors[usize::from(!is_linear(axis))];
                // A lock corrects what earlier locks leave to it, and a drive likewise.
                let alike = [0, layout.rows()[0], usize::MAX][group];
                self.place(simd, [index, share, alike], jacobian, measure.value, floor);
                directions[index] = measure.direction;
                share += self.earlier(index);
                index += 1;
            }
        }
        self.set_impulses(simd, impulses);
        directions
    }

    /// Makes a row orthogonal to its earlier ones, and stores it.
    #[cfg_attr(simd, inline(always))]
    fn place<S: Simd>(
        &mut self,
        simd: S,
        [index, first_share, first_alike]: [usize; 3],
        mut jacobian: Jacobian<S>,
        mut error: f32x8<S>,
        floor: f32x8<S>,
    ) {
        let response = &self.head.response;
        let least = response.coupling(simd, &jacobian, &jacobian) * LEAST_SHARE + floor;
        for earlier in 0..self.earlier(index) {
            let row = &self.rows[earlier];
            let other = row.jacobian(simd);
            let share = response.coupling(simd, &jacobian, &other) * row.mass.load(simd);
            jacobian.add_scaled(&other, -share);
            if earlier >= first_alike {
                error -= share * row.error.load(simd);
            }
            self.shares[first_share + earlier].store(share);
        }
        let left = response.coupling(simd, &jacobian, &jacobian);
        let row = &mut self.rows[index];
        row.linear.store(jacobian.linear);
        row.arms[0].store(jacobian.arms[0]);
        row.arms[1].store(jacobian.arms[1]);
        row.error.store(error);
        let mass = f32x8::splat(simd, 1.0) / left;
        row.mass
            .store(left.simd_gt(least).select(mass, f32x8::splat(simd, 0.0)));
    }

    /// Undoes [`plain_impulses`](Self::plain_impulses). The open rows' come from their terms.
    #[cfg_attr(simd, inline(always))]
    fn set_impulses<S: Simd>(&mut self, simd: S, impulses: &mut PerRow<f32x8<S>>) {
        let layout = self.layout;
        let [locked, driven, _] = layout.rows();
        let mut terms = self.terms.iter_mut();
        for (index, axis) in (locked + driven..).zip(axes(layout.open())) {
            let mut sum = f32x8::splat(simd, 0.0);
            for bits in [layout.sprung, layout.motored, layout.limited] {
                if has(bits, axis)
                    && let Some(term) = terms.next()
                {
                    let impulse = capped(term.impulse.load(simd), self.rows[index].mass.load(simd));
                    term.impulse.store(impulse);
                    sum += impulse;
                }
            }
            impulses[index] = sum;
        }

        let mut start = 0;
        for row in 0..self.rows.len() {
            let (end, impulse) = (start + self.earlier(row), impulses[row]);
            for (earlier, share) in impulses.iter_mut().zip(&self.shares[start..end]) {
                *earlier += share.load(simd) * impulse;
            }
            start = end;
        }
        for (index, (row, &impulse)) in self.rows.iter_mut().zip(&*impulses).enumerate() {
            let in_block = index < locked + driven;
            row.impulse.store(if in_block {
                capped(impulse, row.mass.load(simd))
            } else {
                impulse
            });
        }
    }
}

#[cfg_attr(simd, inline(always))]
fn capped<S: Simd>(impulse: f32x8<S>, mass: f32x8<S>) -> f32x8<S> {
    let most = mass * MAX_KICK;
    min(max(impulse, -most), most)
}

#[cfg_attr(simd, inline(always))]
fn jacobian<S: Simd>(
    simd: S,
    layout: Layout,
    axis: usize,
    direction: Wide3<S>,
    anchors: &Anchors<S>,
    bodies: &Bodies<S>,
) -> Jacobian<S> {
    if !is_linear(axis) {
        return Jacobian {
            linear: Wide3::splat(simd, Vec3::ZERO),
            arms: [bodies.arm(0, direction), bodies.arm(1, direction)],
        };
    }
    let [mut a, b] = anchors.levers;
    if axis < TWIST && layout.locked & Layout::LINEAR != Layout::LINEAR {
        // The direction turns with the first body, which so acts at the second anchor.
        a = a + anchors.gap;
    }
    Jacobian {
        linear: direction,
        arms: [
            bodies.arm(0, a.cross(direction)),
            bodies.arm(1, b.cross(direction)),
        ],
    }
}

/// Keeps the locks' force and torque as they are in the world, while the first frame turns under
/// them: a wheel's load does not go round with the wheel.
#[cfg_attr(simd, inline(always))]
fn keep_in_world<S: Simd>(
    simd: S,
    layout: Layout,
    old_to_new: WideRotation<S>,
    impulses: &mut PerRow<f32x8<S>>,
) {
    let linear = layout.locked & Layout::LINEAR;
    let groups = [
        (linear, 0),
        (layout.locked >> TWIST, linear.count_ones() as usize),
    ];
    for (bits, first) in groups
        .into_iter()
        .skip(usize::from(linear == Layout::LINEAR))
    {
        if bits.count_ones() < 2 {
            continue;
        }
        let mut parts = [f32x8::splat(simd, 0.0); 3];
        for (index, axis) in (first..).zip(axes(bits)) {
            parts[axis] = impulses[index];
        }
        let Wide3 { x, y, z } = old_to_new * Wide3::new(parts[0], parts[1], parts[2]);
        for (index, axis) in (first..).zip(axes(bits)) {
            impulses[index] = [x, y, z][axis];
        }
    }
}
