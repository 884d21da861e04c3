#include "base/exit.hpp"

#include "base/immortal.hpp"
#include "base/text.hpp"
#include "os/os.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

namespace clbuf::detail {
namespace {

std::atomic<bool> driver_gone{false};
std::atomic<bool> forked{false};

// How many destructions of driver objects are under way, on all threads and on this one.
std::atomic<int> destructions{0};
thread_local int own_destructions = 0;

struct ExitWork {
    std::mutex mutex;
    std::vector<const std::function<void()>*> drains;
};

struct Abandoned {
    std::mutex mutex;
    std::vector<const void*> objects;
};

void exit_hook() {
    if (driver_gone.exchange(true) || os::threads_are_gone()) {
        return;
    }
    // A drain may wait for a callback that is destroying the context, which needs the lock below.
    while (destructions > own_destructions) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    auto& work = immortal<ExitWork>();
    const std::lock_guard lock(work.mutex);
    for (const auto* drain : work.drains) {
        (*drain)();
    }
}

[[maybe_unused]] const bool renews_on_main_thread = (renew_exit_hook_at_thread_end(), true);

} // namespace

bool driver_is_gone() noexcept {
    return driver_gone.load(std::memory_order_relaxed) || os::threads_are_gone();
}

void watch_for_forks() {
    static std::once_flag watching;
    std::call_once(watching, [] { os::call_after_fork([] { driver_gone = forked = true; }); });
}

void require_no_fork() {
    if (forked.load(std::memory_order_relaxed)) [[unlikely]] {
        fail<Error>("this process was forked after the OpenCL driver had started, and a driver does not survive a "
                    "fork. Fork before the first use of clbuf, or start the child with exec or spawn");
    }
}

void renew_exit_hook() {
    os::call_at_exit(exit_hook);
}

void renew_exit_hook_at_thread_end() noexcept {
    os::call_at_exit_once_thread_ends(exit_hook);
}

DrainAtExit::DrainAtExit(std::function<void()> drain) : drain_(std::move(drain)) {
    auto& work = immortal<ExitWork>();
    const std::lock_guard lock(work.mutex);
    static std::once_flag hooked;
    std::call_once(hooked, renew_exit_hook);
    work.drains.push_back(&drain_);
}

DrainAtExit::~DrainAtExit() {
    auto& work = immortal<ExitWork>();
    const std::lock_guard lock(work.mutex);
    std::erase(work.drains, &drain_);
}

void abandon(const void* object) noexcept {
    auto& abandoned = immortal<Abandoned>();
    const std::lock_guard lock(abandoned.mutex);
    abandoned.objects.push_back(object);
}

void destroy_or_abandon(const void* object, const std::function<void()>& destroy) noexcept {
    ++destructions;
    ++own_destructions;
    if (driver_gone || os::threads_are_gone()) {
        abandon(object);
    } else {
        destroy();
    }
    --own_destructions;
    --destructions;
}

} // namespace clbuf::detail
