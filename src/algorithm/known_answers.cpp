#include "algorithm/known_answers.hpp"

#include <clbuf/algorithm.hpp>
#include <clbuf/queue.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace clbuf {
namespace detail {
namespace {

/// Enough for several work-groups, and not a whole number of them.
constexpr std::size_t known_count = 40'009;

/// Scattered whole numbers below `limit`.
template <class T>
std::vector<T> scattered(std::uint64_t limit, std::size_t count = known_count) {
    std::vector<T> values(count);
    for (std::uint64_t index = 0; index < count; ++index) {
        values[index] = static_cast<T>((index * 0x9e3779b97f4a7c15 >> 32) % limit);
    }
    return values;
}

template <class T>
std::string mismatch_of(const std::vector<T>& actual, const std::vector<T>& expected) {
    return first_mismatch({actual.begin(), actual.end()}, {expected.begin(), expected.end()});
}

std::string check_transfers(const Context& context) {
    // The larger size goes through pinned memory on a device that has memory of its own.
    for (const std::size_t count : {1'001, 600'011}) {
        std::vector<std::uint32_t> expected = scattered<std::uint32_t>(1U << 31, count);
        const BufferGPU<std::uint32_t> source(context, expected);
        BufferGPU<std::uint32_t> copy(context, count);
        copy.copy_from(source);
        copy.view(3, 500).fill(7);
        std::fill_n(expected.begin() + 3, 500, 7);
        if (const std::vector<std::uint32_t> actual = copy.download(); actual != expected) {
            return mismatch_of(actual, expected);
        }
    }
    return "";
}

/// Two queues take turns to pass values on, so a wait that returns early shows as stale ones.
std::string check_ordering(const Context& context) {
    const std::array queues{Queue(context), Queue(context)};
    BufferGPU<std::uint32_t> first(context, known_count);
    BufferGPU<std::uint32_t> second(context, known_count);
    for (std::uint32_t round = 1; round <= 16; ++round) {
        {
            const QueueScope scope(queues.at(round % 2));
            first.fill(round);
        }
        {
            const QueueScope scope(queues.at(1 - round % 2));
            second.copy_from(first);
        }
        if (const std::vector<std::uint32_t> actual = second.download(), expected(known_count, round);
            actual != expected) {
            return mismatch_of(actual, expected);
        }
    }
    return "";
}

// Sums of these floats stay below 2^24, so they are exact in any order.

std::string check_sum(const Context& context) {
    const std::vector<float> values = scattered<float>(100);
    return first_mismatch({reduce(BufferGPU<float>(context, values))},
                          {std::reduce(values.begin(), values.end(), 0.0)});
}

std::string check_scan(const Context& context) {
    std::vector<float> values = scattered<float>(100);
    BufferGPU<float> sums(context, values);
    inclusive_scan(sums, sums);
    std::partial_sum(values.begin(), values.end(), values.begin());
    return mismatch_of(sums.download(), values);
}

std::string check_sort(const Context& context) {
    const std::vector<std::uint32_t> keys = scattered<std::uint32_t>(std::uint64_t{1} << 32);
    std::vector<std::uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    BufferGPU<std::uint32_t> sorted(context, order);
    sort_by_key(BufferGPU<std::uint32_t>(context, keys), sorted);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t index) { return keys[index]; });
    return mismatch_of(sorted.download(), order);
}

} // namespace

SelfTest core_self_test() {
    static constexpr std::array<KnownAnswer, 5> checks{{{"transfers", check_transfers},
                                                        {"ordering", check_ordering},
                                                        {"sum", check_sum},
                                                        {"scan", check_scan},
                                                        {"sort", check_sort}}};
    return {Library::core, algorithm_kernels(), checks};
}

} // namespace detail

Verification verify(const Context& context) {
    return {context.device(), detail::run_self_test(context, detail::core_self_test())};
}

} // namespace clbuf
