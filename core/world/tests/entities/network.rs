//! What a server changes in play, as its clients get it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use sinew_audio::{Emitter, Track};
use sinew_physics::{BodyDef, JointDef, Shape};
use sinew_replicate::{ClientConfig, Registry, Server, ServerConfig, Step};
use sinew_samples::multiplayer::Party;
use sinew_world::network::{self, Level, Networked, Rules, View};
use sinew_world::streaming::{CellFault, CellKey, Window};
use sinew_world::{
    Catalog, Cell, DVec3, Entity, EntityDef, Error, Pose, Presence, Template, Transform, Vec3,
    World, WorldSettings,
};

use crate::{HERE, assert_near, at, cube, person};

const LOAD: Entity = Entity::new(64, 0);
const HOOK: Entity = Entity::new(65, 0);
const PLAYER: Entity = Entity::new(66, 0);

/// The server alone runs its script.
#[derive(Clone)]
struct Scripted {
    script: fn(&mut World, u64) -> Result<(), Error>,
    is_broken: Arc<AtomicBool>,
}

impl Rules for Scripted {
    fn register(_: &mut Registry) {}

    fn load(&self, _: &[u8]) -> Option<Level> {
        let (mut catalog, is_broken) = (Catalog::new(), self.is_broken.clone());
        let bell = Emitter::at(DVec3::ZERO).with_track(Track::new("bell").with_playing(false));
        catalog
            .add_template("load", cube([51.5, 0.5, 50.0]).with_emitter(bell))
            .unwrap();
        catalog
            .add_template(
                "hook",
                EntityDef::at([51.5, 5.0, 50.0]).with_body(BodyDef::fixed()),
            )
            .unwrap();
        catalog
            .add_template("player", person([50.0, 0.0, 50.0]).with_focus(true))
            .unwrap();
        catalog
            .add_template(
                "rope",
                Template::from(
                    EntityDef::default().with_joint([0, 1], JointDef::rope([Vec3::ZERO; 2], 4.0)),
                )
                .with_part(EntityDef::default()),
            )
            .unwrap();
        let source =
            move |key| {
                Poll::Ready(match key {
                    CellKey { x: 0, z: 0 } if is_broken.load(Ordering::Relaxed) => {
                        Err(CellFault::Unreadable)
                    }
                    CellKey { x: 0, z: 0 } => Ok(Cell::default()
                        .with_collision(BodyDef::fixed().with_collider(Shape::plane()))),
                    _ => Err(CellFault::Missing),
                })
            };
        Some(
            Level::new(World::new(
                WorldSettings::default()
                    .with_catalog(catalog)
                    .with_window(Window::default()),
            ))
            .with_source(source),
        )
    }

    fn populate(&self, world: &mut World, step: &mut Step<'_>) -> Result<(), Error> {
        [("load", None), ("hook", None), ("player", Some(1))]
            .into_iter()
            .try_for_each(|(name, owner)| {
                network::spawn(world, step, name, Pose::IDENTITY, owner).map(drop)
            })
    }

    fn step(&self, world: &mut World, step: &mut Step<'_>) -> Result<(), Error> {
        if step.is_server() {
            (self.script)(world, step.tick())
        } else {
            Ok(())
        }
    }
}

type Game = Party<Networked<Scripted>>;

fn start(script: fn(&mut World, u64) -> Result<(), Error>, is_broken: bool) -> Game {
    let rules = Scripted {
        script,
        is_broken: Arc::new(is_broken.into()),
    };
    let mut game = Party::new(
        Server::new(ServerConfig::default(), Networked::new(rules.clone()), b"").unwrap(),
        0,
    )
    .unwrap();
    game.set_network(60, 0, 0.0).unwrap();
    game.join_with(1, ClientConfig::default(), Networked::new(rules))
        .unwrap();
    game
}

/// Gives the client's world.
fn run_to(game: &mut Game, tick: u64) -> &World {
    while game.server.tick() < tick {
        Networked::stream(&mut game.server);
        game.step();
    }
    let client = game.guests[0].client.simulation();
    assert_eq!(
        [client.last_error(), game.server.simulation().last_error()],
        [None; 2]
    );
    client.world()
}

fn assert_predicted(game: &mut Game, tick: u64) {
    let before = game.guests[0].client.stats().corrections;
    run_to(game, tick);
    assert_eq!(game.guests[0].client.stats().corrections, before);
}

#[test]
fn a_joint_that_is_made_in_play_is_predicted() {
    let mut game = start(
        |world, tick| match tick {
            60 => world.set_joint(
                LOAD,
                Some((
                    [HOOK, LOAD],
                    &JointDef::rope([Vec3::ZERO, Vec3::Y * 0.25], 4.0),
                )),
            ),
            _ => Ok(()),
        },
        false,
    );
    assert_near(at(run_to(&mut game, 300), LOAD), [51.5, 0.75, 50.0], 0.02);
    assert_predicted(&mut game, 400);
}

#[test]
fn a_child_on_a_socket_that_is_added_and_moved_in_play_is_predicted() {
    let mut game = start(
        |world, tick| match tick {
            60 => world
                .set_socket(PLAYER, "head", Transform::at(Vec3::Y * 2.0))
                .and(world.attach(LOAD, PLAYER, "head", HERE).map(drop)),
            120 => world.set_socket(PLAYER, "head", Transform::at(Vec3::Y * 3.0)),
            _ => Ok(()),
        },
        false,
    );
    assert_near(at(run_to(&mut game, 110), LOAD), [50.0, 2.0, 50.0], 0.02);
    assert_near(at(run_to(&mut game, 170), LOAD), [50.0, 3.0, 50.0], 0.02);
    assert_predicted(&mut game, 270);
}

#[test]
fn a_view_has_a_track_from_its_latest_start_however_late_it_looks() {
    let mut game = start(
        |world, tick| {
            if [60, 300].contains(&tick) {
                world.start_track(LOAD, "bell", 0.0)
            } else {
                Ok(())
            }
        },
        false,
    );
    let mut view = View::default();
    for (tick, seconds) in [(240, 3.0), (330, 0.5)] {
        run_to(&mut game, tick);
        view.update(&game.guests[0].client).unwrap();
        let track = view.world().emitter(LOAD).unwrap().tracks.remove(0);
        assert!(
            track.playing && (track.position - seconds).abs() < 0.15,
            "{track:?}"
        );
    }
}

#[test]
fn a_cell_that_could_not_be_read_is_asked_for_again_at_both_ends() {
    let mut game = start(|_, _| Ok(()), true);
    assert_eq!(
        run_to(&mut game, 100).presence(PLAYER),
        Ok(Presence::Waiting)
    );
    game.server
        .simulation()
        .rules()
        .is_broken
        .store(false, Ordering::Relaxed);
    assert_eq!(
        run_to(&mut game, 320).presence(PLAYER),
        Ok(Presence::Simulated)
    );
    assert_eq!(
        game.server.simulation().world().presence(PLAYER),
        Ok(Presence::Simulated)
    );
}
