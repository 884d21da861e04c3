#include "support/environment.hpp"
#include "support/errors.hpp"

#include <clbuf/clbuf.hpp>

#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

#include <sstream>

using namespace clbuf;
using test::check_throws;

TEST_CASE("the debug level reports the device to the host's logger or callback") {
    std::ostringstream logged;
    const auto logger =
        std::make_shared<spdlog::logger>("host", std::make_shared<spdlog::sinks::ostream_sink_mt>(logged));
    logger->set_level(spdlog::level::debug);
    const Context context({.log = {.logger = logger}});
    CHECK(logged.str().find(context.device().name) != std::string::npos);

    std::string heard;
    const auto callback = [&](LogLevel level, std::string_view message) {
        heard += level == LogLevel::debug ? message : "";
    };
    const test::ScopedVariable variable("CLBUF_LOG", "Debug");
    Context({.log = {.callback = callback, .level = LogLevel::warning}}).finish();
    CHECK(heard.empty());
    Context({.log = {.callback = callback}}).finish();
    CHECK(heard.find(context.device().name) != std::string::npos);
}

TEST_CASE("a variable with a wrong value is named") {
    for (const char* name : {"CLBUF_LOG", "CLBUF_GUARD"}) {
        const test::ScopedVariable variable(name, "loud");
        check_throws<ArgumentError>([] { Context(); }, {name, "'loud'"});
    }
}

TEST_CASE("each context caches one object of a type, and tries again after a failure") {
    static int attempts = 0;
    struct Inner {
        explicit Inner(const Context&) {
            if (++attempts == 1) {
                throw BuildError("not yet");
            }
        }
    };
    struct Outer {
        explicit Outer(const Context& context) : inner(&context.cached<Inner>()) {}
        Inner* inner;
    };
    const Context context;
    CHECK_THROWS_AS(context.cached<Outer>(), BuildError);
    CHECK(context.cached<Outer>().inner == &context.cached<Inner>());
    CHECK(attempts == 2);
    Context().cached<Inner>();
    CHECK(attempts == 3);
}

TEST_CASE("release frees everything, and later use throws") {
    const Context context;
    BufferGPU<int> values(context, 1000, {.name = "values"});
    const Queue queue(context);
    const Kernel idle = Module::from_source(context, "kernel void idle(int unused) {}").kernel("idle");
    context.release();
    context.release();
    CHECK(context.is_released());
    CHECK(values.is_released());
    check_throws<ArgumentError>([&] { values.download(); }, {"'values' has been released"});
    check_throws<ArgumentError>([&] { BufferGPU<int>{context}; }, {"context has been released"});
    check_throws<ArgumentError>([&] { idle(Range{1}, 0); }, {"context has been released"});
    check_throws<ArgumentError>([&] { queue.finish(); }, {"context has been released"});
    check_throws<ArgumentError>([&] { context.stats(); }, {"context has been released"});
}
