//! Ray-traces a shaded view of some shapes, from where the ones that matter can be seen.

mod camera;
mod film;
mod framing;
mod light;
mod roofs;
mod stage;
mod subjects;

use anyhow::Context;
use sinew_jobs::Jobs;
use sinew_math::Pose;
use sinew_physics::ShapeView;

pub use self::light::Paint;
pub use self::subjects::{Subject, sights};
use crate::arguments::Picture;

/// A shape to draw.
#[derive(Clone, Copy, Debug)]
pub struct Figure<'a> {
    pub shape: ShapeView<'a>,
    pub pose: Pose,
    pub paint: Paint,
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
