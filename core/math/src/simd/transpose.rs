//! Moves between eight records in memory and one register for each field.

use fearless_simd::{f32x4, f32x8, prelude::*};

/// Reads four floats from each of eight records: register `i` holds float `i` of every record.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, records: [&[f32; 4]; 8]) -> [f32x8<S>; 4] {
    #[inline(always)]
    fn join<S: Simd>(simd: S, low: &[f32; 4], high: &[f32; 4]) -> f32x8<S> {
        f32x4::load_array_ref(simd, low).combine(f32x4::load_array_ref(simd, high))
    }
    transpose_halves(
        simd,
        [
            join(simd, records[0], records[4]),
            join(simd, records[1], records[5]),
            join(simd, records[2], records[6]),
            join(simd, records[3], records[7]),
        ],
    )
}

/// Undoes [`gather`]: gives the four floats of each of the eight records.
#[inline(always)]
pub fn scatter<S: Simd>(simd: S, fields: [f32x8<S>; 4]) -> [f32x4<S>; 8] {
    let [a, b, c, d] = transpose_halves(simd, fields);
    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
    [a.0, b.0, c.0, d.0, a.1, b.1, c.1, d.1]
}

/// Transposes the low halves of four registers, and likewise their high halves.
#[inline(always)]
fn transpose_halves<S: Simd>(simd: S, rows: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let rows = [
            rows[0].to_array(),
            rows[1].to_array(),
            rows[2].to_array(),
            rows[3].to_array(),
        ];
        let [a, b, c, d] = transpose_halves_avx2(avx2, rows);
        return [
            a.simd_into(simd),
            b.simd_into(simd),
            c.simd_into(simd),
            d.simd_into(simd),
        ];
    }
    let (a, b, c, d) = (
        rows[0].split(),
        rows[1].split(),
        rows[2].split(),
        rows[3].split(),
    );
    let low = transpose([a.0, b.0, c.0, d.0]);
    let high = transpose([a.1, b.1, c.1, d.1]);
    [
        simd.combine_f32x4(low[0], high[0]),
        simd.combine_f32x4(low[1], high[1]),
        simd.combine_f32x4(low[2], high[2]),
        simd.combine_f32x4(low[3], high[3]),
    ]
}

#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (ac, bd) = (a.interleave(c), b.interleave(d));
    let (first, second) = (ac.0.interleave(bd.0), ac.1.interleave(bd.1));
    [first.0, first.1, second.0, second.1]
}

// The portable shuffles cross the halves of a register, which costs AVX2 twice as many.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn transpose_halves_avx2(avx2: Avx2, rows: [[f32; 8]; 4]) -> [[f32; 8]; 4] {
        use core::arch::x86_64::{__m256, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
        let [a, b, c, d]: [__m256; 4] = bytemuck::cast(rows);
        let (ac_low, ac_high) = (_mm256_unpacklo_ps(a, c), _mm256_unpackhi_ps(a, c));
        let (bd_low, bd_high) = (_mm256_unpacklo_ps(b, d), _mm256_unpackhi_ps(b, d));
        bytemuck::cast([
            _mm256_unpacklo_ps(ac_low, bd_low),
            _mm256_unpackhi_ps(ac_low, bd_low),
            _mm256_unpacklo_ps(ac_high, bd_high),
            _mm256_unpackhi_ps(ac_high, bd_high),
        ])
    }
);
