//! A game on physics alone: players walk round a yard, push and carry crates, throw balls and drive a car.

use alloc::vec::Vec;

use sinew_math::{DVec3, Pose, Vec3};
use sinew_physics::{BodyDef, CharacterDef, CharacterInput, JointDef, Shape, Template};
use sinew_physics::{VehicleDef, VehicleInput, World};
use sinew_replicate::{Client, Field, Fields, NetId, Registry, Replicated, Request, Step};
use sinew_world::replication::{Body, Error, Level, Physical, Physics, Prefab, Rules};

macro_rules! replicated {
    ($($(#[$about:meta])* $type:ident($value:ty) = $name:literal, $field:expr;)*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $type(pub $value);

        impl Replicated for $type {
            const NAME: &'static str = $name;

            fn fields(&mut self, fields: &mut impl Fields) {
                fields.add("value", &mut self.0, $field);
            }
        }
    )*};
}

replicated! {
    /// An input: the velocity that a player wishes for.
    Walk(Vec3) = "walk", Field::real(0.05, 6.0);
    /// An input: a car's throttle and steering.
    Drive([f32; 2]) = "drive", Field::real(1.0 / 64.0, 1.0);
    /// An action: picks up a crate within reach, or with `None` lets go.
    Grab(Option<NetId>) = "grab", Field::exact();
    /// An action: becomes the driver of a car.
    Take(Option<NetId>) = "take", Field::exact();
    /// An action: throws a ball at this velocity.
    Throw(Vec3) = "throw", Field::real(0.05, 20.0);
    /// An action: shoots in this direction, and sends what it hits flying.
    Shoot(Vec3) = "shoot", Field::real(0.000_1, 1.0);
    /// An action of the server's alone: puts a body somewhere else.
    Put(DVec3) = "put", Field::real(0.000_25, 1e7);
    /// An effect: a shot, and the entity that it hit.
    Bang(Option<NetId>) = "bang", Field::exact();
}

/// A game on physics alone. Its levels are `yard`, with 16 crates and a car, and `fair`, with 500 crates that
/// are kept hopping.
#[derive(Clone, Copy, Debug, Default)]
pub struct Yard {
    is_fair: bool,
}

impl Yard {
    /// The prefab of a player.
    pub const PLAYER: u16 = 0;
    /// That of a crate.
    pub const CRATE: u16 = 1;
    /// That of the car.
    pub const CAR: u16 = 2;
    /// That of a ball.
    pub const BALL: u16 = 3;
    const ARM: u16 = 4;
    /// Where a player holds, throws and shoots from.
    pub const HAND: Vec3 = Vec3::new(0.0, 1.5, 0.0);

    fn furnish(self, physics: &mut Physics, step: &mut Step<'_>) -> Result<(), Error> {
        let (count, side) = if self.is_fair { (500, 23) } else { (16, 4) };
        let along = |place: u32| 1.6 * (f64::from(place) - 0.5 * f64::from(side - 1));
        let crates = (0..count).map(|it| (Self::CRATE, [along(it % side), 0.35, along(it / side)]));
        for (prefab, position) in crates.chain([(Self::CAR, [60.0, 0.55, 0.0])]) {
            if let Some(entity) = step.spawn(None) {
                physics.add(entity, prefab, Pose::at(position))?;
            }
        }
        Ok(())
    }

    fn seat(self, physics: &mut Physics, step: &mut Step<'_>) -> Result<(), Error> {
        for client in step.joined() {
            let (sine, cosine) = libm::sincos(2.4 * (client % 1_000) as f64);
            let radius = if self.is_fair { 12.0 } else { 5.5 };
            if let Some(entity) = step.spawn(Some(client)) {
                let pose = Pose::at([radius * cosine, 1.0, radius * sine]);
                physics.add(entity, Self::PLAYER, pose)?;
            }
        }
        for client in step.left() {
            let owned = step.entities().filter(|&it| step.owner(it) == Some(client));
            for entity in owned.collect::<Vec<_>>() {
                match physics.prefab(entity) {
                    Some(Self::CAR) => step.set_owner(entity, None),
                    _ => step.despawn(entity),
                }
            }
        }
        Ok(())
    }
}

fn hand(physics: &Physics, player: NetId) -> Result<DVec3, Error> {
    Ok(physics
        .world()
        .body(physics.body(player))?
        .pose()
        .to_world(Yard::HAND))
}

fn act(physics: &mut Physics, step: &mut Step<'_>) -> Result<(), Error> {
    for grab in step.actions::<Grab>() {
        let arms = physics
            .ties()
            .filter(|it| it.1.ends[0] == Some(grab.entity));
        arms.for_each(|(arm, _)| step.despawn(arm));
        if let Some(load) = grab
            .value
            .0
            .filter(|&it| physics.prefab(it) == Some(Yard::CRATE))
            && hand(physics, grab.entity)?.distance(hand(physics, load)?) < 3.0
            && let Some(arm) = step.spawn_from(grab.entity)
        {
            physics.tie(
                arm,
                Yard::ARM,
                [grab.entity, load],
                [Yard::HAND, Vec3::Y * 0.35],
            )?;
        }
    }
    for take in step.actions::<Take>() {
        if let Some(car) = take
            .value
            .0
            .filter(|&it| physics.prefab(it) == Some(Yard::CAR))
        {
            step.set_owner(car, step.owner(take.entity));
        }
    }
    for throw in step.actions::<Throw>() {
        let start =
            hand(physics, throw.entity)? + 0.6 * throw.value.0.normalize_or_zero().as_dvec3();
        if let Some(ball) = step.spawn_from(throw.entity) {
            let body = physics.add(ball, Yard::BALL, Pose::at(start))?;
            physics.world_mut().set_velocity(body, throw.value.0)?;
        }
    }
    for shot in step
        .actions::<Shoot>()
        .filter(|it| it.value.0 != Vec3::ZERO)
    {
        let ray = (hand(physics, shot.entity)?, shot.value.0);
        let hit = physics
            .cast_ray_as_seen(step, &shot, ray, 200.0)?
            .and_then(|it| it.entity);
        step.effect(shot.entity, &Bang(hit));
        if let Some(body) = hit.map(|it| physics.body(it)) {
            physics
                .world_mut()
                .apply_impulse(body, 60.0 * shot.value.0)?;
        }
    }
    for put in step.actions::<Put>() {
        let body = physics.body(put.entity);
        physics.world_mut().set_pose(body, Pose::at(put.value.0))?;
    }
    Ok(())
}

impl Rules for Yard {
    type Snapshot = ();

    const TOUCHES: bool = true;

    fn register(registry: &mut Registry) {
        registry.input::<Walk>().input::<Drive>().effect::<Bang>();
        registry.action::<Grab>().action::<Take>().action::<Throw>();
        registry.action::<Shoot>().action::<Put>();
    }

    fn load(&mut self, level: &[u8]) -> Option<Level> {
        self.is_fair = [b"yard", b"fair"].iter().position(|name| *name == level)? == 1;
        let mut world = World::new();
        world
            .add_body(&BodyDef::fixed().with_collider(Shape::plane()))
            .ok()?;
        let solid = |shape, mass: f32| BodyDef::dynamic().with_collider(shape).with_mass(mass);
        let car = Template::car(VehicleDef::default()).bodies.pop()?;
        let prefabs = [
            Prefab::Character(CharacterDef::capsule(0.3, 1.8)),
            Prefab::Body(solid(Shape::cuboid([0.35; 3]), 15.0).with_can_sleep(!self.is_fair)),
            Prefab::Vehicle(car, VehicleDef::default()),
            Prefab::Body(solid(Shape::sphere(0.15), 1.0).with_angular_damping(2.0)),
            Prefab::Joint(JointDef::spring([Vec3::ZERO; 2], 0.6, 2.0, 1.0)),
        ];
        Some(Level::new(world, prefabs))
    }

    fn step(&mut self, physics: &mut Physics, step: &mut Step<'_>) -> Result<(), Error> {
        if step.is_first() {
            self.furnish(physics, step)?;
        }
        self.seat(physics, step)?;
        for (entity, Walk(velocity)) in step.inputs() {
            if physics.prefab(entity) == Some(Self::PLAYER) {
                let body = physics.body(entity);
                physics
                    .world_mut()
                    .set_character_input(body, CharacterInput::walk(velocity))?;
            }
        }
        for (entity, Drive([throttle, steering])) in step.inputs() {
            if physics.prefab(entity) == Some(Self::CAR) {
                let (body, input) = (
                    physics.body(entity),
                    VehicleInput::drive(throttle, steering),
                );
                physics.world_mut().set_vehicle_input(body, input)?;
            }
        }
        let hops = |it: &NetId| (u64::from(it.index()) * 7 + step.tick()).is_multiple_of(120);
        for entity in step.entities().take_while(|_| self.is_fair).filter(hops) {
            if physics.prefab(entity) == Some(Self::CRATE) {
                let body = physics.body(entity);
                physics.world_mut().apply_impulse(body, [0.0, 30.0, 0.0])?;
            }
        }
        act(physics, step)
    }

    fn allows(&self, request: &Request) -> bool {
        request.owner == Some(request.client) && request.name != Put::NAME
    }
}

/// A bot's turn: it walks into one crate after another, for four seconds each. It does nothing until the
/// client has a player.
pub fn herd(client: &mut Client<Physical<Yard>>) {
    let of = |prefab| {
        let shown = |it| Some((it, client.shown::<Body>(it)?));
        client
            .entities()
            .filter_map(shown)
            .filter(move |it| it.1.prefab == prefab)
    };
    let Some((player, own)) = of(Yard::PLAYER).find(|it| client.owner(it.0) == client.id()) else {
        return;
    };
    let turn = client.tick() / 240 + 5 * u64::from(player.index());
    if let Some((_, goal)) = { of(Yard::CRATE).nth((turn % 16) as usize) } {
        let way = (goal.pose().position - own.pose().position)
            .as_vec3()
            .with_y(0.0);
        // It has the player, and the velocity is finite.
        let _ = client.set_input(player, &Walk(2.5 * way.normalize_or_zero()));
    }
}
