#include "memory/thread_pool.hpp"

namespace clbuf::detail {

ThreadPool::ThreadPool(unsigned size) {
    while (threads_.size() < size) {
        threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    }
}

void ThreadPool::run(const std::function<void()>& lead, const std::function<void()>& help) {
    std::unique_lock lock(mutex_);
    job_ = &help;
    ++jobs_posted_;
    lock.unlock();
    job_posted_.notify_all();

    lead();

    lock.lock();
    job_ = nullptr;
    job_left_.wait(lock, [this] { return working_ == 0; });
}

void ThreadPool::serve(const std::stop_token& stop) {
    std::size_t jobs_seen = 0;
    std::unique_lock lock(mutex_);
    while (job_posted_.wait(lock, stop, [&] { return job_ != nullptr && jobs_posted_ != jobs_seen; })) {
        jobs_seen = jobs_posted_;
        const auto& job = *job_;
        ++working_;
        lock.unlock();
        job();
        lock.lock();
        if (--working_ == 0) {
            job_left_.notify_one();
        }
    }
}

} // namespace clbuf::detail
