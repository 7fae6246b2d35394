// The rules that every call follows, shown on a world.
#include <pthread.h>

#include "check.h"

static SinewWorld *world;

static bool meddle(void *asked, const SinewParty *party) {
    SinewPose pose;
    OK(sinew_body_pose(world, party->collider.body, &pose));
    FAILS(SINEW_BUSY, sinew_body_remove(world, party->collider.body));
    SAYS("SinewWorld is in use");
    FAILS(SINEW_BUSY, sinew_world_destroy(world));
    *(bool *)asked = true;
    return true;
}

static void *fail_elsewhere(void *unused) {
    CHECK(*sinew_last_error() == 0);
    FAILS(SINEW_NULL_POINTER, sinew_world_step(NULL, STEP, NULL));
    return unused;
}

static void mistakes(SinewBodyId body, SinewBodyId removed) {
    SinewPose pose;
    FAILS(SINEW_NULL_POINTER, sinew_body_pose(NULL, body, &pose));
    SAYS("a pointer to SinewWorld is null");
    FAILS(SINEW_NULL_POINTER, sinew_body_pose(world, body, NULL));
    SAYS("SinewPose");
    FAILS(SINEW_STALE_ID, sinew_body_pose(world, removed, &pose));
    FAILS(SINEW_STALE_ID, sinew_body_remove(world, (SinewBodyId){0}));
    FAILS(SINEW_STALE_ID, sinew_collider_remove(world, (SinewColliderId){body, 5}));
    FAILS(SINEW_STALE_ID, sinew_joint_remove(world, (SinewJointId){0}));
    FAILS(SINEW_INVALID, sinew_body_set_kind(world, body, 3));
    SAYS("3 is not a SinewBodyKind");
    FAILS(SINEW_INVALID, sinew_body_set_velocity(world, body, V(NAN, 0, 0)));
    FAILS(SINEW_INVALID, sinew_world_step(world, -1, NULL));
    FAILS(SINEW_NULL_POINTER, sinew_world_step(world, STEP, &(SinewJobs){.threads = 2}));
    FAILS(SINEW_INVALID, sinew_world_step(world, STEP, &(SinewJobs){.reserved = {1}}));

    SinewBodyDef def = {0};
    FAILS(SINEW_INVALID, sinew_body_add(world, &def, NULL));
    SAYS("SinewBodyDef must start from its default");
    def = sinew_default_body_def();
    def.collider_count = 1;
    FAILS(SINEW_NULL_POINTER, sinew_body_add(world, &def, NULL));
    SinewColliderDef collider = sinew_default_collider_def();
    def.colliders = &collider;
    collider.material.friction_rule = 0xffffffffu;
    FAILS(SINEW_INVALID, sinew_body_add(world, &def, NULL));
    SAYS("SinewCombine");
    def.collider_count = SIZE_MAX;
    FAILS(SINEW_INVALID, sinew_body_add(world, &def, NULL));
    SAYS("no array");

    uint64_t room[4];
    FAILS(SINEW_INVALID, sinew_world_hash(world, (uint64_t *)((uintptr_t)room + 1)));
    SAYS("misaligned");
}

static void lists(SinewBodyId first) {
    SinewBodyDef def = sinew_default_body_def();
    def.id.bits = SINEW_ID_BITS(7, 2);
    OK(sinew_body_add(world, &def, NULL));
    FAILS(SINEW_INVALID, sinew_body_add(world, &def, NULL));

    SinewBodyId ids[3] = {{0}};
    size_t count;
    OK(sinew_world_bodies(world, NULL, 0, &count));
    CHECK(count == 2);
    FAILS(SINEW_SHORT_BUFFER, sinew_world_bodies(world, ids, 1, &count));
    CHECK(count == 2 && ids[0].bits == first.bits && ids[1].bits == 0);
    OK(sinew_world_bodies(world, ids, 3, &count));
    CHECK(count == 2 && ids[1].bits == def.id.bits && SINEW_ID_INDEX(ids[1]) == 7 && ids[2].bits == 0);
    FAILS(SINEW_NULL_POINTER, sinew_world_bodies(world, NULL, 3, &count));
    CHECK(count == 0);
}

static void destroyed(void) {
    SinewWorldSettings settings = sinew_default_world_settings();
    SinewWorld *later;
    uint64_t hash;
    OK(sinew_world_create(&settings, &later));
    FAILS(SINEW_STALE_ID, sinew_world_step(world, STEP, NULL));
    SAYS("SinewWorld is destroyed");
    FAILS(SINEW_STALE_ID, sinew_world_destroy(world));
    FAILS(SINEW_STALE_ID, sinew_world_hash((SinewWorld *)&settings, &hash));
    FAILS(SINEW_STALE_ID, sinew_world_hash((SinewWorld *)((uintptr_t)later + 1), &hash));
    FAILS(SINEW_INVALID, sinew_grid_destroy((SinewGrid *)later));
    SAYS("another type");

    SinewGeometry *hull;
    OK(sinew_geometry_create_hull(cube.vertices, 8, 0, &hull));
    SinewShape shape = sinew_geometry_shape(hull);
    OK(sinew_geometry_destroy(hull));
    FAILS(SINEW_STALE_ID, sinew_geometry_create_scaled(&shape, V(2, 2, 2), &hull));
    OK(sinew_world_destroy(later));
}

static bool run_at_once(void *count, SinewTask task, void *argument) {
    ++*(int *)count;
    task(argument);
    return true;
}

// Some job systems do so when their queue is full.
static void tasks_run_by_submit(void) {
    int count = 0;
    SinewJobs jobs = {.context = &count, .threads = 2, .submit = run_at_once};
    SinewGeometry *field;
    OK(sinew_geometry_create_distance_field(&cube, 0.5f, &jobs, &field));
    CHECK(count > 0);
    OK(sinew_geometry_destroy(field));
}

void test_boundary(void) {
    CHECK(sinew_version() == SINEW_VERSION);
    SinewWorldSettings settings = sinew_default_world_settings();
    OK(sinew_world_create(&settings, &world));
    SinewWorld *refused = world;
    settings.substeps = 0;
    FAILS(SINEW_INVALID, sinew_world_create(&settings, &refused));
    CHECK(refused == NULL);
    FAILS(SINEW_BAD_FILE, sinew_world_load((const uint8_t *)"no world", 8, &refused));

    SinewColliderDef collider = sinew_default_collider_def();
    SinewBodyDef def = sinew_default_body_def();
    def.colliders = &collider;
    def.collider_count = 1;
    SinewBodyId removed, body;
    OK(sinew_body_add(world, &def, &removed));
    OK(sinew_body_remove(world, removed));
    OK(sinew_body_add(world, &def, &body));
    CHECK(SINEW_ID_INDEX(body) == 0 && SINEW_ID_INDEX(removed) == 0 && body.bits != removed.bits);

    uint64_t before, after;
    OK(sinew_world_hash(world, &before));
    mistakes(body, removed);
    bool asked = false;
    SinewQuery query = sinew_default_query();
    query.context = &asked;
    query.accepts = meddle;
    SinewHit hit;
    OK(sinew_world_cast_ray(world, P(0, 5, 0), V(0, -1, 0), 10, &query, &hit));
    OK(sinew_world_hash(world, &after));
    CHECK(asked && hit.found && before == after);

    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, fail_elsewhere, NULL) == 0 && pthread_join(thread, NULL) == 0);
    SAYS("is in use");

    lists(body);
    OK(sinew_world_destroy(world));
    destroyed();
    tasks_run_by_submit();
}
