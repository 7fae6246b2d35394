//! Manifolds, and the choice of four points that stand for many.

use sinew_math::{Rotation, Vec3, max, min};

/// Points nearer than this, in metres, to one another or to a line of others add no support.
const SAME_PLACE: f32 = 0.0005;
/// Metres within which two points are as deep but for rounding.
pub(crate) const SAME_DEPTH: f32 = 1e-4;
/// A point this many metres further off than the deepest counts for half.
const HALF_WEIGHT: f32 = 0.0005;
/// Metres by which a rim may be higher on one side, and still count as level.
pub(crate) const LEVEL: f32 = 0.002;
/// The same for a small rim, as a share of its width.
const LEVEL_SLOPE: f32 = 0.02;

/// Stands for the triangle of a shape that has none. An `Option` would make every manifold larger.
const NO_TRIANGLE: u32 = u32::MAX;

/// A place where two shapes touch, or nearly do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ManifoldPoint {
    /// Midway between the surfaces, from the second shape's origin, along the world's axes.
    pub position: Vec3,
    /// The gap along the normal: negative where the shapes overlap.
    pub separation: f32,
}

impl ManifoldPoint {
    /// From a point on the first shape.
    #[inline]
    pub(super) fn on_first(point: Vec3, normal: Vec3, separation: f32) -> Self {
        Self {
            position: point + normal * (0.5 * separation),
            separation,
        }
    }

    /// From a point on the second shape.
    #[inline]
    pub(super) fn on_second(point: Vec3, normal: Vec3, separation: f32) -> Self {
        Self::on_first(point, -normal, separation)
    }
}

/// One to four points of contact that share a normal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Manifold {
    normal: Vec3,
    count: u8,
    points: [ManifoldPoint; 4],
    triangles: [u32; 2],
}

impl Manifold {
    /// The unit vector from the first shape toward the second.
    #[inline]
    pub fn normal(&self) -> Vec3 {
        self.normal
    }

    /// The points. One of them is the deepest, to a tenth of a millimetre; or to half of one, round a level rim.
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..usize::from(self.count)]
    }

    /// The triangle of each shape at the deepest point, if that shape has triangles.
    #[inline]
    pub fn triangles(&self) -> [Option<u32>; 2] {
        self.triangles
            .map(|index| (index != NO_TRIANGLE).then_some(index))
    }

    #[inline]
    pub(super) fn with_triangles(self, triangles: [Option<u32>; 2]) -> Self {
        Self {
            triangles: triangles.map(|index| index.unwrap_or(NO_TRIANGLE)),
            ..self
        }
    }

    /// Keeps a deepest point, and up to three more that span the most area with it.
    #[inline]
    pub(super) fn reduce(normal: Vec3, points: &[ManifoldPoint]) -> Option<Self> {
        let mut manifold = Self {
            normal,
            count: 1,
            points: [*points.first()?; 4],
            triangles: [NO_TRIANGLE; 2],
        };
        if points.len() > 1 {
            manifold.choose(points);
        }
        Some(manifold)
    }

    /// As [`reduce`](Self::reduce), for points that may lie all round a rim. If they are nearly
    /// level, the choice ignores their depths: otherwise it would follow each slight tilt round the
    /// rim, and a stack of drums would wobble for ever.
    #[inline]
    pub(super) fn reduce_rim(normal: Vec3, points: &[ManifoldPoint]) -> Option<Self> {
        let least = least_separation(points);
        let spread = points
            .iter()
            .fold(0.0, |most, point| max(point.separation - least, most));
        if points.len() > 4 && spread <= LEVEL {
            // No edge of a shape that is square to the axes lies across this.
            let across = normal.cross(if normal.y.abs() > 0.8 {
                Vec3::new(0.92, 0.0, 0.39)
            } else {
                Vec3::new(0.23, 0.92, 0.31)
            });
            let mut manifold = Self::reduce(normal, &points[..1])?;
            manifold.span(
                best(points, |point| point.position.dot(across)).0,
                points,
                |_| 1.0,
            );
            // A square in a circle has a corner within 15% of the way across from any point.
            let width = manifold.points[0]
                .position
                .distance(manifold.points[1].position);
            if spread <= LEVEL_SLOPE * width
                && least_separation(manifold.points()) <= least + 0.2 * spread + 0.5 * SAME_DEPTH
            {
                return Some(manifold);
            }
        }
        Self::reduce(normal, points)
    }

    fn choose(&mut self, points: &[ManifoldPoint]) {
        // Among points that are as deep but for rounding, take one on the rim.
        let least = least_separation(points);
        let deep = least + SAME_DEPTH;
        let some_point = points[0].position;
        let (first, _) = best(points, |point| {
            if point.separation <= deep {
                point.position.distance_squared(some_point)
            } else {
                -1.0
            }
        });
        // A point that is still some way off gives less support than its place suggests.
        self.span(first, points, |point| {
            HALF_WEIGHT / (HALF_WEIGHT + point.separation - least)
        });
    }

    /// Keeps `first`, and up to three more points that span the most area with it.
    #[inline]
    fn span(
        &mut self,
        first: ManifoldPoint,
        points: &[ManifoldPoint],
        weight: impl Fn(&ManifoldPoint) -> f32,
    ) {
        self.points[0] = first;
        let a = first.position;
        let (second, square) = best(points, |point| {
            ((point.position - a) * weight(point))
                .cross(self.normal)
                .length_squared()
        });
        if square < SAME_PLACE * SAME_PLACE {
            return;
        }
        self.push(second);

        // Dot products with these give twice the area that a point adds on one side of an edge.
        let b = second.position;
        let off_ab = self.normal.cross(b - a);
        let least_area = SAME_PLACE * off_ab.length();
        let (third, area) = best(points, |point| {
            (point.position - a).dot(off_ab).abs() * weight(point)
        });
        if area < least_area {
            return;
        }
        self.push(third);

        let c = third.position;
        let outward = if (c - a).dot(off_ab) > 0.0 {
            -self.normal
        } else {
            self.normal
        };
        let off = [
            outward.cross(b - a),
            outward.cross(c - b),
            outward.cross(a - c),
        ];
        let (fourth, area) = best(points, |point @ &ManifoldPoint { position, .. }| {
            max(
                max((position - a).dot(off[0]), (position - b).dot(off[1])),
                (position - c).dot(off[2]),
            ) * weight(point)
        });
        if area >= least_area {
            self.push(fourth);
        }
    }

    fn push(&mut self, point: ManifoldPoint) {
        self.points[usize::from(self.count)] = point;
        self.count += 1;
    }

    /// Carries it out of a local frame: moves its points by `shift`, then turns everything.
    #[inline]
    pub(super) fn leave_frame(&mut self, shift: Vec3, rotation: Rotation) {
        self.normal = rotation * self.normal;
        for point in &mut self.points[..usize::from(self.count)] {
            point.position = rotation * (point.position + shift);
        }
    }

    /// Swaps the roles of the shapes, but for the origin of the points.
    #[inline]
    pub(super) fn flip(&mut self) {
        self.normal = -self.normal;
        self.triangles.swap(0, 1);
    }

    /// Moves its points.
    #[inline]
    pub(super) fn shift(&mut self, by: Vec3) {
        for point in &mut self.points[..usize::from(self.count)] {
            point.position += by;
        }
    }
}

/// Infinite if there are no points.
#[inline]
pub(super) fn least_separation(points: &[ManifoldPoint]) -> f32 {
    points
        .iter()
        .fold(f32::INFINITY, |least, point| min(least, point.separation))
}

/// The first point with the highest score, and that score.
#[inline]
fn best(points: &[ManifoldPoint], score: impl Fn(&ManifoldPoint) -> f32) -> (ManifoldPoint, f32) {
    let (mut best, mut highest) = (0, f32::NEG_INFINITY);
    for (index, point) in points.iter().enumerate() {
        let score = score(point);
        best = if score > highest { index } else { best };
        highest = max(score, highest);
    }
    (points[best], highest)
}
