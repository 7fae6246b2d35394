//! Matter against solids.

use sinew_fluid::{
    DVec3, DistanceField, Emitter, Mass, Material, Matter, MatterSettings, Particle, Pose,
    Rotation, Serial, Shape, Solid, Vec3,
};

use crate::particles::space;
use crate::shapes::box_mesh;
use crate::{TICK, assert_near, highest, mean, momentum, run, tank};

fn block(density: f32, half_extents: Vec3) -> Mass {
    let (mass, square) = (
        density * 8.0 * half_extents.element_product(),
        half_extents * half_extents,
    );
    Mass::new(mass, (square.element_sum() - square) * mass / 3.0)
}

#[test]
fn a_solid_receives_the_momentum_that_matter_loses() {
    let (vertices, triangles) = box_mesh(Vec3::splat(0.2));
    let mesh = DistanceField::from_mesh(&vertices, &triangles, 0.025, &Serial).unwrap();
    let light = block(50.0, Vec3::splat(0.2));
    for (shape, mass) in [
        (Shape::sphere(0.2), None),
        (mesh.into(), None),
        (Shape::cuboid([0.2; 3]), Some(light)),
    ] {
        let mut matter = Matter::new(space(96)).unwrap();
        let water = matter.add_material(Material::WATER).unwrap();
        let solid = Solid::at([2.4; 3]).with_mass(mass).with_user_data(7);
        let id = matter.add_solid(&shape, solid).unwrap();
        (matter.fill(
            water,
            &Shape::sphere(0.15),
            Pose::at([1.95, 2.5, 2.4]),
            Vec3::X * 2.0,
        ))
        .unwrap();
        let (before, mut linear, mut angular) = (momentum(&matter), DVec3::ZERO, Vec3::ZERO);
        for _ in 0..20 {
            run(&mut matter, 1);
            let &[impulse] = matter.impulses() else {
                panic!()
            };
            assert_eq!((impulse.solid, impulse.user_data), (id, 7));
            (linear, angular) = (
                linear + impulse.linear.as_dvec3(),
                angular + impulse.angular,
            );
        }
        assert!(
            linear.x > 0.1 * before.x && angular.z < 0.0,
            "{linear} {angular}"
        );
        assert!((momentum(&matter) + linear).distance(before) < 1e-4 * before.x);
        let moved = matter.solid(id).unwrap();
        let gained = mass.map_or(DVec3::ZERO, |it| linear / f64::from(it.kilograms));
        assert!(moved.velocity.as_dvec3().distance(gained) < 1e-3);
        let spun = mass.map_or(Vec3::ZERO, |it| angular / it.moments);
        assert!(moved.angular_velocity.distance(spun) < 1e-2);
    }
}

#[test]
fn a_floor_bears_the_weight_on_it() {
    let mut matter = Matter::new(MatterSettings::new([6, 20, 6], 0.05)).unwrap();
    let sand = matter.add_material(Material::SAND).unwrap();
    matter
        .add_solid(&Shape::HalfSpace, Solid::at([0.0, 0.2, 0.0]))
        .unwrap();
    let count = matter.fill(
        sand,
        &Shape::HalfSpace,
        Pose::at([0.0, 0.5, 0.0]),
        Vec3::ZERO,
    );
    assert_eq!(count, Ok(8 * 6 * 6 * 6));
    run(&mut matter, 30);
    let before = momentum(&matter).y;
    matter.step(0.5).unwrap();
    let (impulse, weight) = (matter.impulses()[0], 1600.0 * 0.027 * 9.81 * 0.5);
    // The sand still rings a little.
    let weight = weight + momentum(&matter).y - before;
    assert_near(impulse.linear.y, -weight, 0.001 * weight);
    assert_near(impulse.angular.x, 0.15 * weight, 0.003 * weight);
}

#[test]
fn a_block_on_a_slope_slides_as_coulomb_says() {
    let slope = 0.4;
    for friction in [0.0, 0.2, 0.6] {
        let mut matter = Matter::new(MatterSettings::new([96, 64, 16], 0.025)).unwrap();
        let jelly = matter
            .add_material(Material::JELLY.with_stiffness(3e5))
            .unwrap();
        let pose = Pose::new([0.4, 1.2, 0.2], Rotation::from_axis_angle(Vec3::Z, -slope));
        let ramp = Solid::default().with_pose(pose).with_friction(friction);
        matter.add_solid(&Shape::HalfSpace, ramp).unwrap();
        (matter.fill(jelly, &Shape::cuboid([0.15, 0.075, 0.05]), pose, Vec3::ZERO)).unwrap();
        run(&mut matter, 30);
        let (sine, cosine) = libm::sincosf(slope);
        let expected = 0.5 * 9.81 * sinew_math::max(sine - friction * cosine, 0.0);
        assert_near(mean(&matter, Particle::velocity).length(), expected, 0.06);
    }
}

#[test]
fn a_moving_solid_sweeps_matter_before_it() {
    let mut matter = tank(
        MatterSettings::new([24, 24, 2], 0.05),
        Material::WATER,
        [9.0, 0.2, 9.0],
    );
    let paddle = Solid::at([-0.1, 0.0, 0.0]).with_velocity([0.8, 0.0, 0.0]);
    let id = matter
        .add_solid(&Shape::cuboid([0.1, 9.0, 9.0]), paddle)
        .unwrap();
    run(&mut matter, 60);
    assert_near(matter.solid(id).unwrap().pose.position.x, 0.7, 1e-4);
    assert!(highest(matter.particles().iter().map(|it| -it.position().x)) < -0.8 + 0.0126);
    assert!(mean(&matter, Particle::position).y > 0.25);
}

#[test]
fn a_solid_with_a_mass_floats_as_deep_as_archimedes_says() {
    let half_extents = Vec3::new(0.2, 0.075, 0.0125);
    for density in [20.0, 700.0] {
        let mut matter = tank(
            MatterSettings::new([40, 32, 1], 0.025),
            Material::WATER,
            [9.0, 0.3, 9.0],
        );
        // It reaches through both sides of the tank, and has the mass of the part between them.
        let mut mass = block(density, half_extents);
        mass.moments *= Vec3::new(1e6, 1e6, 1.0);
        let raft = Solid::at([0.5, 0.39, 0.0125])
            .with_mass(mass)
            .with_friction(0.0);
        let id = matter
            .add_solid(&Shape::cuboid(half_extents.with_z(1.0)), raft)
            .unwrap();
        run(&mut matter, 180);
        let mut bottom = 0.0;
        for _ in 0..120 {
            matter.step(TICK).unwrap();
            bottom += (matter.solid(id).unwrap().pose.position.y - 0.075) / 120.0;
        }
        let draught = 0.15 * density / 1000.0;
        assert_near(bottom, 0.3 + 0.4 * draught - draught, 0.025);
    }
}

#[test]
fn a_fast_jet_does_not_begin_behind_a_wall() {
    let mut matter = Matter::new(MatterSettings::new([24, 8, 8], 0.05)).unwrap();
    let water = matter.add_material(Material::WATER).unwrap();
    matter
        .add_solid(
            &Shape::cuboid([0.075, 9.0, 9.0]),
            Solid::at([0.3, 0.0, 0.0]),
        )
        .unwrap();
    let hose = Emitter::new(water, 0.02, [0.15, 0.2, 0.2]).with_velocity([20.0, 0.0, 0.0]);
    matter.add_emitter(&Shape::sphere(0.04), hose).unwrap();
    run(&mut matter, 5);
    assert!(
        matter.particles().len() > 50
            && highest(matter.particles().iter().map(|it| it.position().x)) < 0.3
    );
}

#[test]
fn a_raft_does_not_creep_down() {
    let mut matter = tank(
        MatterSettings::new([32, 20, 1], 0.05),
        Material::WATER,
        [9.0, 0.5, 9.0],
    );
    let mut mass = block(700.0, Vec3::new(0.2, 0.1, 0.025));
    mass.moments *= Vec3::new(1e6, 1e6, 1.0);
    let raft = Solid::at([0.8, 0.7, 0.025])
        .with_mass(mass)
        .with_friction(0.0);
    let id = matter
        .add_solid(&Shape::cuboid([0.2, 0.1, 1.0]), raft)
        .unwrap();
    run(&mut matter, 1200);
    let heights = (0..300).map(|_| {
        matter.step(TICK).unwrap();
        matter.solid(id).unwrap().pose.position.y / 300.0
    });
    // It draws 0.14 m, and raises the water by a quarter of that.
    assert_near(heights.sum::<f64>(), 0.535 - 0.14 + 0.1, 0.025);
}
