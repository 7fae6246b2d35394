// Bodies, colliders and joints, and the events and queries that tell of them.
#include "scene.h"

static void motion(void) {
    SinewWorld *world = level_world();
    SinewBodyId body = add_shape(world, SINEW_BODY_KIND_DYNAMIC, sinew_sphere(0.5f), P(0, 9, 0));
    OK(sinew_body_set_mass(world, body,
                           &(SinewMassOverride){.mass = 2, .inertia = {4, 0, 0, 0, 4, 0, 0, 0, 4}}));
    OK(sinew_body_set_gravity_scale(world, body, 0));
    OK(sinew_body_apply_impulse(world, body, V(2, 0, 0)));
    OK(sinew_body_apply_impulse_at(world, body, V(0, 4, 0), P(1, 9, 0)));
    OK(sinew_body_apply_angular_impulse(world, body, V(8, 0, 0)));
    SinewBodyInfo info = info_of(world, body);
    CHECK(info.mass == 2 && info.velocity.x == 1 && info.velocity.y == 2 && info.center_of_mass.y == 9);
    NEAR(info.angular_velocity.x, 2, 1e-5);
    NEAR(info.angular_velocity.z, 1, 1e-5);
    NEAR(info.inertia[4], 4, 1e-5);

    OK(sinew_body_set_velocity(world, body, V(0, 0, 0)));
    OK(sinew_body_set_angular_velocity(world, body, V(0, 0, 0)));
    OK(sinew_body_add_force(world, body, V(120, 0, 0)));
    OK(sinew_body_add_force_at(world, body, V(0, 240, 0), P(1, 9, 0)));
    OK(sinew_body_add_torque(world, body, V(0, 480, 0)));
    step(world, 1);
    SinewBodyState state;
    OK(sinew_body_state(world, body, &state));
    NEAR(state.velocity.x + state.velocity.y, 3, 1e-4);
    NEAR(state.angular_velocity.y + state.angular_velocity.z, 3, 1e-4);
    state.pose.position.z = 7;
    OK(sinew_body_set_state(world, body, &state));

    OK(sinew_body_set_damping(world, body, 1, 2));
    OK(sinew_body_set_locks(world, body, (SinewLocks){.angular = {false, true, false}}));
    OK(sinew_body_set_bullet(world, body, true));
    OK(sinew_body_set_gyroscopic(world, body, false));
    OK(sinew_body_set_can_sleep(world, body, false));
    OK(sinew_body_set_user_data(world, body, 77));
    info = info_of(world, body);
    CHECK(info.pose.position.z == 7 && info.linear_damping == 1 && info.angular_damping == 2);
    CHECK(info.locks.angular[1] && !info.locks.linear[1] && info.is_bullet && info.user_data == 77);

    FAILS(SINEW_INVALID, sinew_body_set_target(world, body, sinew_pose_at(1, 5, 0)));
    OK(sinew_body_set_kind(world, body, SINEW_BODY_KIND_KINEMATIC));
    OK(sinew_body_set_pose(world, body, sinew_pose_at(0, 5, 0)));
    OK(sinew_body_set_target(world, body, sinew_pose_at(1, 5, 0)));
    step(world, 1);
    SinewMoveEvent moved;
    size_t count;
    OK(sinew_events_moved(world, &moved, 1, &count));
    CHECK(count == 1 && moved.body.bits == body.bits && moved.user_data == 77);
    NEAR(moved.pose.position.x, 1, 1e-5);
    CHECK(info_of(world, body).kind == SINEW_BODY_KIND_KINEMATIC);
    OK(sinew_world_destroy(world));
}

static void colliders_and_queries(void) {
    SinewWorld *world = level_world();
    SinewBodyId body = add_shape(world, SINEW_BODY_KIND_DYNAMIC, sinew_sphere(0.5f), P(0, 2, 0));
    SinewColliderDef def = sinew_default_collider_def();
    SinewColliderId top, ids[3];
    OK(sinew_collider_add(world, body, &def, &top));
    def.offset.translation.y = 2;
    OK(sinew_collider_set_def(world, top, &def));
    OK(sinew_collider_set_material(world, top, &(SinewMaterial){.friction = 1, .tag = 4}));
    OK(sinew_collider_set_filter(world, top, &(SinewFilter){.layers = 2, .mask = 1}));
    OK(sinew_collider_set_surface_velocity(world, top, V(3, 0, 0)));
    SinewColliderInfo info;
    OK(sinew_collider_info(world, top, &info));
    CHECK(info.pose.position.y == 4 && info.filter.layers == 2 && info.surface_velocity.x == 3);

    SinewHit hit, hits[3];
    size_t count;
    SinewQuery query = sinew_default_query();
    OK(sinew_world_cast_ray_all(world, P(0, 9, 0), V(0, -1, 0), INFINITY, NULL, hits, 3, &count));
    CHECK(count == 3 && hits[0].collider.index == 1 && hits[0].material.tag == 4 && hits[2].distance == 9);
    CHECK(hits[0].triangle == SINEW_NO_INDEX && hits[0].normal.y == 1 && hits[0].position.y == 4.5);
    query.mask = 1;
    OK(sinew_world_cast_ray(world, P(0, 9, 0), V(0, -1, 0), 9, &query, &hit));
    CHECK(hit.distance == 6.5f);
    query.without = body;
    OK(sinew_world_cast_ray(world, P(0, 9, 0), V(0, -1, 0), 8, &query, &hit));
    CHECK(!hit.found);

    SinewShape ball = sinew_sphere(1), all = sinew_everywhere();
    query = sinew_default_query();
    query.static_only = true;
    OK(sinew_world_cast_shape(world, &ball, sinew_pose_at(0, 9, 0), V(0, -10, 0), &query, &hit));
    NEAR(hit.distance, 8, 1e-3);
    OK(sinew_world_overlap(world, &ball, sinew_pose_at(0, 3, 0), NULL, ids, 3, &count));
    CHECK(count == 2 && ids[1].body.bits == body.bits && ids[1].index == 1);
    OK(sinew_world_shape_contacts(world, &ball, sinew_pose_at(5, 0.75, 0), 0, NULL, hits, 3, &count));
    CHECK(count == 1 && hits[0].distance == -0.25f);
    OK(sinew_world_nearest_point(world, P(1, 4, 0), 9, NULL, &hit));
    CHECK(hit.distance == 0.5f);
    FAILS(SINEW_INVALID, sinew_world_overlap(world, &all, sinew_pose_at(0, 0, 0), NULL, ids, 3, &count));

    OK(sinew_collider_remove(world, top));
    OK(sinew_body_colliders(world, body, ids, 3, &count));
    CHECK(count == 1 && ids[0].index == 0);
    OK(sinew_world_destroy(world));

    // A small mesh, since a decomposition is slow under valgrind.
    SinewGeometry *hull;
    FAILS(SINEW_INVALID, sinew_geometry_decompose(&ground, NULL, 0, &count));
    OK(sinew_geometry_decompose(&(SinewTriangles){ground.vertices, 3, ground.indices, 1}, &hull, 1, &count));
    CHECK(count == 1);
    OK(sinew_geometry_destroy(hull));
}

static void events(void) {
    SinewWorld *world = level_world();
    SinewBodyId ball = add_shape(world, SINEW_BODY_KIND_DYNAMIC, sinew_sphere(0.5f), P(0, 0.75, 0)), id;
    SinewBodyId post = add_shape(world, SINEW_BODY_KIND_STATIC, sinew_sphere(0.5f), P(9, 0, 0));
    SinewColliderDef def = sinew_default_collider_def();
    SinewColliderId sensor, sensed;
    def.response = SINEW_RESPONSE_SENSOR;
    def.offset.translation.x = -9;
    def.user_data = 3;
    OK(sinew_collider_add(world, post, &def, &sensor));

    SinewContactEvent begun, hit;
    SinewSensorEvent visit;
    size_t count, begins = 0, hits = 0, entries = 0, sleeps = 0;
    for (int i = 0; i < 90 && sleeps == 0; i++) {
        step(world, 1);
        OK(sinew_events_begun(world, &begun, 1, &count));
        begins += count;
        OK(sinew_events_hits(world, &hit, 1, &count));
        hits += count;
        OK(sinew_events_entered(world, &visit, 1, &count));
        entries += count;
        OK(sinew_events_slept(world, &id, 1, &sleeps));
    }
    CHECK(begins == 1 && hits == 1 && entries == 1 && sleeps == 1 && id.bits == ball.bits);
    CHECK(begun.parties[1].collider.body.bits == ball.bits && visit.sensor.user_data == 3);
    NEAR(hit.speed, sqrt(2 * 9.81 * 0.25), 0.2);
    OK(sinew_collider_sensed(world, sensor, &sensed, 1, &count));
    CHECK(count == 1 && sensed.body.bits == ball.bits && info_of(world, ball).is_asleep);
    SinewContact contact;
    OK(sinew_body_contacts(world, ball, &contact, 1, &count));
    CHECK(count == 1 && contact.point_count == 1 && contact.normal.y == 1);
    NEAR(contact.points[0].force, info_of(world, ball).mass * 9.81, 20);

    OK(sinew_body_wake(world, ball));
    step(world, 1);
    OK(sinew_events_woke(world, &id, 1, &count));
    CHECK(count == 1);
    OK(sinew_body_remove(world, ball));
    step(world, 1);
    SinewPartingEvent parting;
    OK(sinew_events_ended(world, &parting, 1, &count));
    CHECK(count == 1 && parting.parties[1].collider.body.bits == ball.bits);
    OK(sinew_events_left(world, &visit, 1, &count));
    CHECK(count == 1 && visit.visitor.collider.body.bits == ball.bits);
    OK(sinew_world_destroy(world));
}

static void joints(void) {
    SinewWorld *world = level_world();
    SinewBodyId hook = add_shape(world, SINEW_BODY_KIND_STATIC, sinew_sphere(0.1f), P(0, 5, 0));
    SinewBodyId lamp = add_shape(world, SINEW_BODY_KIND_DYNAMIC, sinew_sphere(0.1f), P(0, 3, 0));
    SinewJointDef def = sinew_rope_joint(V(0, 0, 0), V(0, 0, 0), 2);
    SinewJointId joint, listed;
    SinewJointInfo info;
    size_t count;
    OK(sinew_joint_add(world, hook, lamp, &def, &joint));
    OK(sinew_joint_remove(world, joint));
    FAILS(SINEW_STALE_ID, sinew_joint_info(world, joint, &info));
    OK(sinew_joint_add(world, hook, lamp, &def, &joint));
    step(world, 10);
    OK(sinew_joint_info(world, joint, &info));
    NEAR(info.distance, 2, 0.01);
    NEAR(info.force.y, info_of(world, lamp).mass * 9.81, 1);
    OK(sinew_body_joints(world, lamp, &listed, 1, &count));
    CHECK(listed.bits == joint.bits && info.bodies[0].bits == hook.bits);

    OK(sinew_joint_def(world, joint, &def));
    CHECK(def.distance.max == 2 && def.break_force == INFINITY);
    def.break_force = 1;
    def.user_data = 12;
    OK(sinew_joint_set_def(world, joint, &def));
    step(world, 1);
    SinewBrokenJoint broken;
    OK(sinew_events_broken(world, &broken, 1, &count));
    CHECK(count == 1 && broken.joint.bits == joint.bits && broken.user_data == 12);
    OK(sinew_world_destroy(world));
}

void test_bodies(void) {
    motion();
    colliders_and_queries();
    events();
    joints();
}
