//! What is where in a world.

use std::cell::Cell;

use sinew_physics::{ColliderId, ColliderView, Hit, Query, World};

use super::bodies::SinewBodyId;
use super::colliders::{SinewColliderId, SinewMaterial};
use super::events::SinewParty;
use super::world::SinewWorld;
use crate::boundary::results::{Buffer, with_scratch};
use crate::prelude::*;
use crate::shapes::SinewShape;

/// Which colliders to ask about. Wherever one is asked for, NULL is the default: all but sensors.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewQuery {
    /// Only those on one of these layers: all.
    pub mask: u32,
    pub sensors: bool,
    pub static_only: bool,
    /// Not this body's.
    pub without: SinewBodyId,
    pub context: *mut c_void,
    /// NULL, or the last word. It may read the world and start other queries.
    pub accepts: Option<extern "C" fn(context: *mut c_void, collider: *const SinewParty) -> bool>,
    pub reserved: [u64; 8],
}

/// What a query found. All of it is zero if it found nothing.
#[repr(C)]
#[derive(Default)]
pub struct SinewHit {
    pub found: bool,
    pub collider: SinewColliderId,
    /// Of a mesh or a heightfield, or else `SINEW_NO_INDEX`.
    pub triangle: u32,
    /// How far a cast went; or else the gap, which is negative inside the collider.
    pub distance: f32,
    pub position: SinewDVec3,
    pub normal: SinewVec3,
    pub material: SinewMaterial,
    pub reserved: [u32; 5],
}

impl ToC<SinewHit> for Option<Hit> {
    fn to_c(&self) -> SinewHit {
        self.map_or_else(SinewHit::default, |hit| SinewHit {
            found: true,
            collider: hit.collider.to_c(),
            triangle: hit.triangle.to_c(),
            distance: hit.distance,
            position: hit.position.into(),
            normal: hit.normal.into(),
            material: hit.material.to_c(),
            reserved: Reserved::NEW,
        })
    }
}

fn ask(
    world: &World,
    query: *const SinewQuery,
) -> Result<Query<'_, impl Fn(ColliderView<'_>) -> bool + use<>>> {
    let given = optional(query)?.map_or_else(|| sinew_default_query(), |it| *it);
    given.reserved.check::<SinewQuery>()?;
    let mut query = world.query().with_mask(given.mask);
    if given.sensors {
        query = query.with_sensors();
    }
    if given.static_only {
        query = query.fixed_only();
    }
    if given.without.bits != 0 {
        query = query.without(given.without.id());
    }
    Ok(query.with_filter(move |collider| {
        (given.accepts).is_none_or(|accepts| accepts(given.context, &collider.to_c()))
    }))
}

fn list_hits(buffer: Buffer<SinewHit>, find: impl FnOnce(&mut Vec<Hit>) -> Result) -> SinewStatus {
    thread_local!(static HITS: Cell<Vec<Hit>> = const { Cell::new(Vec::new()) });
    list(buffer, |list| {
        with_scratch(&HITS, |hits| {
            find(hits)?;
            list.extend(hits.iter().map(|hit| Some(*hit).to_c()));
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_query() -> SinewQuery {
    SinewQuery {
        mask: u32::MAX,
        sensors: false,
        static_only: false,
        without: SinewBodyId::default(),
        context: std::ptr::null_mut(),
        accepts: None,
        reserved: FRESH,
    }
}

/// The nearest hit. `direction` may have any length. A solid that the ray starts in is not hit.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_cast_ray(
    world: *const SinewWorld,
    origin: SinewDVec3,
    direction: SinewVec3,
    max_distance: f32,
    query: *const SinewQuery,
    hit: *mut SinewHit,
) -> SinewStatus {
    give(hit, || {
        let found = ask(&*read(world)?, query)?.cast_ray(origin, direction, max_distance);
        Ok(found?.to_c())
    })
}

/// Where a ray first meets each collider, nearest first.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_cast_ray_all(
    world: *const SinewWorld,
    origin: SinewDVec3,
    direction: SinewVec3,
    max_distance: f32,
    query: *const SinewQuery,
    hits: *mut SinewHit,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list_hits((hits, capacity, count), |hits| {
        Ok(ask(&*read(world)?, query)?.cast_ray_all(origin, direction, max_distance, hits)?)
    })
}

/// What a convex shape first meets as it goes by `travel`. It can slide along what it touches at the start.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_cast_shape(
    world: *const SinewWorld,
    shape: *const SinewShape,
    pose: SinewPose,
    travel: SinewVec3,
    query: *const SinewQuery,
    hit: *mut SinewHit,
) -> SinewStatus {
    give(hit, || {
        let shape = get(shape)?.solid()?;
        let found = ask(&*read(world)?, query)?.cast_shape(&shape, &pose.into(), travel);
        Ok(found?.to_c())
    })
}

/// The colliders that overlap a shape, in the order of their ids.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_overlap(
    world: *const SinewWorld,
    shape: *const SinewShape,
    pose: SinewPose,
    query: *const SinewQuery,
    colliders: *mut SinewColliderId,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    thread_local!(static IDS: Cell<Vec<ColliderId>> = const { Cell::new(Vec::new()) });
    list((colliders, capacity, count), |list| {
        with_scratch(&IDS, |ids| {
            ask(&*read(world)?, query)?.overlap(&get(shape)?.solid()?, &pose.into(), ids)?;
            list.extend(ids.iter().map(ToC::to_c));
            Ok(())
        })
    })
}

/// Where each collider within `margin` is nearest to a shape, or furthest inside it. The deepest is first.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_shape_contacts(
    world: *const SinewWorld,
    shape: *const SinewShape,
    pose: SinewPose,
    margin: f32,
    query: *const SinewQuery,
    hits: *mut SinewHit,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list_hits((hits, capacity, count), |hits| {
        let shape = get(shape)?.solid()?;
        Ok(ask(&*read(world)?, query)?.contacts(&shape, &pose.into(), margin, hits)?)
    })
}

/// The nearest point of any collider's surface.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_nearest_point(
    world: *const SinewWorld,
    point: SinewDVec3,
    max_distance: f32,
    query: *const SinewQuery,
    hit: *mut SinewHit,
) -> SinewStatus {
    give(hit, || {
        let found = ask(&*read(world)?, query)?.nearest_point(point, max_distance);
        Ok(found?.to_c())
    })
}
