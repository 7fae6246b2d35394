//! Rays against a mesh that needs no world.

use sinew_bvh::{BuildSettings, Tree, WideTree};
use sinew_math::{Draw, Ray};
use sinew_physics::Serial;
use sinew_wasm_physics::{Numbers, Result, reply, triples};
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawTree(WideTree);

fn ray(numbers: &[f64]) -> Ray {
    let mut it = Numbers(numbers);
    Ray::new(it.vector(), it.vector()).with_max_distance(it.scalar())
}

#[wasm_bindgen]
impl RawTree {
    pub fn create(vertices: &[f32], indices: &[u32]) -> Result<Self> {
        let (vertices, triangles) = (triples("vertices", vertices)?, triples("indices", indices)?);
        Ok(Self(WideTree::from_indexed(
            vertices,
            triangles,
            &BuildSettings::default(),
            &Serial,
        )?))
    }

    pub fn cast_ray(&self, numbers: &[f64]) -> Result<usize> {
        let ray = ray(numbers);
        let hit = self.0.cast_ray(&ray)?;
        let row = hit.map(|it| {
            (
                it.index,
                it.distance,
                ray.at(it.distance),
                it.primitive.normal(),
            )
        });
        Ok(reply(|out| out.each(row)))
    }

    pub fn is_blocked(&self, numbers: &[f64]) -> Result<bool> {
        Ok(self.0.any_hit(&ray(numbers))?.is_some())
    }

    pub fn cast_rays(&self, rays: &[f32], max_distance: f32) -> Result<usize> {
        let (rays, []) = rays.as_chunks::<6>() else {
            return Err(JsError::new(
                "each ray is six numbers: an origin and a direction",
            ));
        };
        let mut refused = None;
        let length = reply(|out| {
            for (index, &[x, y, z, u, v, w]) in rays.iter().enumerate() {
                match self
                    .0
                    .cast_ray(&Ray::new([x, y, z], [u, v, w]).with_max_distance(max_distance))
                {
                    Ok(hit) => out.put((
                        hit.map(|it| it.index),
                        hit.map_or(f32::INFINITY, |it| it.distance),
                    )),
                    Err(error) => return refused = Some(format!("ray {index}: {error}")),
                }
            }
        });
        refused.map_or(Ok(length), |message| Err(JsError::new(&message)))
    }

    pub fn nearest_point(&self, numbers: &[f64]) -> Result<usize> {
        let mut it = Numbers(numbers);
        let found = self.0.nearest_point(it.vector(), it.scalar())?;
        Ok(reply(|out| {
            out.each(found.map(|it| (it.index, it.distance, it.point, it.primitive.normal())));
        }))
    }

    pub fn draw(&self) -> usize {
        reply(|out| self.0.draw(out))
    }
}
