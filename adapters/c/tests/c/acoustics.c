// A sound behind a wall, in a room.
#include "check.h"

static SinewAcousticScene *build(SinewOccluderId *wall) {
    SinewAcousticScene *scene;
    SinewAcousticMaterial materials[2];
    SinewMedium air;
    OK(sinew_acoustic_scene_create(&scene));
    OK(sinew_air(10, 0.25f, &air));
    NEAR(air.speed, 337.5, 1);
    OK(sinew_acoustic_scene_set_medium(scene, &air));
    FAILS(SINEW_INVALID, sinew_acoustic_preset("cheese", materials));
    OK(sinew_acoustic_preset("wood", &materials[0]));
    OK(sinew_acoustic_preset("carpet", &materials[1]));

    SinewOccluderDef def = sinew_default_occluder_def();
    def.materials = materials, def.material_count = 2;
    def.half_extents = V(0.0625f, 1, 1), def.is_moving = true;
    OK(sinew_occluder_add(scene, &def, NULL, wall));
    def.triangles = cube, def.is_moving = false;
    def.material_indices = (uint16_t[]){0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0};
    OK(sinew_occluder_add(scene, &def, &threads, NULL));

    float bands[8];
    OK(sinew_acoustic_scene_transmission(scene, P(-0.5, 0, 0), P(0.5, 0, 0), bands));
    NEAR(bands[7], materials[0].transmission[7], 1e-6);
    return scene;
}

static void probes(SinewAcousticScene *scene) {
    SinewProbeBakeSettings settings = sinew_default_probe_bake_settings();
    settings.rays = 8, settings.has_region = true;
    settings.region[0] = P(-1, -1, -1), settings.region[1] = P(1, 1, 1);
    settings.spacing = 1;
    SinewProbeField *baked, *field;
    SinewProbeFieldId id;
    SinewRoom room;
    OK(sinew_probe_field_bake(scene, &settings, &threads, &baked));
    SAVE(sinew_probe_field_save, baked);
    OK(sinew_probe_field_load(bytes, size, &field));
    free(bytes);
    DRAWS(sinew_probe_field_draw, field);
    OK(sinew_acoustic_scene_add_field(scene, field, &id));
    OK(sinew_acoustic_scene_room_at(scene, P(0.5, 0, 0), &room));
    CHECK(room.decay[3] > 0.1f);
    OK(sinew_acoustic_scene_remove_field(scene, id));
    FAILS(SINEW_STALE_ID, sinew_acoustic_scene_remove_field(scene, id));
    OK(sinew_probe_field_destroy(baked));
    OK(sinew_probe_field_destroy(field));
}

static void response(const SinewAcousticScene *scene, const SinewSourceDef *source) {
    SinewTraceSettings settings = sinew_default_trace_settings();
    settings.rays = 16, settings.duration = 0.125f, settings.early_order = 0;
    SinewImpulseResponse *response;
    SinewRoom room;
    float first;
    size_t mono, stereo;
    OK(sinew_impulse_response_trace(scene, source, P(0.5, 0, 0), &settings, NULL, &response));
    OK(sinew_impulse_response_room(response, &room));
    OK(sinew_impulse_response_samples(response, 8000, NULL, true, NULL, 0, &mono));
    FAILS(SINEW_SHORT_BUFFER, sinew_impulse_response_samples(response, 8000, &(SinewRotation){0, 0, 0, 1},
                                                             true, &first, 1, &stereo));
    CHECK(room.decay[3] > 0.1f && mono > 500 && mono < 1500 && stereo == 2 * mono);
    OK(sinew_impulse_response_destroy(response));
}

static SinewHeard listen(SinewListener *listener, const SinewAcousticScene *scene, SinewSourceId source) {
    SinewHeard heard;
    OK(sinew_listener_reset(listener));
    OK(sinew_listener_update(listener, scene, P(0.5, 0, 0), STEP));
    OK(sinew_source_heard(listener, source, &heard));
    return heard;
}

void test_acoustics(void) {
    SinewOccluderId wall;
    SinewAcousticScene *scene = build(&wall), *copy = NULL;
    SinewZoneDef zone = sinew_default_zone_def();
    SinewZoneId cave;
    zone.is_water = true;
    OK(sinew_zone_add(scene, &zone, &cave));
    zone.is_water = false, zone.radius = 0, zone.half_extents = V(2, 3, 4), zone.priority = 2;
    zone.room = &(SinewRoom){{2, 2, 2, 2, 2, 2, 2, 2}, 0.5f, 0.125f, {0}};
    OK(sinew_zone_set_def(scene, cave, &zone));

    SinewListenerSettings settings = sinew_default_listener_settings();
    SinewSourceDef def = sinew_default_source_def();
    SinewListener *listener;
    SinewSourceId radio;
    OK(sinew_listener_create(&settings, &listener));
    OK(sinew_source_add(listener, &def, &radio));
    def.forward = V(1, 0, 1), def.directivity.kind = SINEW_DIRECTIVITY_KIND_VOICE;
    OK(sinew_source_set_def(listener, radio, &def));
    OK(sinew_source_set_position(listener, radio, P(-0.5, 0, 0)));
    SinewHeard hidden = listen(listener, scene, radio);
    uint64_t hash, other;
    OK(sinew_acoustic_scene_hash(scene, &hash));
    report("acoustics", fold(hash, hidden.gain, sizeof hidden.gain));

    SinewRoom room;
    SinewReverb reverb;
    SinewPropagation way;
    OK(sinew_listener_room(listener, &room));
    OK(sinew_room_reverb(&room, &reverb));
    OK(sinew_heard_propagation(&hidden, &way));
    NEAR(reverb.decay[1], 2, 1e-3);
    CHECK(hidden.occlusion == 1 && way.direction.x == -1 && way.distance == 1 && way.bands[2] < way.bands[0]);

    OK(sinew_acoustic_scene_copy(scene, &copy));
    OK(sinew_occluder_set_pose(scene, wall, sinew_pose_at(0, 5, 0)));
    SinewHeard clear = listen(listener, scene, radio);
    CHECK(clear.occlusion == 0 && clear.gain[4] > 2 * hidden.gain[4]);
    DRAWS(sinew_acoustic_scene_draw, scene);
    SinewLine way_in;
    size_t lines;
    OK(sinew_listener_draw(listener, &way_in, 1, &lines));
    CHECK(lines == 1 && fabs(way_in.from.x - way_in.to.x) == 1);
    OK(sinew_occluder_remove(scene, wall));
    OK(sinew_zone_remove(scene, cave));
    OK(sinew_source_remove(listener, radio));
    FAILS(SINEW_STALE_ID, sinew_source_heard(listener, radio, &clear));
    probes(scene);
    response(scene, &def);
    OK(sinew_acoustic_scene_destroy(scene));

    SAVE(sinew_acoustic_scene_save, copy);
    OK(sinew_acoustic_scene_load(bytes, size, &scene));
    OK(sinew_acoustic_scene_hash(scene, &other));
    CHECK(other == hash);
    free(bytes);
    OK(sinew_listener_destroy(listener));
    OK(sinew_acoustic_scene_destroy(scene));
    OK(sinew_acoustic_scene_destroy(copy));
}
