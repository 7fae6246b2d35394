//! The queries that both kinds of tree have.

use std::cell::Cell;

use sinew_bvh::{Hit, Primitive, Region, Tree, Triangle};
use sinew_math::{Aabb, Ray, Vec3};

use crate::boundary::results::{List, with_scratch};
use crate::prelude::*;

/// A ray in a tree's own frame. Distances count in lengths of `direction`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewRay {
    pub origin: SinewVec3,
    pub direction: SinewVec3,
    /// It may be `INFINITY`.
    pub max_distance: f32,
}

/// What a query found in a tree. All of it is zero if it found nothing.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewTreeHit {
    pub found: bool,
    /// The triangle's index, or the leaf's value.
    pub index: u32,
    /// Along a ray or from a point. For a box, it is the share of the travel.
    pub distance: f32,
    /// On the ray, the nearest point, or the middle of the box where it stops.
    pub position: SinewVec3,
    /// That of a triangle's front. It is zero in a dynamic tree.
    pub normal: SinewVec3,
    pub reserved: [u32; 3],
}

/// Says which triangles or leaves count. Wherever one is asked for, NULL takes them all.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewTreeFilter {
    pub context: *mut c_void,
    /// It may start other queries.
    pub accepts: Option<extern "C" fn(context: *mut c_void, index: u32) -> bool>,
    pub reserved: [u32; 4],
}

pub(super) fn accepting(filter: *const SinewTreeFilter) -> Result<impl Fn(u32) -> bool + Copy> {
    let filter = optional(filter)?;
    filter.map_or(Ok(()), |it| it.reserved.check::<SinewTreeFilter>())?;
    let filter = filter.and_then(|it| Some((it.accepts?, it.context)));
    Ok(move |index| filter.is_none_or(|(accepts, context)| accepts(context, index)))
}

pub(super) trait Facing: Primitive {
    fn facing(&self) -> Vec3;
}

impl Facing for Triangle {
    fn facing(&self) -> Vec3 {
        self.normal()
    }
}

impl Facing for Aabb {
    fn facing(&self) -> Vec3 {
        Vec3::ZERO
    }
}

impl SinewRay {
    pub(super) fn ray(&self) -> Ray {
        Ray::new(self.origin, self.direction).with_max_distance(self.max_distance)
    }
}

impl SinewTreeHit {
    fn new(index: u32, distance: f32, position: Vec3, primitive: &impl Facing) -> Self {
        Self {
            found: true,
            index,
            distance,
            position: position.into(),
            normal: primitive.facing().into(),
            reserved: Reserved::NEW,
        }
    }

    pub(super) fn along(ray: &Ray, hit: Option<Hit<impl Facing>>) -> Self {
        hit.map_or_else(Self::default, |hit| {
            Self::new(
                hit.index,
                hit.distance,
                ray.at(hit.distance),
                &hit.primitive,
            )
        })
    }
}

pub(super) fn cast_ray<P: Facing>(
    tree: &impl Tree<P>,
    ray: &SinewRay,
    filter: *const SinewTreeFilter,
) -> Result<SinewTreeHit> {
    let (ray, accepts) = (ray.ray(), accepting(filter)?);
    let hit = tree.cast_ray_where(&ray, |hit| accepts(hit.index))?;
    Ok(SinewTreeHit::along(&ray, hit))
}

pub(super) fn cast_box<P: Facing>(
    tree: &impl Tree<P>,
    moving: Aabb,
    travel: SinewVec3,
) -> Result<SinewTreeHit> {
    let path = Ray::new(moving.center(), travel);
    Ok(SinewTreeHit::along(&path, tree.cast_box(&moving, travel)?))
}

pub(super) fn nearest_point<P: Facing>(
    tree: &impl Tree<P>,
    point: SinewVec3,
    max_distance: f32,
) -> Result<SinewTreeHit> {
    let nearest = tree.nearest_point(point, max_distance)?;
    Ok(nearest.map_or_else(SinewTreeHit::default, |it| {
        SinewTreeHit::new(it.index, it.distance, it.point, &it.primitive)
    }))
}

/// A box as a region, which the trees would take on trust.
pub(super) fn region(bounds: SinewAabb) -> Result<Aabb> {
    let bounds = Aabb::from(bounds);
    if bounds.min.cmple(bounds.max).all() {
        Ok(bounds)
    } else {
        Err(invalid("the box is NaN or inside out"))
    }
}

pub(super) fn overlap<P: Facing>(tree: &impl Tree<P>, region: &impl Region, list: &mut List<u32>) {
    thread_local!(static INDICES: Cell<Vec<u32>> = const { Cell::new(Vec::new()) });
    with_scratch(&INDICES, |indices| {
        tree.collect(region, indices);
        list.copy(indices);
    });
}
