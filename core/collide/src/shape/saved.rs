//! A shape's saved form: what it was made from. Loading builds it again, with every check.

use alloc::borrow::Cow;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sinew_jobs::Serial;
use sinew_math::{DVec3, Vec3};

use super::{ConvexHull, Heightfield, Primitive, Shape, ShapeError, TriangleMesh};

/// A binary format knows a variant by its place here, so new ones go last.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape", rename_all = "snake_case", deny_unknown_fields)]
enum Saved<'a> {
    Sphere {
        radius: f32,
    },
    Capsule {
        radius: f32,
        half_height: f32,
    },
    Cuboid {
        half_extents: Vec3,
    },
    Cylinder {
        radius: f32,
        half_height: f32,
    },
    Cone {
        radius: f32,
        half_height: f32,
    },
    Plane,
    Hull {
        points: Cow<'a, [Vec3]>,
        #[serde(default = "unscaled")]
        scale: Vec3,
    },
    Mesh {
        #[serde(default)]
        origin: DVec3,
        #[serde(default = "unscaled")]
        scale: Vec3,
        vertices: Cow<'a, [Vec3]>,
        triangles: Cow<'a, [[u32; 3]]>,
        materials: Option<Cow<'a, [u16]>>,
    },
    Heightfield {
        #[serde(default)]
        origin: DVec3,
        size: [u32; 2],
        step: Vec3,
        heights: Cow<'a, [f32]>,
        holes: Option<Cow<'a, [bool]>>,
        materials: Option<Cow<'a, [u16]>>,
    },
}

fn unscaled() -> Vec3 {
    Vec3::ONE
}

impl<'a> Saved<'a> {
    fn of(shape: &'a Shape) -> Self {
        match shape {
            Shape::Primitive(primitive) => match *primitive {
                Primitive::Sphere { radius } => Self::Sphere { radius },
                Primitive::Capsule {
                    radius,
                    half_height,
                } => Self::Capsule {
                    radius,
                    half_height,
                },
                Primitive::Cuboid { half_extents } => Self::Cuboid { half_extents },
                Primitive::Cylinder {
                    radius,
                    half_height,
                } => Self::Cylinder {
                    radius,
                    half_height,
                },
                Primitive::Cone {
                    radius,
                    half_height,
                } => Self::Cone {
                    radius,
                    half_height,
                },
            },
            Shape::Plane => Self::Plane,
            Shape::Hull(hull) => Self::Hull {
                points: hull.source().into(),
                scale: hull.scale(),
            },
            Shape::Mesh(mesh) => Self::Mesh {
                origin: mesh.origin(),
                scale: mesh.scale(),
                vertices: mesh.vertices().into(),
                triangles: mesh.triangles().into(),
                materials: mesh.materials().map(Cow::from),
            },
            Shape::Heightfield(field) => Self::Heightfield {
                origin: field.origin(),
                size: field.size(),
                step: field.step(),
                heights: field.heights().into(),
                holes: field.holes().map(Cow::from),
                materials: field.materials().map(Cow::from),
            },
        }
    }

    fn build(self) -> Result<Shape, ShapeError> {
        let shape = match self {
            Self::Sphere { radius } => Shape::sphere(radius),
            Self::Capsule {
                radius,
                half_height,
            } => Shape::capsule(radius, half_height),
            Self::Cuboid { half_extents } => Shape::cuboid(half_extents),
            Self::Cylinder {
                radius,
                half_height,
            } => Shape::cylinder(radius, half_height),
            Self::Cone {
                radius,
                half_height,
            } => Shape::cone(radius, half_height),
            Self::Plane => Shape::Plane,
            Self::Hull { points, scale } => {
                ConvexHull::from_source(points.into_owned(), scale)?.into()
            }
            Self::Mesh {
                origin,
                scale,
                vertices,
                triangles,
                materials,
            } => {
                let mut mesh = TriangleMesh::new(origin, &vertices, &triangles, &Serial)?
                    .placed(origin, scale)?;
                if let Some(materials) = materials {
                    mesh = mesh.with_materials(&materials)?;
                }
                mesh.into()
            }
            Self::Heightfield {
                origin,
                size,
                step,
                heights,
                holes,
                materials,
            } => {
                let mut field = Heightfield::with_step(origin, size, step, &heights)?;
                if let Some(holes) = holes {
                    field = field.with_holes(&holes)?;
                }
                if let Some(materials) = materials {
                    field = field.with_materials(&materials)?;
                }
                field.into()
            }
        };
        shape.validate()?;
        Ok(shape)
    }
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved::of(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?
            .build()
            .map_err(D::Error::custom)
    }
}
