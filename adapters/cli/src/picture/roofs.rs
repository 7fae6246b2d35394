//! Finds the roofs and ceilings that cover the subjects, whole, so that lifting them leaves no
//! ragged holes.

use std::collections::{HashMap, HashSet};

use sinew_bvh::{Tree, Triangle};
use sinew_math::{Ray, Vec3};

use super::camera::Ball;
use super::stage::{Stage, is_wall};

/// Marks each triangle of a patch that covers more subjects than it carries.
pub fn over(stage: &Stage<'_>, subjects: &[Ball]) -> Vec<bool> {
    let patches = patches(&stage.triangles);
    let mut votes = vec![0_i32; patches.len()];
    let (mut hits, mut upright) = (Vec::new(), 0.0);
    for subject in subjects {
        let [up, down] = [Vec3::Y, Vec3::NEG_Y].map(|way| Ray::new(subject.center, way));
        hits.clear();
        if stage
            .triangle_tree
            .all_hits(&up, |_| true, &mut hits)
            .is_ok()
        {
            for hit in &hits {
                votes[patches[hit.index as usize]] += 1;
            }
        }
        // To lift a floor leaves what lies on it in the air, which is worse than to hide a body.
        if let Ok(Some(hit)) = stage.triangle_tree.cast_ray(&down) {
            votes[patches[hit.index as usize]] -= 4;
            upright += hit.primitive.normal().y;
        }
    }
    let mut marks: Vec<bool> = patches.iter().map(|&patch| votes[patch] > 0).collect();
    mark_rims(&stage.triangles, &mut marks);
    // Where floors face up, what faces down is a ceiling, even over an empty room.
    if upright > 0.0 {
        for ((mark, triangle), patch) in marks.iter_mut().zip(&stage.triangles).zip(patches) {
            let normal = triangle.normal();
            *mark |= !is_wall(normal) && normal.y < 0.0 && votes[patch] == 0;
        }
    }
    marks
}

/// Marks the walls that rise from marked faces, such as the sides of a slab or a beam, which would
/// otherwise be left hanging in the air.
fn mark_rims(triangles: &[Triangle], marks: &mut [bool]) {
    let marked = triangles
        .iter()
        .zip(&*marks)
        .filter(|(_, is_marked)| **is_marked);
    let mut lifted: HashSet<_> = marked
        .flat_map(|(triangle, _)| triangle.vertices.map(key))
        .collect();
    let mut walls: Vec<usize> = (0..triangles.len())
        .filter(|&index| is_wall(triangles[index].normal()))
        .collect();
    let foot = |index: usize| triangles[index].bounds().min.y;
    walls.sort_by(|&a, &b| foot(a).total_cmp(&foot(b)));
    for index in walls {
        let vertices = triangles[index].vertices;
        let mut lowest = vertices.iter().filter(|vertex| vertex.y == foot(index));
        if lowest.all(|&vertex| lifted.contains(&key(vertex))) {
            marks[index] = true;
            lifted.extend(vertices.map(key));
        }
    }
}

/// The same for all corners at one position, whichever sign their zeros have.
fn key(vertex: Vec3) -> [u32; 3] {
    (vertex + 0.0).to_array().map(f32::to_bits)
}

/// For each triangle, the first of its patch: the faces that are joined by corners, are no walls,
/// and all face up or all down.
fn patches(triangles: &[Triangle]) -> Vec<usize> {
    let mut parents: Vec<usize> = (0..triangles.len()).collect();
    let mut first_at = HashMap::new();
    for (index, triangle) in triangles.iter().enumerate() {
        let normal = triangle.normal();
        if is_wall(normal) {
            continue;
        }
        for vertex in triangle.vertices {
            let corner = (key(vertex), normal.y > 0.0);
            let other = *first_at.entry(corner).or_insert(index);
            let (a, b) = (root(&mut parents, index), root(&mut parents, other));
            parents[a.max(b)] = a.min(b);
        }
    }
    (0..triangles.len())
        .map(|index| root(&mut parents, index))
        .collect()
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}
