//! Sinew's side, with default options, on one thread.

use std::hint::black_box;

use sinew_bvh::{BuildSettings, DynamicTree, Hit, Tree, WideTree};
use sinew_jobs::Serial;
use sinew_math::{Aabb, Ray};
use sinew_peer_protocol::Timed;
use sinew_peer_protocol::rays::{Corners, Kind, Outcome, Pairs, Request, Step, cast_all};

use crate::Result;
use crate::rounds::Contender;

#[derive(Default)]
pub struct Ours {
    tree: Option<WideTree>,
    rays: Vec<Ray>,
}

impl Contender<Request, Outcome> for Ours {
    fn name(&self) -> &'static str {
        "Sinew"
    }

    fn ask(&mut self, request: &Request) -> Result<Timed<Outcome>> {
        Ok(match request {
            Request::Build {
                vertices,
                triangles,
            } => {
                self.tree = None;
                let options = BuildSettings::default();
                let built =
                    Timed::run(|| WideTree::from_indexed(vertices, triangles, &options, &Serial));
                let (seconds, tree) = (built.seconds, self.tree.insert(built.outcome?));
                let outcome = Outcome::Bytes(tree.quality().bytes as u64);
                Timed { seconds, outcome }
            }
            Request::Aim(rays) => {
                let ray =
                    |&(origin, direction, end)| Ray::new(origin, direction).with_max_distance(end);
                self.rays = rays.iter().map(ray).collect();
                Timed::run(|| Outcome::Ready)
            }
            Request::Cast(kind) => {
                let tree = self.tree.as_ref().ok_or("nothing is built")?;
                if *kind == Kind::AnyHit {
                    cast_all(&self.rays, |ray| tree.any_hit(ray).ok()?.map(|_| 0.0))
                } else {
                    cast_all(&self.rays, |ray| tree.cast_ray(ray).ok()?.map(distance))
                }
            }
            Request::Swarm { boxes, steps } => swarm(boxes, steps)?,
        })
    }
}

/// Embree reports the triangle and its unscaled normal with each hit, so we work those out too.
fn distance(hit: Hit<sinew_bvh::Triangle>) -> f32 {
    let [a, b, c] = hit.primitive.vertices;
    black_box((hit.index, (b - a).cross(c - a)));
    hit.distance
}

fn swarm(boxes: &[Corners], steps: &[Step]) -> Result<Timed<Outcome>> {
    let (mut tree, mut leaves) = (DynamicTree::new(), Vec::new());
    for (&[min, max], index) in boxes.iter().zip(0..) {
        leaves.push(tree.insert(Aabb::new(min, max), index)?);
    }
    let (mut pairs, mut moves) = (Pairs::default(), Vec::new());
    let named =
        |&(index, [min, max]): &(u32, Corners)| (leaves[index as usize], Aabb::new(min, max));
    let timed = Timed::run(|| {
        steps.iter().try_for_each(|step| {
            moves.clear();
            moves.extend(step.iter().map(named));
            tree.set_bounds(&moves)
                .map(|()| tree.pairs(|a, b| pairs.add(a, b)))
        })
    });
    timed.outcome?;
    Ok(timed.map(|_| Outcome::Pairs(pairs)))
}
