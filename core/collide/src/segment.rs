//! Line segments: nearest points, and clipping.

use sinew_math::{Vec3, clamp, max, min};

/// The points `center + half * t`, for `t` from -1 to 1. It may have no length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub center: Vec3,
    pub half: Vec3,
}

impl Segment {
    #[inline]
    pub fn between(from: Vec3, to: Vec3) -> Self {
        Self {
            center: (from + to) * 0.5,
            half: (to - from) * 0.5,
        }
    }

    #[inline]
    pub fn at(&self, t: f32) -> Vec3 {
        self.center + self.half * t
    }

    #[inline]
    pub fn is_point(&self) -> bool {
        self.half == Vec3::ZERO
    }

    /// The point of the segment that is nearest to `point`.
    #[inline]
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let square = max(self.half.length_squared(), f32::MIN_POSITIVE);
        self.at(clamp(
            (point - self.center).dot(self.half) / square,
            -1.0,
            1.0,
        ))
    }

    /// The nearest points of two segments: on this one, then on `other`.
    #[inline]
    pub fn nearest_pair(&self, other: &Self) -> (Vec3, Vec3) {
        if other.is_point() {
            return (self.nearest(other.center), other.center);
        }
        // The lines' nearest point, by cross products, which stay exact when nearly parallel.
        let across = self.half.cross(other.half);
        let square = max(across.length_squared(), f32::MIN_POSITIVE);
        let t = (other.center - self.center).cross(other.half).dot(across) / square;
        let on_other = other.nearest(self.at(clamp(t, -1.0, 1.0)));
        (self.nearest(on_other), on_other)
    }
}

/// A range of a [`Segment`]'s parameter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    low: f32,
    high: f32,
}

impl Span {
    pub const WHOLE: Self = Self {
        low: -1.0,
        high: 1.0,
    };

    /// Keeps the part where `value + slope * t` is at most zero.
    #[inline]
    pub fn keep_below(&mut self, value: f32, slope: f32) {
        if slope > 0.0 {
            self.high = min(self.high, -value / slope);
        } else if slope < 0.0 {
            self.low = max(self.low, -value / slope);
        } else if value > 0.0 {
            self.high = f32::NEG_INFINITY;
        }
    }

    /// Keeps the part where `value + slope * t` is within `reach` of zero.
    #[inline]
    pub fn keep_within(&mut self, value: f32, slope: f32, reach: f32) {
        self.keep_below(value - reach, slope);
        self.keep_below(-value - reach, -slope);
    }

    /// The ends of what is left of `segment`.
    #[inline]
    pub fn ends(self, segment: &Segment) -> Option<[Vec3; 2]> {
        (self.low <= self.high).then(|| [segment.at(self.low), segment.at(self.high)])
    }
}
