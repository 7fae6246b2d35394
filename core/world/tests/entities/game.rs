//! The sample game on a simulated network: a world under replication.

use std::sync::LazyLock;

use sinew_replicate::{ClientConfig, ClientEvent, NetId, Server, ServerConfig};
use sinew_samples::game::{
    Bot, Caught, Controls, Curfew, Game, Level, Mark, Match, Thing, Throw, Use,
};
use sinew_samples::game::{disagreement, server_config};
use sinew_samples::multiplayer::Party;
use sinew_world::network::{Attached, Noise, Order, View};
use sinew_world::placement::PositionKind;
use sinew_world::{DVec3, Entity, Pose, Presence, World};

use crate::{assert_near, at, parent};

static VILLAGE: LazyLock<Level> = LazyLock::new(|| Level::village().unwrap());

struct Table(Party<Match>);

impl Table {
    fn of(server: Server<Match>, players: u64) -> Self {
        let mut table = Self(Party::new(server, 1).unwrap());
        table.0.set_network(80, 0, 0.0).unwrap();
        (0..players).for_each(|id| table.join(id));
        table
    }

    fn with(config: ServerConfig, players: u64) -> Self {
        Self::of(
            Server::new(config, Game::start(&VILLAGE), VILLAGE.name().as_bytes()).unwrap(),
            players,
        )
    }

    /// The guards are off duty, and all is at rest.
    fn calm(players: u64) -> Self {
        let mut table = Self::with(server_config(), players);
        table.0.server.announce(&Curfew).unwrap();
        table.run(150);
        table
    }

    fn join(&mut self, id: u64) {
        self.0
            .join_with(id, ClientConfig::default(), Game::start(&VILLAGE))
            .unwrap();
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            Match::stream(&mut self.0.server);
            self.0.step();
        }
        for game in self
            .0
            .guests
            .iter()
            .map(|it| it.client.simulation())
            .chain([self.0.server.simulation()])
        {
            assert_eq!((game.last_error(), game.world().validate()), (None, Ok(())));
        }
    }

    fn world(&self) -> &World {
        self.0.server.simulation().world()
    }

    fn player(&self, id: u64) -> Entity {
        self.0.server.owned_by(id).next().unwrap().into()
    }

    fn nearest(&self, thing: Thing, point: impl Into<DVec3>) -> Entity {
        let (point, things) = (
            point.into(),
            self.world().all::<Thing>().filter(|it| *it.1 == thing),
        );
        things
            .map(|it| it.0)
            .min_by_key(|&it| at(self.world(), it).distance(point).to_bits())
            .unwrap()
    }

    fn put(&mut self, id: u64, position: impl Into<DVec3>) {
        let player = self.player(id).into();
        self.0
            .server
            .act(
                player,
                &Order::new(PositionKind::Teleport, Pose::at(position)),
            )
            .unwrap();
        self.run(60);
    }

    fn steer(&mut self, id: u64, heading: [f32; 2], ticks: u32) {
        let player = self.player(id).into();
        self.0.guests[id as usize]
            .client
            .set_input(player, &Controls::default().with_heading(heading))
            .unwrap();
        self.run(ticks);
    }

    fn act(&mut self, id: u64, action: &impl sinew_replicate::Replicated, ticks: u32) {
        let player = self.player(id).into();
        self.0.guests[id as usize]
            .client
            .act(player, action)
            .unwrap();
        self.run(ticks);
    }

    fn events(&mut self, id: usize) -> Vec<ClientEvent> {
        std::iter::from_fn(|| self.0.guests[id].client.next_event()).collect()
    }

    #[track_caller]
    fn assert_agreed(&self) {
        self.0
            .guests
            .iter()
            .for_each(|it| assert_eq!(disagreement(&self.0.server, &it.client), None));
    }
}

#[test]
fn a_walk_over_cells_and_surfaces_is_predicted_without_a_correction_and_heard_by_another() {
    let mut table = Table::calm(2);
    table.put(0, [3.0, 0.0, 9.0]);
    drop((table.events(0), table.events(1)));
    table.steer(0, [0.6, 0.8], 180);
    assert_near(at(table.world(), table.player(0)), [10.0, 0.0, 18.3], 0.4);
    assert_eq!(
        table
            .events(0)
            .iter()
            .filter(|it| matches!(it, ClientEvent::Corrected(_)))
            .count(),
        0
    );
    let surface = |event: ClientEvent| {
        if let ClientEvent::Effect(_, payload) = event {
            payload.read::<Noise>().map(|it| it.0.surface)
        } else {
            None
        }
    };
    let mut surfaces: Vec<_> = table.events(1).into_iter().filter_map(surface).collect();
    assert!(
        (7..=9).contains(&surfaces.len()),
        "three steps a second: {surfaces:?}"
    );
    surfaces.dedup();
    assert_eq!(surfaces, [0, 1]);
}

#[test]
fn a_crate_is_picked_up_at_once_on_the_client_carried_through_a_portal_and_thrown() {
    let mut table = Table::calm(2);
    let (player, load) = (
        table.player(0),
        table.nearest(Thing::Crate, [-1.0, 0.0, -7.0]),
    );
    table.put(0, [-1.9, 0.0, -7.2]);
    table.act(0, &Use, 2);
    assert_eq!(
        (
            parent(table.0.guests[0].client.simulation().world(), load),
            parent(table.world(), load)
        ),
        (Some(player), None)
    );
    table.run(30);
    assert_eq!(
        table.0.guests[1]
            .client
            .shown::<Attached>(load.into())
            .unwrap()
            .parent,
        Some(player.into())
    );

    table.put(0, [-11.0, 0.0, 6.0]);
    table.steer(0, [-1.0, 0.0], 25);
    table.steer(0, [0.0, 0.0], 90);
    let landing = at(table.world(), player);
    assert_near(landing, [100_000.0, 0.0, 0.0], 3.0);
    table.act(0, &Throw, 240);
    assert!((5.0..15.0).contains(&at(table.world(), load).distance(landing)));
    assert!((at(table.world(), load).y - 0.3).abs() < 0.02);
    table.assert_agreed();
    assert!(
        table.0.guests[1]
            .client
            .entities()
            .all(|it| it != load.into() && it != player.into())
    );
}

#[test]
fn a_door_is_opened_and_swings_shut() {
    let mut table = Table::calm(1);
    let door = table.nearest(Thing::Door, [-13.0, 0.0, -12.0]);
    let angle = |table: &Table| {
        table
            .world()
            .pose(door)
            .unwrap()
            .rotation
            .to_scaled_axis()
            .y
            .abs()
    };
    table.put(0, [-13.0, 0.0, -11.2]);
    assert!(angle(&table) < 0.01);
    table.act(0, &Use, 60);
    assert!(angle(&table) > 0.7, "{}", angle(&table));
    table.run(900);
    assert!(angle(&table) < 0.15, "{}", angle(&table));
}

#[test]
fn a_car_and_its_rider_leave_a_scope_and_return_together_and_leave_no_record_when_removed() {
    let mut table = Table::calm(2);
    let (rider, car) = (table.player(0), table.nearest(Thing::Car, [0.0; 3]));
    table.put(1, [-10.0, 0.0, 0.0]);
    table.put(
        0,
        table
            .world()
            .pose(car)
            .unwrap()
            .to_world([1.5, -0.5, 0.0].into()),
    );
    table.act(0, &Use, 30);
    assert_eq!(parent(table.world(), rider), Some(car));

    let mut view = View::default();
    let mut watch = |table: &mut Table, heading, is_seen| {
        let has_changed = (0..900).any(|_| {
            table.steer(0, heading, 1);
            view.update(&table.0.guests[1].client).unwrap();
            let seen = [car, rider].map(|it| {
                table.0.guests[1]
                    .client
                    .entities()
                    .any(|id| id == it.into())
            });
            assert_eq!(seen[0], seen[1]);
            seen[0] == is_seen && view.world().contains(car) == is_seen
        });
        assert!(has_changed && view.world().contains(rider) == is_seen);
        view.world().emitter(car).map(|it| it.tracks[0].playing)
    };
    assert_eq!(watch(&mut table, [1.0, -0.1], false), None);
    assert_eq!(watch(&mut table, [-1.0, 0.0], true), Some(true));
    watch(&mut table, [1.0, 0.0], false);

    for entity in [car, rider] {
        sinew_replicate::Simulation::remove(table.0.server.simulation_mut(), entity.into());
    }
    table.put(1, [40.0, 0.0, 0.0]);
    let client = &table.0.guests[1].client;
    view.update(client).unwrap();
    for entity in [car, rider] {
        assert!(
            client
                .entities()
                .chain(table.0.server.entities())
                .all(|it| it != NetId::from(entity))
        );
        assert!(!view.world().contains(entity) && !client.simulation().world().contains(entity));
    }
    assert_eq!(client.simulation().world().waiting_attachments().len(), 0);
}

#[test]
fn a_guard_catches_a_player_that_it_hears_and_not_one_that_stands_still() {
    for (heading, is_caught) in [(0.0, false), (1.0, true)] {
        let mut table = Table::with(server_config(), 1);
        table.run(60);
        let guard = table.nearest(Thing::Guard, [0.0, 0.0, 16.0]);
        table.put(0, at(table.world(), guard) + DVec3::Z * 4.0);
        for lap in 0..16 {
            table.steer(0, [if lap % 2 == 0 { heading } else { -heading }, 0.0], 30);
        }
        table.steer(0, [0.0; 2], 60);
        let caught = table.0.guests[0]
            .client
            .shown::<Caught>(table.player(0).into())
            .unwrap();
        assert_eq!(caught.0 > 0, is_caught);
    }
}

fn play(table: &mut Table, ticks: u32) {
    let mut bots: Vec<_> = (0..table.0.guests.len() as u64).map(Bot::new).collect();
    for _ in 0..ticks {
        table.run(1);
        table
            .0
            .guests
            .iter_mut()
            .zip(&mut bots)
            .for_each(|(guest, bot)| bot.play(&mut guest.client));
    }
}

#[test]
fn cells_joins_drops_and_forced_positions_are_recorded_and_replay_to_the_same_hash() {
    let mut table = Table::with(server_config().with_records(true).with_rewind_window(3), 3);
    table.0.set_network(120, 30, 0.1).unwrap();
    play(&mut table, 200);
    table.put(1, [100_000.0, 0.0, 0.0]);
    let gone = table.player(2);
    table.0.guests.pop().unwrap().link.disconnect(0);
    table.join(7);
    play(&mut table, 200);
    table.put(1, [60.0, 0.0, 30.0]);
    play(&mut table, 2_000);
    assert_eq!(table.world().presence(gone), Ok(Presence::Hidden));

    let (recording, mut counts) = (table.0.server.recording().unwrap(), Vec::new());
    let replayed = recording
        .replay(Game::start(&VILLAGE), |_, game| {
            counts.push(game.world().cells().count());
        })
        .unwrap();
    assert_eq!(
        (replayed.hash, replayed.simulation.world().hash()),
        (table.0.server.hash(), table.world().hash())
    );
    assert!(counts.windows(2).any(|it| it[0] < it[1]) && counts.windows(2).any(|it| it[0] > it[1]));
}

#[test]
fn a_client_cannot_order_itself_elsewhere() {
    let mut table = Table::calm(1);
    let (player, before) = (table.player(0), at(table.world(), table.player(0)));
    let _ = table.0.guests[0].client.act(
        player.into(),
        &Order::new(PositionKind::Teleport, Pose::at([30.0, 0.0, 0.0])),
    );
    table.run(60);
    assert_eq!(at(table.world(), player), before);
}

#[test]
fn a_saved_world_is_resumed_on_its_own_level_and_its_players_get_their_places_back() {
    let mut table = Table::calm(1);
    table.put(0, [100_005.0, 0.0, 5.0]);
    let (player, file) = (table.player(0), table.world().save().unwrap());
    let resume = |level: &Level| {
        Server::resume(
            server_config(),
            Game::start(level),
            level.name().as_bytes(),
            &file,
        )
    };
    let mut again = Table::of(resume(&VILLAGE).unwrap(), 0);
    again.run(5);
    assert_eq!(
        (again.world().len(), again.world().presence(player)),
        (table.world().len(), Ok(Presence::Hidden))
    );
    again.join(0);
    again.run(120);
    assert_eq!(again.player(0), player);
    assert_near(at(again.world(), player), [100_005.0, 0.0, 5.0], 0.03);
    again.assert_agreed();

    let floor = sinew_nav::Soup::new(
        [[-9.0, 0.0, -9.0], [-9.0, 0.0, 9.0], [9.0, 0.0, 9.0]],
        [[0, 1, 2]],
    )
    .unwrap();
    let plan = sinew_samples::game::Plan::new("village", floor);
    assert!(resume(&Level::new(plan, &sinew_physics::Serial).unwrap()).is_err());
}

#[test]
fn a_mark_is_known_by_a_word_of_its_name() {
    let names = [
        "PlayerSpawn.003",
        "guard_north",
        "DOOR",
        "carpet",
        "fire2",
        "crates",
    ];
    assert_eq!(
        names.map(Mark::named),
        [
            Some(Mark::Spawn),
            Some(Mark::Guard),
            Some(Mark::Door),
            None,
            Some(Mark::Fire),
            None
        ]
    );
}
