//! Shapes, as a scene file has them.

use serde::{Deserialize, Serialize};

use crate::json;

/// A collider's shape in a scene file. Lengths are in metres, and paths relative to that file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum SceneShape {
    /// A box around the origin.
    Box {
        /// Half its length along each axis.
        #[serde(with = "json::vector")]
        half_extents: [f32; 3],
    },
    /// A ball around the origin.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A capsule along Y.
    Capsule {
        /// Its radius.
        radius: f32,
        /// From its middle to the centre of either cap.
        half_height: f32,
    },
    /// A cylinder along Y.
    Cylinder {
        /// Its radius.
        radius: f32,
        /// From its middle to either end.
        half_height: f32,
    },
    /// A cone whose tip points along Y.
    Cone {
        /// That of its base.
        radius: f32,
        /// From the origin to its tip, and to its base.
        half_height: f32,
    },
    /// All that is below Y = 0.
    #[non_exhaustive]
    Plane {},
    /// The convex hull of some points, and of a mesh.
    #[non_exhaustive]
    Hull {
        /// The points.
        #[serde(default, deserialize_with = "json::bounded")]
        points: Vec<[f32; 3]>,
        /// A level file.
        #[serde(default)]
        path: Option<String>,
        /// The most corners to keep. By default all of `points` alone, or 64 with a `path`.
        #[serde(default)]
        max_vertices: Option<u32>,
    },
    /// The triangles of a level file.
    #[non_exhaustive]
    Mesh {
        /// The file.
        path: String,
    },
    /// Convex hulls that together stand for a mesh. Each becomes a collider.
    #[non_exhaustive]
    Decomposition {
        /// A level file.
        path: String,
        /// The most hulls.
        #[serde(default)]
        max_hulls: Option<u32>,
        /// The most corners of each.
        #[serde(default)]
        max_vertices: Option<u32>,
        /// How many voxels lie along the mesh's longest side.
        #[serde(default)]
        resolution: Option<u32>,
        /// The share of empty space that the hulls may hold.
        #[serde(default)]
        tolerance: Option<f32>,
    },
    /// Heights on a grid whose middle is above the origin.
    #[non_exhaustive]
    Heightfield {
        /// Rows along X, one after another along Z.
        #[serde(deserialize_with = "json::bounded")]
        heights: Vec<Vec<f32>>,
        /// Between samples, along X and along Z.
        #[serde(default = "metre_grid", with = "json::vector")]
        spacing: [f32; 2],
        /// The column and row of each cell that is left out.
        #[serde(default, deserialize_with = "json::bounded")]
        holes: Vec<[u32; 2]>,
        /// The name of each cell's material, row by row, or nothing.
        #[serde(default, deserialize_with = "json::bounded")]
        materials: Vec<Vec<String>>,
    },
}

impl SceneShape {
    /// A [`Plane`](Self::Plane).
    pub const fn plane() -> Self {
        Self::Plane {}
    }

    /// A [`Hull`](Self::Hull) of these points alone.
    pub const fn hull(points: Vec<[f32; 3]>) -> Self {
        Self::Hull {
            points,
            path: None,
            max_vertices: None,
        }
    }

    /// A [`Mesh`](Self::Mesh).
    pub fn mesh(path: impl Into<String>) -> Self {
        Self::Mesh { path: path.into() }
    }

    /// A [`Decomposition`](Self::Decomposition) with the default settings.
    pub fn decomposition(path: impl Into<String>) -> Self {
        Self::Decomposition {
            path: path.into(),
            max_hulls: None,
            max_vertices: None,
            resolution: None,
            tolerance: None,
        }
    }

    /// A [`Heightfield`](Self::Heightfield) with no holes and no materials.
    pub const fn heightfield(heights: Vec<Vec<f32>>, spacing: [f32; 2]) -> Self {
        Self::Heightfield {
            heights,
            spacing,
            holes: Vec::new(),
            materials: Vec::new(),
        }
    }

    /// The file that it is made from.
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Mesh { path } | Self::Decomposition { path, .. } => Some(path),
            Self::Hull { path, .. } => path.as_deref(),
            _ => None,
        }
    }
}

fn metre_grid() -> [f32; 2] {
    [1.0; 2]
}
