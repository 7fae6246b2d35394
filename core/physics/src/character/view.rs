//! Characters as the host reads them.

use core::fmt;

use sinew_math::{Color, DVec3, Draw, Lines, Pose, Vec3};

use super::{Character, CharacterInput, Movement};
use crate::control::placed;
use crate::state::State;
use crate::{BodyId, ColliderId, Material};

const VELOCITY: Color = [250, 240, 90];
const NORMAL: Color = [90, 230, 230];

/// What a character or a wheel is on.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Ground {
    /// The collider, which the host may have removed since the last step.
    pub collider: ColliderId,
    /// For a mesh or a heightfield, the triangle's index.
    pub triangle: Option<u32>,
    /// Its material there.
    pub material: Material,
    /// Where they touch.
    pub position: DVec3,
    /// The unit vector out of it.
    pub normal: Vec3,
    /// How fast its surface moves there, a conveyor's sliding included.
    pub velocity: Vec3,
}

/// A character in a world, to read. Change it through the [`World`](crate::World).
#[derive(Clone, Copy)]
pub struct CharacterView<'a> {
    pub(crate) state: &'a State,
    pub(crate) character: &'a Character,
}

impl CharacterView<'_> {
    /// Its body's id, which is its own too.
    pub fn id(&self) -> BodyId {
        self.character.body
    }

    /// Where its origin is, and which way it faces.
    pub fn pose(&self) -> Pose {
        self.character.body(self.state).pose
    }

    /// Where its origin is.
    pub fn position(&self) -> DVec3 {
        self.pose().position
    }

    /// Its velocity in the world, less the rise and fall of slopes and steps. Its body's velocity
    /// has only what other bodies give it.
    pub fn velocity(&self) -> Vec3 {
        self.character.velocity + self.character.carried
    }

    /// Its velocity over its ground, or over the last that it stood on: what a walk is animated by.
    pub fn own_velocity(&self) -> Vec3 {
        self.character.velocity
    }

    /// What it stands on. A slope that is too steep is no ground.
    pub fn ground(&self) -> Option<Ground> {
        self.character.ground.map(|ground| Ground {
            collider: ground.collider,
            triangle: ground.triangle,
            material: ground.material,
            position: self.position() + ground.foothold.as_dvec3(),
            normal: ground.surface,
            velocity: self.character.carried,
        })
    }

    /// Seconds since it last stood on ground.
    pub fn air_time(&self) -> f32 {
        self.character.air_time
    }

    /// Whether it is crouched, by its wish or for lack of headroom.
    pub fn is_crouched(&self) -> bool {
        self.character.crouched
    }

    /// Whether it was left no room in the last step, as between a piston and a wall.
    pub fn is_crushed(&self) -> bool {
        self.character.crushed
    }

    /// Whether steps pass it by, until its wishes or its surroundings change.
    pub fn is_resting(&self) -> bool {
        self.character.resting
    }

    /// What it was last asked to do.
    pub fn input(&self) -> CharacterInput {
        self.character.input
    }

    /// How it moves.
    pub fn movement(&self) -> Movement {
        self.character.movement
    }
}

/// A quarter second of its velocity in yellow, and its ground's normal in cyan.
impl Draw for CharacterView<'_> {
    fn draw_at(&self, frame: &Pose, lines: &mut dyn Lines) {
        let mut arrow = |from: DVec3, along: Vec3, color| {
            lines.line(
                placed(frame, from),
                placed(frame, from + along.as_dvec3()),
                color,
            );
        };
        arrow(self.position(), 0.25 * self.velocity(), VELOCITY);
        if let Some(ground) = self.ground() {
            arrow(ground.position, 0.3 * ground.normal, NORMAL);
        }
    }
}

impl fmt::Debug for CharacterView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("CharacterView")
            .field("id", &self.id())
            .field("position", &self.position())
            .field("velocity", &self.velocity())
            .field("ground", &self.ground())
            .finish_non_exhaustive()
    }
}
