use sinew_collide::{Primitive, Shape, ShapeView};
use sinew_math::{DVec3, Draw, Line, Pose, Random, Rotation, Vec3, clamp};

use crate::reference::{Hull, any_primitive, any_rotation, mesh, place_at_gap};

/// Marches from `start` until `distance` is all but zero.
fn march(limit: f64, distance: impl Fn(f64) -> f64) -> Option<f64> {
    let mut along = 0.0;
    while along <= limit {
        let gap = distance(along);
        if gap < 1e-6 {
            return Some(along);
        }
        along += gap;
    }
    None
}

#[test]
fn rays_hit_primitives_where_marching_does_even_from_far_away() {
    let (mut random, mut hits) = (Random::new(7), 0);
    for round in 0..600 {
        let (primitive, pose) = (
            any_primitive(&mut random),
            Pose::new(random.in_cube(1e5), any_rotation(&mut random)),
        );
        let (shape, hull) = (Shape::from(primitive), Hull::new(&primitive, &pose));
        let direction = if round % 3 == 0 {
            Vec3::AXES[round / 3 % 3]
        } else {
            random.direction()
        };
        let near = pose.position + (random.in_cube(0.6) - direction * 4.0).as_dvec3();
        let expected = march(8.0, |along| {
            hull.distance_to(near + direction.as_dvec3() * along)
        });

        let hit = shape.view().cast_ray(&pose, near, direction, f32::INFINITY);
        assert_eq!(hit.is_some(), expected.is_some(), "round {round}");
        let (Some(hit), Some(expected)) = (hit, expected) else {
            continue;
        };
        hits += 1;
        assert!(
            (f64::from(hit.distance) - expected).abs() < 1e-3,
            "round {round}"
        );
        let point = near + direction.as_dvec3() * expected;
        assert!(
            (hull.support(hit.normal.as_dvec3()) - point.dot(hit.normal.as_dvec3())).abs() < 1e-3,
            "round {round}"
        );
        assert_eq!(
            shape.view().cast_ray(&pose, near, direction, hit.distance),
            Some(hit)
        );
        assert_eq!(
            shape
                .view()
                .cast_ray(&pose, near, direction, hit.distance - 0.01),
            None
        );
        assert_eq!(
            shape.view().cast_ray(&pose, pose.position, direction, 9.0),
            None
        );

        let far = shape.view().cast_ray(
            &pose,
            near - direction.as_dvec3() * 1e6,
            direction,
            f32::INFINITY,
        );
        assert!(
            far.unwrap().normal.distance(hit.normal) < 1e-3,
            "round {round}"
        );
    }
    assert!(hits > 200, "{hits}");
}

#[test]
fn a_ray_hits_either_face_of_a_triangle_and_names_it() {
    let floor = mesh(&[
        [Vec3::ZERO; 3],
        [Vec3::X, Vec3::Z, Vec3::new(-1.0, 0.0, -1.0)],
    ]);
    for up in [Vec3::Y, Vec3::NEG_Y] {
        let hit = floor.view().cast_ray(
            &Pose::at([1e6, 0.0, 0.0]),
            DVec3::new(1e6 + 0.1, f64::from(up.y) * 50.0, 0.0),
            -up,
            50.0,
        );
        assert_eq!(
            hit.map(|hit| (hit.distance, hit.normal, hit.triangle)),
            Some((50.0, up, Some(1)))
        );
    }
}

#[test]
fn a_sweep_stops_just_short_of_touching_and_never_passes_through() {
    let (mut random, mut hits) = (Random::new(8), 0);
    for round in 0..600 {
        let pose = Pose::new(random.in_cube(1e4), any_rotation(&mut random));
        let (still, hull) = if round % 2 == 0 {
            let primitive = any_primitive(&mut random);
            (primitive.into(), Hull::new(&primitive, &pose))
        } else {
            let corners = [(); 3].map(|()| random.in_cube(1.5));
            (
                mesh(&[corners]),
                Hull::of_points(corners.map(|corner| pose.to_world(corner))),
            )
        };
        let moving = any_primitive(&mut random);
        let start = place_at_gap(&mut random, &moving, &hull, pose.position, 1.0);
        let travel = ((pose.position - start.position).as_vec3() + random.in_cube(1.5)) * 3.0;
        let gap_at = |share: f64| {
            hull.distance(&Hull::new(
                &moving,
                &Pose::new(start.position + travel.as_dvec3() * share, start.rotation),
            ))
        };
        let touch = march(1.0, |share| {
            (gap_at(share) - 1e-4) / f64::from(travel.length())
        });

        let Some(share) = still
            .view()
            .sweep(&pose, ShapeView::Primitive(moving), &start, travel)
        else {
            assert_eq!(touch, None, "round {round}");
            continue;
        };
        hits += 1;
        assert!(
            touch.is_none_or(|touch| f64::from(share) <= touch + 1e-4),
            "round {round}"
        );
        // At a corner, a separating axis tells less than the true distance.
        assert!(
            gap_at(share.into()) < 0.05,
            "round {round}: {}",
            gap_at(share.into())
        );
    }
    assert!(hits > 200, "{hits}");
}

#[test]
fn mass_and_moments_are_those_of_a_grid_of_points_inside() {
    let mut random = Random::new(9);
    for _ in 0..9 {
        let primitive = any_primitive(&mut random);
        let reach = primitive.half_extents(Rotation::IDENTITY).as_dvec3();
        let (mut count, mut squares) = (0.0, DVec3::ZERO);
        for index in 0..80 * 80 * 80 {
            let cell = DVec3::new(
                f64::from(index % 80),
                f64::from(index / 80 % 80),
                f64::from(index / 6_400),
            );
            let point = ((cell + 0.5) / 40.0 - 1.0) * reach;
            let core = DVec3::Y * clamp(point.y, reach.x - reach.y, reach.y - reach.x);
            if matches!(primitive, Primitive::Cuboid { .. }) || point.distance(core) <= reach.x {
                count += 1.0;
                squares += point * point;
            }
        }
        let each = 500.0 * (reach / 40.0).element_product();
        let mass = primitive.mass(500.0);
        assert!(
            (f64::from(mass.mass) / (count * each) - 1.0).abs() < 0.01,
            "{primitive:?}"
        );
        let moments = (DVec3::splat(squares.element_sum()) - squares) * each;
        assert!(
            (mass.tensor.diagonal().as_dvec3() / moments).abs_diff_eq(DVec3::ONE, 0.01),
            "{primitive:?}"
        );
    }
}

#[test]
fn bounds_are_tight_and_debug_lines_lie_on_the_surface() {
    let mut random = Random::new(10);
    for _ in 0..60 {
        let (primitive, pose) = (
            any_primitive(&mut random),
            Pose::new(random.in_cube(50.0), random.rotation()),
        );
        let (shape, hull) = (Shape::from(primitive), Hull::new(&primitive, &pose));
        let bounds = shape.view().bounds(&pose);
        for (index, axis) in DVec3::AXES.into_iter().enumerate() {
            assert!((f64::from(bounds.max[index]) - hull.support(axis)).abs() < 1e-4);
            assert!((f64::from(bounds.min[index]) + hull.support(-axis)).abs() < 1e-4);
        }
        let mut lines = Vec::<Line>::new();
        shape.draw_at(&pose, &mut lines);
        assert!(lines.len() >= 12);
        assert!(
            lines
                .iter()
                .all(|line| hull.distance_to(line.to).abs() < 1e-4),
            "{primitive:?}"
        );
    }
}
