//! Navigation, as a host uses it.

mod baking;
mod crowds;
mod curves;
mod grids;
mod kept_json;
mod levels;
mod meshes;
mod occupants;
mod overhangs;
mod routes;
mod saved;

use sinew_nav::{Areas, DVec3, MeshSearch, NavMesh, Place, Request, Status};

/// The place under a point, which must be on the mesh as seen from above.
#[track_caller]
fn on(mesh: &NavMesh, point: impl Into<DVec3>) -> Place {
    let point = point.into();
    let place = mesh.nearest(point, 0.5, &Areas::ALL).unwrap();
    assert!(
        (place.position() - point).with_y(0.0).length() < 1e-9,
        "{point} is off the mesh"
    );
    place
}

/// The length of the shortest way between two points of the mesh, if there is any.
#[track_caller]
fn shortest(mesh: &NavMesh, from: impl Into<DVec3>, to: impl Into<DVec3>) -> Option<f64> {
    let (mut search, request) = (
        MeshSearch::new(),
        Request::shortest(on(mesh, from), on(mesh, to)),
    );
    (search.find(mesh, &request).unwrap() == Status::Found).then(|| search.route().plan_length())
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

#[track_caller]
fn assert_no_allocation(work: impl FnOnce()) {
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}
