//! obvhs: a CWBVH from its medium build, over precomputed triangles in the order of the leaves.

use std::time::Duration;

use obvhs::BvhBuildParams;
use obvhs::cwbvh::{CwBvh, builder::build_cwbvh_from_tris};
use obvhs::ray::{Ray, RayHit};
use obvhs::{rt_triangle::RtTriangle, triangle::Triangle};
use sinew_peer_protocol::Timed;
use sinew_peer_protocol::rays::{FlatRay, Kind, Outcome, Request, cast_all};

pub fn serve() -> std::io::Result<()> {
    let (mut tree, mut ordered, mut rays) = (CwBvh::default(), Vec::new(), Vec::new());
    let prepare =
        |&(origin, direction, end): &FlatRay| Ray::new(origin.into(), direction.into(), 0.0, end);
    sinew_peer_protocol::serve(|request| match request {
        Request::Build {
            vertices,
            triangles,
        } => Timed::run(|| build(&vertices, &triangles)).map(|built| {
            (tree, ordered) = built;
            let indices = size_of_val(&*tree.primitive_indices);
            Outcome::Bytes((size_of_val(&*tree.nodes) + indices + size_of_val(&*ordered)) as u64)
        }),
        Request::Aim(new) => {
            rays = new;
            Timed::run(|| Outcome::Ready)
        }
        Request::Cast(Kind::AnyHit) => cast_all(&rays, |ray| {
            let misses = tree.ray_traverse_miss(prepare(ray), |ray, at| ordered[at].intersect(ray));
            (!misses).then_some(0.0)
        }),
        Request::Cast(_) => cast_all(&rays, |ray| {
            let mut hit = RayHit::none();
            tree.ray_traverse(prepare(ray), &mut hit, |ray, at| ordered[at].intersect(ray))
                .then_some(hit.t)
        }),
        Request::Swarm { .. } => unreachable!("only parry is asked for pairs"),
    })
}

fn build(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> (CwBvh, Vec<RtTriangle>) {
    let triangle = |corners: &[u32; 3]| {
        let [v0, v1, v2] = corners.map(|index| vertices[index as usize].into());
        Triangle { v0, v1, v2 }
    };
    let triangles: Vec<_> = triangles.iter().map(triangle).collect();
    let settings = BvhBuildParams::medium_build();
    let tree = build_cwbvh_from_tris(&triangles, settings, &mut Duration::default());
    let ordered = tree.primitive_indices.iter();
    let ordered = ordered
        .map(|&index| (&triangles[index as usize]).into())
        .collect();
    (tree, ordered)
}
