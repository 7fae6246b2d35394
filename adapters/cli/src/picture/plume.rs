//! Lays smoke over a picture.

use sinew_fluid::{FieldId, Smoke};
use sinew_math::glam::Vec2;
use sinew_math::{DVec3, Vec3};

use super::camera::Camera;
use super::overlay::Canvas;

/// The share of light that a metre of smoke of density 1 stops, and its sRGB grey.
const OPACITY: f32 = 5.0;
const GREY: f32 = 235.0;

impl Canvas {
    /// `origin` is where the camera's own coordinates are measured from.
    pub fn veil(&mut self, smoke: &Smoke, field: FieldId, camera: &Camera, origin: DVec3) {
        let (settings, [width, height]) = (smoke.settings(), self.size);
        let (low, stride) = (
            (settings.origin - origin).as_vec3(),
            0.5 * settings.cell_size,
        );
        let density = |point: Vec3| {
            smoke
                .value_at(field, origin + point.as_dvec3())
                .unwrap_or(0.0)
        };
        for (index, (color, depth)) in self.colors.iter_mut().zip(&self.depths).enumerate() {
            let place = Vec2::new((index % width) as f32 + 0.5, (index / width) as f32 + 0.5);
            let ray = camera.ray(place / Vec2::new(width as f32, height as f32));
            let [a, b] =
                [low, low + settings.size()].map(|corner| (corner - ray.origin) / ray.direction);
            let start = a.min(b).max_element().max(0.0);
            let end = a
                .max(b)
                .min_element()
                .min(depth / ray.direction.dot(camera.forward));
            let (mut clear, mut glow) = (1.0, 0.0);
            for step in 0..((end - start) / stride).max(0.0) as u32 {
                let point = ray.at(start + (step as f32 + 0.5) * stride);
                // It thins toward the sides of its box, and shades what is under it.
                let margin = (point - low)
                    .with_y(1.0)
                    .min(low + settings.size() - point)
                    .min_element();
                let stopped = clear
                    * (1.0 - (-OPACITY * stride * density(point) * margin.clamp(0.0, 1.0)).exp());
                glow +=
                    stopped * GREY * (0.45 + 0.55 * (-2.0 * density(point + Vec3::Y * 0.3)).exp());
                clear -= stopped;
            }
            *color = color.map(|it| (f32::from(it) * clear + glow).round() as u8);
        }
    }
}
