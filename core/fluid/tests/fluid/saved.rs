//! Snapshots, hashes, files, threads and allocation.

use sinew_fluid::{
    Advection, Boundary, DistanceField, Effect, Effector, Emitter, Error, Field, FileError, Mass,
    Material, Matter, MatterSettings, Model, Pose, Rotation, Serial, Shape, Side, SimdLevel, Smoke,
    SmokeSettings, Solid, Vec3, Wall,
};
use sinew_state::laws::{check_omitted_keys, check_round_trips};

use crate::particles::MATERIALS;
use crate::{TICK, Threads};

fn pebble() -> Shape {
    let distances = (0..27).map(|index| if index == 13 { -0.15 } else { 0.05 });
    DistanceField::new([-0.15; 3], 0.15, [3; 3], distances.collect())
        .unwrap()
        .into()
}

/// Smoke with one of everything.
pub fn busy_smoke(cells: [u32; 3]) -> Smoke {
    let settings = (SmokeSettings::new(cells, 0.1).with_origin([1e4, 0.0, 0.0]))
        .with_wall(Side::Top, Wall::Open)
        .with_wall(Side::Left, Wall::Moving(Vec3::new(0.5, 0.0, 1.0)))
        .with_wall(Side::Bottom, Wall::NoSlip)
        .with_wind([0.1, 0.0, 0.0])
        .with_viscosity(0.1)
        .with_dissipation(0.1)
        .with_vorticity_confinement(3.0);
    let (mut smoke, at) = (Smoke::new(settings).unwrap(), [1e4 + 0.3, 0.2, 0.2]);
    let field = Field::default().with_buoyancy([0.0, 3.0, 1.0]);
    let field = smoke.add_field(field.with_dissipation(0.2)).unwrap();
    let gone = smoke.add_solid(&Shape::sphere(1.0), Solid::at(at)).unwrap();
    let paddle = Solid::at([1e4 + 0.5, 0.4, 0.2]).with_velocity([-0.5, 0.0, 0.0]);
    (smoke.add_solid(&pebble(), paddle.with_angular_velocity(Vec3::ONE))).unwrap();
    smoke.remove_solid(gone).unwrap();
    for effect in effects(&smoke) {
        (smoke.add_effector(&Shape::capsule(0.15, 0.1), Effector::new(effect, at))).unwrap();
    }
    assert_eq!(field.index(), 0);
    smoke
}

fn effects(smoke: &Smoke) -> [Effect; 5] {
    let (field, velocity, acceleration) = (
        smoke.fields().next().unwrap().0,
        Vec3::new(1.0, 2.0, 3.0),
        5.0,
    );
    [
        Effect::Emitter { field, rate: 9.0 },
        Effect::Wind {
            velocity,
            grip: 2.0,
        },
        Effect::Impulse { velocity },
        Effect::Vortex { acceleration },
        Effect::Attractor {
            field,
            acceleration,
        },
    ]
}

/// Matter with one of everything, in lumps of this radius.
pub fn busy_matter(radius: f32) -> Matter {
    let settings = (MatterSettings::new([20, 24, 12], 0.05).with_origin([1e4, 0.0, 0.0]))
        .with_boundary(Side::Right, Boundary::Open)
        .with_boundary(Side::Bottom, Boundary::Wall { friction: 0.3 });
    let mut matter = Matter::new(settings).unwrap();
    let at = |x: f32, y: f32| Pose::at([1e4 + f64::from(x), y.into(), 0.3]);
    for (material, x) in MATERIALS.into_iter().zip([0.2, 0.4, 0.6, 0.8]) {
        let id = matter.add_material(material.with_viscosity(1.0)).unwrap();
        matter
            .fill(id, &Shape::sphere(radius), at(x, 0.2), [2.0, -1.0, 0.0])
            .unwrap();
        let emitter = Emitter::new(id, 0.001, at(x, 0.5).position).with_velocity(Vec3::NEG_Y);
        matter
            .add_emitter(&Shape::cylinder(0.05, 0.02), emitter)
            .unwrap();
    }
    let float = Solid::default()
        .with_pose(at(0.5, 0.3))
        .with_mass(Mass::new(2.0, [0.01, 0.02, 0.03]));
    matter
        .add_solid(&Shape::cuboid([0.1, 0.05, 0.08]), float)
        .unwrap();
    for x in [0.3, 0.7] {
        let spun = Solid::default()
            .with_pose(at(x, 0.05))
            .with_angular_velocity(Vec3::Z);
        matter.add_solid(&pebble(), spun).unwrap();
    }
    matter.add_sink(&Shape::sphere(0.08), at(0.9, 0.1)).unwrap();
    matter
}

/// The same tests for both kinds, which have these methods by name and no trait.
macro_rules! both {
    ($module:ident, $kind:ident, $small:expr, $large:expr, $kept:literal) => {
        mod $module {
            use super::*;

            fn run(it: &mut $kind, ticks: u32) -> u64 {
                (0..ticks).for_each(|_| it.step(TICK).unwrap());
                it.hash()
            }

            #[test]
            fn every_simd_level_and_number_of_threads_gives_the_same_bits() {
                let expected = run(&mut $large, 12);
                for (level, threads) in SimdLevel::available().zip([2, 3, 5]) {
                    let mut it = $large;
                    it.set_simd_level(level);
                    (0..12).for_each(|_| it.step_with(TICK, &Threads(threads)).unwrap());
                    assert_eq!(it.hash(), expected, "{}", level.name());
                }
            }

            #[test]
            fn a_snapshot_a_clone_and_a_file_all_go_on_as_the_original_did() {
                let mut it = $large;
                let (start, mut other) = (run(&mut it, 5), $small);
                let (snapshot, mut clone, file) = (it.snapshot(), it.clone(), it.save().unwrap());
                let expected = run(&mut it, 8);
                assert_ne!(expected, start);

                let solid = it.solids().next().unwrap().0;
                it.remove_solid(solid).unwrap();
                it.add_solid(&Shape::HalfSpace, Solid::at([0.0, 0.3, 0.0]))
                    .unwrap();
                run(&mut it, 2);
                it.restore(&snapshot);
                run(&mut other, 2);
                other.restore(&snapshot);
                let mut loaded = $kind::load(&file).unwrap();
                for copy in [&mut it, &mut other, &mut clone, &mut loaded] {
                    assert_eq!((copy.hash(), copy.save().unwrap() == file), (start, true));
                    assert_eq!(run(copy, 8), expected);
                }
            }

            #[test]
            fn steps_and_rewinds_allocate_nothing_below_their_peak() {
                let mut it = $large;
                let (start, mut later) = (it.snapshot(), it.snapshot());
                let mut lap = || {
                    it.restore(&start);
                    run(&mut it, 10);
                    it.snapshot_into(&mut later);
                };
                lap();
                assert_eq!(allocation_counter::measure(lap).count_total, 0);
            }

            #[test]
            fn a_file_of_version_1_opens_whole() {
                // It was saved after four ticks.
                let mut fresh = $small;
                run(&mut fresh, 4);
                let bytes = include_bytes!($kept);
                let mut kept = $kind::load(bytes).unwrap();
                assert_eq!(kept.settings(), fresh.settings());
                let parts = |it: &$kind| -> Vec<_> {
                    (it.solids()
                        .map(|(id, shape, it)| (id, shape.clone(), it.mass)))
                    .collect()
                };
                assert_eq!(parts(&kept), parts(&fresh));
                assert_eq!(kept.save().unwrap(), bytes);
                run(&mut kept, 2);
            }

            #[test]
            fn a_damaged_file_is_refused_and_one_that_passes_its_checksum_is_refused_or_steps() {
                let bytes = include_bytes!($kept);
                let error = |bytes: &[u8]| $kind::load(bytes).unwrap_err();
                assert!(matches!(
                    error(b"SINEWCRW"),
                    Error::File(FileError::Kind(_))
                ));
                assert!(matches!(
                    error(&bytes[..99]),
                    Error::File(FileError::Length { .. })
                ));

                let format = sinew_state::FileFormat::new("", bytes[..8].try_into().unwrap(), 1);
                let (mut random, mut refused) = (sinew_math::Random::new(12), 0);
                for _ in 0..300 {
                    let mut payload = format.open(bytes).unwrap().1.to_vec();
                    let place = random.below(payload.len() as u32 - 1) as usize;
                    // The top half of a NaN.
                    payload[place..place + 2].copy_from_slice(&[0xc0, 0x7f]);
                    let Ok(mut it) = $kind::load(&format.wrap(&payload)) else {
                        refused += 1;
                        continue;
                    };
                    if it.step(0.001).is_ok() {
                        assert_eq!($kind::load(&it.save().unwrap()).unwrap().hash(), it.hash());
                    }
                }
                assert!(refused > 60, "{refused}");
            }
        }
    };
}

both!(
    smoke,
    Smoke,
    busy_smoke([7, 6, 5]),
    busy_smoke([29, 22, 17]),
    "version_1/smoke.bin"
);
both!(
    matter,
    Matter,
    busy_matter(0.04),
    busy_matter(0.12),
    "version_1/matter.bin"
);

#[test]
fn the_hash_sees_one_changed_value() {
    let (mut smoke, mut matter) = (busy_smoke([7, 6, 5]), busy_matter(0.04));
    let (field, last) = (
        smoke.fields().next().unwrap().0,
        Pose::at([1e4 + 0.65, 0.55, 0.45]),
    );
    let mut hashes = vec![smoke.hash(), matter.hash()];
    (smoke.edit_field(field, &Shape::sphere(0.01), last, |_, _| 1.0)).unwrap();
    hashes.push(smoke.hash());
    smoke.project(&Serial);
    hashes.push(smoke.hash());
    (matter.edit_velocities(|it| it.velocity() + Vec3::Z * f32::from(it.id() == 3))).unwrap();
    hashes.push(matter.hash());
    let sink = matter.sinks().next().unwrap().0;
    matter.move_sink(sink, last).unwrap();
    hashes.push(matter.hash());
    hashes.sort_unstable();
    hashes.dedup();
    assert_eq!(hashes.len(), 6);
}

#[test]
fn definitions_round_trip_and_omitted_keys_get_their_defaults() {
    let pose = Pose::new([1.0, 2.0, 3.0], Rotation::from_axis_angle(Vec3::X, 1.0));
    let air = (busy_smoke([7, 6, 5])
        .settings()
        .with_advection(Advection::SemiLagrangian))
    .with_tolerance(0.01)
    .with_max_iterations(9)
    .with_max_travel(1.0)
    .with_max_speed(9.0);
    let mut air = air;
    air.cell_size = 0.3;
    let (smoke, matter) = (busy_smoke([7, 6, 5]), busy_matter(0.04));
    let mut tank =
        (matter.settings().with_gravity(Vec3::X).with_max_speed(9.0)).with_max_particles(9);
    tank.cell_size = 0.3;
    let material = (Material::SNOW.with_viscosity(1.0).with_friction_angle(0.1))
        .with_critical_compression(0.1)
        .with_critical_stretch(0.2)
        .with_hardening(3.0);
    let solid = (Solid::default()
        .with_pose(pose)
        .with_velocity(Vec3::X)
        .with_angular_velocity(Vec3::Y))
    .with_friction(0.1)
    .with_mass(Mass::new(1.0, Vec3::ONE))
    .with_user_data(4);
    let field = *smoke.fields().next().unwrap().1;
    check_omitted_keys(&air, &SmokeSettings::default(), &[]);
    check_omitted_keys(&tank, &MatterSettings::default(), &[]);
    check_omitted_keys(&material, &Material::default(), &[]);
    check_omitted_keys(&solid, &Solid::default(), &[]);
    check_omitted_keys(&field, &Field::default(), &[]);

    let plain = effects(&smoke).map(|it| Effector::new(it, [0.0; 3]));
    let effectors = plain.map(|it| it.with_pose(pose).with_falloff(0.2).with_user_data(3));
    check_omitted_keys(&effectors[0], &plain[0], &["effect"]);
    let plain = Emitter::new(matter.materials().last().unwrap().0, 1.0, [0.0; 3]);
    let emitter = plain
        .with_pose(pose)
        .with_velocity(Vec3::X)
        .with_user_data(3);
    check_omitted_keys(&emitter, &plain, &["material", "flow"]);

    check_round_trips(&[(air, tank, solid, field, emitter)]);
    check_round_trips(&effectors);
    check_round_trips(
        &[Model::Liquid, Model::Elastic, Model::Snow, Model::Sand]
            .map(|it| material.with_model(it)),
    );
    check_round_trips(&[
        Shape::Everywhere,
        Shape::HalfSpace,
        Shape::sphere(1.0),
        Shape::cuboid([1.0, 2.0, 3.0]),
        Shape::capsule(1.0, 2.0),
        Shape::cylinder(1.0, 2.0),
        pebble(),
    ]);
}

#[test]
fn a_file_whose_sand_is_stretched_evenly_and_shrunk_steps_to_finite_numbers() {
    let mut matter = Matter::new(MatterSettings::new([8; 3], 0.1)).unwrap();
    let sand = matter.add_material(Material::SAND).unwrap();
    matter
        .fill(sand, &Shape::sphere(0.05), Pose::at([0.4; 3]), Vec3::ZERO)
        .unwrap();
    let bytes = matter.save().unwrap();
    let format = sinew_state::FileFormat::new("", bytes[..8].try_into().unwrap(), 1);
    for stretch in (1..200_u8).map(|it| f32::from(it) / 1_000.0) {
        // The file ends with the last particle's swelling, strain and stress.
        let mut payload = format.open(&bytes).unwrap().1.to_vec();
        let start = payload.len() - 4 * 13;
        payload[start..start + 16].copy_from_slice(
            [-0.5, stretch, stretch, stretch]
                .map(f32::to_le_bytes)
                .as_flattened(),
        );
        let mut matter = Matter::load(&format.wrap(&payload)).unwrap();
        matter.step(1e-5).unwrap();
        assert_eq!(
            Matter::load(&matter.save().unwrap()).err(),
            None,
            "{stretch}"
        );
    }
}
