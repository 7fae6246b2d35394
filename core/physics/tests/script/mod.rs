//! Reads bytes as calls on a world, and checks what must hold after any. A fuzz target shares it.

use std::collections::BTreeSet;

use sinew_physics::{
    Ball, Body, BodyDef, BodyId, BodyKind, CharacterDef, CharacterInput, ColliderDef, ColliderId,
    ConvexHull, Error, Filter, Heightfield, JointDef, JointId, Locks, MassOverride, Material,
    Movement, Pose, Response, Rotation, Serial, Shape, Template, Transform, TriangleMesh, Vec3,
    VehicleDef, VehicleInput, WheelDef, World,
};

/// The bytes of one call.
pub const CALL: usize = 48;

struct Dice<'a>(std::slice::Iter<'a, u8>);

impl Dice<'_> {
    fn below(&mut self, bound: usize) -> usize {
        usize::from(self.0.next().copied().unwrap_or(0)) % bound.max(1)
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    /// From -1 to 1, and now and then something that hurts.
    fn number(&mut self) -> f32 {
        match self.below(256) {
            255 => [f32::NAN, f32::INFINITY, 3e38, 1e-30][self.below(4)],
            254 => 900.0,
            byte => (byte as f32 - 127.0) / 127.0,
        }
    }

    fn vector(&mut self, scale: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.number())) * scale
    }

    fn pose(&mut self) -> Pose {
        let turn = if self.one_in(2) {
            Rotation::from_scaled_axis(self.vector(2.0))
        } else {
            Rotation::IDENTITY
        };
        Pose::new((self.vector(1.5) + Vec3::Y).as_dvec3(), turn)
    }

    fn kind(&mut self) -> BodyKind {
        *[BodyKind::Static, BodyKind::Kinematic]
            .get(self.below(6))
            .unwrap_or(&BodyKind::Dynamic)
    }

    fn shape(&mut self) -> Result<Shape, Error> {
        let size = self.vector(0.3) + 0.45;
        let corners =
            [Vec3::ONE, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z].map(|corner| corner * size);
        Ok(match self.below(11) {
            0 | 1 => Shape::sphere(size.x),
            2 => Shape::capsule(size.x, size.y),
            3 => Shape::cylinder(size.x, size.y),
            4 => Shape::cone(size.x, size.y),
            5 => ConvexHull::new(&corners)?.into(),
            6 => TriangleMesh::new(
                [0.0; 3],
                &corners,
                &[[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2]],
                &Serial,
            )?
            .into(),
            7 => Heightfield::new(
                [-1.0, 0.0, -1.0],
                [2, 2],
                [2.0, 2.0],
                &[0.0, size.x, size.y, size.z],
            )?
            .into(),
            _ => Shape::cuboid(size),
        })
    }

    fn collider(&mut self) -> Result<ColliderDef, Error> {
        let mut def = ColliderDef::new(self.shape()?).with_hooked(self.one_in(8));
        def.response = *[Response::Sensor, Response::OneWay]
            .get(self.below(8))
            .unwrap_or(&Response::Solid);
        match self.below(8) {
            0 => def.offset = Transform::at(self.vector(1.0)),
            1 => def.surface_velocity = self.vector(2.0),
            2 => def.material = Material::new(self.number() + 1.0, self.number().abs()),
            3 => def.density = 0.0,
            _ => {}
        }
        Ok(def)
    }

    fn joint(&mut self) -> JointDef {
        let anchors = [self.vector(0.5), self.vector(0.5)];
        let def = match self.below(6) {
            0 => JointDef::fixed(anchors),
            1 => JointDef::hinge(anchors, [Vec3::X; 2]).with_motor(self.number(), 500.0),
            2 => JointDef::slider(anchors, [Vec3::Y; 2]).with_limits(-1.0, self.number()),
            3 => JointDef::rope(anchors, 1.0),
            4 => JointDef::spring(anchors, 1.0, 2.0, 0.5),
            _ => JointDef::ball(anchors).with_swing_cone(0.5, 1.0),
        };
        let def = def.with_collide_connected(self.one_in(2));
        if self.one_in(3) {
            def.with_break_force(20_000.0)
        } else {
            def
        }
    }

    fn character(&mut self) -> CharacterDef {
        let def = if self.one_in(3) {
            CharacterDef::spheres(
                [0.0, 0.5]
                    .map(|y| Ball::new(self.vector(0.2) + Vec3::Y * y, 0.3 + 0.2 * self.number())),
            )
        } else {
            CharacterDef::capsule(0.3 + 0.2 * self.number(), 1.4)
        };
        def.with_pose(self.pose()).with_input(self.wish())
    }

    fn wish(&mut self) -> CharacterInput {
        CharacterInput::walk(self.vector(3.0) * [0.0, 1.0][self.below(2)])
            .with_jump([0.0, 0.0, 3.0][self.below(3)])
            .with_turn([0.0, self.number()][self.below(2)])
            .with_crouch(self.one_in(3))
    }

    fn vehicle(&mut self) -> VehicleDef {
        let count = self.below(5);
        let wheels = (0..count).map(|_| {
            WheelDef::new(self.vector(0.7))
                .with_steering(self.number())
                .with_drive(self.number().abs())
                .with_hertz(2.0 + self.number())
        });
        VehicleDef::new(wheels.collect::<Vec<_>>()).with_input(self.driving())
    }

    fn driving(&mut self) -> VehicleInput {
        VehicleInput::drive(self.number() * [0.0, 1.0][self.below(2)], self.number())
            .with_brake([0.0, 1.0][self.below(2)])
            .with_gear([None, Some(-1), Some(0), Some(2)][self.below(4)])
    }

    /// A live one, mostly.
    fn pick<T>(&mut self, live: impl Iterator<Item = T>, stale: T) -> T {
        let mut live: Vec<_> = live.collect();
        if live.is_empty() || self.one_in(32) {
            stale
        } else {
            live.swap_remove(self.below(live.len()))
        }
    }

    fn body(&mut self, world: &World) -> BodyId {
        // The first is the ground, which is mostly left alone.
        let skip = usize::from(!self.one_in(16));
        self.pick(world.bodies().skip(skip).map(Body::id), BodyId::new(1, 0))
    }
}

fn call(world: &mut World, dice: &mut Dice<'_>) -> Result<(), Error> {
    let (what, body) = (dice.below(52), dice.body(world));
    let colliders = world
        .colliders(body)
        .into_iter()
        .flatten()
        .map(|collider| collider.id());
    let collider = dice.pick(colliders, ColliderId::new(body, 0));
    let joint = dice.pick(world.joints().map(|joint| joint.id()), JointId::new(0, 0));
    match what {
        0..5 => {
            let def = BodyDef::new(dice.kind())
                .with_pose(dice.pose())
                .with_bullet(dice.one_in(4));
            world
                .add_body(&def.with_collider(dice.collider()?))
                .map(drop)
        }
        5 => world.remove_body(body),
        6 | 7 => world.add_collider(body, &dice.collider()?).map(drop),
        8 => world.remove_collider(collider),
        9 => world.set_collider(collider, &dice.collider()?),
        10 => world
            .move_collider(collider, dice.body(world), Transform::at(dice.vector(1.0)))
            .map(drop),
        11 => world.set_filter(
            collider,
            Filter::new(dice.below(4) as u32, dice.below(4) as u32),
        ),
        12 | 13 => world.set_kind(body, dice.kind()),
        14 => world.set_pose(body, dice.pose()),
        15 => world.set_target(body, dice.pose()),
        16 => world.set_velocity(body, dice.vector(2.0) * [0.0, 1.0, 50.0][dice.below(3)]),
        17 => world.add_force_at(body, dice.vector(1e4), dice.pose().position),
        18 => world.apply_impulse_at(body, dice.vector(500.0), dice.pose().position),
        19 => world.set_mass(
            body,
            MassOverride::from(100.0 * dice.number()).with_center(dice.vector(0.3)),
        ),
        20 => world.set_locks(
            body,
            [
                Locks::NONE,
                Locks::UPRIGHT,
                Locks::PLANE_XY,
                Locks::TRANSLATION,
            ][dice.below(4)],
        ),
        21 | 22 => world
            .add_joint([body, dice.body(world)], &dice.joint())
            .map(drop),
        23 => world.set_joint(joint, &dice.joint()),
        24 => world.remove_joint(joint),
        25 => world.set_damping(body, dice.number(), 5.0),
        26 => world
            .query()
            .cast_shape(&dice.shape()?, &dice.pose(), dice.vector(5.0))
            .map(drop),
        27 => world
            .query()
            .contacts(&dice.shape()?, &dice.pose(), dice.number(), &mut Vec::new()),
        28 => world
            .query()
            .nearest_point(dice.pose().position, 9.0 * dice.number())
            .map(drop),
        40..49 => call_actor(world, dice, what - 40, body),
        29 => world.step(dice.number() / 20.0),
        _ => world.step(1.0 / 60.0),
    }
}

/// The calls for characters, vehicles and templates.
fn call_actor(
    world: &mut World,
    dice: &mut Dice<'_>,
    what: usize,
    body: BodyId,
) -> Result<(), Error> {
    let character = dice.pick(world.characters().map(|character| character.id()), body);
    let vehicle = dice.pick(world.vehicles().map(|vehicle| vehicle.id()), body);
    match what {
        0 => world.add_character(&dice.character()).map(drop),
        1 | 2 => world.set_character_input(character, dice.wish()),
        3 => world.set_character_velocity(character, dice.vector(6.0)),
        4 => {
            let movement = Movement::default()
                .with_mass(100.0 * dice.number().abs())
                .with_step_height(dice.number().abs())
                .with_max_slope(dice.number() + 0.5)
                .with_push_force(2_000.0 * dice.number().abs());
            world.set_character_movement(character, movement)
        }
        5 => world.set_vehicle(body, &dice.vehicle()),
        6 if dice.one_in(4) => world.remove_vehicle(vehicle),
        6 | 7 => world.set_vehicle_input(vehicle, dice.driving()),
        _ => {
            let template = world.template_of(&[body, dice.body(world)], Pose::IDENTITY)?;
            world
                .spawn(&Template::load(&template.save()?)?, dice.pose())
                .map(drop)
        }
    }
}

/// What a host would know from the events alone.
#[derive(Default)]
struct Ledger {
    touching: BTreeSet<[ColliderId; 2]>,
    asleep: BTreeSet<BodyId>,
    /// Begins, enters, sleeps and breaks.
    counts: [usize; 4],
}

impl Ledger {
    fn read(&mut self, world: &World) {
        let events = world.events();
        let sensed = |event: &sinew_physics::SensorEvent| [event.sensor, event.visitor];
        for parties in events
            .ended()
            .iter()
            .copied()
            .chain(events.left().iter().map(sensed))
        {
            assert!(
                self.touching.remove(&parties.map(|party| party.collider)),
                "{parties:?} never began"
            );
        }
        for parties in events
            .begun()
            .iter()
            .map(|event| event.parties)
            .chain(events.entered().iter().map(sensed))
        {
            assert!(
                self.touching.insert(parties.map(|party| party.collider)),
                "{parties:?} began twice"
            );
        }
        assert!(
            self.touching
                .iter()
                .flatten()
                .all(|&id| world.collider(id).is_ok()),
            "a removal was not reported"
        );
        self.asleep.extend(events.slept());
        self.asleep.retain(|id| !events.woke().contains(id));
        for body in world
            .bodies()
            .filter(|body| body.kind() == BodyKind::Dynamic && body.is_asleep())
        {
            assert!(self.asleep.contains(&body.id()), "a sleep was not reported");
        }
        let counts = [
            events.begun().len(),
            events.entered().len(),
            events.slept().len(),
            events.broken().len(),
        ];
        self.counts = [0, 1, 2, 3].map(|index| self.counts[index] + counts[index]);
    }
}

/// Makes one call, and gives all that the host could see of it.
fn observe(world: &mut World, bytes: &[u8], mut after_step: impl FnMut(&World)) -> String {
    let (mut dice, before, tick) = (Dice(bytes.iter()), world.hash(), world.tick());
    let result = call(world, &mut dice);
    assert!(
        result.is_ok() || world.hash() == before,
        "{result:?} changed the world"
    );
    let mut seen = format!("{result:?}");
    if world.tick() != tick {
        for _ in 0..[0, 0, 2, 12][dice.below(4)] {
            after_step(world);
            world.step(1.0 / 60.0).unwrap();
        }
        after_step(world);
        seen = format!("{:?}", world.events());
    }
    world.validate().unwrap();
    format!("{seen} {}", world.hash())
}

/// Plays the calls straight through, and then their second half again from a snapshot and from a
/// file. Gives how many begins, enters, sleeps and breaks there were.
pub fn play(bytes: &[u8]) -> [usize; 4] {
    let calls: Vec<_> = bytes.chunks(CALL).collect();
    let (early, late) = calls.split_at(calls.len() / 2);
    let (mut world, mut ledger) = (World::new(), Ledger::default());
    world
        .add_body(&BodyDef::fixed().with_collider(Shape::plane()))
        .unwrap();
    for bytes in early {
        observe(&mut world, bytes, |world| ledger.read(world));
    }
    let (snapshot, mut loaded) = (
        world.snapshot(),
        World::load(&world.save().unwrap()).unwrap(),
    );
    assert_eq!(loaded.hash(), world.hash());
    let straight: Vec<_> = late
        .iter()
        .map(|bytes| observe(&mut world, bytes, |world| ledger.read(world)))
        .collect();
    world.restore(&snapshot);
    for (bytes, straight) in late.iter().zip(straight) {
        assert_eq!(
            observe(&mut world, bytes, |_| {}),
            straight,
            "from a snapshot"
        );
        assert_eq!(observe(&mut loaded, bytes, |_| {}), straight, "from a file");
    }
    ledger.counts
}
