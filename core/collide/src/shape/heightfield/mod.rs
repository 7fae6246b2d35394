//! Terrain: heights on a grid.

mod walk;

use alloc::sync::Arc;
use core::fmt;

use sinew_math::{Aabb, DVec3, Vec3};
use sinew_state::StateHasher;

use super::scale::check_scale;
use super::{
    MAX_SIZE, MIN_SIZE, ShapeError, Surface, check_count, check_place, check_size, hash_labels,
};
use walk::Ranges;

/// The most samples along one side of a heightfield.
pub const MAX_HEIGHTFIELD_SIDE: u32 = 16_385;

/// Heights on a grid, with two triangles to a cell. It never changes, so worlds and snapshots share
/// it, and so do its clones and scaled copies.
///
/// Columns run along X and rows along Z, from the origin. Cell `(column, row)` has the index
/// `row * (columns - 1) + column`, and its triangles have twice that and one more. They meet on the
/// diagonal from sample `(column + 1, row)` to `(column, row + 1)`. Like a mesh's, they have two
/// faces, so a hole can lead to a cave.
#[derive(Clone)]
pub struct Heightfield {
    origin: DVec3,
    size: [u32; 2],
    step: Vec3,
    heights: Arc<[f32]>,
    ranges: Arc<Ranges>,
    holes: Option<Arc<[bool]>>,
    materials: Option<Arc<[u16]>>,
    /// Of the heights, the holes and the materials.
    hashes: [u64; 3],
}

impl Heightfield {
    /// A field of `[columns, rows]` samples that are `spacing` metres apart along X and Z. The
    /// `heights` are row after row, above `origin`.
    ///
    /// # Errors
    ///
    /// If a side has fewer than two samples or more than [`MAX_HEIGHTFIELD_SIDE`], there is not one
    /// height for each, one is NaN, or the field reaches more than [`MAX_SIZE`] from its origin.
    pub fn new(
        origin: impl Into<DVec3>,
        size: [u32; 2],
        spacing: [f32; 2],
        heights: &[f32],
    ) -> Result<Self, ShapeError> {
        for length in spacing {
            check_size("a heightfield's spacing", length, MIN_SIZE)?;
        }
        Self::with_step(
            origin.into(),
            size,
            Vec3::new(spacing[0], 1.0, spacing[1]),
            heights,
        )
    }

    pub(super) fn with_step(
        origin: DVec3,
        size: [u32; 2],
        step: Vec3,
        heights: &[f32],
    ) -> Result<Self, ShapeError> {
        if size
            .iter()
            .any(|side| !(2..=MAX_HEIGHTFIELD_SIDE).contains(side))
        {
            return Err(ShapeError::Grid(size));
        }
        check_count(
            "heights",
            heights.len(),
            size[0] as usize * size[1] as usize,
        )?;
        if let Some(index) = heights
            .iter()
            .position(|height| !(-MAX_SIZE..=MAX_SIZE).contains(height))
        {
            return Err(ShapeError::Point(index));
        }
        let mut hasher = StateHasher::new();
        hasher.write(size[0]);
        hasher.write_f32s(heights);
        Self {
            origin,
            size,
            step,
            heights: heights.into(),
            ranges: Arc::new(Ranges::new(size, heights)),
            holes: None,
            materials: None,
            hashes: [hasher.finish(), 0, 0],
        }
        .placed(origin, step)
    }

    /// The same field without the cells that are `true`.
    ///
    /// # Errors
    ///
    /// If there is not one flag for each cell.
    pub fn with_holes(mut self, holes: &[bool]) -> Result<Self, ShapeError> {
        check_count("hole flags", holes.len(), self.cell_count())?;
        (self.holes, self.hashes[1]) = (Some(holes.into()), hash_labels(holes));
        Ok(self)
    }

    /// The same field with a material for each cell. The numbers are the host's own.
    ///
    /// # Errors
    ///
    /// If there is not one for each cell.
    pub fn with_materials(mut self, materials: &[u16]) -> Result<Self, ShapeError> {
        check_count("materials", materials.len(), self.cell_count())?;
        (self.materials, self.hashes[2]) = (Some(materials.into()), hash_labels(materials));
        Ok(self)
    }

    pub(super) fn placed(&self, origin: DVec3, step: Vec3) -> Result<Self, ShapeError> {
        check_scale(step)?;
        let field = Self {
            origin,
            step,
            ..self.clone()
        };
        check_place(Surface::Field(&field))?;
        Ok(field)
    }

    /// Where the first sample would be if its height were zero.
    #[inline]
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// How many columns and rows of samples it has.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// What a sample's column, height and row are multiplied by, to place it.
    pub fn step(&self) -> Vec3 {
        self.step
    }

    /// The heights as they were given.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// Whether each cell is a hole, if it was given any.
    pub fn holes(&self) -> Option<&[bool]> {
        self.holes.as_deref()
    }

    /// The material of each cell, if it was given any.
    pub fn materials(&self) -> Option<&[u16]> {
        self.materials.as_deref()
    }

    /// Two for each cell, holes included.
    pub fn triangle_count(&self) -> usize {
        2 * self.cell_count()
    }

    /// A triangle's corners, measured from the origin. `None` in a hole.
    pub fn triangle(&self, index: u32) -> Option<[Vec3; 3]> {
        let (column, row) = (
            index / 2 % (self.size[0] - 1),
            index / 2 / (self.size[0] - 1),
        );
        let (_, triangles) = (row < self.size[1] - 1).then(|| self.cell(column, row))??;
        Some(triangles[index as usize % 2].map(|corner| (corner * self.step.as_dvec3()).as_vec3()))
    }

    /// The box round it, measured from the origin.
    pub fn local_bounds(&self) -> Aabb {
        let ([low, high], [columns, rows]) =
            (self.ranges.whole(), self.size.map(|side| (side - 1) as f32));
        Aabb::from_points([
            Vec3::new(0.0, low, 0.0) * self.step,
            Vec3::new(columns, high, rows) * self.step,
        ])
    }

    /// A hash of all that it was made from, which is the same on every target.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.write_f64s(&self.origin.to_array());
        hasher.write_f32s(&self.step.to_array());
        for hash in self.hashes {
            hasher.write(hash);
        }
        hasher.finish()
    }

    #[inline]
    pub(crate) fn material(&self, triangle: u32) -> Option<u16> {
        self.materials()?.get(triangle as usize / 2).copied()
    }

    fn cell_count(&self) -> usize {
        (self.size[0] as usize - 1) * (self.size[1] as usize - 1)
    }

    /// The index of a cell's first triangle, and both of them as columns, heights and rows.
    #[inline]
    fn cell(&self, column: u32, row: u32) -> Option<(u32, [[DVec3; 3]; 2])> {
        let index = row * (self.size[0] - 1) + column;
        if self.holes().is_some_and(|holes| holes[index as usize]) {
            return None;
        }
        let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| {
            let height = self.heights[((row + z) * self.size[0] + column + x) as usize];
            DVec3::new((column + x).into(), height.into(), (row + z).into())
        });
        Some((2 * index, [[a, c, b], [d, b, c]]))
    }
}

impl fmt::Debug for Heightfield {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Heightfield")
            .field("origin", &self.origin)
            .field("size", &self.size)
            .field("step", &self.step)
            .finish_non_exhaustive()
    }
}
