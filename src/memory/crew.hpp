#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace clbuf::detail {

/// Threads that sleep between jobs. One caller at a time.
class Crew {
public:
    explicit Crew(unsigned size);
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;

    /// Runs `lead` here, and meanwhile `help` on each thread that wakes in time. Neither may throw.
    void run(const std::function<void()>& lead, const std::function<void()>& help);

private:
    void serve(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any job_posted_;
    std::condition_variable job_left_;
    const std::function<void()>* job_ = nullptr;
    std::size_t jobs_posted_ = 0;
    unsigned working_ = 0;
    std::vector<std::jthread> threads_;
};

} // namespace clbuf::detail
