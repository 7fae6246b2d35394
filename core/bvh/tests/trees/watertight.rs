//! Rays that graze: along faces, and through edges and vertices.

use sinew_bvh::{BuildSettings, Tree, Triangle};
use sinew_math::{Aabb, Random, Ray, Vec3};

use crate::brute::Brute;
use crate::scenes::{METHODS, boxes_of, dynamic, for_each_tree, lattice, options};

/// Each way along each axis, with every mix of signs on the zeros.
fn axis_directions() -> impl Iterator<Item = Vec3> {
    let signs = Aabb::from_center(Vec3::ZERO, Vec3::ONE).corners();
    (Vec3::AXES.into_iter()).flat_map(move |axis| signs.map(|signs| axis * signs))
}

/// Where a ray along an axis first touches a box. With whole numbers, this is exact.
fn first_touch(ray: &Ray, bounds: &Aabb) -> Option<f32> {
    let step = bounds.nearest_point(ray.origin) - ray.origin;
    let distance = step.dot(ray.direction);
    (distance >= 0.0 && step == ray.direction * distance).then_some(distance.abs())
}

fn check_boxes(tree: &impl Tree<Aabb>, boxes: &[Aabb], rays: &[Ray]) {
    for ray in rays {
        let touch = |(bounds, index)| Some((first_touch(ray, bounds)?.to_bits(), index));
        let mut expected: Vec<_> = boxes.iter().zip(0..).filter_map(touch).collect();
        expected.sort_unstable();
        let mut hits = Vec::new();
        tree.all_hits(ray, |_| true, &mut hits).unwrap();
        let found = hits.iter().map(|hit| (hit.distance.to_bits(), hit.index));
        assert_eq!(found.collect::<Vec<_>>(), expected, "{ray:?}");
        assert_eq!(tree.cast_ray(ray).unwrap().as_ref(), hits.first());
    }
}

#[test]
fn rays_along_an_axis_from_a_face_with_negative_zeros_agree_with_brute_force() {
    let triangles = lattice(&mut Random::new(1), 150, 3.0);
    let boxes = boxes_of(&triangles);
    assert!(
        boxes
            .iter()
            .filter(|flat| flat.size().min_element() == 0.0)
            .count()
            > 10
    );
    let rays: Vec<_> = (boxes[..20].iter())
        .flat_map(|bounds| [bounds.min, bounds.max])
        .flat_map(|corner| axis_directions().map(move |direction| Ray::new(corner, direction)))
        .collect();

    check_boxes(&dynamic(&boxes).0, &boxes, &rays);
    let brute = Brute::new(&triangles);
    for leaf_size in [1, 8] {
        let options = BuildSettings::default().with_leaf_size(leaf_size);
        for_each_tree!(&boxes, options, tree => check_boxes(&tree, &boxes, &rays));
        for_each_tree!(&triangles, options, tree => for ray in &rays {
            brute.check_ray(&tree, ray);
        });
    }
}

/// A closed, lumpy ball around the origin, all of which can be seen from near its middle.
fn ball() -> Vec<Triangle> {
    let octant = |signs: Vec3| Vec3::AXES.map(|axis| axis * signs);
    let mut faces = Vec::from(
        Aabb::from_center(Vec3::ZERO, Vec3::ONE)
            .corners()
            .map(octant),
    );
    for _ in 0..3 {
        let quarter = |[a, b, c]: [Vec3; 3]| {
            let [ab, bc, ca] = [a + b, b + c, c + a].map(Vec3::normalize);
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        faces = faces.into_iter().flat_map(quarter).collect();
    }
    let lumpy = |vertex: Vec3| vertex * (1.0 + 0.3 * vertex.x * vertex.y);
    (faces.into_iter().map(|face| face.map(lumpy).into())).collect()
}

#[test]
fn no_ray_leaks_through_the_edges_and_vertices_of_a_closed_mesh() {
    let mut random = Random::new(2);
    let places = [(1.0, 0.0), (1e-3, 0.0), (7.0, 5e3), (1e9, 1e10)];
    for ((size, offset), method) in places.into_iter().zip(METHODS.into_iter().cycle()) {
        let place = |point: Vec3| point * size + offset;
        let placed = |triangle: Triangle| Triangle::from(triangle.vertices.map(place));
        let mesh: Vec<_> = ball().into_iter().map(placed).collect();
        let mut rays = Vec::new();
        for &Triangle {
            vertices: [a, b, c],
        } in &mesh
        {
            for target in [
                a,
                b,
                c,
                a.midpoint(b),
                b.midpoint(c),
                c.lerp(a, random.unit()),
            ] {
                for origin in [Vec3::ZERO, random.in_cube(0.2)].map(place) {
                    rays.push(Ray::new(origin, target - origin));
                }
            }
        }
        for_each_tree!(&mesh, options(method, 4), tree => for ray in &rays {
            let hit = tree.cast_ray(ray).unwrap();
            assert!(hit.is_some_and(|hit| (hit.distance - 1.0).abs() < 1e-3), "{ray:?}");
            assert!(tree.any_hit(ray).unwrap().is_some(), "{ray:?}");
        });
    }
}
