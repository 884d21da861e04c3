#include "algorithm/shapes.hpp"
#include "support/errors.hpp"

#include <array>
#include <cmath>
#include <limits>

namespace clbuf::test {
namespace {

/// Elements of `width` values, in runs whose lengths suit the pattern. Neighbouring runs differ in one component.
template <class T>
std::vector<T> make_runs(const Trial& trial, std::size_t width) {
    std::mt19937_64 random(trial.seed);
    std::vector<T> element(width);
    std::vector<T> keys;
    while (keys.size() < trial.count * width) {
        const std::array<std::size_t, 5> lengths{1 + random() % 7, 1, 1 + random() % 3000, trial.count,
                                                 1 + random() % (std::size_t{1} << random() % 16)};
        element[random() % width] += 1;
        for (std::size_t i = 0; i < lengths.at(static_cast<std::size_t>(trial.pattern)); ++i) {
            keys.insert(keys.end(), element.begin(), element.end());
        }
    }
    keys.resize(trial.count * width);
    return keys;
}

template <class T>
bool is_run_start(const std::vector<T>& keys, std::size_t index, std::size_t width) {
    return index == 0 || !std::equal(&keys[index * width], &keys[index * width] + width, &keys[(index - 1) * width]);
}

template <class T, std::size_t Width>
void unique_is_right(const Context& context, const Trial& trial) {
    const std::vector<T> values = make_runs<T>(trial, Width);
    std::vector<std::array<T, Width>> elements(trial.count);
    for (std::size_t i = 0; i < values.size(); ++i) {
        elements[i / Width][i % Width] = values[i];
    }
    elements.erase(std::unique(elements.begin(), elements.end()), elements.end());
    std::vector<T> expected;
    for (const auto& element : elements) {
        expected.insert(expected.end(), element.begin(), element.end());
    }
    Fenced input(context, values, Width);
    Fenced output(context, std::vector<T>(expected.size()), Width);
    CHECK(clbuf::unique(input.view(), output.view()) == elements.size());
    output.check_holds(expected);
}

template <class Key, std::size_t KeyWidth, class T, Reduction Combine>
void reduce_by_key_is_right(const Context& context, const Trial& trial) {
    const std::size_t width = 1 + trial.seed % 3;
    const std::vector<Key> keys = make_runs<Key>(trial, KeyWidth);
    const std::vector<T> values = make_values<T>(trial.count * width, Pattern::uniform, trial.seed, false);
    std::vector<Key> first_keys;
    std::vector<T> expected;
    for (std::size_t i = 0; i < trial.count; ++i) {
        if (is_run_start(keys, i, KeyWidth)) {
            first_keys.insert(first_keys.end(), &keys[i * KeyWidth], &keys[i * KeyWidth] + KeyWidth);
            expected.insert(expected.end(), &values[i * width], &values[i * width] + width);
            continue;
        }
        for (std::size_t component = 0; component < width; ++component) {
            T& total = expected[expected.size() - width + component];
            const T value = values[i * width + component];
            total = Combine == Reduction::sum   ? total + value
                    : Combine == Reduction::min ? std::min(total, value)
                                                : std::max(total, value);
        }
    }
    Fenced keys_in(context, keys, KeyWidth);
    Fenced values_in(context, values, width);
    Fenced keys_out(context, std::vector<Key>(first_keys.size()), KeyWidth);
    Fenced results(context, std::vector<T>(expected.size()), width);
    CHECK(reduce_by_key(keys_in.view(), values_in.view(), keys_out.view(), results.view(), Combine) ==
          expected.size() / width);
    keys_out.check_holds(first_keys);
    results.check_holds(expected);
}

TEST_CASE("unique matches the standard library") {
    for_all({Shape::native, Shape::tiled}, trials(600'011), unique_is_right<float, 3>);
    for_all({Shape::native}, trials(600'011), unique_is_right<std::uint8_t, 1>);
}

TEST_CASE("unique compares floats as numbers") {
    const Context& context = context_for(Shape::native);
    const float nan = std::numeric_limits<float>::quiet_NaN();
    using Point = std::array<float, 3>;
    const std::vector<Point> points{{-0.0F, 1, 0},   {0, 1, -0.0F}, {0, -1, 0},
                                    {1e-44F, -1, 0}, {nan, 0, 0},   {nan, 0, 0}};
    BufferGPU<Point> kept(context);
    CHECK(clbuf::unique(BufferGPU<Point>(context, points), kept) == 5);
    CHECK(first_difference(kept.download(), {points[0], points[2], points[3], points[4], points[5]}) == -1);
}

TEST_CASE("reduce_by_key matches a loop") {
    for_all({Shape::native, Shape::tiled}, trials(300'007),
            reduce_by_key_is_right<std::uint32_t, 1, float, Reduction::sum>);
    for_all({Shape::native}, trials(300'007), [](const Context& context, const Trial& trial) {
        reduce_by_key_is_right<std::int32_t, 2, std::int64_t, Reduction::min>(context, trial);
        if (context.device().fp64) {
            reduce_by_key_is_right<double, 1, double, Reduction::max>(context, trial);
        }
    });
}

TEST_CASE("long runs of floats have accurate and repeatable sums") {
    constexpr std::size_t count = 10'000'000;
    const Context& context = context_for(Shape::native);
    BufferGPU<std::uint32_t> keys(context, count);
    BufferGPU<float> values(context, count, uninitialized);
    keys.view(30'000, 400'000).fill(1);
    values.fill(0.1F);
    BufferGPU<std::uint32_t> unique_keys(context);
    BufferGPU<float> sums(context);
    REQUIRE(reduce_by_key(keys, values, unique_keys, sums) == 3);
    const std::vector<float> first = sums.download();
    const std::array<double, 3> lengths{30'000, 400'000, count - 430'000};
    for (std::size_t run = 0; run < lengths.size(); ++run) {
        CHECK(std::abs(first[run] / (lengths.at(run) * 0.1F) - 1) < 2e-7);
    }
    reduce_by_key(keys, values, unique_keys, sums);
    CHECK(first_difference(sums.download(), first) == -1);
}

TEST_CASE("reduce_by_key resizes buffers, and changes nothing if a view is too short") {
    const Context& context = context_for(Shape::native);
    const BufferGPU<std::uint32_t> keys(context, std::vector{4U, 4U, 9U, 4U});
    const BufferGPU<float> values(context, std::vector{1.0F, 2.0F, 4.0F, 8.0F});
    BufferGPU<std::uint32_t> unique_keys(context, std::vector{7U});
    BufferGPU<float> sums(context, 10, {.name = "sums"});
    check_throws<ArgumentError>([&] { reduce_by_key(keys, values, unique_keys, sums.view(0, 2)); },
                                {"reduce_by_key", "3 results", "'sums'", "only 2"});
    CHECK(unique_keys.download() == std::vector{7U});
    CHECK(reduce_by_key(keys, values, unique_keys, sums) == 3);
    CHECK(unique_keys.download() == std::vector{4U, 9U, 4U});
    CHECK(sums.download() == std::vector{3.0F, 4.0F, 8.0F});
    CHECK(reduce_by_key(keys.view(0, 0), values.view(0, 0), unique_keys, sums) == 0);
    CHECK(sums.empty());
    check_throws<ArgumentError>([&] { reduce_by_key(keys, keys, unique_keys, unique_keys); }, {"same buffer"});
}

TEST_CASE("every kernel for runs runs [small]") {
    const std::vector<Trial> cases{{4201, Pattern::uniform, 1}, {4201, Pattern::constant, 3}};
    for_all({Shape::serial, Shape::tiled}, cases, unique_is_right<float, 3>);
    for_all({Shape::serial, Shape::tiled}, cases, reduce_by_key_is_right<std::uint32_t, 1, float, Reduction::sum>);
}

} // namespace
} // namespace clbuf::test
