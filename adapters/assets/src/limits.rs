//! How large a file may be.

/// The farthest that a vertex may lie from the world's origin along an axis, in metres.
pub const MAX_COORDINATE: f64 = 1e9;

/// The most corners that one face of an OBJ file may have.
pub const MAX_FACE_CORNERS: usize = 4096;

/// The most entries in one list of a JSON file: bodies, rays, glTF nodes, accessors and the like.
pub const MAX_LIST_LENGTH: usize = 1 << 20;

/// The most bytes in the name of a material, or of a glTF node.
pub const MAX_NAME_LENGTH: usize = 1024;

/// The most bodies, colliders and joints that a scene may make, with every instance counted. Each
/// 64 bytes of their names and properties count as one more, and so do 16 materials of a mesh.
pub const MAX_PARTS: usize = 1 << 22;

/// Metres from its origin that a mesh may reach.
pub(crate) const MESH_REACH: f32 = 1e5;
/// The least half extent of a shape that is made from a mesh, so that a flat one still makes one.
pub(crate) const THINNEST: f32 = 0.005;
/// The greatest friction.
pub(crate) const MAX_FRICTION: f32 = 100.0;
/// The greatest density, in kg/m³.
pub(crate) const MAX_DENSITY: f32 = 1e12;

// These are the physics' own, repeated because levels also load without it.
#[cfg(feature = "physics")]
const _: () = {
    assert!(MESH_REACH == sinew_physics::MAX_SIZE);
    assert!(MAX_FRICTION == sinew_physics::MAX_FRICTION && MAX_DENSITY == sinew_physics::MAX_MASS);
};

/// What one load may spend, on a file and all the files to which it refers.
///
/// A size is checked before memory is taken for it. Lower the limits for files from strangers: a
/// small glTF file can place one mesh many times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) bytes: usize,
    pub(crate) triangles: usize,
}

impl Limits {
    /// The most bytes to read, and to decode a whole sound to. The default is 1 GiB.
    #[must_use]
    pub fn with_bytes(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }

    /// The most triangles, with every instance counted. The default is 2²⁴, and a value above 2²⁸
    /// counts as that. A level may have three vertices for each.
    #[must_use]
    pub fn with_triangles(self, triangles: usize) -> Self {
        let triangles = triangles.min(1 << 28);
        Self { triangles, ..self }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            bytes: 1 << 30,
            triangles: 1 << 24,
        }
    }
}

/// How much of one limit a load has used.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    what: &'static str,
    limit: usize,
    spent: usize,
}

impl Allowance {
    pub(crate) fn new(what: &'static str, limit: usize) -> Self {
        Self {
            what,
            limit,
            spent: 0,
        }
    }

    pub(crate) fn left(&self) -> usize {
        self.limit - self.spent
    }

    pub(crate) fn spend(&mut self, amount: u64) -> Result<(), crate::Cause> {
        if amount > self.left() as u64 {
            return Err(crate::Cause::over_limit(self.what, self.limit));
        }
        self.spent += amount as usize;
        Ok(())
    }
}
