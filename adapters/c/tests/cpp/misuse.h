// Calls to any function with arguments that are wrong, for the program that ../nulls.awk writes.
#ifndef MISUSE_H
#define MISUSE_H

#include <sinew.h>

#include <cstdio>
#include <cstring>
#include <type_traits>

static int wrong, objects;
static SinewGrid *destroyed;
alignas(16) static char room[4096];

static void expect(bool holds, const char *name, const char *given) {
    if (!holds) wrong = std::printf("%s, given %s: %s\n", name, given, sinew_last_error());
}

static bool refuses(SinewStatus status) { return status != SINEW_OK && status != SINEW_PANIC; }

template <class R, class... A> R zeros(R (*function)(A...)) { return function(A{}...); }

// An object is what a program cannot know the size of.
template <class T, class = char> struct IsObject : std::is_class<T> {};
template <class T> struct IsObject<T, decltype(char(sizeof(T)))> : std::false_type {};

// Each object is destroyed, and every other pointer is to zeros.
template <class T> struct Stale {
    static T make() { return T{}; }
};
template <class T> struct Stale<T *> {
    static T *make() {
        objects += IsObject<T>::value;
        return static_cast<T *>(IsObject<T>::value ? static_cast<void *>(destroyed) : room);
    }
};
template <class R, class... A> struct Stale<R (*)(A...)> {
    static std::nullptr_t make() { return nullptr; }
};

template <class... A> void stale(SinewStatus (*function)(A...), const char *name) {
    std::memset(room, 0, sizeof room);
    objects = 0;
    [](A...) {}(Stale<A>::make()...);
    if (objects > 0) expect(refuses(function(Stale<A>::make()...)), name, "destroyed objects");
}

// Every bit is set, which makes a NaN. A function with no status has no guard, so a panic in it would abort.
template <class T> T nan() {
    T value{};
    if (!std::is_pointer<T>::value && !std::is_same<T, bool>::value) std::memset(&value, 0xff, sizeof value);
    return value;
}

template <class R, class... A> void nans(R (*function)(A...)) { function(nan<A>()...); }

#endif
