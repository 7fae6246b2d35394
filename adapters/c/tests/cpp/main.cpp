// Sinew as a C++ engine would hold it: owners, exceptions, lambdas and a pool of threads.
// What it prints must be what ../twin prints.
#include <sinew.h>

#include <atomic>
#include <cinttypes>
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <memory>
#include <mutex>
#include <queue>
#include <stdexcept>
#include <thread>
#include <type_traits>
#include <vector>

namespace {

static_assert(std::is_trivially_copyable_v<SinewBodyDef> && sizeof(SinewStatus) == 4);

struct Error : std::runtime_error {
    explicit Error(SinewStatus given) : std::runtime_error(sinew_last_error()), status(given) {}
    SinewStatus status;
};

void check(SinewStatus status) {
    if (status != SINEW_OK) throw Error(status);
}

void expect(bool holds, const char *what) {
    if (!holds) throw std::logic_error(what);
}

class Pool {
  public:
    explicit Pool(unsigned count) {
        while (threads.size() < count) threads.emplace_back([this] { work(); });
    }

    ~Pool() {
        for (size_t i = 0; i < threads.size(); i++) push(nullptr);
        for (auto &thread : threads) thread.join();
    }

    SinewJobs jobs() {
        SinewJobs jobs{};
        jobs.context = this;
        jobs.threads = static_cast<uint32_t>(threads.size()) + 1;
        jobs.submit = [](void *pool, SinewTask task, void *argument) {
            static_cast<Pool *>(pool)->submitted++;
            static_cast<Pool *>(pool)->push([=] { task(argument); });
            return true;
        };
        jobs.wait = [](void *) { std::this_thread::yield(); };
        return jobs;
    }

    int submitted = 0;

  private:
    void push(std::function<void()> task) {
        std::lock_guard lock(mutex);
        tasks.push(std::move(task));
        changed.notify_one();
    }

    void work() {
        for (;;) {
            std::unique_lock lock(mutex);
            changed.wait(lock, [this] { return !tasks.empty(); });
            auto task = std::move(tasks.front());
            tasks.pop();
            lock.unlock();
            if (!task) return;
            task();
        }
    }

    std::mutex mutex;
    std::condition_variable changed;
    std::queue<std::function<void()>> tasks;
    std::vector<std::thread> threads;
};

using World = std::unique_ptr<SinewWorld, decltype(&sinew_world_destroy)>;

SinewBodyId add(const World &world, SinewBodyKind kind, SinewShape shape, SinewDVec3 position) {
    auto collider = sinew_default_collider_def();
    collider.shape = shape;
    auto def = sinew_default_body_def();
    def.kind = kind;
    def.pose.position = position;
    def.colliders = &collider;
    def.collider_count = 1;
    SinewBodyId body;
    check(sinew_body_add(world.get(), &def, &body));
    return body;
}

World pile() {
    auto settings = sinew_default_world_settings();
    SinewWorld *made;
    check(sinew_world_create(&settings, &made));
    World world(made, sinew_world_destroy);
    add(world, SINEW_BODY_KIND_STATIC, sinew_plane(), {});
    for (int place = 0; place < 300; place++) {
        int x = place % 10, y = place / 100, z = place / 10 % 10;
        add(world, SINEW_BODY_KIND_DYNAMIC, sinew_cuboid(0.5f, 0.5f, 0.5f),
            {x * 1.25 + y * 0.25, y + 0.5, z * 1.25});
    }
    return world;
}

void query_on_many_threads(const SinewWorld *world) {
    std::atomic<int> found = 0;
    std::vector<std::thread> threads;
    for (int row = 0; row < 4; row++) {
        threads.emplace_back([&, row] {
            for (int column = 0; column < 10; column++) {
                SinewHit hits[4];
                size_t count;
                SinewDVec3 above{column * 1.25 + 0.25, 9, row * 1.25};
                check(sinew_world_cast_ray_all(world, above, {0, -1, 0}, 10, nullptr, hits, 4, &count));
                found += static_cast<int>(count);
            }
        });
    }
    for (auto &thread : threads) thread.join();
    expect(found == 4 * 10 * 4, "each ray meets three boxes and the floor");
}

} // namespace

int main() {
    // The pool outlives the world, and may still hold tasks when that goes.
    Pool pool(2);
    World world = pile();
    SinewJobs jobs = pool.jobs();
    for (int step = 0; step < 5; step++) check(sinew_world_step(world.get(), 1.0f / 60.0f, &jobs));
    expect(pool.submitted > 0, "the pool is used");

    size_t count;
    check(sinew_events_moved(world.get(), nullptr, 0, &count));
    std::vector<SinewMoveEvent> moved(count);
    check(sinew_events_moved(world.get(), moved.data(), moved.size(), &count));
    expect(count == 300 && moved.back().pose.position.y > 2.4, "the pile stands");
    query_on_many_threads(world.get());

    SinewStatus refused = SINEW_OK;
    try {
        add(world, static_cast<SinewBodyKind>(7), sinew_sphere(1), {});
    } catch (const Error &error) {
        refused = error.status;
    }
    expect(refused == SINEW_INVALID, "a number that is no kind is refused");

    uint64_t hash;
    check(sinew_world_hash(world.get(), &hash));
    std::printf("pile %016" PRIx64 "\n", hash);
}
