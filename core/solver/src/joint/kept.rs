//! Joints, as the caller keeps them from step to step.

use core::f32::consts::PI;

use bytemuck::Zeroable;
use sinew_math::{Rotation, Vec3};

use super::{
    CONE, DISTANCE, Drive, Freedom, JointDef, JointState, Layout, Motor, Spring, TWIST, axes,
};
use crate::Color;
use crate::settings::MAX_FORCE;

/// Limits of twist that are further apart than this need the turns counted.
const WIDE_TWIST: f32 = 1.75 * PI;

/// A joint in the solver's form. A step does not change it, but its [`JointState`].
#[derive(Clone, Copy, Debug, PartialEq)]
// All that a ball joint reads is on the first cache line.
#[repr(C, align(64))]
pub struct Joint {
    pub(crate) layout: Layout,
    /// How many places the definition's axes were moved round, to make its hinge the twist.
    shift: u8,
    pub(crate) counts_turns: bool,
    /// From each centre of mass, along the body's axes.
    pub(crate) anchors: [Vec3; 2],
    pub(crate) bases: [Rotation; 2],
    /// The least and the greatest of each coordinate; for the cone, its half-angles.
    pub(crate) limits: [[f32; 2]; 8],
    pub(crate) springs: [Spring; 7],
    pub(crate) motors: [Motor; 7],
    pub(crate) drive: Drive,
}

impl Joint {
    /// Each centre of mass is from its body's origin, along its axes. The definition is taken on
    /// trust: [validate](JointDef::validate) it first.
    pub fn new(def: &JointDef, centers_of_mass: [Vec3; 2]) -> Self {
        let frames = def.unit_frames();
        let mut joint = Self {
            layout: Layout::default(),
            shift: def.hinge_axis().unwrap_or(0) as u8,
            counts_turns: false,
            anchors: [0, 1].map(|side| frames[side].translation - centers_of_mass[side]),
            bases: frames.map(|frame| frame.rotation),
            limits: [[0.0; 2]; 8],
            springs: [Spring::default(); 7],
            motors: [Motor::default(); 7],
            drive: def.drive.unwrap_or_default(),
        };
        joint.drive.target = joint.drive.target.try_normalize().unwrap_or_default();
        if joint.shift > 0 {
            let third = Rotation::from([0.5; 4]);
            let turn = if joint.shift == 1 {
                third
            } else {
                third.inverse()
            };
            joint.bases = joint.bases.map(|basis| basis * turn);
            joint.drive.target = turn.inverse() * joint.drive.target * turn;
        }
        joint.take_axes(def);

        let [min, max] = joint.limits[TWIST];
        joint.counts_turns = max - min > WIDE_TWIST;
        joint
    }

    /// Its state before its first step.
    pub fn first_state(&self) -> JointState {
        let (mut state, [min, max]) = (JointState::zeroed(), self.limits[TWIST]);
        if self.counts_turns {
            state.twist = sinew_math::clamp(0.0, min + 0.5 * WIDE_TWIST, max - 0.5 * WIDE_TWIST);
        }
        state
    }

    fn take_axes(&mut self, def: &JointDef) {
        let layout = &mut self.layout;
        for index in 0..=DISTANCE {
            let (bit, shifted) = (1 << index, (index + usize::from(self.shift)) % 3);
            let axis = match index {
                ..TWIST => &def.linear[shifted],
                DISTANCE => &def.distance,
                _ => &def.angular[shifted],
            };
            match axis.freedom {
                Freedom::Locked if index < DISTANCE => {
                    layout.locked |= bit;
                    continue;
                }
                Freedom::Limited { min, max } => {
                    layout.limited |= bit;
                    // A rope's ends may pass through each other.
                    let slack = index == DISTANCE && min == 0.0 && max > 0.0;
                    self.limits[index] = [if slack { -MAX_FORCE } else { min }, max];
                }
                _ => {}
            }
            if let Some(spring) = axis.spring {
                layout.sprung |= bit;
                self.springs[index] = spring;
            }
            if let Some(motor) = axis.motor {
                layout.motored |= bit;
                self.motors[index] = motor;
            }
        }
        if let Some(half_angles) = def.swing_cone
            && layout.locked & Layout::SWING != Layout::SWING
        {
            layout.limited |= 1 << CONE;
            self.limits[CONE] = half_angles;
        }
        if def.drive.is_some() {
            layout.driven = Layout::ANGULAR & !layout.locked;
        }
    }

    /// Changes the definition or the centres of mass. Each lock, limit, spring, motor and drive that
    /// stays keeps its force, so it may be called on every tick.
    pub fn set(&mut self, def: &JointDef, centers_of_mass: [Vec3; 2], state: &mut JointState) {
        let old = core::mem::replace(self, Self::new(def, centers_of_mass));
        let (was, new) = (core::mem::replace(state, self.first_state()), state);
        (new.force, new.torque) = (was.force, was.torque);
        if self.shift != old.shift {
            return;
        }
        let (now, then) = (self.layout, old.layout);
        for axis in axes((now.locked & then.locked) | (now.limited & then.limited)) {
            new.held[axis] = was.held[axis];
        }
        for axis in axes(now.sprung & then.sprung) {
            new.springs[axis] = was.springs[axis];
        }
        for axis in axes(now.motored & then.motored) {
            new.motors[axis] = was.motors[axis];
        }
        for axis in axes(now.driven & then.driven) {
            new.drive[axis - TWIST] = was.drive[axis - TWIST];
        }
        if self.counts_turns && old.counts_turns {
            new.twist = was.twist;
        }
    }
}

/// Puts a joint to work in one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointLink {
    /// The joint's index.
    pub joint: u32,
    /// The bodies' indices. Both are dynamic; or, if the colour is anchored, just one of the two.
    pub bodies: [u32; 2],
    /// The joint's colour. Joints are coloured apart from contacts, with a [`ColorSet`] of their own
    /// for each body.
    ///
    /// [`ColorSet`]: crate::ColorSet
    pub color: Color,
    /// From the first body's centre of mass to the second's, along the world's axes.
    pub offset: Vec3,
    /// Takes the place of body 0's rotation if that body is not dynamic, so that
    /// [`Body::STILL`](crate::Body::STILL) can stand there for every body that does not move.
    /// For a joint between other bodies it is not read.
    pub still_rotation: Rotation,
}

impl JointLink {
    /// A link with no offset, to bodies of which a still one is not turned.
    #[inline]
    pub const fn new(joint: u32, bodies: [u32; 2], color: Color) -> Self {
        Self {
            joint,
            bodies,
            color,
            offset: Vec3::ZERO,
            still_rotation: Rotation::IDENTITY,
        }
    }
}

sinew_state::setters!(JointLink {
    with_joint => joint: u32,
    with_bodies => bodies: [u32; 2],
    with_color => color: Color,
    with_offset => offset: Vec3,
    with_still_rotation => still_rotation: Rotation,
});
