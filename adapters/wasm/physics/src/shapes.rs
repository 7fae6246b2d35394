//! Shapes and colliders, as JavaScript describes them.

use serde::Deserialize;
use sinew_physics::{
    ColliderDef, ConvexHull, DVec3, Filter, Heightfield, Response, Rotation, Serial, Shape,
    Transform, TriangleMesh, Vec3,
};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Numbers, RawWorld, Result, parse, triples, whole};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum ShapeOptions {
    Sphere { radius: f32 },
    Box { half_extents: Vec3 },
    Capsule { radius: f32, half_height: f32 },
    Cylinder { radius: f32, half_height: f32 },
    Cone { radius: f32, half_height: f32 },
    Plane {},
    Shared { id: f64 },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ColliderOptions {
    shape: ShapeOptions,
    position: Option<Vec3>,
    rotation: Option<Rotation>,
    density: Option<f32>,
    friction: Option<f32>,
    restitution: Option<f32>,
    layers: Option<u32>,
    mask: Option<u32>,
    response: Option<ResponseName>,
    surface_velocity: Option<Vec3>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum ResponseName {
    Solid,
    OneWay,
    Sensor,
}

/// The default, but for what is given.
pub(crate) fn filter(layers: Option<u32>, mask: Option<u32>) -> Filter {
    let usual = Filter::default();
    Filter::new(layers.unwrap_or(usual.layers), mask.unwrap_or(usual.mask))
}

impl RawWorld {
    pub(crate) fn shape(&self, options: &ShapeOptions) -> Result<Shape> {
        Ok(match *options {
            ShapeOptions::Sphere { radius } => Shape::sphere(radius),
            ShapeOptions::Box { half_extents } => Shape::cuboid(half_extents),
            ShapeOptions::Capsule {
                radius,
                half_height,
            } => Shape::capsule(radius, half_height),
            ShapeOptions::Cylinder {
                radius,
                half_height,
            } => Shape::cylinder(radius, half_height),
            ShapeOptions::Cone {
                radius,
                half_height,
            } => Shape::cone(radius, half_height),
            ShapeOptions::Plane {} => Shape::plane(),
            ShapeOptions::Shared { id } => self.shapes.get(id)?.clone(),
        })
    }

    pub(crate) fn parse_shape(&self, json: &str) -> Result<Shape> {
        self.shape(&parse(json)?)
    }

    pub(crate) fn collider(&self, it: &ColliderOptions) -> Result<ColliderDef> {
        let mut def = ColliderDef::new(self.shape(&it.shape)?);
        def.offset = Transform::new(
            it.position.unwrap_or_default(),
            it.rotation.unwrap_or_default(),
        );
        def.density = it.density.unwrap_or(def.density);
        def.material.friction = it.friction.unwrap_or(def.material.friction);
        def.material.restitution = it.restitution.unwrap_or(def.material.restitution);
        def.filter = filter(it.layers, it.mask);
        def.response = match it.response {
            None | Some(ResponseName::Solid) => Response::Solid,
            Some(ResponseName::OneWay) => Response::OneWay,
            Some(ResponseName::Sensor) => Response::Sensor,
        };
        def.surface_velocity = it.surface_velocity.unwrap_or_default();
        Ok(def)
    }
}

#[wasm_bindgen]
impl RawWorld {
    pub fn add_hull(&mut self, points: &[f32]) -> Result<f64> {
        Ok(self
            .shapes
            .add(ConvexHull::new(triples("points", points)?)?.into()))
    }

    pub fn add_mesh(&mut self, vertices: &[f32], indices: &[u32], origin: &[f64]) -> Result<f64> {
        let (vertices, triangles) = (triples("vertices", vertices)?, triples("indices", indices)?);
        let mesh = TriangleMesh::new(Numbers(origin).position(), vertices, triangles, &Serial)?;
        Ok(self.shapes.add(mesh.into()))
    }

    pub fn add_heightfield(&mut self, heights: &[f32], grid: &[f64]) -> Result<f64> {
        let mut grid = Numbers(grid);
        let size = [whole(grid.wide())?, whole(grid.wide())?];
        let field = Heightfield::new(DVec3::ZERO, size, [grid.scalar(), grid.scalar()], heights)?;
        Ok(self.shapes.add(field.into()))
    }

    pub fn remove_shape(&mut self, shape: f64) -> Result {
        self.shapes.remove(shape).map(drop)
    }
}
