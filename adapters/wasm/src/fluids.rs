//! Smoke and matter.

use serde::Deserialize;
use sinew_fluid::{Draw, Matter, MatterSnapshot, Shape, Smoke, SmokeSnapshot, Vec3};
use sinew_wasm_physics::{Numbers, Result, Shelf, parse, reply, rewinding, whole};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::ids::{from_number, to_number};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
enum ShapeOptions {
    Sphere { radius: f32 },
    Box { half_extents: Vec3 },
    Capsule { radius: f32, half_height: f32 },
    Cylinder { radius: f32, half_height: f32 },
    Plane {},
    Everywhere {},
}

fn shape(options: &str) -> Result<Shape> {
    Ok(match parse(options)? {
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
        ShapeOptions::Plane {} => Shape::HalfSpace,
        ShapeOptions::Everywhere {} => Shape::Everywhere,
    })
}

/// The id of a field or of a material, which is its index.
fn indexed<T: serde::de::DeserializeOwned>(index: f64) -> Result<T> {
    Ok(serde_json::from_value(whole::<u32>(index)?.into())?)
}

/// What the two have in common.
macro_rules! fluid {
    ($name:ident, $fluid:ident, $snapshot:ident) => {
        #[wasm_bindgen]
        #[derive(Debug)]
        pub struct $name {
            fluid: $fluid,
            snapshots: Shelf<$snapshot>,
        }

        rewinding!($name, fluid);

        #[wasm_bindgen]
        impl $name {
            pub fn create(settings: &str) -> Result<Self> {
                let (fluid, snapshots) = ($fluid::new(parse(settings)?)?, Shelf::new("snapshot"));
                Ok(Self { fluid, snapshots })
            }

            pub fn load(bytes: &[u8]) -> Result<Self> {
                let (fluid, snapshots) = ($fluid::load(bytes)?, Shelf::new("snapshot"));
                Ok(Self { fluid, snapshots })
            }

            pub fn step(&mut self, seconds: f32) -> Result {
                Ok(self.fluid.step(seconds)?)
            }

            pub fn add_solid(&mut self, outline: &str, options: &str) -> Result<f64> {
                Ok(to_number(
                    self.fluid.add_solid(&shape(outline)?, parse(options)?)?,
                ))
            }

            pub fn move_solid(&mut self, id: f64, numbers: &[f64]) -> Result {
                let (id, mut it) = (from_number(id)?, Numbers(numbers));
                let solid = (self.fluid.solid(id)?.with_pose(it.pose()))
                    .with_velocity(it.vector())
                    .with_angular_velocity(it.vector());
                Ok(self.fluid.set_solid(id, solid)?)
            }

            pub fn solid(&self, id: f64) -> Result<usize> {
                let it = self.fluid.solid(from_number(id)?)?;
                Ok(reply(|out| {
                    out.put((it.pose, it.velocity, it.angular_velocity))
                }))
            }

            pub fn remove_solid(&mut self, id: f64) -> Result {
                Ok(self.fluid.remove_solid(from_number(id)?)?)
            }

            pub fn draw(&self) -> usize {
                reply(|out| self.fluid.draw(out))
            }
        }
    };
}

fluid!(RawSmoke, Smoke, SmokeSnapshot);
fluid!(RawMatter, Matter, MatterSnapshot);

#[wasm_bindgen]
impl RawSmoke {
    pub fn add_field(&mut self, options: &str) -> Result<u32> {
        Ok(self.fluid.add_field(parse(options)?)?.index())
    }

    pub fn add_effector(&mut self, outline: &str, options: &str) -> Result<f64> {
        Ok(to_number(
            self.fluid.add_effector(&shape(outline)?, parse(options)?)?,
        ))
    }

    pub fn remove_effector(&mut self, id: f64) -> Result {
        Ok(self.fluid.remove_effector(from_number(id)?)?)
    }

    pub fn velocity_at(&self, position: &[f64]) -> Result<usize> {
        let velocity = self.fluid.velocity_at(Numbers(position).position())?;
        Ok(reply(|out| out.put(velocity)))
    }

    pub fn value_at(&self, field: f64, position: &[f64]) -> Result<f32> {
        Ok(self
            .fluid
            .value_at(indexed(field)?, Numbers(position).position())?)
    }

    pub fn cells(&self, field: f64) -> Result<usize> {
        let cells = self.fluid.cells(indexed(field)?)?;
        Ok(reply(|out| out.each(cells.rows().flatten().copied())))
    }
}

#[wasm_bindgen]
impl RawMatter {
    pub fn add_material(&mut self, preset: &str, changes: &str) -> Result<u32> {
        use sinew_fluid::Material;

        #[derive(Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum Preset {
            Water,
            Jelly,
            Snow,
            Sand,
        }

        let preset = match parse(preset)? {
            Preset::Water => Material::WATER,
            Preset::Jelly => Material::JELLY,
            Preset::Snow => Material::SNOW,
            Preset::Sand => Material::SAND,
        };
        let mut material = serde_json::to_value(preset)?;
        if let Some(keys) = material.as_object_mut() {
            keys.append(&mut parse(changes)?);
        }
        Ok(self
            .fluid
            .add_material(parse(&material.to_string())?)?
            .index())
    }

    pub fn fill(&mut self, material: f64, outline: &str, numbers: &[f64]) -> Result<usize> {
        let mut it = Numbers(numbers);
        Ok(self
            .fluid
            .fill(indexed(material)?, &shape(outline)?, it.pose(), it.vector())?)
    }

    pub fn add_emitter(&mut self, outline: &str, options: &str) -> Result<f64> {
        Ok(to_number(
            self.fluid.add_emitter(&shape(outline)?, parse(options)?)?,
        ))
    }

    pub fn remove_emitter(&mut self, id: f64) -> Result {
        Ok(self.fluid.remove_emitter(from_number(id)?)?)
    }

    pub fn add_sink(&mut self, outline: &str, pose: &[f64]) -> Result<f64> {
        Ok(to_number(
            self.fluid
                .add_sink(&shape(outline)?, Numbers(pose).pose())?,
        ))
    }

    pub fn remove_sink(&mut self, id: f64) -> Result {
        Ok(self.fluid.remove_sink(from_number(id)?)?)
    }

    pub fn impulse(&self, id: f64) -> Result<usize> {
        let id = from_number(id)?;
        self.fluid.solid(id)?;
        let found = self.fluid.impulses().iter().find(|it| it.solid == id);
        Ok(reply(|out| {
            out.put(found.map_or([Vec3::ZERO; 2], |it| [it.linear, it.angular]));
        }))
    }

    pub fn particles(&self) -> usize {
        let particles = self.fluid.particles().iter();
        reply(|out| {
            out.each(
                particles.map(|it| (it.position(), it.velocity(), it.material().index(), it.id())),
            );
        })
    }
}
