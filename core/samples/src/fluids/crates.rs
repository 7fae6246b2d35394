//! Rigid boxes in water: how a host joins physics to matter.

use alloc::boxed::Box;
use alloc::vec::Vec;

use sinew_fluid::{Material, Matter, MatterSettings, Solid, SolidId};
use sinew_jobs::Jobs;
use sinew_math::{Pose, Rotation, Vec3};
use sinew_physics::{BodyDef, BodyId, ColliderDef, Shape, World};
use sinew_world::fluid::{push, twin};

use super::{Error, FluidScene};
use crate::STEP;

/// Rigid bodies, each with the solid that stands for it in the water.
#[derive(Debug)]
pub struct Crates {
    world: World,
    pairs: Vec<(BodyId, SolidId)>,
}

pub fn scene() -> Result<FluidScene, Error> {
    let mut tank = Matter::new(MatterSettings::new([32, 20, 14], 0.05))?;
    let water = tank.add_material(Material::WATER)?;
    let surface = Pose::at([0.0, 0.5, 0.0]);
    tank.fill(water, &sinew_fluid::Shape::HalfSpace, surface, Vec3::ZERO)?;

    // The tank's floor and sides, which the bodies know nothing of otherwise.
    let (mut world, half) = (World::new(), tank.settings().size() / 2.0);
    for side in [Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let wall = BodyDef::fixed().with_position((half + side * half * 2.0).as_dvec3());
        world.add_body(&wall.with_collider(Shape::cuboid(half)))?;
    }
    let mut pairs = Vec::new();
    for (density, x, half_extents) in [(400.0, 0.45, [0.2, 0.1, 0.16]), (2500.0, 1.15, [0.13; 3])] {
        let pose = Pose::new(
            [x, 0.75, 0.35],
            Rotation::from_scaled_axis(Vec3::new(0.1, 0.4, 0.2)),
        );
        let collider = ColliderDef::new(Shape::cuboid(half_extents)).with_density(density);
        let body = world.add_body(&BodyDef::dynamic().with_pose(pose).with_collider(collider))?;
        let shape = sinew_fluid::Shape::cuboid(half_extents);
        pairs.push((
            body,
            tank.add_solid(&shape, Solid::default().with_pose(pose))?,
        ));
    }
    let crates = Box::new(Crates { world, pairs });
    Ok(FluidScene::Matter(Box::new(tank), Some(crates)))
}

impl Crates {
    /// The bodies.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The light box, and then the heavy one.
    pub fn boxes(&self) -> impl Iterator<Item = BodyId> {
        self.pairs.iter().map(|pair| pair.0)
    }

    pub(super) fn step(&mut self, water: &mut Matter, jobs: &dyn Jobs) -> Result<(), Error> {
        for &(body, solid) in &self.pairs {
            water.set_solid(solid, twin(&self.world, body)?.with_friction(0.0))?;
        }
        water.step_with(STEP, jobs)?;
        for (&(body, _), impulse) in self.pairs.iter().zip(water.impulses()) {
            push(&mut self.world, body, impulse, STEP)?;
        }
        Ok(self.world.step_with(STEP, jobs)?)
    }
}
