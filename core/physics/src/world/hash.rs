//! The hash by which two worlds are compared.

use sinew_math::Pose;
use sinew_solver::Color;
use sinew_state::StateHasher;

use super::World;
use crate::state::State;
use crate::{Body, JointView, Settings};

impl World {
    /// A hash of the tick, the settings, and every body, collider, contact, joint, character and
    /// vehicle, warm starts and sleep timers included. It is the same on every target, and leaves out
    /// how they are stored.
    pub fn hash(&self) -> u64 {
        let state = &self.state;
        let mut hasher = StateHasher::new();
        hasher.write(state.tick);
        write_settings(&mut hasher, &state.settings);
        for body in self.bodies() {
            write_body(&mut hasher, state, body);
        }
        for joint in self.joints() {
            write_joint(&mut hasher, state, joint);
        }
        for (_, character) in state.characters.iter() {
            hasher.write_serialized(character);
        }
        state.vehicles.hash(&mut hasher);
        hasher.write_serialized(&state.graph.blows);
        // Each pair's hash begins with its ids, so their sum stands for the pairs in id order.
        let pairs = state
            .graph
            .live_pairs
            .iter()
            .filter_map(|pair| hash_pair(state, pair));
        hasher.write(pairs.fold(0, u64::wrapping_add));
        hasher.finish()
    }
}

fn write_settings(hasher: &mut StateHasher, settings: &Settings) {
    let Settings {
        gravity,
        sleep,
        sleep_speed,
        sleep_delay,
        hit_speed,
        solver,
    } = *settings;
    hasher.write_f32s(&gravity.to_array());
    hasher.write(sleep);
    hasher.write(solver.substeps);
    hasher.write_f32s(&[
        sleep_speed,
        sleep_delay,
        hit_speed,
        solver.contact_hertz,
        solver.contact_damping_ratio,
        solver.max_push_speed,
        solver.bounce_threshold,
    ]);
}

fn write_pose(hasher: &mut StateHasher, pose: &Pose) {
    hasher.write_f64s(&pose.position.to_array());
    hasher.write_f32s(&pose.rotation.to_array());
}

fn write_body(hasher: &mut StateHasher, state: &State, body: &Body) {
    hasher.write(body.id.to_bits());
    let switches = [body.awake, body.gyroscopic, body.bullet, body.can_sleep]
        .into_iter()
        .chain(body.locks.linear)
        .chain(body.locks.angular);
    hasher.write(switches.fold(body.kind as u32, |bits, switch| {
        2 * bits + u32::from(switch)
    }));
    hasher.write(body.next_collider);
    if let Some(target) = body
        .target
        .get()
        .map(|place| &state.targets[place as usize])
    {
        write_pose(hasher, &target.pose);
        hasher.write(target.arrives);
    }
    if body.mass_override.get().is_some() {
        hasher.write_serialized(&state.mass_override(body));
    }
    hasher.write(body.user_data);
    write_pose(hasher, &body.pose);
    hasher.write_f32s(bytemuck::cast_slice(&[
        body.velocity,
        body.angular_velocity,
        body.mass.center,
        body.force,
        body.torque,
    ]));
    hasher.write_f32s(&[
        body.mass.inverse,
        body.linear_damping,
        body.angular_damping,
        body.gravity_scale,
        body.rest,
    ]);
    hasher.write_f32s(&body.mass.inertia.to_array());
    for collider in state.colliders_of(body) {
        hasher.write(collider.view(&state.shared).hash());
        hasher.write_f32s(bytemuck::cast_slice(&[collider.offset]));
        hasher.write_f32s(&collider.surface_velocity.to_array());
        hasher.write_f32s(&[collider.density]);
        for material in collider
            .triangle_materials(&state.shared)
            .iter()
            .chain([&collider.material])
        {
            material.hash(hasher);
        }
        hasher.write(u64::from(collider.filter.layers) << 32 | u64::from(collider.filter.mask));
        hasher.write(
            u64::from(collider.key.1) << 32
                | (collider.response as u64) << 1
                | u64::from(collider.hooked),
        );
        hasher.write(collider.user_data);
    }
}

fn write_joint(hasher: &mut StateHasher, state: &State, joint: JointView<'_>) {
    let color = state.joints.records[joint.slot].color.map(Color::index);
    hasher.write_serialized(&(joint.id(), joint.bodies(), joint.def(), color));
    hasher.write_f32s(&state.joints.states[joint.slot as usize].to_array());
}

/// `None` for a pair that does not touch, which has no effect on anything.
fn hash_pair(state: &State, pair: u32) -> Option<u64> {
    let graph = &state.graph;
    let marks = [&graph.reported, &graph.passing].map(|marks| marks.contains(pair));
    if !state.has_contact(pair) && !marks[0] && !marks[1] {
        return None;
    }
    let mut hasher = StateHasher::new();
    for collider in graph.ends[pair as usize].colliders {
        let collider = &state.colliders[collider];
        hasher.write(collider.key.0);
        hasher.write(collider.key.1);
        hasher.write_f32s(&[state.travel[collider.body as usize]]);
    }
    hasher.write(
        marks
            .into_iter()
            .fold(0, |bits, mark| 2 * bits + u8::from(mark)),
    );
    hasher.write_f32s(&[graph.pairs[pair].slack]);
    for slot in graph.contacts_of(pair) {
        let touch = &graph.touches[slot as usize];
        hasher.write(u16::from_le_bytes([touch.points, touch.color.index()]));
        hasher.write_f32s(bytemuck::cast_slice(core::slice::from_ref(
            &graph.contacts[slot],
        )));
    }
    Some(hasher.finish())
}
