//! glTF and GLB: every triangle of the default scene, in world space.

mod accessor;
mod buffers;
mod document;
mod mesh;
mod nodes;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use self::document::Document;
use self::mesh::{Geometry, Surface};
use crate::level::check_point;
use crate::loader::Load;
use crate::{Cause, Error, Level};

pub(crate) fn read(load: &mut Load<'_, '_>, path: &Path, bytes: &[u8]) -> Result<Level, Error> {
    let (document, chunk) = Document::parse(bytes)?;
    let instances = nodes::instances(&document)?;

    // Every instance is paid for before a buffer is read or a triangle made.
    let mut plans = BTreeMap::new();
    let mut total = 0;
    for instance in &instances {
        let (_, triangles) = match plans.entry(instance.mesh) {
            Entry::Occupied(plan) => plan.into_mut(),
            Entry::Vacant(slot) => {
                let surfaces = mesh::surfaces(&document, instance.mesh)?;
                let counts = surfaces.iter().map(|surface| surface.triangles);
                let triangles = counts.fold(0, u64::saturating_add);
                slot.insert((surfaces, triangles))
            }
        };
        (load.triangles.spend(*triangles)).map_err(|cause| at_node(cause, instance.node))?;
        total += *triangles as usize;
    }

    let surfaces = plans.values().flat_map(|(surfaces, _)| surfaces);
    let used = surfaces.flat_map(Surface::accessors);
    let buffers = buffers::fetch(load, path, &document, chunk, used)?;
    let mut meshes = BTreeMap::new();
    for (mesh, (surfaces, _)) in plans {
        let geometry: &mut Geometry = meshes.entry(mesh).or_default();
        for surface in surfaces {
            surface.append_to(geometry, &document, &buffers)?;
        }
    }

    let (mut points, mut triangles) = (Vec::new(), Vec::with_capacity(total));
    for instance in &instances {
        let (mesh, base) = (&meshes[&instance.mesh], points.len() as u32);
        for &point in &mesh.points {
            let point = instance.transform.transform_point3(point);
            let point = check_point(point, || "a vertex, once it is placed,".to_owned());
            points.push(point.map_err(|cause| at_node(cause, instance.node))?);
        }
        // A mirror turns faces inside out, unless their corners are swapped too.
        let is_mirrored = instance.transform.matrix3.determinant() < 0.0;
        triangles.extend(mesh.triangles.iter().map(|&[a, b, c]| {
            (if is_mirrored { [a, c, b] } else { [a, b, c] }).map(|corner| base + corner)
        }));
    }
    Level::new(&points, triangles)
}

fn at_node(cause: Cause, node: usize) -> Error {
    cause.at_element(format!("nodes[{node}]"))
}
