#include <clbuf/algorithm/histogram.hpp>

#include "algorithm/checks.hpp"
#include "algorithm/chunks.hpp"
#include "algorithm/programs.hpp"

#include <spdlog/fmt/fmt.h>

#include <cmath>
#include <cstring>
#include <limits>

namespace clbuf {
namespace detail {
namespace {

constexpr Checks histogram_check{"histogram"};

/// A number with 128 bits of fraction.
struct FixedPoint {
    std::uint64_t whole = 0;
    std::uint64_t high = 0;
    std::uint64_t low = 0;
};

/// The Binning of histogram.cl for integers. Only differences matter, so signed ones pass as their unsigned bits.
struct IntegerBinning {
    std::uint64_t lowest;
    std::uint64_t highest;
    FixedPoint scale;
};

/// The Binning of histogram.cl for floating-point numbers.
template <class Float>
struct FloatBinning {
    Float lowest;
    Float highest;
    Float scale;
};

/// Computes bins / (last + 1), rounded up, by long division. The divisor may be 2^64.
FixedPoint bins_per_integer(std::uint64_t bins, std::uint64_t last) {
    FixedPoint quotient{bins > last ? bins / (last + 1) : 0};
    std::uint64_t remainder = bins - quotient.whole * (last + 1);
    for (int bit = 0; bit < 128; ++bit) {
        const bool is_set = remainder > last - remainder;
        remainder = 2 * remainder - (is_set ? last + 1 : 0);
        quotient.high = quotient.high << 1 | quotient.low >> 63;
        quotient.low = quotient.low << 1 | (is_set ? 1 : 0);
    }
    if (remainder != 0 && ++quotient.low == 0) {
        ++quotient.high;
    }
    return quotient;
}

void check_histogram(const RawView& values, const RawView& counts, const HostInput& range) {
    const Operand input{"values", values};
    const Operand output{"counts", counts};
    if (values.type().is_floating_point()) {
        histogram_check.arithmetic(input);
    } else {
        histogram_check.integers(input);
    }
    histogram_check.host_values("range", range.type, range.size, 2, input);
    histogram_check.integers(output, sizeof(std::uint32_t));
    histogram_check.writable(output);
    histogram_check.apart(input, output);
    const std::size_t most = is_signed_integer(counts.type()) ? std::numeric_limits<std::int32_t>::max()
                                                              : std::numeric_limits<std::uint32_t>::max();
    if (std::max(values.value_count(), counts.value_count()) > most) {
        histogram_check.refuse(fmt::format("{} counts allow at most {} values and bins, not {} and {}",
                                           counts.type().name(), most, values.value_count(), counts.value_count()));
    }
}

template <class T>
std::array<T, 2> read_range(const HostInput& range) {
    std::array<T, 2> ends{};
    std::memcpy(ends.data(), range.data, sizeof ends);
    if (!(ends[0] <= ends[1])) {
        histogram_check.refuse(fmt::format("{} to {} is not a range", ends[0], ends[1]));
    }
    return ends;
}

template <class Binning>
void count_in_bins(const RawView& values, const RawView& counts, const Binning& binning) {
    const Context context = values.context();
    const Tuning& tuning = tuning_for(context);
    const std::size_t bins = counts.value_count();
    if (bins == 0) {
        return;
    }
    const RawView input = without_sign(values).as_const();
    const RawView output = without_sign(counts);
    const Defines defines{{"T", input.type().name()}, {"FLOATING", input.type().is_floating_point() ? "1" : "0"}};
    const FittedKernel& kernel = cached_kernel(context, "histogram.cl", defines, "histogram");
    const bool has_tally = bins < tally_capacity(context.device());
    // Clearing a tally and adding it up pays only if the group has at least as many values as there are bins.
    const Grain grain{std::max(tuning.histogram.least_chunk, has_tally ? bins : 0), tuning.histogram.chunks_per_unit};
    const Chunks chunks = Chunks::of(input.value_count(), context.device(), grain, kernel.group * tuning.batch);
    if (chunks.count > 1 || !has_tally) {
        BufferView<std::uint32_t>(output, 1).fill(0);
    }
    kernel(chunks.range(kernel.group), with_offset(input), input.value_count(), chunks.size, binning,
           with_offset(output), bins, std::uint32_t{has_tally}, Local<std::uint32_t>{has_tally ? bins + 1 : 1});
}

template <class Float>
void count_floats(const RawView& values, const RawView& counts, const HostInput& range) {
    const auto [lowest, highest] = read_range<Float>(range);
    const Float width = highest - lowest;
    const auto bins = static_cast<Float>(counts.value_count());
    Float scale = width > 0 ? bins / width : 0;
    if (!std::isfinite(width) || !std::isfinite(scale)) {
        histogram_check.refuse(fmt::format("{} to {} cannot be split into {} bins in {} arithmetic", lowest, highest,
                                           counts.value_count(), values.type().name()));
    }
    // Rounded up, the scale never puts a value that lies on an edge into the bin below.
    if (width > 0 && std::fma(scale, width, -bins) < 0) {
        scale = std::nextafter(scale, std::numeric_limits<Float>::max());
    }
    count_in_bins(values, counts, FloatBinning<Float>{lowest, highest, scale});
}

template <class Integer>
void count_integers(const RawView& values, const RawView& counts, const HostInput& range) {
    const auto [lowest, highest] = read_range<Integer>(range);
    const auto widen = [](Integer end) { return static_cast<std::uint64_t>(end); };
    const FixedPoint scale = bins_per_integer(counts.value_count(), widen(highest) - widen(lowest));
    count_in_bins(values, counts, IntegerBinning{widen(lowest), widen(highest), scale});
}

/// Calls count_integers() for the one of these types that the values have.
template <class... Integers>
void count_any_integers(const RawView& values, const RawView& counts, const HostInput& range) {
    ((values.type() == value_type_of<Integers> ? count_integers<Integers>(values, counts, range) : void()), ...);
}

} // namespace
} // namespace detail

void histogram(const UntypedView& values, const RawView& counts, HostInput range) {
    detail::check_histogram(values, counts, range);
    if (values.type().scalar == Scalar::float32) {
        detail::count_floats<float>(values, counts, range);
    } else if (values.type().scalar == Scalar::float64) {
        detail::count_floats<double>(values, counts, range);
    } else {
        detail::count_any_integers<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
                                   std::int64_t, std::uint64_t>(values, counts, range);
    }
}

} // namespace clbuf
