//! Bodies: adding, reading and tuning them.

use sinew_math::Mat3;
use sinew_physics::{BodyDef, BodyId, BodyKind, Locks, MassOverride};

use super::colliders::SinewColliderDef;
use super::world::SinewWorld;
use crate::prelude::*;

/// A character or a vehicle has its body's id.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewBodyId {
    pub bits: u64,
}
ids!(SinewBodyId: BodyId);

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewBodyKind {
    /// Gravity, forces, contacts and joints move it.
    Dynamic,
    /// Only its velocity or its target moves it. It pushes dynamic bodies aside.
    Kinematic,
    Static,
}
choices!(SinewBodyKind: BodyKind { Dynamic, Kinematic, Static });

/// The world's axes along which a body cannot move, and about which it cannot turn.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewLocks {
    pub linear: [bool; 3],
    pub angular: [bool; 3],
}

impl From<SinewLocks> for Locks {
    fn from(SinewLocks { linear, angular }: SinewLocks) -> Self {
        Self { linear, angular }
    }
}

impl From<Locks> for SinewLocks {
    fn from(Locks { linear, angular }: Locks) -> Self {
        Self { linear, angular }
    }
}

/// What to use in place of the mass that a body's colliders give it. All zeros overrides nothing.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewMassOverride {
    /// Kilograms, unless it is zero. The colliders' inertia is scaled to match.
    pub mass: f32,
    pub has_center: bool,
    /// In the body's frame.
    pub center: SinewVec3,
    /// The tensor about the centre of mass, along the body's axes, unless it is all zeros.
    pub inertia: [f32; 9],
    pub reserved: [u32; 2],
}

impl ToRust<MassOverride> for SinewMassOverride {
    fn to_rust(&self) -> Result<MassOverride> {
        self.reserved.check::<Self>()?;
        let mut mass = MassOverride::default();
        mass.mass = (self.mass != 0.0).then_some(self.mass);
        mass.center = self.has_center.then_some(self.center.into());
        mass.inertia = (self.inertia != [0.0; 9]).then(|| Mat3::from_cols_array(&self.inertia));
        Ok(mass)
    }
}

#[repr(C)]
pub struct SinewBodyDef {
    /// Zero for the lowest free id. With ids of your own, peers agree in whatever order they add bodies.
    pub id: SinewBodyId,
    /// Dynamic.
    pub kind: MaybeUninit<SinewBodyKind>,
    pub pose: SinewPose,
    pub velocity: SinewVec3,
    pub angular_velocity: SinewVec3,
    /// The rates at which its velocities decay, per second.
    pub linear_damping: f32,
    pub angular_damping: f32,
    /// 1.
    pub gravity_scale: f32,
    pub locks: SinewLocks,
    /// Whether it tumbles as a free body does: true.
    pub gyroscopic: bool,
    /// Whether it is swept against dynamic bodies, and not only against the others.
    pub bullet: bool,
    /// True.
    pub can_sleep: bool,
    pub mass: SinewMassOverride,
    pub colliders: *const SinewColliderDef,
    pub collider_count: usize,
    pub user_data: u64,
    pub reserved: [u64; 8],
}

impl ToRust<BodyDef> for SinewBodyDef {
    fn to_rust(&self) -> Result<BodyDef> {
        self.reserved.check::<Self>()?;
        let mut def = BodyDef::new(self.kind.to_rust()?);
        def.pose = self.pose.into();
        def.velocity = self.velocity.into();
        def.angular_velocity = self.angular_velocity.into();
        def.linear_damping = self.linear_damping;
        def.angular_damping = self.angular_damping;
        def.gravity_scale = self.gravity_scale;
        def.locks = self.locks.into();
        def.gyroscopic = self.gyroscopic;
        def.bullet = self.bullet;
        def.can_sleep = self.can_sleep;
        def.mass = self.mass.to_rust()?;
        def.colliders = slice(self.colliders, self.collider_count)?.to_rust()?;
        def.user_data = self.user_data;
        Ok(def)
    }
}

/// A body as it is now.
#[repr(C)]
pub struct SinewBodyInfo {
    pub kind: MaybeUninit<SinewBodyKind>,
    pub pose: SinewPose,
    pub center_of_mass: SinewDVec3,
    pub velocity: SinewVec3,
    pub angular_velocity: SinewVec3,
    /// These two are zero unless it is dynamic.
    pub mass: f32,
    pub inertia: [f32; 9],
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_scale: f32,
    pub locks: SinewLocks,
    pub is_bullet: bool,
    pub is_asleep: bool,
    pub user_data: u64,
    pub reserved: [u32; 16],
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_body_def() -> SinewBodyDef {
    let def = BodyDef::default();
    SinewBodyDef {
        id: SinewBodyId::default(),
        kind: def.kind.to_c(),
        pose: def.pose.into(),
        velocity: def.velocity.into(),
        angular_velocity: def.angular_velocity.into(),
        linear_damping: def.linear_damping,
        angular_damping: def.angular_damping,
        gravity_scale: def.gravity_scale,
        locks: def.locks.into(),
        gyroscopic: def.gyroscopic,
        bullet: def.bullet,
        can_sleep: def.can_sleep,
        mass: SinewMassOverride::default(),
        colliders: std::ptr::null(),
        collider_count: 0,
        user_data: def.user_data,
        reserved: FRESH,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_add(
    world: *mut SinewWorld,
    def: *const SinewBodyDef,
    body: *mut SinewBodyId,
) -> SinewStatus {
    give_id(body, || {
        let (mut world, def) = (write(world)?, get(def)?);
        if def.id.bits == 0 {
            return Ok(world.add_body(&def.to_rust()?)?.to_c());
        }
        world.add_body_with_id(def.id.id(), &def.to_rust()?)?;
        Ok(def.id)
    })
}

/// Removes a body or a character, with its colliders, joints and wheels.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_remove(world: *mut SinewWorld, body: SinewBodyId) -> SinewStatus {
    run(|| Ok(write(world)?.remove_body(body.id())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_info(
    world: *const SinewWorld,
    body: SinewBodyId,
    info: *mut SinewBodyInfo,
) -> SinewStatus {
    give(info, || {
        let world = read(world)?;
        let body = world.body(body.id())?;
        Ok(SinewBodyInfo {
            kind: body.kind().to_c(),
            pose: body.pose().into(),
            center_of_mass: body.center_of_mass().into(),
            velocity: body.velocity().into(),
            angular_velocity: body.angular_velocity().into(),
            mass: body.mass().unwrap_or_default(),
            inertia: body.inertia().map_or([0.0; 9], |it| it.to_cols_array()),
            linear_damping: body.linear_damping(),
            angular_damping: body.angular_damping(),
            gravity_scale: body.gravity_scale(),
            locks: body.locks().into(),
            is_bullet: body.is_bullet(),
            is_asleep: body.is_asleep(),
            user_data: body.user_data(),
            reserved: Reserved::NEW,
        })
    })
}

/// Every body, in the order of their indices.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_bodies(
    world: *const SinewWorld,
    bodies: *mut SinewBodyId,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((bodies, capacity, count), |list| {
        list.extend(read(world)?.bodies().map(|body| body.id().to_c()));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_kind(
    world: *mut SinewWorld,
    body: SinewBodyId,
    kind: MaybeUninit<SinewBodyKind>,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_kind(body.id(), kind.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_mass(
    world: *mut SinewWorld,
    body: SinewBodyId,
    mass: *const SinewMassOverride,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_mass(body.id(), get(mass)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_damping(
    world: *mut SinewWorld,
    body: SinewBodyId,
    linear: f32,
    angular: f32,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_damping(body.id(), linear, angular)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_gravity_scale(
    world: *mut SinewWorld,
    body: SinewBodyId,
    scale: f32,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_gravity_scale(body.id(), scale)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_locks(
    world: *mut SinewWorld,
    body: SinewBodyId,
    locks: SinewLocks,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_locks(body.id(), locks.into())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_bullet(
    world: *mut SinewWorld,
    body: SinewBodyId,
    bullet: bool,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_bullet(body.id(), bullet)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_gyroscopic(
    world: *mut SinewWorld,
    body: SinewBodyId,
    gyroscopic: bool,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_gyroscopic(body.id(), gyroscopic)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_can_sleep(
    world: *mut SinewWorld,
    body: SinewBodyId,
    can_sleep: bool,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_can_sleep(body.id(), can_sleep)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_set_user_data(
    world: *mut SinewWorld,
    body: SinewBodyId,
    user_data: u64,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_user_data(body.id(), user_data)?))
}
