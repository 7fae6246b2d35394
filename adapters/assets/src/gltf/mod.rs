//! glTF and GLB: the nodes of the default scene, and the triangles of their meshes.

mod accessor;
mod buffers;
mod document;
mod mesh;
mod nodes;
#[cfg(feature = "physics")]
pub(crate) mod skin;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use sinew_math::glam::DAffine3;

use self::document::Document;
pub(crate) use self::document::Label;
use self::mesh::{Geometry, Surface};
pub(crate) use self::nodes::{Placed, split_transform};
use crate::level::{Materials, check_point};
use crate::loader::Load;
use crate::{Cause, Error, Level};

/// A file whose meshes have been read, and paid for at each node that places them.
pub(crate) struct Model {
    document: Document,
    pub(crate) nodes: Vec<Placed>,
    meshes: BTreeMap<usize, Geometry>,
}

impl Model {
    pub(crate) fn read(load: &mut Load<'_, '_>, path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let (document, chunk) = Document::parse(bytes)?;
        let mut nodes = nodes::place(&document)?;

        // Every instance is paid for before a buffer is read or a triangle made.
        let mut plans = BTreeMap::new();
        for placed in &mut nodes {
            let Some(mesh) = placed.mesh else { continue };
            let (_, triangles) = match plans.entry(mesh) {
                Entry::Occupied(plan) => plan.into_mut(),
                Entry::Vacant(slot) => {
                    let surfaces = mesh::surfaces(&document, mesh)?;
                    let counts = surfaces.iter().map(|surface| surface.triangles);
                    let triangles = counts.fold(0, u64::saturating_add);
                    slot.insert((surfaces, triangles))
                }
            };
            (load.triangles.spend(*triangles)).map_err(|cause| at_node(cause, placed.node))?;
            placed.mesh = placed.mesh.filter(|_| *triangles > 0);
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
        Ok(Self {
            document,
            nodes,
            meshes,
        })
    }

    pub(crate) fn label(&self, placed: &Placed) -> Label<'_> {
        self.document.nodes[placed.node].label()
    }

    pub(crate) fn materials(&self) -> impl Iterator<Item = Label<'_>> {
        self.document.materials.iter().map(|it| it.label())
    }

    pub(crate) fn triangle_count(&self, placed: &Placed) -> usize {
        (placed.mesh).map_or(0, |mesh| self.meshes[&mesh].triangles.len())
    }

    /// Every triangle, where its node puts it.
    pub(crate) fn whole(&self) -> Result<Level, Error> {
        self.level(self.nodes.iter().map(|placed| (placed, placed.transform)))
    }

    /// The meshes of some nodes, each under a transform.
    pub(crate) fn level<'a>(
        &self,
        parts: impl IntoIterator<Item = (&'a Placed, DAffine3)>,
    ) -> Result<Level, Error> {
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        let mut materials = Materials::default();
        for (placed, transform) in parts {
            let Some(mesh) = placed.mesh else { continue };
            let (mesh, base) = (&self.meshes[&mesh], points.len() as u32);
            let here = |cause| at_node(cause, placed.node);
            for &point in &mesh.points {
                let point = transform.transform_point3(point);
                let point = check_point(point, || "a vertex, once it is placed,".to_owned());
                points.push(point.map_err(here)?);
            }
            for (material, range) in &mesh.materials {
                let material = self.document.materials.get(*material);
                let name = material.and_then(|material| material.label().name);
                let range = triangles.len() + range.start..triangles.len() + range.end;
                materials.assign(name.unwrap_or(""), range).map_err(here)?;
            }
            // A mirror turns faces inside out, unless their corners are swapped too.
            let is_mirrored = transform.matrix3.determinant() < 0.0;
            triangles.extend(mesh.triangles.iter().map(|&[a, b, c]| {
                (if is_mirrored { [a, c, b] } else { [a, b, c] }).map(|corner| base + corner)
            }));
        }
        Level::new(&points, triangles, materials)
    }
}

fn at_node(cause: Cause, node: usize) -> Error {
    cause.at_element(format!("nodes[{node}]"))
}
