#include "algorithm/shapes.hpp"
#include "support/errors.hpp"

#include <cmath>
#include <numeric>

namespace clbuf::test {
namespace {

/// Integers wrap around; floats are whole numbers, so their sums are exact.
template <class T>
void scans_are_right(const Context& context, const Trial& trial) {
    const auto values = trial.values<T>(1, false);
    const auto add = [](T a, T b) {
        using Sum = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
        return static_cast<T>(static_cast<Sum>(a) + static_cast<Sum>(b));
    };
    std::vector<T> expected(values.size());
    Fenced input(context, values);
    Fenced output(context, expected);

    std::inclusive_scan(values.begin(), values.end(), expected.begin(), add);
    inclusive_scan(input.view(), output.view());
    output.check_holds(expected);

    std::exclusive_scan(values.begin(), values.end(), expected.begin(), T{0}, add);
    exclusive_scan(input.view(), input.view());
    input.check_holds(expected);
}

TEST_CASE("scans match the standard library, in place too") {
    for_all({Shape::native, Shape::tiled}, trials(600'011), [](const Context& context, const Trial& trial) {
        scans_are_right<std::int32_t>(context, trial);
        scans_are_right<float>(context, trial);
    });
    for_all({Shape::native}, trials(600'011), [](const Context& context, const Trial& trial) {
        scans_are_right<std::uint64_t>(context, trial);
        if (context.device().fp64) {
            scans_are_right<double>(context, trial);
        }
    });
    for_all({Shape::tiled}, trials(600'011), scans_are_right<std::uint64_t>);
}

TEST_CASE("a long scan of floats is accurate and repeatable") {
    constexpr std::size_t count = 20'000'003;
    Shape shape = Shape::native;
    SUBCASE("as the device runs it") {}
    SUBCASE("in tiles") {
        shape = Shape::tiled;
    }
    const Context& context = context_for(shape);
    BufferGPU<float> values(context, count, uninitialized);
    BufferGPU<float> sums(context, count, uninitialized);
    values.fill(0.1F);
    inclusive_scan(values, sums);
    const std::vector<float> first = sums.download();
    double worst = 0;
    for (std::size_t i = 0; i < count; i += 97) {
        worst = std::max(worst, std::abs(first[i] / (static_cast<double>(i + 1) * 0.1F) - 1));
    }
    CHECK(worst < 1e-6);
    inclusive_scan(values, values);
    CHECK(first_difference(values.download(), first) == -1);
}

TEST_CASE("scans name what is wrong with their arguments") {
    const Context& context = context_for(Shape::native);
    BufferGPU<int> sizes(context, 10, {.name = "sizes"});
    BufferGPU<int> starts(context, 9, {.name = "starts"});
    BufferGPU<int> pairs(context, 10, {.element_size = 2});
    check_throws<ArgumentError>([&] { exclusive_scan(sizes, starts.view()); },
                                {"exclusive_scan", "'starts'", "10", "not 9"});
    check_throws<ArgumentError>([&] { inclusive_scan(pairs, pairs); }, {"element size 1, not 2"});
    check_throws<ArgumentError>([&] { inclusive_scan(sizes.view(0, 5), sizes.view(1, 5)); }, {"overlap"});
}

TEST_CASE("every scan kernel runs [small]") {
    for_all({Shape::serial, Shape::tiled}, {{4201, Pattern::uniform, 1}}, scans_are_right<float>);
}

} // namespace
} // namespace clbuf::test
