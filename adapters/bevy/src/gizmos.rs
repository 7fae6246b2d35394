//! Debug lines, through Bevy's gizmos.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::{AppGizmoBuilder, GizmoConfigGroup, Gizmos};
use bevy_reflect::Reflect;
use sinew_math::{Color, DVec3, Draw, Lines};

use crate::convert::from_position;
use crate::{Physics, SinewSystems};

/// Draws shapes, contacts, joints, the navmesh, agents and emitters, as of the last step. It needs Bevy's
/// `GizmoPlugin`, which is among the default ones.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SinewGizmoPlugin;

impl Plugin for SinewGizmoPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<SinewGizmos>()
            .add_systems(PostUpdate, draw.in_set(SinewSystems::Draw));
    }
}

/// What is drawn: by default, everything. It is a group in Bevy's `GizmoConfigStore`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect, GizmoConfigGroup)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct SinewGizmos {
    /// Shapes, contacts, joints and characters.
    pub physics: bool,
    /// The navmesh.
    pub navmesh: bool,
    /// The agents on it.
    pub agents: bool,
    /// Emitters.
    pub emitters: bool,
}

impl Default for SinewGizmos {
    fn default() -> Self {
        Self {
            physics: true,
            navmesh: true,
            agents: true,
            emitters: true,
        }
    }
}

struct Pen<'w, 's>(Gizmos<'w, 's, SinewGizmos>);

impl Lines for Pen<'_, '_> {
    fn line(&mut self, from: DVec3, to: DVec3, [red, green, blue]: Color) {
        let color = bevy_color::Color::srgb_u8(red, green, blue);
        self.0.line(from_position(from), from_position(to), color);
    }
}

fn draw(
    gizmos: Gizmos<SinewGizmos>,
    physics: Res<Physics>,
    #[cfg(feature = "nav")] navigation: Option<Res<crate::Navigation>>,
    #[cfg(feature = "audio")] audio: Option<Res<crate::Audio>>,
) {
    if !gizmos.config.enabled {
        return;
    }
    let (wanted, mut pen) = (*gizmos.config_ext, Pen(gizmos));
    if wanted.physics {
        physics.world().draw(&mut pen);
    }
    #[cfg(feature = "nav")]
    if let Some(navigation) = navigation.as_ref().filter(|_| wanted.navmesh) {
        navigation.mesh.draw(&mut pen);
    }
    #[cfg(feature = "nav")]
    if let Some(navigation) = navigation.filter(|_| wanted.agents) {
        navigation.crowd().draw(&mut pen);
    }
    #[cfg(feature = "audio")]
    if let Some(audio) = audio.filter(|_| wanted.emitters) {
        audio.emitters().draw(&mut pen);
    }
}
