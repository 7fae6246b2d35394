//! Convex shapes as corners and a radius, in `f64`, with distances found by search.

use sinew_collide::{Primitive, Shape, TriangleMesh};
use sinew_jobs::Serial;
use sinew_math::{Aabb, DVec3, Pose, Random, Rotation, Vec3, max};

pub struct Hull {
    corners: Vec<DVec3>,
    radius: f64,
}

impl Hull {
    pub fn new(shape: &Primitive, pose: &Pose) -> Self {
        let (corners, radius) = match *shape {
            Primitive::Sphere { radius } => (vec![Vec3::ZERO], radius),
            Primitive::Capsule {
                radius,
                half_height,
            } => (vec![Vec3::Y * half_height, Vec3::Y * -half_height], radius),
            Primitive::Cuboid { half_extents } => (
                Aabb::new(-half_extents, half_extents).corners().to_vec(),
                0.0,
            ),
            _ => unreachable!(),
        };
        Self {
            corners: corners
                .into_iter()
                .map(|corner| pose.to_world(corner))
                .collect(),
            radius: radius.into(),
        }
    }

    pub fn of_points(corners: impl IntoIterator<Item = DVec3>) -> Self {
        Self {
            corners: corners.into_iter().collect(),
            radius: 0.0,
        }
    }

    pub fn support(&self, direction: DVec3) -> f64 {
        self.corners
            .iter()
            .map(|corner| corner.dot(direction))
            .fold(f64::MIN, max)
            + self.radius
    }

    /// The gap to `other` along a unit vector.
    pub fn gap_along(&self, other: &Self, direction: DVec3) -> f64 {
        -other.support(-direction) - self.support(direction)
    }

    /// The distance to `other`, or minus the depth: the widest gap along any direction that a
    /// corner, an edge or a face of either could give.
    pub fn distance(&self, other: &Self) -> f64 {
        let spans = |hull: &Self| -> Vec<DVec3> {
            let corners = &hull.corners;
            (0..corners.len())
                .flat_map(|i| (0..i).map(move |j| corners[i] - corners[j]))
                .collect()
        };
        let edges = [spans(self), spans(other)].concat();
        let mut directions = Vec::new();
        for between in self
            .corners
            .iter()
            .flat_map(|a| other.corners.iter().map(move |b| b - a))
        {
            directions.push(between);
            directions.extend(edges.iter().map(|edge| edge.cross(between).cross(*edge)));
        }
        for (index, first) in edges.iter().enumerate() {
            directions.extend(edges[..index].iter().map(|second| first.cross(*second)));
        }
        let units = directions
            .into_iter()
            .filter_map(DVec3::try_normalize)
            .chain([DVec3::X]);
        units
            .map(|unit| max(self.gap_along(other, unit), self.gap_along(other, -unit)))
            .fold(f64::MIN, max)
    }

    pub fn distance_to(&self, point: DVec3) -> f64 {
        self.distance(&Self::of_points([point]))
    }
}

pub fn any_primitive(random: &mut Random) -> Primitive {
    let kind = random.below(3);
    let mut length = || random.range(0.1, 1.0);
    match kind {
        0 => Primitive::Sphere { radius: length() },
        1 => Primitive::Capsule {
            radius: 0.5 * length(),
            half_height: length(),
        },
        _ => Primitive::Cuboid {
            half_extents: Vec3::new(length(), length(), length()),
        },
    }
}

/// Half are square to the axes or nearly so, where parallel edges and ties lie in wait.
pub fn any_rotation(random: &mut Random) -> Rotation {
    let quarter_turns = random.below(4) as f32 * core::f32::consts::FRAC_PI_2;
    let square = Rotation::from_axis_angle(Vec3::AXES[random.below(3) as usize], quarter_turns);
    match random.below(4) {
        0 => square,
        1 => Rotation::from_scaled_axis(random.in_cube(0.02)) * square,
        _ => random.rotation(),
    }
}

/// Moves `pose` out along a random line from `from` until the shape is `gap` from `other`.
pub fn place_at_gap(
    random: &mut Random,
    shape: &Primitive,
    other: &Hull,
    from: DVec3,
    gap: f64,
) -> Pose {
    let (rotation, direction) = (any_rotation(random), random.direction().as_dvec3());
    let (mut near, mut far) = (0.0, 8.0);
    for _ in 0..14 {
        let middle = f64::midpoint(near, far);
        let inside = other.distance(&Hull::new(
            shape,
            &Pose::new(from + direction * middle, rotation),
        )) < gap;
        *(if inside { &mut near } else { &mut far }) = middle;
    }
    Pose::new(from + direction * far, rotation)
}

pub fn mesh(triangles: &[[Vec3; 3]]) -> Shape {
    let indices: Vec<_> = (0..triangles.len() as u32)
        .map(|index| [3 * index, 3 * index + 1, 3 * index + 2])
        .collect();
    TriangleMesh::new(DVec3::ZERO, triangles.as_flattened(), &indices, &Serial)
        .unwrap()
        .into()
}
