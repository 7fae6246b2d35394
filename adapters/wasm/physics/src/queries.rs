//! Rays, casts and overlaps. Each takes its filter, and then its own numbers.

use sinew_physics::{Hit, Query};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Numbers, RawWorld, Result, handle, reply, whole};

fn found(hit: Option<Hit>) -> usize {
    reply(|out| {
        out.each(hit.map(|it| {
            (
                it.collider,
                it.triangle,
                it.distance,
                it.position,
                it.normal,
            )
        }));
    })
}

impl RawWorld {
    fn query<'a>(&self, numbers: &'a [f64]) -> Result<(Query<'_>, Numbers<'a>)> {
        let mut numbers = Numbers(numbers);
        let mut query = self.world.query().with_mask(whole(numbers.wide())?);
        let (without, sees_sensors) = (numbers.wide(), numbers.wide() == 1.0);
        if without != -1.0 {
            query = query.without(handle(without)?);
        }
        Ok((
            if sees_sensors {
                query.with_sensors()
            } else {
                query
            },
            numbers,
        ))
    }
}

#[wasm_bindgen]
impl RawWorld {
    pub fn cast_ray(&self, numbers: &[f64]) -> Result<usize> {
        let (query, mut it) = self.query(numbers)?;
        Ok(found(query.cast_ray(
            it.position(),
            it.vector(),
            it.scalar(),
        )?))
    }

    pub fn cast_shape(&self, shape: &str, numbers: &[f64]) -> Result<usize> {
        let (query, mut it) = self.query(numbers)?;
        Ok(found(query.cast_shape(
            &self.parse_shape(shape)?,
            &it.pose(),
            it.vector(),
        )?))
    }

    pub fn nearest_point(&self, numbers: &[f64]) -> Result<usize> {
        let (query, mut it) = self.query(numbers)?;
        Ok(found(query.nearest_point(it.position(), it.scalar())?))
    }

    pub fn overlap(&self, shape: &str, numbers: &[f64]) -> Result<usize> {
        let ((query, mut it), mut colliders) = (self.query(numbers)?, Vec::new());
        query.overlap(&self.parse_shape(shape)?, &it.pose(), &mut colliders)?;
        Ok(reply(|out| out.each(colliders)))
    }
}
