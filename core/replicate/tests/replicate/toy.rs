//! A small game with one of everything, and a network that hands messages over as a test says.

use std::collections::VecDeque;
use std::time::Duration;

use sinew_math::{DVec3, Rotation};
use sinew_replicate::link::{Channel, Event, Message, SendError};
use sinew_replicate::{Client, ClientConfig, Downlink, Field, Fields, NetId, Registry, Replicated};
use sinew_replicate::{STATE_CHANNEL, Server, ServerConfig, Simulation, StateReader, StateWriter};
use sinew_replicate::{Step, Surroundings, Text, Uplink};

macro_rules! replicated {
    ($($type:ident { $($name:ident: $value:ty = $field:expr),* })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct $type { $(pub $name: $value),* }

        impl Replicated for $type {
            const NAME: &'static str = stringify!($type);

            #[allow(unused_variables, reason = "a marker has no field")]
            fn fields(&mut self, fields: &mut impl Fields) {
                $(fields.add(stringify!($name), &mut self.$name, $field);)*
            }
        }
    )*};
}

replicated! {
    Place {
        at: DVec3 = Field::real(0.002, 1e6).finer_when_predicted(3).locates().with_jump(50.0),
        turn: Rotation = Field::rotation(9).finer_when_predicted(6),
        speed: f32 = Field::real(0.01, 100.0).predicted_only()
    }
    Purse {
        coins: i32 = Field::range(-1_000, 1_000),
        secret: u32 = Field::exact().owner_only(),
        friend: Option<NetId> = Field::exact()
    }
    Lit {}
    Push { speed: f32 = Field::real(0.01, 100.0) }
    Nudge { by: f64 = Field::real(0.001, 1e6) }
    Pay { coins: i32 = Field::exact(), friend: Option<NetId> = Field::exact() }
    Fire {}
    Toggle {}
    Give { to: u8 = Field::exact() }
    Kill {}
    Clang {}
    Chat { text: Text<40> = Field::exact(), about: Option<NetId> = Field::exact() }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thing {
    pub place: Place,
    pub purse: Purse,
    pub is_lit: bool,
}

/// A level is how many things it has, in two bytes, and how many each player gets. Things stand 10 m
/// apart along Z, go along X, and turn as they go. Firing takes a coin, and clangs.
#[derive(Debug, Default)]
pub struct Toy {
    pub things: Vec<(NetId, Thing)>,
    level: [u8; 3],
    /// Restores and writes.
    pub edits: u32,
    /// From this tick on it pays one coin too many.
    pub cheats_from: Option<u64>,
    /// Whether a thing's friend is its leader.
    pub follows: bool,
    /// The ids in the saved state, and what adopting them has answered, in every tick.
    saved: Vec<NetId>,
    pub adopted: Vec<(u64, bool)>,
}

impl Toy {
    pub fn thing(&self, id: NetId) -> Option<&Thing> {
        let place = self.things.binary_search_by_key(&id, |it| it.0).ok()?;
        Some(&self.things[place].1)
    }

    pub fn edit(&mut self, id: NetId) -> &mut Thing {
        let found = self.things.binary_search_by_key(&id, |it| it.0);
        let place = found.unwrap_or_else(|place| {
            self.things.insert(place, (id, Thing::default()));
            place
        });
        &mut self.things[place].1
    }
}

impl Simulation for Toy {
    type Snapshot = Vec<(NetId, Thing)>;

    fn register(registry: &mut Registry) {
        registry
            .component::<Place>()
            .component::<Purse>()
            .component::<Lit>();
        registry
            .input::<Push>()
            .action::<Nudge>()
            .action::<Pay>()
            .action::<Fire>();
        registry
            .action::<Toggle>()
            .action::<Give>()
            .action::<Kill>();
        registry.effect::<Clang>().message::<Chat>();
    }

    fn load(&mut self, level: &[u8]) -> bool {
        level
            .try_into()
            .map(|level| (self.level, self.things) = (level, Vec::new()))
            .is_ok()
    }

    /// A state is an index and a generation for each thing, after any padding of zeros.
    fn resume(&mut self, state: &[u8]) -> bool {
        let (numbers, _) = state.as_chunks();
        let ids = numbers.chunks_exact(2).filter(|it| it[0] != [0; 4]);
        let id = |it: &[[u8; 4]]| NetId::new(u32::from_le_bytes(it[0]), u32::from_le_bytes(it[1]));
        self.saved = ids.map(id).collect();
        state.len().is_multiple_of(8)
    }

    fn leader(&self, id: NetId) -> Option<NetId> {
        self.thing(id)?.purse.friend.filter(|_| self.follows)
    }

    fn step(&mut self, step: &mut Step<'_>) {
        for place in 0..self.saved.len() {
            let (id, owner) = (self.saved[place], (place == 0).then_some(1));
            let is_adopted = step.adopt(id, owner);
            self.adopted.push((step.tick(), is_adopted));
            if is_adopted {
                self.edit(id).purse.coins = 9;
            }
        }
        let [low, high, each] = self.level;
        let count = u16::from_le_bytes([low, high]) * u16::from(step.is_first());
        let own = step
            .joined()
            .flat_map(|client| (0..each).map(move |_| (Some(client), 0)));
        for (owner, place) in (0..count).map(|place| (None, place)).chain(own) {
            if let Some(id) = step.spawn(owner) {
                let thing = self.edit(id);
                (thing.place.at.z, thing.purse.coins) = (10.0 * f64::from(place), 1);
                thing.purse.secret = 7;
            }
        }
        for (id, Push { speed }) in step.inputs() {
            self.edit(id).place.speed = speed;
        }
        for action in step.actions::<Nudge>() {
            self.edit(action.entity).place.at.x += action.value.by;
        }
        // Each adds a digit to where everything is.
        for Nudge { by } in step.announcements() {
            for (_, Thing { place, .. }) in &mut self.things {
                place.at.y = 10.0 * place.at.y + by;
            }
        }
        for action in step.actions::<Pay>() {
            let extra = self.cheats_from.is_some_and(|tick| step.tick() >= tick);
            let purse = &mut self.edit(action.entity).purse;
            purse.coins = action.value.coins.saturating_add(extra.into());
            purse.friend = action.value.friend;
        }
        for action in step.actions::<Fire>() {
            if self.edit(action.entity).purse.coins > 0 {
                self.edit(action.entity).purse.coins -= 1;
                step.effect(action.entity, &Clang {});
                if let Some(id) = step.spawn_from(action.entity) {
                    self.edit(id).place.speed = 20.0;
                }
            }
        }
        for action in step.actions::<Toggle>() {
            self.edit(action.entity).is_lit ^= true;
        }
        for action in step.actions::<Give>() {
            step.set_owner(action.entity, Some(action.value.to.into()));
        }
        step.actions::<Kill>()
            .for_each(|action| step.despawn(action.entity));
        for (_, Thing { place, .. }) in &mut self.things {
            place.at.x += f64::from(place.speed * step.seconds());
            place.turn = Rotation::from_axis_angle([0.6, 0.0, 0.8], (place.at.x % 1e3) as f32);
        }
    }

    fn snapshot_into(&self, snapshot: &mut Self::Snapshot) {
        snapshot.clone_from(&self.things);
    }

    fn restore(&mut self, snapshot: &Self::Snapshot) {
        self.things.clone_from(snapshot);
        self.edits += 1;
    }

    fn read(&self, id: NetId, state: &mut StateWriter<'_>) {
        let Some(thing) = self.thing(id) else { return };
        state.put(&thing.purse);
        if thing.is_lit {
            state.put(&Lit {});
        }
        state.put(&thing.place);
    }

    fn write(&mut self, id: NetId, state: &StateReader<'_>) {
        *self.edit(id) = Thing {
            place: state.get().unwrap_or_default(),
            purse: state.get().unwrap_or_default(),
            is_lit: state.get::<Lit>().is_some(),
        };
        self.edits += 1;
    }

    fn remove(&mut self, id: NetId) {
        self.things.retain(|it| it.0 != id);
    }

    fn surroundings(&mut self, surroundings: &mut Surroundings<'_>) {
        let friend = surroundings
            .get(0)
            .and_then(|id| self.thing(id)?.purse.friend);
        if let Some(friend) = friend {
            surroundings.add(friend);
        }
    }
}

/// Messages one way, and the code with which the session was ended.
#[derive(Debug, Default)]
pub struct Wire(pub VecDeque<(Channel, Vec<u8>)>, pub Option<u32>);

impl Uplink for Wire {
    fn send(&mut self, channel: Channel, message: &[u8]) -> Result<(), SendError> {
        self.0.push_back((channel, message.into()));
        Ok(())
    }

    fn disconnect(&mut self, code: u32) {
        self.1 = Some(code);
    }
}

impl Downlink for Wire {
    fn send(&mut self, _: u64, channel: Channel, message: &[u8]) -> Result<(), SendError> {
        Uplink::send(self, channel, message)
    }

    fn disconnect(&mut self, _: u64, code: u32) {
        self.1 = Some(code);
    }
}

/// A server and client 1, with no link between them.
pub struct Pair {
    pub server: Server<Toy>,
    pub client: Client<Toy>,
    pub up: Wire,
    pub down: Wire,
    pub now: Duration,
}

impl Pair {
    pub fn new(server: ServerConfig, client: ClientConfig, level: [u8; 3]) -> Self {
        Self::on(Server::new(server, Toy::default(), &level).unwrap(), client)
    }

    pub fn on(server: Server<Toy>, client: ClientConfig) -> Self {
        let mut pair = Self {
            server,
            client: Client::new(client, Toy::default()).unwrap(),
            up: Wire::default(),
            down: Wire::default(),
            now: Duration::ZERO,
        };
        pair.server.handle(1, Event::Connected);
        pair.client.handle(Event::Connected, pair.now);
        pair
    }

    pub fn tell_server(&mut self, (channel, bytes): &(Channel, Vec<u8>)) {
        let channel = *channel;
        self.server
            .handle(1, Event::Message(Message::new(channel, bytes)));
    }

    pub fn tell_client(&mut self, (channel, bytes): &(Channel, Vec<u8>)) {
        let channel = *channel;
        self.client
            .handle(Event::Message(Message::new(channel, bytes)), self.now);
    }

    /// One frame of both, which gives the state that was sent. That arrives only if it `passes`.
    pub fn step(&mut self, passes: bool) -> Vec<(Channel, Vec<u8>)> {
        self.now += Duration::from_nanos(16_666_667);
        while let Some(message) = self.up.0.pop_front() {
            self.tell_server(&message);
        }
        self.server.step(&mut self.down);
        let mut sent = Vec::from(std::mem::take(&mut self.down.0));
        for message in sent.iter().filter(|it| passes || it.0 != STATE_CHANNEL) {
            self.tell_client(message);
        }
        self.client.step(&mut self.up, self.now);
        sent.retain(|it| it.0 == STATE_CHANNEL);
        sent
    }

    pub fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| drop(self.step(true)));
    }
}
