//! What a picture is of.

use sinew_math::{Aabb, DVec3, Pose, Vec3};
use sinew_physics::{ShapeView, TriangleMesh};
use sinew_samples::Place;

/// A ball of space that the picture should hold.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    pub center: DVec3,
    pub radius: f32,
    /// Whether it is itself scenery, and so cannot be hidden by scenery.
    pub is_scenery: bool,
}

impl Subject {
    /// The ball through the corners of a box of scenery.
    pub fn around(bounds: &Aabb) -> Self {
        Self {
            center: bounds.center().as_dvec3(),
            radius: 0.5 * bounds.size().length(),
            is_scenery: true,
        }
    }
}

/// What to show of a mesh with no bodies: a level's floors, or the outside of a prop.
pub fn sights(mesh: &TriangleMesh) -> Vec<Subject> {
    const COUNT: usize = 1000;
    let bounds = mesh.local_bounds();
    let places = sinew_samples::scatter(mesh, COUNT);
    if places.len() < COUNT || bounds.size().max_element() < 5.0 {
        let triangles = (0..mesh.triangle_count() as u32).filter_map(|index| mesh.triangle(index));
        let corners: Vec<Vec3> = triangles.flatten().collect();
        let subject = |corner: &Vec3| Subject {
            center: mesh.origin() + corner.as_dvec3(),
            radius: (0.02 * bounds.size().length()).max(0.001),
            is_scenery: true,
        };
        return corners
            .iter()
            .step_by(1 + corners.len() / COUNT)
            .map(subject)
            .collect();
    }
    let on_floor = |&Place { center, radius, .. }: &Place| {
        let floor = ShapeView::Mesh(mesh).cast_ray(&Pose::IDENTITY, center, Vec3::NEG_Y, f32::MAX);
        let fall = floor.map_or(0.0, |hit| hit.distance - radius);
        Subject {
            center: center - DVec3::Y * f64::from(fall),
            radius,
            is_scenery: false,
        }
    };
    places.iter().map(on_floor).collect()
}
