#include "support/contexts.hpp"

#include <clbuf/clbuf.hpp>

#include <doctest/doctest.h>

#include <future>

using namespace clbuf;

namespace {

struct MixKernel {
    explicit MixKernel(const Context& context)
        : mix_in(Module::load(context, CLBUF_SOURCE_DIR "/tests/reliability/kernels.cl").kernel("mix_in")) {}
    Kernel mix_in;
};

/// One thread's work: it reads a buffer that all share, through a kernel that all share, into buffers of its own.
bool results_are_right(const Context& context, const BufferGPU<std::uint32_t>& ones, std::uint32_t thread) {
    const std::optional<QueueScope> own = thread % 2 == 0 ? std::nullopt : std::make_optional<QueueScope>(context);
    bool right = true;
    for (std::uint32_t round = 0; round < 60; ++round) {
        const std::uint32_t count = round == 30 ? 600'000 : 1 + (97 * round + 31 * thread) % 3000;
        BufferGPU<std::uint32_t> out(context, count + 1);
        context.cached<MixKernel>().mix_in(Range{count}.rounded_up(), ones.view(thread, count), out.view(1, count),
                                           count, thread);
        const std::vector expected(count, 3 + thread);
        right = right && (round % 3 == 1 ? std::ranges::equal(out.view(1, count).download_async().get(), expected)
                                         : out.view(1, count).download() == expected);
        if (round % 20 == 0) {
            context.trim();
            right = right && context.memory_report().buffers.size() >= 2;
        }
    }
    return right;
}

} // namespace

TEST_CASE("eight threads share one context and one kernel [threads]") {
    for (const auto& [shared, guard] : {std::pair{true, false}, {false, false}, {true, true}}) {
        const Context context(test::with_shared_memory(shared, {.guard = guard, .profile = shared}));
        const BufferGPU<std::uint32_t> ones(context, std::vector(700'000, 1U));
        std::vector<std::future<bool>> results;
        for (std::uint32_t thread = 0; thread < 8; ++thread) {
            results.push_back(std::async(std::launch::async, results_are_right, context, std::cref(ones), thread));
        }
        for (auto& result : results) {
            CHECK(result.get());
        }
    }
}

TEST_CASE("one kernel runs on two queues at once, over growing ranges") {
    const Context& context = test::shared_context();
    const Kernel linger = Module::load(context, CLBUF_SOURCE_DIR "/tests/reliability/kernels.cl").kernel("linger");
    const std::array queues{Queue(context), Queue(context)};
    std::array results{BufferGPU<std::uint32_t>(context, 1), BufferGPU<std::uint32_t>(context, 1)};
    for (std::size_t launch = 0; launch < 40; ++launch) {
        const QueueScope scope(queues.at(launch % 2));
        linger(Range{launch + 1}.groups_of(1), results.at(launch % 2), 2'000'000);
    }
    CHECK(results[0].download() == results[1].download());
}
