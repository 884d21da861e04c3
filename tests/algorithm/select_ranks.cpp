#include "algorithm/shapes.hpp"
#include "support/errors.hpp"

#include <cmath>
#include <limits>

namespace clbuf::test {
namespace {

template <class T, std::size_t RankCount>
void selection_is_right(const Context& context, const Trial& trial) {
    const std::size_t width = 1 + trial.seed % 3;
    const std::vector<T> values = trial.values<T>(width);
    std::vector<std::size_t> ranks;
    if (trial.count > 0) {
        ranks = {trial.count - 1, 0, 0};
        for (const std::uint64_t bits : make_bits(RankCount, Pattern::uniform, trial.seed)) {
            ranks.push_back(bits % trial.count);
        }
    }
    std::vector<T> expected(ranks.size() * width);
    for (std::size_t component = 0; component < width; ++component) {
        std::vector<T> column;
        for (std::size_t i = component; i < values.size(); i += width) {
            column.push_back(values[i]);
        }
        std::ranges::sort(column);
        for (std::size_t i = 0; i < ranks.size(); ++i) {
            expected[i * width + component] = column[ranks[i]];
        }
    }
    Fenced input(context, values, width);
    CHECK(first_difference(select_ranks(input.view(), ranks), expected) == -1);
    input.check_holds(values);
}

TEST_CASE("select_ranks matches a sort") {
    for_all({Shape::native, Shape::tiled}, trials(200'003), selection_is_right<float, 3>);
    for_all({Shape::native}, trials(50'021), [](const Context& context, const Trial& trial) {
        selection_is_right<std::int32_t, 2>(context, trial);
        selection_is_right<std::uint32_t, 40>(context, trial);
        selection_is_right<double, 2>(context, trial);
    });
    for_all({Shape::native, Shape::tiled}, {{50'021, Pattern::uniform, 1}}, selection_is_right<float, 30'000>);
}

TEST_CASE("select_ranks puts NaNs last") {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const float infinity = std::numeric_limits<float>::infinity();
    const BufferGPU<float> values(context_for(Shape::native),
                                  std::vector{-nan, infinity, -0.0F, 1e-44F, nan, -infinity, -2.0F}, {.name = "gaps"});
    const std::vector<float> found = select_ranks(values, std::vector<std::size_t>{0, 1, 2, 3, 4, 5, 6});
    CHECK(std::vector(found.begin(), found.begin() + 5) == std::vector{-infinity, -2.0F, 0.0F, 1e-44F, infinity});
    CHECK(std::isnan(found[5]));
    CHECK(std::isnan(found[6]));
    check_throws<ArgumentError>(
        [&] {
            select_ranks(values, std::vector<std::size_t>{1, 7});
        },
        {"select_ranks", "rank 7", "'gaps'"});
}

TEST_CASE("the selection kernel runs [small]") {
    for_all({Shape::serial, Shape::tiled}, {{1501, Pattern::uniform, 1}}, selection_is_right<float, 3>);
    for_all({Shape::serial, Shape::tiled}, {{1501, Pattern::uniform, 3}}, selection_is_right<float, 900>);
}

} // namespace
} // namespace clbuf::test
