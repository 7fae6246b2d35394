// Calls every function of the header. What it prints must be what ../twin prints.
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

#include "check.h"

void check(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\n  the last error: %s\n", file, line, text, sinew_last_error());
        exit(1);
    }
}

uint64_t fold(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    return hash;
}

void report(const char *name, uint64_t hash) { printf("%s %016" PRIx64 "\n", name, hash); }

typedef struct {
    pthread_t thread;
    SinewTask task;
    void *argument;
} Worker;

static Worker workers[8];
static size_t started;
static int finished;

static void *work(void *worker) {
    ((Worker *)worker)->task(((Worker *)worker)->argument);
    return NULL;
}

// It soon has no thread to spare, which must change nothing.
static bool submit(void *context, SinewTask task, void *argument) {
    CHECK(context == workers);
    if (started == COUNT(workers)) return false;
    Worker *worker = &workers[started++];
    worker->task = task;
    worker->argument = argument;
    CHECK(pthread_create(&worker->thread, NULL, work, worker) == 0);
    return true;
}

const SinewJobs threads = {.context = workers, .threads = 3, .submit = submit};

int finish_jobs(void) {
    for (; started > 0; finished++) CHECK(pthread_join(workers[--started].thread, NULL) == 0);
    return finished;
}

static const SinewVec3 cube_corners[] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                         {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
static const uint32_t cube_indices[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                        2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
const SinewTriangles cube = {cube_corners, 8, cube_indices, 12};

static const SinewVec3 ground_corners[] = {{-10, 0, -10}, {-10, 0, 10}, {10, 0, 10}, {10, 0, -10}};
static const uint32_t ground_indices[] = {0, 1, 2, 0, 2, 3};
const SinewTriangles ground = {ground_corners, 4, ground_indices, 2};

int main(void) {
    void (*const tests[])(void) = {test_boundary, test_rays,      test_physics,    test_bodies,
                                   test_actors,   test_behavior,  test_navigation, test_fluids,
                                   test_audio,    test_acoustics, test_link,       test_replication};
    for (size_t i = 0; i < COUNT(tests); i++) {
        tests[i]();
        finish_jobs();
    }
    CHECK(finish_jobs() > 0);
    return 0;
}
