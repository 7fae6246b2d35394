//! Turns a manifold into the solver's contact, and starts that from the forces of the last one.

use sinew_collide::Manifold;
use sinew_math::{Vec3, min};
use sinew_solver::{Contact, ContactPoint};

use crate::collider::{Collider, Traits};
use crate::contacts::Details;
use crate::state::State;

/// The cosine within which a new contact starts from an old one's forces.
const SAME_CONTACT: f32 = 0.9;

#[inline]
pub(super) fn describe(
    state: &State,
    colliders @ [a, b]: [&Collider; 2],
    manifold: &Manifold,
) -> (Contact, Details) {
    let (table, triangles) = (&state.shared, manifold.triangles());
    let materials = [
        a.material_index(table, triangles[0]),
        b.material_index(table, triangles[1]),
    ];
    let (on_a, on_b) = (
        a.material_at(table, materials[0]),
        b.material_at(table, materials[1]),
    );
    let mut contact = Contact::default()
        .with_normal(manifold.normal())
        .with_friction(on_a.friction_with(on_b))
        .with_restitution(on_a.restitution_with(on_b))
        .with_offset((b.pose.position - a.pose.position).as_vec3() + a.arm - b.arm);
    for (point, found) in contact.points.iter_mut().zip(manifold.points()) {
        *point = ContactPoint {
            anchor: found.position + b.arm,
            separation: found.separation,
        };
    }
    let mut surface_velocity = Vec3::ZERO;
    if a.traits.has(Traits::SLIDES) || b.traits.has(Traits::SLIDES) {
        let [first, second] =
            colliders.map(|collider| collider.pose.rotation * collider.surface_velocity);
        surface_velocity = first - second;
    }
    (
        contact,
        Details {
            points: manifold.points().len() as u8,
            materials,
            surface_velocity,
        },
    )
}

/// Hands an old contact's forces to the new one that is most like it, each point's to the nearest.
///
/// Matching by place rather than by feature keeps the whole load when a clipped corner flickers.
#[inline]
pub(super) fn inherit(old: &Contact, old_points: usize, new: &mut [Contact], details: &[Details]) {
    let (mut heir, mut likeness) = (None, SAME_CONTACT);
    for (index, contact) in new.iter().enumerate() {
        let cosine = contact.normal.dot(old.normal);
        if cosine > likeness {
            (heir, likeness) = (Some(index), cosine);
        }
    }
    let Some(index) = heir else { return };
    let (heir, points) = (&mut new[index], usize::from(details[index].points));
    heir.friction_force += old.friction_force;
    heir.twist_torque += old.twist_torque;
    for (old_point, force) in old.points[..old_points].iter().zip(old.normal_forces) {
        let (mut nearest, mut least) = (0, f32::INFINITY);
        for (index, point) in heir.points[..points].iter().enumerate() {
            let square = point.anchor.distance_squared(old_point.anchor);
            nearest = if square < least { index } else { nearest };
            least = min(square, least);
        }
        heir.normal_forces[nearest] += force;
    }
}
