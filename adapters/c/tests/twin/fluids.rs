//! The twins of `fluids.c`.

use sinew_fluid::{
    Boundary, DistanceField, Effect, Effector, Emitter, Field, Mass, Material, Matter,
    MatterSettings, Pose, Serial, Shape, Side, Smoke, SmokeSettings, Solid, Vec3, Wall,
};

use crate::{CUBE, Result};

pub fn smoke() -> Result<u64> {
    let settings = SmokeSettings::new([8, 6, 4], 0.25)
        .with_wall(Side::Top, Wall::Open)
        .with_wall(Side::Bottom, Wall::Moving(Vec3::X * 0.5));
    let mut smoke = Smoke::new(settings.with_vorticity_confinement(2.0))?;
    let field = Field::default().with_buoyancy([0.0, 30.0, 0.0]);
    let (field, velocity) = (smoke.add_field(field.with_dissipation(0.5))?, Vec3::Y);
    for effect in [
        Effect::Emitter { field, rate: 1.0 },
        Effect::Wind {
            velocity,
            grip: 1.0,
        },
        Effect::Impulse { velocity },
        Effect::Vortex { acceleration: 1.0 },
        Effect::Attractor {
            field,
            acceleration: 1.0,
        },
        Effect::Emitter { field, rate: 8.0 },
    ] {
        let effector = Effector::new(effect, [1.0, 0.5, 0.5]).with_falloff(0.125);
        smoke.add_effector(&Shape::sphere(0.375), effector)?;
    }
    let block = DistanceField::from_mesh(&CUBE.0, &CUBE.1, 1.0, &Serial)?;
    smoke.add_solid(&block.into(), Solid::at([-0.75, 0.0, 0.0]))?;
    for _ in 0..3 {
        smoke.step(0.03125)?;
    }
    Ok(smoke.hash())
}

pub fn matter() -> Result<u64> {
    let settings = MatterSettings::new([8; 3], 0.25)
        .with_boundary(Side::Bottom, Boundary::Wall { friction: 0.5 })
        .with_boundary(Side::Top, Boundary::Open);
    let (mut matter, mut ids) = (Matter::new(settings)?, Vec::new());
    let materials = [
        Material::WATER,
        Material::JELLY,
        Material::SNOW,
        Material::SAND,
    ];
    for (x, material) in [0.25, 0.5, 0.75, 1.0].into_iter().zip(materials) {
        let id = matter.add_material(material)?;
        matter.add_particle(id, [x, 1.5, 0.25], Vec3::Z)?;
        ids.push(id);
    }
    let cube = Shape::cuboid([0.25; 3]);
    matter.fill(ids[0], &cube, Pose::at([1.0, 0.75, 1.0]), [0.0, -2.0, 0.0])?;
    let raft = Solid::at([0.0, 0.5, 0.0]).with_mass(Mass::new(500.0, [90.0; 3]));
    matter.add_solid(&Shape::HalfSpace, raft.with_user_data(6))?;
    matter.add_emitter(
        &cube,
        Emitter::new(ids[3], 1.0, [1.5; 3]).with_velocity(Vec3::NEG_Y),
    )?;
    matter.add_sink(&cube, Pose::at([0.125, 1.5, 0.25]))?;
    matter.step(0.015_625)?;
    Ok(matter.hash())
}
