//! The choice of instruction set.

use fearless_simd::Level;

/// An instruction set that this processor is known to have. Results are the same at every level.
///
/// AVX-512 processors run the AVX2 code: every kernel is eight lanes wide.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(Level);

impl SimdLevel {
    /// The fastest level. Without the `std` feature, that is the one the build was made for.
    #[inline]
    pub fn best() -> Self {
        Self(Level::try_detect().unwrap_or(Level::baseline()))
    }

    /// Every level that can run here, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let best = Self::best().0;
        #[cfg(target_arch = "x86_64")]
        let levels = [
            best.as_sse2().map(Level::Sse2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let levels = [Some(best)];
        levels.into_iter().flatten().map(Self)
    }

    /// The level's name, such as `avx2` or `neon`.
    pub fn name(self) -> &'static str {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if self.0.as_avx2().is_some() {
            return "avx2";
        } else if self.0.as_sse4_2().is_some() {
            return "sse4.2";
        } else if self.0.as_sse2().is_some() {
            return "sse2";
        }
        if self.0.is_fallback() {
            "scalar"
        } else if cfg!(target_arch = "wasm32") {
            "simd128"
        } else {
            "neon"
        }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn token(self) -> Level {
        self.0
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::best()
    }
}

/// Evaluates an expression with a [`Simd`](crate::simd::Simd) token for a [`SimdLevel`].
///
/// The expression is compiled once for each level. See the [`simd`](crate::simd) module.
#[cfg(target_arch = "x86_64")]
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {{
        use $crate::simd::Simd as _;
        let level = $crate::SimdLevel::token($level);
        if let Some($simd) = level.as_avx2() {
            $simd.vectorize(#[inline(always)] || $work)
        } else if let Some($simd) = level.as_sse4_2() {
            $simd.vectorize(#[inline(always)] || $work)
        } else {
            $crate::dispatch_baseline!(level, $simd => $work)
        }
    }};
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch_baseline {
    ($level:expr, $simd:ident => $work:expr) => {{
        let Some($simd) = $crate::simd::fearless_simd::Level::baseline().as_sse2() else {
            unreachable!("this build assumes SSE2")
        };
        $simd.vectorize(
            #[inline(always)]
            || $work,
        )
    }};
}

#[cfg(all(target_arch = "x86_64", not(target_feature = "sse2")))]
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch_baseline {
    ($level:expr, $simd:ident => $work:expr) => {
        $crate::simd::fearless_simd::dispatch!($level, $simd => $work)
    };
}

/// Evaluates an expression with a [`Simd`](crate::simd::Simd) token for a [`SimdLevel`].
///
/// The expression is compiled once for each level. See the [`simd`](crate::simd) module.
#[cfg(not(target_arch = "x86_64"))]
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {
        $crate::simd::fearless_simd::dispatch!($crate::SimdLevel::token($level), $simd => $work)
    };
}
