//! A player that plays by itself, through a client as a person would.

use sinew_math::{DVec3, Random, Vec3};
use sinew_nav::{Areas, MeshSearch, Request};
use sinew_replicate::{Client, NetId};
use sinew_world::network::Body;

use super::{Controls, Match, Thing, Throw, Use};

/// Ticks between its looks at the way, and for which it keeps at one errand.
const GLANCE: u64 = 12;
const PATIENCE: u64 = 600;

/// Goes from one crate, door, car or portal to another, and uses each.
#[derive(Debug)]
pub struct Bot {
    random: Random,
    search: MeshSearch,
    /// What it is going to, and until which tick.
    errand: Option<(NetId, u64)>,
    next_glance: u64,
}

impl Bot {
    /// The same seed makes the same choices.
    pub fn new(seed: u64) -> Self {
        Self {
            random: Random::new(seed),
            search: MeshSearch::new(),
            errand: None,
            next_glance: 0,
        }
    }

    /// Gives a client's player its commands. Call it in each frame. It leaves the client's events alone.
    pub fn play(&mut self, client: &mut Client<Match>) {
        let Some(player) = client.owned().next() else {
            return;
        };
        if client.tick() < self.next_glance && self.next_glance <= client.tick() + GLANCE {
            return;
        }
        self.next_glance = client.tick() + GLANCE;
        let (world, Some(own)) = (client.simulation().world(), client.shown::<Body>(player)) else {
            return;
        };
        let (is_driving, is_carrying) = (
            world.bond(player.into()).is_some(),
            world.children(player.into()).next().is_some(),
        );
        let (here, goal) = (own.pose().position, self.goal(client));
        let is_there = goal.is_some_and(|(thing, goal)| {
            thing != Thing::Portal
                && (goal - here).with_y(0.0).length() < if thing == Thing::Car { 2.0 } else { 1.2 }
        });
        let heading = goal.map_or(Vec3::ZERO, |it| self.heading(client, here, it.1));
        let jump = !is_driving && self.random.below(60) == 0;

        // The client has its player, and the numbers are finite.
        let _ = client.set_input(
            player,
            &Controls {
                heading: [heading.x, heading.z],
                jump,
            },
        );
        if is_carrying && self.random.below(15) == 0 {
            let _ = client.act(player, &Throw);
        } else if if is_driving {
            self.random.below(40) == 0
        } else {
            is_there
        } {
            let _ = client.act(player, &Use);
        }
        self.errand = self.errand.filter(|_| !is_there);
    }

    /// Lets go of the controls.
    pub fn rest(client: &mut Client<Match>) {
        if let Some(player) = { client.owned().next() } {
            // The client has its player.
            let _ = client.set_input(player, &Controls::default());
        }
    }

    fn goal(&mut self, client: &Client<Match>) -> Option<(Thing, DVec3)> {
        let catalog = client.simulation().world().catalog();
        let look = |entity| {
            let body = client.shown::<Body>(entity)?;
            let thing = Thing::of(catalog, &body).filter(|it| {
                matches!(it, Thing::Crate | Thing::Door | Thing::Car | Thing::Portal)
            })?;
            Some((thing, body.pose().position))
        };
        self.errand = self
            .errand
            .filter(|&(entity, until)| client.tick() < until && look(entity).is_some());
        if self.errand.is_none() {
            // There are many crates, so each counts for less.
            let draw = |entity| {
                Some((
                    self.random.below(1_000)
                        * if look(entity)?.0 == Thing::Crate {
                            3
                        } else {
                            1
                        },
                    entity,
                ))
            };
            self.errand = client
                .entities()
                .filter_map(draw)
                .min()
                .map(|it| (it.1, client.tick() + PATIENCE));
        }
        look(self.errand?.0)
    }

    fn heading(&mut self, client: &Client<Match>, here: DVec3, goal: DVec3) -> Vec3 {
        let navmesh = client.simulation().rules().level().navmesh();
        let places = [here, goal].map(|it| navmesh.nearest(it, 2.0, &Areas::ALL).ok());
        let is_found = places[0].zip(places[1]).is_some_and(|(from, to)| {
            self.search
                .find(navmesh, &Request::corridor(from, to).with_partial(true))
                .is_ok()
        });
        let bend = self
            .search
            .route()
            .points()
            .skip(1)
            .find(|it| it.distance(here) > 0.6)
            .filter(|_| is_found);
        (bend.unwrap_or(goal) - here)
            .as_vec3()
            .with_y(0.0)
            .normalize_or_zero()
    }
}
