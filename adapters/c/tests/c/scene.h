// Short ways to fill a world.
#ifndef SCENE_H
#define SCENE_H

#include "check.h"

static inline SinewBodyId add_shape(SinewWorld *world, SinewBodyKind kind, SinewShape shape, SinewDVec3 at) {
    SinewColliderDef collider = sinew_default_collider_def();
    collider.shape = shape;
    SinewBodyDef def = sinew_default_body_def();
    def.kind = kind;
    def.pose.position = at;
    def.colliders = &collider;
    def.collider_count = 1;
    SinewBodyId body;
    OK(sinew_body_add(world, &def, &body));
    return body;
}

// Its first body is a plane.
static inline SinewWorld *level_world(void) {
    SinewWorldSettings settings = sinew_default_world_settings();
    SinewWorld *world;
    OK(sinew_world_create(&settings, &world));
    add_shape(world, SINEW_BODY_KIND_STATIC, sinew_plane(), P(0, 0, 0));
    return world;
}

static inline void step(SinewWorld *world, int steps) {
    for (int i = 0; i < steps; i++) OK(sinew_world_step(world, STEP, NULL));
}

static inline SinewBodyInfo info_of(const SinewWorld *world, SinewBodyId body) {
    SinewBodyInfo info;
    OK(sinew_body_info(world, body, &info));
    return info;
}

#endif
