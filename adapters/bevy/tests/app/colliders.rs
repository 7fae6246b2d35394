//! Colliders in a hierarchy, and queries on them.

use std::f32::consts::FRAC_PI_2;

use sinew_physics::{ColliderView, Filter, Hooks};

use crate::game::*;

#[test]
fn colliders_on_descendants_weigh_on_the_nearest_body_and_follow_their_transforms() {
    let mut game = Game::weightless();
    let body = game.spawn((RigidBody::dynamic(), cube()));
    let arm = game.spawn((at(2.0, 0.0, 0.0), ChildOf(body)));
    let hand = game.spawn((cube(), at(2.0, 0.0, 0.0), ChildOf(arm)));
    game.run(1);
    assert_eq!(game.counts(), [1, 2, 0]);
    assert!((game.body(body).mass().unwrap() - 2_000.0).abs() < 0.01);
    assert!((game.body(body).center_of_mass().x - 2.0).abs() < 1e-5);
    assert_eq!(
        game.below(4.0, 0.0).map(|it| (it.collider, it.body)),
        Some((hand, body))
    );

    let ids = game.physics().collider_ids(hand).to_vec();
    game.edit::<Transform>(arm).rotate_y(FRAC_PI_2);
    game.run(1);
    assert_eq!(game.below(4.0, 0.0), None);
    assert_eq!(game.below(2.0, -2.0).unwrap().collider, hand);
    assert_eq!(game.physics().collider_ids(hand), ids);

    game.entity(arm).insert(RigidBody::kinematic());
    game.run(1);
    assert_eq!(game.below(2.0, -2.0).unwrap().body, arm);
    assert!((game.body(body).mass().unwrap() - 1_000.0).abs() < 0.01);
}

#[test]
fn a_collider_is_where_bevy_would_draw_it_under_any_scale_without_shear() {
    let scales = [
        [2.0, 2.0, 2.0],
        [1.0, 2.0, 3.0],
        [-1.0, 2.0, 1.0],
        [-2.0, -2.0, -2.0],
    ];
    for (scale, has_body) in scales.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut game = Game::new();
        let root = at(1.0, 2.0, 3.0).with_rotation(Quat::from_rotation_y(0.4));
        let root = game.spawn(root.with_scale(scale.into()));
        if has_body {
            game.entity(root).insert(RigidBody::fixed());
        }
        let local = at(1.0, 0.0, 2.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
        let def = ColliderDef::new(Shape::cuboid([0.1, 0.2, 0.3]));
        let def = def.with_offset(sinew_physics::Transform::at([1.0, 0.0, 0.0]));
        let child = game.spawn((Collider(def), local, ChildOf(root)));
        game.run(1);
        for corner in [Vec3::new(1.1, 0.2, 0.3), Vec3::new(0.9, -0.2, -0.3)] {
            let global = game.get::<GlobalTransform>(child);
            let outside = global.transform_point(corner + (corner - Vec3::X));
            let hit = game.physics().query().nearest_point(outside, 9.0).unwrap();
            assert_near(
                hit.unwrap().position,
                global.transform_point(corner).into(),
                1e-3,
            );
        }
    }
}

#[test]
fn a_collider_leaves_no_phantom_when_it_changes_hands() {
    let mut game = Game::weightless();
    let first = game.spawn(RigidBody::dynamic());
    let second = game.spawn((RigidBody::fixed(), at(10.0, 0.0, 0.0)));
    let collider = game.spawn((cube(), ChildOf(first)));
    let owners = |game: &mut Game| {
        game.run(1);
        [0.0, 10.0].map(|x| game.below(x, 0.0).map(|hit| hit.body))
    };
    assert_eq!(owners(&mut game), [Some(first), None]);
    game.entity(collider).insert(ChildOf(second));
    assert_eq!(owners(&mut game), [None, Some(second)]);
    game.entity(second).remove::<RigidBody>();
    assert_eq!(owners(&mut game), [None, Some(collider)]);
    game.entity(collider).remove::<ChildOf>();
    assert_eq!(owners(&mut game), [Some(collider), None]);
    game.entity(collider).remove::<Collider>();
    assert_eq!(owners(&mut game), [None, None]);
    assert_eq!(game.counts(), [1, 0, 0]);
}

#[test]
fn a_sleeping_body_falls_when_its_support_is_despawned_moved_or_disabled() {
    let removals: [fn(EntityWorldMut); 3] = [
        |it| it.despawn(),
        |mut it| _ = it.insert(at(9.0, 0.0, 0.0)),
        |mut it| _ = it.insert(Disabled),
    ];
    for remove in removals {
        let mut game = Game::new();
        let support = game.spawn(cube());
        let body = game.spawn((RigidBody::dynamic(), cube(), at(0.0, 1.0, 0.0)));
        game.run(50);
        assert!(game.body(body).is_asleep());
        assert_eq!(game.physics().touching(body)[0].collider, support);
        remove(game.entity(support));
        game.run(32);
        assert!(game.position(body).y < 0.0);
    }
}

#[test]
fn queries_name_entities_and_obey_their_filters() {
    let mut game = Game::new();
    let sensor = game.spawn((
        Collider(ColliderDef::sensor(Shape::sphere(0.5))),
        at(2.0, 0.0, 0.0),
    ));
    let near = game.spawn((cube(), at(4.0, 0.0, 0.0)));
    let far = Collider(cube().0.with_filter(Filter::new(2, !0)));
    let far = game.spawn((far, at(6.0, 0.0, 0.0)));
    // No step is needed.
    game.frame(0.0);
    let query = game.physics().query();
    let first = |query: sinew_bevy::SpatialQuery| {
        let hit = query.cast_ray(Vec3::ZERO, Vec3::X, 9.0).unwrap().unwrap();
        (hit.collider, hit.distance, hit.normal)
    };
    assert_eq!(first(query), (near, 3.5, Vec3::NEG_X));
    assert_eq!(first(query.with_sensors()).0, sensor);
    assert_eq!(first(query.with_mask(2)).0, far);
    assert_eq!(first(query.without(near)).0, far);
    let is_not_first = |it: sinew_bevy::Party| it.collider != first(query).0;
    assert_eq!(
        first(query.with_filter(&is_not_first)),
        (far, 5.5, Vec3::NEG_X)
    );

    let all = query.cast_ray_all(Vec3::ZERO, Vec3::X, 9.0).unwrap();
    assert!(all.iter().map(|it| it.collider).eq([near, far]));
    let swept = query.cast_shape(&Shape::sphere(1.0), Vec3::ZERO, 9.0 * Vec3::X);
    assert!((swept.unwrap().unwrap().distance - 2.5).abs() < 0.001);
    let inside = query.overlap(&Shape::sphere(1.0), 7.0 * Vec3::X).unwrap();
    assert!(inside.iter().map(|it| it.collider).eq([far]));
    assert!(query.cast_ray(Vec3::NAN, Vec3::X, 1.0).is_err());
}

#[test]
fn hooks_decide_which_entities_meet() {
    struct Ghost(Entity);
    impl Hooks for Ghost {
        fn filter_pair(&self, a: ColliderView<'_>, b: ColliderView<'_>) -> bool {
            ![a.user_data(), b.user_data()].contains(&self.0.to_bits())
        }
    }
    let (mut game, _) = Game::on_floor();
    let hooked = |x| {
        (
            RigidBody::dynamic(),
            Collider(ball().0.with_hooked(true)),
            at(x, 0.5, 0.0),
        )
    };
    let [ghost, solid] = [0.0, 3.0].map(|x| game.spawn(hooked(x)));
    game.physics_mut().set_hooks(Ghost(ghost));
    game.run(40);
    assert!(game.position(ghost).y < -1.0 && game.position(solid).y > 0.49);
}
