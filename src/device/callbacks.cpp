#include "device/callbacks.hpp"

#include "device/events.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>

namespace clbuf::detail {
namespace {

thread_local bool inside_callback = false;

} // namespace

/// The thread holds this too, because a callback may drop the last reference to the context.
struct Callbacks::Shared {
    struct Pending {
        cl::Event event;
        Function function;
    };

    explicit Shared(Logger logger) : log(std::move(logger)) {}

    /// Runs the functions whose commands have ended, in the order of their arrival.
    void run_ended(std::unique_lock<std::mutex>& lock) {
        std::list<Pending> ended;
        for (auto next = pending.begin(); next != pending.end();) {
            if (const auto entry = next++; has_ended(entry->event)) {
                ended.splice(ended.end(), pending, entry);
            }
        }
        lock.unlock();
        inside_callback = true;
        for (; !ended.empty(); ended.pop_front()) {
            log.absorb("a completion callback threw", [&] { ended.front().function(status_of(ended.front().event)); });
        }
        inside_callback = false;
        lock.lock();
    }

    void serve() {
        constexpr std::chrono::microseconds polling_interval(200);
        std::unique_lock lock(mutex);
        while (!stopping || !pending.empty()) {
            const std::size_t round = rounds_asked;
            run_ended(lock);
            rounds_done = round;
            changed.notify_all();
            if (pending.empty()) {
                changed.wait(lock, [&] { return stopping || !pending.empty() || rounds_asked != round; });
            } else {
                changed.wait_for(lock, polling_interval, [&] { return rounds_asked != round; });
            }
        }
    }

    Logger log;
    std::mutex mutex;
    std::condition_variable changed;
    std::list<Pending> pending;
    std::size_t rounds_asked = 0;
    std::size_t rounds_done = 0;
    bool stopping = false;
};

Callbacks::Callbacks(Logger log, bool own_thread)
    : shared_(std::make_shared<Shared>(std::move(log))), own_thread_(own_thread) {}

Callbacks::~Callbacks() {
    if (!thread_.joinable()) {
        return;
    }
    {
        const std::lock_guard lock(shared_->mutex);
        shared_->stopping = true;
    }
    shared_->changed.notify_all();
    if (thread_.get_id() == std::this_thread::get_id()) {
        thread_.detach();
    } else {
        thread_.join();
    }
}

void Callbacks::add(cl::Event event, Function function) {
    const std::lock_guard lock(shared_->mutex);
    if (own_thread_ && !thread_.joinable()) {
        thread_ = std::thread([shared = shared_] { shared->serve(); });
    }
    shared_->pending.push_back({std::move(event), std::move(function)});
    shared_->changed.notify_all();
}

void Callbacks::catch_up() {
    std::unique_lock lock(shared_->mutex);
    if (inside_callback) {
        return;
    }
    if (thread_.joinable()) {
        const std::size_t round = ++shared_->rounds_asked;
        shared_->changed.notify_all();
        shared_->changed.wait(lock, [&] { return shared_->rounds_done >= round; });
    } else if (!shared_->pending.empty()) {
        shared_->run_ended(lock);
    }
}

} // namespace clbuf::detail
