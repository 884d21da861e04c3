#include "base/exit.hpp"

#include "base/immortal.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <unistd.h>
#include <vector>

namespace clbuf::detail {
namespace {

std::atomic<bool> exiting{false};

struct ExitWork {
    std::mutex mutex;
    std::vector<const std::function<void()>*> drains;
};

struct Abandoned {
    std::mutex mutex;
    std::vector<const void*> objects;
};

void exit_hook() {
    if (exiting.exchange(true)) {
        return;
    }
    auto& work = immortal<ExitWork>();
    const std::lock_guard lock(work.mutex);
    for (const auto* drain : work.drains) {
        (*drain)();
    }
}

} // namespace

bool process_is_exiting() noexcept {
    return exiting.load(std::memory_order_relaxed);
}

void renew_exit_hook() {
    std::atexit(exit_hook);
    // The main thread's thread-locals go even before the statics, and some drivers have those too.
    if (gettid() == getpid()) {
        thread_local const std::shared_ptr<void> at_thread_exit(nullptr, [](void*) { exit_hook(); });
    }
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

} // namespace clbuf::detail
