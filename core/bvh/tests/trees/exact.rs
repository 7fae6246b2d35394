//! The tests on one primitive, beside other formulas in `f64` and cases worked out by hand.

use sinew_bvh::{Predicate, Region, Sphere, Tree, Triangle};
use sinew_math::{Aabb, Random, Ray, Vec3, min};

use crate::scenes::{soup, unit_cube, wide};

/// After Möller and Trumbore (1997): the distance, and the least barycentric coordinate.
fn crossing(triangle: &Triangle, ray: &Ray) -> (f64, f64) {
    let [a, b, c] = triangle.vertices.map(Vec3::as_dvec3);
    let (from, direction) = (ray.origin.as_dvec3() - a, ray.direction.as_dvec3());
    let (p, q) = (direction.cross(c - a), from.cross(b - a));
    let [u, v, t] = [from.dot(p), direction.dot(q), (c - a).dot(q)].map(|x| x / p.dot(b - a));
    (t, min(min(u, v), 1.0 - u - v))
}

/// Points all over a triangle, at most a twentieth of an edge apart.
fn samples(triangle: &Triangle) -> impl Iterator<Item = Vec3> {
    let [a, b, c] = triangle.vertices;
    (0..=20_u8).flat_map(move |i| {
        (0..=20 - i).map(move |j| a + ((b - a) * f32::from(i) + (c - a) * f32::from(j)) / 20.0)
    })
}

fn least(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(f32::INFINITY, min)
}

#[test]
fn rays_meet_either_face_of_a_triangle_where_another_formula_says() {
    let (mut random, mut hits) = (Random::new(1), 0);
    for triangle in soup(&mut random, 5000, 1.0, 3.0) {
        let ray = Ray::new(random.in_cube(1.0), random.direction() * 3.0);
        let hit = wide(&[triangle]).cast_ray(&ray).unwrap();
        let (distance, inset) = crossing(&triangle, &ray);
        if inset.abs() > 1e-4 && distance.abs() > 1e-4 {
            assert_eq!(hit.is_some(), inset > 0.0 && distance > 0.0, "{ray:?}");
        }
        if let Some(hit) = hit {
            hits += 1;
            assert!((f64::from(hit.distance) - distance).abs() < 1e-4, "{ray:?}");
        }
    }
    assert!(hits > 200, "{hits}");
}

#[test]
fn a_ray_reaches_exactly_as_far_as_its_length() {
    let ray = Ray::new([0.25, 0.25, 3.0], Vec3::NEG_Z * 2.0);
    let tree = wide(&[Triangle::new(Vec3::ZERO, Vec3::X, Vec3::Y)]);
    let reaches = |length| {
        tree.cast_ray(&ray.with_max_distance(length))
            .unwrap()
            .is_some()
    };
    assert!(reaches(1.5) && !reaches(1.5_f32.next_down()));
}

#[test]
fn the_nearest_point_and_spheres_agree_with_a_dense_sampling() {
    let mut random = Random::new(2);
    let mut triangles = soup(&mut random, 300, 1.0, 1.0);
    triangles.push(Triangle::new(Vec3::ZERO, Vec3::X, Vec3::NEG_X));
    triangles.push(Triangle::from([Vec3::ONE; 3]));
    for triangle in triangles {
        let (tree, point) = (wide(&[triangle]), random.in_cube(2.0));
        let found = tree.nearest_point(point, f32::INFINITY).unwrap().unwrap();
        let to = |point: Vec3| least(samples(&triangle).map(|sample| sample.distance(point)));
        assert!(found.distance <= to(point) + 1e-5 && to(found.point) < 0.1);
        assert!((found.point.distance(point) - found.distance).abs() < 1e-5);
        for (scale, touches) in [(0.999, false), (1.001, true)] {
            let radius = found.distance * scale;
            let mut touching = Vec::new();
            tree.collect(&Sphere::new(point, radius).unwrap(), &mut touching);
            assert_eq!(!touching.is_empty(), touches);
            assert_eq!(
                tree.nearest_point(point, radius).unwrap().is_some(),
                touches
            );
        }
    }
}

#[test]
fn a_swept_box_stops_where_it_first_touches_a_triangle() {
    let (mut random, mut hits) = (Random::new(3), 0);
    for triangle in soup(&mut random, 400, 0.5, 1.0) {
        let (start, half) = (random.in_cube(2.5), random.in_cube(0.2) + 0.4);
        let travel = random.in_cube(1.0) - start;
        let at = |share: f32| Aabb::from_center(start + travel * share, half);
        let gap = |bounds: Aabb| {
            least(samples(&triangle).map(|sample| bounds.nearest_point(sample).distance(sample)))
        };
        let tree = wide(&[triangle]);
        let share = tree
            .cast_box(&at(0.0), travel)
            .unwrap()
            .map(|hit| hit.distance);
        if let Some(share) = share {
            hits += 1;
            assert!(gap(at(share)) < 0.1 && triangle.overlaps(&at(share).grown(1e-4)));
        }
        for step in (0..20_u8).filter(|_| share != Some(0.0)) {
            let earlier = at(share.unwrap_or(1.0) * f32::from(step) / 20.0);
            assert!(gap(earlier) > 0.0 && !triangle.overlaps(&earlier));
        }
    }
    assert!((100..380).contains(&hits), "{hits}");
}

#[test]
fn boxes_are_solid() {
    let tree = wide(&[unit_cube(2.0, 0.0, 0.0)]);
    let cast = |x: f32| tree.cast_ray(&Ray::new([x, 0.5, 0.5], Vec3::X)).unwrap();
    let distances = [0.0, 2.5, 3.5].map(|x| cast(x).map(|hit| hit.distance));
    assert_eq!(distances, [Some(2.0), Some(0.0), None]);

    let sweep = |travel: Vec3| tree.cast_box(&unit_cube(0.0, 0.0, 0.0), travel).unwrap();
    let travels = [Vec3::X * 4.0, Vec3::X * 0.9, Vec3::new(4.0, 4.1, 0.0)];
    let shares = travels.map(|travel| sweep(travel).map(|hit| hit.distance));
    assert_eq!(shares, [Some(0.25), None, None]);

    let found = tree.nearest_point([6.0, 5.0, 0.5], 5.0).unwrap().unwrap();
    assert_eq!(
        (found.point, found.distance),
        (Vec3::new(3.0, 1.0, 0.5), 5.0)
    );
}

#[test]
fn regions_combine_by_and_and_or() {
    fn found(region: &impl Region) -> Vec<u32> {
        // The corner at (1, 1) of each one's box is empty.
        let at = |z: f32| Triangle::new([0.0, 0.0, z], [1.0, 0.0, z], [0.0, 1.0, z]);
        let mut indices = Vec::new();
        wide(&[0.0, 1.0, 2.0, 3.0].map(at)).collect(region, &mut indices);
        indices
    }
    let corners = Aabb::new([0.8, 0.8, -1.0], [2.0, 2.0, 9.0]);
    let low = Aabb::new([0.0; 3], [1.0; 3]);
    let ball = Sphere::new([0.0, 0.0, 1.5], 0.5).unwrap();
    let high = Predicate(|bounds: &Aabb| bounds.max.z > 2.5);
    assert_eq!(found(&corners), [0_u32; 0]);
    assert_eq!(found(&corners.or(high)), [3]);
    assert_eq!(found(&low.and(ball)), [1]);
    assert_eq!(found(&low.or(ball)), [0, 1, 2]);
}
