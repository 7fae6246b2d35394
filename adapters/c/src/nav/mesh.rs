//! A navmesh, its links, and the queries that need no search.

use sinew_math::DVec3;
use sinew_nav::{Areas, Link, LinkId, NavMesh, Place};

use crate::boundary::objects::copy;
use crate::prelude::*;

/// Where an agent's feet can be, on any number of floors.
pub struct SinewNavMesh(NavMesh);
objects!(SinewNavMesh: NavMesh);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewNavLinkId {
    pub bits: u64,
}
ids!(SinewNavLinkId: LinkId);

/// A point on a navmesh, as a query gave it. It goes stale when its tile changes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewNavPlace {
    pub position: SinewDVec3,
    /// Which polygon it is in. That tells one floor from another.
    pub polygon: [u8; 32],
}

impl ToC<SinewNavPlace> for Place {
    fn to_c(&self) -> SinewNavPlace {
        let mut polygon = [0; 32];
        // It is four numbers, of at most five bytes each.
        let _ = postcard::to_slice(&self.polygon(), &mut polygon);
        SinewNavPlace {
            position: self.position().into(),
            polygon,
        }
    }
}

impl SinewNavPlace {
    /// A place is made only by a query or by `serde`. Another query would round it.
    pub(super) fn on(&self, mesh: &NavMesh) -> Result<Place> {
        let mut bytes = [0; 56];
        let (position, polygon) = bytes.split_at_mut(24);
        position.copy_from_slice(
            DVec3::from(self.position)
                .to_array()
                .map(f64::to_le_bytes)
                .as_flattened(),
        );
        polygon.copy_from_slice(&self.polygon);
        let forged = || invalid("a SinewNavPlace must be as a query gave it");
        let place: Place = postcard::from_bytes(&bytes).map_err(|_| forged())?;
        let nearest = mesh.place_in(place.polygon(), place.position())?;
        if nearest.position().distance(place.position()) < 0.1 {
            Ok(place)
        } else {
            Err(forged())
        }
    }
}

/// What a metre costs in each kind of area. `INFINITY` closes one. Wherever this is asked for, NULL is all 1.
#[repr(C)]
pub struct SinewAreas {
    pub costs: [f32; 32],
}

impl ToRust<Areas> for SinewAreas {
    fn to_rust(&self) -> Result<Areas> {
        let mut changed = (0..).zip(self.costs).filter(|(_, cost)| *cost != 1.0);
        Ok(changed.try_fold(Areas::ALL, |areas, (area, cost)| {
            areas.with_cost(area, cost)
        })?)
    }
}

impl ToC<SinewAreas> for Areas {
    fn to_c(&self) -> SinewAreas {
        SinewAreas {
            costs: std::array::from_fn(|area| self.cost(area as u8)),
        }
    }
}

pub(super) fn areas_or_all(areas: *const SinewAreas) -> Result<Areas> {
    optional(areas)?.map_or(Ok(Areas::ALL), ToRust::to_rust)
}

/// A jump, a ladder or a door.
#[repr(C)]
pub struct SinewNavLinkDef {
    pub from: SinewDVec3,
    pub to: SinewDVec3,
    /// How far each end may be from the mesh: 1 m.
    pub reach: f32,
    /// Both are true.
    pub is_two_way: bool,
    pub is_open: bool,
    pub area: u8,
    /// What it costs besides its length.
    pub toll: f32,
    pub user_data: u64,
    pub reserved: [u64; 8],
}
mirror!(SinewNavLinkDef: Link { from, to, reach, is_two_way, is_open, area, toll, user_data });

/// Where a straight walk ended.
#[repr(C)]
pub struct SinewNavHit {
    pub place: SinewNavPlace,
    /// How much of the way it went, from 0 to 1.
    pub fraction: f64,
    /// The normal of the wall that stopped it, or zero.
    pub wall: SinewVec3,
    pub reserved: [u32; 5],
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_areas() -> SinewAreas {
    Areas::ALL.to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_nav_link_def() -> SinewNavLinkDef {
    Link::default().to_c()
}

/// An empty mesh, for a baker to fill.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_create(mesh: *mut *mut SinewNavMesh) -> SinewStatus {
    create(mesh, || Ok(NavMesh::new()))
}

/// A mesh of your own polygons, which join where they share an edge. `sizes` has the corners of each, whose
/// `indices` follow one another. `areas` is NULL, or has the kind of each.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_from_polygons(
    vertices: *const SinewDVec3,
    vertex_count: usize,
    indices: *const u32,
    sizes: *const u8,
    areas: *const u8,
    polygon_count: usize,
    mesh: *mut *mut SinewNavMesh,
) -> SinewStatus {
    create(mesh, || {
        let sizes = slice(sizes, polygon_count)?
            .iter()
            .map(|size| usize::from(*size));
        let mut indices = slice(indices, sizes.clone().sum())?;
        let polygons: Vec<_> = sizes.filter_map(|size| indices.split_off(..size)).collect();
        let areas = slice(areas, if areas.is_null() { 0 } else { polygon_count })?;
        Ok(NavMesh::from_polygons(
            slice(vertices, vertex_count)?,
            &polygons,
            areas,
        )?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_destroy(mesh: *mut SinewNavMesh) -> SinewStatus {
    destroy(mesh)
}

/// Overwrites `*target`, or makes it if it is NULL. That takes and restores snapshots.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_copy(
    mesh: *const SinewNavMesh,
    target: *mut *mut SinewNavMesh,
) -> SinewStatus {
    copy(mesh, target)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_hash(mesh: *const SinewNavMesh, hash: *mut u64) -> SinewStatus {
    give(hash, || Ok(read(mesh)?.hash()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_save(
    mesh: *const SinewNavMesh,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    save((bytes, capacity, count), || Ok(read(mesh)?.save()?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_load(
    bytes: *const u8,
    size: usize,
    mesh: *mut *mut SinewNavMesh,
) -> SinewStatus {
    create(mesh, || Ok(NavMesh::load(slice(bytes, size)?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_draw(
    mesh: *const SinewNavMesh,
    lines: *mut SinewLine,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    draw(mesh, (lines, capacity, count))
}

/// The nearest place in an open area. It is an error if there is none within `reach`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_nearest(
    mesh: *const SinewNavMesh,
    point: SinewDVec3,
    reach: f32,
    areas: *const SinewAreas,
    place: *mut SinewNavPlace,
) -> SinewStatus {
    give(place, || {
        Ok(read(mesh)?
            .nearest(point, reach, &areas_or_all(areas)?)?
            .to_c())
    })
}

/// Walks straight toward a point, until a wall or a closed area is in the way.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_cast_ray(
    mesh: *const SinewNavMesh,
    from: *const SinewNavPlace,
    to: SinewDVec3,
    areas: *const SinewAreas,
    hit: *mut SinewNavHit,
) -> SinewStatus {
    give(hit, || {
        let mesh = read(mesh)?;
        let hit = mesh.cast_ray(get(from)?.on(&mesh)?, to, &areas_or_all(areas)?)?;
        Ok(SinewNavHit {
            place: hit.place.to_c(),
            fraction: hit.fraction,
            wall: hit.wall.to_c(),
            reserved: Reserved::NEW,
        })
    })
}

/// Where a short move ends, sliding along walls.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_move_along(
    mesh: *const SinewNavMesh,
    from: *const SinewNavPlace,
    to: SinewDVec3,
    areas: *const SinewAreas,
    place: *mut SinewNavPlace,
) -> SinewStatus {
    give(place, || {
        let mesh = read(mesh)?;
        Ok(mesh
            .move_along(get(from)?.on(&mesh)?, to, &areas_or_all(areas)?)?
            .to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_add_link(
    mesh: *mut SinewNavMesh,
    def: *const SinewNavLinkDef,
    link: *mut SinewNavLinkId,
) -> SinewStatus {
    give_id(link, || {
        Ok(write(mesh)?.add_link(&get(def)?.to_rust()?)?.to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_link(
    mesh: *const SinewNavMesh,
    link: SinewNavLinkId,
    def: *mut SinewNavLinkDef,
) -> SinewStatus {
    give(def, || Ok(read(mesh)?.link(link.id())?.to_c()))
}

/// This is how a door is opened and shut.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_set_link(
    mesh: *mut SinewNavMesh,
    link: SinewNavLinkId,
    def: *const SinewNavLinkDef,
) -> SinewStatus {
    run(|| Ok(write(mesh)?.set_link(link.id(), &get(def)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_nav_mesh_remove_link(
    mesh: *mut SinewNavMesh,
    link: SinewNavLinkId,
) -> SinewStatus {
    run(|| Ok(write(mesh)?.remove_link(link.id()).map(drop)?))
}
