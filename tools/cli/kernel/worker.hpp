#pragma once

#include "os/process.hpp"

#include <chrono>
#include <functional>
#include <future>
#include <string>

namespace clbuf::cli {

/// The hidden subcommand that a worker runs, and its option for the channel. Its other options are those of `run`.
inline constexpr const char* worker_command = "run-worker";
inline constexpr const char* channel_option = "--channel";

/// A second copy of this program, which runs one job on request, any number of times. On a CPU driver a kernel that
/// crashes or hangs takes its process with it, and this one can be replaced. The process is killed with this object.
class Worker {
public:
    /// `arguments` are those of `clbuf run`. A `launcher`, such as Oclgrind with its options, goes before the program.
    explicit Worker(const std::vector<std::string>& arguments, std::vector<std::string> launcher = {});
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

    void request();

    /// Waits for the request to end, and says whether it did. Throws what the job threw, or how the child died.
    bool wait(std::chrono::milliseconds patience);

    /// Lets the child end by itself.
    void dismiss();

    bool is_busy() const { return reply_.valid(); }
    /// False once the child has died, or its driver has failed.
    bool is_usable() const { return usable_; }

private:
    void reap();

    os::Channel channel_;
    /// It outlives the process, whose end is what wakes its thread.
    std::future<std::optional<std::string>> reply_;
    std::optional<os::Process> process_;
    bool usable_ = true;
    /// Whether it runs with no launcher, so that one could tell more about a crash.
    bool is_plain_;
};

/// The worker's side: runs `job` for each request on the channel at `address`, until it is dismissed.
void serve_requests(const std::string& address, const std::function<void()>& job);

} // namespace clbuf::cli
