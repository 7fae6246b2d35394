//! Islands may be solved together, in turn or side by side, to the same bits.

use sinew_jobs::{Jobs, Serial};
use sinew_math::{Random, Vec3};
use sinew_solver::{Body, JointDef};

use crate::any_joints::{Threads, bits};
use crate::rig::{GROUND, Rig, STEP, block};

/// For each length, a chain of so many cubes that land on the ground. Every third chain hangs from a
/// kinematic body, which it shares with the one before. The chains' bodies are interleaved.
fn chains(lengths: &[usize]) -> Rig {
    let (mut rig, mut random) = (Rig::new(), Random::new(3));
    let mut ends = vec![GROUND; lengths.len()];
    for pair in ends.chunks_mut(3) {
        let crane = rig.add(Body::STILL.with_velocity(random.in_cube(1.0)), Vec3::ZERO);
        pair.iter_mut().take(2).for_each(|end| *end = crane);
    }
    for link in 0..*lengths.iter().max().unwrap() {
        for (end, _) in ends
            .iter_mut()
            .zip(lengths)
            .filter(|(_, length)| link < **length)
        {
            let cube = block(2.0, Vec3::ONE).with_velocity(random.in_cube(2.0));
            let cube = rig.add(cube, Vec3::X * (link + 1) as f32);
            rig.join(
                [*end, cube],
                &JointDef::ball([Vec3::X * 0.5, Vec3::X * -0.5]),
            );
            rig.stand(cube, GROUND, 0.5);
            rig.contacts.last_mut().unwrap().restitution = if cube % 5 == 0 { 0.5 } else { 0.0 };
            *end = cube;
        }
    }
    rig
}

fn after_steps(mut rig: Rig, jobs: &dyn Jobs) -> Vec<u32> {
    for _ in 0..4 {
        rig.step_on(jobs, STEP);
    }
    let forces = rig
        .contacts
        .iter()
        .flat_map(|contact| contact.normal_forces);
    bits(&rig)
        .into_iter()
        .chain(forces.map(f32::to_bits))
        .collect()
}

#[test]
fn no_division_into_islands_changes_a_bit() {
    for lengths in [
        vec![7; 100],
        [vec![1_500, 3, 3, 1_400], vec![9; 60]].concat(),
        vec![500; 14],
    ] {
        // One free joint from each chain to the first makes them all one island, and does nothing.
        let (mut whole, apart) = (chains(&lengths), || chains(&lengths));
        let (joints, first) = (whole.joints.len(), lengths.len().div_ceil(3) + 1);
        for cube in first + 1..first + lengths.len() {
            whole.join([cube - 1, cube], &JointDef::default());
        }
        for _ in 0..4 {
            whole.step_on(&Serial, STEP);
        }
        whole.joint_states.truncate(joints);
        let expected = bits(&whole);

        let serial = after_steps(apart(), &Serial);
        assert!(serial[..expected.len()] == expected);
        assert!(after_steps(apart(), &Threads) == serial);
    }
}
