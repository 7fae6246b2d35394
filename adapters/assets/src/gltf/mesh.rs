//! Turns a mesh's primitives into triangles.

use std::borrow::Cow;
use std::ops::Range;

use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};
use sinew_math::DVec3;

use super::accessor::Elements;
use super::document::{Document, entry};
use crate::{Cause, Error};

/// A primitive that has triangles, before any of its data is read.
pub(super) struct Surface {
    mesh: usize,
    primitive: usize,
    mode: Mode,
    positions: usize,
    indices: Option<usize>,
    material: Option<usize>,
    pub(super) triangles: u64,
}

/// A mesh in its own space.
#[derive(Default)]
pub(super) struct Geometry {
    pub(super) points: Vec<DVec3>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// A material's index, which may be out of range, and the triangles that have it.
    pub(super) materials: Vec<(usize, Range<usize>)>,
}

/// The surfaces of a mesh. Points and lines are left out.
pub(super) fn surfaces(document: &Document, mesh: usize) -> Result<Vec<Surface>, Error> {
    let mut surfaces = Vec::new();
    for (index, primitive) in document.meshes[mesh].primitives.iter().enumerate() {
        let here = |cause: Cause| cause.at_element(element(mesh, index));
        let mode = match primitive.mode {
            Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
            Valid(_) => continue,
            Invalid => return Err(here(Cause::malformed("its `mode` is unknown"))),
        };
        let Some(positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
            continue;
        };
        let count = |accessor| entry(&document.accessors, "accessor", accessor).map_err(here);
        let (positions, indices) = (positions.value(), primitive.indices.map(|i| i.value()));
        count(positions)?;
        let corners = count(indices.unwrap_or(positions))?.count.0;
        let triangles = match mode {
            Mode::Triangles if corners % 3 != 0 => {
                let message = format!("its {corners} corners do not make whole triangles");
                return Err(here(Cause::Malformed(message)));
            }
            Mode::Triangles => corners / 3,
            _ => corners.saturating_sub(2),
        };
        if triangles > 0 {
            surfaces.push(Surface {
                mesh,
                primitive: index,
                mode,
                positions,
                indices,
                material: primitive.material.map(|index| index.value()),
                triangles,
            });
        }
    }
    Ok(surfaces)
}

impl Surface {
    pub(super) fn accessors(&self) -> impl Iterator<Item = usize> {
        self.indices.into_iter().chain([self.positions])
    }

    /// Appends the triangles, which must have been paid for, and the vertices that they use.
    pub(super) fn append_to(
        &self,
        geometry: &mut Geometry,
        document: &Document,
        buffers: &[Cow<'_, [u8]>],
    ) -> Result<(), Error> {
        let here = |cause: Cause| cause.at_element(element(self.mesh, self.primitive));
        let open = |index, shape| {
            Elements::open(document, buffers, index, shape)
                .map_err(|cause| cause.at_element(format!("accessors[{index}]")))
        };
        let positions = open(self.positions, Type::Vec3)?;
        let corners: Vec<u32> = match self.indices {
            Some(indices) => {
                let indices = open(indices, Type::Scalar)?;
                (0..indices.count())
                    .map(|place| indices.index(place))
                    .collect()
            }
            None => (0..positions.count() as u32).collect(),
        };

        // Many primitives may share one long list of positions, so each takes only what it uses.
        let mut used = corners.clone();
        used.sort_unstable();
        used.dedup();
        let base = geometry.points.len();
        for vertex in used.iter().map(|&vertex| vertex as usize) {
            if vertex >= positions.count() {
                return Err(here(Cause::out_of_range(
                    "vertex",
                    vertex,
                    positions.count(),
                )));
            }
            let point = positions.position(vertex);
            if !point.is_finite() {
                return Err(here(Cause::NotFinite(format!("vertex {vertex}"))));
            }
            geometry.points.push(point);
        }

        let renumber =
            |place: usize| (base + used.partition_point(|&vertex| vertex < corners[place])) as u32;
        // The corner orders are those of the specification's section on topology.
        let places = |n: usize| match self.mode {
            Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Mode::TriangleFan => [n + 1, n + 2, 0],
            _ => [3 * n, 3 * n + 1, 3 * n + 2],
        };
        let triangles = (0..self.triangles as usize).map(|n| places(n).map(renumber));
        let start = geometry.triangles.len();
        geometry.triangles.extend(triangles);
        let range = start..geometry.triangles.len();
        (geometry.materials).extend(self.material.map(|material| (material, range)));
        Ok(())
    }
}

fn element(mesh: usize, primitive: usize) -> String {
    format!("meshes[{mesh}].primitives[{primitive}]")
}
