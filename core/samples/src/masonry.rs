//! Builds a level's triangles from closed, convex pieces.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use sinew_math::Vec3;

#[derive(Default)]
pub(crate) struct Masonry {
    pub(crate) vertices: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
}

impl Masonry {
    /// The solid that a flat, convex outline covers as it moves by `travel`. It faces outward.
    pub(crate) fn prism(&mut self, outline: &[Vec3], travel: Vec3) {
        let (base, count) = (self.vertices.len() as u32, outline.len() as u32);
        self.vertices.extend(outline);
        self.vertices
            .extend(outline.iter().map(|&corner| corner + travel));
        let normal = (outline[1] - outline[0]).cross(outline[2] - outline[0]);
        let is_inside_out = normal.dot(travel) < 0.0;
        let mut add = |[a, b, c]: [u32; 3]| {
            let corners = if is_inside_out { [a, c, b] } else { [a, b, c] };
            self.triangles.push(corners.map(|corner| base + corner));
        };
        for this in 0..count {
            let next = (this + 1) % count;
            add([this, next, count + next]);
            add([this, count + next, count + this]);
            if this != 0 && next != 0 {
                add([0, next, this]);
                add([count, count + this, count + next]);
            }
        }
    }

    /// A box, from its ranges along each axis.
    pub(crate) fn block(&mut self, x: [f32; 2], y: [f32; 2], z: [f32; 2]) {
        let corners = [[0, 0], [1, 0], [1, 1], [0, 1]];
        let outline = corners.map(|[i, k]| Vec3::new(x[i], y[0], z[k]));
        self.prism(&outline, Vec3::Y * (y[1] - y[0]));
    }

    /// A slope that climbs from `foot` by `climb`, and is as wide as `across`.
    pub(crate) fn ramp(&mut self, foot: Vec3, climb: Vec3, across: Vec3) {
        self.prism(&[foot, foot + climb.with_y(0.0), foot + climb], across);
    }

    /// As [`ramp`](Self::ramp), in steps.
    pub(crate) fn stairs(&mut self, foot: Vec3, climb: Vec3, across: Vec3, steps: u8) {
        let step = climb / f32::from(steps);
        for index in (0..steps).map(f32::from) {
            let near = foot + step.with_y(0.0) * index;
            let far = foot + step.with_y(0.0) * (index + 1.0);
            let outline = [near, far, far + across, near + across];
            self.prism(&outline, Vec3::Y * (step.y * (index + 1.0)));
        }
    }

    /// An upright cylinder of 16 sides.
    pub(crate) fn column(&mut self, foot: Vec3, radius: f32, height: f32) {
        let outline: [Vec3; 16] = core::array::from_fn(|side| {
            let (z, x) = libm::sincosf(side as f32 * (TAU / 16.0));
            foot + Vec3::new(x, 0.0, z) * radius
        });
        self.prism(&outline, Vec3::Y * height);
    }
}
