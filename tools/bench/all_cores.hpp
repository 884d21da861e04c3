#pragma once

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace clbuf::bench {

/// Runs a peer's work for each of `count` items.
/// Each thread is pinned, because Linux may leave two new ones on the same core for many milliseconds.
template <class Body>
void on_all_cores(std::size_t count, const Body& body) {
    constexpr std::size_t chunk = 1024;
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t begin = next.fetch_add(chunk); begin < count; begin = next.fetch_add(chunk)) {
            for (std::size_t item = begin; item < std::min(count, begin + chunk); ++item) {
                body(item);
            }
        }
    };
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    std::vector<std::jthread> helpers;
    for (int core = 0; core < CPU_SETSIZE && (helpers.size() + 1) * chunk < count; ++core) {
        if (CPU_ISSET(core, &allowed) && core != sched_getcpu()) {
            cpu_set_t only{};
            CPU_SET(core, &only);
            pthread_setaffinity_np(helpers.emplace_back(work).native_handle(), sizeof only, &only);
        }
    }
    work();
}

} // namespace clbuf::bench
