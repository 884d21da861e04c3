#include "algorithm/shapes.hpp"
#include "support/errors.hpp"

namespace clbuf::test {
namespace {

TEST_CASE("an output buffer is resized, whatever its size was") {
    const Context& context = context_for(Shape::native);
    const BufferGPU<float> values(context, std::vector{1.0F, 1.0F, 5.0F, 3.0F});
    const IntegerBuffer indices(context, std::vector{2, 0, 0, 3});
    for (const std::size_t count : {0, 3, 1000}) {
        const auto after = [&](const auto& call) {
            BufferGPU<float> output(context, count);
            call(output);
            return output.download();
        };
        CHECK(after([&](auto& out) { inclusive_scan(values, out); }) == std::vector<float>{1, 2, 7, 10});
        CHECK(after([&](auto& out) { exclusive_scan(values.view(0, 0), out); }).empty());
        CHECK(after([&](auto& out) { gather(values, indices, out); }) == std::vector<float>{5, 1, 1, 3});
        CHECK(after([&](auto& out) { gather(values, indices.view(0, 0), out); }).empty());
        CHECK(after([&](auto& out) { compact(values, indices, out); }) == std::vector<float>{1, 3});
        CHECK(after([&](auto& out) { unique(values, out); }) == std::vector<float>{1, 5, 3});
        CHECK(after([&](auto& out) { reduce_into(values, out); }) == std::vector<float>{10});
        CHECK(after([&](auto& out) { bounds_into(values, out); }) == std::vector<float>{1, 5});
    }
}

TEST_CASE("a gather that skips an index leaves that element as it was, or zero if it is new") {
    const Context& context = context_for(Shape::native);
    const BufferGPU<float> values(context, std::vector{4.0F});
    BufferGPU<float> output(context, std::vector<float>{7, 8, 9});
    output.resize(1);
    gather(values, IntegerBuffer(context, std::vector{-1, 0, 1}), output, OutOfRange::skip);
    CHECK(output.download() == std::vector<float>{7, 4, 0});
}

TEST_CASE("an error leaves an output buffer as it was") {
    const Context context({.memory_budget = 16 << 20});
    const IntegerBuffer large(context, 2'500'000);
    const IntegerBuffer bad_indices(context, std::vector{0, -1, 0});
    IntegerBuffer output(context, std::vector{7, 8}, {.name = "kept"});
    check_throws<ArgumentError>([&] { gather(large, bad_indices, output); }, {"is -1"});
    check_throws<ArgumentError>([&] { inclusive_scan(output.view(0, 1), output); }, {"overlap"});
    CHECK_THROWS_AS(inclusive_scan(large, output), OutOfMemory);
    CHECK_THROWS_AS(gather(large, large, output), OutOfMemory);
    CHECK(output.download() == std::vector{7, 8});

    IntegerBuffer triples(context, 1, {.element_size = 3, .name = "triples"});
    check_throws<ArgumentError>([&] { reduce_into(large, triples); }, {"'triples'", "1 values, not 3"});
    CHECK(triples.count() == 1);
}

} // namespace
} // namespace clbuf::test
