// What every test uses: checks, short literals, a hash, and a job system.
#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <sinew.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define NEAR(value, expected, within) CHECK(fabs((double)(value) - (expected)) <= (within))
#define FAILS(status, call) CHECK((call) == (status))
#define OK(call) FAILS(SINEW_OK, call)
#define SAYS(words) CHECK(strstr(sinew_last_error(), words) != NULL)

#define V(x, y, z) ((SinewVec3){x, y, z})
#define P(x, y, z) ((SinewDVec3){x, y, z})
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define STEP (1.0f / 60.0f)

// Declares `bytes` and `size`, which hold an object's file until `bytes` is freed.
#define SAVE(function, object)                                                                               \
    size_t size;                                                                                             \
    OK(function(object, NULL, 0, &size));                                                                    \
    uint8_t *bytes = malloc(size);                                                                           \
    OK(function(object, bytes, size, &size))

// Checks that an object draws something.
#define DRAWS(function, object)                                                                              \
    do {                                                                                                     \
        SinewLine line;                                                                                      \
        size_t lines;                                                                                        \
        FAILS(SINEW_SHORT_BUFFER, function(object, &line, 1, &lines));                                       \
        CHECK(lines > 1 && line.color <= 0xffffff && memcmp(&line.from, &line.to, sizeof line.to) != 0);     \
    } while (0)

void check(bool holds, const char *text, const char *file, int line);

// FNV-1a, from `hash`.
uint64_t fold(uint64_t hash, const void *bytes, size_t size);

// Prints a line that the twin in Rust must print too.
void report(const char *name, uint64_t hash);

// A thread for each task. `finish_jobs` waits for them, and says how many there have been.
extern const SinewJobs threads;
int finish_jobs(void);

// A cube of 2 m round the origin, and a floor of 20 m.
extern const SinewTriangles cube, ground;

void test_boundary(void);
void test_rays(void);
void test_physics(void);
void test_bodies(void);
void test_actors(void);
void test_behavior(void);
void test_navigation(void);
void test_fluids(void);
void test_audio(void);
void test_acoustics(void);
void test_link(void);
void test_replication(void);

#endif
