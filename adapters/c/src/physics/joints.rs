//! The one joint, of six axes, and the usual settings of it.

use sinew_physics::{Axis, Drive, Freedom, JointDef, JointId, Motor, Spring};

use super::bodies::SinewBodyId;
use super::world::SinewWorld;
use crate::prelude::*;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewJointId {
    pub bits: u64,
}
ids!(SinewJointId: JointId);

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewFreedom {
    Free,
    Locked,
    /// It stays from `min` to `max`.
    Limited,
}
choices!(SinewFreedom {
    Free,
    Locked,
    Limited
});

/// One axis of a joint, in metres or in radians.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewJointAxis {
    pub freedom: MaybeUninit<SinewFreedom>,
    pub min: f32,
    pub max: f32,
    pub has_spring: bool,
    pub has_motor: bool,
    pub spring_target: f32,
    /// How often the two bodies would swing in a second, undamped.
    pub spring_hertz: f32,
    pub spring_damping_ratio: f32,
    /// At a speed of zero, a motor is friction.
    pub motor_speed: f32,
    /// `FLT_MAX` is no limit.
    pub motor_max_force: f32,
    pub reserved: [u32; 3],
}

impl ToRust<Axis> for SinewJointAxis {
    fn to_rust(&self) -> Result<Axis> {
        self.reserved.check::<Self>()?;
        let mut axis = match SinewFreedom::check(self.freedom)? {
            SinewFreedom::Free => Axis::FREE,
            SinewFreedom::Locked => Axis::LOCKED,
            SinewFreedom::Limited => Axis::limited(self.min, self.max),
        };
        let spring = Spring::new(
            self.spring_target,
            self.spring_hertz,
            self.spring_damping_ratio,
        );
        axis.spring = self.has_spring.then_some(spring);
        axis.motor = (self.has_motor).then_some(Motor::new(self.motor_speed, self.motor_max_force));
        Ok(axis)
    }
}

impl ToC<SinewJointAxis> for Axis {
    fn to_c(&self) -> SinewJointAxis {
        let (freedom, min, max) = match self.freedom {
            Freedom::Locked => (SinewFreedom::Locked, 0.0, 0.0),
            Freedom::Limited { min, max } => (SinewFreedom::Limited, min, max),
            _ => (SinewFreedom::Free, 0.0, 0.0),
        };
        let (spring, motor) = (
            self.spring.unwrap_or_default(),
            self.motor.unwrap_or_default(),
        );
        SinewJointAxis {
            freedom: MaybeUninit::new(freedom),
            min,
            max,
            has_spring: self.spring.is_some(),
            has_motor: self.motor.is_some(),
            spring_target: spring.target,
            spring_hertz: spring.hertz,
            spring_damping_ratio: spring.damping_ratio,
            motor_speed: motor.speed,
            motor_max_force: motor.max_force,
            reserved: Reserved::NEW,
        }
    }
}

/// How two bodies are joined. Its coordinates say where the second frame is, as the first sees it.
/// The default leaves all of them free.
#[repr(C)]
pub struct SinewJointDef {
    /// As a body's. Only `sinew_joint_add` reads it.
    pub id: SinewJointId,
    /// The anchor and the basis on each body.
    pub frames: [SinewTransform; 2],
    /// The offsets along X, Y and Z.
    pub linear: [SinewJointAxis; 3],
    /// The twist about X, and the swing about Y and about Z.
    pub angular: [SinewJointAxis; 3],
    /// Between the anchors. It cannot be locked: limit it to one length.
    pub distance: SinewJointAxis,
    pub has_swing_cone: bool,
    /// Half-angles about Y and about Z.
    pub swing_cone: [f32; 2],
    /// Whether it turns toward `drive_target`, about the axes that are not locked.
    pub has_drive: bool,
    pub drive_target: SinewRotation,
    pub drive_hertz: f32,
    pub drive_damping_ratio: f32,
    pub drive_max_torque: f32,
    /// Above either it breaks: `INFINITY`.
    pub break_force: f32,
    pub break_torque: f32,
    pub collide_connected: bool,
    pub user_data: u64,
    pub reserved: [u64; 8],
}

impl ToRust<JointDef> for SinewJointDef {
    fn to_rust(&self) -> Result<JointDef> {
        self.reserved.check::<Self>()?;
        let mut def = JointDef::default();
        def.frames = self.frames.to_rust()?;
        def.linear = self.linear.to_rust()?;
        def.angular = self.angular.to_rust()?;
        def.distance = self.distance.to_rust()?;
        def.swing_cone = self.has_swing_cone.then_some(self.swing_cone);
        def.drive = self.has_drive.then_some(Drive::new(
            self.drive_target,
            self.drive_hertz,
            self.drive_damping_ratio,
            self.drive_max_torque,
        ));
        def.break_force = self.break_force.to_rust()?;
        def.break_torque = self.break_torque.to_rust()?;
        def.collide_connected = self.collide_connected;
        def.user_data = self.user_data;
        Ok(def)
    }
}

impl ToC<SinewJointDef> for JointDef {
    fn to_c(&self) -> SinewJointDef {
        let drive = self.drive.unwrap_or_default();
        SinewJointDef {
            id: SinewJointId::default(),
            frames: self.frames.to_c(),
            linear: self.linear.to_c(),
            angular: self.angular.to_c(),
            distance: self.distance.to_c(),
            has_swing_cone: self.swing_cone.is_some(),
            swing_cone: self.swing_cone.unwrap_or_default(),
            has_drive: self.drive.is_some(),
            drive_target: drive.target.into(),
            drive_hertz: drive.hertz,
            drive_damping_ratio: drive.damping_ratio,
            drive_max_torque: drive.max_torque,
            break_force: self.break_force.to_c(),
            break_torque: self.break_torque.to_c(),
            collide_connected: self.collide_connected,
            user_data: self.user_data,
            reserved: FRESH,
        }
    }
}

/// A joint, as the last step left it.
#[repr(C)]
pub struct SinewJointInfo {
    pub bodies: [SinewBodyId; 2],
    pub frames: [SinewPose; 2],
    /// From the first anchor to the second, along the first frame's axes. X is a slider's place.
    pub offset: SinewVec3,
    pub distance: f32,
    /// A hinge's angle.
    pub twist: f32,
    pub swing: [f32; 2],
    /// What it put on the second body.
    pub force: SinewVec3,
    pub torque: SinewVec3,
    pub reserved: [u32; 9],
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_joint_def() -> SinewJointDef {
    JointDef::default().to_c()
}

/// Holds two anchors together, and the bodies' axes alike. Anchors and axes are in each body's own frame.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_fixed_joint(anchor_a: SinewVec3, anchor_b: SinewVec3) -> SinewJointDef {
    JointDef::fixed([anchor_a, anchor_b]).to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_ball_joint(anchor_a: SinewVec3, anchor_b: SinewVec3) -> SinewJointDef {
    JointDef::ball([anchor_a, anchor_b]).to_c()
}

/// Its limits, spring and motor are those of `angular[0]`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_hinge_joint(
    anchor_a: SinewVec3,
    anchor_b: SinewVec3,
    axis_a: SinewVec3,
    axis_b: SinewVec3,
) -> SinewJointDef {
    JointDef::hinge([anchor_a, anchor_b], [axis_a, axis_b]).to_c()
}

/// Its limits, spring and motor are those of `linear[0]`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_slider_joint(
    anchor_a: SinewVec3,
    anchor_b: SinewVec3,
    axis_a: SinewVec3,
    axis_b: SinewVec3,
) -> SinewJointDef {
    JointDef::slider([anchor_a, anchor_b], [axis_a, axis_b]).to_c()
}

/// A rod.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_distance_joint(
    anchor_a: SinewVec3,
    anchor_b: SinewVec3,
    length: f32,
) -> SinewJointDef {
    JointDef::distance([anchor_a, anchor_b], length).to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_rope_joint(
    anchor_a: SinewVec3,
    anchor_b: SinewVec3,
    length: f32,
) -> SinewJointDef {
    JointDef::rope([anchor_a, anchor_b], length).to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_spring_joint(
    anchor_a: SinewVec3,
    anchor_b: SinewVec3,
    length: f32,
    hertz: f32,
    damping_ratio: f32,
) -> SinewJointDef {
    JointDef::spring([anchor_a, anchor_b], length, hertz, damping_ratio).to_c()
}

/// To fasten a body to the world, join it to a static one nearby, which needs no collider.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_joint_add(
    world: *mut SinewWorld,
    body_a: SinewBodyId,
    body_b: SinewBodyId,
    def: *const SinewJointDef,
    joint: *mut SinewJointId,
) -> SinewStatus {
    give_id(joint, || {
        let (mut world, def, bodies) = (write(world)?, get(def)?, [body_a.id(), body_b.id()]);
        if def.id.bits == 0 {
            return Ok(world.add_joint(bodies, &def.to_rust()?)?.to_c());
        }
        world.add_joint_with_id(def.id.id(), bodies, &def.to_rust()?)?;
        Ok(def.id)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_joint_remove(world: *mut SinewWorld, joint: SinewJointId) -> SinewStatus {
    run(|| Ok(write(world)?.remove_joint(joint.id())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_joint_def(
    world: *const SinewWorld,
    joint: SinewJointId,
    def: *mut SinewJointDef,
) -> SinewStatus {
    give(def, || Ok(read(world)?.joint(joint.id())?.def().to_c()))
}

/// Steers a motor, or moves a limit. It may be called in every step.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_joint_set_def(
    world: *mut SinewWorld,
    joint: SinewJointId,
    def: *const SinewJointDef,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_joint(joint.id(), &get(def)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_joint_info(
    world: *const SinewWorld,
    joint: SinewJointId,
    info: *mut SinewJointInfo,
) -> SinewStatus {
    give(info, || {
        let world = read(world)?;
        let joint = world.joint(joint.id())?;
        let coordinates = joint.coordinates();
        Ok(SinewJointInfo {
            bodies: joint.bodies().to_c(),
            frames: joint.frames().to_c(),
            offset: coordinates.offset.into(),
            distance: coordinates.distance,
            twist: coordinates.twist,
            swing: coordinates.swing,
            force: joint.force().into(),
            torque: joint.torque().into(),
            reserved: Reserved::NEW,
        })
    })
}

/// A body's joints, in no set order.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_joints(
    world: *const SinewWorld,
    body: SinewBodyId,
    joints: *mut SinewJointId,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((joints, capacity, count), |list| {
        list.extend(read(world)?.joints_of(body.id())?.map(|it| it.id().to_c()));
        Ok(())
    })
}
