//! Ray-traces a shaded view of some shapes, from where the ones that matter can be seen.

mod camera;
mod film;
mod finish;
pub mod fluid;
mod framing;
mod light;
mod overlay;
mod plume;
mod roofs;
mod stage;
mod subjects;

use anyhow::Context;
use sinew_fluid::{FieldId, Smoke};
use sinew_jobs::Jobs;
use sinew_math::{Aabb, DVec3, Line, Pose, Vec3};
use sinew_physics::{ColliderView, ShapeView};

pub use self::light::{PALETTE, Paint};
pub use self::subjects::{Subject, sights};
use crate::arguments::Picture;

/// A shape to draw.
#[derive(Clone, Copy, Debug)]
pub struct Figure<'a> {
    pub shape: ShapeView<'a>,
    pub pose: Pose,
    pub paint: Paint,
    /// What it stands for, whose surface it shows.
    pub collider: Option<ColliderView<'a>>,
}

impl<'a> Figure<'a> {
    pub fn new(shape: ShapeView<'a>, pose: Pose, paint: Paint) -> Self {
        Self {
            shape,
            pose,
            paint,
            collider: None,
        }
    }
}

/// All that a picture shows.
#[derive(Debug)]
pub struct Scene<'a> {
    pub figures: Vec<Figure<'a>>,
    pub subjects: Vec<Subject>,
    /// A box to show from the front, in place of the subjects.
    pub stage: Option<Aabb>,
    pub lines: Vec<Line>,
}

/// The bytes of a PNG file. They do not depend on the number of threads.
pub fn draw(scene: &Scene<'_>, options: &Picture, jobs: &dyn Jobs) -> anyhow::Result<Vec<u8>> {
    let [width, height] = options.size;
    let aspect = width as f32 / height as f32;
    let (stage, camera) =
        framing::compose(scene, options.view, aspect, jobs).context("cannot draw the picture")?;
    let mut canvas = film::expose(&stage, &camera, options, jobs);
    canvas.draw(&scene.lines, &camera, stage.origin);
    encode(options.size, &canvas.colors)
}

/// As [`draw`], for a game's own camera, which is at an offset from what it looks at.
pub fn draw_from(
    figures: &[Figure<'_>],
    (target, offset): (DVec3, Vec3),
    smoke: Option<(&Smoke, FieldId)>,
    options: &Picture,
    jobs: &dyn Jobs,
) -> anyhow::Result<Vec<u8>> {
    let stage = stage::Stage::new(figures, target, jobs).context("cannot draw the picture")?;
    let camera =
        camera::Camera::facing_origin(offset, options.size[0] as f32 / options.size[1] as f32);
    let mut canvas = film::expose(&stage, &camera, options, jobs);
    if let Some((smoke, field)) = smoke {
        canvas.veil(smoke, field, &camera, target);
    }
    encode(options.size, &canvas.colors)
}

/// The PNG file of some sRGB pixels, row by row.
pub fn encode([width, height]: [u32; 2], colors: &[[u8; 3]]) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.add_text_chunk("Software".into(), crate::destination::PICTURE_MAKER.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(colors.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}
