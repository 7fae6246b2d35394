//! The two refusals that every part has: a number out of its range, and a count over its limit.

/// A number is NaN, or out of its range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
// Most were `f32`s, which an `f64` would show with nine digits of noise.
#[error("{name} is {}, and must be from {} to {}", *value as f32, *least as f32, *most as f32)]
#[non_exhaustive]
pub struct RangeError {
    /// What the number is.
    pub name: &'static str,
    /// The number.
    pub value: f64,
    /// The least that it may be.
    pub least: f64,
    /// The most that it may be.
    pub most: f64,
}

impl RangeError {
    /// Passes a number that is from `least` to `most`.
    ///
    /// # Errors
    ///
    /// If it is not, or is NaN.
    #[inline]
    pub fn check<T>(name: &'static str, value: T, least: T, most: T) -> Result<(), Self>
    where
        T: PartialOrd + Into<f64>,
    {
        if value >= least && value <= most {
            return Ok(());
        }
        Err(Self {
            name,
            value: value.into(),
            least: least.into(),
            most: most.into(),
        })
    }
}

/// A count is above its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("more than the limit of {limit} {what}")]
#[non_exhaustive]
pub struct LimitError {
    /// What is counted, and the setting to raise if there is one.
    pub what: &'static str,
    /// The most that is allowed.
    pub limit: usize,
}

impl LimitError {
    /// There are more than `limit` of `what`.
    pub const fn new(what: &'static str, limit: usize) -> Self {
        Self { what, limit }
    }

    /// Passes a count that is no more than `limit`.
    ///
    /// # Errors
    ///
    /// If it is more.
    #[inline]
    pub const fn check(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit {
            return Err(Self::new(what, limit));
        }
        Ok(())
    }
}
