//! Water, sand, snow and jelly.

use sinew_fluid::{
    Boundary, Emitter, EmitterId, Impulse, Material, MaterialId, Matter, MatterSettings,
    MatterSnapshot, Model, SinkId,
};

use super::solid::{SinewSolidDef, SinewSolidId};
use crate::prelude::*;
use crate::shapes::SinewShape;

/// Particles of water, sand, snow and jelly, in a box.
pub struct SinewMatter(Matter);

pub struct SinewMatterSnapshot(MatterSnapshot);
objects!(SinewMatter: Matter, SinewMatterSnapshot: MatterSnapshot);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewEmitterId {
    pub bits: u64,
}
ids!(SinewEmitterId: EmitterId);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewSinkId {
    pub bits: u64,
}
ids!(SinewSinkId: SinkId);

#[repr(C)]
pub struct SinewBoundary {
    /// Whether particles pass, and are removed.
    pub is_open: bool,
    pub friction: f32,
}

impl ToRust<Boundary> for SinewBoundary {
    fn to_rust(&self) -> Result<Boundary> {
        let friction = self.friction;
        Ok(if self.is_open {
            Boundary::Open
        } else {
            Boundary::Wall { friction }
        })
    }
}

impl ToC<SinewBoundary> for Boundary {
    fn to_c(&self) -> SinewBoundary {
        let (is_open, friction) = match *self {
            Self::Wall { friction } => (false, friction),
            _ => (true, 0.0),
        };
        SinewBoundary { is_open, friction }
    }
}

#[repr(C)]
pub struct SinewMatterSettings {
    /// 64 along each axis, of 0.05 m. A particle stands for an eighth of a cell.
    pub cells: [u32; 3],
    pub cell_size: f32,
    /// The grid's least corner.
    pub origin: SinewDVec3,
    pub gravity: SinewVec3,
    /// Toward -X, +X, -Y, +Y, -Z and +Z.
    pub boundaries: [SinewBoundary; 6],
    /// 100 m/s.
    pub max_speed: f32,
    /// 1,048,576.
    pub max_particles: u32,
    pub reserved: [u64; 8],
}
mirror!(SinewMatterSettings: MatterSettings { cells, cell_size, origin, gravity, boundaries, max_speed, max_particles });

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewMatterModel {
    Liquid,
    Elastic,
    Snow,
    Sand,
}
choices!(SinewMatterModel: Model { Liquid, Elastic, Snow, Sand });

/// What particles are made of. Start from `sinew_water` or the like.
#[repr(C)]
pub struct SinewMatterMaterial {
    pub model: MaybeUninit<SinewMatterModel>,
    pub density: f32,
    /// In pascals. Sub-steps grow with its root, so real values are far too high.
    pub stiffness: f32,
    pub poisson_ratio: f32,
    /// A liquid's.
    pub viscosity: f32,
    /// Sand's.
    pub friction_angle: f32,
    /// Snow's.
    pub critical_compression: f32,
    pub critical_stretch: f32,
    pub hardening: f32,
    pub reserved: [u64; 8],
}
mirror!(SinewMatterMaterial: Material {
    model, density, stiffness, poisson_ratio, viscosity, friction_angle, critical_compression,
    critical_stretch, hardening,
});

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct SinewParticle {
    /// From the grid's origin.
    pub position: SinewVec3,
    pub material: u32,
    pub velocity: SinewVec3,
    /// Steps reorder particles, and keep this.
    pub id: u32,
}

/// Adds particles at random places in its shape.
#[repr(C)]
pub struct SinewEmitterDef {
    pub material: u32,
    /// Cubic metres a second.
    pub flow: f32,
    pub pose: SinewPose,
    pub velocity: SinewVec3,
    pub reserved: [u64; 8],
}

impl SinewEmitterDef {
    fn emitter(&self, matter: &Matter) -> Result<Emitter> {
        self.reserved.check::<Self>()?;
        let emitter = Emitter::new(
            material_id(matter, self.material)?,
            self.flow,
            self.pose.position,
        );
        Ok(emitter
            .with_pose(self.pose.into())
            .with_velocity(self.velocity))
    }
}

/// What matter did to a solid over the last step. Give it to the solid's body.
#[repr(C)]
pub struct SinewSolidImpulse {
    pub solid: SinewSolidId,
    pub user_data: u64,
    pub linear: SinewVec3,
    pub angular: SinewVec3,
    pub reserved: [u32; 2],
}
report!(SinewSolidImpulse: Impulse { solid, user_data, linear, angular });

fn material_id(matter: &Matter, index: u32) -> Result<MaterialId> {
    let found = matter.materials().nth(index as usize).map(|(id, _)| id);
    found.ok_or_else(|| invalid(format_args!("the matter has no material {index}")))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_matter_settings() -> SinewMatterSettings {
    MatterSettings::default().to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_emitter_def() -> SinewEmitterDef {
    SinewEmitterDef {
        material: 0,
        flow: 0.0,
        pose: sinew_pose_at(0.0, 0.0, 0.0),
        velocity: SinewVec3::default(),
        reserved: FRESH,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_water() -> SinewMatterMaterial {
    Material::WATER.to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_jelly() -> SinewMatterMaterial {
    Material::JELLY.to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_snow() -> SinewMatterMaterial {
    Material::SNOW.to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_sand() -> SinewMatterMaterial {
    Material::SAND.to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_create(
    settings: *const SinewMatterSettings,
    matter: *mut *mut SinewMatter,
) -> SinewStatus {
    create(matter, || Ok(Matter::new(get(settings)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_destroy(matter: *mut SinewMatter) -> SinewStatus {
    destroy(matter)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_hash(matter: *const SinewMatter, hash: *mut u64) -> SinewStatus {
    give(hash, || Ok(read(matter)?.hash()))
}

/// Overwrites `*snapshot`, or makes it if it is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_snapshot(
    matter: *const SinewMatter,
    snapshot: *mut *mut SinewMatterSnapshot,
) -> SinewStatus {
    renew((matter, snapshot), Matter::snapshot, Matter::snapshot_into)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_restore(
    matter: *mut SinewMatter,
    snapshot: *const SinewMatterSnapshot,
) -> SinewStatus {
    run(|| {
        write(matter)?.restore(&*read(snapshot)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_snapshot_destroy(snapshot: *mut SinewMatterSnapshot) -> SinewStatus {
    destroy(snapshot)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_save(
    matter: *const SinewMatter,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    save((bytes, capacity, count), || Ok(read(matter)?.save()?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_load(
    bytes: *const u8,
    size: usize,
    matter: *mut *mut SinewMatter,
) -> SinewStatus {
    create(matter, || Ok(Matter::load(slice(bytes, size)?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_draw(
    matter: *const SinewMatter,
    lines: *mut SinewLine,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    draw(matter, (lines, capacity, count))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_settings(
    matter: *const SinewMatter,
    settings: *mut SinewMatterSettings,
) -> SinewStatus {
    give(settings, || Ok(read(matter)?.settings().to_c()))
}

/// Changes gravity, the boundaries or the limits, and not the grid.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_set_settings(
    matter: *mut SinewMatter,
    settings: *const SinewMatterSettings,
) -> SinewStatus {
    run(|| Ok(write(matter)?.set_settings(get(settings)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_step(
    matter: *mut SinewMatter,
    seconds: f32,
    jobs: *const SinewJobs,
) -> SinewStatus {
    run(|| Ok(write(matter)?.step_with(seconds, &host_jobs(jobs)?)?))
}

/// Materials are numbered from 0, as they are added.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_add_material(
    matter: *mut SinewMatter,
    def: *const SinewMatterMaterial,
    material: *mut u32,
) -> SinewStatus {
    give_id(material, || {
        Ok(write(matter)?.add_material(get(def)?.to_rust()?)?.index())
    })
}

/// Fills the part of a shape that is in the grid and in no solid. `added` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_fill(
    matter: *mut SinewMatter,
    material: u32,
    shape: *const SinewShape,
    pose: SinewPose,
    velocity: SinewVec3,
    added: *mut usize,
) -> SinewStatus {
    give_id(added, || {
        let mut matter = write(matter)?;
        let material = material_id(&matter, material)?;
        Ok(matter.fill(material, &get(shape)?.fluid()?, pose.into(), velocity)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_add_particle(
    matter: *mut SinewMatter,
    material: u32,
    position: SinewDVec3,
    velocity: SinewVec3,
) -> SinewStatus {
    run(|| {
        let mut matter = write(matter)?;
        let material = material_id(&matter, material)?;
        Ok(matter.add_particle(material, position, velocity)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_particles(
    matter: *const SinewMatter,
    particles: *mut SinewParticle,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((particles, capacity, count), |list| {
        list.copy(bytemuck::cast_slice(read(matter)?.particles()));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_impulses(
    matter: *const SinewMatter,
    impulses: *mut SinewSolidImpulse,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((impulses, capacity, count), |list| {
        list.extend(read(matter)?.impulses().iter().map(ToC::to_c));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_add_emitter(
    matter: *mut SinewMatter,
    shape: *const SinewShape,
    def: *const SinewEmitterDef,
    emitter: *mut SinewEmitterId,
) -> SinewStatus {
    give_id(emitter, || {
        let mut matter = write(matter)?;
        let def = get(def)?.emitter(&matter)?;
        Ok(matter.add_emitter(&get(shape)?.fluid()?, def)?.to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_set_emitter(
    matter: *mut SinewMatter,
    emitter: SinewEmitterId,
    def: *const SinewEmitterDef,
) -> SinewStatus {
    run(|| {
        let mut matter = write(matter)?;
        let def = get(def)?.emitter(&matter)?;
        Ok(matter.set_emitter(emitter.id(), def)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_remove_emitter(
    matter: *mut SinewMatter,
    emitter: SinewEmitterId,
) -> SinewStatus {
    run(|| Ok(write(matter)?.remove_emitter(emitter.id())?))
}

/// A sink removes the particles that are in it at the end of a step.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_add_sink(
    matter: *mut SinewMatter,
    shape: *const SinewShape,
    pose: SinewPose,
    sink: *mut SinewSinkId,
) -> SinewStatus {
    give_id(sink, || {
        Ok(write(matter)?
            .add_sink(&get(shape)?.fluid()?, pose.into())?
            .to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_move_sink(
    matter: *mut SinewMatter,
    sink: SinewSinkId,
    pose: SinewPose,
) -> SinewStatus {
    run(|| Ok(write(matter)?.move_sink(sink.id(), pose.into())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_remove_sink(
    matter: *mut SinewMatter,
    sink: SinewSinkId,
) -> SinewStatus {
    run(|| Ok(write(matter)?.remove_sink(sink.id())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_add_solid(
    matter: *mut SinewMatter,
    shape: *const SinewShape,
    def: *const SinewSolidDef,
    solid: *mut SinewSolidId,
) -> SinewStatus {
    give_id(solid, || {
        Ok(write(matter)?
            .add_solid(&get(shape)?.fluid()?, get(def)?.to_rust()?)?
            .to_c())
    })
}

/// A solid, where the steps have taken it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_solid(
    matter: *const SinewMatter,
    solid: SinewSolidId,
    def: *mut SinewSolidDef,
) -> SinewStatus {
    give(def, || Ok(read(matter)?.solid(solid.id())?.to_c()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_set_solid(
    matter: *mut SinewMatter,
    solid: SinewSolidId,
    def: *const SinewSolidDef,
) -> SinewStatus {
    run(|| Ok(write(matter)?.set_solid(solid.id(), get(def)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_matter_remove_solid(
    matter: *mut SinewMatter,
    solid: SinewSolidId,
) -> SinewStatus {
    run(|| Ok(write(matter)?.remove_solid(solid.id())?))
}
