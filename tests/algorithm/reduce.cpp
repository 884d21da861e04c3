#include "algorithm/shapes.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <cmath>
#include <limits>
#include <numeric>
#include <thread>

namespace clbuf::test {
namespace {

template <class T>
std::vector<T> component(const std::vector<T>& values, std::size_t width, std::size_t which) {
    std::vector<T> column;
    for (std::size_t i = which; i < values.size(); i += width) {
        column.push_back(values[i]);
    }
    return column;
}

/// Integers wrap around; floats are whole numbers, so their sums are exact.
template <class T>
void sums_are_right(const Context& context, const Trial& trial, std::size_t width) {
    using Sum = std::conditional_t<std::is_integral_v<T>, std::uint64_t, double>;
    const auto values = trial.values<T>(width, false);
    std::vector<T> expected;
    for (std::size_t which = 0; which < width; ++which) {
        const auto column = component(values, width, which);
        expected.push_back(static_cast<T>(std::accumulate(column.begin(), column.end(), Sum{0})));
    }
    Fenced input(context, values, width);
    CHECK(reduce(input.view()) == static_cast<T>(std::accumulate(values.begin(), values.end(), Sum{0})));
    CHECK(reduce_components(input.view()) == expected);
    Fenced result(context, std::vector<T>(width));
    reduce_into(input.view(), result.view());
    result.check_holds(expected);
}

template <class T>
void bounds_are_right(const Context& context, const Trial& trial, std::size_t width) {
    const auto values = trial.values<T>(width);
    const T highest = std::is_integral_v<T> ? std::numeric_limits<T>::max() : std::numeric_limits<T>::infinity();
    const T lowest = std::is_integral_v<T> ? std::numeric_limits<T>::min() : -highest;
    std::vector<T> expected(width, highest);
    expected.resize(2 * width, lowest);
    for (std::size_t i = 0; i < values.size(); ++i) {
        expected[i % width] = std::min(expected[i % width], values[i]);
        expected[width + i % width] = std::max(expected[width + i % width], values[i]);
    }
    Fenced input(context, values, width);
    const auto [min, max] = bounds(input.view());
    CHECK(min == std::vector(expected.begin(), expected.begin() + width));
    CHECK(max == std::vector(expected.begin() + width, expected.end()));
    Fenced box(context, std::vector<T>(2 * width), width);
    bounds_into(input.view(), box.view());
    box.check_holds(expected);
}

template <class T>
void extrema_are_first(const Context& context, const Trial& trial, std::size_t width, Reduction which) {
    const auto values = trial.values<T>(width, false);
    Fenced input(context, values, width);
    const auto found = which == Reduction::min ? min_elements(input.view()) : max_elements(input.view());
    for (std::size_t i = 0; i < width; ++i) {
        const auto column = component(values, width, i);
        const auto expected = which == Reduction::min ? std::min_element(column.begin(), column.end())
                                                      : std::max_element(column.begin(), column.end());
        CHECK(found[i].index == static_cast<std::size_t>(expected - column.begin()));
        CHECK((column.empty() || found[i].value == *expected));
    }
}

TEST_CASE("sums match std::accumulate") {
    for_all({Shape::native, Shape::tiled}, trials(600'011), [](const Context& context, const Trial& trial) {
        sums_are_right<std::int32_t>(context, trial, 1);
        sums_are_right<float>(context, trial, 1 + trial.seed % 4);
    });
    for_all({Shape::native}, trials(600'011), [](const Context& context, const Trial& trial) {
        sums_are_right<std::uint64_t>(context, trial, 1);
        if (context.device().fp64) {
            sums_are_right<double>(context, trial, 1);
        }
    });
}

TEST_CASE("elements of any width are reduced by component") {
    for (const std::size_t width : {5, 33, 64, 65, 127, 128, 129, 256, 257, 1000}) {
        CAPTURE(width);
        const std::vector<Trial> cases{{1, Pattern::uniform, width}, {600'000 / width, Pattern::uniform, width}};
        for_all({Shape::native, Shape::tiled}, cases, [&](const Context& context, const Trial& trial) {
            sums_are_right<std::int32_t>(context, trial, width);
        });
    }
}

TEST_CASE("bounds and extrema match the standard library") {
    for_all({Shape::native, Shape::tiled}, trials(200'003), [](const Context& context, const Trial& trial) {
        bounds_are_right<float>(context, trial, 3);
        extrema_are_first<float>(context, trial, 3, Reduction::min);
    });
    for_all({Shape::native}, trials(600'011), [](const Context& context, const Trial& trial) {
        bounds_are_right<std::int64_t>(context, trial, 1);
        extrema_are_first<std::uint32_t>(context, trial, 1, Reduction::max);
    });
}

TEST_CASE("minima and maxima pass over NaNs, and sums keep infinities") {
    const Context& context = context_for(Shape::native);
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const float infinity = std::numeric_limits<float>::infinity();
    const BufferGPU<float> values(context, std::vector{nan, infinity, 2.0F, nan, -3.0F, -3.0F, nan});
    CHECK(reduce(values, Reduction::min) == -3.0F);
    CHECK(bounds(values).max == std::vector{infinity});
    CHECK(min_element(values) == Extremum<float>{-3.0F, 4});
    CHECK(min_element(values.view(0, 2)) == Extremum<float>{infinity, 1});
    CHECK(min_element(values.view(0, 1)).index == 1);
    CHECK(reduce(values.view(0, 0), Reduction::min) == infinity);
    CHECK(reduce(values.view(1, 2)) == infinity);
    CHECK(std::isnan(reduce(values)));
}

TEST_CASE("a sum of 10^8 floats is accurate and repeatable") {
    constexpr std::size_t block = 1'000'000;
    const Context& context = context_for(Shape::native);
    BufferGPU<float> values(context, 100 * block, uninitialized);
    values.fill(0.1F);
    CHECK(std::abs(reduce(values) / (1e8 * 0.1F) - 1) < 2e-7);

    auto part = make_values<float>(block, Pattern::uniform, 1);
    std::transform(part.begin(), part.end(), part.begin(), [](float value) { return std::abs(value); });
    for (std::size_t offset = 0; offset < values.count(); offset += block) {
        values.upload(part, offset);
    }
    const float sum = reduce(values);
    CHECK(std::abs(sum / (100 * std::accumulate(part.begin(), part.end(), 0.0)) - 1) < 2e-7);
    CHECK(reduce(values) == sum);
}

struct Moments {
    std::int32_t count, sum, largest;
};

TEST_CASE("an operator comes from the user's file") {
    const TempFolder folder;
    const auto file =
        folder.write("my ops.cl", "typedef struct { int count, sum, largest; } Moments;\n"
                                  "Moments merge(Moments a, Moments b) {\n"
                                  "  Moments m = {a.count + b.count, a.sum + b.sum, max(a.largest, b.largest)};\n"
                                  "  return m;\n}\n");
    const Context& context = context_for(Shape::native);
    const ReduceOperator<Moments> merge(context, file,
                                        {.combine = "merge", .identity = "(Moments){0, 0, -1}", .type = "Moments"});
    std::vector<Moments> items(600'000, {1, 2, 3});
    items[123'456].largest = 9;
    const BufferGPU<Moments> values(context, items);
    const Moments all = reduce(values, merge);
    CHECK(std::vector{all.count, all.sum, all.largest} == std::vector{600'000, 1'200'000, 9});
    CHECK(reduce(values.view(0, 0), merge).largest == -1);

    check_throws<ArgumentError>([&] { ReduceOperator<Moments>(context, file, {.combine = "merge", .identity = "0"}); },
                                {"`type`", "my ops.cl"});
    check_throws<ArgumentError>([&] { ReduceOperator<int>(context, file, {.combine = "merge"}); }, {"`identity`"});
    const auto broken = folder.write("broken.cl", "\nint merge(int a, int b) { return a + c; }\n");
    check_throws<BuildError>([&] { ReduceOperator<int>(context, broken, {.combine = "merge", .identity = "0"}); },
                             {"broken.cl:2"});
}

TEST_CASE("an operator comes from memory") {
    const Context& context = context_for(Shape::tiled);
    const Sources sources{{"bits.cl", "uint either(uint a, uint b) { return a | b | EXTRA; }"}};
    const ReduceOperator<std::uint32_t> either(
        context, "bits.cl",
        {.combine = "either", .identity = "0", .module = {.defines = {{"EXTRA", "64"}}, .sources = {sources}}});
    const BufferGPU<std::uint32_t> values(context, std::vector{1U, 2U, 4U, 8U}, {.element_size = 2});
    CHECK(reduce_components(values, either) == std::vector{69U, 74U});
}

TEST_CASE("reductions name what is wrong with their arguments") {
    const Context& context = context_for(Shape::native);
    BufferGPU<float> points(context, 10, {.element_size = 3, .name = "points"});
    BufferGPU<float> box(context, 5, {.name = "box"});
    check_throws<ArgumentError>([&] { bounds_into(points, box.view()); }, {"bounds_into", "'box'", "6 values, not 5"});
    check_throws<ArgumentError>([&] { reduce_into(points, points.view(0, 1)); }, {"'points'", "overlap"});
    check_throws<ArgumentError>([&] { min_element(points); }, {"min_element", "'points'", "element size 1, not 3"});
    BufferGPU<float> elsewhere(context_for(Shape::tiled), 3);
    check_throws<ArgumentError>([&] { reduce_into(points, elsewhere); }, {"different contexts"});

    const Context single_precision({.configure = [](Device& device) { device.fp64 = false; }});
    check_throws<ArgumentError>([&] { reduce(BufferGPU<double>(single_precision, 1)); }, {"double precision"});
}

TEST_CASE("threads share a context's primitives [threads]") {
    const Context context;
    std::vector<std::uint32_t> sums(4);
    std::vector<std::thread> threads;
    for (std::uint32_t id = 0; id < sums.size(); ++id) {
        threads.emplace_back([&, id] {
            const QueueScope own_queue(context);
            BufferGPU<std::uint32_t> values(context, std::vector<std::uint32_t>(1000, id));
            inclusive_scan(values, values);
            sums[id] = reduce(values);
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    CHECK(sums == std::vector{0U, 500'500U, 1'001'000U, 1'501'500U});
}

TEST_CASE("every reduce kernel runs [small]") {
    for_all({Shape::serial, Shape::tiled}, {{2801, Pattern::uniform, 1}},
            [](const Context& context, const Trial& trial) {
                sums_are_right<float>(context, trial, 3);
                sums_are_right<float>(context, {2, trial.pattern, trial.seed}, 130);
            });
    for_all({Shape::tiled}, {{301, Pattern::uniform, 1}}, [](const Context& context, const Trial& trial) {
        bounds_are_right<float>(context, trial, 3);
        extrema_are_first<float>(context, trial, 3, Reduction::min);
    });
}

} // namespace
} // namespace clbuf::test
