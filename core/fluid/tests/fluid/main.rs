//! Smoke and matter, through the public API.

mod advection;
mod colliders;
mod effectors;
mod kept_json;
mod materials;
mod particles;
mod projection;
mod published;
mod refusals;
mod sand;
mod saved;
mod shapes;

use sinew_fluid::{
    Axis, DVec3, FieldId, Material, Matter, MatterSettings, Particle, Pose, Shape, Smoke, Vec3,
};
use sinew_jobs::{Helper, Jobs};

const TICK: f32 = 1.0 / 60.0;

struct Threads(usize);

impl Jobs for Threads {
    fn threads(&self) -> usize {
        self.0
    }

    fn lend(&self, helper: Helper) {
        std::thread::spawn(move || helper.run());
    }

    fn wait(&self) {
        std::thread::yield_now();
    }
}

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (found, expected) = (found.into(), expected.into());
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

fn highest(values: impl IntoIterator<Item = f32>) -> f32 {
    let checked = (values.into_iter()).inspect(|value| assert!(value.is_finite()));
    checked.fold(f32::MIN, sinew_math::max)
}

/// The indices of a grid, with X changing fastest.
fn indices([width, height, depth]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..width * height * depth)
        .map(move |it| [it % width, it / width % height, it / width / height])
}

fn center(smoke: &Smoke, index: [usize; 3]) -> DVec3 {
    let settings = smoke.settings();
    settings.origin + (DVec3::from(index.map(|it| it as f64)) + 0.5) * f64::from(settings.cell_size)
}

fn values(smoke: &Smoke, field: FieldId) -> Vec<f32> {
    (smoke.cells(field).unwrap().rows().flatten().copied()).collect()
}

fn top_speed(smoke: &Smoke) -> f32 {
    let rows = Axis::ALL.into_iter().flat_map(|it| smoke.faces(it).rows());
    highest(rows.flatten().map(|it| it.abs()))
}

fn set_velocity(smoke: &mut Smoke, mut velocity: impl FnMut(DVec3) -> Vec3) {
    (smoke.edit_velocity(&Shape::Everywhere, Pose::IDENTITY, |at, _| velocity(at))).unwrap();
}

fn set_field(smoke: &mut Smoke, field: FieldId, mut value: impl FnMut(DVec3) -> f32) {
    (smoke.edit_field(field, &Shape::Everywhere, Pose::IDENTITY, |at, _| value(at))).unwrap();
}

/// How much of a field there is, in cells, and its centre.
fn moment(smoke: &Smoke, field: FieldId) -> (f64, DVec3) {
    let (cells, mut sum, mut moment) = (smoke.cells(field).unwrap(), 0.0, DVec3::ZERO);
    for index in indices(cells.size()) {
        let value = f64::from(cells.get(index).unwrap());
        (sum, moment) = (sum + value, moment + center(smoke, index) * value);
    }
    (sum, moment / sum)
}

/// A grid with a block of one material in its least corner.
fn tank(settings: MatterSettings, material: Material, size: [f32; 3]) -> Matter {
    let mut matter = Matter::new(settings).unwrap();
    let material = matter.add_material(material).unwrap();
    (matter.fill(
        material,
        &Shape::cuboid(size),
        Pose::at(settings.origin),
        Vec3::ZERO,
    ))
    .unwrap();
    matter
}

fn run(matter: &mut Matter, ticks: u32) {
    (0..ticks).for_each(|_| matter.step(TICK).unwrap());
}

fn mean(matter: &Matter, of: impl Fn(&Particle) -> Vec3) -> DVec3 {
    let sum: DVec3 = matter.particles().iter().map(|it| of(it).as_dvec3()).sum();
    sum / matter.particles().len() as f64
}

fn momentum(matter: &Matter) -> DVec3 {
    let of = |particle: &Particle| {
        let mass = matter.material(particle.material()).unwrap().density * matter.particle_volume();
        particle.velocity().as_dvec3() * f64::from(mass)
    };
    matter.particles().iter().map(of).sum()
}
