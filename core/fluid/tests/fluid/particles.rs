//! What matter conserves, and how particles come and go.

use sinew_fluid::{
    Boundary, DVec3, Emitter, Material, Matter, MatterSettings, Particle, Pose, Shape, Vec3,
};
use sinew_math::Random;

use crate::{TICK, assert_near, highest, mean, momentum, run, tank};

pub const MATERIALS: [Material; 4] = [
    Material::WATER,
    Material::JELLY,
    Material::SNOW,
    Material::SAND,
];

pub fn space(cells: u32) -> MatterSettings {
    let settings = MatterSettings::new([cells; 3], 0.05).with_gravity(Vec3::ZERO);
    settings.with_boundaries([Boundary::Open; 6])
}

fn ids(matter: &Matter) -> Vec<(u32, u32)> {
    let mut ids: Vec<_> = matter
        .particles()
        .iter()
        .map(|it| (it.id(), it.material().index()))
        .collect();
    ids.sort_unstable();
    ids
}

#[test]
fn with_no_gravity_or_walls_mass_and_momentum_are_conserved_to_rounding() {
    let (mut matter, mut random) = (Matter::new(space(128)).unwrap(), Random::new(9));
    for material in MATERIALS {
        let (material, way) = (matter.add_material(material).unwrap(), random.direction());
        let pose = Pose::at(DVec3::splat(3.2) - way.as_dvec3() * 0.4);
        (matter.fill(material, &Shape::sphere(0.17), pose, way * 2.0 + 0.5)).unwrap();
    }
    let energy = |matter: &Matter| mean(matter, |it| it.velocity() * it.velocity()).element_sum();
    let (before, particles, start) = (momentum(&matter), ids(&matter), energy(&matter));
    run(&mut matter, 40);
    assert_eq!(ids(&matter), particles);
    assert!(energy(&matter) < 0.8 * start, "they did not collide");
    let error = momentum(&matter).distance(before) / before.length();
    assert!(error < 1e-5, "{error}");
}

#[test]
fn a_spinning_lump_keeps_its_angular_momentum() {
    let mut matter = Matter::new(space(40)).unwrap();
    let jelly = matter.add_material(Material::JELLY).unwrap();
    (matter.fill(
        jelly,
        &Shape::cuboid([0.3, 0.1, 0.1]),
        Pose::at([1.0; 3]),
        Vec3::ZERO,
    ))
    .unwrap();
    (matter.edit_velocities(|it| Vec3::Y.cross(it.position() - 1.0) * 3.0)).unwrap();
    run(&mut matter, 1);
    let spin = |matter: &Matter| mean(matter, |it| (it.position() - 1.0).cross(it.velocity())).y;
    let before = spin(&matter);
    run(&mut matter, 90);
    assert_near(spin(&matter) / before, 1.0, 0.01);
}

#[test]
fn a_particle_that_leaves_by_any_side_at_any_speed_is_removed_and_counted() {
    let mut random = Random::new(10);
    for speed in [7.0, 90.0, 1000.0] {
        let mut matter = Matter::new(space(6).with_max_speed(1000.0)).unwrap();
        let water = matter.add_material(Material::WATER).unwrap();
        for round in 0..40 {
            // The first ones start on the corners themselves.
            let corner = Vec3::from([1, 2, 4].map(|bit| f32::from(round & bit != 0)));
            let place = if round < 8 {
                corner
            } else {
                random.in_cube(0.5) + 0.5
            };
            let place = (place * matter.settings().size()).as_dvec3();
            (matter.add_particle(water, place, random.direction() * speed)).unwrap();
            matter.step(0.08).unwrap();
            assert_eq!(
                (matter.particles().len(), matter.counters().escaped),
                (0, 1)
            );
            // It goes when it strays out, and is not carried along outside for the rest of the step.
            assert!(matter.counters().sorts <= 8);
        }
    }
}

#[test]
fn walls_hold_every_particle_however_hard_it_is_thrown() {
    let mut random = Random::new(11);
    for material in MATERIALS {
        let mut matter = tank(MatterSettings::new([9, 7, 5], 0.05), material, [0.2; 3]);
        (matter.edit_velocities(|_| random.in_cube(1000.0))).unwrap();
        run(&mut matter, 1);
        assert!(matter.counters().slowed > 0);
        run(&mut matter, 20);
        assert_eq!(matter.particles().len(), 512);
        for particle in matter.particles() {
            assert_eq!(
                particle.position(),
                particle
                    .position()
                    .clamp(Vec3::ZERO, matter.settings().size())
            );
            assert!(particle.velocity().length() < 30.0, "{particle:?}");
        }
    }
}

#[test]
fn matter_falls_freely_and_the_same_100_km_out() {
    let [near, far] = [0.0, 1e5].map(|offset| {
        let settings = MatterSettings::new([16, 64, 16], 0.05).with_origin([offset; 3]);
        let mut matter = Matter::new(settings).unwrap();
        let sand = matter.add_material(Material::SAND).unwrap();
        let pose = Pose::at(settings.origin + DVec3::new(0.4, 3.0, 0.4));
        matter
            .fill(sand, &Shape::cuboid([0.1; 3]), pose, Vec3::ZERO)
            .unwrap();
        run(&mut matter, 30);
        matter
    });
    assert_near(mean(&near, Particle::velocity).y, -9.81 * 0.5, 1e-3);
    assert_near(mean(&near, Particle::position).y, 3.0 - 9.81 / 8.0, 5e-3);
    assert_eq!(near.particles(), far.particles());
}

#[test]
fn only_the_blocks_that_hold_particles_are_visited() {
    let mut matter = Matter::new(space(1024)).unwrap();
    let water = matter.add_material(Material::WATER).unwrap();
    for corner in [0.0, 25.0, 51.2] {
        matter.add_particle(water, [corner; 3], Vec3::ZERO).unwrap();
    }
    run(&mut matter, 2);
    assert_eq!((matter.counters().blocks, matter.particles().len()), (3, 3));
}

#[test]
fn a_long_step_and_a_stiff_material_get_more_sub_steps_and_stay_calm() {
    let substeps = [(4e5, TICK), (4e5, 8.0 * TICK), (64.0 * 4e5, TICK)].map(|(stiffness, step)| {
        let material = Material::WATER.with_stiffness(stiffness);
        let mut matter = tank(
            MatterSettings::new([4, 10, 4], 0.05),
            material,
            [1.0, 0.3, 1.0],
        );
        (0..20).for_each(|_| matter.step(step).unwrap());
        assert!(highest(matter.particles().iter().map(|it| it.velocity().length())) < 0.3);
        matter.counters().substeps as f32
    });
    assert_near(substeps[1] / substeps[0], 8.0, 0.5);
    assert_near(substeps[2] / substeps[0], 8.0, 0.5);
}

#[test]
fn an_emitter_gives_its_flow_and_a_sink_takes_it() {
    let mut matter = Matter::new(space(40)).unwrap();
    let water = matter.add_material(Material::WATER).unwrap();
    let spout = Emitter::new(water, 0.0101, [0.3, 1.0, 1.0]).with_velocity([2.0, 0.0, 0.0]);
    let emitter = matter.add_emitter(&Shape::sphere(0.06), spout).unwrap();
    let sink = matter
        .add_sink(&Shape::cuboid([0.2, 0.5, 0.5]), Pose::at([1.3, 1.0, 1.0]))
        .unwrap();
    let mut totals = [0; 3];
    for _ in 0..60 {
        run(&mut matter, 1);
        let it = matter.counters();
        totals = [
            totals[0] + it.emitted,
            totals[1] + it.drained,
            totals[2] + it.escaped,
        ];
        assert!((matter.particles().iter()).all(|it| (0.24..1.1).contains(&it.position().x)));
    }
    assert_near(totals[0], 0.0101 / matter.particle_volume(), 1.0);
    assert_eq!(
        (totals[0] - totals[1], totals[2]),
        (matter.particles().len() as u32, 0)
    );
    assert!(totals[1] > 300);

    matter.remove_sink(sink).unwrap();
    let most = matter.particles().len() as u32 + 5;
    (matter.set_settings(matter.settings().with_max_particles(most))).unwrap();
    run(&mut matter, 10);
    assert_eq!(matter.particles().len() as u32, most);
    matter.remove_emitter(emitter).unwrap();
    matter.retain(|it| it.position().x < 0.0);
    run(&mut matter, 1);
    assert!(matter.particles().is_empty());
}
