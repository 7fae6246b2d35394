//! Rays in other people's meshes, from the folder that `SINEW_DATA` names.

use sinew_assets::Level;
use sinew_bvh::{BuildMethod, BuildSettings, NodeFormat, Tree, Triangle, WideTree};
use sinew_jobs::Serial;
use sinew_math::{Random, Ray, Vec3};

use crate::outside_data::load;

fn trees(level: &Level) -> [WideTree; 3] {
    let options = BuildSettings::default();
    [
        options,
        (options.with_method(BuildMethod::Morton)).with_node_format(NodeFormat::Quantized),
        (options.with_method(BuildMethod::Insertion)).with_leaf_size(3),
    ]
    .map(|options| {
        let tree = WideTree::from_indexed(level.vertices(), level.triangles(), &options, &Serial);
        tree.unwrap()
    })
}

fn triangles(level: &Level) -> Vec<Triangle> {
    let vertex = |index: u32| level.vertices()[index as usize];
    (level.triangles().iter().map(|t| t.map(vertex).into())).collect()
}

/// The nearest crossing of any triangle, grown by a share of its size. It is by Möller and
/// Trumbore's method, in `f64`, and shares nothing with the trees.
fn brute_force(triangles: &[Triangle], ray: &Ray, growth: f64) -> f64 {
    let (origin, direction) = (ray.origin.as_dvec3(), ray.direction.as_dvec3());
    let crossing = |triangle: &Triangle| {
        let [a, b, c] = triangle.vertices.map(Vec3::as_dvec3);
        let (p, q) = (direction.cross(c - a), (origin - a).cross(b - a));
        let scale = 1.0 / p.dot(b - a);
        let [u, v, t] = [(origin - a).dot(p), direction.dot(q), (c - a).dot(q)].map(|x| x * scale);
        (u >= -growth && v >= -growth && u + v <= 1.0 + growth && t >= 0.0).then_some(t)
    };
    (triangles.iter().filter_map(crossing)).fold(f64::INFINITY, f64::min)
}

#[test]
#[ignore = "needs SINEW_DATA"]
fn rays_agree_with_brute_force_in_every_level() {
    for name in [
        "levels/pandora.obj",
        "levels/dungeon.obj",
        "levels/nav_test.obj",
        "levels/undulating.obj",
        "levels/truck_town/town_model.gltf",
    ] {
        let level = load(name);
        let (trees, triangles) = (trees(&level), triangles(&level));
        let (bounds, mut random, mut hits) = (level.bounds(), Random::new(1), 0);
        let slack = f64::from(bounds.size().length()) * 1e-5;
        for round in 0..2000 {
            let origin = bounds.center() + bounds.size() * random.in_cube(0.5);
            let [a, b, c] = triangles[random.below(triangles.len() as u32) as usize].vertices;
            let aimed = ((a + b + c) / 3.0 - origin).normalize();
            let ray = Ray::new(origin, [aimed, random.direction()][round % 2]);
            let hit = trees[0].cast_ray(&ray).unwrap();
            for tree in &trees {
                assert_eq!(tree.cast_ray(&ray), Ok(hit), "{name}: {ray:?}");
                assert_eq!(tree.any_hit(&ray).unwrap().is_some(), hit.is_some());
            }
            // A ray that grazes an edge can go either way.
            let [least, most] = [1e-3, -1e-3].map(|growth| brute_force(&triangles, &ray, growth));
            let distance = hit.map_or(f64::INFINITY, |hit| hit.distance.into());
            let agrees = (least - slack..=most + slack).contains(&distance);
            assert!(
                agrees,
                "{name}: {ray:?} gives {distance}, not {least} to {most}"
            );
            hits += usize::from(hit.is_some());
        }
        assert!(hits > 1000, "{name}: {hits}");
    }
}

/// Whether a closed mesh wraps around a point, by the sum of its triangles' solid angles (Van
/// Oosterom and Strackee, 1983).
fn is_inside(triangles: &[Triangle], point: Vec3) -> bool {
    let half_angle = |triangle: &Triangle| {
        let [a, b, c] = triangle
            .vertices
            .map(|v| (v - point).as_dvec3().normalize());
        a.dot(b.cross(c))
            .atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(half_angle).sum::<f64>().abs() > std::f64::consts::PI
}

#[test]
#[ignore = "needs SINEW_DATA"]
fn no_ray_from_inside_spot_to_one_of_its_vertices_leaks() {
    let spot = load("shapes/spot.obj");
    let (triangles, bounds, mut random) = (triangles(&spot), spot.bounds(), Random::new(2));
    let points = std::iter::repeat_with(|| bounds.center() + bounds.size() * random.in_cube(0.5));
    let inside = points
        .take(500)
        .filter(|&point| is_inside(&triangles, point));
    let origins: Vec<_> = inside.collect();
    assert!(origins.len() > 50, "{}", origins.len());
    for tree in trees(&spot) {
        for &origin in &origins {
            for &vertex in spot.vertices() {
                let ray = Ray::new(origin, vertex - origin);
                assert!(tree.cast_ray(&ray).unwrap().is_some(), "{ray:?}");
                assert!(tree.any_hit(&ray).unwrap().is_some(), "{ray:?}");
            }
        }
    }
}
