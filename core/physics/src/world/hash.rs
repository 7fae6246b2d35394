//! The hash by which two worlds are compared.

use sinew_math::Pose;
use sinew_state::StateHasher;

use super::World;
use crate::state::State;
use crate::{Body, Settings};

impl World {
    /// A hash of the tick, the settings, and every body, collider and contact, warm starts and
    /// sleep timers included. It is the same on every target, and leaves out how they are stored.
    pub fn hash(&self) -> u64 {
        let state = &self.state;
        let mut hasher = StateHasher::new();
        hasher.write(state.tick);
        write_settings(&mut hasher, &state.settings);
        for body in self.bodies() {
            write_body(&mut hasher, state, body);
        }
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
        solver,
    } = *settings;
    hasher.write_f32s(&gravity.to_array());
    hasher.write(sleep);
    hasher.write(solver.substeps);
    hasher.write_f32s(&[
        sleep_speed,
        sleep_delay,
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
    hasher.write(body.kind as u8 * 2 + u8::from(body.awake));
    hasher.write(body.user_data);
    write_pose(hasher, &body.pose);
    hasher.write_f32s(bytemuck::cast_slice(&[
        body.velocity,
        body.angular_velocity,
        body.mass.center,
    ]));
    hasher.write_f32s(&[
        body.mass.inverse,
        body.linear_damping,
        body.angular_damping,
        body.rest,
    ]);
    hasher.write_f32s(&body.mass.inertia.to_array());
    for collider in state.colliders_of(body) {
        hasher.write(collider.shape.view(&state.shapes).content_hash());
        hasher.write_f32s(bytemuck::cast_slice(&[collider.offset]));
        hasher.write_f32s(&[collider.friction, collider.restitution]);
        hasher.write(collider.user_data);
    }
}

/// `None` for a pair that does not touch, which has no effect on anything.
fn hash_pair(state: &State, pair: u32) -> Option<u64> {
    let graph = &state.graph;
    graph.pairs[pair].first_contact.get()?;
    let mut hasher = StateHasher::new();
    for collider in graph.ends[pair as usize].colliders {
        let collider = &state.colliders[collider];
        hasher.write(collider.key.0);
        hasher.write(collider.key.1);
        hasher.write_f32s(&[state.travel[collider.body as usize]]);
    }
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
