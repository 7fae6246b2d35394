//! Scalar operations whose standard forms differ between targets, or need `std`.

/// The smaller value: `b` when they compare equal, or when either is NaN.
///
/// `f32::min` leaves the choice between `0.0` and `-0.0` to the target.
#[inline(always)]
pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The larger value: `b` when they compare equal, or when either is NaN.
#[inline(always)]
pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// `value`, held between `low` and `high`. It never panics, and turns NaN into `low`.
#[inline(always)]
pub fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    min(max(value, low), high)
}

/// The correctly rounded square root.
#[inline(always)]
pub fn sqrt(value: f32) -> f32 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrtf(value);
}

/// The correctly rounded square root of a double.
#[inline]
pub fn sqrt_f64(value: f64) -> f64 {
    libm::sqrt(value)
}
