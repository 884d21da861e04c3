#include <clbuf/mesh/threads.hpp>

#include <clbuf/error.hpp>
#include <clbuf/os.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

namespace clbuf::mesh {

namespace {

/// 0 stands for the default.
std::atomic<unsigned> chosen_thread_limit = 0;

/// The threads that are working on chunks, callers included.
std::atomic<unsigned> busy_threads = 0;
thread_local bool is_this_thread_busy = false;

unsigned default_thread_limit() {
    const char* variable = std::getenv("CLBUF_THREADS");
    if (const std::string_view text = variable != nullptr ? variable : ""; !text.empty()) {
        unsigned most = 0;
        if (std::from_chars(text.data(), text.data() + text.size(), most).ptr != text.data() + text.size() ||
            most == 0) {
            throw ArgumentError(fmt::format("CLBUF_THREADS must be a number from 1 up, but is '{}'", text));
        }
        return most;
    }
    return os::usable_cores();
}

/// One call of `parallel_for`. Its threads end with it, so none is left to trouble a fork or the process's exit.
class ParallelLoop {
public:
    ParallelLoop(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work)
        : count_(count), grain_(grain), chunks_((count - 1) / grain + 1), work_(work), failed_chunk_(chunks_) {}

    void run() {
        const unsigned limit = thread_limit();
        std::vector<std::jthread> helpers;
        helpers.reserve(std::min<std::size_t>(limit, chunks_) - 1);
        const bool is_nested = std::exchange(is_this_thread_busy, true);
        busy_threads += is_nested ? 0 : 1;
        // Another loop may end at any time, and leave its threads to this one.
        do {
            while (helpers.size() < helpers.capacity() && next_chunk_ + 1 < chunks_ && start_helper(helpers, limit)) {
            }
        } while (run_next_chunk());
        --busy_threads;
        helpers.clear();
        busy_threads += is_nested ? 1 : 0;
        is_this_thread_busy = is_nested;
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    }

private:
    bool start_helper(std::vector<std::jthread>& helpers, unsigned limit) noexcept {
        try {
            if (++busy_threads <= limit) {
                helpers.emplace_back([this] {
                    is_this_thread_busy = true;
                    while (run_next_chunk()) {
                    }
                    --busy_threads;
                });
                return true;
            }
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the threads that exist do the work.
        }
        --busy_threads;
        return false;
    }

    bool run_next_chunk() noexcept {
        const std::size_t chunk = next_chunk_++;
        if (chunk >= chunks_) {
            return false;
        }
        try {
            const std::size_t begin = chunk * grain_;
            work_(begin, begin + std::min(grain_, count_ - begin));
        } catch (...) {
            // Chunks start in order, so every lower one has started.
            next_chunk_ = chunks_;
            const std::lock_guard lock(failure_mutex_);
            if (chunk < failed_chunk_) {
                failed_chunk_ = chunk;
                failure_ = std::current_exception();
            }
        }
        return true;
    }

    std::size_t count_;
    std::size_t grain_;
    std::size_t chunks_;
    const std::function<void(std::size_t, std::size_t)>& work_;
    std::atomic<std::size_t> next_chunk_ = 0;
    std::mutex failure_mutex_;
    std::size_t failed_chunk_;
    std::exception_ptr failure_;
};

} // namespace

void limit_threads(std::optional<unsigned> most) {
    if (most == 0U) {
        throw ArgumentError("the thread limit must be at least 1");
    }
    chosen_thread_limit = most.value_or(0);
}

unsigned thread_limit() {
    const unsigned chosen = chosen_thread_limit;
    return chosen != 0 ? chosen : default_thread_limit();
}

void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t begin, std::size_t end)>& work) {
    if (grain == 0) {
        throw ArgumentError("parallel_for needs a grain of at least 1");
    }
    if (count > grain) {
        ParallelLoop(count, grain, work).run();
    } else if (count > 0) {
        work(0, count);
    }
}

} // namespace clbuf::mesh
