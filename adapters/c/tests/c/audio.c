// The mixer. Most sounds here are a constant 0.25, so that a level can be read from one sample.
#include <pthread.h>

#include "check.h"

static const char bank[] =
    "\xef\xbb\xbf{\"parameters\": [{\"name\": \"rpm\", \"default\": 1}],"
    "\"buses\": [{\"name\": \"room\", \"effects\": [{\"reverb\": {}}]}],"
    "\"snapshots\": [{\"name\": \"quiet\", \"buses\": [{\"bus\": \"master\", \"gain\": 0.5}]}],"
    "\"events\": [{\"name\": \"hum\", \"clip\": {\"sample\": \"hum\"}, \"looping\": true,"
    "  \"drives\": [{\"parameter\": \"rpm\", \"target\": \"gain\", \"curve\": [[0, 0], [1, 1]]}]},"
    " {\"name\": \"saw\", \"clip\": {\"sample\": \"saw\"}, \"send\": {\"bus\": \"room\"}},"
    " {\"name\": \"other\", \"clip\": {\"sample\": \"other\"}}]}";

static SinewAudio *audio;
static SinewMixer *mixer;
static float flat[SINEW_PAGE_FRAMES], output[2 * 1024];

static void *render(void *unused) {
    OK(sinew_mixer_render(mixer, output, COUNT(output)));
    return unused;
}

// The last sample on the left, once the calls so far have taken effect. Another thread renders it.
static float level(void) {
    pthread_t thread;
    OK(sinew_audio_update(audio));
    CHECK(pthread_create(&thread, NULL, render, NULL) == 0 && pthread_join(thread, NULL) == 0);
    OK(sinew_audio_update(audio));
    return output[COUNT(output) - 2];
}

static SinewNotice notice(void) {
    SinewNotice next;
    OK(sinew_audio_next_notice(audio, &next));
    return next;
}

static void scene(void) {
    float saw[2000];
    for (int i = 0; i < 2000; i++) saw[i] = (float)(i % 64) / 128;
    OK(sinew_audio_load_sound(audio, "saw", 44100, 1, saw, 2000));
    OK(sinew_audio_set_reverb(audio, "room", 0, &(SinewReverb){{0.5f, 0.25f, 0.125f}, 0, 0.5f, 0.25f, {0}}));
    OK(sinew_audio_set_listener(audio, sinew_pose_at(1, 0, 0), V(0, 0, 2)));
    SinewPropagation way = sinew_default_propagation();
    way.bands[2] = 0.25f, way.distance = 3, way.direction = V(1, 0, 0), way.send = 0.5f;
    SinewPlayDef def = sinew_default_play_def();
    def.volume = 0.5f, def.pitch = 1.5f, def.from = 0.0078125, def.user_data = 9;
    def.fade = (SinewTween){0.015625f, SINEW_EASING_SMOOTH};
    def.place = &(SinewSoundPlace){.position = {3, 0, -1}, .velocity = {-9, 0, 0}};
    def.propagation = &way;
    OK(sinew_audio_at(audio, 100));
    OK(sinew_audio_play(audio, "saw", &def, NULL));
    level();
    CHECK(output[2 * 99 + 1] == 0 && output[2 * 700 + 1] != 0);
    report("audio", fold(0, output, sizeof output));

    level();
    SinewNotice end = notice();
    uint64_t frame;
    OK(sinew_audio_frame(audio, &frame));
    CHECK(end.kind == SINEW_NOTICE_KIND_ENDED && end.ending == SINEW_ENDING_FINISHED && end.user_data == 9);
    CHECK(frame >= 2048 && end.frame < frame && notice().kind == SINEW_NOTICE_KIND_NONE);
    OK(sinew_audio_set_muted(audio, "room", true));
}

static void voices(void) {
    const SinewTween now = sinew_over(0);
    SinewVoiceId hum;
    OK(sinew_audio_load_sound(audio, "hum", 48000, 1, flat, 4800));
    OK(sinew_audio_play(audio, "hum", NULL, &hum));
    NEAR(level(), 0.25 * sqrt(0.5), 1e-3);
    OK(sinew_voice_set_pan(audio, hum, -1, now));
    OK(sinew_voice_set_volume(audio, hum, 2, now));
    OK(sinew_voice_set_pitch(audio, hum, 0.75f, now));
    NEAR(level(), 0.5, 1e-3);
    OK(sinew_audio_set_bus_volume(audio, "master", 0.5f, now));
    OK(sinew_audio_set_snapshot(audio, "quiet", 1, now));
    OK(sinew_audio_set_parameter(audio, "rpm", 0.5f, now));
    NEAR(level(), 0.0625, 1e-3);
    OK(sinew_voice_pause(audio, hum, now));
    NEAR(level(), 0, 1e-6);
    OK(sinew_voice_set_parameter(audio, hum, "rpm", 1, now));
    OK(sinew_voice_seek(audio, hum, 0.01));
    OK(sinew_voice_resume(audio, hum, now));
    NEAR(level(), 0.125, 1e-3);
    SinewPropagation way = sinew_default_propagation();
    way.distance = 1;
    OK(sinew_voice_set_place(audio, hum, &(SinewSoundPlace){.position = {-900, 0, 0}}));
    NEAR(level(), 0, 1e-6);
    OK(sinew_voice_set_propagation(audio, hum, &way));
    CHECK(level() > 0.1f);

    bool alive;
    FAILS(SINEW_INVALID, sinew_voice_stop(audio, hum, (SinewTween){0, 3}));
    OK(sinew_voice_stop(audio, hum, now));
    level();
    OK(sinew_voice_is_alive(audio, hum, &alive));
    CHECK(!alive && notice().ending == SINEW_ENDING_STOPPED);
    FAILS(SINEW_STALE_ID, sinew_voice_stop(audio, hum, now));
    FAILS(SINEW_INVALID, sinew_audio_play(audio, "silence", NULL, NULL));
    SAYS("silence");
}

static void sounds(void) {
    OK(sinew_audio_expect_sound(audio, "other"));
    OK(sinew_audio_play(audio, "other", NULL, NULL));
    CHECK(level() == 0 && notice().kind == SINEW_NOTICE_KIND_NONE);
    OK(sinew_audio_load_stream(audio, "other", 48000, 1, SINEW_PAGE_FRAMES));
    level();
    SinewNotice wanted = notice();
    CHECK(wanted.kind == SINEW_NOTICE_KIND_PAGE_WANTED && wanted.sound.size == 5 && wanted.page == 0);
    OK(sinew_audio_supply_page(audio, wanted.sound.bytes, 0, flat, COUNT(flat)));
    CHECK(level() > 0.04f);
    OK(sinew_audio_stop_all(audio, sinew_over(0)));
    CHECK(level() == 0 && notice().kind == SINEW_NOTICE_KIND_ENDED);

    OK(sinew_audio_load_feed(audio, "other", 48000, 1, 1));
    OK(sinew_audio_feed(audio, "other", flat, 4096));
    OK(sinew_audio_play(audio, "other", NULL, NULL));
    CHECK(level() > 0.04f);
    OK(sinew_audio_unload_sound(audio, "hum"));
    OK(sinew_audio_play(audio, "hum", NULL, NULL));
    level();
    CHECK(notice().kind == SINEW_NOTICE_KIND_MISSING_SOUND);
}

void test_audio(void) {
    for (size_t i = 0; i < COUNT(flat); i++) flat[i] = 0.25f;
    SinewAudioConfig config = sinew_default_audio_config();
    config.voices = 16, config.real_voices = 4, config.sounds = 8, config.layout = 4;
    FAILS(SINEW_INVALID, sinew_audio_create(&config, &audio, &mixer));
    config.layout = SINEW_LAYOUT_STEREO;
    OK(sinew_audio_create(&config, &audio, &mixer));
    FAILS(SINEW_BAD_FILE, sinew_audio_set_bank(audio, bank, 40));
    SAYS("line 1");
    OK(sinew_audio_set_bank(audio, bank, strlen(bank)));
    scene();
    voices();
    sounds();
    OK(sinew_audio_destroy(audio));
    render(NULL);
    OK(sinew_mixer_destroy(mixer));
}
