//! From a scene's shapes to the physics' own.

use std::collections::BTreeMap;

use sinew_math::{DVec3, Vec3};
use sinew_physics::collide::{DecomposeSettings, MAX_HEIGHTFIELD_SIDE, decompose};
use sinew_physics::{ConvexHull, Heightfield, Jobs, Shape, ShapeError, TriangleMesh};

use crate::level::Materials;
use crate::limits::THINNEST;
use crate::{Cause, Level, SceneShape};

/// The corners of a mesh's hull, unless the file says otherwise.
const HULL_VERTICES: u32 = 64;

impl Level {
    /// Builds the tree with which bodies and rays meet the level. Triangles keep their numbers, and
    /// their [materials](Self::triangle_materials).
    ///
    /// # Errors
    ///
    /// If the level is wider than a mesh may be.
    pub fn to_mesh(&self, jobs: &dyn Jobs) -> Result<TriangleMesh, ShapeError> {
        let mesh = TriangleMesh::new(self.origin(), self.vertices(), self.triangles(), jobs)?;
        match self.triangle_materials() {
            [] => Ok(mesh),
            materials => mesh.with_materials(materials),
        }
    }

    /// The vertices, from zero and not from the origin.
    fn points(&self) -> Vec<Vec3> {
        let point = |vertex: &Vec3| (self.origin() + vertex.as_dvec3()).as_vec3();
        self.vertices().iter().map(point).collect()
    }

    /// Each point twice: a little to either side of a flat mesh.
    fn thickened(&self, points: &[Vec3]) -> Vec<Vec3> {
        let areas = self.triangles().iter().map(|triangle| {
            let [a, b, c] = triangle.map(|index| self.vertices()[index as usize]);
            (b - a).cross(c - a)
        });
        let largest = areas.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let half = largest.unwrap_or_default().normalize_or_zero() * THINNEST;
        let both = |&point: &Vec3| [point - half, point + half];
        points.iter().flat_map(both).collect()
    }
}

/// What one shape of a file becomes.
pub(super) struct Made {
    pub(super) shapes: Vec<Shape>,
    /// By the index that a triangle has.
    pub(super) material_names: Vec<String>,
}

/// `meshes` has the shape's path.
pub(super) fn make(
    shape: &SceneShape,
    meshes: &BTreeMap<String, Level>,
    jobs: &dyn Jobs,
) -> Result<Made, Cause> {
    let mut material_names = Vec::new();
    let shape = match *shape {
        SceneShape::Box { half_extents } => Shape::cuboid(half_extents),
        SceneShape::Sphere { radius } => Shape::sphere(radius),
        SceneShape::Capsule {
            radius,
            half_height,
        } => Shape::capsule(radius, half_height),
        SceneShape::Cylinder {
            radius,
            half_height,
        } => Shape::cylinder(radius, half_height),
        SceneShape::Cone {
            radius,
            half_height,
        } => Shape::cone(radius, half_height),
        SceneShape::Plane {} => Shape::plane(),
        SceneShape::Hull {
            ref points,
            ref path,
            max_vertices,
        } => {
            let mut points: Vec<Vec3> = points.iter().copied().map(Vec3::from).collect();
            if let Some(level) = path.as_ref().map(|path| &meshes[path]) {
                let (all, mut used) = (level.points(), level.triangles().as_flattened().to_vec());
                used.sort_unstable();
                used.dedup();
                points.extend(used.into_iter().map(|index| all[index as usize]));
            }
            let hull = |points: &[Vec3]| match max_vertices.or(path.as_ref().map(|_| HULL_VERTICES))
            {
                Some(most) => ConvexHull::simplified(points, most as usize),
                None => ConvexHull::new(points),
            };
            match (hull(&points), path) {
                (Err(ShapeError::Flat), Some(path)) => hull(&meshes[path].thickened(&points)),
                (made, _) => made,
            }?
            .into()
        }
        SceneShape::Mesh { ref path } => {
            material_names = meshes[path].material_names().to_vec();
            meshes[path].to_mesh(jobs)?.into()
        }
        SceneShape::Decomposition {
            ref path,
            max_hulls,
            max_vertices,
            resolution,
            tolerance,
        } => {
            let mut options = DecomposeSettings::default();
            options = max_hulls.map_or(options, |it| options.with_max_hulls(it as usize));
            options = max_vertices.map_or(options, |it| options.with_max_vertices(it as usize));
            options = resolution.map_or(options, |it| options.with_resolution(it));
            options = tolerance.map_or(options, |it| options.with_tolerance(it));
            let hulls = decompose(&meshes[path].points(), meshes[path].triangles(), &options)?;
            return Ok(Made {
                shapes: hulls.into_iter().map(Shape::from).collect(),
                material_names,
            });
        }
        SceneShape::Heightfield {
            ref heights,
            spacing,
            ref holes,
            ref materials,
        } => {
            let mut field = heightfield(heights, spacing, holes)?;
            if !materials.is_empty() {
                let cells = field.size().map(|side| side as usize - 1);
                let by_cell;
                (material_names, by_cell) = cell_materials(materials, cells)?;
                field = field.with_materials(&by_cell)?;
            }
            field.into()
        }
    };
    shape.validate()?;
    Ok(Made {
        shapes: vec![shape],
        material_names,
    })
}

fn heightfield(
    rows: &[Vec<f32>],
    spacing: [f32; 2],
    holes: &[[u32; 2]],
) -> Result<Heightfield, Cause> {
    let columns = rows.first().map_or(0, Vec::len);
    check_rows("heights", rows, [columns, rows.len()])?;
    let size = [columns, rows.len()].map(|side| side.min(MAX_HEIGHTFIELD_SIDE as usize + 1) as u32);
    let start = |axis: usize| -0.5 * (f64::from(size[axis]) - 1.0) * f64::from(spacing[axis]);
    let origin = DVec3::new(start(0), 0.0, start(1));
    let field = Heightfield::new(origin, size, spacing, &rows.concat())?;
    if holes.is_empty() {
        return Ok(field);
    }
    let [columns, rows] = size.map(|side| side as usize - 1);
    let mut is_hole = vec![false; columns * rows];
    for [column, row] in holes.iter().map(|cell| cell.map(|it| it as usize)) {
        if column >= columns {
            return Err(Cause::out_of_range("a hole's column", column, columns));
        } else if row >= rows {
            return Err(Cause::out_of_range("a hole's row", row, rows));
        }
        is_hole[row * columns + column] = true;
    }
    Ok(field.with_holes(&is_hole)?)
}

fn cell_materials(
    rows: &[Vec<String>],
    cells: [usize; 2],
) -> Result<(Vec<String>, Vec<u16>), Cause> {
    check_rows("materials", rows, cells)?;
    let mut materials = Materials::default();
    for (cell, name) in rows.iter().flatten().enumerate() {
        materials.assign(name, cell..cell + 1)?;
    }
    (materials.by_triangle).resize(cells[0] * cells[1], Level::NO_MATERIAL);
    Ok((materials.names, materials.by_triangle))
}

fn check_rows<T>(key: &str, rows: &[Vec<T>], [columns, count]: [usize; 2]) -> Result<(), Cause> {
    let (what, found, needed) = match rows.iter().position(|row| row.len() != columns) {
        Some(row) => (format!("entries in row {row}"), rows[row].len(), columns),
        None if rows.len() == count => return Ok(()),
        None => ("rows".to_owned(), rows.len(), count),
    };
    Err(Cause::Malformed(format!(
        "`{key}` has {found} {what}, and needs {needed}"
    )))
}
