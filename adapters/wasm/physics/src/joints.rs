//! Joints, as JavaScript describes them.

use serde::Deserialize;
use sinew_physics::{JointDef, Motor, Spring, Vec3};
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{RawWorld, Result, handle, number, parse, reply};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Fixed,
    Ball,
    Hinge,
    Slider,
    Distance,
    Rope,
    Spring,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JointOptions {
    r#type: Kind,
    anchors: Option<[Vec3; 2]>,
    axes: Option<[Vec3; 2]>,
    length: Option<f32>,
    hertz: Option<f32>,
    damping_ratio: Option<f32>,
    limits: Option<[f32; 2]>,
    motor: Option<Motor>,
    spring: Option<Spring>,
    swing_cone: Option<[f32; 2]>,
    twist_limits: Option<[f32; 2]>,
    break_force: Option<f32>,
    break_torque: Option<f32>,
    collide_connected: Option<bool>,
}

fn needed<T>(name: &str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| JsError::new(&format!("this type of joint needs `{name}`")))
}

fn joint(options: &str) -> Result<JointDef> {
    let it: JointOptions = parse(options)?;
    let anchors = it.anchors.unwrap_or_default();
    let mut def = match it.r#type {
        Kind::Fixed => JointDef::fixed(anchors),
        Kind::Ball => JointDef::ball(anchors).with_axes(it.axes.unwrap_or([Vec3::X; 2])),
        Kind::Hinge => JointDef::hinge(anchors, needed("axes", it.axes)?),
        Kind::Slider => JointDef::slider(anchors, needed("axes", it.axes)?),
        Kind::Distance => JointDef::distance(anchors, needed("length", it.length)?),
        Kind::Rope => JointDef::rope(anchors, needed("length", it.length)?),
        Kind::Spring => JointDef::spring(
            anchors,
            needed("length", it.length)?,
            needed("hertz", it.hertz)?,
            needed("dampingRatio", it.damping_ratio)?,
        ),
    };
    let main = def.main_axis_mut();
    (main.motor, main.spring) = (it.motor, it.spring.or(main.spring));
    if let Some([min, max]) = it.limits {
        def = def.with_limits(min, max);
    }
    if let Some([min, max]) = it.twist_limits {
        def = def.with_twist_limits(min, max);
    }
    def.swing_cone = it.swing_cone;
    (def.break_force, def.break_torque) = (it.break_force, it.break_torque);
    Ok(def.with_collide_connected(it.collide_connected.unwrap_or(false)))
}

#[wasm_bindgen]
impl RawWorld {
    pub fn add_joint(&mut self, first: f64, second: f64, options: &str) -> Result<f64> {
        let bodies = [handle(first)?, handle(second)?];
        Ok(number(self.world.add_joint(bodies, &joint(options)?)?))
    }

    pub fn set_joint(&mut self, id: f64, options: &str) -> Result {
        Ok(self.world.set_joint(handle(id)?, &joint(options)?)?)
    }

    pub fn set_motor(&mut self, id: f64, speed: f32, max_force: f32) -> Result {
        let id = handle(id)?;
        let def = self.world.joint(id)?.def().with_motor(speed, max_force);
        Ok(self.world.set_joint(id, &def)?)
    }

    pub fn remove_joint(&mut self, id: f64) -> Result {
        Ok(self.world.remove_joint(handle(id)?)?)
    }

    pub fn joint(&self, id: f64) -> Result<usize> {
        let it = self.world.joint(handle(id)?)?;
        let at = it.coordinates();
        Ok(reply(|out| {
            out.put((it.bodies(), at.offset, at.distance, at.twist));
            out.put((it.force(), it.torque()));
        }))
    }
}
