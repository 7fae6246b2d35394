//! The twins of `link.c`, `game.c` and `replication.c`. Here the game's types are Rust's own.

use std::collections::BTreeMap;
use std::time::Duration;

use sinew_link::{Channel, Conditions, ConnectToken, Event, Grant, Loopback, Secrets, Switch};
use sinew_math::{DVec3, Rotation, Vec3};
use sinew_replicate::{
    Client, ClientConfig, Field, Fields, NetId, Registry, Replicated, Server, ServerConfig,
    Simulation, StateReader, StateWriter, Step, Text,
};

use crate::{Result, fold};

type Ends = (
    sinew_link::Server<Loopback>,
    sinew_link::Client<Switch>,
    [u8; ConnectToken::BYTES],
);

fn connect([entropy, seed, version]: [u8; 3], faults: Conditions, grant: &Grant) -> Result<Ends> {
    let secrets = Secrets::standalone(std::array::from_fn(|at| if at == 0 { entropy } else { 0 }));
    let config = sinew_link::ServerConfig::default().with_version(version.into());
    let mut server = sinew_link::Server::new(config, secrets, Duration::ZERO)?;
    let (switch, end) = Switch::new(seed.into());
    server.add_transport(end);
    switch.set_conditions(faults, faults)?;
    let token = server.invite(grant)?;
    let bytes = token.to_bytes();
    let config = sinew_link::ClientConfig::default().with_version(version.into());
    let client = sinew_link::Client::new(&config, token, switch, Duration::ZERO)?;
    Ok((server, client, bytes))
}

const DELAY: Duration = Duration::from_micros(31_250);

pub fn link() -> Result<u64> {
    let faults = Conditions::default()
        .with_delay(DELAY)
        .with_jitter(DELAY / 2)
        .with_loss(0.25)
        .with_duplicates(0.125);
    let grant = Grant::new(42).with_user_data(b"blue".into());
    let (mut server, mut client, token) = connect([7, 5, 3], faults, &grant)?;
    client.send(
        Channel::ORDERED,
        &(0..=255).cycle().take(3000).collect::<Vec<_>>(),
    )?;
    let mut now = 0;
    loop {
        match server.next_event() {
            Some((_, Event::Message(_))) => break,
            Some(_) => continue,
            None => now += 20_000,
        }
        server.update(Duration::from_micros(now));
        client.update(Duration::from_micros(now));
    }
    Ok(fold(
        fold(0, &token),
        &[now, client.link().stats().bytes_sent],
    ))
}

#[derive(Clone)]
struct Pawn {
    position: DVec3,
    facing: Rotation,
    ammo: u8,
    is_shot: bool,
    scores: [i16; 2],
    parent: Option<NetId>,
}

impl Default for Pawn {
    fn default() -> Self {
        Self {
            position: DVec3::ZERO,
            facing: Rotation::IDENTITY,
            ammo: 5,
            is_shot: false,
            scores: [0; 2],
            parent: None,
        }
    }
}

impl Replicated for Pawn {
    const NAME: &'static str = "pawn";

    fn fields(&mut self, fields: &mut impl Fields) {
        let place = Field::real(0.015_625, 1000.0)
            .locates()
            .finer_when_predicted(2);
        fields.add("position", &mut self.position, place.with_jump(5.0));
        fields.add("facing", &mut self.facing, Field::rotation(12));
        fields.add("ammo", &mut self.ammo, Field::range(0, 9).owner_only());
        fields.add("is_shot", &mut self.is_shot, Field::exact().constant());
        for score in &mut self.scores {
            fields.add("scores", score, Field::exact());
        }
        fields.add("parent", &mut self.parent, Field::exact());
    }
}

macro_rules! simple {
    ($type:ident $name:literal { $($field:ident: $value:ty = $how:expr),+ }) => {
        #[derive(Clone, Default)]
        struct $type { $($field: $value),+ }

        impl Replicated for $type {
            const NAME: &'static str = $name;

            fn fields(&mut self, fields: &mut impl Fields) {
                $(fields.add(stringify!($field), &mut self.$field, $how);)+
            }
        }
    };
}

simple!(Walk "walk" { velocity: Vec3 = Field::real(0.125, 8.0) });
simple!(Fire "fire" { power: f32 = Field::real(0.25, 4.0) });
simple!(Bang "bang" { power: f32 = Field::real(0.25, 4.0) });
simple!(Chat "chat" { mood: i32 = Field::exact(), text: Text<16> = Field::exact() });

#[derive(Default)]
struct Game(BTreeMap<NetId, Pawn>);

impl Simulation for Game {
    type Snapshot = BTreeMap<NetId, Pawn>;

    fn register(registry: &mut Registry) {
        registry
            .component::<Pawn>()
            .input::<Walk>()
            .action::<Fire>()
            .effect::<Bang>()
            .message::<Chat>();
    }

    fn load(&mut self, _: &[u8]) -> bool {
        self.0.clear();
        true
    }

    fn step(&mut self, step: &mut Step<'_>) {
        for client in step.joined() {
            self.0.extend(
                step.spawn(Some(client))
                    .map(|player| (player, Pawn::default())),
            );
        }
        for (entity, Walk { velocity }) in step.inputs() {
            self.0.entry(entity).or_default().position += velocity.as_dvec3() / 64.0;
        }
        for fire in step.actions::<Fire>() {
            let (pawn, power) = (self.0.entry(fire.entity).or_default(), fire.value.power);
            pawn.ammo -= 1;
            pawn.scores[1] -= 3;
            pawn.facing = Rotation::from_axis_angle(Vec3::Y, power);
            step.effect(fire.entity, &Bang { power });
            if let Some(shot) = step.spawn_from(fire.entity) {
                let shot = self.0.entry(shot).or_default();
                (shot.is_shot, shot.parent) = (true, Some(fire.entity));
            }
        }
    }

    fn snapshot_into(&self, snapshot: &mut Self::Snapshot) {
        snapshot.clone_from(&self.0);
    }

    fn restore(&mut self, snapshot: &Self::Snapshot) {
        self.0.clone_from(snapshot);
    }

    fn read(&self, entity: NetId, state: &mut StateWriter<'_>) {
        state.put(&self.0[&entity]);
    }

    fn write(&mut self, entity: NetId, state: &StateReader<'_>) {
        if state.differs::<Pawn>() || !self.0.contains_key(&entity) {
            self.0.insert(entity, state.get().unwrap_or_default());
        }
    }

    fn remove(&mut self, entity: NetId) {
        self.0.remove(&entity);
    }

    fn leader(&self, entity: NetId) -> Option<NetId> {
        self.0[&entity].parent
    }

    fn hash(&self, part: &mut dyn FnMut(&'static str, u64)) {
        part(
            "simulation",
            self.0
                .values()
                .next()
                .map_or(0, |player| player.ammo.into()),
        );
    }
}

pub fn replication() -> Result<u64> {
    let slow = Conditions::default().with_delay(DELAY);
    let (mut listener, mut uplink, _) = connect([9, 1, 0], slow, &Grant::new(1))?;
    let mut server = Server::new(
        ServerConfig::default().with_records(true),
        Game::default(),
        b"yard",
    )?;
    server.set_filter(|_, _, _| 1.0);
    let mut client = Client::new(ClientConfig::default(), Game::default())?;
    let chat = |mood, text: &str| Text::try_from(text).map(|text| Chat { mood, text });
    for frame in 0..90 {
        let me = client.owned().next();
        match (frame, me) {
            (50, Some(me)) => {
                client.set_input(
                    me,
                    &Walk {
                        velocity: Vec3::new(4.0, 0.0, 100.0),
                    },
                )?;
                client.act(me, &Fire { power: 1.5 })?;
                client.send(&mut uplink, &chat(-2, "héllo")?)?;
            }
            (70, Some(me)) => {
                server.act(me, &Fire { power: 0.5 })?;
                server.send(&mut listener, 1, &chat(7, "fifteen letters")?)?;
            }
            _ => {}
        }
        let now = Duration::from_micros(16_667 * (frame + 1));
        server.update(&mut listener, now);
        client.update(&mut uplink, now);
    }
    let recording = server.recording().ok_or("it did not record")?.save()?;
    Ok(fold(
        fold(server.hash(), &[client.stats().state_bytes]),
        &recording,
    ))
}
