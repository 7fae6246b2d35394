//! How sand yields: Mohr and Coulomb's limit, with slip along the plane that reaches it.
//!
//! The limit is met on two planes, at 45° − φ/2 to each side of the greatest pressure. The usual
//! return to it flows along the axes of the stress, as if both slipped alike. In a layer that slides
//! it puts those axes at 45° to the layer, which then grips by sin φ and not tan φ: sand of 42° stands
//! at 42°, but once it moves it runs out to 34°. A higher limit would only let it be piled into cliffs.
//! So the two planes slip unequally, by as much as the flow spins, and both angles are φ.

use sinew_math::simd::prelude::*;
use sinew_math::simd::{Wide3, WideRotation, f32x8, max, min};

use super::material::Law;

/// Brings principal strains and their axes back within the limit, and gives the new swelling.
#[inline(always)]
pub fn slip<S: Simd>(
    law: &Law,
    (strains, axes): (&mut [f32x8<S>; 3], &mut [Wide3<S>; 3]),
    swelling: f32x8<S>,
    gradient: [Wide3<S>; 3],
) -> f32x8<S> {
    let (simd, sine) = (swelling.simd, law.friction.0);
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let sum = strains[0] + strains[1] + strains[2];
    let (mean, volume) = (sum * (1.0 / 3.0), sum + swelling);
    let shear = Wide3::new(strains[0] - mean, strains[1] - mean, strains[2] - mean);
    let squeeze = max(-volume, zero);
    let most = max(max(shear.x, shear.y), shear.z);
    let least = -max(max(-shear.x, -shear.y), -shear.z);
    // Rounding can put the mean of three equal strains above them all.
    let load = max((most - least) + (most + least) * sine, zero) + 1e-20;
    let strength = squeeze * (sine * (law.lame / law.shear + 2.0 / 3.0));
    let kept = min(strength / load, one);

    let (shear, mean) = (shear * kept, squeeze * (-1.0 / 3.0));
    *strains = [shear.x + mean, shear.y + mean, shear.z + mean];
    let turn = lean(law.friction, kept, gradient);
    for axis in axes {
        *axis = turn * *axis;
    }
    max(volume, zero)
}

/// How the axes of the stress turn when slip leaves this share of the shear.
///
/// On Mohr's circle, where angles are doubled, slip on one plane is at φ to the stress that is left.
/// The two add up to the stress before, so by the law of sines that is φ − asin(kept sin φ) away.
#[inline(always)]
fn lean<S: Simd>(
    (sine, cosine): (f32, f32),
    kept: f32x8<S>,
    [x, y, z]: [Wide3<S>; 3],
) -> WideRotation<S> {
    let (one, held) = (f32x8::splat(kept.simd, 1.0), kept * sine);
    let root = (one - held * held).sqrt();
    let doubled = (root * sine - held * cosine, root * cosine + held * sine);
    // A quaternion holds the tangent of half the turn, which is a quarter of that angle.
    let chord = (doubled.1 * 2.0 + 2.0).sqrt();
    let tangent = doubled.0 * 2.0 / (chord * (chord + 2.0));

    // Where one plane slips, the curl is as large as the rate of shear. Where both slip alike, it is zero.
    let curl = Wide3::new(y.z - z.y, z.x - x.z, x.y - y.x);
    let slide = Wide3::new(y.z + z.y, z.x + x.z, x.y + y.x);
    let stretch = Wide3::new(x.x - y.y, y.y - z.z, z.z - x.x);
    let rate = slide.dot(slide) + stretch.dot(stretch) * (2.0 / 3.0);
    let vector = curl * (-tangent / (max(rate, curl.dot(curl)) + 1e-12).sqrt());
    // A turn too small to matter is dropped before its square can be subnormal, which is slow.
    let size = vector.x.abs() + vector.y.abs() + vector.z.abs();
    let vector = vector * size.simd_gt(1e-6).select(one, f32x8::splat(kept.simd, 0.0));
    let scalar = one / (vector.dot(vector) + 1.0).sqrt();
    WideRotation {
        vector: vector * scalar,
        scalar,
    }
}
