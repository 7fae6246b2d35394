//! What must hold for any tangle of joints.

use sinew_jobs::{Crew, Helper, Jobs, Serial};
use sinew_math::{Random, SimdLevel, Transform, Vec3};
use sinew_solver::{
    Axis, Body, ColorSet, Drive, JointDef, JointState, Locks, Problem, Settings, Solver,
};

use crate::rig::{GROUND, Rig, STEP, block};

fn chance(random: &mut Random, share: f32) -> bool {
    random.range(0.0, 1.0) < share
}

fn power(random: &mut Random, least: f32, most: f32) -> f32 {
    libm::powf(10.0, random.range(least, most))
}

/// With a `wildness` of 1 its numbers are a game's. With 5 they reach their limits.
pub fn any_def(random: &mut Random, wildness: f32) -> JointDef {
    let size = power(random, -wildness, wildness - 1.0);
    let axis = |random: &mut Random, least: f32, most: f32| {
        let min = random.range(least, most);
        let mut axis = if chance(random, 0.4) {
            Axis::limited(min, random.range(min, most))
        } else {
            Axis::FREE
        };
        if chance(random, 0.3) {
            axis = axis.with_spring(
                min,
                power(random, -1.0, 0.8 * wildness),
                power(random, -2.0, 0.6 * wildness),
            );
        }
        if chance(random, 0.3) {
            axis = axis.with_motor(
                power(random, -2.0, 0.8 * wildness),
                power(random, -1.0, wildness * wildness * 1.5),
            );
        }
        if least < 0.0 && chance(random, 0.5) {
            Axis::LOCKED
        } else {
            axis
        }
    };
    let mut def = JointDef::default()
        .with_frames([(); 2].map(|()| Transform::new(random.in_cube(size), random.rotation())))
        .with_linear([(); 3].map(|()| axis(random, -size, size)))
        .with_angular([(); 3].map(|()| axis(random, -3.0, 3.0)));
    if chance(random, 0.3) {
        def.distance = axis(random, 0.0, size);
    }
    def.swing_cone = chance(random, 0.3).then(|| [(); 2].map(|()| power(random, -2.9, 0.49)));
    def.drive = chance(random, 0.3).then(|| {
        Drive::new(
            random.rotation(),
            power(random, 0.0, 0.8 * wildness),
            1.0,
            f32::MAX,
        )
    });
    def
}

fn tangle(seed: u64, bodies: usize, joints: usize, kinds: usize, wildness: f32) -> Rig {
    let (mut random, mut rig) = (Random::new(seed), Rig::new());
    let random = &mut random;
    for index in 0..bodies {
        let mass = power(random, 1.0 - 1.4 * wildness, 2.4 * wildness - 1.0);
        let size = power(random, 0.4 - 0.6 * wildness, 0.7 * wildness - 0.5);
        let mut body = block(mass, (random.in_cube(0.49) + 0.5) * size);
        (body.rotation, body.gyroscopic) = (random.rotation(), true);
        body.angular_velocity = random.in_cube(1.0) * power(random, 0.0, 0.5 * wildness);
        if index % 7 == 3 {
            let [linear, angular] = [(); 2].map(|()| [(); 3].map(|()| chance(random, 0.5)));
            body.locks = Locks { linear, angular };
        } else if index % 11 == 5 {
            body.inverse_mass = 0.0;
        }
        rig.add(body, random.in_cube(size));
    }
    let mut defs: Vec<_> = (0..kinds).map(|_| any_def(random, wildness)).collect();
    defs[0] = JointDef::ball(defs[0].frames.map(|frame| frame.translation));
    while rig.joints.len() < joints {
        let mut pair = [(); 2].map(|()| random.range(0.0, bodies as f32 + 0.99) as usize);
        if rig.joints.len() % 16 == 0 {
            // Enough on one body to overflow.
            pair[0] = 1;
        }
        if pair[0] != pair[1] && pair.iter().any(|&body| rig.bodies[body].inverse_mass > 0.0) {
            rig.join(pair, &defs[rig.joints.len() % kinds]);
        }
    }
    rig
}

pub fn bits(rig: &Rig) -> Vec<u32> {
    let bodies = rig.bodies.iter().flat_map(|body| {
        body.velocity
            .to_array()
            .into_iter()
            .chain(body.rotation.to_array())
    });
    bodies
        .chain(rig.joint_states.iter().flat_map(JointState::to_array))
        .map(f32::to_bits)
        .collect()
}

pub struct Threads;

impl Jobs for Threads {
    fn threads(&self) -> usize {
        3
    }

    fn lend(&self, helper: Helper) {
        std::thread::spawn(move || helper.run());
    }

    fn wait(&self) {
        std::thread::yield_now();
    }
}

#[test]
fn the_bits_are_the_same_at_any_level_on_any_threads_and_in_any_order() {
    let run = |level, jobs: &dyn Jobs, reversed: bool| {
        let mut rig = tangle(1, 600, 1_200, 12, 1.0);
        assert!(rig.joint_links.iter().any(|link| link.color.is_overflow()));
        rig.solver.set_simd_level(level);
        if reversed {
            rig.joint_links.sort_by_key(|link| {
                if link.color.is_overflow() {
                    link.joint
                } else {
                    !link.joint
                }
            });
        }
        for _ in 0..10 {
            rig.step_on(jobs, STEP);
        }
        bits(&rig)
    };
    let expected = run(SimdLevel::best(), &Serial, false);
    assert!(run(SimdLevel::best(), &Threads, false) == expected);
    for level in SimdLevel::available() {
        assert!(run(level, &Serial, true) == expected, "{}", level.name());
    }
}

#[test]
fn no_tangle_makes_a_number_that_is_not_finite() {
    for seed in 0..600 {
        let mut rig = tangle(seed, 6, 9, 9, 1.0 + (seed % 5) as f32);

        rig.settings.substeps = [1, 4, 64][seed as usize % 3];
        for step in 0..20 {
            // The rig checks each motion.
            rig.step_on(
                &Serial,
                [STEP, 1e-6, STEP, 1.0][(step / 3 + seed as usize) % 4],
            );
        }
        for state in rig.joint_states {
            JointState::from_array(state.to_array()).unwrap();
        }
    }
}

#[test]
fn a_warm_step_allocates_nothing() {
    let mut rig = tangle(2, 50, 80, 5, 1.0);
    rig.run(1);
    assert_eq!(allocation_counter::measure(|| rig.run(5)).count_total, 0);
}

#[test]
fn joint_links_that_threads_could_not_share_are_refused() {
    let mut rig = Rig::new();
    let [a, b, c] = [(); 3].map(|()| rig.add(block(1.0, Vec3::ONE), Vec3::ZERO));
    let kinematic = rig.add(Body::STILL, Vec3::ZERO) as u32;
    rig.join([a, b], &JointDef::default());
    rig.join([c, GROUND], &JointDef::default());
    let (good, other) = (rig.joint_links[0], rig.joint_links[1]);
    let color = ColorSet::EMPTY.free_with(ColorSet::EMPTY);
    for (bad, cause) in [
        (other.with_joint(0), "already linked"),
        (other.with_joint(2), "joint does not exist"),
        (other.with_bodies([0, 9]), "body does not exist"),
        (other.with_bodies([3, 3]), "itself"),
        (other.with_bodies([0, kinematic]), "one dynamic body"),
        (other.with_bodies([2, 3]), "one dynamic body"),
        (other.with_color(color), "one dynamic body"),
        (other.with_bodies([2, 3]).with_color(color), "that colour"),
    ] {
        let links = [good, bad];
        let problem = Problem::new(rig.bodies.len(), |index| rig.bodies[index]).with_joints(
            &links,
            &rig.joints,
            &mut rig.joint_states,
        );
        let result = Solver::new().step(
            problem,
            &Settings::default(),
            STEP,
            &mut Crew::new().team(&Serial),
        );
        let message = result.unwrap_err().to_string();
        assert!(
            message.contains("link 1") && message.contains(cause),
            "{message}"
        );
    }
}
