//! Asks for memory before it is needed.

use fearless_simd::Simd;

/// Starts to bring `bytes` from `start` into the cache, where the processor can. It changes no
/// result, and any address will do.
#[inline(always)]
pub fn prefetch<S: Simd, T>(simd: S, start: *const T, bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        for line in 0..bytes.div_ceil(64) {
            prefetch_line(sse2, start.cast::<u8>().wrapping_add(64 * line));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, start, bytes);
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_line(sse2: Sse2, line: *const u8) {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(line.cast());
    }
);
