//! What the server and every client do in each tick.

use sinew_math::{DVec3, Pose, Transform, Vec3, clamp};
use sinew_physics::{CharacterInput, Hit, Shape, VehicleInput};
use sinew_replicate::{Registry, Step};
use sinew_world::navigation::turn_toward;
use sinew_world::network::{self, Rules, Sharing};
use sinew_world::placement::PositionKind;
use sinew_world::{Entity, Error, Presence, World, WorldSettings};

use super::guards::{self, Guard};
use super::messages::{Caught, Controls, Curfew, Throw, Use};
use super::things::{Exit, Seat, Thing};
use super::{Level, Mark, Match};

/// Metres a second.
const RUN: f32 = 4.0;
const JUMP: f32 = 4.5;
const PITCH: Vec3 = Vec3::new(0.0, 3.0, 8.0);
/// Metres from a player's chest within which things can be used.
const REACH: f32 = 1.3;
/// Ticks for which a player who has left is kept for them.
const GRACE: u64 = 5 * 60 * 60;

/// The rules, on one level.
#[derive(Clone, Debug)]
pub struct Game {
    level: Level,
}

impl Game {
    /// A simulation for a server or a client. The server's level bytes must be the level's
    /// [name](Level::name).
    pub fn start(level: &Level) -> Match {
        Match::new(Self {
            level: level.clone(),
        })
    }

    /// Its level.
    pub const fn level(&self) -> &Level {
        &self.level
    }

    fn admit(
        &self,
        world: &mut World,
        step: &mut Step<'_>,
        client: u64,
        kept: Option<Entity>,
    ) -> Result<(), Error> {
        let player = match kept {
            Some(player) => player,
            None => network::spawn(world, step, "player", self.level.spawn_point(client), None)?[0],
        };
        step.set_owner(player.into(), Some(client));
        world.insert(player, Seat { client, left: None })?;
        world.set_hidden(player, false)
    }

    /// Forgets players who have been gone for long, and brings back what has fallen off the level.
    fn tidy(&self, world: &mut World) -> Result<(), Error> {
        world.for_each(|world, entity, _: Thing| {
            if world
                .get::<Seat>(entity)
                .and_then(|it| it.left)
                .is_some_and(|left| world.tick() > left + GRACE)
            {
                return world.despawn(entity);
            }
            if world.presence(entity)? != Presence::Simulated
                || world.pose(entity)?.position.y > self.level.bottom()
            {
                return Ok(());
            }
            let home = self.level.spawn_point(entity.id().into());
            world.set_pose(entity, Pose::at(home.position + DVec3::Y * 0.6))?;
            world.set_velocity(entity, Vec3::ZERO)
        })
    }
}

impl Rules for Game {
    fn register(registry: &mut Registry) {
        registry
            .input::<Controls>()
            .action::<Use>()
            .action::<Throw>()
            .action::<Curfew>();
    }

    fn share(sharing: &mut impl Sharing) {
        sharing.share::<Caught>();
    }

    fn load(&self, name: &[u8]) -> Option<network::Level> {
        let (catalog, atlas) = (self.level.catalog().clone(), self.level.atlas().clone());
        let world = World::new(
            WorldSettings::default()
                .with_catalog(catalog)
                .with_window(atlas.window()),
        );
        (name == self.level.name().as_bytes())
            .then(|| network::Level::new(world).with_source(atlas))
    }

    fn populate(&self, world: &mut World, step: &mut Step<'_>) -> Result<(), Error> {
        network::spawn(world, step, "props", Pose::IDENTITY, None)?;
        for &(mark, pose) in self.level.marks().iter().filter(|it| it.0 != Mark::Spawn) {
            let entity = network::spawn(world, step, mark.name(), pose, None)?[0];
            match mark {
                Mark::Guard => world.insert(
                    entity,
                    Guard {
                        post: pose.position,
                        quarry: None,
                    },
                )?,
                Mark::Portal => world.insert(entity, Exit(self.level.beyond(pose.position)))?,
                _ => {}
            }
        }
        Ok(())
    }

    fn resume(&self, world: &mut World, _: &mut Step<'_>) -> Result<(), Error> {
        world.for_each(dismiss)
    }

    fn step(&self, world: &mut World, step: &mut Step<'_>) -> Result<(), Error> {
        for (client, has_joined) in step.sessions() {
            let kept = world
                .all::<Seat>()
                .find(|it| it.1.client == client)
                .map(|it| (it.0, *it.1));
            if has_joined {
                self.admit(world, step, client, kept.map(|it| it.0))?;
            } else if let Some((player, seat)) = kept {
                step.set_owner(player.into(), None);
                dismiss(world, player, seat)?;
            }
        }
        step.actions::<Use>()
            .try_for_each(|it| use_something(world, it.entity.into()))?;
        step.actions::<Throw>()
            .try_for_each(|it| let_go(world, it.entity.into(), PITCH))?;
        for (player, controls) in step.inputs::<Controls>() {
            let (player, velocity) = (Entity::from(player), controls.wish() * RUN);
            let Ok(pose) = world.pose(player) else {
                continue;
            };
            let turn = turn_toward(pose.rotation.inverse() * velocity, step.seconds());
            let jump = if controls.jump { JUMP } else { 0.0 };
            world.set_character_input(
                player,
                CharacterInput::walk(velocity)
                    .with_turn(turn)
                    .with_jump(jump),
            )?;
        }
        world.for_each(|world, entity, thing: Thing| {
            if thing == Thing::Car {
                drive(world, step, entity)
            } else {
                Ok(())
            }
        })
    }

    fn after_step(&self, world: &mut World, step: &mut Step<'_>) -> Result<(), Error> {
        if !step.is_server() {
            return Ok(());
        }
        for place in 0..world.events().len() {
            let event = world.events()[place];
            if let (Some(player), Some(&Exit(exit))) = (event.from, world.get(event.to))
                && event.name == "entered"
                && world.placer(player).is_some()
            {
                world.order_position(
                    player,
                    PositionKind::Teleport,
                    Pose::at(exit + super::level::spread(player.id().into())),
                )?;
            }
        }
        if step.announcements::<Curfew>().next().is_some() {
            world.for_each(|world, guard, _: Guard| {
                world
                    .set_behavior(guard, None)
                    .and(world.set_agent(guard, None))
            })?;
        }
        if world.tick().is_multiple_of(30) {
            self.tidy(world)?;
        }
        guards::listen(world)
    }
}

/// Hides a player who has left, until they come back.
fn dismiss(world: &mut World, player: Entity, seat: Seat) -> Result<(), Error> {
    world.insert(
        player,
        Seat {
            left: seat.left.or(Some(world.tick())),
            ..seat
        },
    )?;
    let load = world.children(player).next();
    if world.bond(player).is_some() || load.is_some() {
        use_something(world, player)?;
    }
    // Where there was no room, it is made.
    load.into_iter()
        .chain([player])
        .try_for_each(|it| world.detach(it))?;
    world.set_hidden(player, true)
}

fn use_something(world: &mut World, player: Entity) -> Result<(), Error> {
    if let Some(&seat) = world.bond(player) {
        let outside = world.pose(seat.parent)?.to_world(Vec3::new(1.6, -0.2, 0.0));
        world.detach(player)?;
        if world.place(player, Pose::at(outside))? {
            return world.stop_track(seat.parent, "engine", 0.3);
        }
        return world
            .attach(player, seat.parent, "seat", seat.offset)
            .map(drop);
    }
    if world.children(player).next().is_some() {
        return let_go(world, player, Vec3::ZERO);
    }
    let Some((hit, entity, thing)) = nearest(world, player)? else {
        return Ok(());
    };
    match thing {
        Thing::Crate => world
            .attach(entity, player, "hand", Transform::IDENTITY)
            .map(drop),
        Thing::Car if world.children(entity).next().is_none() => {
            world.attach(player, entity, "seat", Transform::IDENTITY)?;
            world.start_track(entity, "engine", 0.3)
        }
        Thing::Door => {
            let push = -hit.normal * 3.5 * world.physics().body(hit.body)?.mass().unwrap_or(0.0);
            Ok(world.physics_mut().apply_impulse(hit.body, push)?)
        }
        _ => Ok(()),
    }
}

fn nearest(world: &World, player: Entity) -> Result<Option<(Hit, Entity, Thing)>, Error> {
    let (chest, mut best) = (
        Pose::at(world.pose(player)?.to_world(Vec3::Y * 0.9)),
        None::<(Hit, Entity, Thing)>,
    );
    world
        .physics()
        .query()
        .for_each_contact(&Shape::sphere(0.01), &chest, REACH, |hit| {
            if let Some(entity) = world.entity_of_body(hit.body)
                && let Some(&thing @ (Thing::Crate | Thing::Car | Thing::Door)) = world.get(entity)
                && best.is_none_or(|it| hit.order(&it.0).is_lt())
            {
                best = Some((hit, entity, thing));
            }
        })?;
    Ok(best)
}

/// Lets go of a player's load at a velocity in the player's frame, unless it would be inside a wall.
fn let_go(world: &mut World, player: Entity, velocity: Vec3) -> Result<(), Error> {
    let Some(load) = world.children(player).next() else {
        return Ok(());
    };
    world.detach(load)?;
    if !world.place(load, world.pose(load)?)? {
        return world
            .attach(load, player, "hand", Transform::IDENTITY)
            .map(drop);
    }
    world.set_velocity(
        load,
        world.velocity(load) + world.pose(player)?.rotation * velocity,
    )
}

/// Steers a car the way that its driver wants to go, in reverse if that is behind it.
fn drive(world: &mut World, step: &Step<'_>, car: Entity) -> Result<(), Error> {
    let driver = world.children(car).next();
    let controls =
        driver.and_then(|driver| step.inputs::<Controls>().find(|it| it.0 == driver.into()));
    let (controls, Some(body)) = (controls.map(|it| it.1).unwrap_or_default(), world.body(car))
    else {
        return Ok(());
    };
    let mut input = VehicleInput::default();
    if controls.wish() == Vec3::ZERO || controls.jump {
        (input.brake, input.handbrake) = (1.0, 1.0);
    } else {
        let wish = world.pose(car)?.rotation.inverse() * controls.wish();
        let throttle = clamp(
            if wish.z < -0.7 * wish.length() {
                -wish.length()
            } else {
                wish.length()
            },
            -1.0,
            1.0,
        );
        input = VehicleInput::drive(0.6 * throttle, clamp(2.0 * wish.x, -1.0, 1.0));
    }
    Ok(world.physics_mut().set_vehicle_input(body, input)?)
}
