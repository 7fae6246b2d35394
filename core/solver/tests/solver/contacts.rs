//! Contacts, colours and inertia.

use sinew_jobs::{Crew, Serial};
use sinew_math::glam::DMat3;
use sinew_math::{Mat3, Random, Rotation, Vec3};
use sinew_solver::{Body, ColorSet, Contact, Inertia, Link, Problem, Settings, SolveError, Solver};

fn step(bodies: &[Body], links: &[Link], contacts: &mut [Contact]) -> Result<Solver, SolveError> {
    let mut solver = Solver::new();
    let problem = Problem::new(bodies.len(), |index| bodies[index]).with_contacts(links, contacts);
    solver.step(
        problem,
        &Settings::default(),
        1.0 / 60.0,
        &mut Crew::new().team(&Serial),
    )?;
    Ok(solver)
}

/// A body of any shape, and its inverse inertia along the world's axes by plain inversion.
fn any_body(random: &mut Random) -> (Body, Mat3) {
    let (principal, rotation) = (random.rotation().to_matrix(), random.rotation());
    let tensor = principal * Mat3::from_diagonal(random.in_cube(1.0) + 1.5) * principal.transpose();
    let body = Body::STILL
        .with_velocity(random.in_cube(1.0))
        .with_angular_velocity(random.in_cube(1.0))
        .with_inverse_mass(random.range(0.2, 2.0))
        .with_rotation(rotation)
        .with_inertia(Inertia::from_tensor(&tensor.as_dmat3()).unwrap());
    (
        body,
        rotation.to_matrix() * tensor.inverse() * rotation.to_matrix().transpose(),
    )
}

#[test]
fn an_off_centre_hit_gives_the_textbook_impulse() {
    let mut random = Random::new(1);
    for round in 0..200 {
        let ((mut a, inverse_a), (b, inverse_b)) = (any_body(&mut random), any_body(&mut random));
        assert!(
            a.inertia
                .inverse_tensor(a.rotation)
                .abs_diff_eq(inverse_a, 1e-5)
        );
        let (normal, arm_a, arm_b) = (random.direction(), random.in_cube(1.0), random.in_cube(1.0));
        a.velocity += normal * 15.0;
        let restitution = [0.0, 0.7][round % 2];
        let mut contact = Contact::default()
            .with_normal(normal)
            .with_offset(arm_a - arm_b)
            .with_restitution(restitution);
        contact.points[0].anchor = arm_b;
        let link = Link::new(0, [0, 1], 1, ColorSet::EMPTY.free_with(ColorSet::EMPTY));
        let solver = step(&[a, b], &[link], &mut [contact]).unwrap();

        let (lever_a, lever_b) = (arm_a.cross(normal), arm_b.cross(normal));
        let approach = (a.velocity - b.velocity).dot(normal) + a.angular_velocity.dot(lever_a)
            - b.angular_velocity.dot(lever_b);
        let softness = a.inverse_mass
            + b.inverse_mass
            + lever_a.dot(inverse_a * lever_a)
            + lever_b.dot(inverse_b * lever_b);
        let impulse = (1.0 + restitution) * approach / softness;
        for (index, body, inverse, lever, impulse) in [
            (0, a, inverse_a, lever_a, -impulse),
            (1, b, inverse_b, lever_b, impulse),
        ] {
            let motion = solver.motion(index).unwrap();
            assert!(
                motion
                    .velocity
                    .abs_diff_eq(body.velocity + normal * impulse * body.inverse_mass, 1e-3),
                "round {round}"
            );
            assert!(
                motion
                    .angular_velocity
                    .abs_diff_eq(body.angular_velocity + inverse * lever * impulse, 1e-3),
                "round {round}"
            );
        }
    }
}

#[test]
fn links_that_threads_could_not_share_are_refused() {
    let dynamic = Body::STILL.with_inverse_mass(1.0);
    let bodies = [Body::STILL, dynamic, dynamic, dynamic];
    let (moving, anchored) = (
        ColorSet::EMPTY.free_with(ColorSet::EMPTY),
        ColorSet::EMPTY.free_anchored(),
    );
    let good = Link::new(0, [1, 2], 1, moving);
    let other = Link::new(1, [0, 3], 4, anchored);
    let mut contacts = [Contact::default().with_normal(Vec3::Y); 2];
    assert!(step(&bodies, &[good, other], &mut contacts).is_ok());
    for (bad, cause) in [
        (other.with_contact(0), "already linked"),
        (other.with_contact(2), "contact does not exist"),
        (other.with_bodies([0, 4]), "body does not exist"),
        (other.with_bodies([3, 3]), "itself"),
        (other.with_bodies([1, 3]), "static"),
        (other.with_color(moving), "static"),
        (other.with_bodies([3, 2]).with_color(moving), "that colour"),
        (other.with_points(0), "points"),
        (other.with_points(5), "points"),
    ] {
        let message = step(&bodies, &[good, bad], &mut contacts)
            .unwrap_err()
            .to_string();
        assert!(
            message.contains("link 1") && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_body_runs_out_of_colours_into_overflow_and_gets_freed_ones_back() {
    let mut colors = ColorSet::EMPTY;
    let mut take = |anchored: bool| {
        let color = if anchored {
            colors.free_anchored()
        } else {
            colors.free_with(ColorSet::EMPTY)
        };
        assert!(colors.insert(color) && color.is_anchored() == anchored);
        color
    };
    let (moving, anchored) = (
        [(); 60].map(|()| take(false)),
        [(); 20].map(|()| take(true)),
    );
    assert_eq!(
        moving.iter().position(|color| color.is_overflow()),
        Some(47)
    );
    assert_eq!(
        anchored.iter().position(|color| color.is_overflow()),
        Some(15)
    );
    colors.remove(moving[9]);
    assert_eq!(ColorSet::EMPTY.free_with(colors), moving[9]);
}

#[test]
fn an_inertia_that_is_not_positive_is_refused() {
    assert_eq!(Inertia::from_diagonal([1.0, 0.0, 1.0]), None);
    assert_eq!(Inertia::from_diagonal([1.0, f32::NAN, 1.0]), None);
    assert_eq!(
        Inertia::from_tensor(&DMat3::from_cols_array(&[
            1.0, 2.0, 0.0, 2.0, 1.0, 0.0, 0.0, 0.0, 1.0
        ])),
        None
    );
    assert_eq!(
        Inertia::UNIT.inverse_tensor(Rotation::IDENTITY),
        Mat3::IDENTITY
    );
}
