//! The twins of `physics.c` and of the program in C++.

use sinew_physics::{
    BodyDef, BodyId, CharacterDef, CharacterInput, ColliderDef, Combine, ContactEdit, ConvexHull,
    Drive, Filter, Heightfield, Hooks, JointDef, JointId, Locks, MassOverride, Material, Rotation,
    Serial, Shape, Transform, TriangleMesh, Vec3, VehicleDef, VehicleInput, World,
};

use crate::{CUBE, GROUND, Result, STEP};

fn add(world: &mut World, def: BodyDef, shape: impl Into<Shape>, at: [f64; 3]) -> Result<BodyId> {
    Ok(world.add_body(&def.with_position(at).with_collider(shape.into()))?)
}

fn add_shapes(world: &mut World) -> Result {
    let shapes = [
        Shape::sphere(0.5),
        Shape::capsule(0.25, 0.375),
        Shape::cuboid([0.5, 0.25, 0.375]),
        Shape::cylinder(0.5, 0.25),
        Shape::cone(0.375, 0.5),
    ];
    for (place, shape) in (0..5).map(f64::from).zip(shapes) {
        add(
            world,
            BodyDef::dynamic(),
            shape,
            [place * 0.25, 0.5 + place, 0.0],
        )?;
    }
    let hull = Shape::from(ConvexHull::new(&CUBE.0)?).scaled([0.5, 0.25, 0.5])?;
    add(world, BodyDef::dynamic(), hull, [30.0, 1.5, 0.0])?;
    let mesh = TriangleMesh::new([0.0, 1.0, 0.0], &GROUND.0, &GROUND.1, &Serial)?;
    add(
        world,
        BodyDef::fixed(),
        mesh.with_materials(&[0, 1])?,
        [30.0, 0.0, 0.0],
    )?;
    let heights = [0.0, 1.0, 2.0, 1.0, 1.0, 3.0];
    let field = Heightfield::new([1.0, 0.0, 0.0], [3, 2], [2.0, 1.0], &heights)?;
    let field = field.with_holes(&[false, true])?.with_materials(&[1, 0])?;
    add(world, BodyDef::fixed(), field, [-30.0, 0.0, 0.0]).map(drop)
}

fn odd_body() -> BodyDef {
    let material = Material::new(0.25, 0.5)
        .with_friction_rule(Combine::Min)
        .with_restitution_rule(Combine::Product)
        .with_tag(9);
    let collider = ColliderDef::new(Shape::sphere(0.5))
        .with_offset(Transform::new(
            [0.25, 0.0, 0.0],
            Rotation::from_axis_angle(Vec3::Z, 0.5),
        ))
        .with_density(400.0)
        .with_material(material)
        .with_filter(Filter::new(3, 7))
        .with_hooked(true)
        .with_surface_velocity(Vec3::Z)
        .with_user_data(5);
    let mass = MassOverride::from(50.0).with_center([0.125, 0.0, 0.0]);
    BodyDef::dynamic()
        .with_position([5.0, 0.75, 0.0])
        .with_rotation(Rotation::from_axis_angle(Vec3::Y, 1.0))
        .with_velocity([1.0, -2.0, 0.0])
        .with_angular_velocity([0.0, 3.0, 1.0])
        .with_linear_damping(0.25)
        .with_angular_damping(0.5)
        .with_gravity_scale(1.5)
        .with_locks(Locks {
            linear: [false, false, true],
            angular: [true, false, false],
        })
        .with_gyroscopic(false)
        .with_can_sleep(false)
        .with_bullet(true)
        .with_mass(mass.with_moments([4.0, 5.0, 6.0]))
        .with_collider(collider)
        .with_user_data(6)
}

fn add_joints(world: &mut World) -> Result {
    let (anchors, up) = ([[0.75, 0.0, 0.0], [-0.75, 0.0, 0.0]], [Vec3::Y; 2]);
    let drive = Drive::new(Rotation::from_axis_angle(Vec3::Y, 0.25), 3.0, 0.75, 70.0);
    let joints = [
        JointDef::hinge(anchors, up)
            .with_limits(-0.25, 0.5)
            .with_motor(2.0, 90.0),
        JointDef::ball(anchors)
            .with_swing_cone(0.5, 0.25)
            .with_drive(drive),
        JointDef::slider(anchors, up),
        JointDef::fixed(anchors)
            .with_break_force(1e6)
            .with_break_torque(2e6)
            .with_collide_connected(true)
            .with_user_data(8),
        JointDef::distance(anchors, 0.25),
        JointDef::rope(anchors, 0.5),
        JointDef::spring(anchors, 0.125, 2.0, 0.5),
        JointDef::default(),
    ];
    let mut last = add(
        world,
        BodyDef::fixed(),
        Shape::sphere(0.25),
        [0.0, 5.0, 10.0],
    )?;
    for (place, joint) in (1..=8).zip(&joints) {
        let at = [1.5 * f64::from(place), 5.0, 10.0];
        let next = add(world, BodyDef::dynamic(), Shape::sphere(0.25), at)?;
        if place == 8 {
            world.add_joint_with_id(JointId::new(20, 1), [last, next], joint)?;
        } else {
            world.add_joint([last, next], joint)?;
        }
        last = next;
    }
    Ok(())
}

fn add_actors(world: &mut World) -> Result {
    let mut def = CharacterDef::default().with_position([-5.0, 0.125, 0.0]);
    (def.crouch_depth, def.movement.acceleration, def.user_data) = (0.5, 20.0, 11);
    let walker = world.add_character(&def)?;
    let mut wish = CharacterInput::walk([1.0, 0.0, 2.0]);
    (wish.turn, wish.jump, wish.crouch) = (0.5, 3.0, true);
    world.set_character_input(walker, wish)?;

    let chassis = Shape::cuboid([0.75, 0.125, 1.5]);
    let car = add(world, BodyDef::dynamic(), chassis, [0.0, 0.5, -10.0])?;
    world.set_vehicle(car, &VehicleDef::default())?;
    let mut input = VehicleInput::drive(1.0, 0.5);
    (input.brake, input.handbrake, input.gear) = (0.125, 0.25, Some(2));
    Ok(world.set_vehicle_input(car, input)?)
}

struct Rules;

impl Hooks for Rules {
    fn edit_contact(&self, contact: &mut ContactEdit<'_>) {
        contact.set_normal(contact.normal().with_x(0.125)).unwrap();
        contact.set_friction(0.125).unwrap();
        contact.set_restitution(0.75).unwrap();
        contact.sink(0.0625).unwrap();
        contact.set_surface_velocity([2.0, 0.0, 0.0]).unwrap();
    }
}

pub fn scene() -> Result<u64> {
    let mut world = World::new();
    add(&mut world, BodyDef::fixed(), Shape::plane(), [0.0; 3])?;
    let mut settings = world.settings().with_gravity([0.0, -12.0, 0.0]);
    (settings.solver.substeps, settings.solver.contact_hertz) = (3, 20.0);
    settings.sleep_delay = 0.25;
    world.set_settings(settings)?;
    add_shapes(&mut world)?;
    world.add_body_with_id(BodyId::new(40, 3), &odd_body())?;
    add_joints(&mut world)?;
    add_actors(&mut world)?;
    for _ in 0..30 {
        world.step_with_hooks(STEP, &Serial, &Rules)?;
    }
    Ok(world.hash())
}

pub fn pile() -> Result<u64> {
    let mut world = World::new();
    add(&mut world, BodyDef::fixed(), Shape::plane(), [0.0; 3])?;
    for place in 0..300 {
        let [x, y, z] = [place % 10, place / 100, place / 10 % 10].map(f64::from);
        let at = [x * 1.25 + y * 0.25, y + 0.5, z * 1.25];
        add(&mut world, BodyDef::dynamic(), Shape::cuboid([0.5; 3]), at)?;
    }
    for _ in 0..5 {
        world.step(STEP)?;
    }
    Ok(world.hash())
}
