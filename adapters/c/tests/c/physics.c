// A scene with something of everything, and few defaults, that must hash as its twin does.
#include "scene.h"

static uint64_t hash_of(const SinewWorld *world) {
    uint64_t hash;
    OK(sinew_world_hash(world, &hash));
    return hash;
}

static SinewBodyId add_geometry(SinewWorld *world, SinewBodyKind kind, SinewGeometry *it, SinewDVec3 at) {
    SinewBodyId body = add_shape(world, kind, sinew_geometry_shape(it), at);
    OK(sinew_geometry_destroy(it));
    return body;
}

static void add_shapes(SinewWorld *world) {
    SinewShape shapes[] = {sinew_sphere(0.5f), sinew_capsule(0.25f, 0.375f),
                           sinew_cuboid(0.5f, 0.25f, 0.375f), sinew_cylinder(0.5f, 0.25f),
                           sinew_cone(0.375f, 0.5f)};
    for (int i = 0; i < 5; i++) add_shape(world, SINEW_BODY_KIND_DYNAMIC, shapes[i], P(i * 0.25, 0.5 + i, 0));

    SinewGeometry *hull, *geometry;
    OK(sinew_geometry_create_hull(cube.vertices, 8, 0, &hull));
    SinewShape shape = sinew_geometry_shape(hull);
    OK(sinew_geometry_create_scaled(&shape, V(0.5f, 0.25f, 0.5f), &geometry));
    OK(sinew_geometry_destroy(hull));
    add_geometry(world, SINEW_BODY_KIND_DYNAMIC, geometry, P(30, 1.5, 0));
    OK(sinew_geometry_create_mesh(P(0, 1, 0), &ground, (uint16_t[]){0, 1}, &threads, &geometry));
    add_geometry(world, SINEW_BODY_KIND_STATIC, geometry, P(30, 0, 0));

    SinewHeightfieldDef field = sinew_default_heightfield_def();
    field.origin = P(1, 0, 0);
    field.size[0] = 3, field.size[1] = 2, field.spacing[0] = 2;
    field.heights = (float[]){0, 1, 2, 1, 1, 3};
    field.holes = (bool[]){false, true};
    field.materials = (uint16_t[]){1, 0};
    OK(sinew_geometry_create_heightfield(&field, &geometry));
    add_geometry(world, SINEW_BODY_KIND_STATIC, geometry, P(-30, 0, 0));
}

static SinewBodyId add_odd_body(SinewWorld *world) {
    SinewColliderDef collider = sinew_default_collider_def();
    collider.offset = (SinewTransform){{0.25f, 0, 0}, sinew_rotation_from_axis_angle(V(0, 0, 1), 0.5f)};
    collider.density = 400;
    collider.material = (SinewMaterial){0.25f, 0.5f, SINEW_COMBINE_MIN, SINEW_COMBINE_PRODUCT, 9, {0}};
    collider.filter = (SinewFilter){.layers = 3, .mask = 7};
    collider.hooked = true;
    collider.surface_velocity = V(0, 0, 1);
    collider.user_data = 5;
    SinewBodyDef def = sinew_default_body_def();
    def.id.bits = SINEW_ID_BITS(40, 3);
    def.pose = (SinewPose){{5, 0.75, 0}, sinew_rotation_from_axis_angle(V(0, 1, 0), 1)};
    def.velocity = V(1, -2, 0);
    def.angular_velocity = V(0, 3, 1);
    def.linear_damping = 0.25f;
    def.angular_damping = 0.5f;
    def.gravity_scale = 1.5f;
    def.locks.linear[2] = def.locks.angular[0] = true;
    def.gyroscopic = def.can_sleep = false;
    def.bullet = true;
    def.mass = (SinewMassOverride){50, true, {0.125f, 0, 0}, {4, 0, 0, 0, 5, 0, 0, 0, 6}, {0}};
    def.colliders = &collider;
    def.collider_count = 1;
    def.user_data = 6;
    OK(sinew_body_add(world, &def, NULL));
    return def.id;
}

static void add_joints(SinewWorld *world) {
    SinewVec3 a = {0.75f, 0, 0}, b = {-0.75f, 0, 0}, up = {0, 1, 0};
    SinewJointDef joints[] = {sinew_hinge_joint(a, b, up, up),           sinew_ball_joint(a, b),
                              sinew_slider_joint(a, b, up, up),          sinew_fixed_joint(a, b),
                              sinew_distance_joint(a, b, 0.25f),         sinew_rope_joint(a, b, 0.5f),
                              sinew_spring_joint(a, b, 0.125f, 2, 0.5f), sinew_default_joint_def()};
    SinewJointAxis *hinge = &joints[0].angular[0];
    hinge->freedom = SINEW_FREEDOM_LIMITED, hinge->min = -0.25f, hinge->max = 0.5f;
    hinge->has_motor = true, hinge->motor_speed = 2, hinge->motor_max_force = 90;
    joints[1].has_swing_cone = true, joints[1].swing_cone[0] = 0.5f, joints[1].swing_cone[1] = 0.25f;
    joints[1].has_drive = true, joints[1].drive_target = sinew_rotation_from_axis_angle(up, 0.25f);
    joints[1].drive_hertz = 3, joints[1].drive_damping_ratio = 0.75f, joints[1].drive_max_torque = 70;
    joints[3].break_force = 1e6f, joints[3].break_torque = 2e6f;
    joints[3].collide_connected = true, joints[3].user_data = 8;
    joints[7].id.bits = SINEW_ID_BITS(20, 1);

    SinewBodyId last = add_shape(world, SINEW_BODY_KIND_STATIC, sinew_sphere(0.25f), P(0, 5, 10));
    for (int i = 0; i < 8; i++) {
        SinewBodyId next =
            add_shape(world, SINEW_BODY_KIND_DYNAMIC, sinew_sphere(0.25f), P(1.5 * (i + 1), 5, 10));
        OK(sinew_joint_add(world, last, next, &joints[i], NULL));
        last = next;
    }
}

static void add_actors(SinewWorld *world) {
    SinewCharacterDef def = sinew_default_character_def();
    SinewBodyId walker;
    def.pose.position = P(-5, 0.125, 0);
    def.crouch_depth = 0.5f;
    def.movement.acceleration = 20;
    def.user_data = 11;
    OK(sinew_character_add(world, &def, &walker));
    OK(sinew_character_set_input(world, walker, &(SinewCharacterInput){{1, 0, 2}, 0.5f, 3, true, {0}}));

    SinewBodyId car =
        add_shape(world, SINEW_BODY_KIND_DYNAMIC, sinew_cuboid(0.75f, 0.125f, 1.5f), P(0, 0.5, -10));
    SinewVehicleDef vehicle = sinew_default_vehicle_def();
    OK(sinew_vehicle_set_def(world, car, &vehicle));
    OK(sinew_vehicle_set_input(world, car, &(SinewVehicleInput){1, 0.125f, 0.25f, 0.5f, true, 2, {0}}));
}

static bool filter_pair(void *context, const SinewParty *a, const SinewParty *b) {
    CHECK(a->user_data + b->user_data == 5 && a->body_user_data + b->body_user_data == 6);
    return context == NULL;
}

static void edit_contact(void *context, SinewContactEdit *contact) {
    CHECK(context == NULL && contact->point_count == 1);
    contact->friction = 0.125f;
    contact->restitution = 0.75f;
    contact->sink = 0.0625f;
    contact->normal.x = 0.125f;
    contact->has_surface_velocity = true;
    contact->surface_velocity = V(2, 0, 0);
}

static void run(SinewWorld *world, int steps, const SinewJobs *jobs) {
    SinewHooks hooks = {.filter_pair = filter_pair, .edit_contact = edit_contact};
    for (int i = 0; i < steps; i++) OK(sinew_world_step_with_hooks(world, STEP, jobs, &hooks));
}

void test_physics(void) {
    SinewWorld *world = level_world(), *loaded;
    SinewWorldSettings settings;
    OK(sinew_world_settings(world, &settings));
    settings.gravity.y = -12;
    settings.substeps = 3;
    settings.contact_hertz = 20;
    settings.sleep_delay = 0.25f;
    OK(sinew_world_set_settings(world, &settings));
    add_shapes(world);
    add_odd_body(world);
    add_joints(world);
    add_actors(world);
    run(world, 20, &threads);

    SinewWorldSnapshot *snapshot = NULL, *first;
    OK(sinew_world_snapshot(world, &snapshot));
    first = snapshot;
    run(world, 5, &threads);
    OK(sinew_world_snapshot(world, &snapshot));
    SAVE(sinew_world_save, world);
    run(world, 5, &threads);
    uint64_t hash = hash_of(world), tick;
    report("physics", hash);

    OK(sinew_world_restore(world, snapshot));
    OK(sinew_world_load(bytes, size, &loaded));
    OK(sinew_world_tick(loaded, &tick));
    CHECK(snapshot == first && tick == 25 && hash_of(world) != hash);
    run(world, 5, NULL);
    run(loaded, 5, NULL);
    CHECK(hash_of(world) == hash && hash_of(loaded) == hash);
    OK(sinew_world_set_tick(loaded, 99));
    CHECK(hash_of(loaded) != hash);
    OK(sinew_world_destroy(loaded));
    bytes[size / 2] ^= 1;
    FAILS(SINEW_BAD_FILE, sinew_world_load(bytes, size, &loaded));
    free(bytes);

    SinewWorldCounts counts;
    OK(sinew_world_counts(world, &counts));
    CHECK(counts.bodies == 21 && counts.joints == 8 && counts.characters == 1 && counts.vehicles == 1);
    DRAWS(sinew_world_draw, world);
    OK(sinew_world_snapshot_destroy(snapshot));
    OK(sinew_world_destroy(world));
}
