#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <sys/types.h>

namespace clbuf::cli {

/// A child process that runs one job on request, any number of times. On a CPU driver a kernel that crashes or hangs
/// takes its process with it, and this one can be replaced. The parent must not have used OpenCL.
class Worker {
public:
    using Job = std::function<void()>;

    /// The child keeps its own copy of `job` between requests.
    explicit Worker(Job job);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    /// Kills the child, if it is still there.
    ~Worker();

    void request();

    /// Waits for the request to end, and says whether it did. Throws what the job threw, or how the child died.
    bool wait(std::chrono::milliseconds patience);

    /// Lets the child end by itself.
    void dismiss();

    bool is_busy() const { return busy_; }
    /// False once the child has died, or its driver has failed.
    bool is_usable() const { return usable_; }

private:
    void reap();

    pid_t child_ = 0;
    int channel_ = -1;
    bool busy_ = false;
    bool usable_ = true;
};

} // namespace clbuf::cli
