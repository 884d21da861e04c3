#include "algorithm/shapes.hpp"
#include "support/errors.hpp"

#include <cmath>
#include <limits>
#include <numeric>

namespace clbuf::test {
namespace {

__extension__ using Wide = __int128;

template <class T>
void bins_are_exact(const Context& context, const std::vector<T>& values, std::size_t bins, T lowest, T highest) {
    std::vector<std::uint32_t> expected(bins);
    for (const T value : values) {
        if (value >= lowest && value <= highest) {
            ++expected[static_cast<std::size_t>((Wide{value} - lowest) * bins / (Wide{highest} - lowest + 1))];
        }
    }
    Fenced input(context, values);
    Fenced counts(context, std::vector<std::uint32_t>(bins, 99));
    histogram(input.view(), counts.view(), lowest, highest);
    counts.check_holds(expected);
}

/// Over the whole type, over a random range, and with values on each side of every edge.
template <class T>
void integer_bins_are_right(const Context& context, const Trial& trial) {
    auto values = trial.values<T>();
    const std::size_t bins = 1 + trial.seed % 300;
    bins_are_exact(context, values, bins, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    const auto limits = make_values<T>(2, Pattern::uniform, trial.seed + 1);
    const auto [lowest, highest] = std::minmax(limits[0], limits[1]);
    for (std::size_t edge = 0; edge <= bins; ++edge) {
        for (const int step : {-1, 0, 1}) {
            values.push_back(static_cast<T>(lowest + (Wide{highest} - lowest + 1) * edge / bins + step));
        }
    }
    bins_are_exact(context, values, bins, lowest, highest);
}

TEST_CASE("integers fall in exactly the right bins") {
    for_all({Shape::native, Shape::tiled}, trials(100'003), integer_bins_are_right<std::int32_t>);
    for_all({Shape::native}, trials(100'003), integer_bins_are_right<std::uint64_t>);
    for_all({Shape::native}, trials(100'003), integer_bins_are_right<std::int8_t>);
}

TEST_CASE("a histogram may have more bins than local memory holds") {
    for_all({Shape::native, Shape::tiled}, {{100'003, Pattern::skewed, 1}},
            [](const Context& context, const Trial& trial) {
                bins_are_exact(context, trial.values<std::int32_t>(), 1'000'000, 0, 999'999);
            });
}

template <class Float>
void float_edges_are_right() {
    const Context& context = context_for(Shape::native);
    std::vector<Float> values(493);
    std::iota(values.begin(), values.end(), -1);
    values.push_back(std::numeric_limits<Float>::quiet_NaN());
    values.push_back(std::numeric_limits<Float>::infinity());
    const BufferGPU<Float> input(context, values);
    IntegerBuffer counts(context, 10);
    histogram(input, counts, 0, 490);
    CHECK(counts.download() == std::vector{49, 49, 49, 49, 49, 49, 49, 49, 49, 50});
    histogram(input, counts, 5, 5);
    CHECK(counts.download() == std::vector{1, 0, 0, 0, 0, 0, 0, 0, 0, 0});
}

TEST_CASE("a float on an edge falls in the upper bin, and the highest in the last") {
    float_edges_are_right<float>();
    if (context_for(Shape::native).device().fp64) {
        float_edges_are_right<double>();
    }
}

TEST_CASE("a histogram names what is wrong with its range") {
    const Context& context = context_for(Shape::native);
    const BufferGPU<float> floats(context, 10);
    IntegerBuffer integers(context, 10);
    IntegerBuffer counts(context, 4);
    check_throws<ArgumentError>([&] { histogram(integers, counts, 1, -1); }, {"1 to -1 is not a range"});
    check_throws<ArgumentError>([&] { histogram(floats, counts, 0, std::nanf("")); }, {"nan is not a range"});
    check_throws<ArgumentError>([&] { histogram(floats, counts, -3e38F, 3e38F); }, {"4 bins", "float"});
    check_throws<ArgumentError>([&] { histogram(integers, integers, 0, 9); }, {"overlap"});
}

TEST_CASE("the histogram kernel runs [small]") {
    for_all({Shape::serial, Shape::tiled}, {{8209, Pattern::skewed, 1}},
            [](const Context& context, const Trial& trial) {
                bins_are_exact(context, trial.values<std::int32_t>(), 10, 0, 999);
                bins_are_exact<std::int32_t>(context, {1, 5, 5, 9000}, 8000, 0, 7999);
            });
}

} // namespace
} // namespace clbuf::test
