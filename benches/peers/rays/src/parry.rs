//! parry: a `TriMesh` for rays, and a bare `Bvh` for moving boxes.

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;
use sinew_peer_protocol::Timed;
use sinew_peer_protocol::rays::{Corners, FlatRay, Kind, Outcome, Pairs, Request, Step, cast_all};

/// The ways in which parry can follow boxes that move.
#[derive(Clone, Copy, PartialEq)]
pub enum Upkeep {
    Refit,
    Optimize,
    Reinsert,
}

pub fn serve(upkeep: Upkeep) -> std::io::Result<()> {
    let (mut mesh, mut rays) = (None, Vec::new());
    sinew_peer_protocol::serve(|request| match request {
        Request::Build {
            vertices,
            triangles,
        } => {
            let data = size_of_val(&*vertices) + size_of_val(&*triangles);
            let vertices = vertices.into_iter().map(Into::into).collect();
            Timed::run(|| TriMesh::new(vertices, triangles)).map(|built| {
                let mesh = mesh.insert(built.expect("the level has triangles"));
                Outcome::Bytes((mesh.bvh().heap_memory_size() + data) as u64)
            })
        }
        Request::Aim(new) => {
            rays = new;
            Timed::run(|| Outcome::Ready)
        }
        Request::Cast(kind) => cast(mesh.as_ref().expect("a mesh is built"), &rays, kind),
        Request::Swarm { boxes, steps } => swarm(&boxes, &steps, upkeep),
    })
}

fn cast(mesh: &TriMesh, rays: &[FlatRay], kind: Kind) -> Timed<Outcome> {
    cast_all(rays, |&(origin, direction, end)| {
        let (ray, end) = (Ray::new(origin.into(), direction.into()), end.min(f32::MAX));
        if kind != Kind::AnyHit {
            return mesh.cast_local_ray(&ray, end, false);
        }
        // `TriMesh` would find the nearest hit. This stops at the first.
        (mesh
            .bvh()
            .leaves(|node| node.cast_ray(&ray, end) < f32::MAX))
        .any(|index| mesh.triangle(index).intersects_local_ray(&ray, end))
        .then_some(0.0)
    })
}

fn swarm(boxes: &[Corners], steps: &[Step], upkeep: Upkeep) -> Timed<Outcome> {
    let aabb = |&[min, max]: &Corners| Aabb::new(min.into(), max.into());
    let boxes: Vec<_> = boxes.iter().map(aabb).collect();
    let mut tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
    let (mut workspace, mut pairs) = (BvhWorkspace::default(), Pairs::default());
    tree.refit(&mut workspace);
    Timed::run(|| {
        for step in steps {
            for (index, to) in step {
                if upkeep == Upkeep::Reinsert {
                    tree.reinsert_or_update_with_change_detection(aabb(to), *index, 0.0);
                } else {
                    tree.insert_or_update_partially(aabb(to), *index, 0.0);
                }
            }
            if upkeep == Upkeep::Optimize {
                tree.optimize_incremental(&mut workspace);
            }
            if upkeep != Upkeep::Reinsert {
                tree.refit(&mut workspace);
            }
            tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| pairs.add(a, b));
        }
        Outcome::Pairs(pairs)
    })
}
