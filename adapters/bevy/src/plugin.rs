//! Puts the resources, messages, observers and systems into an app.

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_transform::TransformSystems;
use bevy_transform::components::Transform;

use crate::physics::sync::{self, Reconcile, Touched, note_insertion, note_removal};
use crate::physics::{step, transforms};
use crate::{BrokenJoint, Bump, ContactMessage, Fault, SensorMessage, SleepMessage};
use crate::{Character, CharacterControl, Collider, Joint, Physics, RigidBody};

/// Steps Sinew at the rate of `Time<Fixed>`. It needs Bevy's `TimePlugin`, and for sound its `TransformPlugin`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SinewPlugin;

/// The plugin's systems, in the order in which they run. Order yours against them, or give them conditions.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SinewSystems {
    /// In `FixedFirst`: physics learns what has changed since the last step.
    Prepare,
    /// In `FixedPostUpdate`: trees are ticked.
    Behavior,
    /// Then physics learns what they and `FixedUpdate` have changed. Write a body's components before this,
    /// or after [`Step`](Self::Step), which writes over them.
    Sync,
    /// Then agents plan and steer.
    Navigation,
    /// Then bodies move, their components are written, and messages are sent.
    Step,
    /// In `RunFixedMainLoop`, after the steps: transforms are put between the last two, until the next frame.
    Interpolate,
    /// In `PostUpdate`, after transforms are propagated: emitters and the listener go to the mixer.
    Sound,
    /// Then gizmos are drawn.
    Draw,
}

impl Plugin for SinewPlugin {
    fn build(&self, app: &mut App) {
        use SinewSystems::{Behavior, Draw, Navigation, Sound, Step, Sync};

        app.configure_sets(FixedPostUpdate, (Behavior, Sync, Navigation, Step).chain())
            .configure_sets(
                PostUpdate,
                (Sound, Draw).chain().after(TransformSystems::Propagate),
            )
            .add_message::<Fault>()
            .add_systems(Last, crate::error::log_faults);
        add_physics(app);

        #[cfg(feature = "mesh")]
        app.add_observer(note_removal::<crate::MeshCollider>)
            .add_observer(note_removal::<bevy_mesh::Mesh3d>);
        #[cfg(feature = "behavior")]
        app.init_resource::<crate::Behaviors>()
            .add_message::<crate::Signal>()
            .add_systems(
                FixedPostUpdate,
                (crate::behavior::deliver, crate::behavior::tick)
                    .chain()
                    .in_set(Behavior),
            );
        #[cfg(feature = "nav")]
        app.init_resource::<crate::Navigation>()
            .add_message::<crate::NavMessage>()
            .add_observer(note_insertion::<crate::NavAgent>)
            .add_observer(note_removal::<crate::NavAgent>)
            .add_systems(
                FixedPostUpdate,
                (crate::nav::provide, crate::nav::walk)
                    .chain()
                    .in_set(Navigation),
            );
        #[cfg(feature = "audio")]
        app.add_message::<crate::TrackEnded>().add_systems(
            PostUpdate,
            (crate::audio::play.run_if(resource_exists::<crate::Audio>)).in_set(Sound),
        );
    }
}

fn add_physics(app: &mut App) {
    use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop, FixedMainLoop};
    use SinewSystems::{Interpolate, Prepare, Step, Sync};

    let mut reconcile = Schedule::new(Reconcile);
    reconcile.set_executor(SingleThreadedExecutor::new());
    reconcile.add_systems(sync::sync);
    app.add_schedule(reconcile)
        .init_resource::<Physics>()
        .init_resource::<Touched>()
        .init_resource::<transforms::Shown>()
        .add_message::<ContactMessage>()
        .add_message::<SensorMessage>()
        .add_message::<SleepMessage>()
        .add_message::<BrokenJoint>()
        .add_message::<Bump>()
        .add_observer(note_insertion::<ChildOf>)
        .add_observer(note_insertion::<Disabled>)
        .add_observer(note_removal::<ChildOf>)
        .add_observer(note_removal::<Disabled>)
        .add_observer(note_removal::<Transform>)
        .add_observer(note_removal::<RigidBody>)
        .add_observer(note_removal::<Collider>)
        .add_observer(note_removal::<Joint>)
        .add_observer(note_removal::<Character>)
        .add_observer(note_removal::<CharacterControl>)
        .add_systems(
            FixedFirst,
            // `begin` is in no set, since it has to run when a condition has switched them all off.
            (sync::between_steps.in_set(Prepare), step::begin).chain(),
        )
        .add_systems(
            FixedPostUpdate,
            (sync::before_step.in_set(Sync), step::step.in_set(Step)),
        )
        .configure_sets(
            RunFixedMainLoop,
            Interpolate.after(FixedMainLoop).before(AfterFixedMainLoop),
        )
        .add_systems(
            RunFixedMainLoop,
            (
                // The game's systems on either side of the loop see the transforms that are shown.
                (transforms::restore.after(BeforeFixedMainLoop)).before(FixedMainLoop),
                (sync::between_steps.after(FixedMainLoop)).before(Interpolate),
                transforms::interpolate.in_set(Interpolate),
            ),
        );
}
