//! Routes over a navmesh.

use std::cell::Cell;

use sinew_math::{DVec3, Random};
use sinew_nav::{MeshSearch, Request, Status};

use super::mesh::{SinewAreas, SinewNavLinkId, SinewNavMesh, SinewNavPlace, areas_or_all};
use crate::boundary::results::with_scratch;
use crate::prelude::*;

/// Finds routes, and holds the last. Keep one for each thread, and its memory is used again.
pub struct SinewMeshSearch(MeshSearch);
objects!(SinewMeshSearch: MeshSearch);

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewSearchStatus {
    Unreachable,
    /// Its budget ran out. Run it again.
    Searching,
    Found,
    /// The goal is out of reach, and the path ends as near as it can.
    Partial,
    /// It has a route, which may not be the shortest.
    OutOfRoom,
}
choices!(SinewSearchStatus: Status { Unreachable, Searching, Found, Partial, OutOfRoom });

#[repr(C)]
pub struct SinewRouteRequest {
    pub from: SinewNavPlace,
    pub to: SinewNavPlace,
    pub areas: *const SinewAreas,
    /// Whether to find the shortest route, which heeds closed areas and no other costs, or a cheap one fast.
    pub shortest: bool,
    /// Whether a goal out of reach gives a route to the nearest place.
    pub partial: bool,
    pub reserved: [u32; 8],
}

#[repr(C)]
pub struct SinewWaypoint {
    pub place: SinewNavPlace,
    /// What leads from here to the next, or zero if that is walked.
    pub link: SinewNavLinkId,
    pub reserved: [u32; 2],
}
report!(SinewWaypoint: sinew_nav::Waypoint { place, link });

#[unsafe(no_mangle)]
pub extern "C" fn sinew_mesh_search_create(search: *mut *mut SinewMeshSearch) -> SinewStatus {
    create(search, || Ok(MeshSearch::new()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_mesh_search_destroy(search: *mut SinewMeshSearch) -> SinewStatus {
    destroy(search)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_mesh_search_begin(
    search: *mut SinewMeshSearch,
    mesh: *const SinewNavMesh,
    request: *const SinewRouteRequest,
) -> SinewStatus {
    run(|| {
        let (mesh, given) = (read(mesh)?, get(request)?);
        given.reserved.check::<SinewRouteRequest>()?;
        let kind = if given.shortest {
            Request::shortest
        } else {
            Request::corridor
        };
        let request = kind(given.from.on(&mesh)?, given.to.on(&mesh)?)
            .with_areas(areas_or_all(given.areas)?)
            .with_partial(given.partial);
        Ok(write(search)?.begin(&mesh, &request)?)
    })
}

/// Goes on for at most `budget` nodes. `UINT32_MAX` runs it to its end.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_mesh_search_run(
    search: *mut SinewMeshSearch,
    mesh: *const SinewNavMesh,
    budget: u32,
    status: *mut MaybeUninit<SinewSearchStatus>,
) -> SinewStatus {
    give(status, || {
        Ok(write(search)?.run(&*read(mesh)?, budget)?.to_c())
    })
}

/// The route's start, its bends as seen from above, both ends of each link, and its end.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_mesh_search_waypoints(
    search: *const SinewMeshSearch,
    waypoints: *mut SinewWaypoint,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((waypoints, capacity, count), |list| {
        list.extend(read(search)?.route().waypoints().iter().map(ToC::to_c));
        Ok(())
    })
}

/// The waypoints, and as few more as keep the line within `tolerance` of the ground.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_mesh_search_drape(
    search: *const SinewMeshSearch,
    mesh: *const SinewNavMesh,
    tolerance: f32,
    points: *mut SinewDVec3,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    thread_local!(static POINTS: Cell<Vec<DVec3>> = const { Cell::new(Vec::new()) });
    list((points, capacity, count), |list| {
        with_scratch(&POINTS, |points| {
            read(search)?
                .route()
                .drape(&*read(mesh)?, tolerance, points)?;
            list.extend(points.iter().map(ToC::to_c));
            Ok(())
        })
    })
}

/// An even choice of the ground that can be walked to within a circle.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_mesh_search_random_place(
    search: *mut SinewMeshSearch,
    mesh: *const SinewNavMesh,
    from: *const SinewNavPlace,
    radius: f32,
    areas: *const SinewAreas,
    seed: u64,
    place: *mut SinewNavPlace,
) -> SinewStatus {
    give(place, || {
        let (mesh, areas, mut random) = (read(mesh)?, areas_or_all(areas)?, Random::new(seed));
        let from = get(from)?.on(&mesh)?;
        Ok(write(search)?
            .random_place(&mesh, from, radius, &areas, &mut random)?
            .to_c())
    })
}
