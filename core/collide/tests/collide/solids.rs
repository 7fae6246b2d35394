//! Any convex shape by its textbook formulas, in `f64`, and checks of answers against them. The
//! fuzz target for pairs of shapes shares this file.
//!
//! A gap along any direction is at most the distance, and two points of the shapes are at least the
//! distance apart. So an answer whose normal and points agree is proved right.

use sinew_collide::{Contacts, Primitive, Separation, ShapeView};
use sinew_math::{Aabb, DVec3, Pose, Random, Vec3, max, min};

#[derive(Clone, Debug)]
pub struct Solid {
    pub pose: Pose,
    /// Centres and radii of discs across Y, whose hull is the core. A point is a disc too.
    discs: Vec<(DVec3, f64)>,
    radius: f64,
}

impl Solid {
    /// A mesh is taken for the hull of its vertices.
    pub fn new(shape: ShapeView<'_>, pose: &Pose) -> Self {
        let points = |points: &[Vec3]| points.iter().map(|&point| (point, 0.0)).collect();
        let ends = |half: f32, bottom, top| vec![(Vec3::Y * -half, bottom), (Vec3::Y * half, top)];
        let (discs, radius): (Vec<(Vec3, f32)>, f32) = match shape {
            ShapeView::Primitive(primitive) => match primitive {
                Primitive::Sphere { radius } => (points(&[Vec3::ZERO]), radius),
                Primitive::Capsule {
                    radius,
                    half_height,
                } => (ends(half_height, 0.0, 0.0), radius),
                Primitive::Cuboid { half_extents } => (
                    points(&Aabb::new(-half_extents, half_extents).corners()),
                    0.0,
                ),
                Primitive::Cylinder {
                    radius,
                    half_height,
                } => (ends(half_height, radius, radius), 0.0),
                Primitive::Cone {
                    radius,
                    half_height,
                } => (ends(half_height, radius, 0.0), 0.0),
                _ => unreachable!(),
            },
            ShapeView::Hull(hull) => (points(&hull.vertices().collect::<Vec<_>>()), 0.0),
            ShapeView::Mesh(mesh) => (points(mesh.vertices()), 0.0),
            _ => unreachable!(),
        };
        Self {
            pose: *pose,
            discs: discs
                .into_iter()
                .map(|(center, radius)| (center.as_dvec3(), radius.into()))
                .collect(),
            radius: radius.into(),
        }
    }

    pub fn moved(&self, by: DVec3) -> Self {
        Self {
            pose: Pose::new(self.pose.position + by, self.pose.rotation),
            ..self.clone()
        }
    }

    /// Its furthest point along a unit vector.
    pub fn furthest(&self, direction: DVec3) -> DVec3 {
        let local = self.pose.rotation.inverse().rotate_f64(direction);
        let outward = DVec3::new(local.x, 0.0, local.z).normalize_or_zero();
        let rims = self
            .discs
            .iter()
            .map(|&(center, radius)| center + outward * radius);
        let point = rims
            .max_by(|a, b| a.dot(local).total_cmp(&b.dot(local)))
            .unwrap();
        self.pose.position + self.pose.rotation.rotate_f64(point) + direction * self.radius
    }

    pub fn gap_along(&self, other: &Self, direction: DVec3) -> f64 {
        let direction = direction.normalize();
        (other.furthest(-direction) - self.furthest(direction)).dot(direction)
    }

    /// The widest gap that a random search finds, from `hint` and from all round. The distance is
    /// no less, and seldom much more.
    pub fn widest_gap(&self, other: &Self, hint: DVec3) -> f64 {
        let mut random = Random::new(0);
        let mut best = (self.gap_along(other, hint), hint.normalize());
        let mut spread = 8.0;
        for _ in 0..400 {
            let direction = (best.1 + random.direction().as_dvec3() * spread).normalize();
            let gap = self.gap_along(other, direction);
            best = if gap > best.0 { (gap, direction) } else { best };
            spread *= 0.975;
        }
        best.0
    }

    /// How far a point is outside it, or somewhat less. It is negative inside.
    pub fn height_of(&self, point: DVec3, hint: DVec3) -> f64 {
        let speck = Self {
            pose: Pose::at(point),
            discs: vec![(DVec3::ZERO, 0.0)],
            radius: 0.0,
        };
        self.widest_gap(&speck, hint)
    }
}

/// Whether a separation is right to `tolerance`, in metres.
pub fn check_separation(
    a: &Solid,
    b: &Solid,
    found: &Separation,
    tolerance: f64,
) -> Result<(), String> {
    let (normal, distance) = (found.normal.as_dvec3(), f64::from(found.distance));
    // Round shapes that are deep in one another have many ways out that are nearly as short.
    let loose = tolerance + 0.01 * max(-distance, 0.0);
    within("the normal's length", normal.length() - 1.0, 1e-5)?;
    within(
        "the gap along the normal",
        a.gap_along(b, normal) - distance,
        tolerance,
    )?;
    within(
        "a wider gap",
        max(a.widest_gap(b, normal) - distance, 0.0),
        loose,
    )?;
    let [on_a, on_b] = found.positions;
    within(
        "the step between the points",
        (on_b - on_a).distance(normal * distance),
        tolerance,
    )?;
    within("the first point", a.height_of(on_a, normal), 3.0 * loose)?;
    within("the second point", b.height_of(on_b, -normal), 3.0 * loose)
}

/// Whether the contacts of two convex shapes suit their `distance`. A face may be preferred to an
/// edge by a millimetre, twice over, and a triangle's face by `sunk_ratio` besides.
pub fn check_contacts(
    a: &Solid,
    b: &Solid,
    contacts: &Contacts,
    distance: f64,
    sunk_ratio: f64,
) -> Result<(), String> {
    const TOLERANCE: f64 = 0.0025;
    let manifold = match contacts.manifolds() {
        [] => {
            within("a depth with no contact", min(distance, 0.0), 1e-4)?;
            return within(
                "the clearance",
                max(f64::from(contacts.clearance()) - distance, 0.0),
                1e-4,
            );
        }
        [manifold] => manifold,
        _ => return Err("several manifolds".into()),
    };
    let normal = manifold.normal().as_dvec3();
    within("the normal's length", normal.length() - 1.0, 1e-5)?;
    let least = manifold
        .points()
        .iter()
        .map(|point| f64::from(point.separation))
        .fold(f64::MAX, min);
    let depth = min(distance, 0.0);
    within(
        "too deep a point",
        min(least - 1.02 * sunk_ratio * depth, 0.0),
        TOLERANCE,
    )?;
    if distance < 0.0 {
        within(
            "too shallow a point",
            max(least - 0.98 * depth, 0.0),
            TOLERANCE,
        )?;
    }
    for point in manifold.points() {
        let position = b.pose.position + point.position.as_dvec3();
        let reach = f64::from(0.5 * point.separation.abs()) + distance.abs() + TOLERANCE;
        within(
            "a point off the first shape",
            max(a.height_of(position, normal), 0.0),
            reach,
        )?;
        within(
            "a point off the second shape",
            max(b.height_of(position, -normal), 0.0),
            reach,
        )?;
    }
    // A face's normal may be three degrees from the best, over the whole length of the shapes.
    let length = a.furthest(normal).distance(b.furthest(-normal));
    within(
        "the way out",
        min(a.gap_along(b, normal) - sunk_ratio * depth, 0.0),
        TOLERANCE + 0.05 * length,
    )
}

fn within(what: &str, error: f64, tolerance: f64) -> Result<(), String> {
    if error.abs() <= tolerance {
        Ok(())
    } else {
        Err(format!("{what} is out by {error}"))
    }
}
