//! Measures where eight joints stand, and along what each coordinate changes.

use core::f32::consts::TAU;

use sinew_math::Vec3;
use sinew_math::simd::prelude::*;
use sinew_math::simd::{Wide3, WideRotation, atan2, f32x8, max};

use super::{Frames, Head};
use crate::joint::{CONE, DISTANCE, Layout, TWIST};
use crate::settings::Timing;

/// Near half a turn of swing, the rates of twist and swing grow without bound. They stop growing
/// where the cosine of half the swing is this.
const LEAST_COSINE: f32 = 0.05;

/// The path of an anchor is not foreseen on a body that turns this many radians in a sub-step.
const FORESEEN_TURN: f32 = 0.5;
/// Anchors that are further apart than this share of their levers are not treated as one point.
const NEAR_SHARE: f32 = 0.05;

/// A coordinate, and the direction of the force or torque that changes it.
#[derive(Clone, Copy)]
pub(super) struct Measure<S: Simd> {
    pub value: f32x8<S>,
    pub direction: Wide3<S>,
}

/// The anchors, after the sub-steps so far.
pub(super) struct Anchors<S: Simd> {
    /// From each centre of mass.
    pub levers: [Wide3<S>; 2],
    /// From the first anchor to the second.
    pub gap: Wide3<S>,
}

impl<S: Simd> Anchors<S> {
    #[cfg_attr(simd, inline(always))]
    pub fn new(simd: S, head: &Head, turned: &[WideRotation<S>; 2], parted: Wide3<S>) -> Self {
        let levers = [
            turned[0] * head.anchors[0].load(simd),
            turned[1] * head.anchors[1].load(simd),
        ];
        Self {
            levers,
            gap: (head.offset.load(simd) + (levers[1] - levers[0])) + parted,
        }
    }

    /// Makes anchors that are locked together keep their speed and their momentum in a fast turn.
    /// Each change fades out where it would feed a joint that is being torn apart.
    #[cfg_attr(simd, inline(always))]
    pub fn pin(
        &mut self,
        simd: S,
        head: &Head,
        angular_velocities: &[Wide3<S>; 2],
        timing: &Timing,
    ) {
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let ([a, b], gap) = (self.levers, self.gap);

        // An anchor's path curves away from its row. This much error asks for the chord instead.
        let lead = 0.5 * timing.substep * timing.joint.mass_scale / timing.joint.bias_rate;
        let slowness = timing.substep / FORESEEN_TURN;
        for ((lever, &turning), sign) in [a, b]
            .into_iter()
            .zip(angular_velocities)
            .zip([-lead, lead])
        {
            let fade = max(one - turning.dot(turning) * (slowness * slowness), zero);
            self.gap = self.gap + turning.cross(turning.cross(lever)) * (fade * sign);
        }

        // Equal and opposite forces keep angular momentum only when they act at one point.
        let reach = (a.dot(a) + b.dot(b)) * (NEAR_SHARE * NEAR_SHARE) + 1e-12;
        let bridged = gap * max(one - gap.dot(gap) / reach, zero);
        let moved = bridged * head.first_share.load(simd);
        self.levers = [a + moved, b + (moved - bridged)];
    }
}

/// The bases, after the sub-steps so far.
pub(super) struct Bases<S: Simd> {
    pub rotations: [WideRotation<S>; 2],
    /// The first frame's.
    axes: [Wide3<S>; 3],
}

impl<S: Simd> Bases<S> {
    #[cfg_attr(simd, inline(always))]
    pub fn new(simd: S, frames: &Frames, turned: &[WideRotation<S>; 2]) -> Self {
        let rotations = [
            turned[0] * frames.bases[0].load(simd),
            turned[1] * frames.bases[1].load(simd),
        ];
        Self {
            rotations,
            axes: rotations[0].axes(),
        }
    }

    /// Fills in each axis that the layout has a row for, unless all the linear ones are locked.
    #[cfg_attr(simd, inline(always))]
    pub fn measure(
        &self,
        simd: S,
        layout: Layout,
        frames: &mut Frames,
        gap: Wide3<S>,
        measures: &mut [Measure<S>; 8],
    ) {
        let used = layout.locked | layout.open();
        if layout.locked & Layout::LINEAR != Layout::LINEAR {
            for (measure, &direction) in measures.iter_mut().zip(&self.axes) {
                *measure = Measure {
                    value: gap.dot(direction),
                    direction,
                };
            }
        }
        if used & (1 << DISTANCE) != 0 {
            let value = gap.dot(gap).sqrt();
            let unit = gap * (f32x8::splat(simd, 1.0) / max(value, f32x8::splat(simd, 1e-9)));
            let direction = Wide3::select(value.simd_gt(1e-9), unit, self.axes[0]);
            measures[DISTANCE] = Measure { value, direction };
        }
        if used & (Layout::ANGULAR | 1 << CONE) == 0 {
            return;
        }

        let relative = self.rotations[0].inverse() * self.rotations[1];
        let angles = if layout.locked & Layout::SWING == Layout::SWING {
            self.hinge_angles(simd, layout, frames, relative)
        } else {
            self.angles(simd, frames, relative)
        };
        measures[TWIST..DISTANCE].copy_from_slice(&angles);
        if used & (1 << CONE) != 0 {
            measures[CONE] = cone(simd, frames, &angles[1], &angles[2]);
        }
        // A ball can swing right round, where the angles' rates mean nothing. So a motor that has
        // its axis to itself works about the second frame's.
        let motors_alone = layout.motored & !layout.sprung & !layout.limited & Layout::ANGULAR;
        if motors_alone != 0 && layout.locked & Layout::SWING == 0 {
            for (axis, direction) in (TWIST..).zip(self.rotations[1].axes()) {
                if super::has(motors_alone, axis) {
                    measures[axis].direction = direction;
                }
            }
        }
    }

    /// As [`angles`](Self::angles), where the swing is locked. The first frame's own axes serve, which
    /// stay square however far the joint is wrenched, and so do chords for arcs.
    #[cfg_attr(simd, inline(always))]
    fn hinge_angles(
        &self,
        simd: S,
        layout: Layout,
        frames: &mut Frames,
        relative: WideRotation<S>,
    ) -> [Measure<S>; 3] {
        let ([x, y, z, w], two) = (relative.to_array(), f32x8::splat(simd, 2.0));
        let mut angles = if super::has(layout.locked, TWIST) {
            relative.vector * two.copysign(w)
        } else {
            let scale = two / max((x * x + w * w).sqrt(), f32x8::splat(simd, 1e-12));
            Wide3::new(x, (w * y - x * z) * scale, (w * z + x * y) * scale)
        };
        if super::has(layout.sprung | layout.limited, TWIST) {
            angles.x = twist(simd, frames, x, w);
        }
        [
            Measure {
                value: angles.x,
                direction: self.axes[0],
            },
            Measure {
                value: angles.y,
                direction: self.axes[1],
            },
            Measure {
                value: angles.z,
                direction: self.axes[2],
            },
        ]
    }

    /// The twist, and the swing about Y and about Z.
    #[cfg_attr(simd, inline(always))]
    fn angles(&self, simd: S, frames: &mut Frames, relative: WideRotation<S>) -> [Measure<S>; 3] {
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let [x, y, z, w] = relative.to_array();
        let [along, axis_y, axis_z] = self.axes;

        // Of half the swing.
        let (cosine, sine) = ((x * x + w * w).sqrt(), (y * y + z * z).sqrt());
        let (half, product) = (atan2(sine, cosine), sine * cosine);
        let (clear, scale) = (
            product.simd_gt(1e-12),
            one / max(product, f32x8::splat(simd, 1e-12)),
        );
        let about_y = clear.select((w * y - x * z) * scale, one);
        let about_z = clear.select((w * z + x * y) * scale, zero);

        let outward = axis_y * about_y + axis_z * about_z;
        let sideways = axis_z * about_y - axis_y * about_z;
        let secant = one / max(cosine, f32x8::splat(simd, LEAST_COSINE));
        let stretch = sine
            .simd_gt(1e-6)
            .select(half / max(sine, f32x8::splat(simd, 1e-6)) * secant, one);
        let around =
            (sideways * (cosine * cosine - sine * sine) + along * (product + product)) * stretch;
        [
            Measure {
                value: twist(simd, frames, x, w),
                direction: along - sideways * (sine * secant),
            },
            Measure {
                value: (half + half) * about_y,
                direction: outward * about_y - around * about_z,
            },
            Measure {
                value: (half + half) * about_z,
                direction: outward * about_z + around * about_y,
            },
        ]
    }

    /// The turn from the drive's target to where the joint is, about each of three axes.
    #[cfg_attr(simd, inline(always))]
    pub fn drive(&self, simd: S, layout: Layout, frames: &Frames) -> [Measure<S>; 3] {
        let target = self.rotations[0] * frames.drive_target.load(simd);
        let WideRotation { vector, scalar } = self.rotations[1] * target.inverse();
        let sine = vector.dot(vector).sqrt();
        let half = atan2(sine, scalar.abs()).copysign(scalar);
        let error = vector * ((half + half) / max(sine, f32x8::splat(simd, 1e-18)));
        let [mut x, y, z] = self.axes;
        if layout.locked & Layout::SWING != 0 {
            // The first X can swing into line with the lock; the second cannot.
            x = self.rotations[1] * Wide3::splat(simd, Vec3::X);
        }
        [
            Measure {
                value: error.dot(x),
                direction: x,
            },
            Measure {
                value: error.dot(y),
                direction: y,
            },
            Measure {
                value: error.dot(z),
                direction: z,
            },
        ]
    }
}

/// The twist of a rotation with this X and W, in the turn that the frames are near.
#[cfg_attr(simd, inline(always))]
fn twist<S: Simd>(simd: S, frames: &mut Frames, x: f32x8<S>, w: f32x8<S>) -> f32x8<S> {
    let (half, near) = (atan2(x, w), frames.twist.load(simd));
    let twist = half + half;
    let twist = twist - ((twist - near) * (1.0 / TAU)).round_ties_even() * TAU;
    let follows = frames.counts_turns.load(simd).simd_gt(0.0);
    frames.twist.store(follows.select(twist, near));
    twist
}

/// How far the swing is outside its ellipse, to first order: exactly, for a circle.
#[cfg_attr(simd, inline(always))]
fn cone<S: Simd>(simd: S, frames: &Frames, y: &Measure<S>, z: &Measure<S>) -> Measure<S> {
    let one = f32x8::splat(simd, 1.0);
    let (scale_y, scale_z) = (
        one / frames.cone[0].load(simd),
        one / frames.cone[1].load(simd),
    );
    // The very centre has no way out that is nearest, so it is moved aside.
    let centered = (y.value.abs() + z.value.abs()).simd_lt(1e-6);
    let (u, v) = (
        centered.select(f32x8::splat(simd, 1e-6), y.value) * scale_y,
        z.value * scale_z,
    );
    let reach = (u * u + v * v).sqrt();
    let (u, v) = (u * scale_y, v * scale_z);
    let scale = one / (u * u + v * v).sqrt();
    Measure {
        value: (reach - one) * reach * scale,
        direction: y.direction * (u * scale) + z.direction * (v * scale),
    }
}
