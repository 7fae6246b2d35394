//! A tile: convex polygons that never change, and the ground under them.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use serde::{Deserialize, Serialize};
use sinew_bvh::{BuildSettings, Tree, WideTree};
use sinew_jobs::Serial;
use sinew_math::glam::DVec2;
use sinew_math::{Aabb, DVec3};
use sinew_state::{FileError, FileFormat, StateHasher};

use super::ground::Ground;
use super::plain::{Across, Plain};
use crate::Error;
use crate::plan::{flat, floor, raise};
use crate::saved::read;

const FORMAT: FileFormat = FileFormat::new("navmesh tile", *b"SINEWTIL", 1);

/// Which square of the world a tile covers. Tile (0, 0) reaches from the origin along +X and +Z.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct TileKey {
    /// How many tiles along X.
    pub x: i32,
    /// How many tiles along Z.
    pub z: i32,
}

impl TileKey {
    /// The key with these numbers.
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The tile of this size that a point lies in.
    #[inline]
    pub(crate) fn at(point: DVec2, size: f64) -> Self {
        let [x, z] = (point / size).to_array().map(floor);
        Self { x, z }
    }

    /// The middle of the tile of this size.
    pub(crate) fn middle(self, size: f64) -> DVec2 {
        (DVec2::new(self.x.into(), self.z.into()) + 0.5) * size
    }

    /// Every key from this one to `last`, in their order.
    pub(crate) fn through(self, last: Self) -> impl Iterator<Item = Self> {
        (self.x..=last.x).flat_map(move |x| (self.z..=last.z).map(move |z| Self { x, z }))
    }
}

/// One square of a navmesh, with all of its floors. It never changes, and a clone shares it.
#[derive(Clone, Debug)]
pub struct Tile(pub(super) Arc<Contents>);

#[derive(Debug)]
pub(super) struct Contents {
    pub plain: Plain,
    pub hash: u64,
    /// Where each polygon's corners start, and then where the last one's end.
    starts: Vec<u32>,
    pub ground: Ground,
    /// The height of each corner.
    pub heights: Vec<f64>,
    /// The polygons' boxes, from the tile's origin.
    tree: WideTree<Aabb>,
    /// The corners at which seams start, in the order of their [`seam_key`](Self::seam_key)s.
    pub seams: Vec<u32>,
    /// The polygon of each corner.
    pub owners: Vec<u32>,
}

impl Tile {
    /// Which square it covers.
    pub fn key(&self) -> TileKey {
        self.0.plain.key
    }

    /// How many polygons it has.
    pub fn polygon_count(&self) -> usize {
        self.0.plain.polygons.len()
    }

    /// A hash of all that it holds.
    pub fn hash(&self) -> u64 {
        self.0.hash
    }

    /// The tile as a portable, versioned file.
    ///
    /// # Errors
    ///
    /// None is known: a tile can always be saved.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.write(&self.0.plain)?)
    }

    /// The tile that [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are not a whole and valid tile.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        Self::checked(read(&FORMAT, bytes)?)
    }

    pub(crate) fn checked(plain: Plain) -> Result<Self, Error> {
        plain.validate()?;
        Self::new(plain)
    }

    /// Takes what would pass [`Plain::validate`].
    pub(crate) fn new(plain: Plain) -> Result<Self, Error> {
        let ground = Ground::new(&plain);
        let (mut starts, mut owners, mut heights) = (alloc::vec![0], Vec::new(), Vec::new());
        let mut boxes = Vec::with_capacity(plain.polygons.len());
        for (polygon, corners) in (0..).zip(plain.rings()) {
            let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
            for corner in corners {
                let point = plain.vertices[corner.vertex as usize];
                heights.push(ground.height(&plain, polygon, point));
                owners.push(polygon);
                (low, high) = (low.min(point), high.max(point));
            }
            let ([bottom, top], origin) = (ground.range(polygon), flat(plain.origin));
            let (low, high) = (raise(low - origin, bottom), raise(high - origin, top));
            boxes.push(Aabb::enclosing(low, high));
            starts.push(owners.len() as u32);
        }
        let tree = WideTree::build(&boxes, &BuildSettings::default(), &Serial);
        let mut hasher = StateHasher::new();
        hasher.write_serialized(&plain);
        let mut contents = Contents {
            tree: tree.map_err(|_| FileError::Contents)?,
            hash: hasher.finish(),
            seams: Vec::new(),
            plain,
            starts,
            ground,
            heights,
            owners,
        };
        let corners = (0..).zip(&contents.plain.corners);
        let seams = corners.filter(|(_, it)| matches!(it.across, Across::Seam(_)));
        let mut seams: Vec<u32> = seams.map(|(corner, _)| corner).collect();
        seams.sort_by_key(|&corner| contents.seam_key(corner));
        contents.seams = seams;
        Ok(Self(Arc::new(contents)))
    }
}

impl Contents {
    /// The corners of a polygon.
    #[inline]
    pub fn corners(&self, polygon: u32) -> Range<u32> {
        self.starts[polygon as usize]..self.starts[polygon as usize + 1]
    }

    #[inline]
    pub fn point(&self, corner: u32) -> DVec2 {
        self.plain.vertices[self.plain.corners[corner as usize].vertex as usize]
    }

    /// The ends of the edge that starts at a corner.
    pub fn ends(&self, corner: u32) -> [DVec2; 2] {
        let Range { start, end } = self.corners(self.owners[corner as usize]);
        let next = if corner + 1 == end { start } else { corner + 1 };
        [self.point(corner), self.point(next)]
    }

    /// The bits of those ends. A seam meets one whose key is the reverse.
    pub fn seam_key(&self, corner: u32) -> [[u64; 2]; 2] {
        self.ends(corner)
            .map(|end| end.to_array().map(f64::to_bits))
    }

    /// Visits each polygon whose box is within `reach` of a point along every axis, in any order.
    #[inline]
    pub fn visit_near(&self, point: DVec3, reach: f64, mut visit: impl FnMut(u32)) {
        let local = point - self.plain.origin;
        let region = Aabb::enclosing(local - reach, local + reach);
        (self.tree).query(&region, |polygon, _| visit(polygon));
    }
}
