#pragma once

#include <clbuf/buffer.hpp>

#include <cstddef>
#include <cstdint>

namespace clbuf::bench {

/// Boost.Compute's algorithms on clbuf's buffers and queue. It is slow to compile, so one file alone includes it.
template <class T>
struct Boost {
    using Values = BufferGPU<T>;
    using Indices = BufferGPU<std::uint32_t>;

    static T sum(const Values& values);
    static T min(const Values& values);
    static T max(const Values& values);
    static std::size_t min_element(const Values& values);
    static void inclusive_scan(const Values& input, Values& output);
    static void exclusive_scan(const Values& input, Values& output);
    static void sort(Values& keys);
    static void sort_by_key(Values& keys, Indices& values);
    /// Keeps the values above 0, which spares Boost.Compute the reading of flags.
    static std::size_t copy_positive(const Values& input, Values& output);
    static std::size_t unique(const Values& input, Values& output);
    static std::size_t sum_by_key(const Indices& keys, const Values& values, Indices& unique_keys, Values& sums);
    /// Sorts `values` and reads one, which is far faster than Boost.Compute's nth_element.
    static T value_at_rank(Values& values, std::size_t rank);
    static void gather(const Values& input, const Indices& indices, Values& output);
    static void scatter(const Values& input, const Indices& indices, Values& output);
    /// It has no histogram, so this is a kernel of its kind that counts the values 0 to 255 with atomics.
    static void count_bytes(const Values& values, Indices& counts);
};

/// Boost.Compute's copy kernel, where its `copy` would call the driver.
void copy_with_kernel(const RawView& source, const RawView& destination);

/// Compares whole 32-bit words, on the device.
bool same_bytes(const RawView& first, const RawView& second);

} // namespace clbuf::bench
