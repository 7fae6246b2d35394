//! The host's say in a step.

use sinew_math::Vec3;
use sinew_physics::{ColliderView, ContactEdit, Hooks};

use super::events::{SinewContactPoint, SinewParty, points};
use super::world::SinewWorld;
use crate::prelude::*;

/// A contact that is about to be solved. Change what follows `point_count`, for this step.
/// A value that is NaN or out of range is passed over.
#[repr(C)]
pub struct SinewContactEdit {
    pub parties: [SinewParty; 2],
    pub points: [SinewContactPoint; 4],
    pub point_count: u32,
    /// From the first toward the second.
    pub normal: SinewVec3,
    pub friction: f32,
    pub restitution: f32,
    /// How far the shapes may sink in, as into snow.
    pub sink: f32,
    /// Whether `surface_velocity` replaces how the first surface slides past the second.
    pub has_surface_velocity: bool,
    pub surface_velocity: SinewVec3,
    pub discard: bool,
    /// Lets the two pass through one another until they have parted.
    pub pass_through: bool,
    pub reserved: [u32; 8],
}

/// Asked about each awake pair that is near enough to touch, if either collider is `hooked`: from any thread
/// of the step, in any order. The world is busy meanwhile. Either function may be NULL.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewHooks {
    pub context: *mut c_void,
    /// Whether the two may touch, or the first, if it is a sensor, may sense the second.
    pub filter_pair: Option<
        extern "C" fn(context: *mut c_void, a: *const SinewParty, b: *const SinewParty) -> bool,
    >,
    pub edit_contact: Option<extern "C" fn(context: *mut c_void, contact: *mut SinewContactEdit)>,
    pub reserved: [u32; 8],
}

impl Hooks for Context<SinewHooks> {
    fn filter_pair(&self, first: ColliderView<'_>, second: ColliderView<'_>) -> bool {
        let hooks = self.get();
        (hooks.filter_pair)
            .is_none_or(|filter| filter(hooks.context, &first.to_c(), &second.to_c()))
    }

    fn edit_contact(&self, contact: &mut ContactEdit<'_>) {
        let Some(callback) = self.get().edit_contact else {
            return;
        };
        let (points, point_count) = points(contact.points());
        let mut edit = SinewContactEdit {
            parties: contact.colliders().to_c(),
            points,
            point_count,
            normal: contact.normal().into(),
            friction: contact.friction(),
            restitution: contact.restitution(),
            sink: 0.0,
            has_surface_velocity: false,
            surface_velocity: SinewVec3::default(),
            discard: false,
            pass_through: false,
            reserved: Reserved::NEW,
        };
        callback(self.get().context, &raw mut edit);

        // Only what has changed is set, since setting a normal rounds it.
        if Vec3::from(edit.normal) != contact.normal() {
            let _ = contact.set_normal(edit.normal);
        }
        if edit.friction != contact.friction() {
            let _ = contact.set_friction(edit.friction);
        }
        if edit.restitution != contact.restitution() {
            let _ = contact.set_restitution(edit.restitution);
        }
        if edit.sink != 0.0 {
            let _ = contact.sink(edit.sink);
        }
        if edit.has_surface_velocity {
            let _ = contact.set_surface_velocity(edit.surface_velocity);
        }
        if edit.pass_through {
            contact.pass_through();
        } else if edit.discard {
            contact.discard();
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_step_with_hooks(
    world: *mut SinewWorld,
    seconds: f32,
    jobs: *const SinewJobs,
    hooks: *const SinewHooks,
) -> SinewStatus {
    run(|| {
        let hooks = Context::new(*get(hooks)?);
        hooks.get().reserved.check::<SinewHooks>()?;
        Ok(write(world)?.step_with_hooks(seconds, &host_jobs(jobs)?, &hooks)?)
    })
}
