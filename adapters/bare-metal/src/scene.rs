//! A turret finds a stack of crates by a ray, and shoots it. The saved world then crosses a lossy wire.
//!
//! Nothing here knows which target it is on.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use sinew_behavior::nodes::{action, condition, delay, selector, sequence};
use sinew_behavior::{Agents, Host, Registry, Tree};
use sinew_fragment::{Assembler, FRAGMENT_BYTES, Fragment, Nack, Splitter, storage_bytes};
use sinew_physics::{BodyDef, Hit, Rotation, Shape, Vec3, World};
use sinew_state::StateHasher;

pub type Error = Box<dyn core::error::Error>;

const STEP: f32 = 1.0 / 60.0;
const MUZZLE: [f64; 3] = [-4.0, 0.9, 0.0];

/// The longest saved world that the wire carries.
const ROOM: usize = storage_bytes(8 * 1024);

/// What happened, and the hash of it.
pub struct Report {
    shots: u32,
    bodies: usize,
    bytes: usize,
    resent: u32,
    hash: u64,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{} shots, {} bodies", self.shots, self.bodies)?;
        writeln!(
            out,
            "{} bytes, {} fragments sent again",
            self.bytes, self.resent
        )?;
        write!(out, "hash {:016x}", self.hash)
    }
}

/// What the tree's nodes work on.
struct Turret {
    world: World,
    heading: f32,
    shots: u32,
}

impl Host for Turret {
    type Context<'a> = Self;
}

impl Turret {
    fn aim(&self) -> Vec3 {
        Rotation::from_axis_angle(Vec3::Y, self.heading) * Vec3::X
    }

    fn look(&self) -> Option<Hit> {
        self.world.cast_ray(MUZZLE, self.aim(), 10.0).ok()?
    }

    fn fire(&mut self) -> Result<(), sinew_physics::Error> {
        let ball = BodyDef::dynamic()
            .with_position(MUZZLE)
            .with_velocity(20.0 * self.aim());
        self.world
            .add_body(&ball.with_collider(Shape::sphere(0.15)))?;
        self.shots += 1;
        Ok(())
    }
}

/// Sweeps until it sees something, and then shoots, twice a second.
fn tree() -> Result<Tree<Turret>, Error> {
    let mut leaves = Registry::<Turret>::new();
    leaves.condition("sees", |turret, _| turret.look().is_some());
    leaves.action("fire", |turret, _| turret.fire().into());
    leaves.action("sweep", |turret, call| {
        turret.heading += call.random().range(0.01, 0.03);
        true.into()
    });
    let attack = sequence([condition("sees"), action("fire"), delay(0.5)]);
    Ok(Tree::new(selector([attack, action("sweep")]), &leaves)?)
}

pub fn run() -> Result<Report, Error> {
    let mut world = World::new();
    world.add_body(&BodyDef::fixed().with_collider(Shape::plane()))?;
    for height in [0.3, 0.9, 1.5] {
        let body = BodyDef::dynamic().with_position([0.0, height, 0.0]);
        world.add_body(&body.with_collider(Shape::cuboid([0.3; 3])))?;
    }
    let (heading, shots) = (-0.4, 0);
    let mut turret = Turret {
        world,
        heading,
        shots,
    };
    let (mut agents, mut hasher) = (Agents::new(), StateHasher::new());
    let agent = agents.add(&tree()?, 1)?;
    for _ in 0..120 {
        agents.tick(agent, &mut turret, STEP)?;
        turret.world.step(STEP)?;
        hasher.write(turret.world.hash());
        hasher.write_f32s(&[turret.look().map_or(-1.0, |hit| hit.distance)]);
    }
    hasher.write(agents.hash());

    let Turret { world, shots, .. } = turret;
    let (saved, hash) = (world.save()?, world.hash());
    drop(world);
    let (received, resent) = carry(&saved)?;
    let world = World::load(&received)?;
    if shots == 0 || resent == 0 || world.hash() != hash {
        return Err("nothing was shot, nothing was lost, or another world arrived".into());
    }
    hasher.write_bytes(&received);
    Ok(Report {
        shots,
        bodies: world.counts().bodies,
        bytes: received.len(),
        resent,
        hash: hasher.finish(),
    })
}

/// Sends a message over a wire that loses every second fragment the first time, and counts those sent again.
/// Neither end uses the heap.
fn carry(message: &[u8]) -> Result<(Vec<u8>, u32), Error> {
    let (now, keep) = (Duration::ZERO, Duration::from_secs(1));
    let (mut splitter, mut assembler) = (
        Splitter::new([[0; ROOM]], keep),
        Assembler::new([[0; ROOM]], keep),
    );
    let (mut datagram, mut resent) = ([0; Fragment::HEADER_BYTES + FRAGMENT_BYTES], 0);
    let id = splitter.push(now, message)?;
    for is_repeat in [false, true] {
        while let Some(fragment) = splitter.next_fragment() {
            let length = fragment.write(&mut datagram)?;
            resent += u32::from(is_repeat);
            if (is_repeat || fragment.index() % 2 == 0)
                && let Some(whole) =
                    assembler.insert(now, &Fragment::parse(&datagram[..length])?.0)?
            {
                return Ok((whole.to_vec(), resent));
            }
        }
        let length = assembler.write_nack(id, &mut datagram)?;
        splitter.handle_nack(&Nack::parse(&datagram[..length])?);
    }
    Err("the message never became whole".into())
}
