//! How eight particles deform, yield and push back.
//!
//! Jelly, snow and sand are all linear in the logarithm of the stretch (Hencky's strain), and differ
//! in which strains they can bear. For the logarithm stands 2 (s − 1) / (s + 1), which agrees with it
//! to second order, and is undone exactly by one division.

use sinew_math::simd::prelude::*;
use sinew_math::simd::{Lanes, Wide3, f32x8, max, min};

use super::material::{Law, MAX_HARDNESS, Model};
use super::nodes::LEAST_MASS;
use super::particle::Pack;
use super::sand;

/// XX, YY, ZZ, XY, YZ and ZX.
type Symmetric<S> = [f32x8<S>; 6];

/// The least and the most that `swelling` can be.
pub const SWELLING: [f32; 2] = [-0.8, 4.0];

/// A liquid that is this many times denser than its particles know begins to spread,
const CROWDED: f32 = 1.03;
/// and learns of the rest at this rate, each second.
const EASING: f32 = 4.0;

/// Neither limit may be zero.
#[inline(always)]
#[expect(
    clippy::disallowed_methods,
    reason = "no two zeros meet, and there is no NaN"
)]
fn clamp<S: Simd>(value: f32x8<S>, low: f32, high: f32) -> f32x8<S> {
    value.max(low).min(high)
}

#[inline(always)]
fn positive<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    max(value, f32x8::splat(value.simd, 0.0))
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, lanes: &[Lanes; 6]) -> Symmetric<S> {
    let mut tensor = [f32x8::splat(simd, 0.0); 6];
    for (entry, lanes) in tensor.iter_mut().zip(lanes) {
        *entry = lanes.load(simd);
    }
    tensor
}

#[inline(always)]
pub fn of_liquid<S: Simd>(law: &Law, swelling: f32x8<S>, gradient: [Wide3<S>; 3]) -> Symmetric<S> {
    let pressure = positive(-swelling) * law.material.stiffness;
    let (viscosity, [x, y, z]) = (law.material.viscosity, gradient);
    [
        x.x * (2.0 * viscosity) - pressure,
        y.y * (2.0 * viscosity) - pressure,
        z.z * (2.0 * viscosity) - pressure,
        (x.y + y.x) * viscosity,
        (y.z + z.y) * viscosity,
        (z.x + x.z) * viscosity,
    ]
}

/// Deforms a pack for some seconds. `density` is that of the grid round each particle, `within` the
/// share of that place which is between the walls, and `densest` the density of the densest material there.
#[inline(always)]
pub fn deform<S: Simd, const SOLID: bool>(
    simd: S,
    pack: &mut Pack,
    law: &Law,
    (gradient, seconds): ([Wide3<S>; 3], f32),
    (density, within, densest): (f32x8<S>, f32x8<S>, f32),
) {
    // What has spread out must close up again before it pushes back, or each splash would add volume.
    // But it has spread no further than the grid shows, or errors would let it clump.
    let room = clamp(
        within * law.material.density / (density + LEAST_MASS),
        1.0,
        SWELLING[1] + 1.0,
    ) - 1.0;
    let swelling = pack.swelling.load(simd);
    let swelling = if SOLID {
        let seconds = f32x8::splat(simd, seconds);
        let [x, y, z] = gradient;
        let strain = carry(
            load(simd, &pack.strain),
            [x * seconds, y * seconds, z * seconds],
        );
        relax(simd, pack, law, (strain, gradient), swelling)
    } else {
        let growth = (gradient[0].x + gradient[1].y + gradient[2].z) * seconds;
        let swelling = swelling + growth * (swelling + 1.0);
        // The grid's divergence misses some crowding, most of all at walls. So a particle is slowly
        // told of it, or the liquid would shrink as it sloshed.
        let crowding = positive(density / (within * densest) * (swelling + 1.0) - CROWDED);
        swelling - crowding * sinew_math::min(EASING * seconds, 0.5)
    };
    (pack.swelling).store(clamp(min(swelling, room), SWELLING[0], SWELLING[1]));
}

/// (I + G) (I + strain) (I + G)ᵀ − I, summed so that a small strain keeps its digits.
#[inline(always)]
fn carry<S: Simd>(strain: Symmetric<S>, [x, y, z]: [Wide3<S>; 3]) -> Symmetric<S> {
    let [xx, yy, zz, xy, yz, zx] = strain;
    // The columns of G (I + strain).
    let a = x * (xx + 1.0) + y * xy + z * zx;
    let b = x * xy + y * (yy + 1.0) + z * yz;
    let c = x * zx + y * yz + z * (zz + 1.0);
    // The columns of that times Gᵀ.
    let p = a * x.x + b * y.x + c * z.x;
    let q = a * x.y + b * y.y + c * z.y;
    let r = a * x.z + b * y.z + c * z.z;
    [
        xx + (a.x + a.x + p.x),
        yy + (b.y + b.y + q.y),
        zz + (c.z + c.z + r.z),
        xy + (a.y + b.x + p.y),
        yz + (b.z + c.y + q.z),
        zx + (c.x + a.z + r.x),
    ]
}

/// The eigenvalues and eigenvectors, by three sweeps of Jacobi's rotations.
#[inline(always)]
fn principal<S: Simd>(simd: S, tensor: Symmetric<S>) -> ([f32x8<S>; 3], [Wide3<S>; 3]) {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let [mut a, mut b, mut c, mut ab, mut bc, mut ca] = tensor;
    let mut u = Wide3::new(one, zero, zero);
    let mut v = Wide3::new(zero, one, zero);
    let mut w = Wide3::new(zero, zero, one);
    for _ in 0..9 {
        // What is too small to matter is dropped before its square can be subnormal, which is slow.
        let twice = ab.abs().simd_gt(1e-12).select(ab + ab, zero);
        let gap = b - a;
        let root = (gap * gap + twice * twice + 1e-30).sqrt();
        let tangent = twice / (gap + root.copysign(gap));
        let cosine = one / (tangent * tangent + 1.0).sqrt();
        let (sine, shift) = (tangent * cosine, tangent * ab);
        // Each turn also moves the next pair of axes to the front.
        (a, b, c) = (b + shift, c, a - shift);
        (ab, bc, ca) = (ca * sine + bc * cosine, ca * cosine - bc * sine, zero);
        (u, v, w) = (u * sine + v * cosine, w, u * cosine - v * sine);
    }
    ([a, b, c], [u, v, w])
}

/// Undoes [`principal`].
#[inline(always)]
fn compose<S: Simd>(values: [f32x8<S>; 3], [u, v, w]: [Wide3<S>; 3]) -> Symmetric<S> {
    let (a, b, c) = (u * values[0], v * values[1], w * values[2]);
    [
        a.x * u.x + b.x * v.x + c.x * w.x,
        a.y * u.y + b.y * v.y + c.y * w.y,
        a.z * u.z + b.z * v.z + c.z * w.z,
        a.x * u.y + b.x * v.y + c.x * w.y,
        a.y * u.z + b.y * v.z + c.y * w.z,
        a.z * u.x + b.z * v.x + c.z * w.x,
    ]
}

/// Lets a solid yield, stores its strain and its stress, and gives its new swelling.
#[inline(always)]
fn relax<S: Simd>(
    simd: S,
    pack: &mut Pack,
    law: &Law,
    (trial, gradient): (Symmetric<S>, [Wide3<S>; 3]),
    mut swelling: f32x8<S>,
) -> f32x8<S> {
    let (material, one) = (&law.material, f32x8::splat(simd, 1.0));
    let (mut squares, mut axes) = principal(simd, trial);
    let (mut strains, mut hardness) = (squares, one);
    let mut is_whole = one.simd_eq(f32::from(material.model == Model::Elastic));
    for (strain, square) in strains.iter_mut().zip(squares) {
        // From a quarter to four times the length.
        let held = clamp(square, -0.9375, 15.0);
        let sum = (held + 1.0).sqrt() + 1.0;
        *strain = (held + held) / (sum * sum);
        is_whole &= held.simd_eq(square);
    }
    match material.model {
        Model::Liquid | Model::Elastic => {}
        Model::Snow => {
            for strain in &mut strains {
                let least = -material.critical_compression - f32::MIN_POSITIVE;
                let held = clamp(
                    *strain,
                    least,
                    material.critical_stretch + f32::MIN_POSITIVE,
                );
                swelling += *strain - held;
                *strain = held;
            }
            let packed = clamp(swelling * -material.hardening, -1.9, 1.9);
            let growth = (packed + 2.0) / (-packed + 2.0);
            hardness = min(growth, f32x8::splat(simd, MAX_HARDNESS));
        }
        Model::Sand => swelling = sand::slip(law, (&mut strains, &mut axes), swelling, gradient),
    }
    let pull = (strains[0] + strains[1] + strains[2]) * law.lame;
    let mut stresses = strains;
    for axis in 0..3 {
        let strain = clamp(strains[axis], -1.2, 1.2);
        squares[axis] = strain * 8.0 / ((strain - 2.0) * (strain - 2.0));
        stresses[axis] = (strain * (2.0 * law.shear) + pull) * hardness;
    }
    let (yielded, stress) = (compose(squares, axes), compose(stresses, axes));
    for entry in 0..6 {
        // Jelly keeps its own bits, so that rounding does not make it creep.
        pack.strain[entry].store(is_whole.select(trial[entry], yielded[entry]));
        pack.stress[entry].store(stress[entry]);
    }
    swelling
}
