//! The app that every test drives.

use std::time::Duration;

pub use bevy_app::prelude::*;
use bevy_asset::{AssetApp, AssetPlugin};
use bevy_ecs::component::Mutable;
pub use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::message::MessageCursor;
pub use bevy_ecs::prelude::*;
pub use bevy_math::{Quat, Vec3};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
pub use bevy_transform::prelude::*;
pub use sinew_bevy::prelude::*;
pub use sinew_bevy::{Error, Hit};

/// Bevy's default, which is exact in binary.
pub const STEP: f32 = 1.0 / 64.0;

pub struct Game(pub App);

#[derive(Resource)]
struct Heard<M: Message>(Vec<M>, MessageCursor<M>);

impl Game {
    /// An empty game, in which a frame is one step.
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(set_up: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        let task_pool_options = TaskPoolOptions::with_num_threads(4);
        app.add_plugins((
            TaskPoolPlugin { task_pool_options },
            TimePlugin,
            TransformPlugin,
        ))
        .add_plugins((AssetPlugin::default(), SinewPlugin::default()))
        .init_asset::<bevy_mesh::Mesh>();
        set_up(&mut app);
        let mut game = Self(app);
        game.listen::<Fault>();
        // The first frame has no length.
        game.frame(0.0);
        game
    }

    /// A game with a floor at height zero.
    pub fn on_floor() -> (Self, Entity) {
        let mut game = Self::new();
        let floor = game.spawn(Collider::new(Shape::plane()));
        (game, floor)
    }

    pub fn weightless() -> Self {
        let mut game = Self::new();
        game.physics_mut().set_gravity(Vec3::ZERO).unwrap();
        game
    }

    /// One frame, which is so many steps long.
    pub fn frame(&mut self, steps: f32) {
        let length = Duration::from_secs_f64(f64::from(steps * STEP));
        self.0
            .insert_resource(TimeUpdateStrategy::ManualDuration(length));
        self.0.update();
    }

    /// A frame for each step. Transforms are then shown one step behind.
    pub fn run(&mut self, steps: u32) {
        (0..steps).for_each(|_| self.frame(1.0));
    }

    pub fn set_timestep(&mut self, seconds: f64) {
        self.world()
            .resource_mut::<Time<Fixed>>()
            .set_timestep_seconds(seconds);
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world().entity_mut(entity)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> &mut C {
        self.world().get_mut::<C>(entity).unwrap().into_inner()
    }

    pub fn physics(&self) -> &Physics {
        self.0.world().resource()
    }

    pub fn physics_mut(&mut self) -> &mut Physics {
        self.world().resource_mut::<Physics>().into_inner()
    }

    pub fn body(&self, entity: Entity) -> &sinew_physics::Body {
        let physics = self.physics();
        physics
            .world()
            .body(physics.body_id(entity).unwrap())
            .unwrap()
    }

    /// Where physics has an entity's body.
    pub fn position(&self, entity: Entity) -> Vec3 {
        self.body(entity).position().as_vec3().to_array().into()
    }

    /// Where a renderer would draw an entity.
    pub fn shown(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    /// What a ray from high above meets.
    pub fn below(&self, x: f32, z: f32) -> Option<Hit> {
        self.physics()
            .cast_ray(Vec3::new(x, 100.0, z), Vec3::NEG_Y, 200.0)
            .unwrap()
    }

    /// Bodies, colliders and joints.
    pub fn counts(&self) -> [usize; 3] {
        let counts = self.physics().world().counts();
        [counts.bodies, counts.colliders, counts.joints]
    }

    /// Keeps the messages of a type, for [`heard`](Self::heard).
    pub fn listen<M: Message + Clone>(&mut self) {
        let keep = |heard: ResMut<Heard<M>>, messages: Res<Messages<M>>| {
            let Heard(kept, cursor) = heard.into_inner();
            kept.extend(cursor.read(&messages).cloned());
        };
        self.0
            .insert_resource(Heard::<M>(Vec::new(), MessageCursor::default()))
            .add_systems(Last, keep);
    }

    pub fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world().resource_mut::<Heard<M>>().0)
    }

    /// The entities and components of the faults since the last call, with no repeats in a row.
    pub fn faults(&mut self) -> Vec<(Option<Entity>, &'static str)> {
        let faults = self.heard::<Fault>().into_iter();
        let mut faults: Vec<_> = faults.map(|it| (it.entity, it.component)).collect();
        faults.dedup();
        faults
    }
}

/// Every test ends with a sound world, and with no fault that it has not looked at.
impl Drop for Game {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.physics().world().validate().unwrap();
            assert_eq!(self.heard::<Fault>(), []);
        }
    }
}

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

/// A cube of 1 m.
pub fn cube() -> Collider {
    Collider::new(Shape::cuboid([0.5; 3]))
}

/// A ball 1 m wide.
pub fn ball() -> Collider {
    Collider::new(Shape::sphere(0.5))
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: [f32; 3], tolerance: f32) {
    let is_near = actual.abs_diff_eq(expected.into(), tolerance);
    assert!(
        is_near,
        "{actual} is not within {tolerance} of {expected:?}"
    );
}
