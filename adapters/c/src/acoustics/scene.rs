//! Occluders and zones.

use sinew_acoustics::{
    Lining, Material, Mesh, Occluder, OccluderId, Scene, Zone, ZoneId, ZoneShape,
};
use sinew_math::Vec3;

use super::values::{SinewAcousticMaterial, SinewMedium, SinewRoom};
use crate::boundary::objects::copy;
use crate::prelude::*;

/// Occluders, zones, a medium and baked probes. Any number of listeners and threads can read one.
pub struct SinewAcousticScene(Scene);
objects!(SinewAcousticScene: Scene);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewOccluderId {
    pub bits: u64,
}
ids!(SinewOccluderId: OccluderId);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewZoneId {
    pub bits: u64,
}
ids!(SinewZoneId: ZoneId);

/// A wall, a door or a whole level.
#[repr(C)]
pub struct SinewOccluderDef {
    pub pose: SinewPose,
    /// It is a box, unless it has triangles.
    pub half_extents: SinewVec3,
    pub triangles: SinewTriangles,
    /// With none, it is `generic`.
    pub materials: *const SinewAcousticMaterial,
    pub material_count: usize,
    /// NULL, or each triangle's index into those.
    pub material_indices: *const u16,
    /// Whether bakes leave it out. It then shuts the baked ways that it stands in.
    pub is_moving: bool,
    pub reserved: [u64; 8],
}

impl SinewOccluderDef {
    fn occluder(&self, jobs: *const SinewJobs) -> Result<Occluder> {
        self.reserved.check::<Self>()?;
        let (vertices, triangles) = self.triangles.slices()?;
        let materials = match slice(self.materials, self.material_count)? {
            [] => vec![Material::default()],
            materials => materials.to_rust()?,
        };
        let mut occluder = if triangles.is_empty() {
            Occluder::cuboid(self.half_extents, materials[0])
        } else {
            let count = if self.material_indices.is_null() {
                0
            } else {
                triangles.len()
            };
            let lining = Lining::new(materials, slice(self.material_indices, count)?);
            Occluder::mesh(Mesh::new(vertices, triangles, lining, &host_jobs(jobs)?)?)
        };
        occluder.pose = self.pose.into();
        occluder.is_moving = self.is_moving;
        Ok(occluder)
    }
}

/// A volume with a medium or a reverberation of its own, such as a lake or a cathedral.
#[repr(C)]
pub struct SinewZoneDef {
    pub pose: SinewPose,
    /// It is a ball of 1 m, unless this is zero. Then it is a box.
    pub radius: f32,
    pub half_extents: SinewVec3,
    /// The higher is laid over the lower.
    pub priority: i32,
    /// How far inside it has its full effect.
    pub blend: f32,
    /// Either may be NULL.
    pub medium: *const SinewMedium,
    pub room: *const SinewRoom,
    /// The share of energy that gets in or out: 1.
    pub boundary: [f32; 8],
    /// Whether it is water, in place of those three.
    pub is_water: bool,
    pub reserved: [u64; 8],
}

impl ToRust<Zone> for SinewZoneDef {
    fn to_rust(&self) -> Result<Zone> {
        self.reserved.check::<Self>()?;
        let mut zone = Zone::sphere(self.pose.position, self.radius);
        if self.radius == 0.0 {
            zone.shape = ZoneShape::Cuboid {
                half_extents: self.half_extents.into(),
            };
        }
        zone.pose = self.pose.into();
        zone.priority = self.priority;
        zone.blend = self.blend;
        zone.medium = optional(self.medium)?.map(ToRust::to_rust).transpose()?;
        zone.room = optional(self.room)?.map(ToRust::to_rust).transpose()?;
        zone.boundary = self.boundary.into();
        Ok(if self.is_water {
            zone.under_water()
        } else {
            zone
        })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_occluder_def() -> SinewOccluderDef {
    SinewOccluderDef {
        pose: sinew_pose_at(0.0, 0.0, 0.0),
        half_extents: Vec3::splat(0.5).into(),
        triangles: SinewTriangles::NONE,
        materials: std::ptr::null(),
        material_count: 0,
        material_indices: std::ptr::null(),
        is_moving: false,
        reserved: FRESH,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_zone_def() -> SinewZoneDef {
    let zone = Zone::default();
    SinewZoneDef {
        pose: zone.pose.into(),
        radius: 1.0,
        half_extents: Vec3::ONE.into(),
        priority: zone.priority,
        blend: zone.blend,
        medium: std::ptr::null(),
        room: std::ptr::null(),
        boundary: zone.boundary.0,
        is_water: false,
        reserved: FRESH,
    }
}

/// An empty scene, full of air.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_acoustic_scene_create(scene: *mut *mut SinewAcousticScene) -> SinewStatus {
    create(scene, || Ok(Scene::new()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_acoustic_scene_destroy(scene: *mut SinewAcousticScene) -> SinewStatus {
    destroy(scene)
}

/// Overwrites `*target`, or makes it if it is NULL. That takes and restores snapshots.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_acoustic_scene_copy(
    scene: *const SinewAcousticScene,
    target: *mut *mut SinewAcousticScene,
) -> SinewStatus {
    copy(scene, target)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_acoustic_scene_hash(
    scene: *const SinewAcousticScene,
    hash: *mut u64,
) -> SinewStatus {
    give(hash, || Ok(read(scene)?.hash()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_acoustic_scene_save(
    scene: *const SinewAcousticScene,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    save((bytes, capacity, count), || Ok(read(scene)?.save()?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_acoustic_scene_load(
    bytes: *const u8,
    size: usize,
    scene: *mut *mut SinewAcousticScene,
) -> SinewStatus {
    create(scene, || Ok(Scene::load(slice(bytes, size)?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_acoustic_scene_draw(
    scene: *const SinewAcousticScene,
    lines: *mut SinewLine,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    draw(scene, (lines, capacity, count))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_acoustic_scene_set_medium(
    scene: *mut SinewAcousticScene,
    medium: *const SinewMedium,
) -> SinewStatus {
    run(|| Ok(write(scene)?.set_medium(get(medium)?.to_rust()?)?))
}

/// The share of energy that gets through every surface on a straight line, as 8 floats.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_acoustic_scene_transmission(
    scene: *const SinewAcousticScene,
    from: SinewDVec3,
    to: SinewDVec3,
    bands: *mut f32,
) -> SinewStatus {
    give(bands.cast::<[f32; 8]>(), || {
        Ok(read(scene)?.transmission(from, to)?.0)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_acoustic_scene_room_at(
    scene: *const SinewAcousticScene,
    position: SinewDVec3,
    room: *mut SinewRoom,
) -> SinewStatus {
    give(room, || Ok(read(scene)?.room_at(position)?.to_c()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_occluder_add(
    scene: *mut SinewAcousticScene,
    def: *const SinewOccluderDef,
    jobs: *const SinewJobs,
    occluder: *mut SinewOccluderId,
) -> SinewStatus {
    give_id(occluder, || {
        Ok(write(scene)?.add(&get(def)?.occluder(jobs)?)?.to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_occluder_set_pose(
    scene: *mut SinewAcousticScene,
    occluder: SinewOccluderId,
    pose: SinewPose,
) -> SinewStatus {
    run(|| Ok(write(scene)?.set_pose(occluder.id(), pose.into())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_occluder_remove(
    scene: *mut SinewAcousticScene,
    occluder: SinewOccluderId,
) -> SinewStatus {
    run(|| Ok(write(scene)?.remove(occluder.id())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_zone_add(
    scene: *mut SinewAcousticScene,
    def: *const SinewZoneDef,
    zone: *mut SinewZoneId,
) -> SinewStatus {
    give_id(zone, || {
        Ok(write(scene)?.add_zone(get(def)?.to_rust()?)?.to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_zone_set_def(
    scene: *mut SinewAcousticScene,
    zone: SinewZoneId,
    def: *const SinewZoneDef,
) -> SinewStatus {
    run(|| Ok(write(scene)?.set_zone(zone.id(), get(def)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_zone_remove(
    scene: *mut SinewAcousticScene,
    zone: SinewZoneId,
) -> SinewStatus {
    run(|| Ok(write(scene)?.remove_zone(zone.id()).map(drop)?))
}
