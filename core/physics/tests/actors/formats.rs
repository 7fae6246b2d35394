//! Templates and the descriptions of characters, vehicles and ragdolls keep the laws of saved types.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};
use sinew_physics::math::Mat3;
use sinew_physics::{
    AntiRollBar, Ball, BodyDef, BodyId, Bone, BoneDef, BoneLimit, CharacterDef, CharacterInput,
    ColliderDef, Combine, ConvexHull, DVec3, Engine, Error, Filter, Heightfield, JointId, Locks,
    MassOverride, Material, Movement, Pose, RagdollDef, Response, Rotation, Shape, Skeleton,
    Spawned, Template, Transform, Vec3, VehicleDef, VehicleInput, WheelDef, World,
};
use sinew_state::FileFormat;
use sinew_state::laws::{Saved, check_kept_text, check_omitted_keys, check_round_trips};

use crate::scenes::{run, terrain};
use crate::templates::elaborate;

/// What holds a shape cannot be compared, so it is equal to what prints and saves as it does.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
struct Printed<T>(T);

impl<T: Debug + Serialize> PartialEq for Printed<T> {
    fn eq(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|it| (format!("{it:?}"), serde_json::to_value(it).unwrap()));
        a == b
    }
}

/// `full` has no field at its default.
#[track_caller]
fn check<T: Saved>(full: T, default: T) {
    check_omitted_keys(&full, &default, &[]);
    check_round_trips(&[full, default]);
}

fn turn() -> Rotation {
    [0.5, -0.5, 0.5, 0.5].into()
}

fn material() -> Material {
    Material::new(0.25, 0.75)
        .with_friction_rule(Combine::Min)
        .with_restitution_rule(Combine::Product)
        .with_tag(9)
}

fn vehicle() -> VehicleDef {
    let wheel = WheelDef::new([0.5, 0.25, 1.0])
        .with_radius(0.4)
        .with_width(0.3)
        .with_inertia(2.0)
        .with_travel(0.35)
        .with_hertz(2.5)
        .with_damping_ratio(0.6)
        .with_friction(1.2)
        .with_peak_slip(0.15)
        .with_rolling_resistance(0.02)
        .with_steering(0.45)
        .with_drive(3.0)
        .with_brake(900.0)
        .with_handbrake(800.0);
    let engine = Engine::default()
        .with_torque([[1_000.0, 50.0], [3_000.0, 90.0]])
        .with_idle_rpm(700.0)
        .with_max_rpm(5_000.0)
        .with_braking(20.0)
        .with_gears([4.0, 1.5])
        .with_reverse(4.5)
        .with_final_drive(2.5)
        .with_shift_up_rpm(4_000.0)
        .with_shift_down_rpm(1_500.0)
        .with_shift_time(0.5);
    let input = VehicleInput::drive(0.1, 0.2)
        .with_brake(0.3)
        .with_handbrake(0.4)
        .with_gear(2);
    VehicleDef::new([wheel, wheel.with_position([-0.5, 0.25, 1.0])])
        .with_anti_roll_bars([AntiRollBar::new([1, 0], 0.7)])
        .with_engine(engine)
        .with_ackermann(0.5)
        .with_steering_speed(3.0)
        .with_drag(0.9)
        .with_input(input)
}

/// Every kind of body and shape, and no field at its default in the first body.
fn template() -> Template {
    let collider = ColliderDef::new(terrain(1, 1.0, |x, z| x * z))
        .with_offset(Transform::new([0.1, 0.2, 0.3], turn()))
        .with_density(500.0)
        .with_material(material())
        .with_triangle_materials([Material::new(0.1, 0.2)])
        .with_filter(Filter::new(6, 5))
        .with_response(Response::OneWay)
        .with_hooked(true)
        .with_surface_velocity([0.4, 0.5, 0.6])
        .with_user_data(u64::MAX);
    let mut mass = MassOverride::from(30.0).with_center([0.0, 0.125, 0.0]);
    mass.inertia = Some(Mat3::from_diagonal(Vec3::new(4.0, 5.0, 6.0)));
    let first = BodyDef::dynamic()
        .with_pose(Pose::new([1.0, 20.0, 3.0], turn()))
        .with_velocity([4.0, 5.0, 6.0])
        .with_angular_velocity([0.7, 0.8, 0.9])
        .with_linear_damping(0.1)
        .with_angular_damping(0.2)
        .with_gravity_scale(0.3)
        .with_locks(Locks::UPRIGHT)
        .with_gyroscopic(false)
        .with_bullet(true)
        .with_can_sleep(false)
        .with_mass(mass)
        .with_collider(collider)
        .with_user_data(12);
    let hull = ConvexHull::new(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]).unwrap();
    let second = BodyDef::kinematic()
        .with_position([1.0, 22.0, 3.0])
        .with_collider(ColliderDef::sensor(Shape::sphere(0.1)))
        .with_collider(Shape::capsule(0.2, 0.3))
        .with_collider(Shape::cuboid([0.4, 0.5, 0.6]))
        .with_collider(Shape::cylinder(0.7, 0.8))
        .with_collider(Shape::cone(0.9, 1.0))
        .with_collider(hull);
    let field = Heightfield::new(DVec3::X, [2, 2], [1.0, 2.0], &[0.0, 0.1, 0.2, 0.3]).unwrap();
    let third = BodyDef::fixed()
        .with_collider(Shape::plane())
        .with_collider(field);
    let joint = elaborate()
        .with_frames([1.0, -1.0].map(|y| Transform::new([0.0, y, 0.0], turn())))
        .with_drive(sinew_physics::Drive::new(turn(), 2.0, 0.7, 50.0))
        .with_break_torque(2e9)
        .with_collide_connected(true);
    Template::default()
        .with_body(first)
        .with_body(second)
        .with_body(third)
        .with_joint([0, 1], joint)
        .with_vehicle(0, vehicle())
}

#[test]
fn a_template_of_the_first_version_loads_whole_and_runs() {
    let kept = Template::load(include_bytes!("kept/template_v1.bin")).unwrap();
    assert_eq!(Printed(&kept), Printed(&template()));
    check_kept_text(include_str!("kept/template_v1.json"), &Printed(template()));
    let mut world = World::new();
    world.spawn(&kept, Pose::IDENTITY).unwrap();
    run(&mut world, 10);
    world.validate().unwrap();
}

#[test]
fn a_template_from_a_later_release_is_refused() {
    let later = FileFormat::new("", *b"SINEWTPL", 2).write(&Template::default());
    assert!(matches!(
        Template::load(&later.unwrap()),
        Err(Error::File(_))
    ));
}

#[test]
fn templates_come_back_whole_and_default_what_is_left_out() {
    check(Printed(template()), Printed(Template::default()));
    let ids = Spawned::new([BodyId::new(3, 4)], [JointId::new(5, 6)]);
    check(ids, Spawned::default());
}

#[test]
fn vehicles_come_back_whole_and_default_what_is_left_out() {
    check(vehicle().wheels[0], WheelDef::default());
    check(vehicle().engine, Engine::default());
    check(vehicle().input, VehicleInput::default());
    check(vehicle(), VehicleDef::default());
}

#[test]
fn characters_come_back_whole_and_default_what_is_left_out() {
    let movement = Movement::default()
        .with_mass(1.0)
        .with_skin(0.2)
        .with_step_height(3.0)
        .with_max_slope(0.4)
        .with_snap_distance(5.0)
        .with_acceleration(6.0)
        .with_air_acceleration(7.0)
        .with_gravity_scale(8.0)
        .with_max_fall_speed(9.0)
        .with_push_force(10.0);
    let input = CharacterInput::walk([1.0, 2.0, 3.0])
        .with_turn(4.0)
        .with_jump(5.0)
        .with_crouch(true);
    let def = CharacterDef::spheres([Ball::new([1.0, 2.0, 3.0], 0.5)])
        .with_pose(Pose::new([1e5, 0.1, 0.2], turn()))
        .with_crouch_depth(0.1)
        .with_movement(movement)
        .with_input(input)
        .with_filter(Filter::new(6, 5))
        .with_material(material())
        .with_hooked(true)
        .with_user_data(7);
    check(movement, Movement::default());
    check(input, CharacterInput::default());
    check(def, CharacterDef::default());
}

#[test]
fn ragdolls_come_back_whole_and_default_what_is_left_out() {
    let limits = [
        BoneLimit::Fixed,
        BoneLimit::Hinge {
            axis: Vec3::Z,
            range: [0.1, 0.2],
        },
        BoneLimit::SwingTwist {
            swing: [0.1, 0.2],
            lean: 0.3,
            twist: [0.4, 0.5],
        },
    ];
    check_round_trips(&limits);
    let given = BoneDef::default()
        .with_simulated(true)
        .with_radius(0.1)
        .with_collider(ColliderDef::new(Shape::sphere(0.2)))
        .with_mass(3.0)
        .with_limit(limits[2]);
    let def = RagdollDef::default()
        .with_mass(4.0)
        .with_forward(Vec3::X)
        .with_joint_friction(0.5)
        .with_filter(Filter::new(6, 5))
        .with_material(material())
        .with_bone("tail", given.clone())
        .with_user_data(7);
    check(Printed(given), Printed(BoneDef::default()));
    check(Printed(def), Printed(RagdollDef::default()));
    let bone = Bone::new("tail", Some(1), Transform::new([1.0, 2.0, 3.0], turn()));
    check(Skeleton::new([bone.clone()]), Skeleton::default());
    check(bone, Bone::default());
}
