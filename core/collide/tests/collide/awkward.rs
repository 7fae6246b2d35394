//! Ordinary input that is awkward: ties, exact touching, and sizes that are far apart.

use core::f32::consts::{FRAC_PI_2, TAU};

use sinew_collide::{
    Contacts, ConvexHull, DecomposeSettings, Heightfield, Manifold, Shape, decompose,
};
use sinew_math::{Aabb, DVec3, Pose, Random, Rotation, Vec3, min};

use crate::reference::{any_rotation, boxes, mesh, triangles};
use crate::solids::{Solid, check_contacts, check_separation};

#[test]
fn a_shape_on_the_axis_of_a_cone_leaves_by_the_side_or_the_base_whichever_is_nearer() {
    let mut random = Random::new(1);
    for round in 0..400 {
        let (radius, half_height) = (random.range(0.1, 1.0), random.range(0.1, 1.0));
        let (rod, thick) = ([0.0, 0.01, 0.3][round % 3], random.range(0.02, 0.2));
        let y = random.range(-half_height, half_height);
        let slant = libm::hypotf(2.0 * half_height, radius);
        let (out, up) = (2.0 * half_height / slant, radius / slant);
        let (shape, to_side, to_base) = if round % 2 == 0 {
            (Shape::capsule(thick, rod), thick + rod * up, thick + rod)
        } else {
            (
                Shape::cylinder(thick, rod + 0.01),
                thick * out + (rod + 0.01) * up,
                rod + 0.01,
            )
        };
        let depths = [
            (half_height - y) * up + to_side,
            half_height + y + to_base,
            half_height - y + to_base,
            radius + thick,
        ];
        let depth = depths.into_iter().fold(f32::MAX, min);
        let pose = Pose::new(DVec3::ZERO, any_rotation(&mut random));
        let inner = Pose::new(pose.to_world(Vec3::Y * y), pose.rotation);
        let cone = Shape::cone(radius, half_height);
        let found = cone
            .view()
            .separation(&pose, shape.view(), &inner, 0.0)
            .unwrap();
        assert!(
            (found.distance + depth).abs() < 1e-4,
            "round {round}: {found:?}, not {depth}"
        );
        check_separation(
            &Solid::new(cone.view(), &pose),
            &Solid::new(shape.view(), &inner),
            &found,
            1e-4,
        )
        .unwrap();
    }
}

#[test]
fn no_contact_lies_beyond_the_tip_of_a_sliver_of_a_hull() {
    let hair = 1.0 / 32_768.0;
    let corners = [
        Vec3::new(0.0, 0.5, 0.0),
        Vec3::new(3.0 * hair, -0.25, -hair),
        Vec3::new(0.5, 33.0 * hair, 0.0),
        Vec3::ZERO,
    ];
    let blade = Shape::from(ConvexHull::new(&corners).unwrap())
        .scaled([-0.25, -0.824_493_4, -0.825_592_04])
        .unwrap();
    assert_contacts_suit(
        (Shape::cone(0.02, 1.0), Pose::IDENTITY),
        (blade, Pose::IDENTITY),
    );
}

#[test]
fn no_contact_lies_beside_the_thin_end_of_a_spike_that_crosses_a_rod() {
    let spike = Rotation::from([1.0, -0.000_122, -0.000_122, -0.000_122]);
    let rod = Rotation::from([-0.999_109, -0.024_368, -0.024_368, -0.024_368]);
    assert_contacts_suit(
        (Shape::cone(0.02, 0.25), Pose::new(DVec3::ZERO, spike)),
        (
            Shape::cylinder(0.02, 0.25),
            Pose::new(DVec3::X * -0.032_47, rod),
        ),
    );
}

fn assert_contacts_suit((a, pose_a): (Shape, Pose), (b, pose_b): (Shape, Pose)) {
    let (a, b, mut contacts) = (a.view(), b.view(), Contacts::new());
    contacts.find(a, &pose_a, b, &pose_b, 0.02);
    assert_eq!(contacts.manifolds().len(), 1);
    let distance = a.separation(&pose_a, b, &pose_b, 0.02).unwrap().distance;
    let (a, b) = (Solid::new(a, &pose_a), Solid::new(b, &pose_b));
    check_contacts(&a, &b, &contacts, distance.into(), 1.0).unwrap();
}

fn block(half: Vec3) -> Shape {
    ConvexHull::new(&Aabb::from_center(Vec3::ZERO, half).corners())
        .unwrap()
        .into()
}

/// Floors of half width `half`, whose tops are level with their poses once lowered by the number.
fn floors(half: f32) -> Vec<(&'static str, Shape, f32)> {
    let [a, b, c, d] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
        .map(|[x, z]| Vec3::new(x, 0.0, z) * half);
    let field = Heightfield::new(a, [3, 3], [half; 2], &[0.0; 9]).unwrap();
    vec![
        ("box", Shape::cuboid([half, 0.5, half]), 0.5),
        ("plate", Shape::cuboid([half, 0.001, half]), 0.001),
        ("disc", Shape::cylinder(half, 0.5), 0.5),
        ("hull", block(Vec3::new(half, 0.5, half)), 0.5),
        (
            "mirrored hull",
            block(Vec3::ONE).scaled([-half, 0.5, half]).unwrap(),
            0.5,
        ),
        ("mesh", mesh(&[[a, b, c], [a, c, d]]), 0.0),
        (
            "mirrored mesh",
            mesh(&[[a, b, c], [a, c, d]])
                .scaled([-1.0, 1.0, 1.0])
                .unwrap(),
            0.0,
        ),
        (
            "mirrored field",
            Shape::from(field).scaled([1.0, -1.0, -1.0]).unwrap(),
            0.0,
        ),
    ]
}

fn props(size: f32) -> Vec<(&'static str, Shape)> {
    vec![
        ("ball", Shape::sphere(size)),
        ("capsule", Shape::capsule(0.5 * size, size)),
        ("box", Shape::cuboid([size; 3])),
        ("drum", Shape::cylinder(size, size)),
        ("coin", Shape::cylinder(size, 0.001)),
        ("needle", Shape::cylinder(0.001, size)),
        ("cone", Shape::cone(size, size)),
        ("card", block(Vec3::new(size, 0.0005, size))),
        ("egg", Shape::sphere(size).scaled([1.0, -0.5, 1.4]).unwrap()),
    ]
}

#[test]
fn a_small_shape_on_a_wide_floor_is_measured_cast_and_held_as_on_a_plane() {
    let (mut random, mut contacts) = (Random::new(2), Contacts::new());
    for (half, size) in [(5.0, 0.5), (50.0, 0.01), (1000.0, 0.1)] {
        for (floor_name, floor, top) in floors(half) {
            for (name, prop) in props(size) {
                for round in 0..60 {
                    let base = Pose::new(
                        random.in_cube(1e5),
                        if round % 2 == 0 {
                            Rotation::IDENTITY
                        } else {
                            random.rotation()
                        },
                    );
                    let up = base.rotation * Vec3::Y;
                    let place = random.in_cube([0.0, 0.01, 0.5][round / 2 % 3] * half);
                    let mut pose = Pose::new(
                        base.position + base.rotation.rotate_f64(place.with_y(top).as_dvec3()),
                        base.rotation * any_rotation(&mut random),
                    );
                    let gap = [0.0, 0.005, -0.0002, 1e-5, 0.0005][round % 5];
                    let lowest = Solid::new(prop.view(), &pose).furthest(-up.as_dvec3());
                    pose.position += up.as_dvec3()
                        * (f64::from(gap) - (lowest - pose.position).dot(up.as_dvec3()));
                    let tolerance = 1e-4 + 4.0 * f32::EPSILON * half;
                    let check = |what: &str, error: f32, most: f32| {
                        assert!(
                            error.abs() <= most,
                            "{name} on {floor_name} of {half}, round {round}: {what} is out by {error}"
                        );
                    };
                    let (floor, prop) = (floor.view(), prop.view());
                    let found = floor.separation(&base, prop, &pose, 1.0).unwrap();
                    check("distance", found.distance - gap, tolerance);
                    check("normal", found.normal.distance(up), 0.01);
                    contacts.find(floor, &base, prop, &pose, 0.02);
                    check("manifolds", contacts.manifolds().len() as f32 - 1.0, 0.0);
                    for manifold in contacts.manifolds() {
                        check("contact normal", manifold.normal().distance(up), 0.01);
                        check("contact depth", deepest(&contacts) - gap, tolerance + 5e-4);
                    }
                    let above =
                        Pose::new(pose.position + (up * (1.0 - gap)).as_dvec3(), pose.rotation);
                    let aside = base.rotation * random.direction().with_y(0.0) * 0.5;
                    let hit = floor
                        .cast_shape(&base, prop, &above, aside - 2.0 * up)
                        .unwrap();
                    check("cast", 2.0 * hit.share - 1.0, 1e-4 + tolerance);
                    check("cast normal", hit.normal.distance(up), 0.01);
                    check(
                        "sweep",
                        floor
                            .sweep(&base, prop, &above, aside - 2.0 * up)
                            .map_or(9.0, |share| 2.0 * share - 1.0),
                        0.01 * size + tolerance,
                    );
                    check(
                        "slide",
                        f32::from(u8::from(
                            floor.cast_shape(&base, prop, &pose, aside).is_some(),
                        )),
                        0.0,
                    );
                    check(
                        "ray",
                        floor
                            .cast_ray(&base, above.position, -up, 9.0)
                            .map_or(9.0, |hit| hit.normal.distance(up)),
                        1e-3,
                    );
                }
            }
        }
    }
}

fn deepest(contacts: &Contacts) -> f32 {
    let points = contacts.manifolds().iter().flat_map(Manifold::points);
    points.fold(f32::MAX, |least, point| min(point.separation, least))
}

#[test]
fn a_crate_near_the_rim_of_a_wide_disc_stands_on_its_four_corners() {
    let (disc, mut contacts) = (Shape::cylinder(5.0, 0.5), Contacts::new());
    for crate_ in [Shape::cuboid([0.1; 3]), block(Vec3::splat(0.1))] {
        for step in 0..100_u8 {
            let turn = Rotation::from_axis_angle(Vec3::Y, TAU * f32::from(step) / 100.0);
            let pose = Pose::at(turn * Vec3::new(4.85, 0.5999, 0.0));
            let placed = [(disc.view(), &Pose::IDENTITY), (crate_.view(), &pose)];
            for [(a, pose_a), (b, pose_b)] in [placed, [placed[1], placed[0]]] {
                contacts.find(a, pose_a, b, pose_b, 0.02);
                let points = contacts.manifolds()[0].points();
                let is_corner = |position: Vec3| {
                    let local = pose.to_local(pose_b.position + position.as_dvec3());
                    local.abs().distance(Vec3::splat(0.1)) < 1e-3
                };
                assert!(
                    points.len() == 4 && points.iter().all(|point| is_corner(point.position)),
                    "step {step}: {points:?}"
                );
            }
        }
    }
}

#[test]
fn a_capsule_that_tips_over_a_ledge_is_still_held_at_its_other_end() {
    let ledge = mesh(&[[[0.0, 0.0, -9.0], [0.0, 0.0, 9.0], [-9.0, 0.0, 0.0]].map(Vec3::from)]);
    let (capsule, mut contacts) = (Shape::capsule(0.2, 0.5), Contacts::new());
    for tilt in [0.0005, 0.003, 0.02] {
        let pose = Pose::new(
            [-0.1, 0.199, 0.0],
            Rotation::from_axis_angle(Vec3::Z, FRAC_PI_2 - tilt),
        );
        contacts.find(ledge.view(), &Pose::IDENTITY, capsule.view(), &pose, 0.02);
        let points = contacts.manifolds().iter().flat_map(Manifold::points);
        for x in [-0.5, 0.1] {
            assert!(
                points
                    .clone()
                    .any(|point| (point.position.x - x).abs() < 0.01),
                "{tilt}: {:?}",
                contacts.manifolds()
            );
        }
    }
}

#[test]
fn no_face_of_gentle_ground_hides_an_edge_that_a_shape_is_deeper_in() {
    let (mut random, mut contacts) = (Random::new(3), Contacts::new());
    let heights: Vec<_> = (0..17 * 17).map(|_| random.range(0.0, 0.02)).collect();
    let ground =
        Shape::from(Heightfield::new([-4.0, 0.0, -4.0], [17, 17], [0.5; 2], &heights).unwrap());
    let (ground, level) = (ground.view(), &Pose::IDENTITY);
    for round in 0..4000 {
        let shape = [Shape::sphere(0.3), Shape::capsule(0.2, 0.3)][round % 2].clone();
        let lying = Rotation::from_axis_angle(Vec3::Y, random.range(0.0, TAU))
            * Rotation::from_axis_angle(Vec3::Z, FRAC_PI_2 + random.range(-0.02, 0.02));
        let mut pose = Pose::new(random.in_cube(3.0).with_y(1.0), lying);
        pose.position.y -= f64::from(
            ground
                .cast_shape(level, shape.view(), &pose, Vec3::NEG_Y)
                .unwrap()
                .share,
        );
        contacts.find(ground, level, shape.view(), &pose, 0.02);
        // A cast stops up to 0.1 mm short, and a manifold's deepest point is right to as much.
        assert!(
            deepest(&contacts) < 2e-4,
            "round {round}: {}",
            deepest(&contacts)
        );
    }
}

#[test]
fn a_part_that_is_inside_out_makes_a_shell_and_a_cavity_does_not() {
    let cube = |x: f32, half: f32| boxes(&[Aabb::from_center(Vec3::X * x, Vec3::splat(half))]);
    let with_mirrored = |part: Shape| {
        let mirrored = part.scaled([-1.0, 1.0, 1.0]).unwrap();
        mesh(&[triangles(&cube(0.0, 0.5)), triangles(&mirrored)].concat())
            .view()
            .mass(1000.0)
            .unwrap()
    };
    let apart = with_mirrored(cube(2.0, 0.4));
    let areas = [6.0, 6.0 * 0.64];
    assert!(
        (apart.mass - 10.0 * (areas[0] + areas[1])).abs() < 0.01,
        "{apart:?}"
    );
    assert!(
        apart
            .center
            .distance(Vec3::X * (-2.0 * areas[1] / (areas[0] + areas[1])))
            < 1e-5
    );
    assert!((with_mirrored(cube(0.0, 0.4)).mass - 488.0).abs() < 0.01);
}

#[test]
fn an_l_is_two_hulls_of_its_own_volume_however_small_large_mirrored_or_far_out() {
    let corner = boxes(&[
        Aabb::new([0.0; 3], [1.0, 0.2, 0.5]),
        Aabb::new([0.0, 0.2, 0.0], [0.2, 1.0, 0.5]),
    ]);
    // The default hundredth of the whole hull, and the wedge of a cut that is one voxel out.
    let allowed = (0.01 * 0.34 + 0.2 / 48.0) / 0.18;
    for (scale, offset) in [(0.01, 0.0), (500.0, 0.0), (-1.0, 0.0), (1.0, 300.0)] {
        let vertices: Vec<_> = triangles(&corner)
            .as_flattened()
            .iter()
            .map(|vertex| vertex * scale + offset)
            .collect();
        let indices: Vec<_> = (0..24)
            .map(|index| [3 * index, 3 * index + 1, 3 * index + 2])
            .collect();
        let hulls = decompose(&vertices, &indices, &DecomposeSettings::default()).unwrap();
        let volumes = hulls
            .iter()
            .map(|hull| Shape::from(hull.clone()).view().mass(1.0).unwrap().mass);
        let share = volumes.sum::<f32>() / (0.18 * (scale * scale * scale).abs());
        assert!(
            hulls.len() == 2 && (share - 1.0).abs() < allowed,
            "{scale}, {offset}: {}, {share}",
            hulls.len()
        );
    }
}
