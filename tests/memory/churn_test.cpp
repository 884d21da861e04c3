// Threads replace buffers at random in a budget that they keep nearly full. CLBUF_TEST_OPERATIONS sets how often.

#include "memory/bytes.hpp"
#include "support/contexts.hpp"

#include <clbuf/clbuf.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <deque>
#include <future>
#include <numeric>
#include <random>

using namespace clbuf;

namespace {

constexpr std::size_t churn_budget = 2 * test::mib;
constexpr std::size_t churn_threads = 4;

/// One thread's buffers, and what they should hold. It never asks for more than its share of 95% of the budget, so
/// every request must succeed.
class Churn {
public:
    Churn(const Context& context, const Kernel& mix_in, unsigned seed)
        : context_(context), mix_in_(mix_in), random_(seed) {}

    /// Returns how many times a buffer held the wrong values.
    std::size_t run(std::size_t steps) {
        const std::array queues{Queue(context_), Queue(context_), Queue::current(context_)};
        for (std::size_t step = 0; step < steps; ++step) {
            const QueueScope scope(queues.at(below(queues.size())));
            if (twins_.empty() || below(3) == 0) {
                add(below(3) == 0 ? room() : below((share / 4 - 1024) >> below(9)));
            } else {
                use(twins_[below(twins_.size())]);
            }
        }
        add(room());
        std::ranges::for_each(twins_, [this](const Twin& twin) { compare(twin.buffer.download(), twin.model); });
        std::ranges::for_each(downloads_, [this](const auto& pair) { compare(pair.first.get(), pair.second); });
        return faults_;
    }

private:
    using Values = std::vector<std::uint32_t>;

    struct Twin {
        BufferGPU<std::uint32_t> buffer;
        Values model;
    };

    static constexpr std::size_t share = churn_budget * 95 / 100 / churn_threads;

    std::size_t below(std::size_t limit) { return random_() % limit; }
    void compare(const auto& found, const auto& expected) { faults_ += std::ranges::equal(found, expected) ? 0 : 1; }

    /// The bytes that the pool sets aside for this many values.
    std::size_t block_size(std::size_t count) const {
        const std::size_t alignment = context_.device().base_alignment;
        return (4 * count + alignment - 1) / alignment * alignment;
    }

    /// How many more values fit in this thread's share.
    std::size_t room() const {
        const auto taken = [this](const Twin& twin) { return block_size(twin.buffer.capacity()); };
        const std::size_t left = share - std::transform_reduce(twins_.begin(), twins_.end(), 0UL, std::plus(), taken);
        return (left - left % context_.device().base_alignment) / 4;
    }

    void add(std::size_t count) {
        Values values(std::max<std::size_t>(count, 2));
        std::iota(values.begin(), values.end(), static_cast<std::uint32_t>(random_()));
        while (room() < values.size()) {
            twins_.erase(twins_.begin() + static_cast<std::ptrdiff_t>(below(twins_.size())));
        }
        twins_.push_back({{context_, values}, values});
    }

    void use(Twin& twin) {
        auto& [buffer, model] = twin;
        const auto salt = static_cast<std::uint32_t>(random_());
        const std::size_t choice = below(100);
        if (choice < 40) {
            // Starting at 1 takes scratch memory, which is a request like any other.
            const std::size_t start = room() >= model.size() ? below(2) : 0;
            const auto part = buffer.view(start, model.size() - start);
            mix_in_(Range{part.count()}.rounded_up(), part, part, part.count(), salt);
            std::ranges::for_each(std::span(model).subspan(start), [&](auto& value) { value = 3 * value + salt; });
        } else if (choice < 55) {
            std::iota(model.begin(), model.end(), salt);
            choice % 2 == 0 ? buffer.upload(model) : void(buffer.upload_async(model));
        } else if (choice < 65 && room() >= buffer.capacity() + 100) {
            buffer.reserve(buffer.capacity() + 100);
        } else if (choice < 70 && downloads_.size() < 200) {
            downloads_.emplace_back(buffer.download_async(), model);
        } else if (choice < 99) {
            compare(buffer.download(), model);
        } else {
            context_.trim();
        }
    }

    Context context_;
    Kernel mix_in_;
    std::mt19937_64 random_;
    std::vector<Twin> twins_;
    std::vector<std::pair<Download<std::uint32_t>, Values>> downloads_;
    std::size_t faults_ = 0;
};

} // namespace

TEST_CASE("under random churn, every request that fits in 95% of the budget succeeds [threads]") {
    const char* const total = std::getenv("CLBUF_TEST_OPERATIONS");
    const std::size_t steps = (total != nullptr ? std::stoul(total) : 9000) / (3 * churn_threads);
    const std::array<ContextOptions, 3> variants{
        test::with_shared_memory(true), test::with_shared_memory(false), {.configure = test::describe_as_nvidia}};
    unsigned seed = 0;
    for (ContextOptions options : variants) {
        CAPTURE(seed);
        options.memory_budget = churn_budget;
        options.guard = false;
        const Context context(options);
        const Kernel mix_in = Module::load(context, CLBUF_SOURCE_DIR "/tests/reliability/kernels.cl").kernel("mix_in");
        std::deque<Churn> churns;
        std::vector<std::future<std::size_t>> faults;
        for (std::size_t thread = 0; thread < churn_threads; ++thread) {
            faults.push_back(
                std::async(std::launch::async, &Churn::run, &churns.emplace_back(context, mix_in, seed++), steps));
        }
        for (auto& count : faults) {
            CHECK(count.get() == 0);
        }
        const MemoryStats stats = context.stats();
        CHECK(stats.bytes_moved > churn_budget);
        CHECK(stats.peak_bytes_in_use > churn_budget * 94 / 100);
        CHECK(stats.peak_bytes_held <= churn_budget);
    }
}
