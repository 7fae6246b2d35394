//! Draws lines over a finished picture. Where something hides them, they are faint.

use sinew_math::glam::{DVec2, Vec2};
use sinew_math::{DVec3, Line};

use super::camera::Camera;

/// How much of a hidden line shows.
const HIDDEN: f32 = 0.22;

/// A picture, and how far ahead of the camera each pixel's surface is.
pub struct Canvas {
    pub size: [usize; 2],
    pub colors: Vec<[u8; 3]>,
    pub depths: Vec<f32>,
}

impl Canvas {
    /// `origin` is where the camera's own coordinates are measured from.
    pub fn draw(&mut self, lines: &[Line], camera: &Camera, origin: DVec3) {
        // The strongest line at each pixel wins, so that many hidden ones do not add up.
        let mut ink = vec![([0; 3], 0.0_f32); self.colors.len()];
        for line in lines {
            let ends = [line.from, line.to].map(|end| camera.project(end - origin));
            let Some(ends) = clip(ends, 1e-3 * f64::from(camera.distance)) else {
                continue;
            };
            let size = DVec2::from(self.size.map(|side| side as f64));
            let [from, to] =
                ends.map(|end| ((end.truncate() / end.z + 1.0) * 0.5 * size).as_vec2());
            let steps = (to - from).abs().max_element().ceil().max(1.0);
            for step in 0..=steps as usize {
                let share = step as f32 / steps;
                // It is the inverse of depth that changes evenly across the picture.
                let nearness = (1.0 - f64::from(share)) / ends[0].z + f64::from(share) / ends[1].z;
                for (pixel, cover) in self.splat(from.lerp(to, share)) {
                    let is_hidden = f64::from(self.depths[pixel]) * nearness < 0.994;
                    let strength = cover * if is_hidden { HIDDEN } else { 1.0 };
                    if strength >= ink[pixel].1 {
                        ink[pixel] = (line.color, strength);
                    }
                }
            }
        }
        for (color, (ink, strength)) in self.colors.iter_mut().zip(ink) {
            for (channel, ink) in color.iter_mut().zip(ink) {
                let mixed = f32::from(*channel) * (1.0 - strength) + f32::from(ink) * strength;
                *channel = mixed.round() as u8;
            }
        }
    }

    /// The pixels around a point, and how much of each a line through it covers.
    fn splat(&self, point: Vec2) -> impl Iterator<Item = (usize, f32)> {
        let [width, height] = self.size;
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].into_iter();
        corners.filter_map(move |corner| {
            let pixel = (point - 0.5).floor() + corner;
            let (x, y) = (pixel.x as usize, pixel.y as usize);
            let cover = (1.3 - 1.2 * (pixel + 0.5).distance(point)).clamp(0.0, 1.0);
            (pixel.min_element() >= 0.0 && x < width && y < height).then(|| (y * width + x, cover))
        })
    }
}

/// The part of a projected line that is in view, and `near` or more ahead.
fn clip([from, to]: [DVec3; 2], near: f64) -> Option<[DVec3; 2]> {
    let margins = |end: DVec3| {
        [
            end.z - near,
            end.z - end.x,
            end.z + end.x,
            end.z - end.y,
            end.z + end.y,
        ]
    };
    let (mut start, mut end) = (0.0_f64, 1.0_f64);
    for (a, b) in margins(from).into_iter().zip(margins(to)) {
        match (a >= 0.0, b >= 0.0) {
            (true, true) => {}
            (false, false) => return None,
            (false, true) => start = start.max(a / (a - b)),
            (true, false) => end = end.min(a / (a - b)),
        }
    }
    let ends = [start, end].map(|share| from.lerp(to, share));
    let is_in_view = |end: &DVec3| end.truncate().abs().max_element() < 1.1 * end.z;
    (start <= end && ends.iter().all(is_in_view)).then_some(ends)
}
