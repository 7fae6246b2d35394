//! A pinhole camera that backs away until some balls fit its view.

use sinew_math::glam::Vec2;
use sinew_math::{DVec3, Ray, Vec3};

/// The tangent of half the vertical field of view. A long lens keeps far bodies large.
const HALF_HEIGHT: f32 = 0.27;

/// A subject, relative to the stage's origin.
#[derive(Clone, Copy, Debug)]
pub struct Ball {
    pub center: Vec3,
    pub radius: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub position: Vec3,
    pub right: Vec3,
    pub forward: Vec3,
    /// How far away the subjects are, which sets the scale of the lighting.
    pub distance: f32,
    up: Vec3,
    half_view: Vec2,
}

impl Camera {
    /// The nearest camera that shows all the balls, from `azimuth` about Y and `elevation` above
    /// the horizon, in radians. There must be a ball.
    pub fn fit(balls: &[Ball], azimuth: f32, elevation: f32, aspect: f32) -> Self {
        let level = Vec3::new(azimuth.sin(), 0.0, azimuth.cos());
        let forward = -(level * elevation.cos() + Vec3::Y * elevation.sin());
        let right = Vec3::Y.cross(level);
        let up = right.cross(forward);
        let half_view = Vec2::new(aspect, 1.0) * HALF_HEIGHT;

        // Two opposite planes of the view each touch a ball. They cross at the camera.
        let squeeze = |side: Vec3, slope: f32| {
            let reach = |normal: Vec3| {
                let extent = |ball: &Ball| ball.center.dot(normal) + ball.radius * normal.length();
                balls.iter().map(extent).fold(f32::MIN, f32::max)
            };
            let (high, low) = (
                reach(side - forward * slope),
                reach(-side - forward * slope),
            );
            ((high - low) / 2.0, -(high + low) / (2.0 * slope))
        };
        let margin = 0.9;
        let (x, depth_for_x) = squeeze(right, half_view.x * margin);
        let (y, depth_for_y) = squeeze(up, half_view.y * margin);
        let position = right * x + up * y + forward * depth_for_x.min(depth_for_y);
        let distances = balls.iter().map(|ball| ball.center.distance(position));
        Self {
            position,
            right,
            forward,
            distance: distances.sum::<f32>() / balls.len() as f32,
            up,
            half_view,
        }
    }

    /// A wide lens at `position`, which looks at the origin. It must not be straight above that.
    pub fn facing_origin(position: Vec3, aspect: f32) -> Self {
        let forward = -position.normalize();
        let right = forward.cross(Vec3::Y).normalize();
        Self {
            position,
            right,
            forward,
            distance: 40.0,
            up: right.cross(forward),
            half_view: Vec2::new(aspect, 1.0) * 0.5,
        }
    }

    /// The ray through a point of the picture, from (0, 0) at top left to (1, 1).
    pub fn ray(&self, point: Vec2) -> Ray {
        let offset = (point * 2.0 - 1.0) * self.half_view;
        let direction = self.forward + self.right * offset.x - self.up * offset.y;
        Ray::new(self.position, direction.normalize())
    }

    /// A point's depth ahead, as Z. X and Y over that are from -1 to 1, rightward and downward.
    pub fn project(&self, point: DVec3) -> DVec3 {
        let offset = point - self.position.as_dvec3();
        let axes = [
            self.right / self.half_view.x,
            -self.up / self.half_view.y,
            self.forward,
        ];
        axes.map(|axis| offset.dot(axis.as_dvec3())).into()
    }

    /// The ray that ends at a point.
    pub fn ray_to(&self, point: Vec3) -> Ray {
        let (direction, length) = (point - self.position).normalize_and_length();
        Ray::new(self.position, direction).with_max_distance(length)
    }
}
