//! When a moving box touches a box or a triangle, by separating axes, in `f64`.

use sinew_math::{Aabb, DVec3, Vec3, max, min};

use super::Triangle;

/// The span of time in which no axis tried so far separates the two shapes.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    opens: f64,
    closes: f64,
}

impl Window {
    /// When `moving` touches `fixed`, from time zero to `end`.
    #[inline]
    pub fn of_boxes(moving: &Aabb, velocity: Vec3, fixed: &Aabb, end: f64) -> Self {
        let low = fixed.min.as_dvec3() - moving.max.as_dvec3();
        let high = fixed.max.as_dvec3() - moving.min.as_dvec3();
        let mut window = Self {
            opens: 0.0,
            closes: end,
        };
        for axis in 0..3 {
            window.narrow(low[axis], high[axis], f64::from(velocity[axis]));
        }
        window
    }

    /// When `moving` touches `triangle`, from time zero to one.
    pub fn of_triangle(moving: &Aabb, velocity: Vec3, triangle: &Triangle) -> Self {
        let mut window = Self::of_boxes(moving, velocity, &triangle.bounds(), 1.0);
        let (low, high) = (moving.min.as_dvec3(), moving.max.as_dvec3());
        let (center, half) = ((low + high) * 0.5, (high - low) * 0.5);
        let [a, b, c] = triangle.vertices.map(|vertex| vertex.as_dvec3() - center);
        let velocity = velocity.as_dvec3();
        let mut overlaps_along = |axis: DVec3| {
            let (a, b, c) = (axis.dot(a), axis.dot(b), axis.dot(c));
            let reach = axis.abs().dot(half);
            let (low, high) = (min(a, min(b, c)), max(a, max(b, c)));
            window.narrow(low - reach, high + reach, axis.dot(velocity));
            window.opens <= window.closes
        };
        let _ = overlaps_along((b - a).cross(c - a))
            && [b - a, c - b, a - c].into_iter().all(|edge| {
                overlaps_along(DVec3::new(0.0, -edge.z, edge.y))
                    && overlaps_along(DVec3::new(edge.z, 0.0, -edge.x))
                    && overlaps_along(DVec3::new(-edge.y, edge.x, 0.0))
            });
        window
    }

    /// The time of the first touch, if there is one.
    #[inline]
    pub fn opening(self) -> Option<f32> {
        (self.opens <= self.closes).then_some(self.opens as f32)
    }

    /// Keeps the times at which `speed * time` lies between `low` and `high`.
    #[inline]
    fn narrow(&mut self, low: f64, high: f64, speed: f64) {
        if speed != 0.0 {
            let (a, b) = (low / speed, high / speed);
            self.opens = max(min(a, b), self.opens);
            self.closes = min(max(a, b), self.closes);
        } else if low > 0.0 || high < 0.0 {
            self.closes = f64::NEG_INFINITY;
        }
    }
}
