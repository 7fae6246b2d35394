//! The two passes of a sub-step: one pushes overlap out, and one removes the speed of that push.

use sinew_math::simd::prelude::*;
use sinew_math::simd::{f32x8, max, min, scatter};

use super::{Rows, Spatial, bounded, relative};
use crate::MAX_POINTS;
use crate::settings::Timing;
use crate::sweep::{Access, Pass};

/// Solves the points as soft springs. Friction waits for [`Relax`].
pub(crate) struct Push<'a> {
    pub timing: &'a Timing,
}

impl Pass for Push<'_> {
    #[cfg_attr(simd, inline(always))]
    fn used(points: usize) -> core::ops::Range<usize> {
        Rows::bytes(points, false)
    }

    #[cfg_attr(simd, inline(always))]
    fn uses_contacts(&self) -> bool {
        false
    }

    #[cfg_attr(simd, inline(always))]
    fn run<S: Simd, const ANCHORED: bool>(
        &self,
        simd: S,
        access: &mut Access<'_>,
        rows: &mut Rows,
    ) {
        let timing = self.timing;
        let soft = if ANCHORED {
            &timing.anchored
        } else {
            &timing.moving
        };
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let fastest_push = f32x8::splat(simd, -timing.max_push_speed * soft.mass_scale);

        let mut velocities = access.velocities(simd);
        let normal = rows.normal.load(simd);
        let inverse_mass = rows.along_normal(simd, access.is_special());
        let mut linear_speed = relative(&velocities).dot(normal);
        let mut total = zero;
        for point in &mut rows.points[..access.points()] {
            // A point that is still apart is rigid, and may close its gap in this sub-step.
            let separation = point.separation.load(simd);
            let apart = separation.simd_gt(zero);
            let bias = apart.select(
                separation * timing.inverse_substep,
                max(separation * soft.bias_rate, fastest_push),
            );
            let (mass, old) = (point.mass.load(simd), point.impulse.load(simd));
            let gain = mass * apart.select(one, f32x8::splat(simd, soft.mass_scale));
            let kept = apart.select(old, old - old * soft.impulse_scale) - mass * bias;

            let new = max(
                kept - gain * (linear_speed + point.arms.speed(simd, &velocities)),
                zero,
            );
            point.impulse.store(new);
            let change = new - old;
            point
                .arms
                .apply::<S, ANCHORED>(simd, &mut velocities, change);
            linear_speed += change * inverse_mass;
            total += change;
        }
        rows.apply_linear::<S, ANCHORED>(
            simd,
            access.is_special(),
            &mut velocities,
            normal * total,
        );
        access.set_velocities(simd, &velocities);
    }
}

/// After the bodies have moved, measures the gaps again, and solves points and friction rigidly.
pub(crate) struct Relax<'a> {
    pub timing: &'a Timing,
    /// Whether to write the results back to the contacts.
    pub last: bool,
}

impl Pass for Relax<'_> {
    #[cfg_attr(simd, inline(always))]
    fn uses_contacts(&self) -> bool {
        self.last
    }

    #[cfg_attr(simd, inline(always))]
    fn run<S: Simd, const ANCHORED: bool>(
        &self,
        simd: S,
        access: &mut Access<'_>,
        rows: &mut Rows,
    ) {
        let (zero, count) = (f32x8::splat(simd, 0.0), access.points());
        let normal = rows.normal.load(simd);

        // The gaps follow the rows to first order, which is exact for a ball that rolls.
        let displacements = access.displacements(simd);
        let parted = relative(&displacements).dot(normal);
        for point in &mut rows.points[..count] {
            let turned = point.arms.speed(simd, &displacements);
            point
                .separation
                .store(point.initial_separation.load(simd) + (parted + turned));
        }

        let mut velocities = access.velocities(simd);
        let inverse_mass = rows.along_normal(simd, access.is_special());
        let mut linear_speed = relative(&velocities).dot(normal);
        let (mut total, mut load) = (zero, zero);
        for point in &mut rows.points[..count] {
            let bias = max(point.separation.load(simd), zero) * self.timing.inverse_substep;
            let (mass, old) = (point.mass.load(simd), point.impulse.load(simd));
            let kept = old - mass * bias;

            let new = max(
                kept - mass * (linear_speed + point.arms.speed(simd, &velocities)),
                zero,
            );
            point.impulse.store(new);
            let change = new - old;
            point
                .arms
                .apply::<S, ANCHORED>(simd, &mut velocities, change);
            linear_speed += change * inverse_mass;
            total += change;
            load += new;
        }

        if count > 1 {
            solve_twist::<S, ANCHORED>(simd, rows, count, &mut velocities);
        }
        // The push is along the normal, so the tangents do not need it applied first, unless a lock
        // turns it aside.
        let special = access.is_special();
        if special {
            rows.apply_linear::<S, ANCHORED>(simd, true, &mut velocities, normal * total);
            total = zero;
        }
        let [first, second] =
            solve_slide::<S, ANCHORED>(simd, special, rows, load, &mut velocities);
        let tangents = &rows.slide.tangents;
        let impulse =
            normal * total + tangents[0].load(simd) * first + tangents[1].load(simd) * second;
        rows.apply_linear::<S, ANCHORED>(simd, access.is_special(), &mut velocities, impulse);
        access.set_velocities(simd, &velocities);

        if self.last {
            store_results(simd, access, rows, self.timing.inverse_substep);
        }
    }
}

#[cfg_attr(simd, inline(always))]
fn solve_twist<S: Simd, const ANCHORED: bool>(
    simd: S,
    rows: &mut Rows,
    count: usize,
    velocities: &mut [Spatial<S>; 2],
) {
    let twist = &mut rows.twist;
    let mut leverage = f32x8::splat(simd, 0.0);
    for (point, radius) in rows.points[..count].iter().zip(&twist.radii) {
        leverage += point.impulse.load(simd) * radius.load(simd);
    }
    let limit = leverage * rows.slide.friction.load(simd);
    let old = twist.impulse.load(simd);
    let new = min(
        max(
            old - twist.mass.load(simd) * twist.arms.speed(simd, velocities),
            -limit,
        ),
        limit,
    );
    twist.impulse.store(new);
    twist.arms.apply::<S, ANCHORED>(simd, velocities, new - old);
}

/// Applies the spin of sliding friction, and gives the change of impulse along each tangent.
#[cfg_attr(simd, inline(always))]
fn solve_slide<S: Simd, const ANCHORED: bool>(
    simd: S,
    special: bool,
    rows: &mut Rows,
    load: f32x8<S>,
    velocities: &mut [Spatial<S>; 2],
) -> [f32x8<S>; 2] {
    let slide = &mut rows.slide;
    let linear = relative(velocities);
    let mut u = linear.dot(slide.tangents[0].load(simd)) + slide.arms[0].speed(simd, velocities);
    let mut v = linear.dot(slide.tangents[1].load(simd)) + slide.arms[1].speed(simd, velocities);
    if special {
        u -= rows.special.surface_speeds[0].load(simd);
        v -= rows.special.surface_speeds[1].load(simd);
    }
    let old = [slide.impulses[0].load(simd), slide.impulses[1].load(simd)];
    let limit = load * slide.friction.load(simd);

    let coupling = slide.mass[1].load(simd);
    let stick = [
        old[0] - (slide.mass[0].load(simd) * u + coupling * v),
        old[1] - (coupling * u + slide.mass[2].load(simd) * v),
    ];
    let sticks = (stick[0] * stick[0] + stick[1] * stick[1]).simd_lt(limit * limit);

    // Scaling `stick` down to the limit would steer a long body sideways. With one mass for all
    // directions, friction settles exactly against the slip.
    let slip_mass = slide.slip_mass.load(simd);
    let slip = [old[0] - slip_mass * u, old[1] - slip_mass * v];
    let length = (slip[0] * slip[0] + slip[1] * slip[1]).sqrt();
    let scale = min(
        limit / max(length, f32x8::splat(simd, 1e-18)),
        f32x8::splat(simd, 1.0),
    );

    let mut changes = old;
    for axis in 0..2 {
        let new = sticks.select(stick[axis], slip[axis] * scale);
        slide.impulses[axis].store(new);
        changes[axis] = new - old[axis];
        slide.arms[axis].apply::<S, ANCHORED>(simd, velocities, changes[axis]);
    }
    changes
}

/// Impulses are kept as forces, so that a step of another length starts from the right ones.
#[cfg_attr(simd, inline(always))]
fn store_results<S: Simd>(simd: S, access: &mut Access<'_>, rows: &Rows, inverse_substep: f32) {
    let (zero, count) = (f32x8::splat(simd, 0.0), access.points());
    let slide = &rows.slide;
    let force = slide.tangents[0].load(simd) * (slide.impulses[0].load(simd) * inverse_substep)
        + slide.tangents[1].load(simd) * (slide.impulses[1].load(simd) * inverse_substep);
    let torque = if count > 1 {
        rows.twist.impulse.load(simd) * inverse_substep
    } else {
        zero
    };
    let mut normal_forces = [zero; MAX_POINTS];
    for (index, force) in normal_forces.iter_mut().enumerate() {
        if index < count {
            *force = rows.points[index].impulse.load(simd) * inverse_substep;
        }
    }

    let friction = scatter(simd, bounded(simd, [force.x, force.y, force.z, torque]));
    let normal_forces = scatter(simd, bounded(simd, normal_forces));
    for lane in 0..8 {
        let contact = access.contact_mut(lane);
        let [x, y, z, torque] = friction[lane].to_array();
        (contact.friction_force, contact.twist_torque) = ([x, y, z].into(), torque);
        contact.normal_forces = normal_forces[lane].to_array();
        for (point, row) in contact.points.iter_mut().zip(&rows.points[..count]) {
            point.separation = row.separation.0[lane];
        }
    }
}
