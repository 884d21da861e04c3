#include "outcomes.hpp"
#include "support/files.hpp"
#include "support/system.hpp"

#include <clbuf/context.hpp>

#include <chrono>
#include <thread>

using clbuf::test::check_outcome;
using clbuf::test::read_file;
using clbuf::test::TempFolder;

namespace {

/// `clbuf run --watch` on a kernel whose body is in an include.
class WatchedKernel {
public:
    explicit WatchedKernel(const std::string& body) : command_(start(body)) {}

    void save(const std::string& body) const {
        std::filesystem::rename(folder_.write("draft", body), folder_.path() / "body.cl");
    }

    /// Waits for each of `words` in turn, in what has been printed since the last ones.
    void expect(std::initializer_list<std::string_view> words) {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(90);
        for (const std::string_view word : words) {
            std::string log;
            while ((log = read_file(folder_.path() / "log")).find(word, read_) == std::string::npos &&
                   std::chrono::steady_clock::now() < deadline) {
                std::this_thread::sleep_for(std::chrono::milliseconds(10));
            }
            INFO("'", std::string(word), "' is missing from: ", log.substr(read_));
            REQUIRE(log.find(word, read_) != std::string::npos);
            read_ = log.find(word, read_) + word.size();
        }
    }

private:
    clbuf::os::Process start(const std::string& body) const {
        save(body);
        folder_.write("main.cl", "kernel void k(global volatile int* out) {\n#include \"body.cl\"\n}");
        return clbuf::test::start_program(
            {clbuf::test::clbuf_command(), "run", "main.cl", "k", "--global", "1", "out=zeros:2", "--watch"},
            {.folder = folder_.path(), .output = folder_.path() / "log"});
    }

    TempFolder folder_;
    clbuf::os::Process command_;
    std::size_t read_ = 0;
};

/// On a GPU, a kernel that never ends can take the display with it.
bool runs_on_cpu() {
    return clbuf::select_device().type == clbuf::DeviceType::cpu;
}

} // namespace

TEST_CASE("watch reruns on each save, and shows what changed") {
    WatchedKernel kernel("out[0] = 1;");
    kernel.expect({"[1, 0]", "time: ", "watching"});
    kernel.save("out[0] = 4;");
    kernel.expect({"[4, 0]", "changed: 1 of 2 values differ, by up to 3", "% from ", "watching"});
    kernel.save("\nout[0] = four;");
    kernel.expect({"body.cl:2:10: error", "watching"});
    kernel.save("out[0] = 2 + 2;");
    kernel.expect({"unchanged", "watching"});
}

TEST_CASE("watch survives a kernel that crashes or hangs" * doctest::skip(!runs_on_cpu())) {
    WatchedKernel kernel("out[1L << 44] = 1;");
    // Wine does not learn how a driver's own thread died.
    kernel.expect({clbuf::test::on_windows ? "ended without a result" : "crashed", "watching"});
    kernel.save("out[0] = 5;");
    kernel.expect({"[5, 0]", "watching"});
    kernel.save("1 == 2; while (out[1] == 0) {}");
    kernel.expect({"warning"});
    kernel.save("out[0] = 6;");
    kernel.expect({"still going", "[6, 0]"});
}

TEST_CASE("a single run reports a hang" * doctest::skip(!runs_on_cpu())) {
    const std::string file = CLBUF_SOURCE_DIR "/tests/cli/kernel/kernels.cl";
    check_outcome(clbuf::test::run_clbuf({"run", file, "greet", "--global", "1", "once=1,1", "--timeout", "1.5"}), 1,
                  {"stopped the run after 1.5 s"});
}
