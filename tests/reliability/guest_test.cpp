// What clbuf does when the process around it forks, runs out of memory or disk, or is killed.

#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/clbuf.hpp>

#include <nlohmann/json.hpp>

#include <csignal>
#include <fstream>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace clbuf;
using test::check_throws;

namespace {

/// Lowers one of this process's resource limits until the end of the scope.
class ScopedLimit {
public:
    ScopedLimit(int resource, rlim_t most) : resource_(resource) {
        getrlimit(resource_, &old_);
        const rlimit lower{most, old_.rlim_max};
        setrlimit(resource_, &lower);
    }
    ScopedLimit(const ScopedLimit&) = delete;
    ScopedLimit& operator=(const ScopedLimit&) = delete;
    ~ScopedLimit() { setrlimit(resource_, &old_); }

private:
    int resource_;
    rlimit old_{};
};

/// Runs `work` as if the disk had room for files of only this size.
void with_full_disk(std::size_t size, const std::function<void()>& work) {
    auto* const old_handler = std::signal(SIGXFSZ, SIG_IGN);
    {
        const ScopedLimit limit(RLIMIT_FSIZE, size);
        work();
    }
    std::signal(SIGXFSZ, old_handler);
}

/// Runs `work` in a forked child, which exits with its result, and returns the status that wait() gives.
int status_of_child(const std::function<int()>& work) noexcept {
    const pid_t child = fork();
    if (child == 0) {
        alarm(30);
        _exit(work());
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

std::ptrdiff_t files_in(const test::TempFolder& folder) {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

} // namespace

TEST_CASE("in a child forked after the driver started, each use is an error that says so") {
    const Context context;
    BufferGPU<int> values(context, std::vector{1, 2});
    PinnedBuffer<int> host(context, 2);
    const Transfer transfer = values.download_async(host);
    const std::vector<std::function<void()>> uses{
        [] { Context(); },
        [&] { context.finish(); },
        [&] { context.trim(); },
        [&] { values.download(); },
        [&] { values.fill(1); },
        [&] { values.resize(1); },
        [&] { transfer.wait(); },
        [&] { host[0] = 1; },
        [&] { BufferGPU<int>(context, 5); },
        [&] { Module::from_source(context, "kernel void idle(int unused) {}"); },
    };
    const auto is_refused = [](const std::function<void()>& use) {
        try {
            use();
            return false;
        } catch (const Error& error) {
            return std::string_view(error.what()).find("forked") != std::string_view::npos;
        }
    };
    CHECK(status_of_child([&] {
              const bool all_are_refused = std::ranges::all_of(uses, is_refused);
              values.release();
              context.release();
              return all_are_refused ? 0 : 1;
          }) == 0);
    CHECK(values.download() == std::vector{1, 2});
}

TEST_CASE("running out of host memory on a CPU device is OutOfMemory" *
          doctest::skip(device_count(DeviceType::cpu) == 0)) {
    const Context context({.device = DeviceType::cpu, .guard = false});
    BufferGPU<int> kept(context, std::vector{1, 2});
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const ScopedLimit limit(RLIMIT_AS, pages * getpagesize() + (std::size_t{200} << 20U));
    check_throws<OutOfMemory>([&] { BufferGPU<char>(context, std::size_t{500} << 20U); }, {"500 MiB"});
    CHECK(kept.download() == std::vector{1, 2});
}

TEST_CASE("a trace that does not fit on the disk leaves the old one, and is reported") {
    const test::TempFolder folder;
    const auto file = folder.write("trace.json", "the old trace");
    std::string logged;
    const auto traced_context = [&] {
        Context context(
            {.trace_file = file, .log = {.callback = [&](LogLevel, std::string_view message) { logged += message; }}});
        for (int index = 0; index < 50; ++index) {
            BufferGPU<int>(context, 10, uninitialized);
        }
        return context;
    };

    with_full_disk(500, [&] { traced_context(); });
    CHECK(logged.find("cannot write the trace") != std::string::npos);
    CHECK(test::read_file(file) == "the old trace");

    const Context kept = traced_context();
    check_throws<ArgumentError>([&] { with_full_disk(500, [&] { kept.write_trace(file); }); }, {"trace.json"});
    CHECK(test::read_file(file) == "the old trace");

    kept.release();
    const std::string first = test::read_file(file);
    CHECK(nlohmann::json::accept(first));
    with_full_disk(first.size() + 500, [&] { traced_context(); });
    CHECK(test::read_file(file) == first);
    CHECK(files_in(folder) == 1);
}

TEST_CASE("a process that is killed while it replaces a file leaves the old file, and no other") {
    const test::TempFolder folder;
    const auto file = folder.write("result.csv", "old");
    const int status = status_of_child([&] {
        std::signal(SIGXFSZ, SIG_DFL);
        const ScopedLimit no_core_dump(RLIMIT_CORE, 0);
        const ScopedLimit fatal_size(RLIMIT_FSIZE, 1000);
        replace_file(file, std::string(100'000, 'x'));
        return 0;
    });
    CHECK(WIFSIGNALED(status));
    CHECK(test::read_file(file) == "old");
    CHECK(files_in(folder) == 1);
}
