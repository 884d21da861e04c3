#pragma once

#include <clbuf/algorithm.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <random>
#include <string>
#include <vector>

namespace clbuf::test {

/// The forms that the kernels take. Any device runs each of them, when it is described as another.
enum class Shape { native, serial, tiled, looking_back };

/// One context for each shape, so that tests share its programs.
const Context& context_for(Shape shape);

/// The kinds of input that every primitive must get right.
enum class Pattern { uniform, sorted, reversed, constant, skewed };

/// Random bits in that pattern.
std::vector<std::uint64_t> make_bits(std::size_t count, Pattern pattern, std::uint64_t seed);

/// Integers take the high bits, so signed ones are negative too. Floats are whole numbers from -8 to 7, or with
/// `fractions` lie anywhere from -1e6 to 1e6.
template <class T>
std::vector<T> make_values(std::size_t count, Pattern pattern, std::uint64_t seed, bool fractions = true) {
    std::vector<T> values;
    values.reserve(count);
    for (const std::uint64_t bits : make_bits(count, pattern, seed)) {
        if constexpr (std::is_floating_point_v<T>) {
            values.push_back(fractions ? static_cast<T>(static_cast<double>(bits) * 0x1p-63 * 1e6 - 1e6)
                                       : static_cast<T>(bits >> 60) - 8);
        } else {
            values.push_back(static_cast<T>(bits >> (64 - 8 * sizeof(T))));
        }
    }
    return values;
}

/// One random trial of a property.
struct Trial {
    std::size_t count;
    Pattern pattern;
    std::uint64_t seed;

    template <class T>
    std::vector<T> values(std::size_t element_size = 1, bool fractions = true) const {
        return make_values<T>(count * element_size, pattern, seed, fractions);
    }
};

/// Seeded trials: every pattern, with 0, 1, prime counts, counts around tile sizes, and `largest`.
std::vector<Trial> trials(std::size_t largest);

/// Calls `property(context, trial)` for each trial on each shape.
template <class Property>
void for_all(std::initializer_list<Shape> shapes, const std::vector<Trial>& cases, Property property) {
    for (const Shape shape : shapes) {
        for (const Trial& trial : cases) {
            INFO("shape ", shape, ", count ", trial.count, ", pattern ", trial.pattern, ", seed ", trial.seed);
            property(context_for(shape), trial);
        }
    }
}

/// The index of the first value whose bytes differ, or -1 if the vectors are the same.
template <class T>
std::ptrdiff_t first_difference(const std::vector<T>& actual, const std::vector<T>& expected) {
    const std::size_t common = std::min(actual.size(), expected.size());
    for (std::size_t i = 0; i < common; ++i) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): zeros and NaNs must keep their bits
        if (std::memcmp(&actual[i], &expected[i], sizeof(T)) != 0) {
            return static_cast<std::ptrdiff_t>(i);
        }
    }
    return actual.size() == expected.size() ? -1 : static_cast<std::ptrdiff_t>(common);
}

/// Values in an unaligned view, between elements that no primitive may touch.
template <class T>
class Fenced {
public:
    Fenced(const Context& context, const std::vector<T>& values, std::size_t element_size = 1)
        : buffer_(context, with_fences(values, element_size), {.element_size = element_size}) {}

    BufferView<T> view() { return buffer_.view(fence, buffer_.count() - 2 * fence); }

    /// Checks the view's values and the fences.
    void check_holds(const std::vector<T>& expected) const {
        CHECK(first_difference(buffer_.download(), with_fences(expected, buffer_.element_size())) == -1);
    }

private:
    static constexpr std::size_t fence = 3;

    static std::vector<T> with_fences(const std::vector<T>& values, std::size_t element_size) {
        std::vector<T> all(values.size() + 2 * fence * element_size);
        std::memset(static_cast<void*>(all.data()), 0x5a, all.size() * sizeof(T));
        std::copy(values.begin(), values.end(), all.begin() + fence * element_size);
        return all;
    }

    BufferGPU<T> buffer_;
};

} // namespace clbuf::test
