#include "algorithm/shapes.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <numeric>

namespace clbuf::test {
namespace {

template <class T, class Flag>
void compaction_is_right(const Context& context, const Trial& trial, std::size_t width) {
    const auto values = make_values<T>(trial.count * width, Pattern::uniform, trial.seed);
    auto flags = trial.values<Flag>();
    for (Flag& flag : flags) {
        flag = flag >> (8 * sizeof(Flag) - 1) == 0 ? Flag{0} : flag;
    }
    std::vector<T> expected;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (flags[i / width] != 0) {
            expected.push_back(values[i]);
        }
    }
    Fenced input(context, values, width);
    Fenced device_flags(context, flags);
    Fenced output(context, std::vector<T>(expected.size()), width);
    CHECK(compact(input.view(), device_flags.view(), output.view()) == expected.size() / width);
    output.check_holds(expected);
}

/// Gathers by indices that repeat and run past the end, then scatters by a permutation that has holes.
template <class T>
void permutations_are_right(const Context& context, const Trial& trial, std::size_t width) {
    const auto values = make_values<T>(trial.count * width, Pattern::uniform, trial.seed);
    Fenced input(context, values, width);
    const auto check_moves = [&](const std::vector<std::uint32_t>& indices, bool scatters) {
        std::vector<T> expected(values.size(), T{7});
        Fenced output(context, expected, width);
        Fenced device_indices(context, indices);
        for (std::size_t i = 0; i < values.size(); ++i) {
            const std::size_t other = indices[i / width] * width + i % width;
            if (other < values.size()) {
                expected[scatters ? other : i] = values[scatters ? i : other];
            }
        }
        if (scatters) {
            scatter(input.view(), device_indices.view(), output.view(), OutOfRange::skip);
        } else {
            gather(input.view(), device_indices.view(), output.view(), OutOfRange::skip);
        }
        output.check_holds(expected);
    };
    auto indices = trial.values<std::uint32_t>();
    for (std::uint32_t& index : indices) {
        index = index % 50 == 1 ? index : static_cast<std::uint32_t>(index % (trial.count + 1));
    }
    check_moves(indices, false);
    std::iota(indices.begin(), indices.end(), 2);
    std::shuffle(indices.begin(), indices.end(), std::mt19937_64(trial.seed));
    check_moves(indices, true);
}

/// Permutes by indices that are half in order and half shuffled, then spoils one at a time.
void checks_are_right(const Context& context, const Trial& trial) {
    constexpr std::size_t width = 3;
    const auto values = trial.values<float>(width);
    std::vector<std::uint32_t> indices(trial.count);
    std::iota(indices.begin(), indices.end(), 0);
    std::shuffle(indices.begin() + std::ssize(indices) / 2, indices.end(), std::mt19937_64(trial.seed));
    std::vector<float> gathered(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        gathered[i] = values[indices[i / width] * width + i % width];
    }
    Fenced input(context, values, width);
    Fenced device_indices(context, indices);
    Fenced output(context, values, width);
    for (const std::size_t at : {std::size_t{0}, trial.count * 2 / 3, trial.count - 1}) {
        const auto spoilt = device_indices.view().view(at, 1);
        const std::string position = "value " + std::to_string(at) + " of";
        spoilt.fill(static_cast<std::uint32_t>(trial.count));
        check_throws<ArgumentError>([&] { gather(input.view(), device_indices.view(), output.view()); }, {position});
        check_throws<ArgumentError>([&] { scatter(input.view(), device_indices.view(), output.view()); }, {position});
        output.check_holds(values);
        spoilt.fill(indices[at]);
    }
    gather(input.view(), device_indices.view(), output.view());
    output.check_holds(gathered);
    input.view().fill(0.0F);
    scatter(output.view(), device_indices.view(), input.view());
    input.check_holds(values);
}

TEST_CASE("compaction keeps the flagged elements in order") {
    for_all({Shape::native, Shape::tiled}, trials(300'007), [](const Context& context, const Trial& trial) {
        compaction_is_right<float, std::uint8_t>(context, trial, 3);
    });
    for_all({Shape::native}, trials(300'007), [](const Context& context, const Trial& trial) {
        compaction_is_right<std::uint64_t, std::int32_t>(context, trial, 1);
    });
}

TEST_CASE("gather and scatter move whole elements") {
    for_all({Shape::native, Shape::tiled}, trials(100'003),
            [](const Context& context, const Trial& trial) { permutations_are_right<float>(context, trial, 3); });
    for_all({Shape::native}, trials(100'003), [](const Context& context, const Trial& trial) {
        permutations_are_right<std::uint8_t>(context, trial, 1);
    });
}

TEST_CASE("a scatter all over a large array is undone by a gather") {
    constexpr std::uint64_t count = 9'000'011;
    const Context& context = context_for(Shape::native);
    std::vector<std::uint32_t> strided(count);
    std::vector<std::uint64_t> values(count);
    for (std::uint64_t i = 0; i < count; ++i) {
        strided[i] = static_cast<std::uint32_t>(i * 3'333'331 % count);
        values[i] = i + 1;
    }
    const BufferGPU<std::uint32_t> indices(context, strided);
    BufferGPU<std::uint64_t> input(context, values);
    BufferGPU<std::uint64_t> output(context, count);
    scatter(input, indices, output);
    CHECK(output.view(3'333'331, 1).download().front() == 2);
    input.fill(0);
    gather(output, indices, input);
    CHECK((input.download() == values));
}

TEST_CASE("one bad index among many stops every element") {
    std::vector<Trial> cases;
    for (const std::size_t count : {900, 20'011, 300'007}) {
        cases.push_back({count, Pattern::uniform, count});
    }
    for_all({Shape::native, Shape::tiled}, cases, checks_are_right);
}

TEST_CASE("elements move between views that are not aligned to their size") {
    using Pair = std::array<float, 2>;
    const Context& context = context_for(Shape::native);
    const BufferGPU<float> floats(context, std::vector<float>{0, 1, 2, 3, 4});
    const auto pairs = floats.view(1, 4).as<const Pair>();
    const IntegerBuffer indices(context, std::vector{1, 0});
    BufferGPU<Pair> output(context, 2);
    gather(pairs, indices, output);
    CHECK(output.download() == std::vector<Pair>{{3, 4}, {1, 2}});
    CHECK(compact(pairs, indices, output) == 1);
    CHECK(output.download().front() == Pair{1, 2});
}

TEST_CASE("a bad index is named, and nothing is written") {
    const Context& context = context_for(Shape::native);
    const BufferGPU<std::uint8_t> input(context, std::vector<std::uint8_t>{10, 11, 12}, {.name = "colours"});
    BufferGPU<std::uint8_t> output(context, 3);
    IntegerBuffer indices(context, std::vector{2, 3, 0}, {.name = "picks"});
    check_throws<ArgumentError>([&] { gather(input, indices, output); },
                                {"gather", "value 1", "'picks' is 3", "'colours' has 3"});
    indices.upload({2, 1, -1});
    check_throws<ArgumentError>([&] { scatter(input, indices, output); }, {"scatter", "value 2", "is -1"});
    CHECK(output.download() == std::vector<std::uint8_t>{0, 0, 0});

    indices.upload({1, 2, 0});
    gather(input, indices.view().as<int>(3), output);
    CHECK(output.download() == std::vector<std::uint8_t>{11, 12, 10});
    scatter(input, indices, output);
    CHECK(output.download() == std::vector<std::uint8_t>{12, 10, 11});
}

TEST_CASE("moves name what is wrong with their arguments") {
    const Context& context = context_for(Shape::native);
    BufferGPU<std::uint64_t> input(context, std::vector<std::uint64_t>{1, 2, 3});
    BufferGPU<std::uint64_t> output(context, 2, {.name = "kept"});
    BufferGPU<std::uint64_t> pairs(context, 3, {.element_size = 2});
    const IntegerBuffer ones(context, std::vector{1, 1, 1});
    check_throws<ArgumentError>([&] { compact(input, ones, output.view()); }, {"3 results", "'kept' has only 2"});
    CHECK(output.download() == std::vector<std::uint64_t>{0, 0});
    check_throws<ArgumentError>([&] { compact(input, ones.view(0, 2), output); }, {"flags", "3 elements", "not 2"});
    check_throws<ArgumentError>([&] { compact(input, ones, input); }, {"overlap"});
    check_throws<ArgumentError>([&] { gather(input, ones, input); }, {"overlap"});
    check_throws<ArgumentError>([&] { gather(input, ones, output.view()); }, {"'kept'", "3 elements", "not 2"});
    check_throws<ArgumentError>([&] { scatter(input, ones, pairs); }, {"element size 1, not 2"});
}

TEST_CASE("views past 4 GiB, and counts past 2^32, work" *
          doctest::skip(test::skips_slow_cases() || select_device().max_allocation < (5ULL << 30U))) {
    constexpr std::size_t count = (std::size_t{1} << 32) + 5;
    const Context context;
    BufferGPU<std::uint8_t> flags(context, count);
    flags.view(7, 1).fill(3);
    flags.view(count - 2, 1).fill(9);
    BufferGPU<std::uint8_t> kept(context, 2);
    CHECK(compact(flags, flags, kept) == 2);
    CHECK(kept.download() == std::vector<std::uint8_t>{3, 9});
    const auto words = flags.view(0, count - 1).as<std::uint32_t>();
    CHECK(max_element(words) == Extremum<std::uint32_t>{9U << 24, std::size_t{1} << 30});
    inclusive_scan(words, words);
    CHECK(words.view(words.count() - 2, 2).download() == std::vector{3U << 24, 12U << 24});
}

TEST_CASE("every compact, gather and scatter kernel runs [small]") {
    for_all({Shape::serial, Shape::tiled}, {{1, Pattern::uniform, 1}}, [](const Context& context, const Trial& trial) {
        compaction_is_right<float, std::uint8_t>(context, {4201, trial.pattern, trial.seed}, 3);
        permutations_are_right<float>(context, {701, trial.pattern, trial.seed}, 3);
    });
}

} // namespace
} // namespace clbuf::test
