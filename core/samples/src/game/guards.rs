//! Guards patrol round their posts, and chase the players that they hear.

use serde::{Deserialize, Serialize};
use sinew_behavior::nodes::{Transition, action, delay, force_success, forever, sequence};
use sinew_behavior::nodes::{state, state_graph, timeout, wait_for_event};
use sinew_behavior::{Call, Status};
use sinew_math::{DVec3, Vec3};
use sinew_nav::Areas;
use sinew_world::{Catalog, Component, Entity, Error, Presence, World};

use super::messages::Caught;
use super::things::Thing;

/// Metres within which the loudest sound is heard in the open, and the share of that through a wall.
const EARSHOT: f64 = 18.0;
const MUFFLING: f64 = 0.3;
/// Ticks for which a player who makes no sound is still chased.
const MEMORY: u64 = 180;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Guard {
    pub post: DVec3,
    /// Whom it last heard, and in which tick.
    pub quarry: Option<(Entity, u64)>,
}

impl Component for Guard {
    const NAME: &'static str = "guard";
}

pub fn teach(catalog: &mut Catalog) -> Result<(), Error> {
    catalog.leaves().action("wander", |world, call| {
        wander(world, call).unwrap_or(Status::Failure)
    });
    catalog.leaves().action("chase", |world, call| {
        chase(world, call).unwrap_or(Status::Failure)
    });
    let leg = force_success(sequence([
        action("wander"),
        timeout(15.0, wait_for_event("arrived")),
    ]));
    catalog.add_tree(
        "guard",
        state_graph([
            state("patrol")
                .with_body(forever(sequence([leg, delay(1.5)])))
                .with_transition(Transition::to("chase").on_event("noise")),
            state("chase")
                .with_body(action("chase"))
                .with_transition(Transition::to("gloat").on_success())
                .with_transition(Transition::to("patrol").on_failure()),
            state("gloat")
                .with_body(delay(5.0))
                .with_transition(Transition::to("patrol").on_success()),
        ]),
    )
}

fn wander(world: &mut World, call: &mut Call<'_>) -> Option<Status> {
    let guard = Entity::from_bits(call.entity());
    let near = world.get::<Guard>(guard)?.post + call.random().in_cube(12.0).with_y(0.0).as_dvec3();
    let goal = world.navmesh().nearest(near, 4.0, &Areas::ALL).ok()?;
    Some(world.set_goal(guard, Some(goal.position())).into())
}

fn chase(world: &mut World, call: &mut Call<'_>) -> Option<Status> {
    let guard = Entity::from_bits(call.entity());
    let (player, _) = world
        .get::<Guard>(guard)?
        .quarry
        .filter(|it| world.tick() < it.1 + MEMORY)?;
    (world.presence(player).ok()? == Presence::Simulated).then_some(())?;
    let (own, goal) = (
        world.pose(guard).ok()?.position,
        world.pose(player).ok()?.position,
    );
    if own.distance(goal) > 1.0 {
        return world
            .set_goal(guard, Some(goal))
            .ok()
            .map(|()| Status::Running);
    }
    world
        .set_velocity(
            player,
            (goal - own).as_vec3().normalize_or_zero() * 4.0 + Vec3::Y * 3.0,
        )
        .ok()?;
    let Caught(times) = world.get_mut(player)?;
    *times = times.saturating_add(1);
    Some(world.set_goal(guard, None).into())
}

/// Tells each guard of the nearest player that it heard in the last step. Acoustics may differ between
/// targets, so a ray of physics decides what is muffled.
pub fn listen(world: &mut World) -> Result<(), Error> {
    world.for_each(|world, entity, guard: Guard| {
        let ear = world.pose(entity)?.position + DVec3::Y * 1.6;
        let heard = world.touches().iter().filter_map(|&(maker, touch)| {
            let player = maker.filter(|&it| world.get(it) == Some(&Thing::Player))?;
            let way = touch.position + DVec3::Y * 0.3 - ear;
            let (distance, earshot) = (way.length(), EARSHOT * f64::from(touch.strength));
            let is_clear = || {
                matches!(
                    world.physics().query().fixed_only().cast_ray(
                        ear,
                        way.as_vec3(),
                        distance as f32
                    ),
                    Ok(None)
                )
            };
            (distance < MUFFLING * earshot || distance < earshot && is_clear())
                .then_some((distance.to_bits(), player))
        });
        let Some((_, player)) = heard.min() else {
            return Ok(());
        };
        world.insert(
            entity,
            Guard {
                quarry: Some((player, world.tick())),
                ..guard
            },
        )?;
        world.send(Some(player), entity, "noise")
    })
}
