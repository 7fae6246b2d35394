//! Samples in which the host acts in each tick, or has a say in the step.

use alloc::vec::Vec;

use sinew_math::{DVec3, Pose, Transform, Vec3, clamp};
use sinew_physics::{
    Body, BodyDef, BodyId, ColliderDef, ColliderId, ColliderView, ContactEdit, Error, Hooks, Shape,
    World,
};

use super::{ball, block, cube, fixed, loose, on_ground, row};
use crate::Sample;

pub(crate) const SENSORS: Sample = Sample::new(
    "sensors",
    "A sensor in which a force holds bodies up, and one that kicks them with an impulse",
    sensors,
)
.with_script(blow_and_kick)
.shown(200, [11.0, 4.0, 3.5]);

pub(crate) const CRANE: Sample = Sample::new(
    "crane",
    "A kinematic magnet follows targets, and attaches and detaches the colliders of crates",
    crane,
)
.with_script(work_crane)
.shown(265, [9.0, 4.0, 3.0]);

pub(crate) const HOOKS: Sample = Sample::new(
    "hooks",
    "A pair filter lets balls through a grate, and edited contacts sink bodies into snow",
    hooks,
)
.with_hooks(&GrateAndSnow)
.shown(200, [10.0, 3.0, 3.0]);

/// The user data by which scripts and hooks know things.
const UPDRAUGHT: u64 = 1;
const KICKER: u64 = 2;
const MAGNET: u64 = 3;
const CRATE: u64 = 4;
const GRATE: u64 = 5;
const SMALL: u64 = 6;
const SNOW: u64 = 7;

fn tagged(world: &World, tag: u64) -> impl Iterator<Item = &Body> {
    world.bodies().filter(move |body| body.user_data() == tag)
}

/// The bodies in the sensors of a tag, in the order of their ids.
fn sensed_by(world: &World, tag: u64) -> Result<Vec<BodyId>, Error> {
    let mut bodies = Vec::new();
    for sensor in tagged(world, tag) {
        for collider in world.colliders(sensor.id())? {
            bodies.extend(world.sensed(collider.id())?.map(|it| it.body_id()));
        }
    }
    bodies.sort_unstable();
    Ok(bodies)
}

fn sensors() -> Result<World, Error> {
    let (mut world, _) = on_ground()?;
    let updraught = ColliderDef::sensor(Shape::cylinder(1.5, 1.5));
    world.add_body(&fixed(updraught, [-3.5, 1.5, 0.0]).with_user_data(UPDRAUGHT))?;
    let kicker = ColliderDef::sensor(Shape::cuboid([1.4, 0.25, 1.4]));
    world.add_body(&fixed(kicker, [3.5, 0.25, 0.0]).with_user_data(KICKER))?;
    for x in row(3, 3.5) {
        for (index, side) in row(3, 0.8).enumerate() {
            let collider = if index == 1 { ball(0.3) } else { cube(0.26) };
            let body = loose(collider, [x + side, 2.0 + 1.5 * side, 0.4 * side]);
            world.add_body(&body.with_linear_damping(0.8))?;
        }
    }
    Ok(world)
}

fn blow_and_kick(world: &mut World) -> Result<(), Error> {
    for id in sensed_by(world, UPDRAUGHT)? {
        let mass = world.body(id)?.mass().unwrap_or(0.0);
        world.add_force(id, Vec3::Y * 12.0 * mass)?;
    }
    for id in sensed_by(world, KICKER)? {
        let body = world.body(id)?;
        let (mass, rise) = (body.mass().unwrap_or(0.0), body.velocity().y);
        if rise <= 0.0 {
            world.apply_impulse(id, Vec3::Y * (8.0 - rise) * mass)?;
            world.apply_angular_impulse(id, Vec3::Y * 0.05 * mass)?;
        }
    }
    Ok(())
}

/// The ticks in which the crane moves one crate.
const ROUND: u64 = 100;
const CRATES: u8 = 4;
const UNDER_MAGNET: Vec3 = Vec3::new(0.0, -0.57, 0.0);

fn crane() -> Result<World, Error> {
    let (mut world, _) = on_ground()?;
    let magnet = BodyDef::kinematic().with_collider(Shape::cylinder(0.5, 0.15));
    world.add_body(&magnet.with_position(magnet_at(0)).with_user_data(MAGNET))?;
    for place in 0..CRATES {
        let position = [-1.0 - f64::from(place), 0.4, 0.0];
        world.add_body(&loose(cube(0.4), position).with_user_data(CRATE))?;
    }
    Ok(world)
}

/// Down to a crate, up, across, down to the stack, up, and back for the next.
fn magnet_at(tick: u64) -> DVec3 {
    let tick = tick.min(ROUND * u64::from(CRATES));
    let (round, time) = ((tick / ROUND) as f64, (tick % ROUND) as f64);
    let (from, top) = (-1.0 - round, 4.0);
    let path = [
        (0.0, from, top),
        (20.0, from, 0.97),
        (38.0, from, top),
        (56.0, 2.5, top),
        (74.0, 2.5, 0.99 + 0.8 * round),
        (84.0, 2.5, top),
        (100.0, from - 1.0, top),
    ];
    let leg = path.iter().rposition(|stop| stop.0 <= time).unwrap_or(0);
    let [a, b] = [path[leg], path[leg + 1]];
    let share = clamp((time - a.0) / (b.0 - a.0), 0.0, 1.0);
    let eased = share * share * (3.0 - 2.0 * share);
    DVec3::new(a.1, a.2, 0.0).lerp(DVec3::new(b.1, b.2, 0.0), eased)
}

fn work_crane(world: &mut World) -> Result<(), Error> {
    let Some(magnet) = tagged(world, MAGNET).next().map(Body::id) else {
        return Ok(());
    };
    let tick = world.tick();
    let nth = |world: &World, body, index| -> Result<Option<ColliderId>, Error> {
        Ok(world.colliders(body)?.nth(index).map(|it| it.id()))
    };
    let next = tagged(world, CRATE).next().map(Body::id);
    match (tick % ROUND, next, nth(world, magnet, 1)?) {
        (20, Some(next), None) => {
            if let Some(collider) = nth(world, next, 0)? {
                world.move_collider(collider, magnet, Transform::at(UNDER_MAGNET))?;
            }
            world.remove_body(next)?;
        }
        (74, _, Some(held)) => {
            let freed = BodyDef::dynamic().with_pose(world.collider(held)?.pose());
            let freed = world.add_body(&freed)?;
            world.move_collider(held, freed, Transform::IDENTITY)?;
        }
        _ => {}
    }
    world.set_target(magnet, Pose::at(magnet_at(tick + 1)))
}

fn hooks() -> Result<World, Error> {
    let (mut world, _) = on_ground()?;
    let grate = block([2.0, 0.06, 1.0]).with_user_data(GRATE);
    world.add_body(&fixed(grate.with_hooked(true), [-2.6, 2.0, 0.0]))?;
    let snow = block([2.0, 0.4, 1.2]).with_user_data(SNOW);
    world.add_body(&fixed(snow.with_hooked(true), [2.6, 0.4, 0.0]))?;
    for (index, x) in row(4, 0.95).enumerate() {
        let small = ball(0.3).with_user_data(SMALL);
        let collider = if index % 2 == 0 { small } else { cube(0.3) };
        world.add_body(&loose(collider, [x - 2.6, 3.0, 0.3]))?;
        let weight = cube(0.35).with_density(200.0 + 500.0 * index as f32);
        world.add_body(&loose(weight, [x + 2.6, 1.5, 0.3]))?;
    }
    Ok(world)
}

struct GrateAndSnow;

impl Hooks for GrateAndSnow {
    fn filter_pair(&self, first: ColliderView<'_>, second: ColliderView<'_>) -> bool {
        let tags = [first.user_data(), second.user_data()];
        !(tags.contains(&GRATE) && tags.contains(&SMALL))
    }

    fn edit_contact(&self, contact: &mut ContactEdit<'_>) {
        let [under, over] = contact.colliders();
        if under.user_data() == SNOW {
            // A millimetre for each kilogram. Only a NaN could be refused, and a mass is never one.
            let depth = 0.001 * over.body().mass().unwrap_or(0.0);
            let _ = contact.sink(sinew_math::min(depth, 0.6));
        }
    }
}
