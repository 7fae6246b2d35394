//! What adds to the fields and pushes the air, within a shape.

use core::ops::Range;

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Pose, Vec3, clamp};
use sinew_state::{id, setters};

use super::obstacles::place;
use super::{FieldId, Smoke, State};
use crate::error::{check_pose, check_range, check_sizes, check_vector};
use crate::shape::{Placed, direction};
use crate::{Error, MAX_ACCELERATION, MAX_EXTENT, MAX_SPEED, MAX_VALUE, Shape};

id!(
    /// Names an [`Effector`].
    EffectorId,
    Effector
);

/// What an [`Effector`] does. Velocities are along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Effect {
    /// Adds to a field.
    Emitter {
        /// The field.
        field: FieldId,
        /// Units a second.
        rate: f32,
    },
    /// Draws the air toward a velocity.
    Wind {
        /// In metres a second.
        velocity: Vec3,
        /// The difference falls by a factor of e so many times a second, from 0 to 10⁶.
        grip: f32,
    },
    /// Adds a velocity once, in the next step, which then removes the effector.
    Impulse {
        /// In metres a second.
        velocity: Vec3,
    },
    /// Spins the air about the effector's own Y axis, counter-clockwise as seen from above.
    Vortex {
        /// In metres a second squared.
        acceleration: f32,
    },
    /// Pulls the air that holds a field toward the effector's position. A pull on all the air alike
    /// would only raise the pressure.
    Attractor {
        /// The field.
        field: FieldId,
        /// In metres a second squared, for each unit of the field. Below zero, it repels.
        acceleration: f32,
    },
}

/// An [`Effect`] within a shape. For one of your own, see [`Smoke::edit_velocity`] and [`Smoke::edit_field`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Effector {
    /// What it does.
    pub effect: Effect,
    /// Where its shape is.
    #[serde(default)]
    pub pose: Pose,
    /// How many metres inside the shape it reaches its full strength. Its edge is a cell wide at least.
    #[serde(default)]
    pub falloff: f32,
    /// The host's own.
    #[serde(default)]
    pub user_data: u64,
}

setters!(Effector {
    with_effect => effect: Effect,
    with_pose => pose: Pose,
    with_falloff => falloff: f32,
    with_user_data => user_data: u64,
});

impl Effector {
    /// One at `position`, with a sharp edge.
    pub fn new(effect: Effect, position: impl Into<DVec3>) -> Self {
        Self {
            effect,
            pose: Pose::at(position),
            falloff: 0.0,
            user_data: 0,
        }
    }

    pub(super) fn check(&self, state: &State) -> Result<(), Error> {
        let check_acceleration = |it: f32| check_sizes("an acceleration", &[it], MAX_ACCELERATION);
        check_pose(&self.pose)?;
        check_range("the falloff", self.falloff, 0.0, MAX_EXTENT)?;
        match self.effect {
            Effect::Emitter { field, rate } => {
                state.scalar(field)?;
                check_sizes("an emitter's rate", &[rate], MAX_VALUE)
            }
            Effect::Wind { velocity, grip } => {
                check_range("the wind's grip", grip, 0.0, 1e6)?;
                check_vector("the wind", velocity, MAX_SPEED)
            }
            Effect::Impulse { velocity } => check_vector("an impulse", velocity, MAX_SPEED),
            Effect::Vortex { acceleration } => check_acceleration(acceleration),
            Effect::Attractor {
                field,
                acceleration,
            } => state.scalar(field).and(check_acceleration(acceleration)),
        }
    }
}

/// An effector during a step.
#[derive(Debug)]
pub struct Acting {
    pub id: EffectorId,
    pub effector: Effector,
    placed: Placed,
    span: [Range<usize>; 3],
}

impl Acting {
    pub fn all(state: &State) -> impl Iterator<Item = Self> {
        let settings = &state.settings;
        state.effectors.iter().map(|(id, shape, &effector)| {
            let placed = Placed::new(shape, &effector.pose, settings.origin);
            Self {
                id: EffectorId(id),
                effector,
                span: placed.span(settings.cell_size, state.layout.cells.map(|it| it + 1)),
                placed,
            }
        })
    }

    /// Calls `change` with the index, the point, the strength and the value of each face or cell of a layer.
    #[inline]
    fn each(
        &self,
        (state, across, z): (&State, Option<usize>, usize),
        layer: &mut [f32],
        change: impl Fn(usize, Vec3, f32, f32) -> f32,
    ) {
        let (layout, cell, [xs, ys, zs]) = (&state.layout, state.settings.cell_size, &self.span);
        let (extent, edge) = (layout.extent(across), cell + self.effector.falloff);
        for y in (ys.start..ys.end.min(extent[1])).filter(|_| zs.contains(&z)) {
            for x in xs.start..xs.end.min(extent[0]) {
                let point = place([x, y, z], across) * cell;
                let depth = 0.5 * cell - self.placed.distance(point);
                if depth > 0.0 {
                    let value = &mut layer[layout.row_start(y) + x];
                    let strength = sinew_math::min(depth / edge, 1.0);
                    *value = change(layout.index([x, y, z]), point, strength, *value);
                }
            }
        }
    }

    /// Adds to a layer of a field, where there is `air`.
    pub fn emit(
        &self,
        (state, air): (&State, &[f32]),
        (to, z): (usize, usize),
        seconds: f32,
        layer: &mut [f32],
    ) {
        if let Effect::Emitter { field, rate } = self.effector.effect
            && field.0 as usize == to
        {
            self.each((state, None, z), layer, |index, _, strength, value| {
                let added = rate * seconds * strength * air[index];
                clamp(value + added, -MAX_VALUE, MAX_VALUE)
            });
        }
    }

    /// Pushes a layer of the faces across an axis.
    pub fn push(&self, state: &State, (axis, z): (usize, usize), seconds: f32, layer: &mut [f32]) {
        let (faces, center) = ((state, Some(axis), z), self.placed.center);
        let along = |way: Vec3| direction(way).map_or(0.0, |way| way[axis]);
        match self.effector.effect {
            Effect::Emitter { .. } => {}
            Effect::Wind { velocity, grip } => {
                let share = -libm::expm1f(-grip * seconds);
                self.each(faces, layer, |_, _, strength, value| {
                    value + (velocity[axis] - value) * (share * strength)
                });
            }
            Effect::Impulse { velocity } => {
                self.each(faces, layer, |_, _, strength, value| {
                    value + velocity[axis] * strength
                });
            }
            Effect::Vortex { acceleration } => {
                self.each(faces, layer, |_, point, strength, value| {
                    let way = along(self.placed.rotation.y_axis.cross(point - center));
                    value + way * acceleration * seconds * strength
                });
            }
            Effect::Attractor {
                field,
                acceleration,
            } => {
                let (values, stride) = (
                    &state.scalars[field.0 as usize].values,
                    state.layout.strides()[axis],
                );
                self.each(faces, layer, |index, point, strength, value| {
                    let held = 0.5 * (values[index] + values[index - stride]);
                    value + along(center - point) * acceleration * seconds * strength * held
                });
            }
        }
    }
}

impl Smoke {
    /// Adds an effector.
    ///
    /// # Errors
    ///
    /// If its field is unknown, a number is NaN or out of range, or there are too many.
    pub fn add_effector(&mut self, shape: &Shape, effector: Effector) -> Result<EffectorId, Error> {
        effector.check(&self.state)?;
        (self.state.effectors.add(shape, effector, "effectors")).map(EffectorId)
    }

    /// An effector.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn effector(&self, id: EffectorId) -> Result<Effector, Error> {
        self.state.effectors.get(id.0).copied()
    }

    /// Moves or changes an effector.
    ///
    /// # Errors
    ///
    /// If the id is stale, its field is unknown, or a number is NaN or out of range.
    pub fn set_effector(&mut self, id: EffectorId, effector: Effector) -> Result<(), Error> {
        effector.check(&self.state)?;
        *self.state.effectors.get_mut(id.0)? = effector;
        Ok(())
    }

    /// Removes an effector.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove_effector(&mut self, id: EffectorId) -> Result<(), Error> {
        self.state.effectors.remove(id.0).map(drop)
    }

    /// The effectors, in the order of their ids, in which they act.
    pub fn effectors(&self) -> impl Iterator<Item = (EffectorId, &Shape, &Effector)> {
        (self.state.effectors.iter()).map(|(id, shape, it)| (EffectorId(id), shape, it))
    }
}
