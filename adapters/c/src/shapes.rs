//! Shapes, for physics and for fluids. Simple ones are plain values; the others share an object.

use sinew_fluid::DistanceField;
use sinew_physics::collide::{DecomposeSettings, decompose};
use sinew_physics::{ConvexHull, Heightfield, Shape, TriangleMesh};

use crate::boundary::objects::create_all;
use crate::prelude::*;

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewShapeKind {
    Sphere,
    /// Along Y. `half_height` leaves out the caps.
    Capsule,
    Cuboid,
    /// Along Y.
    Cylinder,
    /// With its tip toward +Y. Not for fluids.
    Cone,
    /// All that is below its own Y = 0.
    Plane,
    /// All of space. Only for fluids.
    Everywhere,
    Geometry,
}
choices!(SinewShapeKind {
    Sphere,
    Capsule,
    Cuboid,
    Cylinder,
    Cone,
    Plane,
    Everywhere,
    Geometry
});

/// A hull, a mesh or a heightfield for physics, or a distance field for fluids. It never changes. What is
/// made with it shares its data, so it can be destroyed as soon as that is added.
pub struct SinewGeometry(Geometry);
objects!(SinewGeometry: Geometry);

pub(crate) enum Geometry {
    Solid(Shape),
    Field(DistanceField),
}

/// A shape, as `sinew_sphere` and the like make one. It is checked where it is used.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewShape {
    pub kind: MaybeUninit<SinewShapeKind>,
    pub radius: f32,
    pub half_height: f32,
    pub half_extents: SinewVec3,
    pub geometry: *const SinewGeometry,
    pub reserved: [u32; 4],
}

impl SinewShape {
    fn new(kind: SinewShapeKind, radius: f32, half_height: f32) -> Self {
        Self {
            kind: MaybeUninit::new(kind),
            radius,
            half_height,
            half_extents: SinewVec3::default(),
            geometry: std::ptr::null(),
            reserved: Reserved::NEW,
        }
    }

    pub(crate) fn solid(&self) -> Result<Shape> {
        self.reserved.check::<Self>()?;
        Ok(match SinewShapeKind::check(self.kind)? {
            SinewShapeKind::Sphere => Shape::sphere(self.radius),
            SinewShapeKind::Capsule => Shape::capsule(self.radius, self.half_height),
            SinewShapeKind::Cuboid => Shape::cuboid(self.half_extents),
            SinewShapeKind::Cylinder => Shape::cylinder(self.radius, self.half_height),
            SinewShapeKind::Cone => Shape::cone(self.radius, self.half_height),
            SinewShapeKind::Plane => Shape::plane(),
            SinewShapeKind::Everywhere => return Err(invalid("all of space is only for fluids")),
            SinewShapeKind::Geometry => match &*read(self.geometry)? {
                Geometry::Solid(shape) => shape.clone(),
                Geometry::Field(_) => return Err(invalid("a distance field is only for fluids")),
            },
        })
    }

    pub(crate) fn fluid(&self) -> Result<sinew_fluid::Shape> {
        use sinew_fluid::Shape;
        self.reserved.check::<Self>()?;
        let unfit = || invalid("a fluid takes a cone, a hull or a mesh only as a distance field");
        Ok(match SinewShapeKind::check(self.kind)? {
            SinewShapeKind::Sphere => Shape::sphere(self.radius),
            SinewShapeKind::Capsule => Shape::capsule(self.radius, self.half_height),
            SinewShapeKind::Cuboid => Shape::cuboid(self.half_extents),
            SinewShapeKind::Cylinder => Shape::cylinder(self.radius, self.half_height),
            SinewShapeKind::Cone => return Err(unfit()),
            SinewShapeKind::Plane => Shape::HalfSpace,
            SinewShapeKind::Everywhere => Shape::Everywhere,
            SinewShapeKind::Geometry => match &*read(self.geometry)? {
                Geometry::Solid(_) => return Err(unfit()),
                Geometry::Field(field) => field.clone().into(),
            },
        })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_sphere(radius: f32) -> SinewShape {
    SinewShape::new(SinewShapeKind::Sphere, radius, 0.0)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_capsule(radius: f32, half_height: f32) -> SinewShape {
    SinewShape::new(SinewShapeKind::Capsule, radius, half_height)
}

/// A box, by its half extents.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_cuboid(x: f32, y: f32, z: f32) -> SinewShape {
    SinewShape {
        half_extents: SinewVec3 { x, y, z },
        ..SinewShape::new(SinewShapeKind::Cuboid, 0.0, 0.0)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_cylinder(radius: f32, half_height: f32) -> SinewShape {
    SinewShape::new(SinewShapeKind::Cylinder, radius, half_height)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_cone(radius: f32, half_height: f32) -> SinewShape {
    SinewShape::new(SinewShapeKind::Cone, radius, half_height)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_plane() -> SinewShape {
    SinewShape::new(SinewShapeKind::Plane, 0.0, 0.0)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_everywhere() -> SinewShape {
    SinewShape::new(SinewShapeKind::Everywhere, 0.0, 0.0)
}

/// The shape of a geometry, which must outlive the calls that are given it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_geometry_shape(geometry: *const SinewGeometry) -> SinewShape {
    SinewShape {
        geometry,
        ..SinewShape::new(SinewShapeKind::Geometry, 0.0, 0.0)
    }
}

/// The convex hull of some points, with at most `max_vertices` of them. Zero keeps them all.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_geometry_create_hull(
    points: *const SinewVec3,
    count: usize,
    max_vertices: usize,
    geometry: *mut *mut SinewGeometry,
) -> SinewStatus {
    create(geometry, || {
        let points = slice(points, count)?;
        let hull = match max_vertices {
            0 => ConvexHull::new(points)?,
            most => ConvexHull::simplified(points, most)?,
        };
        Ok(Geometry::Solid(hull.into()))
    })
}

/// A mesh whose vertices are measured from `origin`. `materials` is NULL, or has an index into a collider's
/// `triangle_materials` for each triangle.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_geometry_create_mesh(
    origin: SinewDVec3,
    triangles: *const SinewTriangles,
    materials: *const u16,
    jobs: *const SinewJobs,
    geometry: *mut *mut SinewGeometry,
) -> SinewStatus {
    create(geometry, || {
        let (vertices, triangles) = get(triangles)?.slices()?;
        let mut mesh = TriangleMesh::new(origin, vertices, triangles, &host_jobs(jobs)?)?;
        if !materials.is_null() {
            mesh = mesh.with_materials(slice(materials, triangles.len())?)?;
        }
        Ok(Geometry::Solid(mesh.into()))
    })
}

/// Heights on a grid, whose columns run along X and rows along Z.
#[repr(C)]
pub struct SinewHeightfieldDef {
    pub origin: SinewDVec3,
    /// The samples along X and along Z.
    pub size: [u32; 2],
    /// The metres between them: 1.
    pub spacing: [f32; 2],
    /// One for each sample, row after row.
    pub heights: *const f32,
    /// NULL, or one for each cell. There is one fewer each way than there are samples.
    pub holes: *const bool,
    /// NULL, or an index into a collider's `triangle_materials` for each cell.
    pub materials: *const u16,
    pub reserved: [u64; 8],
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_heightfield_def() -> SinewHeightfieldDef {
    SinewHeightfieldDef {
        origin: SinewDVec3::default(),
        size: [0; 2],
        spacing: [1.0; 2],
        heights: std::ptr::null(),
        holes: std::ptr::null(),
        materials: std::ptr::null(),
        reserved: FRESH,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_geometry_create_heightfield(
    def: *const SinewHeightfieldDef,
    geometry: *mut *mut SinewGeometry,
) -> SinewStatus {
    create(geometry, || {
        let def = get(def)?;
        def.reserved.check::<SinewHeightfieldDef>()?;
        let [columns, rows] = def.size.map(|side| side as usize);
        let heights = slice(def.heights, columns.saturating_mul(rows))?;
        let mut field = Heightfield::new(def.origin, def.size, def.spacing, heights)?;
        let cells = (columns - 1) * (rows - 1);
        if !def.holes.is_null() {
            let holes = slice(def.holes.cast::<u8>(), cells)?;
            field = field.with_holes(&holes.iter().map(|it| *it != 0).collect::<Vec<_>>())?;
        }
        if !def.materials.is_null() {
            field = field.with_materials(slice(def.materials, cells)?)?;
        }
        Ok(Geometry::Solid(field.into()))
    })
}

/// A shape of physics, stretched along each axis. A negative factor mirrors it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_geometry_create_scaled(
    shape: *const SinewShape,
    scale: SinewVec3,
    geometry: *mut *mut SinewGeometry,
) -> SinewStatus {
    create(geometry, || {
        Ok(Geometry::Solid(get(shape)?.solid()?.scaled(scale)?))
    })
}

/// Hulls that together stand for a concave mesh: at most `capacity`, and at most 256. Destroy each.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_geometry_decompose(
    triangles: *const SinewTriangles,
    hulls: *mut *mut SinewGeometry,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((hulls, capacity, count), |list| {
        let (vertices, triangles) = get(triangles)?.slices()?;
        if capacity == 0 {
            return Err(invalid("there must be room for at least one hull"));
        }
        let settings = DecomposeSettings::default().with_max_hulls(capacity);
        let hulls = decompose(vertices, triangles, &settings)?.into_iter();
        create_all(list, hulls.map(|hull| Geometry::Solid(hull.into())))
    })
}

/// A closed mesh as a fluid takes it, sampled every `spacing` metres. Half of the fluid's cell is enough.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_geometry_create_distance_field(
    triangles: *const SinewTriangles,
    spacing: f32,
    jobs: *const SinewJobs,
    geometry: *mut *mut SinewGeometry,
) -> SinewStatus {
    create(geometry, || {
        let (vertices, triangles) = get(triangles)?.slices()?;
        let field = DistanceField::from_mesh(vertices, triangles, spacing, &host_jobs(jobs)?)?;
        Ok(Geometry::Field(field))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_geometry_destroy(geometry: *mut SinewGeometry) -> SinewStatus {
    destroy(geometry)
}
