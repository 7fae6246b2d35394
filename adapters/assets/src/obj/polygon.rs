//! Cuts a face into triangles that keep its winding.

use earcut::Earcut;
use sinew_math::DVec3;
use sinew_math::glam::DVec2;

/// Scratch space that is kept from face to face.
#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    outline: Vec<[f64; 2]>,
    ears: Vec<u32>,
}

impl Triangulator {
    /// Appends at most `corners.len() - 2` triangles. There must be three corners or more.
    pub(super) fn cut(&mut self, points: &[DVec3], corners: &[u32], output: &mut Vec<[u32; 3]>) {
        let first = points[corners[0] as usize];
        let spoke = |corner: u32| points[corner as usize] - first;
        let fan = || {
            corners[1..]
                .array_windows()
                .map(|&[b, c]| [corners[0], b, c])
        };
        let area = |[_, b, c]: [u32; 3]| spoke(b).cross(spoke(c));
        let normal: DVec3 = fan().map(area).sum();

        // A fan covers the face exactly when none of its triangles is turned over.
        if fan().all(|triangle| area(triangle).dot(normal) >= 0.0) {
            output.extend(fan());
            return;
        }

        // Seen along the normal's largest axis, and mirrored if need be, it runs anticlockwise.
        let axis = normal.abs().max_position();
        let flatten = |point: DVec3| {
            [
                point[(axis + 1) % 3] * normal[axis].signum(),
                point[(axis + 2) % 3],
            ]
        };
        self.outline.clear();
        self.outline
            .extend(corners.iter().map(|&corner| flatten(spoke(corner))));
        self.earcut.earcut_slice(&self.outline, &[], &mut self.ears);
        let ears = self.ears.as_chunks::<3>().0.iter().take(corners.len() - 2);
        output.extend(ears.map(|&[a, b, c]| {
            let [p, q, r] = [a, b, c].map(|ear| DVec2::from(self.outline[ear as usize]));
            let turned_over = (q - p).perp_dot(r - p) < 0.0;
            (if turned_over { [a, c, b] } else { [a, b, c] }).map(|ear| corners[ear as usize])
        }));
    }
}
