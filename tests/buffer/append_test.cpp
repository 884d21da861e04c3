#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/clbuf.hpp>

#include <numeric>

using namespace clbuf;
using test::check_throws;

TEST_CASE("an appending launch grows its targets, and drops nothing [small]") {
    const Context context(test::test_options({.memory_budget = 1 << 16}));
    const Module module = Module::load(context, CLBUF_SOURCE_DIR "/tests/buffer/append.cl");
    const Kernel split = module.kernel("split");
    std::vector<int> counting(64);
    std::iota(counting.begin(), counting.end(), 0);
    BufferGPU<int> values(context, counting, {.name = "values"});
    BufferGPU<int> even(context, std::vector{-2});
    BufferGPU<int> odd(context, 0, {.element_size = 2});

    launch_appending(split, Range{64}, values, append_to(even), append_to(odd));
    auto evens = even.download();
    CHECK(evens.front() == -2);
    std::ranges::sort(evens);
    CHECK(std::ranges::equal(evens, std::span(counting).first(33), {}, {}, [](int index) { return 2 * index - 2; }));
    const auto odds = odd.download();
    CHECK(odd.count() == 32);
    CHECK(std::reduce(odds.begin(), odds.end()) == 2 * 32 * 32);

    even.rewind();
    odd.rewind();
    launch_appending(split, Range{3}, values, append_to(even), append_to(odd));
    CHECK(even.count() == 2);
    CHECK(odd.download() == std::vector{1, 1});

    // Each of these is refused, and leaves the targets as they were.
    evens = even.download();
    check_throws<ArgumentError>(
        [&] { launch_appending(module.kernel("count_calls"), Range{1}, values, append_to(even)); },
        {"global int* calls", "const"});
    check_throws<ArgumentError>([&] { launch_appending(split, Range{1}, values, append_to(values), append_to(odd)); },
                                {"'values' is appended to"});
    check_throws<ArgumentError>([&] { launch_appending(split, Range{1}, values, append_to(even)); }, {"arguments"});
    values.resize(12'000);
    check_throws<OutOfMemory>([&] { launch_appending(split, Range{12'000}, values, append_to(even), append_to(odd)); },
                              {"'values'"});
    CHECK(even.download() == evens);
    CHECK(odd.count() == 1);
}
