//! Triangles with materials.

use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_bvh::{BuildSettings, Triangle, WideTree};
use sinew_jobs::{Jobs, Serial};
use sinew_math::Vec3;
use sinew_state::StateHasher;

use super::Print;
use crate::error::check_range;
use crate::material::Finish;
use crate::{Error, Lining, MAX_SIZE};

/// Triangles with materials. Both faces of each count. It never changes, and clones share it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Mesh(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    tree: WideTree,
    lining: Lining,
    finishes: Vec<Finish>,
    print: Print,
}

impl Mesh {
    /// Builds one, with a [`Material`](crate::Material) or a [`Lining`].
    ///
    /// # Errors
    ///
    /// If a vertex, an index or a material is not valid.
    pub fn new(
        vertices: &[impl Copy + Into<Vec3> + Sync],
        triangles: &[[u32; 3]],
        lining: impl Into<Lining>,
        jobs: &dyn Jobs,
    ) -> Result<Self, Error> {
        let tree = WideTree::from_indexed(vertices, triangles, &BuildSettings::default(), jobs)?;
        Self::from_tree(tree, lining)
    }

    /// Takes a tree that is built already.
    ///
    /// # Errors
    ///
    /// If it is too large, or a material is not valid.
    pub fn from_tree(tree: WideTree, lining: impl Into<Lining>) -> Result<Self, Error> {
        let (lining, bounds) = (lining.into(), tree.total_bounds());
        lining.check(tree.len())?;
        if !tree.is_empty() {
            let reach = bounds.max.max(-bounds.min).max_element();
            check_range("the greatest coordinate of a mesh", reach, 0.0, MAX_SIZE)?;
        }
        // Sums, so that an export which only orders the triangles anew is the same level.
        let materials: Vec<u64> = lining.materials.iter().map(super::hash_of).collect();
        let mut print = Print::default();
        for (index, triangle) in triangles_of(&tree) {
            let mut hasher = StateHasher::new();
            hasher.write_f32s(
                triangle
                    .vertices
                    .map(|it| (it + 0.0).to_array())
                    .as_flattened(),
            );
            let shape = hasher.finish();
            hasher.write(materials[lining.index_of(index)]);
            print = print.plus(Print {
                shape,
                lining: hasher.finish(),
            });
        }
        let finishes = lining.materials.iter().map(Finish::from).collect();
        Ok(Self(Arc::new(Shared {
            tree,
            lining,
            finishes,
            print,
        })))
    }

    /// Its triangles.
    #[inline]
    pub fn tree(&self) -> &WideTree {
        &self.0.tree
    }

    /// Its materials.
    pub fn lining(&self) -> &Lining {
        &self.0.lining
    }

    #[inline]
    pub(super) fn finish(&self, triangle: u32) -> &Finish {
        &self.0.finishes[self.0.lining.index_of(triangle)]
    }

    pub(super) fn print(&self) -> Print {
        self.0.print
    }

    pub(super) fn triangles(&self) -> impl Iterator<Item = (u32, Triangle)> {
        triangles_of(self.tree())
    }
}

fn triangles_of(tree: &WideTree) -> impl Iterator<Item = (u32, Triangle)> {
    (0..tree.len() as u32).filter_map(|index| Some((index, tree.get(index)?)))
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        self.lining() == other.lining() && self.triangles().eq(other.triangles())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    #[serde(default)]
    lining: Lining,
}

impl From<Mesh> for Saved {
    fn from(mesh: Mesh) -> Self {
        let (mut vertices, mut known) = (Vec::new(), alloc::collections::BTreeMap::new());
        let mut index_of = |vertex: Vec3| {
            *known
                .entry(vertex.to_array().map(f32::to_bits))
                .or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                })
        };
        let triangles = mesh
            .triangles()
            .map(|it| it.1.vertices.map(&mut index_of))
            .collect();
        Self {
            vertices,
            triangles,
            lining: mesh.lining().clone(),
        }
    }
}

impl TryFrom<Saved> for Mesh {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self, Error> {
        Self::new(&saved.vertices, &saved.triangles, saved.lining, &Serial)
    }
}
