//! Judges a run, in the same way whichever engine made it.

use sinew_math::{Pose, Vec3};
use sinew_peer_protocol::Timed;
use sinew_peer_protocol::physics::{Outcome, Sample};
use sinew_physics::{BodyKind, Coordinates};
use sinew_samples::benchmark::{Scene, Turning};

/// Means are over dynamic bodies or over joints, and over the whole run unless they say otherwise.
pub struct Summary {
    pub step_ms: f64,
    pub mean_height: f64,
    /// Of the last piece, at the end.
    pub last_height: f64,
    /// At the end.
    pub mean_speed: f64,
    /// Between a joint's anchors.
    pub mean_gap: f64,
    pub widest_gap: f64,
    /// Radians past a joint's limits.
    pub mean_excess: f64,
}

impl Summary {
    pub fn new(scene: &Scene, steps: u32, Timed { seconds, outcome }: &Timed<Outcome>) -> Self {
        let dynamic = || {
            (0..scene.pieces.len()).filter(|&index| scene.pieces[index].kind == BodyKind::Dynamic)
        };
        let last = &outcome[outcome.len() - 1];
        let joints = || {
            outcome.iter().flat_map(|sample| {
                scene.ties.iter().map(|tie| {
                    let [a, b] = tie.pieces.map(|piece| pose(sample, piece));
                    (tie.turning, tie.def().coordinates(&a, &b))
                })
            })
        };
        let heights = outcome
            .iter()
            .flat_map(|sample| dynamic().map(|index| sample[index].0.0[1]));
        Self {
            step_ms: 1e3 * seconds / f64::from(steps),
            mean_height: mean(heights),
            last_height: pose(last, scene.pieces.len() - 1).position.y,
            mean_speed: mean(dynamic().map(|index| last[index].1)),
            mean_gap: mean(joints().map(|(_, at)| at.distance)),
            widest_gap: joints()
                .map(|(_, at)| at.distance)
                .fold(0.0, f32::max)
                .into(),
            mean_excess: mean(joints().map(|(turning, at)| excess(turning, &at))),
        }
    }
}

fn pose(sample: &Sample, index: usize) -> Pose {
    let ((position, rotation), _) = sample[index];
    Pose::new(Vec3::from(position), rotation)
}

fn mean(values: impl Iterator<Item = f32>) -> f64 {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| {
        (sum + f64::from(value), count + 1)
    });
    sum / f64::from(count.max(1))
}

fn excess(turning: Turning, at: &Coordinates) -> f32 {
    let (min, max, swing) = match turning {
        Turning::Ball => return 0.0,
        Turning::Hinge(min, max) => (min, max, 0.0),
        Turning::Socket(swing, twist) => (-twist, twist, swing),
    };
    let swung = (at.swing[0].hypot(at.swing[1]) - swing).max(0.0);
    swung.hypot(at.twist - at.twist.clamp(min, max))
}
