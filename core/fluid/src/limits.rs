//! The limits on what comes from outside. Within them no index overflows, and no NaN arises.

/// No coordinate of a world position may be further from zero, in metres.
pub const MAX_COORDINATE: f64 = 1e7;

/// The least side of a cell, in metres.
pub const MIN_CELL_SIZE: f32 = 1e-3;

/// The greatest side of a cell, in metres.
pub const MAX_CELL_SIZE: f32 = 100.0;

/// The greatest radius or half extent of a shape, in metres.
pub const MAX_EXTENT: f32 = 1e6;

/// The most cells along one side of a grid, and the most samples along one of a distance field.
pub const MAX_SIDE: u32 = 1024;

/// The most cells of a smoke grid, and the most samples of a distance field: 256³.
pub const MAX_CELLS: usize = 1 << 24;

/// The most scalar fields of a smoke grid.
pub const MAX_FIELDS: usize = 256;

/// No value of a scalar field is further from zero.
pub const MAX_VALUE: f32 = 1e9;

/// The highest speed along any axis, in metres or in radians a second.
pub const MAX_SPEED: f32 = 1e3;

/// The highest acceleration along any axis, in metres a second squared.
pub const MAX_ACCELERATION: f32 = 1e5;

/// The longest step of time, in seconds.
pub const MAX_STEP: f32 = 10.0;

/// A step is refused if, at the highest speed that the settings allow, it would take more sub-steps.
pub const MAX_SUBSTEPS: u32 = 4096;

/// The most solids in one simulation, and likewise the most effectors, emitters and sinks.
pub const MAX_OBJECTS: usize = 1024;

/// The most particles in one simulation.
pub const MAX_PARTICLES: u32 = 1 << 22;

/// The most materials in one simulation.
pub const MAX_MATERIALS: usize = 32;

/// The most triangles of a mesh that is made into a distance field.
pub const MAX_TRIANGLES: usize = 1 << 22;
