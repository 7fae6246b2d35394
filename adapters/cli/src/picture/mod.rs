//! Ray-traces a shaded view of some shapes, from where the ones that matter can be seen.

mod camera;
mod film;
mod framing;
mod light;
mod roofs;
mod stage;

use anyhow::Context;
use sinew_jobs::Jobs;
use sinew_math::{Aabb, DVec3, Pose, Vec3};
use sinew_physics::{ShapeView, TriangleMesh};
use sinew_samples::Place;

pub use self::light::Paint;
use crate::arguments::Picture;

/// A shape to draw.
#[derive(Clone, Copy, Debug)]
pub struct Figure<'a> {
    pub shape: ShapeView<'a>,
    pub pose: Pose,
    pub paint: Paint,
}

/// A ball of space that the picture should show.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    pub center: DVec3,
    pub radius: f32,
}

impl Subject {
    /// The ball through the corners of a box.
    pub fn around(bounds: &Aabb) -> Self {
        Self {
            center: bounds.center().as_dvec3(),
            radius: 0.5 * bounds.size().length(),
        }
    }
}

/// What to show of a level that has no bodies: its floors, or all of a mesh that has few.
pub fn sights(level: &TriangleMesh) -> Vec<Subject> {
    let bounds = level.tree().total_bounds();
    let places = sinew_samples::scatter(level, 1000);
    let is_prop = places.len() < 1000 || bounds.size().max_element() < 5.0;
    if is_prop {
        return vec![Subject::around(&bounds.placed_at(level.origin()))];
    }
    let subject = |&Place { center, radius, .. }: &Place| {
        let floor = ShapeView::Mesh(level).cast_ray(&Pose::IDENTITY, center, Vec3::NEG_Y, f32::MAX);
        let fall = floor.map_or(0.0, |hit| hit.distance - radius);
        let center = center - DVec3::Y * f64::from(fall);
        Subject { center, radius }
    };
    places.iter().map(subject).collect()
}

/// The bytes of a PNG file. They do not depend on the number of threads.
pub fn draw(
    figures: &[Figure<'_>],
    subjects: &[Subject],
    options: &Picture,
    jobs: &dyn Jobs,
) -> anyhow::Result<Vec<u8>> {
    let [width, height] = options.size;
    let aspect = width as f32 / height as f32;
    let (stage, camera) =
        framing::compose(figures, subjects, aspect, jobs).context("cannot draw the picture")?;
    let pixels = film::expose(&stage, &camera, options, jobs);

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}
