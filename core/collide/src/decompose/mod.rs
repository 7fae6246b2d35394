//! Convex hulls that together stand for a concave mesh.
//!
//! As in V-HACD (Mamou, 2016), the mesh becomes voxels, which are cut where that most shrinks the
//! empty space inside their hulls, and then joined again where that costs little. The hulls are
//! made from the mesh's own surface, so a flat face stays where it was.

mod grid;
mod part;

use alloc::vec::Vec;

use sinew_jobs::Serial;
use sinew_math::{DVec3, Vec3, clamp};

use crate::{ConvexHull, MIN_SIZE, SHELL_THICKNESS, ShapeError, TriangleMesh};
use grid::Grid;
use part::Part;

/// Points are thinned to those of their hull whenever there are this many.
const MAX_POINTS: usize = 1 << 16;

/// The settings of [`decompose`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DecomposeSettings {
    max_hulls: usize,
    max_vertices: usize,
    resolution: u8,
    tolerance: f32,
}

impl Default for DecomposeSettings {
    fn default() -> Self {
        Self {
            max_hulls: 24,
            max_vertices: 32,
            resolution: 48,
            tolerance: 0.01,
        }
    }
}

impl DecomposeSettings {
    /// Sets the most hulls, held between 1 and 256. The default is 24.
    #[must_use]
    pub fn with_max_hulls(self, max_hulls: usize) -> Self {
        Self {
            max_hulls: max_hulls.clamp(1, 256),
            ..self
        }
    }

    /// Sets the most vertices of each hull, as [`ConvexHull::simplified`] takes it. The default is
    /// 32.
    #[must_use]
    pub fn with_max_vertices(self, max_vertices: usize) -> Self {
        Self {
            max_vertices,
            ..self
        }
    }

    /// Sets how many voxels lie along the mesh's longest side, held between 8 and 128. A hollow or
    /// a hole that is narrower than about two is filled. The default is 48.
    #[must_use]
    pub fn with_resolution(self, resolution: u32) -> Self {
        Self {
            resolution: resolution.clamp(8, 128) as u8,
            ..self
        }
    }

    /// Sets how much empty space the hulls may hold in all, as a share of the whole mesh's hull,
    /// held between 0 and 1. Less gives more hulls. The default is 0.01.
    #[must_use]
    pub fn with_tolerance(self, tolerance: f32) -> Self {
        Self {
            tolerance: clamp(tolerance, 0.0, 1.0),
            ..self
        }
    }
}

/// Convex hulls that together stand for a mesh, largest first. They are the same on every target.
///
/// The mesh need not be closed or consistently wound. What it encloses is solid, and a sheet
/// becomes a slab of [`SHELL_THICKNESS`].
///
/// ```
/// use sinew_collide::{DecomposeSettings, decompose};
///
/// // A floor and a wall.
/// let vertices = [[0., 0., 0.], [0., 0., 1.], [1., 0., 0.], [1., 0., 1.], [0., 1., 0.], [0., 1., 1.]];
/// let triangles = [[0, 1, 2], [2, 1, 3], [0, 4, 1], [1, 4, 5]];
/// assert_eq!(decompose(&vertices, &triangles, &DecomposeSettings::default())?.len(), 2);
/// # Ok::<(), sinew_collide::ShapeError>(())
/// ```
///
/// # Errors
///
/// As [`TriangleMesh::new`], and [`ShapeError::Flat`] if it has no triangle with an area.
pub fn decompose<V: Into<Vec3> + Copy + Sync>(
    vertices: &[V],
    triangles: &[[u32; 3]],
    settings: &DecomposeSettings,
) -> Result<Vec<ConvexHull>, ShapeError> {
    let mesh = TriangleMesh::new(DVec3::ZERO, vertices, triangles, &Serial)?;
    let grid = Grid::new(&mesh, settings.resolution).ok_or(ShapeError::Flat)?;
    let whole = Part::new(&grid, grid.solid().collect());
    let allowed =
        (f64::from(settings.tolerance) * f64::from(whole.waste + whole.voxels.len() as u32)) as u32;

    let mut parts = alloc::vec![whole];
    split(&grid, &mut parts, allowed / 2, 2 * settings.max_hulls);
    join(&mut parts, allowed, settings.max_hulls);
    parts.sort_by_key(|part| core::cmp::Reverse(part.voxels.len()));
    let hulls = parts
        .iter()
        .map(|part| hull_of(&grid, &mesh, part, settings.max_vertices));
    let hulls = hulls
        .filter(|hull| !matches!(hull, Err(ShapeError::Flat)))
        .collect::<Result<Vec<_>, _>>()?;
    if hulls.is_empty() {
        Err(ShapeError::Flat)
    } else {
        Ok(hulls)
    }
}

fn waste(parts: &[Part]) -> u32 {
    parts.iter().map(|part| part.waste).sum()
}

/// Cuts the part with the most empty space, until there is little or there are enough parts.
fn split(grid: &Grid, parts: &mut Vec<Part>, allowed: u32, most: usize) {
    while parts.len() < most
        && waste(parts) > allowed
        && let Some(worst) = (0..parts.len()).max_by_key(|&index| parts[index].waste)
    {
        let pieces = parts.swap_remove(worst).split(grid, most - parts.len());
        parts.extend(pieces);
    }
}

/// Joins the two parts whose hull adds the least empty space, for as long as that is allowed or
/// there are too many.
fn join(parts: &mut Vec<Part>, allowed: u32, most: usize) {
    // Each pair's cost, and whether that is measured or only a guess for two that lie apart.
    let cost = |a: &Part, b: &Part| match a.gap_to(b) {
        0 => (0, i64::from(a.waste_with(b)) - i64::from(a.waste + b.waste)),
        gap => (gap, 0),
    };
    let mut costs: Vec<_> = (0..parts.len())
        .flat_map(|b| (0..b).map(move |a| (a, b)))
        .map(|(a, b)| (cost(&parts[a], &parts[b]), a, b))
        .collect();
    let mut count = parts.len();
    while let Some(&((gap, added), a, b)) = costs.iter().min() {
        let is_cheap =
            gap == 0 && (added <= 0 || i64::from(waste(parts)) + added <= i64::from(allowed));
        if count <= most && !is_cheap {
            break;
        }
        let other = core::mem::take(&mut parts[b]);
        parts[a].absorb(other);
        count -= 1;
        costs.retain(|&(_, first, second)| first != b && second != b);
        for (old, first, second) in costs
            .iter_mut()
            .filter(|entry| entry.1 == a || entry.2 == a)
        {
            *old = cost(&parts[*first], &parts[*second]);
        }
    }
    parts.retain(|part| !part.voxels.is_empty());
}

fn hull_of(
    grid: &Grid,
    mesh: &TriangleMesh,
    part: &Part,
    max_vertices: usize,
) -> Result<ConvexHull, ShapeError> {
    let mut points = Vec::new();
    for voxel in part.skin(grid) {
        grid.for_each_point(mesh, voxel, |point| {
            points.push(point);
            if points.len() == MAX_POINTS {
                points = solid_hull(&points, 1024)
                    .map(|hull| hull.vertices().collect())
                    .unwrap_or_default();
            }
        });
    }
    solid_hull(&points, max_vertices)
}

/// A hull that is given a thickness if it has next to none.
fn solid_hull(points: &[Vec3], max_vertices: usize) -> Result<ConvexHull, ShapeError> {
    let points = match ConvexHull::simplified(points, max_vertices) {
        Ok(hull) if hull.inner_radius() >= 0.25 * MIN_SIZE => return Ok(hull),
        Ok(thin) => &thin.vertices().collect::<Vec<_>>(),
        Err(ShapeError::Flat) => points,
        Err(error) => return Err(error),
    };
    let first = points.first().copied().unwrap_or_default();
    let longest = |vectors: &mut dyn Iterator<Item = Vec3>| {
        vectors
            .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
            .unwrap_or_default()
    };
    let along = longest(&mut points.iter().map(|point| point - first));
    let half = longest(&mut points.iter().map(|point| along.cross(point - first)))
        .normalize_or_zero()
        * (0.5 * SHELL_THICKNESS);
    let faces: Vec<_> = points
        .iter()
        .flat_map(|point| [point + half, point - half])
        .collect();
    ConvexHull::simplified(&faces, max_vertices)
}
