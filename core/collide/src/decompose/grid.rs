//! A mesh as voxels.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use sinew_bvh::Tree;
use sinew_math::{Aabb, Vec3, max};

use crate::TriangleMesh;
use crate::convex::Face;

/// Empty voxels on each side, so that every neighbour of a solid one exists.
const PADDING: i32 = 3;

pub(super) type Voxel = [i32; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fill {
    Outside,
    Surface,
    Inside,
}

pub(super) struct Grid {
    size: Voxel,
    /// Where the voxels meet, along each axis.
    walls: [Vec<f32>; 3],
    fills: Vec<Fill>,
}

impl Grid {
    /// `None` if the mesh has no area.
    pub fn new(mesh: &TriangleMesh, resolution: u8) -> Option<Self> {
        let bounds = mesh.local_bounds();
        let rounding = 64.0 * f32::EPSILON * mesh.reach();
        let width = max(
            max(
                bounds.size().max_element() / f32::from(resolution),
                rounding,
            ),
            1e-6,
        );
        let size = (bounds.size() / width)
            .to_array()
            .map(|voxels| voxels as i32 + 1 + 2 * PADDING);
        let walls = [0, 1, 2].map(|axis| {
            walls(
                mesh,
                axis,
                bounds.min[axis] - width * (PADDING as f32 + 0.01),
                width,
                size[axis],
            )
        });
        let mut grid = Self {
            size,
            walls,
            fills: Vec::new(),
        };

        let fill = |voxel| match mesh.tree().find(&grid.cell(voxel), |_, triangle| {
            triangle.normal() != Vec3::ZERO
        }) {
            Some(_) => Fill::Surface,
            None => Fill::Inside,
        };
        grid.fills = grid.all().map(fill).collect();
        let mut open = alloc::vec![[0; 3]];
        while let Some(voxel) = open.pop() {
            for next in beside(voxel)
                .filter(|next| (0..3).all(|axis| (0..size[axis]).contains(&next[axis])))
            {
                let index = grid.index(next);
                if grid.fills[index] == Fill::Inside {
                    grid.fills[index] = Fill::Outside;
                    open.push(next);
                }
            }
        }
        grid.fills.contains(&Fill::Surface).then_some(grid)
    }

    /// Every voxel, in the order of their indices.
    fn all(&self) -> impl Iterator<Item = Voxel> + use<> {
        let [width, height, depth] = self.size;
        (0..width)
            .flat_map(move |x| (0..depth).flat_map(move |z| (0..height).map(move |y| [x, y, z])))
    }

    pub fn solid(&self) -> impl Iterator<Item = Voxel> {
        self.all()
            .filter(|&voxel| self.fills[self.index(voxel)] != Fill::Outside)
    }

    #[inline]
    pub fn index(&self, [x, y, z]: Voxel) -> usize {
        ((x * self.size[2] + z) * self.size[1] + y) as usize
    }

    /// A flag for each voxel, which says whether it is one of `voxels`.
    pub fn mark(&self, voxels: &[Voxel]) -> Vec<bool> {
        let mut marks = alloc::vec![false; self.fills.len()];
        for &voxel in voxels {
            marks[self.index(voxel)] = true;
        }
        marks
    }

    pub fn is_surface(&self, voxel: Voxel) -> bool {
        self.fills[self.index(voxel)] == Fill::Surface
    }

    fn cell(&self, voxel: Voxel) -> Aabb {
        let corner =
            |step: usize| [0, 1, 2].map(|axis| self.walls[axis][voxel[axis] as usize + step]);
        Aabb::new(corner(0), corner(1))
    }

    /// Shows `visit` the corners of a voxel that is inside, or of the surface within any other.
    pub fn for_each_point(&self, mesh: &TriangleMesh, voxel: Voxel, mut visit: impl FnMut(Vec3)) {
        let cell = self.cell(voxel);
        if !self.is_surface(voxel) {
            return cell.corners().into_iter().for_each(visit);
        }
        let mut indices = Vec::new();
        mesh.tree().collect(&cell, &mut indices);
        for corners in indices.into_iter().filter_map(|index| mesh.triangle(index)) {
            let mut part = Face::default();
            part.corners.extend(corners);
            for axis in 0..3 {
                part.clip(|corner| corner[axis] - cell.max[axis]);
                part.clip(|corner| cell.min[axis] - corner[axis]);
            }
            part.corners.into_iter().for_each(&mut visit);
        }
    }
}

/// The six voxels that share a face with one.
pub(super) fn beside(voxel: Voxel) -> impl Iterator<Item = Voxel> {
    (0..6).map(move |side| {
        let mut next = voxel;
        next[side / 2] += [-1, 1][side % 2];
        next
    })
}

/// Evenly spaced walls, each then moved to just outside the largest face that lies along it. A cut
/// can so follow the inner corner of an L exactly.
fn walls(mesh: &TriangleMesh, axis: usize, first: f32, width: f32, voxels: i32) -> Vec<f32> {
    /// The places that a wall can have, in the width of a voxel.
    const PLACES: i32 = 256;
    let hair = width / PLACES as f32;
    let winding = if mesh.winding() < 0.0 { -1.0 } else { 1.0 };
    let mut areas = BTreeMap::<i32, f32>::new();
    for [a, b, c] in (0..).map_while(|index| mesh.triangle(index)) {
        let area = (b - a).cross(c - a)[axis] * winding;
        if (a.max(b).max(c) - a.min(b).min(c))[axis] <= hair {
            let place = ((a[axis] - first) / hair + 0.5) as i32 + if area > 0.0 { 2 } else { -2 };
            *areas.entry(place).or_default() += area.abs();
        }
    }
    let mut walls: Vec<_> = (0..=voxels).map(|wall| (0.0, wall * PLACES)).collect();
    for (place, area) in areas {
        if let Some(wall) = walls
            .get_mut(((place + PLACES / 2) / PLACES) as usize)
            .filter(|wall| area > wall.0)
        {
            *wall = (area, place);
        }
    }
    walls
        .into_iter()
        .map(|(_, place)| first + hair * place as f32)
        .collect()
}
