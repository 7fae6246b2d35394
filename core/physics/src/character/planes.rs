//! The planes that hem a character in, and the motion nearest to a wish that they allow.

use sinew_math::{DVec3, Vec3, max};

pub(super) const MAX_PLANES: usize = 8;
/// The cosine beyond which two normals differ only by rounding.
pub(super) const SAME: f32 = 0.999_99;
/// The share of a motion by which it is turned away from a plane that it has met twice.
pub(super) const NUDGE: f32 = 1e-3;

/// A motion `x` is allowed if `normal · x >= least`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: Vec3,
    pub least: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Planes(pub heapless::Vec<Plane, MAX_PLANES>);

impl Planes {
    /// One too many is left out. Every motion is swept afterward, so that is safe.
    pub fn add(&mut self, normal: Vec3, least: f32) {
        let _ = self.0.push(Plane { normal, least });
    }

    /// Adds a plane that a motion of `length` has run into.
    pub fn block(&mut self, normal: Vec3, length: f32) {
        match self
            .0
            .iter_mut()
            .find(|plane| plane.normal.dot(normal) > SAME)
        {
            Some(plane) => (plane.normal, plane.least) = (normal, plane.least + NUDGE * length),
            None => self.add(normal, 0.0),
        }
    }

    /// As [`nearest`](Self::nearest), for planes that allow standing still, or nearly.
    pub fn clip(&self, wish: Vec3) -> Vec3 {
        self.nearest(wish).unwrap_or_default()
    }

    /// The allowed motion that is nearest to `wish`. `None` if there is none, or if it is so far off
    /// that the planes are as good as opposed.
    ///
    /// It lies on at most three planes, none of which pulls, so each such set is tried.
    pub fn nearest(&self, wish: Vec3) -> Option<Vec3> {
        let (count, start) = (self.0.len(), wish.as_dvec3());
        let normal = |index: usize| self.0[index].normal.as_dvec3();
        let lack = |index: usize| f64::from(self.0[index].least) - normal(index).dot(start);
        let worst = (0..count).map(lack).fold(0.0, max);
        if worst == 0.0 {
            return Some(wish);
        }
        let tolerance = 1e-6 * (start.length() + worst);
        let allowed = |change: DVec3| {
            let fits = (0..count).all(|index| normal(index).dot(change) >= lack(index) - tolerance);
            (fits && change.length() <= start.length() + 8.0 * worst)
                .then(|| (start + change).as_vec3())
        };
        let pairs = || (0..count).flat_map(|i| (0..i).map(move |j| (i, j)));

        let on_one = |i| {
            let push = lack(i) / normal(i).length_squared();
            (push > 0.0).then(|| allowed(normal(i) * push))?
        };
        let on_two = |(i, j)| {
            let (a, b) = (normal(i), normal(j));
            let (area, cosine) = (a.cross(b).length_squared(), a.dot(b));
            let pushes = [
                lack(i) * b.length_squared() - lack(j) * cosine,
                lack(j) * a.length_squared() - lack(i) * cosine,
            ];
            (area > 1e-12 && pushes.iter().all(|&push| push >= 0.0))
                .then(|| allowed((a * pushes[0] + b * pushes[1]) / area))?
        };
        let on_three = |(i, j, k)| {
            let (a, b, c) = (normal(i), normal(j), normal(k));
            let volume = a.dot(b.cross(c));
            if volume.abs() < 1e-6 {
                return None;
            }
            let duals = [b.cross(c), c.cross(a), a.cross(b)].map(|dual| dual / volume);
            let change = duals[0] * lack(i) + duals[1] * lack(j) + duals[2] * lack(k);
            duals
                .iter()
                .all(|dual| dual.dot(change) >= 0.0)
                .then(|| allowed(change))?
        };
        (0..count)
            .find_map(on_one)
            .or_else(|| pairs().find_map(on_two))
            .or_else(|| {
                pairs()
                    .flat_map(|(i, j)| (0..j).map(move |k| (i, j, k)))
                    .find_map(on_three)
            })
    }
}
