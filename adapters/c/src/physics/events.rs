//! What happened in the last step, and what touches now.

use sinew_physics::{
    BrokenJoint, Bump, ColliderView, ContactEvent, ContactPoint, Events, Party, SensorEvent,
};

use super::bodies::SinewBodyId;
use super::colliders::{SinewColliderId, SinewMaterial};
use super::joints::SinewJointId;
use super::world::SinewWorld;
use crate::boundary::results::Buffer;
use crate::prelude::*;

/// A collider in an event or a callback. It may have been removed since, so your numbers come along.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewParty {
    pub collider: SinewColliderId,
    pub user_data: u64,
    pub body_user_data: u64,
    pub reserved: [u32; 2],
}
report!(SinewParty: Party { collider, user_data, body_user_data });

impl ToC<SinewParty> for ColliderView<'_> {
    fn to_c(&self) -> SinewParty {
        SinewParty {
            collider: self.id().to_c(),
            user_data: self.user_data(),
            body_user_data: self.body().user_data(),
            reserved: Reserved::NEW,
        }
    }
}

#[repr(C)]
pub struct SinewMoveEvent {
    pub body: SinewBodyId,
    pub user_data: u64,
    pub pose: SinewPose,
    pub reserved: [u32; 2],
}

#[repr(C)]
pub struct SinewContactEvent {
    /// A static or kinematic body's is first; otherwise the lower id is.
    pub parties: [SinewParty; 2],
    pub materials: [SinewMaterial; 2],
    pub position: SinewDVec3,
    /// From the first toward the second.
    pub normal: SinewVec3,
    /// How fast they were coming together.
    pub speed: f32,
    pub reserved: [u32; 4],
}
report!(SinewContactEvent: ContactEvent { parties, materials, position, normal, speed });

#[repr(C)]
pub struct SinewPartingEvent {
    pub parties: [SinewParty; 2],
    pub reserved: [u32; 4],
}

impl ToC<SinewPartingEvent> for [Party; 2] {
    fn to_c(&self) -> SinewPartingEvent {
        SinewPartingEvent {
            parties: self.to_c(),
            reserved: Reserved::NEW,
        }
    }
}

#[repr(C)]
pub struct SinewSensorEvent {
    pub sensor: SinewParty,
    pub visitor: SinewParty,
    pub reserved: [u32; 4],
}
report!(SinewSensorEvent: SensorEvent { sensor, visitor });

#[repr(C)]
pub struct SinewBump {
    pub character: SinewBodyId,
    pub other: SinewParty,
    pub material: SinewMaterial,
    pub position: SinewDVec3,
    /// Toward the character.
    pub normal: SinewVec3,
    pub speed: f32,
    pub reserved: [u32; 4],
}
report!(SinewBump: Bump { character, other, material, position, normal, speed });

#[repr(C)]
pub struct SinewBrokenJoint {
    /// It is now stale.
    pub joint: SinewJointId,
    pub bodies: [SinewBodyId; 2],
    pub force: SinewVec3,
    pub torque: SinewVec3,
    pub user_data: u64,
    pub reserved: [u32; 4],
}
report!(SinewBrokenJoint: BrokenJoint { joint, bodies, force, torque, user_data });

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewContactPoint {
    pub position: SinewDVec3,
    /// Negative where the shapes overlap.
    pub separation: f32,
    /// Along the normal, in newtons.
    pub force: f32,
}

/// The points, and how many count.
pub(super) fn points(
    given: impl ExactSizeIterator<Item = ContactPoint>,
) -> ([SinewContactPoint; 4], u32) {
    let (mut points, count) = ([SinewContactPoint::default(); 4], given.len());
    for (point, given) in points.iter_mut().zip(given) {
        *point = SinewContactPoint {
            position: given.position.into(),
            separation: given.separation,
            force: given.force,
        };
    }
    (points, count as u32)
}

/// Where two colliders touch, or are within about 2 cm.
#[repr(C)]
pub struct SinewContact {
    pub parties: [SinewParty; 2],
    pub materials: [SinewMaterial; 2],
    /// From the first toward the second.
    pub normal: SinewVec3,
    /// On the second.
    pub friction_force: SinewVec3,
    pub points: [SinewContactPoint; 4],
    pub point_count: u32,
    pub reserved: [u32; 5],
}

fn events<T: ToC<C>, C>(
    world: *const SinewWorld,
    buffer: Buffer<C>,
    pick: fn(&Events) -> &[T],
) -> SinewStatus {
    list(buffer, |list| {
        list.extend(pick(read(world)?.events()).iter().map(ToC::to_c));
        Ok(())
    })
}

/// The bodies that were awake in the last step, and where they are: what a renderer needs. Like the other
/// events, they are in the order of their ids. After a restore there are none, and any body may have moved.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_events_moved(
    world: *const SinewWorld,
    items: *mut SinewMoveEvent,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((items, capacity, count), |list| {
        let world = read(world)?;
        let moved = world.events().moved().iter();
        for body in moved.filter_map(|id| world.body(*id).ok()) {
            list.push(SinewMoveEvent {
                body: body.id().to_c(),
                user_data: body.user_data(),
                pose: body.pose().into(),
                reserved: Reserved::NEW,
            });
        }
        Ok(())
    })
}

/// The colliders that began to touch. Each pair later ends once.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_events_begun(
    world: *const SinewWorld,
    items: *mut SinewContactEvent,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    events(world, (items, capacity, count), Events::begun)
}

/// Those that had begun, and are now about 2 cm apart, or removed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_events_ended(
    world: *const SinewWorld,
    items: *mut SinewPartingEvent,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    events(world, (items, capacity, count), Events::ended)
}

/// Those that met faster than `hit_speed`, even if they already touched elsewhere.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_events_hits(
    world: *const SinewWorld,
    items: *mut SinewContactEvent,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    events(world, (items, capacity, count), Events::hits)
}

/// What came to overlap a sensor.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_events_entered(
    world: *const SinewWorld,
    items: *mut SinewSensorEvent,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    events(world, (items, capacity, count), Events::entered)
}

/// What had entered, and no longer overlaps, or is removed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_events_left(
    world: *const SinewWorld,
    items: *mut SinewSensorEvent,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    events(world, (items, capacity, count), Events::left)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_events_slept(
    world: *const SinewWorld,
    items: *mut SinewBodyId,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    events(world, (items, capacity, count), Events::slept)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_events_woke(
    world: *const SinewWorld,
    items: *mut SinewBodyId,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    events(world, (items, capacity, count), Events::woke)
}

/// The joints that broke, and were removed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_events_broken(
    world: *const SinewWorld,
    items: *mut SinewBrokenJoint,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    events(world, (items, capacity, count), Events::broken)
}

/// What characters landed on, ran into or were struck by.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_events_bumps(
    world: *const SinewWorld,
    items: *mut SinewBump,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    events(world, (items, capacity, count), Events::bumps)
}

/// What a body touches, as the last step left it, in no set order.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_contacts(
    world: *const SinewWorld,
    body: SinewBodyId,
    contacts: *mut SinewContact,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((contacts, capacity, count), |list| {
        for contact in read(world)?.contacts_of(body.id())? {
            let (points, point_count) = points(contact.points());
            list.push(SinewContact {
                parties: contact.colliders().to_c(),
                materials: contact.materials().to_c(),
                normal: contact.normal().into(),
                friction_force: contact.friction_force().into(),
                points,
                point_count,
                reserved: Reserved::NEW,
            });
        }
        Ok(())
    })
}
