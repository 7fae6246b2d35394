//! Characters among things that stand still.

use sinew_physics::math::Random;
use sinew_physics::{
    Ball, BodyDef, CharacterDef, CharacterInput, ColliderDef, ColliderView, DVec3, Filter, Hooks,
    Material, Movement, Pose, Response, Rotation, Serial, Shape, Vec3,
};

use crate::scenes::{STEP, assert_near, terrain};
use crate::stage::{RADIUS, SKIN, Stage, block, floor, meshed, ramp, walker};

#[test]
fn the_origin_of_two_spheres_settles_a_skin_above_where_the_lower_touches() {
    let spheres = [0.475, 1.35].map(|height| Ball::new([0.0, height, 0.0], 0.48));
    for height in [52.0, 50.0, 49.8] {
        let def = CharacterDef::spheres(spheres).with_position([0.0, height, 0.0]);
        for mut stage in Stage::each_way(&[block([-9.0, 49.0, -9.0], [9.0, 50.0, 9.0])], &def) {
            assert_near(stage.run(90).y, 50.005 + SKIN, 1e-3);
            assert!(stage.me().is_resting() && stage.world.events().moved().is_empty());
        }
    }
}

#[test]
fn it_speeds_up_at_its_acceleration_and_then_goes_as_it_wishes() {
    let movement = Movement::default().with_acceleration(6.0);
    let mut stage = Stage::new(&[floor()], &walker([0.0; 3]).with_movement(movement));
    stage.run(5);
    stage.wish(CharacterInput::walk([3.0, 7.0, 0.0]));
    stage.run(15);
    assert_near(stage.me().velocity().x, 1.5, 1e-4);
    let from = stage.run(30);
    assert!((stage.run(60) - from).abs_diff_eq(DVec3::X * 3.0, 1e-4));
    assert_eq!(stage.world.events().moved(), [stage.id]);
}

#[test]
fn inner_edges_and_seams_neither_lift_nor_slow_it() {
    let tiles = (0..100).map(|index| {
        let [x, z] = [index % 10, index / 10].map(|cell| cell as f32 - 1.0);
        block([x, -1.0, z], [x + 1.0, 0.0, z + 1.0])
    });
    let (tiles, def) = (tiles.collect::<Vec<_>>(), walker([3.0, 0.0, 2.0]));
    let fine = Stage::new(
        &[BodyDef::fixed().with_collider(terrain(100, 0.2, |_, _| 0.0))],
        &def,
    );
    for mut stage in Stage::each_way(&tiles, &def).chain([fine]) {
        let mut last = stage.run(20);
        stage.watch(120, |stage| {
            assert!(
                (stage.at() - last).abs_diff_eq(DVec3::new(3.0, 0.0, 2.0) / 60.0, 2e-4),
                "{} {last}",
                stage.at()
            );
            assert!(stage.me().ground().unwrap().normal.y > 0.999);
            last = stage.at();
        });
    }
}

#[test]
fn it_slides_along_a_wall_of_many_boxes_at_the_speed_that_is_left() {
    let mut level: Vec<_> = (-1..12)
        .map(|z| block([1.0, 0.0, z as f32], [2.0, 3.0, z as f32 + 1.0]))
        .collect();
    level.push(floor());
    for mut stage in Stage::each_way(&level, &walker([3.0, 0.0, 2.0])) {
        let from = stage.run(60);
        let to = stage.watch(120, |stage| {
            assert_near(stage.at().x, 1.0 - RADIUS - SKIN, 1e-3);
            assert_near(stage.at().y, SKIN, 1e-3);
        });
        assert_near(to.z - from.z, 4.0, 0.01);
        assert!(stage.world.events().bumps()[0].normal.x < -0.99);
    }
}

#[test]
fn it_stands_dead_still_in_corners_of_any_angle_and_under_a_sloping_ceiling() {
    let wall = |angle: f32| {
        let pose = Pose::new([3.0, 1.5, 0.0], Rotation::from_axis_angle(Vec3::Y, angle));
        block([-9.0, -1.5, -0.1], [9.0, 1.5, 0.1]).with_pose(pose)
    };
    let mut levels =
        Vec::from([0.25, 0.785, 1.3].map(|half| vec![floor(), wall(half), wall(-half)]));
    levels.push(vec![
        floor(),
        ramp([0.0, 2.4, 0.0], std::f32::consts::PI - 0.3),
    ]);
    for level in levels {
        for mut stage in Stage::each_way(
            &level,
            &walker([4.0, 0.0, 0.0]).with_position([0.0, SKIN, 0.1]),
        ) {
            let end = stage.run(400);
            assert!(end.x > 0.5 && end.x < 3.0, "{end}");
            stage.watch(60, |stage| {
                assert!(
                    stage.at().distance(end) < 1e-4 && stage.me().ground().is_some(),
                    "{} {end}",
                    stage.at()
                );
            });
        }
    }
}

#[test]
fn it_climbs_and_stands_on_slopes_up_to_its_limit_and_no_steeper() {
    for (angle, climbs) in [(0.3, true), (0.78, true), (0.82, false), (1.2, false)] {
        for mut stage in Stage::each_way(
            &[floor(), ramp([1.0, 0.0, 0.0], angle)],
            &walker([2.0, 0.0, 0.0]),
        ) {
            let end = stage.watch(120, |stage| assert!(stage.me().ground().is_some()));
            if !climbs {
                assert_near(end.y, SKIN, 1e-3);
                continue;
            }
            let (sine, cosine) = libm::sincos(angle.into());
            assert_near(
                (end.y + RADIUS) * cosine - (end.x - 1.0) * sine,
                RADIUS + SKIN,
                1e-3,
            );
            assert_near(end.x, 4.0, 0.05);
            stage.wish(CharacterInput::default());
            let stop = stage.run(10);
            assert_eq!(stage.run(60), stop);
            stage.wish(CharacterInput::walk([-7.0, 0.0, 0.0]));
            assert_near(
                stage
                    .watch(60, |stage| assert!(stage.me().ground().is_some()))
                    .y,
                SKIN,
                1e-3,
            );
        }
    }
}

#[test]
fn it_slides_down_a_steep_slope_as_on_ice_however_it_steers_into_it() {
    let angle = 1.0;
    let clearance = (RADIUS + SKIN) / libm::cos(angle) - RADIUS;
    let def = walker([6.0, 0.0, 0.0])
        .with_position([0.0, clearance, 0.0])
        .with_movement(Movement::default().with_air_acceleration(40.0));
    let mut stage = Stage::new(&[ramp([0.0; 3], angle as f32)], &def);
    let end = stage.watch(60, |stage| assert!(stage.me().ground().is_none()));
    assert_near(
        clearance - end.y,
        0.5 * 9.81 * libm::pow(libm::sin(angle), 2.0),
        0.02,
    );
}

#[test]
fn a_crease_between_two_steep_slopes_holds_it_and_can_be_walked_along() {
    let level = [ramp([0.0; 3], 1.0), ramp([0.0; 3], -1.0)];
    for mut stage in Stage::each_way(&level, &walker([0.0; 3]).with_position([0.3, 2.0, 0.0])) {
        let rest = stage.run(90);
        assert_near(rest.y, (RADIUS + SKIN) / libm::cos(1.0) - RADIUS, 1e-3);
        assert!(stage.me().is_resting());
        stage.wish(CharacterInput::walk([0.5, 0.0, 2.0]));
        let end = stage.watch(60, |stage| {
            assert!(stage.me().ground().is_some() && (stage.at().y - rest.y).abs() < 2e-3);
        });
        assert_near(end.z, 2.0, 0.05);
    }
}

#[test]
fn it_steps_as_high_as_it_may_at_any_speed_and_no_higher() {
    for (height, climbs) in [
        (0.05, true),
        (0.2, true),
        (0.345, true),
        (0.36, false),
        (0.6, false),
    ] {
        for speed in [0.2, 2.0, 12.0] {
            let level = [floor(), block([0.5, 0.0, -50.0], [50.0, height, 50.0])];
            for mut stage in Stage::each_way(&level, &walker([speed, 0.0, 0.3 * speed])) {
                let end = stage.watch((90.0 / speed) as u32 + 20, |stage| {
                    assert!(
                        stage.me().ground().is_some(),
                        "{height} {speed} {}",
                        stage.at()
                    );
                });
                println!("{height} {speed} {end}");
                assert_near(
                    end.y,
                    SKIN + if climbs { f64::from(height) } else { 0.0 },
                    1e-3,
                );
                assert_eq!(end.x > 1.4, climbs);
            }
        }
    }
}

#[test]
fn it_keeps_its_speed_and_its_footing_up_and_down_stairs_and_over_a_log() {
    let mut level: Vec<_> = (0..10)
        .map(|step| {
            block(
                [1.0 + 0.25 * step as f32, 0.0, -2.0],
                [30.0, 0.2 * (step + 1) as f32, 2.0],
            )
        })
        .collect();
    level.push(floor());
    for speed in [1.0, 4.0, 9.0] {
        let steps = (360.0 / speed) as u32;
        for mut stage in Stage::each_way(
            &level,
            &walker([speed, 0.0, 0.0]).with_movement(Movement::default().with_acceleration(1e4)),
        ) {
            let grounded =
                |stage: &Stage| assert!(stage.me().ground().is_some(), "{speed} {}", stage.at());
            let top = stage.watch(steps, grounded);
            assert_near(top.y, 2.0 + SKIN, 1e-3);
            assert_near(top.x, 6.0, 0.2);
            stage.wish(CharacterInput::walk([-speed, 0.0, 0.0]));
            assert_near(stage.watch(steps, grounded).y, SKIN, 1e-3);
        }
    }
    let lying = Pose::new(
        [1.0, 0.12, 0.0],
        Rotation::from_axis_angle(Vec3::X, std::f32::consts::FRAC_PI_2),
    );
    let log = BodyDef::fixed()
        .with_pose(lying)
        .with_collider(Shape::cylinder(0.12, 3.0));
    assert!(
        Stage::new(&[floor(), log], &walker([0.5, 0.0, 0.0]))
            .run(240)
            .x
            > 1.8
    );
}

#[test]
fn it_falls_off_a_ledge_no_faster_than_a_stone_and_reports_its_landing() {
    let material = Material::new(0.2, 0.0).with_tag(7);
    let mut lower = floor();
    lower.colliders[0].material = material;
    let mut stage = Stage::new(
        &[lower, block([-5.0, 0.0, -5.0], [1.0, 5.0, 5.0])],
        &walker([3.0, 0.0, 0.0]).with_position([0.0, 5.01, 0.0]),
    );
    let mut bumps = Vec::new();
    stage.watch(120, |stage| {
        bumps.extend(
            stage
                .world
                .events()
                .bumps()
                .iter()
                .filter(|bump| bump.material == material),
        );
    });
    let [landing]: [sinew_physics::Bump; 1] = bumps.try_into().unwrap();
    assert_near(landing.speed, libm::sqrt(2.0 * 9.81 * 5.0), 0.25);
    let ground = stage.me().ground().unwrap();
    assert_eq!(
        (ground.collider.body(), ground.material),
        (stage.bodies[0], material)
    );
    assert!(ground.position.abs_diff_eq(stage.at().with_y(0.0), 1e-3));
}

#[test]
fn a_jump_is_as_high_at_any_rate_of_steps_and_ends_at_a_ceiling() {
    for (hertz, ceiling, peak) in [
        (30.0, 9.0, 25.0 / 19.62),
        (240.0, 9.0, 25.0 / 19.62),
        (60.0, 2.32, 0.5),
    ] {
        let mut stage = Stage::new(
            &[floor(), block([-5.0, ceiling, -5.0], [5.0, 10.0, 5.0])],
            &walker([0.0; 3]),
        );
        stage.run(3);
        stage.wish(CharacterInput::default().with_jump(5.0));
        let (mut highest, mut longest) = (0.0, 0.0);
        for _ in 0..(1.5 * hertz) as u32 {
            stage.world.step(1.0 / hertz).unwrap();
            stage.wish(CharacterInput::default());
            highest = sinew_physics::math::max(stage.at().y - SKIN, highest);
            longest = sinew_physics::math::max(stage.me().air_time(), longest);
        }
        assert_near(highest, peak, 2e-3);
        assert_near(
            longest,
            if ceiling < 3.0 { 0.43 } else { 10.0 / 9.81 },
            0.04,
        );
        assert!(stage.me().ground().is_some());
    }
}

#[test]
fn it_crouches_through_a_tunnel_and_stands_only_beyond_it() {
    let spheres =
        CharacterDef::spheres([0.3, 0.9, 1.5].map(|height| Ball::new([0.0, height, 0.0], 0.3)));
    for def in [CharacterDef::default(), spheres] {
        let level = [floor(), block([1.0, 1.25, -2.0], [3.0, 3.0, 2.0])];
        for mut stage in Stage::each_way(
            &level,
            &def.with_input(CharacterInput::walk([2.0, 0.0, 0.0])),
        ) {
            assert!(stage.run(60).x < 0.75);
            stage.wish(stage.me().input().with_crouch(true));
            assert!(stage.run(30).x > 1.5);
            let top = |stage: &Stage| {
                stage
                    .world
                    .query()
                    .with_filter(|collider| collider.body_id() == stage.id)
                    .cast_ray(stage.me().position() + DVec3::Y * 5.0, Vec3::NEG_Y, 9.0)
                    .unwrap()
                    .unwrap()
                    .distance
            };
            assert_near(5.0 - top(&stage), 1.2, 1e-4);
            stage.wish(stage.me().input().with_crouch(false));
            stage.watch(90, |stage| {
                assert!(stage.me().is_crouched() || stage.at().x > 3.0);
            });
            assert_near(5.0 - top(&stage), 1.8, 1e-4);
        }
    }
}

#[test]
fn nothing_thin_is_passed_at_any_speed() {
    let fast = Movement::default()
        .with_acceleration(1e7)
        .with_air_acceleration(1e7)
        .with_max_fall_speed(2_000.0);
    let level = [
        block([-60.0, -0.01, -60.0], [60.0, 0.0, 60.0]),
        block([20.0, 0.0, -60.0], [20.01, 60.0, 60.0]),
    ];
    for mut stage in Stage::each_way(
        &level,
        &walker([1_500.0, 0.0, 0.0])
            .with_position([0.0, 30.0, 0.0])
            .with_movement(fast),
    ) {
        stage
            .world
            .set_character_velocity(stage.id, [0.0, -1_500.0, 0.0])
            .unwrap();
        assert!(
            stage
                .run(10)
                .abs_diff_eq(DVec3::new(20.0 - RADIUS - SKIN, SKIN, 0.0), 0.02),
            "{}",
            stage.at()
        );
    }
}

#[test]
fn wandering_among_rubble_it_never_overlaps_anything() {
    for seed in 0..6 {
        let mut random = Random::new(seed);
        let mut level = vec![floor()];
        for angle in [0.0, 1.571, 3.15, 4.712] {
            let turn = Rotation::from_axis_angle(Vec3::Y, angle);
            level.push(
                block([-0.01, -30.0, -6.0], [0.01, 30.0, 6.0])
                    .with_pose(Pose::new(turn * Vec3::X * 5.0, turn)),
            );
        }
        level.extend((0..50).map(|_| {
            let size = [(); 3].map(|()| random.range(0.02, 1.5));
            block([0.0; 3], size).with_pose(Pose::new(
                Vec3::new(
                    random.range(-5.0, 5.0),
                    random.range(-0.3, 1.5),
                    random.range(-5.0, 5.0),
                ),
                random.rotation(),
            ))
        }));
        for mut stage in Stage::each_way(&level, &walker([0.0; 3]).with_position([0.0, 4.0, 0.0])) {
            let (mut way, mut last) = (0.0, stage.at());
            for _ in 0..40 {
                let velocity = [random.range(-8.0, 8.0), 0.0, random.range(-8.0, 8.0)];
                stage.wish(
                    CharacterInput::walk(velocity)
                        .with_jump(5.0 * (random.below(3) / 2) as f32)
                        .with_crouch(random.below(3) == 0),
                );
                stage.watch(20, |stage| {
                    let own = stage.world.colliders(stage.id).unwrap().next().unwrap();
                    let mut hits = Vec::new();
                    stage
                        .world
                        .query()
                        .without(stage.id)
                        .contacts(&own.to_def().shape, &own.pose(), 0.008, &mut hits)
                        .unwrap();
                    assert!(
                        hits.is_empty() && stage.at().x.abs() < 5.0 && stage.at().z.abs() < 5.0,
                        "{seed} {hits:?}"
                    );
                    (way, last) = (way + stage.at().distance(last), stage.at());
                });
            }
            assert!(way > 12.0, "{seed} {way}");
        }
    }
}

#[test]
fn it_gets_out_of_a_wall_a_floor_and_the_seam_between_two_boxes() {
    let wall = [floor(), block([0.1, 0.0, -5.0], [5.0, 5.0, 5.0])];
    for mut stage in Stage::each_way(&wall, &walker([0.0; 3]).with_position([0.0, -0.1, 0.0])) {
        assert!(
            stage
                .run(10)
                .abs_diff_eq(DVec3::new(0.1 - RADIUS - SKIN, SKIN, 0.0), 1e-3),
            "{}",
            stage.at()
        );
    }
    let halves = [
        block([-5.0, -5.0, -5.0], [0.0, 0.0, 5.0]),
        block([0.0, -5.0, -5.0], [5.0, 0.0, 5.0]),
    ];
    assert_near(
        Stage::new(&halves, &walker([0.0; 3]).with_position([0.0, -1.0, 0.0]))
            .run(60)
            .y,
        SKIN,
        1e-3,
    );

    let slot = [
        floor(),
        block([-2.0, 0.0, -5.0], [-0.25, 5.0, 5.0]),
        block([0.28, 0.0, -5.0], [2.0, 5.0, 5.0]),
    ];
    let mut stage = Stage::new(&slot, &walker([0.0; 3]));
    let stuck = stage.run(10);
    assert!(stage.me().is_crushed() && stage.run(10) == stuck);
}

#[test]
fn it_jumps_up_through_a_one_way_floor_walks_through_its_side_and_lands_on_top() {
    let shelf = block([1.0, 0.9, -5.0], [50.0, 1.0, 5.0]);
    for mut shelf in [meshed(std::slice::from_ref(&shelf)), shelf] {
        shelf.colliders[0].response = Response::OneWay;
        let mut stage = Stage::new(&[floor(), shelf], &walker([3.0, 0.0, 0.0]));
        assert!(stage.run(60).x > 2.8);
        stage
            .world
            .set_character_velocity(stage.id, [3.0, 5.0, 0.0])
            .unwrap();
        assert_near(stage.run(90).y, 1.0 + SKIN, 1e-3);
    }
}

#[test]
fn filters_and_hooks_let_it_through_and_sensors_see_it_pass() {
    struct Open;
    impl Hooks for Open {
        fn filter_pair(&self, _: ColliderView<'_>, _: ColliderView<'_>) -> bool {
            false
        }
    }
    let wall = |x: f32, edit: fn(ColliderDef) -> ColliderDef| {
        let mut wall = block([x, 0.0, -5.0], [x + 0.2, 3.0, 5.0]);
        wall.colliders[0] = edit(wall.colliders[0].clone());
        wall
    };
    let level = [
        floor(),
        wall(1.0, |wall| wall.with_filter(Filter::new(2, !0))),
        wall(2.0, |wall| wall.with_hooked(true)),
        wall(3.0, |wall| wall.with_response(Response::Sensor)),
        wall(5.0, |wall| wall),
    ];
    let mut stage = Stage::new(
        &level,
        &walker([3.0, 0.0, 0.0]).with_filter(Filter::new(1, 1)),
    );
    let mut seen = [0; 2];
    for _ in 0..150 {
        stage.world.step_with_hooks(STEP, &Serial, &Open).unwrap();
        seen = [
            seen[0] + stage.world.events().entered().len(),
            seen[1] + stage.world.events().left().len(),
        ];
    }
    assert_near(stage.at().x, 5.0 - RADIUS - SKIN, 1e-3);
    assert_eq!(seen, [1, 1]);
}

#[test]
fn its_up_is_its_own() {
    let mut stage = Stage::new(
        &[block([-1.0, -9.0, -9.0], [0.0, 9.0, 9.0])],
        &walker([0.0, 2.0, 0.0]).with_pose(Pose::new(
            [1.0, 0.0, 0.0],
            Rotation::from_arc(Vec3::Y, Vec3::X),
        )),
    );
    stage.world.set_gravity([-9.81, 0.0, 0.0]).unwrap();
    let from = stage.run(60);
    assert!(
        stage
            .run(60)
            .abs_diff_eq(DVec3::new(SKIN, from.y + 2.0, 0.0), 1e-3)
    );
}

#[test]
fn one_that_rests_notices_when_its_ground_is_moved_changed_or_removed() {
    let edits: [fn(&mut Stage); 4] = [
        |stage| stage.world.remove_body(stage.bodies[1]).unwrap(),
        |stage| {
            stage
                .world
                .set_pose(stage.bodies[1], Pose::at([30.0, 0.0, 0.0]))
                .unwrap();
        },
        |stage| {
            stage
                .world
                .set_filter(stage.me().ground().unwrap().collider, Filter::new(0, 0))
                .unwrap();
        },
        |stage| {
            stage
                .world
                .set_collider(
                    stage.me().ground().unwrap().collider,
                    &Shape::sphere(0.01).into(),
                )
                .unwrap();
        },
    ];
    for edit in edits {
        let mut stage = Stage::new(
            &[floor(), block([-1.0, 0.0, -1.0], [9.0, 2.0, 1.0])],
            &walker([0.0; 3]).with_position([0.0, 2.1, 0.0]),
        );
        stage.run(30);
        assert!(stage.me().is_resting());
        edit(&mut stage);
        assert_near(stage.run(60).y, SKIN, 1e-3);
    }
}

#[test]
fn it_rests_though_its_movement_is_set_again_in_every_tick() {
    let mut stage = Stage::new(&[floor()], &walker([0.0; 3]));
    stage.run(5);
    let movement = stage.me().movement();
    (stage.world.set_character_movement(stage.id, movement)).unwrap();
    assert!(stage.me().is_resting());
}
