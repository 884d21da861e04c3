#include "algorithm/shapes.hpp"
#include "support/errors.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace clbuf::test {
namespace {

/// The order in which std::stable_sort puts the keys.
template <class Key>
std::vector<std::uint32_t> stable_order(const std::vector<Key>& keys, const SortOptions& options) {
    const auto sorted_part = [&](Key key) {
        if constexpr (std::is_unsigned_v<Key>) {
            const unsigned unused = 8 * sizeof(Key) - options.end_bit.value_or(8 * sizeof(Key));
            return key << unused >> unused >> options.begin_bit;
        } else {
            return key;
        }
    };
    std::vector<std::uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::uint32_t i, std::uint32_t j) {
        const Key a = sorted_part(keys[i]);
        const Key b = sorted_part(keys[j]);
        return std::isnan(b) ? !std::isnan(a) : options.descending ? a > b : a < b;
    });
    return order;
}

template <class T>
std::vector<T> in_order(const std::vector<T>& values, const std::vector<std::uint32_t>& order, std::size_t width) {
    std::vector<T> ordered;
    for (const std::size_t index : order) {
        ordered.insert(ordered.end(), values.begin() + index * width, values.begin() + (index + 1) * width);
    }
    return ordered;
}

template <class Value, class Key>
void pairs_are_sorted(const Context& context, const std::vector<Key>& keys, const SortOptions& options = {},
                      std::size_t width = 1) {
    const auto values = make_values<Value>(keys.size() * width, Pattern::uniform, 7);
    Fenced device_keys(context, keys);
    Fenced device_values(context, values, width);
    sort_by_key(device_keys.view(), device_values.view(), options);
    const auto order = stable_order(keys, options);
    device_keys.check_holds(in_order(keys, order, 1));
    device_values.check_holds(in_order(values, order, width));
}

template <class Key>
void keys_are_sorted(const Context& context, const std::vector<Key>& keys, const SortOptions& options = {}) {
    Fenced device_keys(context, keys);
    sort(device_keys.view(), options);
    device_keys.check_holds(in_order(keys, stable_order(keys, options), 1));
}

/// Puts both zeros, infinities, NaNs and the smallest numbers among the keys.
template <class Float>
std::vector<Float> with_special_values(std::vector<Float> keys) {
    using Limits = std::numeric_limits<Float>;
    const std::array special{Float{0}, Limits::infinity(), Limits::quiet_NaN(), Limits::denorm_min(), Limits::max()};
    for (std::size_t i = 0; i < keys.size(); i += 7) {
        keys[i] = i % 2 == 0 ? special[i % special.size()] : -special[i % special.size()];
    }
    return keys;
}

SortOptions either_direction(const Trial& trial) {
    return {.descending = trial.seed % 2 == 1};
}

TEST_CASE("pairs are sorted as by std::stable_sort") {
    for_all({Shape::native, Shape::tiled, Shape::looking_back}, trials(100'003),
            [](const Context& context, const Trial& trial) {
                pairs_are_sorted<std::uint32_t>(context, trial.values<std::int32_t>(), either_direction(trial));
            });
    for_all({Shape::native, Shape::looking_back}, trials(50'021), [](const Context& context, const Trial& trial) {
        pairs_are_sorted<float>(context, with_special_values(trial.values<double>()), either_direction(trial));
    });
    for_all({Shape::native}, trials(50'021), [](const Context& context, const Trial& trial) {
        pairs_are_sorted<double>(context, trial.values<std::uint32_t>());
    });
}

TEST_CASE("keys are sorted as by std::stable_sort") {
    for_all({Shape::native, Shape::tiled}, trials(50'021), [](const Context& context, const Trial& trial) {
        keys_are_sorted(context, with_special_values(trial.values<float>()), either_direction(trial));
    });
    for_all({Shape::native}, trials(50'021), [](const Context& context, const Trial& trial) {
        keys_are_sorted(context, trial.values<std::int64_t>(), either_direction(trial));
    });
}

TEST_CASE("a bit range sorts by those bits alone") {
    const std::vector<SortOptions> ranges{{0, 1}, {5, 5}, {3, 11}, {0, 24}, {1, 31, true}, {31, 32}, {12, {}, true}};
    for_all({Shape::native, Shape::tiled, Shape::looking_back}, {{9001, Pattern::uniform, 1}},
            [&](const Context& context, const Trial& trial) {
                for (const SortOptions& range : ranges) {
                    CAPTURE(range.begin_bit);
                    pairs_are_sorted<std::uint32_t>(context, trial.values<std::uint32_t>(), range);
                }
            });
    keys_are_sorted(context_for(Shape::native), make_values<std::uint64_t>(9001, Pattern::uniform, 2), {30, 47});
}

TEST_CASE("whole elements move with their keys") {
    const auto keys = make_values<std::uint32_t>(20'011, Pattern::skewed, 3);
    pairs_are_sorted<float>(context_for(Shape::native), keys, {}, 3);
    pairs_are_sorted<std::uint8_t>(context_for(Shape::native), keys);
}

TEST_CASE("a long sort is stable, and takes no new memory once warm") {
    const Context& context = context_for(Shape::native);
    const auto keys = make_values<std::uint32_t>(5'000'011, Pattern::skewed, 4);
    std::vector<std::uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    BufferGPU<std::uint32_t> device_keys(context, keys);
    BufferGPU<std::uint32_t> device_order(context, order);
    sort_by_key(device_keys, device_order);
    const std::size_t allocations = context.stats().driver_allocations;
    sort_by_key(device_keys, device_order);
    CHECK(context.stats().driver_allocations == allocations);

    const auto sorted = device_keys.download();
    device_order.download(order);
    std::size_t faults = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const bool follows =
            i == 0 || sorted[i - 1] < sorted[i] || (sorted[i - 1] == sorted[i] && order[i - 1] < order[i]);
        faults += follows && keys.at(order[i]) == sorted[i] ? 0 : 1;
    }
    CHECK(faults == 0);
}

TEST_CASE("a sort that is refused changes nothing") {
    const Context context({.memory_budget = 16 << 20});
    const auto unsorted = make_values<std::uint32_t>(1'300'000, Pattern::uniform, 5);
    BufferGPU<std::uint32_t> keys(context, unsorted, {.name = "codes"});
    BufferGPU<std::uint32_t> values(context, unsorted);
    check_throws<ArgumentError>([&] { sort_by_key(keys, values.view(0, 5)); }, {"'codes'", "1300000", "not 5"});
    check_throws<ArgumentError>([&] { sort_by_key(keys, keys); }, {"overlap"});
    check_throws<ArgumentError>([&] { sort(keys, {.end_bit = 33}); }, {"0 to 33", "32 bits", "'codes'"});
    check_throws<ArgumentError>([&] { sort(keys, {9, 8}); }, {"9 to 8"});
    check_throws<ArgumentError>([&] { sort(keys.view().as<std::uint32_t>(2)); }, {"element size 1, not 2"});
    CHECK_THROWS_AS(sort_by_key(keys, values), OutOfMemory);
    CHECK(first_difference(keys.download(), unsorted) == -1);
    CHECK(first_difference(values.download(), unsorted) == -1);
}

TEST_CASE("every sort kernel runs [small]") {
    for_all({Shape::serial, Shape::tiled, Shape::looking_back}, {{2100, Pattern::uniform, 1}},
            [](const Context& context, const Trial& trial) {
                const unsigned bits = &context == &context_for(Shape::serial) ? 32 : 12;
                pairs_are_sorted<std::uint32_t>(context, trial.values<std::uint32_t>(), {.end_bit = bits});
            });
    pairs_are_sorted<float>(context_for(Shape::tiled), make_values<std::uint32_t>(50, Pattern::uniform, 1), {0, 4}, 3);
}

} // namespace
} // namespace clbuf::test
