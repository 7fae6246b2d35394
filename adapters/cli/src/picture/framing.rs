//! Chooses what to show, from where, and how much of the level to open up for it.

use std::f32::consts::TAU;

use sinew_bvh::Triangle;
use sinew_jobs::Jobs;
use sinew_math::{Aabb, DVec3, Vec3};

use super::camera::{Ball, Camera};
use super::stage::{Stage, is_wall};
use super::{Paint, Scene, Subject, roofs};

/// With this share of the subjects in sight, the level is left as it is.
const ENOUGH: f32 = 0.6;

/// Once its roofs are lifted, little is lost by opening its walls too.
const ENOUGH_WITHOUT_ROOFS: f32 = 0.85;

/// The most subjects whose lines of sight are tested.
const PROBES: usize = 1000;

/// `view` is the azimuth and the elevation, if the user chose them.
pub fn compose<'a>(
    scene: &Scene<'a>,
    view: Option<[f32; 2]>,
    aspect: f32,
    jobs: &dyn Jobs,
) -> anyhow::Result<(Stage<'a>, Camera)> {
    let Scene {
        figures, subjects, ..
    } = scene;
    let fit = |balls: &[Ball], usual: [f32; 2]| {
        let [azimuth, elevation] = view.unwrap_or(usual);
        Camera::fit(balls, azimuth, elevation, aspect)
    };
    if let Some(bounds) = scene.stage {
        let corners = bounds.corners().map(|center| Ball {
            center,
            radius: 0.0,
        });
        return Ok((
            Stage::new(figures, DVec3::ZERO, jobs)?,
            fit(&corners, [0.25, 0.45]),
        ));
    }
    let (origin, mut balls) = main_group(subjects);
    let mut stage = Stage::new(figures, origin, jobs)?;
    if subjects.iter().all(|subject| subject.is_scenery) {
        return Ok((stage, fit(&balls, [0.9, 0.45])));
    }
    let probes: Vec<Ball> = (balls.iter().copied())
        .step_by(balls.len().div_ceil(PROBES))
        .collect();
    // A lone body is shown with its surroundings.
    let radii = balls.iter().map(|ball| ball.radius);
    balls.push(Ball {
        center: Aabb::from_points(balls.iter().map(|ball| ball.center)).center(),
        radius: 5.5 * radii.fold(f32::MAX, f32::min),
    });

    let (camera, share) = best_view(&stage, &balls, &probes, (view, aspect), false);
    if share >= ENOUGH {
        return Ok((stage, camera));
    }
    stage.lift(&roofs::over(&stage, &probes), jobs)?;
    let (camera, share) = best_view(&stage, &balls, &probes, (view, aspect), false);
    if share >= ENOUGH_WITHOUT_ROOFS {
        return Ok((stage, camera));
    }
    let (camera, _) = best_view(&stage, &balls, &probes, (view, aspect), true);
    let marks: Vec<bool> = (stage.triangles.iter())
        .map(|triangle| is_open(triangle, &camera))
        .collect();
    stage.lift(&marks, jobs)?;
    let sight_lines = probes.iter().map(|probe| camera.ray_to(probe.center));
    stage.lift_solids(sight_lines, 1 + probes.len() / 50, jobs)?;
    Ok((stage, camera))
}

/// Whether a doll's house would leave a face out: it is a wall that turns its back on the camera.
fn is_open(triangle: &Triangle, camera: &Camera) -> bool {
    let normal = triangle.normal();
    is_wall(normal) && normal.dot(triangle.vertices[0] - camera.position) > 0.0
}

/// The middle of the subjects, and those near it: one stray must not shrink the rest to specks.
fn main_group(subjects: &[Subject]) -> (DVec3, Vec<Ball>) {
    if subjects.is_empty() {
        let (center, radius) = (Vec3::ZERO, 1.0);
        return (DVec3::ZERO, vec![Ball { center, radius }]);
    }
    let quantile = |share: f64, measure: &dyn Fn(&Subject) -> f64| {
        let mut values: Vec<f64> = subjects.iter().map(measure).collect();
        let rank = ((values.len() - 1) as f64 * share) as usize;
        *values.select_nth_unstable_by(rank, f64::total_cmp).1
    };
    let middle = DVec3::from([0, 1, 2].map(|axis| quantile(0.5, &|it| it.center[axis])));
    let spread = quantile(0.75, &|subject| subject.center.distance(middle));
    let size = quantile(0.5, &|subject| subject.radius.into());
    let reach = (3.0 * spread).max(100.0 * size);
    let near = (subjects.iter()).filter(|subject| subject.center.distance(middle) <= reach);
    let balls = near.map(|subject| Ball {
        center: (subject.center - middle).as_vec3(),
        radius: subject.radius,
    });
    (middle, balls.collect())
}

/// The camera that shows the most subjects largest, and the share of them that it shows.
fn best_view(
    stage: &Stage<'_>,
    balls: &[Ball],
    probes: &[Ball],
    (view, aspect): (Option<[f32; 2]>, f32),
    opens_walls: bool,
) -> (Camera, f32) {
    // A low view shows depth and walls, so a steep one has to earn its place.
    let elevations = [(32_f32, 1.0), (42.0, 0.96), (54.0, 0.88), (68.0, 0.76)];
    let views = elevations.into_iter().flat_map(|(elevation, merit)| {
        // No view is square to the axes, along which most walls run.
        (0..12_u8).map(move |turn| {
            let azimuth = (f32::from(turn) + 0.6) * TAU / 12.0;
            let [azimuth, elevation] = view.unwrap_or([azimuth, elevation.to_radians()]);
            let camera = Camera::fit(balls, azimuth, elevation, aspect);
            let is_seen = |ball: &&Ball| {
                let ray = camera.ray_to(ball.center);
                let is_open = |triangle: &Triangle| opens_walls && is_open(triangle, &camera);
                stage
                    .look(&ray, is_open, |paint| {
                        !opens_walls && paint == Paint::Scenery
                    })
                    .is_none()
            };
            let share = probes.iter().filter(is_seen).count() as f32 / probes.len() as f32;
            // Of equal views, the first wins: it looks along -Z, as glTF's cameras do.
            let merit = merit * (1.0 - 0.002 * f32::from(turn));
            (camera, share, merit * (share + 0.01) / camera.distance)
        })
    });
    let best = views.max_by(|a, b| a.2.total_cmp(&b.2));
    best.map(|(camera, share, _)| (camera, share))
        .expect("there are views")
}
