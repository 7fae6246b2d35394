//! Characters: kinematic bodies that walk as the host wishes.

use sinew_physics::{Ball, CharacterDef, CharacterInput, CharacterState, Ground, Movement};

use super::bodies::SinewBodyId;
use super::colliders::{SinewColliderId, SinewFilter, SinewMaterial};
use super::world::SinewWorld;
use crate::prelude::*;

/// How a character moves. The defaults, which a `SinewCharacterDef` has, suit a person.
#[repr(C)]
pub struct SinewMovement {
    /// 80 kg.
    pub mass: f32,
    /// The gap that it keeps from everything: 0.01 m.
    pub skin: f32,
    /// 0.35 m.
    pub step_height: f32,
    /// 0.8 radians.
    pub max_slope: f32,
    /// The deepest drop that it follows without leaving the ground: 0.35 m.
    pub snap_distance: f32,
    /// 50 m/s² on the ground, and 10 in the air.
    pub acceleration: f32,
    pub air_acceleration: f32,
    pub gravity_scale: f32,
    /// 55 m/s.
    pub max_fall_speed: f32,
    /// The most with which it pushes a body: 500 N.
    pub push_force: f32,
    pub reserved: [u64; 8],
}
mirror!(SinewMovement: Movement {
    mass, skin, step_height, max_slope, snap_distance, acceleration, air_acceleration, gravity_scale,
    max_fall_speed, push_force,
});

/// What a character is to do. It holds until it is replaced.
#[repr(C)]
pub struct SinewCharacterInput {
    /// Over the ground, along the world's axes.
    pub velocity: SinewVec3,
    /// Radians a second, to the left.
    pub turn: f32,
    /// Unless this is zero, it leaves the ground at this speed in any step that it begins there.
    pub jump: f32,
    pub crouch: bool,
    pub reserved: [u32; 6],
}
mirror!(SinewCharacterInput: CharacterInput { velocity, turn, jump, crouch });

#[repr(C)]
pub struct SinewBall {
    pub center: SinewVec3,
    pub radius: f32,
}

#[repr(C)]
pub struct SinewCharacterDef {
    /// As a body's.
    pub id: SinewBodyId,
    /// Where its foot is. Its own Y axis is its up.
    pub pose: SinewPose,
    /// An upright capsule: 0.3 m, and 1.8 m from end to end.
    pub radius: f32,
    pub height: f32,
    /// Up to 8, in place of the capsule.
    pub spheres: *const SinewBall,
    pub sphere_count: usize,
    /// How far its top comes down: 0.6 m.
    pub crouch_depth: f32,
    pub movement: SinewMovement,
    pub filter: SinewFilter,
    pub material: SinewMaterial,
    /// Whether `SinewHooks` are asked about all that it meets.
    pub hooked: bool,
    pub user_data: u64,
    pub reserved: [u64; 8],
}

impl ToRust<CharacterDef> for SinewCharacterDef {
    fn to_rust(&self) -> Result<CharacterDef> {
        self.reserved.check::<Self>()?;
        let balls = slice(self.spheres, self.sphere_count)?.iter();
        let balls: Vec<_> = balls.map(|it| Ball::new(it.center, it.radius)).collect();
        let mut def = if balls.is_empty() {
            CharacterDef::capsule(self.radius, self.height)
        } else {
            CharacterDef::spheres(balls)
        };
        def.pose = self.pose.into();
        def.crouch_depth = self.crouch_depth;
        def.movement = self.movement.to_rust()?;
        def.filter = self.filter.to_rust()?;
        def.material = self.material.to_rust()?;
        def.hooked = self.hooked;
        def.user_data = self.user_data;
        Ok(def)
    }
}

/// What a character or a wheel is on. All of it is zero in the air.
#[repr(C)]
#[derive(Default)]
pub struct SinewGround {
    pub found: bool,
    pub collider: SinewColliderId,
    /// Of a mesh or a heightfield, or else `SINEW_NO_INDEX`.
    pub triangle: u32,
    pub material: SinewMaterial,
    pub position: SinewDVec3,
    pub normal: SinewVec3,
    /// Of its surface there.
    pub velocity: SinewVec3,
    pub reserved: [u32; 4],
}

impl ToC<SinewGround> for Option<Ground> {
    fn to_c(&self) -> SinewGround {
        self.map_or_else(SinewGround::default, |ground| SinewGround {
            found: true,
            collider: ground.collider.to_c(),
            triangle: ground.triangle.to_c(),
            material: ground.material.to_c(),
            position: ground.position.into(),
            normal: ground.normal.into(),
            velocity: ground.velocity.into(),
            reserved: Reserved::NEW,
        })
    }
}

/// A character as it is now.
#[repr(C)]
pub struct SinewCharacterInfo {
    pub pose: SinewPose,
    pub velocity: SinewVec3,
    /// Over its ground: what a walk is animated by.
    pub own_velocity: SinewVec3,
    pub ground: SinewGround,
    /// Seconds since it last stood on ground.
    pub air_time: f32,
    pub is_crouched: bool,
    /// Whether it was left no room in the last step.
    pub is_crushed: bool,
    pub input: SinewCharacterInput,
    pub movement: SinewMovement,
    pub reserved: [u32; 16],
}

/// What steps change in a character, besides its body's state.
#[repr(C)]
pub struct SinewCharacterState {
    /// Its own, its ground's, and what stronger characters add.
    pub velocity: SinewVec3,
    pub carried: SinewVec3,
    pub shove: SinewVec3,
    pub air_time: f32,
    pub is_grounded: bool,
    pub is_crouched: bool,
    pub reserved: [u32; 9],
}
mirror!(SinewCharacterState: CharacterState {
    velocity, carried, shove, air_time, is_grounded, is_crouched,
});

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_character_def() -> SinewCharacterDef {
    let def = CharacterDef::default();
    SinewCharacterDef {
        id: SinewBodyId::default(),
        pose: def.pose.into(),
        radius: 0.3,
        height: 1.8,
        spheres: std::ptr::null(),
        sphere_count: 0,
        crouch_depth: def.crouch_depth,
        movement: def.movement.to_c(),
        filter: def.filter.to_c(),
        material: def.material.to_c(),
        hooked: def.hooked,
        user_data: def.user_data,
        reserved: FRESH,
    }
}

/// `sinew_body_remove` removes it, and `sinew_body_set_pose` teleports it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_add(
    world: *mut SinewWorld,
    def: *const SinewCharacterDef,
    character: *mut SinewBodyId,
) -> SinewStatus {
    give_id(character, || {
        let (mut world, def) = (write(world)?, get(def)?);
        if def.id.bits == 0 {
            return Ok(world.add_character(&def.to_rust()?)?.to_c());
        }
        world.add_character_with_id(def.id.id(), &def.to_rust()?)?;
        Ok(def.id)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_info(
    world: *const SinewWorld,
    character: SinewBodyId,
    info: *mut SinewCharacterInfo,
) -> SinewStatus {
    give(info, || {
        let world = read(world)?;
        let character = world.character(character.id())?;
        Ok(SinewCharacterInfo {
            pose: character.pose().into(),
            velocity: character.velocity().into(),
            own_velocity: character.own_velocity().into(),
            ground: character.ground().to_c(),
            air_time: character.air_time(),
            is_crouched: character.is_crouched(),
            is_crushed: character.is_crushed(),
            input: character.input().to_c(),
            movement: character.movement().to_c(),
            reserved: Reserved::NEW,
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_input(
    world: *mut SinewWorld,
    character: SinewBodyId,
    input: *const SinewCharacterInput,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_character_input(character.id(), get(input)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_movement(
    world: *mut SinewWorld,
    character: SinewBodyId,
    movement: *const SinewMovement,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_character_movement(character.id(), get(movement)?.to_rust()?)?))
}

/// For a blast, a spring or a jump in the air.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_velocity(
    world: *mut SinewWorld,
    character: SinewBodyId,
    velocity: SinewVec3,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_character_velocity(character.id(), velocity)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_state(
    world: *const SinewWorld,
    character: SinewBodyId,
    state: *mut SinewCharacterState,
) -> SinewStatus {
    give(state, || {
        Ok(read(world)?.character_state(character.id())?.to_c())
    })
}

/// Corrects a character to a server's state, after `sinew_body_set_state`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_state(
    world: *mut SinewWorld,
    character: SinewBodyId,
    state: *const SinewCharacterState,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_character_state(character.id(), &get(state)?.to_rust()?)?))
}
