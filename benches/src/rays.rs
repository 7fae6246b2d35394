//! The three kinds of ray.

use sinew_bvh::{BuildError, BuildSettings, Tree, WideTree};
use sinew_jobs::Serial;
use sinew_math::{Random, Ray, Vec3};

use crate::level::Level;

const WIDTH: u32 = 1024;
const HEIGHT: u32 = 512;

/// Rays for one level.
#[derive(Clone, Debug)]
pub struct Rays {
    /// One for each pixel, row by row.
    pub camera: Vec<Ray>,
    /// A cosine-weighted bounce from each camera ray that hits, shuffled.
    pub diffuse: Vec<Ray>,
    /// The bounces again, a tenth of the level's diagonal long.
    pub short: Vec<Ray>,
}

impl Rays {
    /// The rays of a level's camera, whose view is 90° wide.
    ///
    /// # Errors
    ///
    /// If the level is not sound.
    pub fn new(level: &Level) -> Result<Self, BuildError> {
        let options = BuildSettings::default();
        let tree = WideTree::from_indexed(&level.vertices, &level.triangles, &options, &Serial)?;
        let diagonal = level.bounds().size().length();

        let (eye, forward) = (level.eye, (level.target - level.eye).normalize());
        let right = forward.cross(Vec3::Y).normalize();
        let up = right.cross(forward);
        let pixel = |index: u32| {
            let x = ((index % WIDTH) as f32 + 0.5 - WIDTH as f32 / 2.0) / HEIGHT as f32;
            let y = 0.5 - ((index / WIDTH) as f32 + 0.5) / HEIGHT as f32;
            Ray::new(eye, (forward + right * x + up * y).normalize())
        };
        let camera: Vec<_> = (0..WIDTH * HEIGHT).map(pixel).collect();

        let mut random = Random::new(2);
        let bounce = |ray: &Ray| {
            let hit = tree.cast_ray(ray).ok()??;
            let normal = hit.primitive.normal();
            let normal = normal * -normal.dot(ray.direction).signum();
            let origin = ray.at(hit.distance) + normal * diagonal * 1e-5;
            Some(Ray::new(
                origin,
                (normal + random.direction()).try_normalize()?,
            ))
        };
        let mut diffuse: Vec<_> = camera.iter().filter_map(bounce).collect();
        for last in (1..diffuse.len()).rev() {
            diffuse.swap(last, random.below(last as u32 + 1) as usize);
        }
        let shorten = |ray: &Ray| ray.with_max_distance(diagonal / 10.0);
        Ok(Self {
            short: diffuse.iter().map(shorten).collect(),
            camera,
            diffuse,
        })
    }
}
