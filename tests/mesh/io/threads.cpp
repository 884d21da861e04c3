#include "support/environment.hpp"
#include "support/errors.hpp"
#include "thread_limit.hpp"

#include <clbuf/error.hpp>

#include <atomic>
#include <latch>
#include <thread>
#include <vector>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test;

TEST_CASE("parallel_for runs the same chunks under any limit [threads]") {
    for (const unsigned limit : {1, 2, 7}) {
        const ScopedThreadLimit threads(limit);
        std::vector<std::size_t> ends(4);
        parallel_for(35, 10, [&](std::size_t begin, std::size_t end) { ends.at(begin / 10) += end; });
        CHECK(ends == std::vector<std::size_t>{10, 20, 30, 35});
        parallel_for(0, 10, [](std::size_t, std::size_t) { FAIL("there is no chunk"); });
    }
}

TEST_CASE("parallel_for throws what its lowest chunk threw [threads]") {
    const ScopedThreadLimit threads(3);
    std::latch all_running(3);
    const auto work = [&](std::size_t chunk, std::size_t) {
        all_running.arrive_and_wait();
        if (chunk > 0) {
            std::this_thread::sleep_for(std::chrono::milliseconds(chunk == 1 ? 10 : 0));
            throw Error("chunk " + std::to_string(chunk));
        }
    };
    check_throws<Error>([&] { parallel_for(3, 1, work); }, {"chunk 1"});
}

TEST_CASE("nested loops share the thread limit [threads]") {
    for (const unsigned limit : {1, 4}) {
        const ScopedThreadLimit threads(limit);
        std::atomic<unsigned> running = 0;
        std::atomic<unsigned> too_many = 0;
        parallel_for(3, 1, [&](std::size_t, std::size_t) {
            parallel_for(12, 1, [&](std::size_t, std::size_t) {
                // A thread that returns from an inner loop goes on, even if another has taken its place.
                too_many += ++running > limit + limit / 2 ? 1 : 0;
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
                --running;
            });
        });
        CHECK(too_many == 0);
    }
}

TEST_CASE("the thread limit comes from the host, or else from CLBUF_THREADS") {
    const ScopedVariable five("CLBUF_THREADS", "5");
    CHECK(thread_limit() == 5);
    check_throws<ArgumentError>([] { limit_threads(0); }, {"at least 1"});
    for (const char* wrong : {"0", "-1", "many", "2x"}) {
        const ScopedVariable variable("CLBUF_THREADS", wrong);
        check_throws<ArgumentError>(thread_limit, {"CLBUF_THREADS", wrong});
        const ScopedThreadLimit threads(2);
        CHECK(thread_limit() == 2);
    }
}
