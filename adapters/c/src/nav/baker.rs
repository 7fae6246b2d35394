//! Baking navmeshes from triangles, at once or as a level changes.

use sinew_nav::{BakeSettings, Baker, NavMesh, Soup, SoupId, Volume, VolumeId};

use super::mesh::SinewNavMesh;
use crate::prelude::*;

/// In place of a kind of area: what is in the way, and is never stood on.
pub const SINEW_UNWALKABLE: u8 = 255;

/// A level's triangles and volumes, and the tiles that have changed since they were baked.
pub struct SinewNavBaker(Baker);
objects!(SinewNavBaker: Baker);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewSoupId {
    pub bits: u64,
}
ids!(SinewSoupId: SoupId);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewVolumeId {
    pub bits: u64,
}
ids!(SinewVolumeId: VolumeId);

/// The agent for which a navmesh is baked, and how finely. The defaults suit a roomy level.
#[repr(C)]
pub struct SinewNavBakeSettings {
    /// 0.6 m, 2 m, 0.9 m and 45 degrees, in radians.
    pub radius: f32,
    pub height: f32,
    pub step: f32,
    pub slope: f32,
    /// 0.3 m. Half the radius is good.
    pub cell_size: f32,
    /// Along a tile's side: 64.
    pub tile_cells: u32,
    /// Smaller islands are left out: 1 m².
    pub least_area: f32,
    /// Whether ground inside closed shapes is left out: true.
    pub fills_solids: bool,
    /// Whether triangles that face down are floors too.
    pub is_two_sided: bool,
    pub reserved: [u64; 8],
}
mirror!(SinewNavBakeSettings: BakeSettings { radius, height, step, slope, cell_size, tile_cells, least_area, fills_solids, is_two_sided });

/// Any triangles. They may cross, repeat and leave gaps.
#[repr(C)]
pub struct SinewSoup {
    /// What the vertices are measured from.
    pub origin: SinewDVec3,
    pub triangles: SinewTriangles,
    /// NULL, or for each triangle a kind of area from 0 to 31, or `SINEW_UNWALKABLE`.
    pub areas: *const u8,
    pub reserved: [u32; 4],
}

impl ToRust<Soup> for SinewSoup {
    fn to_rust(&self) -> Result<Soup> {
        self.reserved.check::<Self>()?;
        let (vertices, triangles) = self.triangles.slices()?;
        let soup = Soup::at(
            self.origin,
            vertices.iter().copied(),
            triangles.iter().copied(),
        )?;
        if self.areas.is_null() {
            return Ok(soup);
        }
        Ok(soup.with_areas(slice(self.areas, triangles.len())?)?)
    }
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewVolumeKind {
    /// Of `radius` and `height`, standing on the pose's position.
    Cylinder,
    /// Of `half_extents`, round the pose.
    Cuboid,
}
choices!(SinewVolumeKind { Cylinder, Cuboid });

/// An obstacle, or a kind of area.
#[repr(C)]
pub struct SinewVolumeDef {
    pub kind: MaybeUninit<SinewVolumeKind>,
    pub pose: SinewPose,
    pub radius: f32,
    pub height: f32,
    pub half_extents: SinewVec3,
    /// `SINEW_UNWALKABLE`, which makes it an obstacle.
    pub area: u8,
    pub reserved: [u64; 8],
}

impl ToRust<Volume> for SinewVolumeDef {
    fn to_rust(&self) -> Result<Volume> {
        self.reserved.check::<Self>()?;
        let volume = match SinewVolumeKind::check(self.kind)? {
            SinewVolumeKind::Cylinder => {
                Volume::cylinder(self.pose.position, self.radius, self.height)
            }
            SinewVolumeKind::Cuboid => Volume::cuboid(self.pose.into(), self.half_extents),
        };
        Ok(match self.area {
            SINEW_UNWALKABLE => volume,
            area => volume.with_area(area),
        })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_nav_bake_settings() -> SinewNavBakeSettings {
    BakeSettings::default().to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_volume_def() -> SinewVolumeDef {
    SinewVolumeDef {
        kind: MaybeUninit::new(SinewVolumeKind::Cylinder),
        pose: sinew_pose_at(0.0, 0.0, 0.0),
        radius: 0.5,
        height: 1.0,
        half_extents: sinew_math::Vec3::splat(0.5).into(),
        area: SINEW_UNWALKABLE,
        reserved: FRESH,
    }
}

/// Bakes a whole level at once.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_bake(
    soup: *const SinewSoup,
    settings: *const SinewNavBakeSettings,
    jobs: *const SinewJobs,
    mesh: *mut *mut SinewNavMesh,
) -> SinewStatus {
    create(mesh, || {
        let (soup, settings) = (get(soup)?.to_rust()?, get(settings)?.to_rust()?);
        Ok(NavMesh::bake(&soup, settings, &host_jobs(jobs)?)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_baker_create(
    settings: *const SinewNavBakeSettings,
    baker: *mut *mut SinewNavBaker,
) -> SinewStatus {
    create(baker, || Ok(Baker::new(get(settings)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_baker_destroy(baker: *mut SinewNavBaker) -> SinewStatus {
    destroy(baker)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_baker_add_soup(
    baker: *mut SinewNavBaker,
    soup: *const SinewSoup,
    id: *mut SinewSoupId,
) -> SinewStatus {
    give_id(id, || {
        Ok(write(baker)?.add_soup(&get(soup)?.to_rust()?)?.to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_baker_remove_soup(
    baker: *mut SinewNavBaker,
    soup: SinewSoupId,
) -> SinewStatus {
    run(|| Ok(write(baker)?.remove_soup(soup.id()).map(drop)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_baker_add_volume(
    baker: *mut SinewNavBaker,
    def: *const SinewVolumeDef,
    volume: *mut SinewVolumeId,
) -> SinewStatus {
    give_id(volume, || {
        Ok(write(baker)?.add_volume(get(def)?.to_rust()?)?.to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_baker_set_volume(
    baker: *mut SinewNavBaker,
    volume: SinewVolumeId,
    def: *const SinewVolumeDef,
) -> SinewStatus {
    run(|| Ok(write(baker)?.set_volume(volume.id(), get(def)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_baker_remove_volume(
    baker: *mut SinewNavBaker,
    volume: SinewVolumeId,
) -> SinewStatus {
    run(|| Ok(write(baker)?.remove_volume(volume.id()).map(drop)?))
}

/// Takes every tile to be up to date, as they are when a mesh of this level has been loaded.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_baker_clear_pending(baker: *mut SinewNavBaker) -> SinewStatus {
    run(|| {
        write(baker)?.clear_pending();
        Ok(())
    })
}

/// Bakes at most `most` changed tiles into a mesh. `left`, which may be NULL, counts those that still wait.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_baker_update(
    baker: *mut SinewNavBaker,
    mesh: *mut SinewNavMesh,
    most: usize,
    jobs: *const SinewJobs,
    left: *mut usize,
) -> SinewStatus {
    give_id(left, || {
        Ok(write(baker)?.update(&mut *write(mesh)?, most, &host_jobs(jobs)?)?)
    })
}
