//! A moving mesh against a larger mesh or a heightfield.
//!
//! Triangles have no inside, so the way out has to be worked out from what is around them. A
//! triangle that nothing crosses keeps the other mesh on the side where it is. One that is crossed
//! pushes the moving mesh toward its own centroid, unless the triangles nearby show that most of
//! it is on the other side, as with a hook. Then, as for convex shapes, the planes that the meshes
//! rest on hide what they cover.
//!
//! All of it is along the moving mesh's axes, with its centroid as zero.

mod candidates;
mod hiding;
mod shortest;

use alloc::vec::Vec;

use sinew_math::{Aabb, Vec3, clamp, max};

use super::group::{Groups, group_for};
use super::triangle::Triangle;
use super::{Gap, MAX_MANIFOLDS, Manifold, ManifoldPoint};
use crate::TriangleMesh;
use crate::shape::{Level, Surface, SurfaceView};

/// How deep a face is followed through another: this share of the moving mesh's length, and no more
/// than so many metres. Triangles that still cross are followed further.
const WINDOW_SHARE: f32 = 0.05;
const MAX_WINDOW: f32 = 0.1;
/// Metres that a mesh which is not closed keeps from others. A flat one could not tell, once it had
/// sunk in at all, which side it came from.
const SHELL_GAP: f32 = 0.001;
/// The cosine beyond which two contacts push against each other.
const OPPOSED: f32 = -0.5;

/// A triangle of the still mesh, and one of the moving mesh that is near it.
#[derive(Clone, Copy, Debug)]
struct Pair {
    indices: [u32; 2],
    triangles: [Triangle; 2],
    /// Out of the moving mesh, if that is closed. Otherwise zero.
    outward: Vec3,
    crosses: bool,
    /// The way that the still triangle pushes, if anything crosses it. Otherwise zero.
    push: Vec3,
    is_near: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    /// The face of the still triangle, which is side 0, or of the moving one.
    Face(usize),
    Edges,
}

/// What a face's contact shows, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Hold {
    /// The other triangle goes on lower, past the face's rim.
    Rim,
    /// The other triangle's lowest point is over the face.
    Lowest,
    /// So is the lowest of all the triangles that are over it.
    Plane,
}

#[derive(Clone, Debug)]
struct Candidate {
    indices: [u32; 2],
    feature: Feature,
    hold: Hold,
    /// From the still mesh toward the moving one.
    gap: Gap,
    /// The gap along the normal to all the triangles that are over a face, wherever they lead.
    clear: f32,
    points: core::ops::Range<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Reach {
    margin: f32,
    window: f32,
}

/// Working memory for two meshes.
#[derive(Debug, Default)]
pub(super) struct MeshPairs {
    pairs: Vec<Pair>,
    found: Found,
    /// The points of one manifold, and the manifold of each candidate.
    grouped: Vec<ManifoldPoint>,
    groups: Vec<Option<usize>>,
}

#[derive(Debug, Default)]
struct Found {
    candidates: Vec<Candidate>,
    points: Vec<ManifoldPoint>,
}

impl MeshPairs {
    /// How many pairs of triangles it has room for.
    pub fn capacity(&self) -> usize {
        self.pairs.capacity()
    }

    pub fn reserve(&mut self, pairs: usize) {
        fn reserve<T>(list: &mut Vec<T>, count: usize) {
            list.reserve_exact(count.saturating_sub(list.len()));
        }
        // Two faces of up to six points each, and two edges.
        reserve(&mut self.pairs, pairs);
        reserve(&mut self.found.candidates, 3 * pairs);
        reserve(&mut self.groups, 3 * pairs);
        reserve(&mut self.found.points, 13 * pairs);
        reserve(&mut self.grouped, 13 * pairs);
    }

    /// `still` has the moving mesh's centroid as zero, and `own` is that mesh from there.
    pub fn find(
        &mut self,
        still: &SurfaceView<'_>,
        mesh: &TriangleMesh,
        own: &SurfaceView<'_>,
        margin: f32,
        manifolds: &mut heapless::Vec<Manifold, MAX_MANIFOLDS>,
    ) {
        let skin = if mesh.is_closed() { 0.0 } else { SHELL_GAP };
        let window = clamp(
            WINDOW_SHARE * mesh.local_bounds().size().length(),
            0.0,
            MAX_WINDOW,
        );
        let reach = Reach {
            margin: margin + skin,
            window: max(window, margin + skin),
        };
        self.gather(still, mesh, own, reach);

        self.found.candidates.clear();
        self.found.points.clear();
        for side in 0..2 {
            self.pairs
                .sort_unstable_by_key(|pair| (pair.indices[side], pair.indices[1 - side]));
            for run in self
                .pairs
                .chunk_by_mut(|a, b| a.indices[side] == b.indices[side])
            {
                self.found.add_face(side, run, reach);
            }
            self.pairs.retain(|pair| pair.is_near);
        }
        for pair in &self.pairs {
            self.found.add_edges(pair, reach);
        }
        let shortest = self.found.shortest_way(&self.pairs);
        self.found.drop_hidden(reach.window);
        if let Some(way) = shortest {
            self.found.shorten(way);
        }
        self.group([still.surface, Surface::Mesh(mesh)], skin, reach, manifolds);
    }

    fn gather(
        &mut self,
        still: &SurfaceView<'_>,
        mesh: &TriangleMesh,
        own: &SurfaceView<'_>,
        reach: Reach,
    ) {
        self.pairs.clear();
        let (axes, bounds) = (still.rotation.to_matrix(), own.bounds().grown(reach.margin));
        let region = Aabb::from_center(axes * bounds.center(), axes.abs() * (0.5 * bounds.size()));
        still.for_each_near(&region, |first, corners| {
            let corners = corners.map(|corner| axes.transpose_mul_vec3(corner));
            let around = Aabb::from_points(corners);
            let Some(triangle) = Triangle::new(corners).filter(|_| around.overlaps(&bounds)) else {
                return;
            };
            let level = Level {
                up: triangle.normal,
                height: triangle.height,
            };
            own.for_each_in_slab(
                &around.grown(reach.window),
                &level,
                [-reach.window, reach.window],
                |second, others| {
                    let Some(other) = Triangle::new(others) else {
                        return;
                    };
                    if self.pairs.len() == self.capacity() {
                        self.reserve((2 * self.capacity()).max(64));
                    }
                    // A triangle that faces zero keeps its winding.
                    let winding = if other.corners == others { 1.0 } else { -1.0 };
                    self.pairs.push(Pair {
                        indices: [first, second],
                        triangles: [triangle, other],
                        outward: other.normal * (winding * mesh.winding()),
                        crosses: false,
                        push: Vec3::ZERO,
                        is_near: true,
                    });
                },
            );
        });
    }

    fn group(
        &mut self,
        surfaces: [Surface<'_>; 2],
        skin: f32,
        reach: Reach,
        manifolds: &mut heapless::Vec<Manifold, MAX_MANIFOLDS>,
    ) {
        let Found { candidates, points } = &mut self.found;
        candidates.sort_unstable_by(|a, b| {
            a.gap
                .distance
                .total_cmp(&b.gap.distance)
                .then((a.indices, a.feature).cmp(&(b.indices, b.feature)))
        });
        let mut groups = Groups::new();
        self.groups.clear();
        self.groups
            .extend(candidates.iter().map(|Candidate { indices, gap, .. }| {
                let materials = [0, 1].map(|side| surfaces[side].material(indices[side]));
                group_for(&mut groups, *gap, indices.map(Some), materials)
            }));
        for (index, group) in groups.iter().enumerate() {
            let members = candidates
                .iter()
                .zip(&self.groups)
                .filter(|(_, own)| **own == Some(index));
            self.grouped.clear();
            self.grouped.extend(
                members
                    .flat_map(|(member, _)| &points[member.points.clone()])
                    // A deep point of a face that was turned round is now far off.
                    .filter(|point| point.separation <= reach.margin)
                    .map(|point| ManifoldPoint {
                        separation: point.separation - skin,
                        ..*point
                    }),
            );
            manifolds.extend(
                Manifold::reduce_rim(group.normal, &self.grouped)
                    .map(|manifold| manifold.with_triangles(group.triangles)),
            );
        }
    }
}
