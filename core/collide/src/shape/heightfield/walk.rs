//! Finds the cells that a box or a ray may touch, in a quadtree of the heights' ranges.
//!
//! All of it is in `f64`, and in units of columns, heights and rows.

use alloc::vec::Vec;

use sinew_math::{Aabb, DVec3, Vec3, max, min};

use super::Heightfield;
use crate::ShapeHit;

/// The smallest square whose range is stored is two to this power of cells wide.
const FIRST_LEVEL: u32 = 2;
/// The share of a cell by which a ray may miss a triangle, and hit it. It closes every seam.
const SEAM: f64 = 1e-5;

/// The least and greatest height in each square of cells, at each power of two.
#[derive(Debug)]
pub(super) struct Ranges {
    levels: Vec<Grid>,
}

#[derive(Debug)]
struct Grid {
    size: [u32; 2],
    ranges: Vec<[f32; 2]>,
}

impl Grid {
    /// Each square joins `width + overlap` entries a side of a finer grid.
    fn over(fine: [u32; 2], width: u32, overlap: u32, range: impl Fn(usize) -> [f32; 2]) -> Self {
        let size = fine.map(|side| (side - overlap).div_ceil(width));
        let span = |index: u32, side: u32| index * width..((index + 1) * width + overlap).min(side);
        let ranges = (0..size[0] * size[1]).map(|square| {
            let mut whole = [f32::INFINITY, f32::NEG_INFINITY];
            for row in span(square / size[0], fine[1]) {
                for column in span(square % size[0], fine[0]) {
                    let [low, high] = range((row * fine[0] + column) as usize);
                    whole = [min(low, whole[0]), max(high, whole[1])];
                }
            }
            whole
        });
        Self {
            size,
            ranges: ranges.collect(),
        }
    }
}

impl Ranges {
    pub fn new(size: [u32; 2], heights: &[f32]) -> Self {
        let mut levels = alloc::vec![Grid::over(
            size,
            1 << FIRST_LEVEL,
            1,
            |index| [heights[index]; 2]
        )];
        while let Some(fine) = levels.last().filter(|fine| fine.ranges.len() > 1) {
            levels.push(Grid::over(fine.size, 2, 0, |index| fine.ranges[index]));
        }
        Self { levels }
    }

    pub fn whole(&self) -> [f32; 2] {
        self.levels[self.levels.len() - 1].ranges[0]
    }
}

/// A box that moves in a straight line.
struct Path {
    low: DVec3,
    high: DVec3,
    travel: DVec3,
    slowness: DVec3,
    limit: f64,
}

impl Path {
    fn new(low: DVec3, high: DVec3, travel: DVec3, limit: f64) -> Option<Self> {
        (low.is_finite() && high.is_finite() && travel.is_finite()).then(|| Self {
            low,
            high,
            travel,
            slowness: travel.recip(),
            limit,
        })
    }

    /// When it first touches a box, if that is by the limit.
    #[inline]
    fn enters(&self, low: DVec3, high: DVec3) -> Option<f64> {
        let (mut enter, mut leave) = (0.0, self.limit);
        for axis in 0..3 {
            let (near, far) = (low[axis] - self.high[axis], high[axis] - self.low[axis]);
            if self.travel[axis] != 0.0 {
                let (near, far) = (near * self.slowness[axis], far * self.slowness[axis]);
                (enter, leave) = (max(min(near, far), enter), min(max(near, far), leave));
            } else if near > 0.0 || far < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some(enter)
    }
}

type Visit<'a> = dyn FnMut(u32, [DVec3; 3], f64) -> f64 + 'a;

impl Heightfield {
    /// A box that is measured from `center`, in the grid's units.
    fn in_grid(&self, center: DVec3, region: &Aabb) -> (DVec3, DVec3) {
        let [a, b] = [region.min, region.max]
            .map(|corner| (center + corner.as_dvec3()) / self.step.as_dvec3());
        (a.min(b), a.max(b))
    }

    #[inline]
    fn seen_from(&self, center: DVec3, corners: [DVec3; 3]) -> [Vec3; 3] {
        corners.map(|corner| (corner * self.step.as_dvec3() - center).as_vec3())
    }

    /// See [`SurfaceView::for_each_near`](crate::shape::SurfaceView::for_each_near).
    pub(crate) fn for_each_near(
        &self,
        center: DVec3,
        region: &Aabb,
        visit: &mut dyn FnMut(u32, [Vec3; 3]),
    ) {
        let (low, high) = self.in_grid(center, region);
        let [least, most] = self.ranges.whole().map(f64::from);
        if !(low.y <= most && high.cmpge(DVec3::new(0.0, least, 0.0)).all()) {
            return;
        }
        let cells =
            |low: f64, high: f64, side: u32| (low - SEAM) as u32..=(high as u32).min(side - 2);
        for row in cells(low.z, high.z, self.size[1]) {
            for column in cells(low.x, high.x, self.size[0]) {
                let Some((first, triangles)) = self.cell(column, row) else {
                    continue;
                };
                // The box may lie wholly on one side of the diagonal.
                let diagonal = f64::from(column + row + 1);
                let sides = [low.x + low.z <= diagonal, high.x + high.z >= diagonal];
                for ((index, corners @ [a, b, c]), is_under) in (first..).zip(triangles).zip(sides)
                {
                    if is_under
                        && min(min(a.y, b.y), c.y) <= high.y
                        && max(max(a.y, b.y), c.y) >= low.y
                    {
                        visit(index, self.seen_from(center, corners));
                    }
                }
            }
        }
    }

    /// See [`SurfaceView::for_each_along`](crate::shape::SurfaceView::for_each_along).
    pub(crate) fn for_each_along(
        &self,
        center: DVec3,
        moving: &Aabb,
        travel: Vec3,
        visit: &mut dyn FnMut(u32, [Vec3; 3], f32) -> f32,
    ) {
        let (low, high) = self.in_grid(center, moving);
        let path = Path::new(low, high, travel.as_dvec3() / self.step.as_dvec3(), 1.0);
        self.walk(path, &mut |index, corners, share| {
            visit(index, self.seen_from(center, corners), share as f32).into()
        });
    }

    /// The ray is measured from the origin.
    pub(crate) fn cast_local_ray(
        &self,
        origin: DVec3,
        direction: DVec3,
        max_distance: f64,
    ) -> Option<ShapeHit> {
        let step = self.step.as_dvec3();
        let (start, speed) = (origin / step, direction / step);
        let mut best = None::<(f64, u32, DVec3)>;
        let path = Path::new(start - SEAM, start + SEAM, speed, max_distance);
        self.walk(path, &mut |index, [corner, along_z, along_x], _| {
            // Both triangles have a right angle at their first corner, and legs of one cell.
            let way = along_x.x - corner.x;
            let normal = DVec3::new(
                (corner.y - along_x.y) * way,
                1.0,
                (corner.y - along_z.y) * way,
            );
            let distance = (corner - start).dot(normal) / speed.dot(normal);
            let DVec3 { x, z, .. } = (start + speed * distance - corner) * way;
            if (0.0..=max_distance).contains(&distance)
                && x >= -SEAM
                && z >= -SEAM
                && x + z <= 1.0 + SEAM
                && best.is_none_or(|(least, first, _)| (distance, index) < (least, first))
            {
                best = Some((distance, index, normal));
            }
            best.map_or(max_distance, |(least, ..)| least)
        });
        let (distance, index, normal) = best?;
        let normal = (normal / step).normalize();
        Some(ShapeHit {
            distance: (distance as f32).abs(),
            normal: if normal.dot(direction) > 0.0 {
                -normal
            } else {
                normal
            }
            .as_vec3()
                + 0.0,
            triangle: Some(index),
        })
    }

    fn walk(&self, path: Option<Path>, visit: &mut Visit<'_>) {
        if let Some(mut path) = path {
            self.descend(
                FIRST_LEVEL + self.ranges.levels.len() as u32 - 1,
                [0, 0],
                &mut path,
                visit,
            );
        }
    }

    /// Walks a square that is two to the power of `level` cells wide, nearest quarter first.
    fn descend(&self, level: u32, [x, z]: [u32; 2], path: &mut Path, visit: &mut Visit<'_>) {
        let (column, row) = (x << level, z << level);
        if column >= self.size[0] - 1 || row >= self.size[1] - 1 {
            return;
        }
        let [low, high] = match level.checked_sub(FIRST_LEVEL) {
            Some(stored) => {
                let grid = &self.ranges.levels[stored as usize];
                grid.ranges[(z * grid.size[0] + x) as usize]
            }
            None => self.ranges.whole(),
        };
        let corner = |side: u32, height: f32| {
            DVec3::new((column + side).into(), height.into(), (row + side).into())
        };
        if path
            .enters(corner(0, low), corner(1 << level, high))
            .is_none()
        {
            return;
        }
        if level > 0 {
            let first = u32::from(path.travel.x < 0.0) + 2 * u32::from(path.travel.z < 0.0);
            for quarter in (0..4).map(|turn| turn ^ first) {
                self.descend(
                    level - 1,
                    [2 * x + quarter % 2, 2 * z + quarter / 2],
                    path,
                    visit,
                );
            }
        } else if let Some((first, triangles)) = self.cell(column, row) {
            for (index, corners @ [a, b, c]) in (first..).zip(triangles) {
                if let Some(share) = path.enters(a.min(b).min(c), a.max(b).max(c)) {
                    path.limit = min(visit(index, corners, share), path.limit);
                }
            }
        }
    }
}
