//! The order of a tick.

use sinew_physics::{Hooks, Jobs, Party, Serial};
use sinew_physics::{MAX_STEP, MIN_STEP};
use sinew_state::RangeError;

use super::{Entity, Error, Parts, World};

/// A part of a step. They come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// Bodies begin or cease to wait for the cells that have gone or come.
    Cells,
    /// Each tree is ticked, by its entity's id.
    Behavior,
    /// Agents plan, and steer their characters.
    Navigation,
    /// Smoke and matter flow round their obstacles, and matter pushes back.
    Fluid,
    /// Bodies move.
    Physics,
    /// Entities follow their bodies, and children their parents. Placers land, ease and report.
    Poses,
    /// Contacts become touches.
    Sound,
    /// Events reach trees, emitters' rules and the host.
    Events,
    /// The step is over.
    End,
}

pub(crate) struct NoHooks;

impl Hooks for NoHooks {}

impl World {
    /// Steps by `seconds`, on the calling thread.
    ///
    /// # Errors
    ///
    /// If that is out of range, or it is called from inside a behavior tree.
    pub fn step(&mut self, seconds: f32) -> Result<(), Error> {
        self.step_with(seconds, &Serial)
    }

    /// As [`step`](Self::step), with the host's threads, and to the same bits.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn step_with(&mut self, seconds: f32, jobs: &dyn Jobs) -> Result<(), Error> {
        self.step_with_hooks(seconds, jobs, &NoHooks, &mut |_| {})
    }

    /// As [`step_with`](Self::step_with). It gives physics some hooks, and tells `begin` of each stage.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    pub fn step_with_hooks(
        &mut self,
        seconds: f32,
        jobs: &dyn Jobs,
        hooks: &dyn Hooks,
        begin: &mut dyn FnMut(Stage),
    ) -> Result<(), Error> {
        self.check_step(seconds)?;
        self.news.events.clear();
        self.news.touches.clear();

        begin(Stage::Cells);
        self.review_ground();
        begin(Stage::Behavior);
        self.think(seconds);
        begin(Stage::Navigation);
        self.walk(seconds)?;
        begin(Stage::Fluid);
        self.flow(seconds, jobs)?;
        begin(Stage::Physics);
        self.physics.step_with_hooks(seconds, jobs, hooks)?;
        begin(Stage::Poses);
        self.take_physics_events();
        self.follow_bodies();
        self.tick_placers(seconds);
        begin(Stage::Sound);
        self.find_touches(seconds);
        begin(Stage::Events);
        self.deliver();

        self.state.ledger.tick += 1;
        self.state.ledger.seconds += f64::from(seconds);
        self.state.ledger.stride = seconds;
        self.publish();
        begin(Stage::End);
        Ok(())
    }

    fn check_step(&self, seconds: f32) -> Result<(), Error> {
        self.agents().ok_or(Error::Busy)?;
        let longest = [
            self.smoke().map(sinew_fluid::Smoke::longest_step),
            self.matter().map(sinew_fluid::Matter::longest_step),
        ];
        let longest = longest
            .into_iter()
            .flatten()
            .fold(MAX_STEP, sinew_math::min);
        Ok(RangeError::check(
            "the step's length",
            seconds,
            MIN_STEP,
            longest,
        )?)
    }

    fn take_physics_events(&mut self) {
        let entity = |world: &Self, party: Party| {
            world
                .mounted(party.collider, party.user_data)
                .or_else(|| world.entity_of_body(party.body()))
        };
        for (name, list) in [
            ("left", sinew_physics::Events::left as fn(&_) -> &[_]),
            ("entered", sinew_physics::Events::entered),
        ] {
            for place in 0..list(self.physics.events()).len() {
                let event = list(self.physics.events())[place];
                if let Some(sensor) = entity(self, event.sensor) {
                    self.tell(entity(self, event.visitor), sensor, name);
                }
            }
        }
        self.visit(
            |world, list| {
                list.extend(
                    world
                        .physics
                        .events()
                        .broken()
                        .iter()
                        .map(|it| Entity::of(it.joint)),
                );
            },
            |world, joint| {
                world.untie(joint);
                world.tell(None, joint, "broke");
            },
        );
    }

    fn follow_bodies(&mut self) {
        self.visit(
            |world, list| {
                list.extend(
                    world
                        .physics
                        .events()
                        .moved()
                        .iter()
                        .filter_map(|&it| world.entity_of_body(it)),
                );
            },
            |world, entity| {
                let Some(&body) = world
                    .body(entity)
                    .and_then(|it| world.physics.body(it).ok())
                else {
                    return;
                };
                let fenced = world.fence(entity, body.id(), body.pose());
                let pose = world.note(entity, fenced).unwrap_or(body.pose());
                world.glide(entity, pose);
            },
        );
    }

    fn find_touches(&mut self, seconds: f32) {
        if self.runs(Parts::SOUND) {
            let mut touches = core::mem::take(&mut self.news.touches);
            crate::sound::touches(&self.physics, seconds, |body, touch| {
                touches.push((self.entity_of_body(body), touch));
            });
            self.news.touches = touches;
        }
    }
}
