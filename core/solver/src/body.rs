//! Bodies as the solver takes them, keeps them during a step, and gives them back.

use bytemuck::{Pod, Zeroable};
use sinew_math::simd::{Lanes, Simd};
use sinew_math::{Rotation, Vec3};

use crate::Inertia;

/// A body at the start of a step. Vectors are along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// That of the centre of mass.
    pub velocity: Vec3,
    /// Radians a second.
    pub angular_velocity: Vec3,
    /// Gravity, and other forces over the mass.
    pub acceleration: Vec3,
    /// Zero for a static or kinematic body, which contacts do not move.
    pub inverse_mass: f32,
    /// How the body is turned.
    pub rotation: Rotation,
    /// Its inertia. For a static or kinematic body any will do.
    pub inertia: Inertia,
    /// The rate at which velocity decays, per second.
    pub linear_damping: f32,
    /// The rate at which angular velocity decays, per second.
    pub angular_damping: f32,
}

impl Body {
    /// A static body. One can stand for all of them.
    pub const STILL: Self = Self {
        velocity: Vec3::ZERO,
        angular_velocity: Vec3::ZERO,
        acceleration: Vec3::ZERO,
        inverse_mass: 0.0,
        rotation: Rotation::IDENTITY,
        inertia: Inertia::UNIT,
        linear_damping: 0.0,
        angular_damping: 0.0,
    };
}

/// What a step did to a body. Vectors are along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// The velocity at the end.
    pub velocity: Vec3,
    /// The angular velocity at the end.
    pub angular_velocity: Vec3,
    /// How far the centre of mass moved.
    pub translation: Vec3,
    /// The axis about which it turned, as long as the angle.
    pub turn: Vec3,
}

/// A linear vector in lanes 0 to 2 and an angular one in lanes 4 to 6.
#[inline(always)]
fn pack(linear: Vec3, angular: Vec3) -> Lanes {
    Lanes([
        linear.x, linear.y, linear.z, 0.0, angular.x, angular.y, angular.z, 0.0,
    ])
}

#[inline(always)]
fn unpack(lanes: &Lanes) -> (Vec3, Vec3) {
    let [x, y, z, _, i, j, k, _] = lanes.0;
    (Vec3::new(x, y, z), Vec3::new(i, j, k))
}

/// What every row reads: one cache line. The angular halves are spin (see [`Inertia`]).
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct State {
    pub velocity: Lanes,
    /// Velocity summed over the sub-steps so far, times their length.
    pub displacement: Lanes,
}

/// The rest of a body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frame {
    /// The velocity as it would be in this sub-step without contacts.
    unconstrained: Lanes,
    /// What a sub-step adds to the velocity.
    gain: Lanes,
    /// What a sub-step then multiplies it by.
    decay: Lanes,
    /// The velocity at the start of the step.
    pub initial: Lanes,
    /// [`Inertia::spin_axes`]. The first also carries the inverse mass.
    pub axes: [[f32; 4]; 3],
    angular_velocity: Vec3,
}

impl Frame {
    /// Sets up a body for a step, and applies the first sub-step's forces.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, simd: S, state: &mut State, body: &Body, substep: f32) {
        let rotated = body.rotation.to_matrix();
        let [x, y, z] = body.inertia.spin_axes(&rotated);
        let decay = |damping: f32| Vec3::splat(1.0 / (1.0 + substep * damping));
        self.gain = pack(body.acceleration * substep, Vec3::ZERO);
        self.decay = pack(decay(body.linear_damping), decay(body.angular_damping));
        self.initial = pack(
            body.velocity,
            body.inertia.spin(&rotated, body.angular_velocity),
        );
        self.axes = [
            [x.x, x.y, x.z, body.inverse_mass],
            [y.x, y.y, y.z, 0.0],
            [z.x, z.y, z.z, 0.0],
        ];
        self.angular_velocity = body.angular_velocity;

        let velocity = (self.initial.load(simd) + self.gain.load(simd)) * self.decay.load(simd);
        self.unconstrained.store(velocity);
        state.velocity.store(velocity);
        state.displacement = Lanes::default();
    }

    /// Begins a later sub-step: applies forces, and warm-starts every contact of the body at once.
    ///
    /// Rows are fixed for the step, so to apply their impulses again is to repeat the change that
    /// they made in the last sub-step. That saves a pass over all contacts in each sub-step.
    #[inline(always)]
    pub fn next_substep<S: Simd>(&mut self, simd: S, state: &mut State) {
        let velocity = state.velocity.load(simd);
        let from_contacts = velocity - self.unconstrained.load(simd);
        let unconstrained = (velocity + self.gain.load(simd)) * self.decay.load(simd);
        self.unconstrained.store(unconstrained);
        state.velocity.store(unconstrained + from_contacts);
    }

    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.axes[0][3] > 0.0
    }

    #[inline]
    pub fn motion(&self, state: &State) -> Motion {
        let [x, y, z] = self.axes.map(|[x, y, z, _]| Vec3::new(x, y, z));
        let angular = |spin: Vec3| x * spin.x + y * spin.y + z * spin.z;
        let (velocity, spin) = unpack(&state.velocity);
        let (translation, turn) = unpack(&state.displacement);
        Motion {
            velocity,
            // Only the change is converted back, so rounding cannot wind up a free body.
            angular_velocity: self.angular_velocity + angular(spin - unpack(&self.initial).1),
            translation,
            turn: angular(turn),
        }
    }
}

impl State {
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, substep: f32) {
        self.displacement
            .store(self.displacement.load(simd) + self.velocity.load(simd) * substep);
    }
}
