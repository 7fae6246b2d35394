//! Which contacts with triangles share a manifold.

use sinew_math::Vec3;

use super::{Gap, MAX_MANIFOLDS};

/// Metres from a plane within which a point is on it.
pub(super) const ON_PLANE: f32 = 0.001;
/// The cosine within which two normals are the same: a quarter of a degree.
pub(super) const SAME_NORMAL: f32 = 0.999_99;
/// The cosines within which a contact joins another's manifold when there is none left for it.
const SHARE_IF_APART: f32 = 0.999;
const SHARE_IF_TOUCHING: f32 = 0.5;

/// A manifold to be, as its first contact has it.
pub(super) struct Group {
    pub normal: Vec3,
    pub triangles: [Option<u32>; 2],
    materials: [Option<u16>; 2],
}

pub(super) type Groups = heapless::Vec<Group, MAX_MANIFOLDS>;

/// The manifold for a contact. The deepest come first.
///
/// A point that is solved along another's normal does work that it should not, and keeps a ball
/// rolling in a shallow valley. So normals and materials are shared only when no manifold is left.
#[inline]
pub(super) fn group_for(
    groups: &mut Groups,
    gap: Gap,
    triangles: [Option<u32>; 2],
    materials: [Option<u16>; 2],
) -> Option<usize> {
    let mut nearest = None;
    let mut highest = if gap.distance > ON_PLANE {
        SHARE_IF_APART
    } else {
        SHARE_IF_TOUCHING
    };
    for (index, group) in groups.iter().enumerate() {
        let cosine = group.normal.dot(gap.normal);
        if cosine > SAME_NORMAL && group.materials == materials {
            return Some(index);
        } else if cosine > highest {
            (nearest, highest) = (Some(index), cosine);
        }
    }
    let group = Group {
        normal: gap.normal,
        triangles,
        materials,
    };
    if groups.push(group).is_ok() {
        Some(groups.len() - 1)
    } else {
        nearest
    }
}
