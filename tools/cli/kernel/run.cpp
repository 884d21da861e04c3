// The parent process of `clbuf run`. It watches the clock and the files, and leaves OpenCL to a Worker.

#include "../messages.hpp"
#include "../whole_file.hpp"
#include "debug.hpp"
#include "os/program.hpp"
#include "runner.hpp"
#include "worker.hpp"

#include <algorithm>
#include <thread>

namespace clbuf::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Words = std::vector<std::string>;
using Paths = std::vector<std::filesystem::path>;

constexpr auto poll_period = 5ms;
/// After a save, how long a run may go on before it counts as hung.
constexpr auto grace_period = 500ms;

Paths files_read_by(const RunJob& job) {
    Paths paths = source_paths(job.file, job.build);
    for (const auto& [name, value] : job.values) {
        if (const auto file = file_named_by(value)) {
            paths.push_back(*file);
        }
    }
    for (const auto& [name, file] : job.expected) {
        paths.emplace_back(file);
    }
    return paths;
}

void require_safe_outputs(const RunJob& job) {
    Paths written(job.trace.empty() ? 0 : 1, job.trace);
    for (const auto& [name, file] : job.outputs) {
        written.emplace_back(file);
    }
    Paths taken = files_read_by(job);
    for (const std::filesystem::path& path : written) {
        require_writable(path);
        for (const std::filesystem::path& other : taken) {
            if (is_same_file(path, other)) {
                reject<UsageError>("cannot write '{}', which this run also reads or writes", path.string());
            }
        }
        taken.push_back(path);
    }
}

/// Notices saves to a job's files.
class SaveWatcher {
public:
    explicit SaveWatcher(const RunJob& job) : job_(job), paths_(files_read_by(job)), seen_(stamps()) {}

    /// Whether a file has changed since the last call. It waits until the editor has finished writing.
    bool saved() {
        if (stamps() == seen_) {
            return false;
        }
        do {
            paths_ = files_read_by(job_);
            seen_ = stamps();
            std::this_thread::sleep_for(2 * poll_period);
        } while (stamps() != seen_);
        return true;
    }

private:
    std::string stamps() const {
        std::string all;
        for (const std::filesystem::path& path : paths_) {
            all += os::file_stamp(path) + ',';
        }
        return all;
    }

    const RunJob& job_;
    Paths paths_;
    std::string seen_;
};

void require_in_time(const RunJob& job, Clock::time_point start) {
    if (job.timeout > 0 && Clock::now() - start > std::chrono::duration<double>(job.timeout)) {
        reject("stopped the run after {} s", job.timeout);
    }
}

void run_once(const RunJob& job, const Words& arguments, const Words& launcher) {
    Worker worker(arguments, launcher);
    worker.request();
    try {
        for (const auto start = Clock::now(); !worker.wait(poll_period);) {
            require_in_time(job, start);
        }
    } catch (const std::runtime_error&) {
        if (worker.is_usable() && !worker.is_busy()) {
            worker.dismiss();
        }
        throw;
    }
    worker.dismiss();
}

[[noreturn]] void run_on_each_save(const RunJob& job, const Words& arguments, const Words& launcher) {
    SaveWatcher watcher(job);
    std::optional<Worker> worker(std::in_place, arguments, launcher);
    for (;;) {
        std::optional<Clock::time_point> saved;
        bool has_failed = false;
        worker->request();
        try {
            for (const auto start = Clock::now(); !worker->wait(poll_period);) {
                require_in_time(job, start);
                if (watcher.saved() && !saved) {
                    saved = Clock::now();
                }
                if (saved && Clock::now() - *saved > grace_period) {
                    reject("stopped the last run, which was still going");
                }
            }
        } catch (const std::runtime_error& error) {
            tell(fmt::format("clbuf: {}", error.what()));
            has_failed = true;
        }
        // Oclgrind's limit on messages holds for its whole process, so one that has found faults is replaced too.
        if (worker->is_busy() || !worker->is_usable() || (job.debug && has_failed)) {
            worker.emplace(arguments, launcher);
        }
        tell(fmt::format("-- watching {}; Ctrl-C ends --", job.file.string()));
        while (!saved && !watcher.saved()) {
            std::this_thread::sleep_for(poll_period);
        }
    }
}

} // namespace

void run_kernel(const RunJob& job, const Words& arguments) {
    require_safe_outputs(job);
    const Words launcher = job.debug ? oclgrind_launcher() : Words();
    job.watch ? run_on_each_save(job, arguments, launcher) : run_once(job, arguments, launcher);
}

void work_on_kernel(const RunJob& job, const std::string& address) {
    serve_requests(address, Runner(job));
}

} // namespace clbuf::cli
