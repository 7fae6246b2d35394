// Smoke and matter.
#include "check.h"

static void smoke(void) {
    SinewSmokeSettings settings = sinew_default_smoke_settings();
    settings.cells[0] = 8, settings.cells[1] = 6, settings.cells[2] = 4, settings.cell_size = 0.25f;
    settings.walls[3].kind = SINEW_WALL_KIND_OPEN;
    settings.walls[2] = (SinewWall){SINEW_WALL_KIND_MOVING, {0.5f, 0, 0}};
    SinewSmoke *smoke, *loaded;
    OK(sinew_smoke_create(&settings, &smoke));
    settings.vorticity_confinement = 2;
    OK(sinew_smoke_set_settings(smoke, &settings));
    uint32_t heat;
    OK(sinew_smoke_add_field(smoke, &(SinewSmokeField){.dissipation = 1}, &heat));
    OK(sinew_smoke_set_field(smoke, heat, &(SinewSmokeField){.buoyancy = {0, 30, 0}, .dissipation = 0.5f}));

    SinewShape ball = sinew_sphere(0.375f), cone = sinew_cone(1, 1);
    SinewEffectorDef def = sinew_default_effector_def();
    SinewEffectorId effector;
    def.pose.position = P(1, 0.5, 0.5), def.velocity = V(0, 1, 0), def.falloff = 0.125f;
    for (def.kind = 0; def.kind <= SINEW_EFFECT_KIND_ATTRACTOR; def.kind++) {
        OK(sinew_smoke_add_effector(smoke, &ball, &def, &effector));
    }
    FAILS(SINEW_INVALID, sinew_smoke_set_effector(smoke, effector, &def));
    def.kind = SINEW_EFFECT_KIND_EMITTER;
    OK(sinew_smoke_add_effector(smoke, &ball, &def, &effector));
    def.strength = 8;
    OK(sinew_smoke_set_effector(smoke, effector, &def));
    FAILS(SINEW_INVALID, sinew_smoke_add_effector(smoke, &cone, &def, NULL));

    SinewGeometry *field;
    SinewSolidDef solid = sinew_default_solid_def();
    SinewSolidId block;
    OK(sinew_geometry_create_distance_field(&cube, 1, NULL, &field));
    SinewShape shape = sinew_geometry_shape(field);
    OK(sinew_smoke_add_solid(smoke, &shape, &solid, &block));
    OK(sinew_geometry_destroy(field));
    solid.pose.position.x = -0.75;
    OK(sinew_smoke_set_solid(smoke, block, &solid));
    for (int i = 0; i < 3; i++) OK(sinew_smoke_step(smoke, 0.03125f, &threads));
    uint64_t hash, other;
    OK(sinew_smoke_hash(smoke, &hash));
    report("smoke", hash);

    float cells[4][6][8], value;
    SinewVec3 wind;
    size_t count;
    OK(sinew_smoke_cells(smoke, heat, &cells[0][0][0], 8 * 6 * 4, &count));
    OK(sinew_smoke_value_at(smoke, heat, P(1.125, 0.625, 0.375), &value));
    OK(sinew_smoke_velocity_at(smoke, P(1, 0.5, 0.5), &wind));
    CHECK(count == 8 * 6 * 4 && value > 0.1f && cells[1][2][4] == value && wind.y > 0.1f);
    FAILS(SINEW_INVALID, sinew_smoke_value_at(smoke, 1, P(0, 0, 0), &value));
    SAYS("no field 1");
    DRAWS(sinew_smoke_draw, smoke);

    SinewSmokeSnapshot *snapshot = NULL;
    OK(sinew_smoke_snapshot(smoke, &snapshot));
    OK(sinew_smoke_follow(smoke, P(3, 0.75, 0.5)));
    OK(sinew_smoke_settings(smoke, &settings));
    CHECK(settings.origin.x > 1.5 && settings.walls[2].velocity.x == 0.5f);
    OK(sinew_smoke_remove_effector(smoke, effector));
    OK(sinew_smoke_remove_solid(smoke, block));
    FAILS(SINEW_STALE_ID, sinew_smoke_remove_solid(smoke, block));
    OK(sinew_smoke_restore(smoke, snapshot));
    SAVE(sinew_smoke_save, smoke);
    OK(sinew_smoke_load(bytes, size, &loaded));
    OK(sinew_smoke_hash(loaded, &other));
    CHECK(other == hash);
    free(bytes);
    OK(sinew_smoke_snapshot_destroy(snapshot));
    OK(sinew_smoke_destroy(smoke));
    OK(sinew_smoke_destroy(loaded));
}

static void matter(void) {
    SinewMatterSettings settings = sinew_default_matter_settings();
    settings.cells[0] = settings.cells[1] = settings.cells[2] = 8, settings.cell_size = 0.25f;
    SinewMatter *matter, *loaded;
    OK(sinew_matter_create(&settings, &matter));
    OK(sinew_matter_settings(matter, &settings));
    settings.boundaries[2].friction = 0.5f, settings.boundaries[3].is_open = true;
    OK(sinew_matter_set_settings(matter, &settings));
    SinewMatterMaterial materials[] = {sinew_water(), sinew_jelly(), sinew_snow(), sinew_sand()};
    for (uint32_t i = 0, index; i < 4; i++) {
        OK(sinew_matter_add_material(matter, &materials[i], &index));
        OK(sinew_matter_add_particle(matter, index, P(0.25 + 0.25 * i, 1.5, 0.25), V(0, 0, 1)));
    }
    SinewShape box = sinew_cuboid(0.25f, 0.25f, 0.25f), floor = sinew_plane();
    size_t added, count;
    OK(sinew_matter_fill(matter, 0, &box, sinew_pose_at(1, 0.75, 1), V(0, -2, 0), &added));
    FAILS(SINEW_INVALID, sinew_matter_fill(matter, 4, &box, sinew_pose_at(1, 1, 1), V(0, 0, 0), NULL));

    SinewSolidDef solid = sinew_default_solid_def();
    SinewSolidId raft;
    OK(sinew_matter_add_solid(matter, &floor, &solid, &raft));
    solid.pose.position.y = 0.5, solid.mass = 500, solid.moments = V(90, 90, 90), solid.user_data = 6;
    OK(sinew_matter_set_solid(matter, raft, &solid));
    SinewEmitterDef def = sinew_default_emitter_def();
    SinewEmitterId tap;
    SinewSinkId drain;
    def.material = 3, def.pose.position = P(1.5, 1.5, 1.5);
    OK(sinew_matter_add_emitter(matter, &box, &def, &tap));
    def.flow = 1, def.velocity = V(0, -1, 0);
    OK(sinew_matter_set_emitter(matter, tap, &def));
    OK(sinew_matter_add_sink(matter, &box, sinew_pose_at(0, 0, 0), &drain));
    OK(sinew_matter_move_sink(matter, drain, sinew_pose_at(0.125, 1.5, 0.25)));
    OK(sinew_matter_step(matter, 0.015625f, &threads));
    uint64_t hash, other;
    OK(sinew_matter_hash(matter, &hash));
    report("matter", hash);

    // The emitter gives eight, and the sink takes one.
    SinewParticle particles[80];
    SinewSolidImpulse impulse;
    size_t grains = 0;
    OK(sinew_matter_particles(matter, particles, 80, &count));
    for (size_t i = 0; i < count; i++) grains += particles[i].material == 3 && particles[i].position.y > 1;
    CHECK(added == 64 && count == 4 + 64 + 8 - 1 && grains == 9);
    OK(sinew_matter_impulses(matter, &impulse, 1, &count));
    OK(sinew_matter_solid(matter, raft, &solid));
    CHECK(impulse.user_data == 6 && impulse.linear.y < 0 && solid.velocity.y < 0 && solid.mass == 500);
    DRAWS(sinew_matter_draw, matter);

    SinewMatterSnapshot *snapshot = NULL;
    OK(sinew_matter_snapshot(matter, &snapshot));
    OK(sinew_matter_remove_emitter(matter, tap));
    OK(sinew_matter_remove_sink(matter, drain));
    OK(sinew_matter_remove_solid(matter, raft));
    FAILS(SINEW_STALE_ID, sinew_matter_remove_sink(matter, drain));
    OK(sinew_matter_restore(matter, snapshot));
    SAVE(sinew_matter_save, matter);
    OK(sinew_matter_load(bytes, size, &loaded));
    OK(sinew_matter_hash(loaded, &other));
    CHECK(other == hash);
    free(bytes);
    OK(sinew_matter_snapshot_destroy(snapshot));
    OK(sinew_matter_destroy(matter));
    OK(sinew_matter_destroy(loaded));
}

void test_fluids(void) {
    smoke();
    matter();
}
