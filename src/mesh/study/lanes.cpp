#include "lanes.hpp"

#include <clbuf/mesh/threads.hpp>

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace clbuf::mesh::detail {

unsigned lane_count(std::optional<unsigned> wanted) {
    const unsigned limit = thread_limit();
    return std::max(wanted.value_or(std::min(limit, std::clamp(limit / 2, 2U, 8U))), 1U);
}

void run_lanes(std::size_t lanes, const std::stop_token& stop,
               const std::function<bool(std::size_t lane, const std::stop_token& stop)>& step) {
    std::stop_source ending;
    const std::stop_callback pass_on(stop, [&] { ending.request_stop(); });
    std::atomic<bool> has_failed = false;
    std::exception_ptr failure;
    const auto run = [&](std::size_t lane) {
        try {
            const Monitor monitor{.stop = ending.get_token()};
            do {
                monitor.report(0);
            } while (step(lane, monitor.stop));
        } catch (...) {
            if (!has_failed.exchange(true)) {
                failure = std::current_exception();
            }
            ending.request_stop();
        }
    };
    {
        std::vector<std::jthread> threads;
        for (std::size_t lane = 1; lane < lanes; ++lane) {
            threads.emplace_back(run, lane);
        }
        run(0);
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

std::optional<std::string> failure_of(const std::function<void()>& step) {
    try {
        step();
    } catch (const Cancelled&) {
        throw;
    } catch (const DriverError&) {
        throw;
    } catch (const BuildError&) {
        throw;
    } catch (const Error& error) {
        return error.what();
    } catch (const std::bad_alloc&) {
        return "the mesh is too large for the host's memory";
    }
    return std::nullopt;
}

} // namespace clbuf::mesh::detail
