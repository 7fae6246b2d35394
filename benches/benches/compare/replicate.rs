//! Replication: bandwidth, the server's CPU beside `bevy_replicon`, and what a replay costs a client.

use std::collections::VecDeque;
use std::time::Duration;

use sinew_math::{DVec3, Rotation};
use sinew_peer_protocol::Timed;
use sinew_peer_protocol::replicate::{Outcome, POSITION_STEP, WARM_UP, Work, pose, steps};
use sinew_replicate::link::{Channel, Event, Message, SendError};
use sinew_replicate::{Client, ClientConfig, Downlink, Field, Fields, NetId, Registry, Replicated};
use sinew_replicate::{Server, ServerConfig, Simulation, StateReader, StateWriter, Step, Uplink};
use sinew_samples::multiplayer::{Cubes, Party, TICK, Yard, herd};
use sinew_world::replication::Physical;

use crate::child::Program;
use crate::report::{Report, Unit};
use crate::rounds::{Contender, best_of};
use crate::{Options, Result};

/// Those of IPv4 and UDP.
const HEADER_BYTES: u64 = 28;

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    if options.wants("sinew") {
        cubes(report)?;
        frames(report)?;
    }
    if options.wants("bevy_replicon") {
        serving(options, report)?;
    }
    Ok(())
}

/// A minute of the cubes, at 100 ms, with a budget that puts nothing off.
fn cubes(report: &mut Report) -> Result<()> {
    let config = ServerConfig::default().with_budget(2_000_000);
    let mut party = Party::new(Server::new(config, Physical::<Cubes>::default(), b"")?, 0)?;
    party.set_network(100, 0, 0.0)?;
    party.join(1, ClientConfig::default())?;
    party.run(120);
    let count = |party: &Party<_>| {
        (
            party.switch.stats()[1],
            party.server.stats(1).unwrap_or_default(),
        )
    };
    let (before, mut awake) = (count(&party), 0);
    for _ in 0..3_600 {
        party.step();
        awake += party
            .server
            .simulation()
            .physics
            .world()
            .counts()
            .awake_bodies;
    }
    let after = count(&party);
    let bytes =
        after.0.bytes - before.0.bytes + HEADER_BYTES * (after.0.datagrams - before.0.datagrams);
    let (awake, deferred) = (awake / 3_600, after.1.deferred - before.1.deferred);
    let work = format!("901 cubes, {awake} awake, {deferred} updates put off");
    report.add(
        &work,
        "the bar",
        Unit::Less("kbit/s"),
        bytes as f64 * 8.0 / 60e3,
        256.0,
    );
    Ok(())
}

/// The mean of one client's frames that have a replay, beside the server's world stepped alone.
fn frames(report: &mut Report) -> Result<()> {
    let server = Server::new(
        ServerConfig::default(),
        Physical::<Yard>::default(),
        b"fair",
    )?;
    let mut party = Party::new(server, 0)?;
    party.set_network(150, 0, 0.0)?;
    (1..=16).try_for_each(|id| party.join(id, ClientConfig::default()))?;
    party.run(200);
    let (mut world, mut seconds, mut count) = (sinew_physics::World::new(), [0.0; 2], 0);
    party.guests[0].is_frozen = true;
    for _ in 0..900 {
        party
            .guests
            .iter_mut()
            .for_each(|guest| herd(&mut guest.client));
        party.step();
        let guest = &mut party.guests[0];
        let before = guest.client.stats().corrections;
        let frame = Timed::run(|| guest.client.update(&mut guest.link, party.now)).seconds;
        if guest.client.stats().corrections > before {
            world.restore(&party.server.simulation().physics.world().snapshot());
            let step = Timed::run(|| world.step(1.0 / 60.0));
            step.outcome?;
            (seconds, count) = ([seconds[0] + frame, seconds[1] + step.seconds], count + 1);
        }
    }
    let [frame, step] = seconds.map(|sum| 1e3 * sum / f64::from(count));
    let work = format!("a frame with a replay, mean of {count}");
    report.add(
        &work,
        "three steps of the scene",
        Unit::Less("ms"),
        frame,
        3.0 * step,
    );
    Ok(())
}

fn serving(options: &Options, report: &mut Report) -> Result<()> {
    let peer = Program::build_in("peers/replicon", "sinew-peer-replicon", &[])?;
    let mut contenders: Vec<Box<dyn Contender<Work, Outcome>>> = vec![
        Box::new(peer.start("bevy_replicon", &[])?),
        Box::new(Ours { delays: 1 }),
        Box::new(Ours { delays: 12 }),
    ];
    let work = Work {
        clients: 100,
        entities: 1_000,
        ticks: 60,
    };
    let replies = best_of(options.rounds, &mut contenders, &work)?;
    let names = [
        "100 clients, 1,000 entities",
        "the same, with 12 round trips",
    ];
    for (name, ours) in names.into_iter().zip(&replies[1..]) {
        if ours.outcome.checksum != replies[0].outcome.checksum {
            return Err("bevy_replicon's clients ended with other positions than Sinew's".into());
        }
        let [a, b] = [ours, &replies[0]].map(|it| 1e3 * it.seconds / f64::from(work.ticks));
        report.add(name, "bevy_replicon", Unit::Less("ms/tick"), a, b);
        let updates = f64::from(work.ticks * work.clients * work.entities);
        let [a, b] = [ours, &replies[0]].map(|it| it.outcome.bytes as f64 / updates);
        report.add(name, "bevy_replicon", Unit::Less("bytes/update"), a, b);
    }
    Ok(())
}

#[derive(Clone, Default)]
struct Placed(DVec3, Rotation);

impl Replicated for Placed {
    const NAME: &'static str = "placed";

    fn fields(&mut self, fields: &mut impl Fields) {
        fields.add("position", &mut self.0, Field::real(POSITION_STEP, 1e6));
        fields.add("rotation", &mut self.1, Field::rotation(9));
    }
}

/// Entities that are moved from outside, off the clock.
#[derive(Default)]
struct Puppets {
    first: Option<NetId>,
    places: Vec<Placed>,
}

impl Simulation for Puppets {
    type Snapshot = ();

    fn register(registry: &mut Registry) {
        registry.component::<Placed>();
    }

    fn load(&mut self, _: &[u8]) -> bool {
        true
    }

    fn step(&mut self, step: &mut Step<'_>) {
        for _ in 0..self.places.len() * usize::from(step.is_first()) {
            self.first = self.first.or(step.spawn(None));
        }
    }

    fn read(&self, entity: NetId, state: &mut StateWriter<'_>) {
        state.put(&self.places[(entity.index() - self.first.map_or(0, NetId::index)) as usize]);
    }

    fn snapshot_into(&self, (): &mut ()) {}
    fn restore(&mut self, (): &()) {}
    fn write(&mut self, _: NetId, _: &StateReader<'_>) {}
    fn remove(&mut self, _: NetId) {}
}

/// Messages, each with its client.
#[derive(Default)]
struct Mail(Vec<(u64, Channel, Vec<u8>)>);

impl Downlink for Mail {
    fn send(
        &mut self,
        to: u64,
        channel: Channel,
        bytes: &[u8],
    ) -> std::result::Result<(), SendError> {
        self.0.push((to, channel, bytes.into()));
        Ok(())
    }

    fn disconnect(&mut self, _: u64, _: u32) {}
}

impl Uplink for Mail {
    fn send(&mut self, channel: Channel, bytes: &[u8]) -> std::result::Result<(), SendError> {
        Downlink::send(self, 0, channel, bytes)
    }

    fn disconnect(&mut self, _: u32) {}
}

/// The clients' reports take from 1 to `delays` ticks. As for the peer, there is no transport.
struct Ours {
    delays: usize,
}

impl Contender<Work, Outcome> for Ours {
    fn name(&self) -> &'static str {
        "Sinew"
    }

    fn ask(&mut self, work: &Work) -> Result<Timed<Outcome>> {
        let config = ServerConfig::default().with_budget(2_000_000);
        let (mut server, mut clients) = (Server::new(config, Puppets::default(), b"")?, Vec::new());
        for id in 0..work.clients as usize {
            let mut client = Client::new(ClientConfig::default(), Puppets::default())?;
            client.handle(Event::Connected, Duration::ZERO);
            server.handle(id as u64, Event::Connected);
            let way: VecDeque<_> = (0..=id % self.delays).map(|_| Mail::default()).collect();
            clients.push((client, way));
        }
        // Joining through a delay takes longer, and is over before the peer's first tick.
        let (mut seconds, mut bytes, early) = (0.0, 0, 4 * self.delays as u32);
        for frame in 0..early + WARM_UP + work.ticks {
            let places = (0..work.entities).map(|entity| pose(entity, frame.saturating_sub(early)));
            server.simulation_mut().places =
                places.map(|it| Placed(it.0.into(), it.1.into())).collect();
            let reports: Vec<_> = clients
                .iter_mut()
                .filter_map(|it| it.1.pop_front())
                .collect();
            let mut down = Mail(Vec::with_capacity(32 * clients.len()));
            let timed = Timed::run(|| {
                for (id, mail) in (0..).zip(&reports) {
                    for &(_, channel, ref bytes) in &mail.0 {
                        server.handle(id, Event::Message(Message::new(channel, bytes)));
                    }
                }
                server.step(&mut down);
            });
            if frame >= early + WARM_UP {
                seconds += timed.seconds;
                bytes += down.0.iter().map(|it| it.2.len() as u64).sum::<u64>();
            }
            for &(id, channel, ref bytes) in &down.0 {
                let event = Event::Message(Message::new(channel, bytes));
                clients[id as usize].0.handle(event, TICK * frame);
            }
            for (client, way) in &mut clients {
                client.step(way.push_back_mut(Mail::default()), TICK * frame);
            }
        }
        let places = clients
            .iter()
            .flat_map(|(it, _)| it.entities().filter_map(|id| it.latest(id)));
        let checksum = places
            .flat_map(|it: Placed| it.0.to_array())
            .map(steps)
            .sum();
        let outcome = Outcome { bytes, checksum };
        Ok(Timed { seconds, outcome })
    }
}
