//! From a scene's characters, vehicles and ragdolls to the physics' own.

use sinew_math::{Rotation, Vec3};
use sinew_physics::{
    AntiRollBar, Ball, BodyKind, BoneDef, BoneLimit, CharacterDef, CharacterShape, Ragdoll,
    RagdollDef, Skeleton, Spawned, VehicleDef, WheelDef,
};

use super::{Builder, Fault, Placing, unit_pose};
use crate::error::Site;
use crate::spelling::unknown;
use crate::text::quote;
use crate::{
    Cause, Error, Properties, SceneBone, SceneBoneLimit, SceneCharacter, SceneRagdoll,
    SceneVehicle, SceneWheel,
};

const NO_ROTATION: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

impl Builder<'_> {
    pub(super) fn add_character(&mut self, given: &SceneCharacter) -> Result<(), Fault> {
        let mut def = CharacterDef::default();
        if let CharacterShape::Capsule { radius, height } = &mut def.shape {
            *radius = given.radius.unwrap_or(*radius);
            *height = given.height.unwrap_or(*height);
        }
        if !given.spheres.is_empty() {
            if given.radius.or(given.height).is_some() {
                let cause =
                    Cause::malformed("give `spheres`, or a `radius` and a `height`, not both");
                return Err((".spheres", cause));
            }
            let spheres = given
                .spheres
                .iter()
                .map(|it| Ball::new(it.center, it.radius));
            def.shape = CharacterShape::Spheres(spheres.collect());
        }
        def.pose = unit_pose(given.position, given.rotation.unwrap_or(NO_ROTATION))?;
        overwrite!(def, given: crouch_depth);
        overwrite!(def.movement, given: mass, skin, step_height, max_slope, snap_distance);
        overwrite!(def.movement, given: acceleration, air_acceleration, gravity_scale);
        overwrite!(def.movement, given: max_fall_speed, push_force);
        let (input, wish) = (&mut def.input, given.input);
        (input.velocity, input.turn) = (wish.velocity.into(), wish.turn);
        (input.jump, input.crouch) = (wish.jump, wish.crouch);
        def.filter = (self.layers).filter(
            given.layers.as_deref(),
            given.mask.as_deref(),
            &given.ignores,
        )?;
        def.material = self.materials.own(given.material.as_deref())?;
        (def.hooked, def.user_data) = (given.hooked, given.user_data);

        let id = self
            .world
            .add_character(&def)
            .map_err(|error| ("", error.into()))?;
        if given.velocity != [0.0; 3] {
            (self.world.set_character_velocity(id, given.velocity))
                .map_err(|error| (".velocity", error.into()))?;
        }
        let named = self.named(
            id,
            given.name.as_deref(),
            &given.properties,
            &self.origin(None),
        );
        self.contents
            .bodies
            .push(named.map_err(|cause| ("", cause))?);
        Ok(())
    }

    pub(super) fn add_ragdoll(
        &mut self,
        given: &SceneRagdoll,
        site: Site<'_>,
    ) -> Result<(), Error> {
        let skeleton = &self.loaded.skeletons[&(given.skeleton.clone(), given.skin)];
        let at_key = |(key, cause): Fault| site.at(key, cause);
        let mut def = RagdollDef::default();
        overwrite!(def, given: mass, joint_friction);
        def.forward = given.forward.map_or(def.forward, Vec3::from);
        let filter = (self.layers).filter(
            given.layers.as_deref(),
            given.mask.as_deref(),
            &given.ignores,
        );
        def.filter = filter.map_err(at_key)?;
        def.material = self
            .materials
            .own(given.material.as_deref())
            .map_err(at_key)?;
        def.user_data = given.user_data;

        let mut pose = skeleton.rest_pose();
        for (name, bone) in &given.bones {
            let here =
                |(key, cause): Fault| site.at(&format!(".bones.{}{key}", quote(name)), cause);
            let known = skeleton.bones.iter().map(|bone| bone.name.as_str());
            let index = skeleton
                .find(name)
                .ok_or_else(|| here(("", unknown("bone", name, known))))?;
            if let Some(rotation) = bone.rotation {
                let turn: Rotation = unit_pose([0.0; 3], rotation).map_err(here)?.rotation;
                pose[index].rotation = pose[index].rotation * turn;
            }
            def.bones
                .insert(name.clone(), self.define_bone(bone).map_err(here)?);
        }

        let frame =
            unit_pose(given.position, given.rotation.unwrap_or(NO_ROTATION)).map_err(at_key)?;
        let mut spawn = || -> Result<(), Cause> {
            self.parts.spend(skeleton.bones.len() as u64)?;
            let ragdoll = Ragdoll::new(skeleton, &def)?;
            let ids = self.world.spawn(ragdoll.template(), frame)?;
            ragdoll.set_pose(&mut self.world, &ids, frame, &pose)?;
            ragdoll.drive(&mut self.world, &ids, &pose, given.strength)?;
            if let Some(&root) = ids.bodies.first().filter(|_| given.pinned) {
                self.world.set_kind(root, BodyKind::Kinematic)?;
            }
            let name = given.name.as_deref().unwrap_or("ragdoll");
            let placing = Placing {
                name,
                pose: frame,
                velocity: given.velocity.into(),
            };
            self.list_spawned(&ids, placing, &given.properties, |body| {
                bone_name(skeleton, &ragdoll, body)
            })?;
            self.contents.ragdolls.push(super::SpawnedRagdoll {
                name: name.to_owned(),
                ragdoll,
                ids,
            });
            Ok(())
        };
        spawn().map_err(|cause| site.at("", cause))
    }

    /// Sets a copy of one of the physics' templates going, and lists it. A joint is called as its
    /// second body is, and the first body gets the `properties`.
    pub(super) fn list_spawned(
        &mut self,
        ids: &Spawned,
        placing: Placing<'_>,
        properties: &Properties,
        name: impl Fn(usize) -> String,
    ) -> Result<(), Cause> {
        let origin = super::Origin {
            placing: Some(placing),
            ..self.origin(None)
        };
        let (none, mut names) = (Properties::default(), std::collections::BTreeMap::new());
        for (index, &id) in ids.bodies.iter().enumerate() {
            let body = self.world.body(id)?;
            if body.kind() != BodyKind::Static && placing.velocity != Vec3::ZERO {
                self.world
                    .set_velocity(id, body.velocity() + placing.velocity)?;
            }
            let properties = if index == 0 { properties } else { &none };
            let named = self.named(
                id,
                Some(names.entry(id).or_insert(name(index))),
                properties,
                &origin,
            )?;
            self.contents.bodies.push(named);
        }
        for &id in &ids.joints {
            let name = names.get(&self.world.joint(id)?.bodies()[1]);
            let named = self.named(id, name.map(String::as_str), &none, &origin)?;
            self.contents.joints.push(named);
        }
        Ok(())
    }

    fn define_bone(&mut self, given: &SceneBone) -> Result<BoneDef, Fault> {
        let mut def = BoneDef::default();
        (def.simulated, def.radius, def.mass) = (given.simulated, given.radius, given.mass);
        if let Some(collider) = &given.collider {
            let colliders = self.define_colliders(collider, &self.loaded.meshes);
            let mut colliders = colliders.map_err(|(_, cause)| (".collider", cause))?;
            if colliders.len() > 1 {
                return Err((
                    ".collider",
                    Cause::malformed("a bone has one collider, and a decomposition is many"),
                ));
            }
            def.collider = colliders.pop();
        }
        def.limit = given.limit.map(|limit| match limit {
            SceneBoneLimit::SwingTwist { swing, lean, twist } => {
                BoneLimit::SwingTwist { swing, lean, twist }
            }
            SceneBoneLimit::Hinge { axis, range } => BoneLimit::Hinge {
                axis: axis.into(),
                range,
            },
            SceneBoneLimit::Fixed => BoneLimit::Fixed,
        });
        Ok(def)
    }
}

fn bone_name(skeleton: &Skeleton, ragdoll: &Ragdoll, body: usize) -> String {
    let bone = ragdoll.bone_of(body).and_then(|it| skeleton.bones.get(it));
    bone.map(|bone| bone.name.clone()).unwrap_or_default()
}

pub(super) fn define_vehicle(given: &SceneVehicle) -> Result<VehicleDef, Cause> {
    let mut def = match &given.wheels {
        Some(_) if given.track.or(given.wheelbase).is_some() => {
            return Err(Cause::malformed(
                "give `wheels`, or a `track` and a `wheelbase`, not both",
            ));
        }
        Some(wheels) => VehicleDef::new(vec![WheelDef::default(); wheels.len()]),
        None => VehicleDef::car(given.track.unwrap_or(1.6), given.wheelbase.unwrap_or(2.6)),
    };
    for wheel in &mut def.wheels {
        change_wheel(wheel, &given.every_wheel);
    }
    for (wheel, own) in def.wheels.iter_mut().zip(given.wheels.iter().flatten()) {
        change_wheel(wheel, own);
    }
    if let Some(bars) = &given.anti_roll_bars {
        let bars = bars
            .iter()
            .map(|it| AntiRollBar::new(it.wheels, it.stiffness));
        def.anti_roll_bars = bars.collect();
    }
    overwrite!(def, given: ackermann, steering_speed, drag);
    overwrite!(def.engine, given.engine: torque, idle_rpm, max_rpm, braking, gears, reverse);
    overwrite!(def.engine, given.engine: final_drive, shift_up_rpm, shift_down_rpm, shift_time);
    let (input, wish) = (&mut def.input, given.input);
    (input.throttle, input.steering, input.gear) = (wish.throttle, wish.steering, wish.gear);
    (input.brake, input.handbrake) = (wish.brake, wish.handbrake);
    Ok(def)
}

fn change_wheel(wheel: &mut WheelDef, given: &SceneWheel) {
    wheel.position += Vec3::from(given.position);
    overwrite!(wheel, given: radius, width, inertia, travel, hertz, damping_ratio, friction);
    overwrite!(wheel, given: peak_slip, rolling_resistance, steering, drive, brake, handbrake);
}
