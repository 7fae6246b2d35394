//! The ranges of what a joint accepts.

use core::f32::consts::PI;

use sinew_math::Rotation;

use super::{Axis, Freedom, JointDef};
use crate::SolveError;

/// The most metres in a joint's anchors, limits and targets, and the most radians in its twist.
pub const MAX_JOINT_REACH: f32 = 1e5;
const MAX_MOTOR_SPEED: f32 = 1e4;
const LEAST_CONE: f32 = 1e-3;

impl JointDef {
    /// Checks every number against its range.
    ///
    /// # Errors
    ///
    /// [`SolveError::Joint`], naming the first that is outside it, or [`SolveError::JointRule`].
    pub fn validate(&self) -> Result<(), SolveError> {
        let reach = [-MAX_JOINT_REACH, MAX_JOINT_REACH];
        for (frame, part) in self.frames.iter().zip(["first frame", "second frame"]) {
            for value in frame.translation.to_array() {
                Part(part).within("anchor", value, reach)?;
            }
            Part(part).rotation(frame.rotation)?;
        }
        for (axis, part) in self.linear.iter().zip(["linear X", "linear Y", "linear Z"]) {
            Part(part).axis(axis, reach)?;
        }
        let is_hinge = self.hinge_axis().is_some();
        for (index, part) in ["twist", "swing about Y", "swing about Z"]
            .into_iter()
            .enumerate()
        {
            let range = if index == 0 || is_hinge {
                reach
            } else {
                [-PI, PI]
            };
            Part(part).axis(&self.angular[index], range)?;
        }
        if self.distance.is_locked() {
            return Err(Part("distance").fault("cannot be locked; limit it to one length"));
        }
        Part("distance").axis(&self.distance, [0.0, MAX_JOINT_REACH])?;
        for angle in self.swing_cone.into_iter().flatten() {
            Part("swing cone").within("half-angle", angle, [LEAST_CONE, PI])?;
        }
        if let Some(drive) = &self.drive {
            let part = Part("drive");
            part.rotation(drive.target)?;
            part.spring(drive.hertz, drive.damping_ratio)?;
            part.force("max_torque", drive.max_torque)?;
        }
        Part("strength").force("break_force", self.break_force.unwrap_or(0.0))?;
        Part("strength").force("break_torque", self.break_torque.unwrap_or(0.0))
    }

    /// The only angular axis that is not locked, unless a cone limits it.
    pub(super) fn hinge_axis(&self) -> Option<usize> {
        let mut open = (0..3).filter(|&axis| !self.angular[axis].is_locked());
        open.next()
            .filter(|_| open.next().is_none() && self.swing_cone.is_none())
    }
}

/// The part of a joint that an error names.
#[derive(Clone, Copy)]
struct Part(&'static str);

impl Part {
    fn axis(self, axis: &Axis, range: [f32; 2]) -> Result<(), SolveError> {
        if let Freedom::Limited { min, max } = axis.freedom {
            self.within("min", min, range)?;
            self.within("max", max, [min, range[1]])?;
        }
        if let Some(spring) = &axis.spring {
            self.within("target", spring.target, range)?;
            self.spring(spring.hertz, spring.damping_ratio)?;
        }
        if let Some(motor) = &axis.motor {
            self.within("speed", motor.speed, [-MAX_MOTOR_SPEED, MAX_MOTOR_SPEED])?;
            self.force("max_force", motor.max_force)?;
        }
        Ok(())
    }

    fn spring(self, hertz: f32, damping_ratio: f32) -> Result<(), SolveError> {
        self.within("hertz", hertz, [0.0, 1e4])?;
        self.within("damping_ratio", damping_ratio, [0.0, 1e3])
    }

    fn force(self, name: &'static str, value: f32) -> Result<(), SolveError> {
        self.within(name, value, [0.0, f32::MAX])
    }

    fn rotation(self, rotation: Rotation) -> Result<(), SolveError> {
        match rotation.try_normalize() {
            Some(_) => Ok(()),
            None => Err(self.fault("has a rotation or an axis that is zero or not finite")),
        }
    }

    fn within(
        self,
        name: &'static str,
        value: f32,
        [least, most]: [f32; 2],
    ) -> Result<(), SolveError> {
        if (least..=most).contains(&value) {
            return Ok(());
        }
        Err(SolveError::Joint {
            part: self.0,
            name,
            value,
            least,
            most,
        })
    }

    fn fault(self, fault: &'static str) -> SolveError {
        SolveError::JointRule {
            part: self.0,
            fault,
        }
    }
}
