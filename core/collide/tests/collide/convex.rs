use core::f32::consts::FRAC_PI_2;

use sinew_collide::{Contacts, Manifold, Shape};
use sinew_math::{DVec3, Draw, Line, Pose, Random, Rotation, Vec3, max, min};

use crate::reference::{any_convex, any_rotation, mesh, pose_near};
use crate::solids::{Solid, check_contacts, check_separation};

/// Calls `check` on seeded pairs that are from `least` to `most` apart. Every fourth first shape
/// is a triangle, if `triangles` is set.
fn for_pairs(
    seed: u64,
    rounds: u32,
    triangles: bool,
    [least, most]: [f32; 2],
    mut check: impl FnMut(&Shape, &Solid, &Shape, &Solid) -> Result<(), String>,
) {
    let (mut random, mut failures) = (Random::new(seed), Vec::new());
    for round in 0..rounds {
        let a = if triangles && round % 4 == 0 {
            mesh(&[[(); 3].map(|()| random.in_cube(1.5))])
        } else {
            any_convex(&mut random)
        };
        let (b, gap) = (any_convex(&mut random), random.range(least, most));
        let gap = if round % 5 == 1 { 0.0 } else { gap };
        let pose_a = Pose::new(random.in_cube(1e5), any_rotation(&mut random));
        let pose_b = pose_near(&mut random, &a, &pose_a, &b, gap);
        if let Err(failure) = check(
            &a,
            &Solid::new(a.view(), &pose_a),
            &b,
            &Solid::new(b.view(), &pose_b),
        ) {
            failures.push(format!(
                "round {round}, gap {gap}: {failure}: {a:?} and {b:?}"
            ));
        }
    }
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures[..failures.len().min(12)].join("\n")
    );
}

#[test]
fn separations_of_convex_shapes_are_proved_by_their_normal_and_points() {
    for (seed, gaps) in [(1, [0.0, 3.0]), (2, [-0.002, 0.002]), (3, [-0.6, 0.0])] {
        for_pairs(seed, 3_000, seed == 1, gaps, |a, at_a, b, at_b| {
            let found = a
                .view()
                .separation(&at_a.pose, b.view(), &at_b.pose, f32::INFINITY)
                .ok_or("none")?;
            assert!(
                found.distance.abs() < 1e-5
                    || a.view().overlaps(&at_a.pose, b.view(), &at_b.pose)
                        == (found.distance < 0.0)
            );
            assert_eq!(
                a.view()
                    .separation(&at_a.pose, b.view(), &at_b.pose, found.distance - 0.02),
                None
            );
            check_separation(at_a, at_b, &found, 1e-4)
        });
    }
}

#[test]
fn contacts_of_any_convex_pair_suit_their_distance_in_either_order() {
    let mut contacts = Contacts::new();
    for_pairs(4, 6_000, true, [-0.05, 0.03], |a, at_a, b, at_b| {
        let found = a
            .view()
            .separation(&at_a.pose, b.view(), &at_b.pose, 1.0)
            .ok_or("none")?;
        contacts.find(a.view(), &at_a.pose, b.view(), &at_b.pose, 0.02);
        let hints = contacts
            .manifolds()
            .iter()
            .map(Manifold::normal)
            .chain([found.normal]);
        let (distance, sunk_ratio) = if a.view().is_convex() {
            (found.distance.into(), 1.0)
        } else {
            (
                hints
                    .map(|hint| at_a.widest_gap(at_b, hint.as_dvec3()))
                    .fold(f64::MIN, max),
                3.0,
            )
        };
        check_contacts(at_a, at_b, &contacts, distance, sunk_ratio)?;
        contacts.find(b.view(), &at_b.pose, a.view(), &at_a.pose, 0.02);
        check_contacts(at_b, at_a, &contacts, distance, sunk_ratio)
    });
}

#[test]
fn a_cast_stops_within_a_tenth_of_a_millimetre_and_misses_only_what_it_clears() {
    let (mut random, mut hits) = (Random::new(5), 0);
    for_pairs(6, 3_000, true, [0.01, 3.0], |a, at_a, b, at_b| {
        let travel =
            ((at_a.pose.position - at_b.pose.position).as_vec3() + random.in_cube(1.2)) * 1.5;
        let gap_at = |share: f32| {
            let moved = at_b.moved(travel.as_dvec3() * f64::from(share));
            a.view()
                .separation(&at_a.pose, b.view(), &moved.pose, f32::INFINITY)
                .unwrap()
                .distance
        };
        let hit = a
            .view()
            .cast_shape(&at_a.pose, b.view(), &at_b.pose, travel);
        let free = hit.map_or(1.0, |hit| hit.share);
        let least = (0..=24_u8)
            .map(|step| gap_at(free * f32::from(step) / 24.0))
            .fold(f32::MAX, min);
        let swept = a.view().sweep(&at_a.pose, b.view(), &at_b.pose, travel);
        if least < -3e-5 || (gap_at(0.0) > 1e-3 && swept.unwrap_or(1.0) > free + 1e-3) {
            return Err(format!("it sinks to {least}; {hit:?}, {swept:?}"));
        }
        let Some(hit) = hit else { return Ok(()) };
        hits += 1;
        let (normal, moved) = (
            hit.normal.as_dvec3(),
            at_b.moved(travel.as_dvec3() * f64::from(free)),
        );
        let errors = [
            gap_at(free).into(),
            at_a.gap_along(&moved, normal),
            at_a.height_of(hit.position, normal),
            moved.height_of(hit.position, -normal),
        ];
        (errors.iter().all(|error| error.abs() < 2e-4)
            && gap_at(free) < 1.1e-4
            && hit.normal.dot(travel) < 0.0)
            .then_some(())
            .ok_or(format!("{errors:?}"))
    });
    assert!((1_200..2_700).contains(&hits), "{hits}");
}

#[test]
fn what_touches_at_the_start_stops_only_a_move_further_in() {
    for_pairs(7, 1_500, false, [-0.02, 0.0], |a, at_a, b, at_b| {
        let found = a
            .view()
            .separation(&at_a.pose, b.view(), &at_b.pose, 1.0)
            .unwrap();
        if found.distance > 1e-5 {
            // Two tips have passed each other.
            return Ok(());
        }
        let cast = |travel| {
            a.view()
                .cast_shape(&at_a.pose, b.view(), &at_b.pose, travel)
        };
        let inward = cast(-found.normal).ok_or("it went in")?;
        let along = found.normal.any_orthonormal_vector();
        let is_right = inward.share == 0.0
            && (inward.overlapped || found.distance > -1e-5)
            && cast(found.normal).is_none()
            && cast(along).is_none();
        is_right
            .then_some(())
            .ok_or(format!("{inward:?}, {:?}", cast(along)))
    });
}

#[test]
fn a_sweep_with_a_skin_sinks_in_by_that_much() {
    let (mut random, floor) = (
        Random::new(8),
        mesh(&[[Vec3::X * 50.0, Vec3::Z * 50.0, Vec3::new(-50.0, 0.0, -50.0)]]),
    );
    for round in 0..300 {
        let (still, height) = [
            (floor.clone(), 0.0),
            (Shape::plane(), 0.0),
            (Shape::cylinder(20.0, 1.0), -1.0),
        ][round % 3]
            .clone();
        let (shape, start) = (
            any_convex(&mut random),
            Pose::new([0.0, 5.0, 0.0], random.rotation()),
        );
        let (skin, travel) = (
            0.25 * shape.view().inner_radius(),
            Vec3::new(1.0, -9.0, 2.0),
        );
        let share = still
            .view()
            .sweep_inside(
                &Pose::at([0.0, height, 0.0]),
                shape.view(),
                &start,
                travel,
                skin,
            )
            .unwrap();
        let depth = -Solid::new(shape.view(), &start).furthest(DVec3::NEG_Y).y as f32 + 9.0 * share;
        assert!(
            (0.9..1.75).contains(&(depth / skin)),
            "round {round}: {depth} for {skin}"
        );
    }
}

#[test]
fn rays_enter_convex_shapes_on_their_surface_and_nearest_points_lie_there() {
    let (mut random, mut hits) = (Random::new(9), 0);
    for round in 0..2_000 {
        let (shape, pose) = (
            any_convex(&mut random),
            Pose::new(random.in_cube(1e5), any_rotation(&mut random)),
        );
        let (view, solid) = (shape.view(), Solid::new(shape.view(), &pose));
        let direction = if round % 3 == 0 {
            Vec3::AXES[round / 3 % 3] * [1.0, -1.0][round % 2]
        } else {
            random.direction()
        };
        let aim = pose.position + (random.in_cube(0.7) * random.below(4) as f32 / 3.0).as_dvec3();
        let origin = aim - direction.as_dvec3() * 4.0;
        let nearest = |point| view.nearest_point(&pose, point, f32::INFINITY).unwrap();

        let near = nearest(aim);
        assert!(
            solid.height_of(near.position, near.normal.as_dvec3()).abs() < 1e-4,
            "round {round}"
        );
        assert!(
            (solid.height_of(aim, near.normal.as_dvec3()) - f64::from(near.distance)).abs() < 1e-4,
            "round {round}"
        );

        let hit = view.cast_ray(&pose, origin, direction, f32::INFINITY);
        let free = hit.map_or(8.0, |hit| hit.distance);
        let least = (0..=40_u8)
            .map(|step| {
                nearest(origin + (direction * free * f32::from(step) / 40.0).as_dvec3()).distance
            })
            .fold(f32::MAX, min);
        assert!(
            least > -1e-4,
            "round {round}: {shape:?} is entered by {least}"
        );
        if let Some(hit) = hit {
            hits += 1;
            let (point, normal) = (
                origin + (direction * hit.distance).as_dvec3(),
                hit.normal.as_dvec3(),
            );
            assert!(nearest(point).distance.abs() < 1e-4, "round {round}");
            assert!(
                (solid.furthest(normal) - point).dot(normal) < 1e-4,
                "round {round}"
            );
        }
        assert_eq!(
            view.cast_ray(&pose, pose.to_world(view.centroid()), direction, 9.0),
            None
        );
    }
    assert!(hits > 1_000, "{hits}");
}

#[test]
fn bounds_radii_and_lines_fit_every_convex_shape() {
    let mut random = Random::new(10);
    for _ in 0..120 {
        let (shape, pose) = (
            any_convex(&mut random),
            Pose::new(random.in_cube(50.0), random.rotation()),
        );
        let (view, solid) = (shape.view(), Solid::new(shape.view(), &pose));
        let bounds = view.bounds(&pose);
        for (index, axis) in DVec3::AXES.into_iter().enumerate() {
            assert!((f64::from(bounds.max[index]) - solid.furthest(axis)[index]).abs() < 1e-4);
            assert!((f64::from(bounds.min[index]) - solid.furthest(-axis)[index]).abs() < 1e-4);
        }
        let inside = view
            .nearest_point(&pose, pose.to_world(view.centroid()), 0.0)
            .unwrap();
        assert!(
            (inside.distance + view.inner_radius()).abs() < 1e-4,
            "{shape:?}"
        );
        let mut lines = Vec::<Line>::new();
        shape.draw_at(&pose, &mut lines);
        let reach = lines.iter().fold(0.0, |most, line| {
            max(
                max(
                    line.to.distance(pose.position),
                    line.from.distance(pose.position),
                ),
                most,
            )
        });
        assert!(
            (reach - f64::from(view.outer_radius())).abs() < 1e-4,
            "{shape:?}"
        );
        assert!(lines.iter().all(|line| {
            view.nearest_point(&pose, line.to, 1.0)
                .unwrap()
                .distance
                .abs()
                < 1e-4
        }));
    }
}

fn floors() -> [(Shape, Pose); 4] {
    let square =
        [[-9.0, -9.0], [9.0, -9.0], [9.0, 9.0], [-9.0, 9.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
    [
        (Shape::plane(), Pose::IDENTITY),
        (Shape::cuboid([9.0, 1.0, 9.0]), Pose::at([0.0, -1.0, 0.0])),
        (Shape::cylinder(9.0, 1.0), Pose::at([0.0, -1.0, 0.0])),
        (
            mesh(&[
                [square[0], square[1], square[2]],
                [square[0], square[2], square[3]],
            ]),
            Pose::IDENTITY,
        ),
    ]
}

fn on(floor: &(Shape, Pose), shape: &Shape, pose: &Pose) -> Manifold {
    let mut contacts = Contacts::new();
    contacts.find(floor.0.view(), &floor.1, shape.view(), pose, 0.02);
    let [manifold] = contacts.manifolds() else {
        panic!("{floor:?}: {contacts:?}")
    };
    assert!(
        manifold.normal().distance(Vec3::Y) < 1e-6,
        "{floor:?}: {manifold:?}"
    );
    *manifold
}

#[test]
fn a_cap_stands_on_four_points_of_its_rim_and_a_side_lies_on_two_right_under_its_axis() {
    for floor in floors() {
        for shape in [Shape::cylinder(0.5, 1.0), Shape::cone(0.5, 1.0)] {
            let standing = on(&floor, &shape, &Pose::at([0.1, 0.9999, 0.0]));
            let places: Vec<_> = standing
                .points()
                .iter()
                .map(|point| point.position + Vec3::Y)
                .collect();
            assert_eq!(places.len(), 4);
            assert!(
                places.iter().all(|place| place.length() > 0.46)
                    && places.iter().sum::<Vec3>().length() < 0.5,
                "{places:?}"
            );
        }
        for step in 0..50_u8 {
            let rolled = Rotation::from_axis_angle(Vec3::X, FRAC_PI_2)
                * Rotation::from_axis_angle(Vec3::Y, 0.13 * f32::from(step));
            let lying = on(
                &floor,
                &Shape::cylinder(0.5, 1.0),
                &Pose::new([0.3, 0.4999, 0.0], rolled),
            );
            assert_eq!(lying.points().len(), 2);
            for point in lying.points() {
                assert!(
                    point.position.abs().distance(Vec3::new(0.0, 0.5, 1.0)) < 1e-4,
                    "{floor:?}: {lying:?}"
                );
            }
        }
    }
}

#[test]
fn a_plane_is_solid_however_deep_and_however_far_from_its_position() {
    let (mut random, plane) = (Random::new(11), Shape::plane());
    for _ in 0..200 {
        let (pose, shape) = (
            Pose::new(random.in_cube(1e3), any_rotation(&mut random)),
            any_convex(&mut random),
        );
        let up = pose.rotation.rotate_f64(DVec3::Y);
        let local = random.in_cube(1.0).as_dvec3() * DVec3::new(1e5, 5.0, 1e5);
        let place = Pose::new(
            pose.position + pose.rotation.rotate_f64(local),
            random.rotation(),
        );
        let gap = (Solid::new(shape.view(), &place).furthest(-up) - pose.position).dot(up) as f32;

        let found = shape
            .view()
            .separation(&place, plane.view(), &pose, 9.0)
            .unwrap();
        assert!(
            (found.distance - gap).abs() < 1e-5 && found.normal.as_dvec3().distance(-up) < 1e-6
        );
        let hit = plane
            .view()
            .cast_shape(&pose, shape.view(), &place, up.as_vec3() * -10.0)
            .unwrap();
        assert!((hit.share * 10.0 - max(gap, 0.0)).abs() < 1.1e-4);
        let ray = plane
            .view()
            .cast_ray(&pose, place.position, -up.as_vec3(), 9.0);
        assert_eq!(
            ray.map(|hit| (f64::from(hit.distance) - local.y).abs() < 1e-5),
            (local.y > 0.0).then_some(true)
        );
        let bounds = plane.view().bounds(&pose);
        assert!(bounds.is_valid() && (gap > 0.0 || bounds.overlaps(&shape.view().bounds(&place))));
    }
    assert!(plane.view().bounds(&Pose::IDENTITY).max.y < 1e-6);
}
