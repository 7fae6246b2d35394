//! The least world that can hold joints: bodies whose origins are their centres of mass.

use sinew_jobs::{Crew, Jobs, Serial};
use sinew_math::{DVec3, Pose, Rotation, Vec3};
use sinew_solver::{
    Body, ColorSet, Contact, Coordinates, Inertia, Joint, JointDef, JointLink, JointState, Link,
    Problem, Settings, Solver,
};

pub const G: f32 = 9.81;
pub const STEP: f32 = 1.0 / 60.0;
/// The static body.
pub const GROUND: usize = 0;

/// A box with these sides, under gravity.
pub fn block(mass: f32, sides: impl Into<Vec3>) -> Body {
    let squares = sides.into().map(|side| side * side);
    Body::STILL
        .with_acceleration(Vec3::new(0.0, -G, 0.0))
        .with_inverse_mass(1.0 / mass)
        .with_inertia(
            Inertia::from_diagonal((squares.element_sum() - squares) * (mass / 12.0)).unwrap(),
        )
}

pub fn weightless(mass: f32, sides: impl Into<Vec3>) -> Body {
    block(mass, sides).with_acceleration(Vec3::ZERO)
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not within {tolerance} of {expected}"
    );
}

#[derive(Default)]
pub struct Rig {
    pub bodies: Vec<Body>,
    pub positions: Vec<DVec3>,
    pub defs: Vec<JointDef>,
    pub joints: Vec<Joint>,
    pub joint_states: Vec<JointState>,
    pub joint_links: Vec<JointLink>,
    pub contacts: Vec<Contact>,
    pub links: Vec<Link>,
    pub settings: Settings,
    pub solver: Solver,
    colors: Vec<ColorSet>,
    crew: Crew,
}

impl Rig {
    pub fn new() -> Self {
        let mut rig = Self::default();
        rig.add(Body::STILL, Vec3::ZERO);
        rig
    }

    /// A rig with one body, whose index is 1, joined to the ground.
    pub fn with(body: Body, position: impl Into<Vec3>, def: &JointDef) -> Self {
        let mut rig = Self::new();
        let body = rig.add(body, position);
        rig.join([GROUND, body], def);
        rig
    }

    pub fn add(&mut self, body: Body, position: impl Into<Vec3>) -> usize {
        self.bodies.push(body);
        self.positions.push(position.into().as_dvec3());
        self.colors.push(ColorSet::EMPTY);
        self.bodies.len() - 1
    }

    pub fn join(&mut self, bodies: [usize; 2], def: &JointDef) {
        def.validate().unwrap();
        let [a, b] =
            bodies.map(|body| (self.bodies[body].inverse_mass > 0.0).then_some(self.colors[body]));
        let color = match (a, b) {
            (Some(a), Some(b)) => a.free_with(b),
            _ => a.or(b).unwrap().free_anchored(),
        };
        for body in bodies {
            self.colors[body].insert(color);
        }
        self.joint_links.push(JointLink::new(
            self.joints.len() as u32,
            bodies.map(|body| body as u32),
            color,
        ));
        let joint = Joint::new(def, [Vec3::ZERO; 2]);
        self.joints.push(joint);
        self.joint_states.push(joint.first_state());
        self.defs.push(*def);
    }

    /// Stands a unit cube on the ground or on another, by a contact that is never made again.
    pub fn stand(&mut self, body: usize, on: usize, friction: f32) {
        let mut contact = Contact::default()
            .with_normal(Vec3::Y)
            .with_friction(friction);
        contact.offset = (self.positions[body] - self.positions[on]).as_vec3();
        for (point, [x, z]) in
            contact
                .points
                .iter_mut()
                .zip([[0.5, 0.5], [-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5]])
        {
            point.anchor = Vec3::new(x, -0.5, z);
        }
        let empty = ColorSet::EMPTY;
        self.links.push(Link::new(
            self.contacts.len() as u32,
            [on as u32, body as u32],
            4,
            if on == GROUND {
                empty.free_anchored()
            } else {
                empty.free_with(empty)
            },
        ));
        self.contacts.push(contact);
    }

    pub fn pose(&self, body: usize) -> Pose {
        Pose::new(self.positions[body], self.bodies[body].rotation)
    }

    pub fn coordinates(&self, joint: usize) -> Coordinates {
        let [a, b] = self.joint_links[joint]
            .bodies
            .map(|body| self.pose(body as usize));
        self.defs[joint].coordinates(&a, &b)
    }

    /// About the origin.
    pub fn angular_momentum(&self, index: usize) -> Vec3 {
        let body = &self.bodies[index];
        body.inertia.inverse_tensor(body.rotation).inverse() * body.angular_velocity
            + self.positions[index].as_vec3().cross(body.velocity) / body.inverse_mass
    }

    pub fn step_on(&mut self, jobs: &dyn Jobs, seconds: f32) {
        for link in &mut self.joint_links {
            let [a, b] = link.bodies.map(|body| self.positions[body as usize]);
            link.offset = (b - a).as_vec3();
        }
        let bodies = &self.bodies;
        let problem = Problem::new(bodies.len(), |index| bodies[index])
            .with_contacts(&self.links, &mut self.contacts)
            .with_joints(&self.joint_links, &self.joints, &mut self.joint_states);
        self.solver
            .step(problem, &self.settings, seconds, &mut self.crew.team(jobs))
            .unwrap();
        for (index, (body, position)) in self.bodies.iter_mut().zip(&mut self.positions).enumerate()
        {
            let motion = self.solver.motion(index).unwrap();
            assert!(
                (motion.velocity + motion.angular_velocity + motion.translation + motion.turn)
                    .is_finite(),
                "{motion:?} {body:?} {seconds}"
            );
            // The limits of a world.
            body.velocity = motion.velocity.clamp_length_max(2_000.0);
            body.angular_velocity = motion.angular_velocity.clamp_length_max(1_000.0);
            let turn = motion.turn.clamp_length_max(1_000.0 * seconds);
            body.rotation = (Rotation::from_scaled_axis(turn) * body.rotation).normalize();
            *position += motion
                .translation
                .clamp_length_max(2_000.0 * seconds)
                .as_dvec3();
        }
    }

    pub fn run(&mut self, steps: usize) {
        for _ in 0..steps {
            self.step_on(&Serial, STEP);
        }
    }

    /// The mean time between the first four rises of `value` through zero.
    pub fn period(&mut self, value: impl Fn(&Self) -> f32) -> f32 {
        let mut rises = Vec::new();
        for step in 0..2_000 {
            let before = value(self);
            self.run(1);
            let after = value(self);
            if before < 0.0 && after >= 0.0 {
                rises.push((step as f32 + before / (before - after)) * STEP);
            }
            if rises.len() == 4 {
                return (rises[3] - rises[0]) / 3.0;
            }
        }
        panic!("it rose only at {rises:?}")
    }
}
