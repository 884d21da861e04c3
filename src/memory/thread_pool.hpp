#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace clbuf::detail {

/// Worker threads that sleep between jobs. Only one thread at a time may call run().
class ThreadPool {
public:
    explicit ThreadPool(unsigned size);
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    /// Runs `lead` on the calling thread, and `help` on each worker that wakes before that ends. Neither may throw.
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
