//! A box of air that carries scalar fields.

use sinew_fluid::{
    Advection, Effect, Effector, EffectorId, Field, FieldId, Smoke, SmokeSettings, SmokeSnapshot,
    Wall,
};
use sinew_math::Vec3;

use super::solid::{SinewSolidDef, SinewSolidId};
use crate::prelude::*;
use crate::shapes::SinewShape;

/// A box of air that carries any number of fields, such as heat and soot.
pub struct SinewSmoke(Smoke);

pub struct SinewSmokeSnapshot(SmokeSnapshot);
objects!(SinewSmoke: Smoke, SinewSmokeSnapshot: SmokeSnapshot);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewEffectorId {
    pub bits: u64,
}
ids!(SinewEffectorId: EffectorId);

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewWallKind {
    FreeSlip,
    NoSlip,
    /// It drags the air along it, and blows or sucks across it.
    Moving,
    /// The air leaves freely, and clean air comes in with the wind.
    Open,
}
choices!(SinewWallKind {
    FreeSlip,
    NoSlip,
    Moving,
    Open
});

#[repr(C)]
pub struct SinewWall {
    pub kind: MaybeUninit<SinewWallKind>,
    /// That of a moving one.
    pub velocity: SinewVec3,
}

impl ToRust<Wall> for SinewWall {
    fn to_rust(&self) -> Result<Wall> {
        Ok(match SinewWallKind::check(self.kind)? {
            SinewWallKind::FreeSlip => Wall::FreeSlip,
            SinewWallKind::NoSlip => Wall::NoSlip,
            SinewWallKind::Moving => Wall::Moving(self.velocity.into()),
            SinewWallKind::Open => Wall::Open,
        })
    }
}

impl ToC<SinewWall> for Wall {
    fn to_c(&self) -> SinewWall {
        let (kind, velocity) = match *self {
            Self::NoSlip => (SinewWallKind::NoSlip, Vec3::ZERO),
            Self::Moving(velocity) => (SinewWallKind::Moving, velocity),
            Self::Open => (SinewWallKind::Open, Vec3::ZERO),
            _ => (SinewWallKind::FreeSlip, Vec3::ZERO),
        };
        SinewWall {
            kind: MaybeUninit::new(kind),
            velocity: velocity.into(),
        }
    }
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewAdvection {
    MacCormack,
    /// It is faster, and smears.
    SemiLagrangian,
}
choices!(SinewAdvection: Advection { MacCormack, SemiLagrangian });

#[repr(C)]
pub struct SinewSmokeSettings {
    /// 32 along each axis, of 0.1 m.
    pub cells: [u32; 3],
    pub cell_size: f32,
    /// The grid's least corner.
    pub origin: SinewDVec3,
    /// Toward -X, +X, -Y, +Y, -Z and +Z.
    pub walls: [SinewWall; 6],
    /// The velocity of the air outside.
    pub wind: SinewVec3,
    pub advection: MaybeUninit<SinewAdvection>,
    /// In m²/s.
    pub viscosity: f32,
    /// The rate at which the velocity falls back to the wind.
    pub dissipation: f32,
    /// The rate at which eddies are spun back up. Try 3.
    pub vorticity_confinement: f32,
    /// Where the pressure solver stops: 0.0001, or 200 iterations.
    pub tolerance: f32,
    pub max_iterations: u32,
    /// The cells that the flow may cross in a sub-step: 4.
    pub max_travel: f32,
    /// 100 m/s.
    pub max_speed: f32,
    pub reserved: [u64; 8],
}
mirror!(SinewSmokeSettings: SmokeSettings {
    cells, cell_size, origin, walls, wind, advection, viscosity, dissipation, vorticity_confinement,
    tolerance, max_iterations, max_travel, max_speed,
});

/// A number that the air carries.
#[repr(C)]
pub struct SinewSmokeField {
    /// The acceleration of air that holds one unit: up for heat, and down for soot.
    pub buoyancy: SinewVec3,
    /// The rate at which it fades.
    pub dissipation: f32,
    pub reserved: [u32; 4],
}
mirror!(SinewSmokeField: Field { buoyancy, dissipation });

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewEffectKind {
    /// Adds `strength` units a second to `field`.
    Emitter,
    /// Draws the air toward `velocity`, at the rate `strength`.
    Wind,
    /// Adds `velocity` in the next step, and is then removed.
    Impulse,
    /// Spins the air about its own Y axis, with the acceleration `strength`.
    Vortex,
    /// Pulls the air that holds `field`, with the acceleration `strength` for each unit.
    Attractor,
}
choices!(SinewEffectKind {
    Emitter,
    Wind,
    Impulse,
    Vortex,
    Attractor
});

/// What is done to the air within a shape.
#[repr(C)]
pub struct SinewEffectorDef {
    pub kind: MaybeUninit<SinewEffectKind>,
    pub field: u32,
    pub strength: f32,
    pub velocity: SinewVec3,
    pub pose: SinewPose,
    /// How far inside the shape it reaches its full strength.
    pub falloff: f32,
    pub reserved: [u64; 8],
}

impl SinewEffectorDef {
    fn effector(&self, smoke: &Smoke) -> Result<Effector> {
        self.reserved.check::<Self>()?;
        let (velocity, strength) = (self.velocity.into(), self.strength);
        let effect = match SinewEffectKind::check(self.kind)? {
            SinewEffectKind::Emitter => Effect::Emitter {
                field: field_id(smoke, self.field)?,
                rate: strength,
            },
            SinewEffectKind::Wind => Effect::Wind {
                velocity,
                grip: strength,
            },
            SinewEffectKind::Impulse => Effect::Impulse { velocity },
            SinewEffectKind::Vortex => Effect::Vortex {
                acceleration: strength,
            },
            SinewEffectKind::Attractor => Effect::Attractor {
                field: field_id(smoke, self.field)?,
                acceleration: strength,
            },
        };
        Ok(Effector::new(effect, self.pose.position)
            .with_pose(self.pose.into())
            .with_falloff(self.falloff))
    }
}

fn field_id(smoke: &Smoke, index: u32) -> Result<FieldId> {
    let found = smoke.fields().nth(index as usize).map(|(id, _)| id);
    found.ok_or_else(|| invalid(format_args!("the smoke has no field {index}")))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_smoke_settings() -> SinewSmokeSettings {
    SmokeSettings::default().to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_effector_def() -> SinewEffectorDef {
    SinewEffectorDef {
        kind: MaybeUninit::new(SinewEffectKind::Emitter),
        field: 0,
        strength: 1.0,
        velocity: SinewVec3::default(),
        pose: sinew_pose_at(0.0, 0.0, 0.0),
        falloff: 0.0,
        reserved: FRESH,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_create(
    settings: *const SinewSmokeSettings,
    smoke: *mut *mut SinewSmoke,
) -> SinewStatus {
    create(smoke, || Ok(Smoke::new(get(settings)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_destroy(smoke: *mut SinewSmoke) -> SinewStatus {
    destroy(smoke)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_hash(smoke: *const SinewSmoke, hash: *mut u64) -> SinewStatus {
    give(hash, || Ok(read(smoke)?.hash()))
}

/// Overwrites `*snapshot`, or makes it if it is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_snapshot(
    smoke: *const SinewSmoke,
    snapshot: *mut *mut SinewSmokeSnapshot,
) -> SinewStatus {
    renew((smoke, snapshot), Smoke::snapshot, Smoke::snapshot_into)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_restore(
    smoke: *mut SinewSmoke,
    snapshot: *const SinewSmokeSnapshot,
) -> SinewStatus {
    run(|| {
        write(smoke)?.restore(&*read(snapshot)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_snapshot_destroy(snapshot: *mut SinewSmokeSnapshot) -> SinewStatus {
    destroy(snapshot)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_save(
    smoke: *const SinewSmoke,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    save((bytes, capacity, count), || Ok(read(smoke)?.save()?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_load(
    bytes: *const u8,
    size: usize,
    smoke: *mut *mut SinewSmoke,
) -> SinewStatus {
    create(smoke, || Ok(Smoke::load(slice(bytes, size)?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_draw(
    smoke: *const SinewSmoke,
    lines: *mut SinewLine,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    draw(smoke, (lines, capacity, count))
}

/// Its origin is where `sinew_smoke_follow` has taken it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_settings(
    smoke: *const SinewSmoke,
    settings: *mut SinewSmokeSettings,
) -> SinewStatus {
    give(settings, || Ok(read(smoke)?.settings().to_c()))
}

/// Changes the walls, the wind or how it is solved, and not the grid.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_set_settings(
    smoke: *mut SinewSmoke,
    settings: *const SinewSmokeSettings,
) -> SinewStatus {
    run(|| Ok(write(smoke)?.set_settings(get(settings)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_step(
    smoke: *mut SinewSmoke,
    seconds: f32,
    jobs: *const SinewJobs,
) -> SinewStatus {
    run(|| Ok(write(smoke)?.step_with(seconds, &host_jobs(jobs)?)?))
}

/// Scrolls the grid until a position is at its middle. The smoke stays where it is in the world.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_follow(smoke: *mut SinewSmoke, position: SinewDVec3) -> SinewStatus {
    run(|| Ok(write(smoke)?.follow(position).map(drop)?))
}

/// Fields are numbered from 0, as they are added.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_add_field(
    smoke: *mut SinewSmoke,
    def: *const SinewSmokeField,
    field: *mut u32,
) -> SinewStatus {
    give_id(field, || {
        Ok(write(smoke)?.add_field(get(def)?.to_rust()?)?.index())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_set_field(
    smoke: *mut SinewSmoke,
    field: u32,
    def: *const SinewSmokeField,
) -> SinewStatus {
    run(|| {
        let mut smoke = write(smoke)?;
        let field = field_id(&smoke, field)?;
        Ok(smoke.set_field(field, get(def)?.to_rust()?)?)
    })
}

/// A field in every cell, for a 3D texture. X changes fastest, and then Y.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_cells(
    smoke: *const SinewSmoke,
    field: u32,
    values: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((values, capacity, count), |list| {
        let smoke = read(smoke)?;
        smoke
            .cells(field_id(&smoke, field)?)?
            .rows()
            .for_each(|row| list.copy(row));
        Ok(())
    })
}

/// Outside the grid, it is zero.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_value_at(
    smoke: *const SinewSmoke,
    field: u32,
    position: SinewDVec3,
    value: *mut f32,
) -> SinewStatus {
    give(value, || {
        let smoke = read(smoke)?;
        Ok(smoke.value_at(field_id(&smoke, field)?, position)?)
    })
}

/// Outside the grid, it is the wind.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_velocity_at(
    smoke: *const SinewSmoke,
    position: SinewDVec3,
    velocity: *mut SinewVec3,
) -> SinewStatus {
    give(velocity, || Ok(read(smoke)?.velocity_at(position)?.into()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_add_effector(
    smoke: *mut SinewSmoke,
    shape: *const SinewShape,
    def: *const SinewEffectorDef,
    effector: *mut SinewEffectorId,
) -> SinewStatus {
    give_id(effector, || {
        let mut smoke = write(smoke)?;
        let def = get(def)?.effector(&smoke)?;
        Ok(smoke.add_effector(&get(shape)?.fluid()?, def)?.to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_set_effector(
    smoke: *mut SinewSmoke,
    effector: SinewEffectorId,
    def: *const SinewEffectorDef,
) -> SinewStatus {
    run(|| {
        let mut smoke = write(smoke)?;
        let def = get(def)?.effector(&smoke)?;
        Ok(smoke.set_effector(effector.id(), def)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_remove_effector(
    smoke: *mut SinewSmoke,
    effector: SinewEffectorId,
) -> SinewStatus {
    run(|| Ok(write(smoke)?.remove_effector(effector.id())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_add_solid(
    smoke: *mut SinewSmoke,
    shape: *const SinewShape,
    def: *const SinewSolidDef,
    solid: *mut SinewSolidId,
) -> SinewStatus {
    give_id(solid, || {
        Ok(write(smoke)?
            .add_solid(&get(shape)?.fluid()?, get(def)?.to_rust()?)?
            .to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_set_solid(
    smoke: *mut SinewSmoke,
    solid: SinewSolidId,
    def: *const SinewSolidDef,
) -> SinewStatus {
    run(|| Ok(write(smoke)?.set_solid(solid.id(), get(def)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_smoke_remove_solid(
    smoke: *mut SinewSmoke,
    solid: SinewSolidId,
) -> SinewStatus {
    run(|| Ok(write(smoke)?.remove_solid(solid.id())?))
}
