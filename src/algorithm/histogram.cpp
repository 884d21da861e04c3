#include <clbuf/algorithm/histogram.hpp>

#include "algorithm/checks.hpp"
#include "algorithm/chunks.hpp"
#include "algorithm/programs.hpp"

#include <spdlog/fmt/fmt.h>

#include <cmath>
#include <limits>

namespace clbuf::detail {
namespace {

constexpr Checks histogram_check{"histogram"};

struct HistogramProgram {
    HistogramProgram(const Context& context, Scalar scalar)
        : histogram(build_primitive(context, "histogram.cl",
                                    {{"T", ValueType::of(scalar).name()},
                                     {"FLOATING", ValueType::of(scalar).is_floating_point() ? "1" : "0"}})
                        .kernel("histogram")) {}

    Kernel histogram;
};

/// A number with 128 bits of fraction.
struct FixedPoint {
    std::uint64_t whole = 0;
    std::uint64_t high = 0;
    std::uint64_t low = 0;
};

/// bins / (last + 1), rounded up, by long division. The divisor may be 2^64.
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

void check_histogram(const RawView& values, const RawView& counts) {
    histogram_check.apart({"values", values}, {"counts", counts});
    histogram_check.computable({"input", values});
    const std::size_t most = is_signed_integer(counts.type()) ? std::numeric_limits<std::int32_t>::max()
                                                              : std::numeric_limits<std::uint32_t>::max();
    if (std::max(values.value_count(), counts.value_count()) > most) {
        histogram_check.refuse(fmt::format("{} counts allow at most {} values and bins, not {} and {}",
                                           counts.type().name(), most, values.value_count(), counts.value_count()));
    }
}

template <class T>
void check_order(T lowest, T highest) {
    if (!(lowest <= highest)) {
        histogram_check.refuse(fmt::format("{} to {} is not a range", lowest, highest));
    }
}

/// `lowest`, `highest` and `scale` are in the kernel's type, or convert to it.
template <class T>
void count_in_bins(const RawView& values, const RawView& counts, T lowest, T highest, T scale, FixedPoint exact_scale) {
    const Context context = values.context();
    const Tuning& tuning = tuning_for(context);
    const std::size_t bins = counts.value_count();
    if (bins == 0) {
        return;
    }
    const RawView input = without_sign(values).as_const();
    const RawView output = without_sign(counts);
    const auto& program = cached_program<HistogramProgram>(context, input.type().scalar);
    const bool has_tally = bins < tally_capacity(context.device());
    // A group with a tally clears it and adds it up, which only as many values make worthwhile.
    const Grain grain{std::max(tuning.histogram.least_chunk, has_tally ? bins : 0), tuning.histogram.chunks_per_unit};
    const Chunks chunks = Chunks::of(input.value_count(), context.device(), grain, tuning.group * tuning.batch);
    if (chunks.count > 1 || !has_tally) {
        BufferView<std::uint32_t>(output, 1).fill(0);
    }
    program.histogram(chunks.range(tuning.group), with_offset(input), input.value_count(), chunks.size, lowest, highest,
                      scale, exact_scale.whole, exact_scale.high, exact_scale.low, with_offset(output), bins,
                      std::uint32_t{has_tally}, Local<std::uint32_t>{has_tally ? bins + 1 : 1});
}

template <class Float>
void count_floats(const RawView& values, const RawView& counts, Float lowest, Float highest) {
    check_order(lowest, highest);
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
    count_in_bins(values, counts, lowest, highest, scale, {});
}

} // namespace

void histogram_of_floats(const RawView& values, const RawView& counts, double lowest, double highest) {
    check_histogram(values, counts);
    if (values.type().scalar == Scalar::float32) {
        count_floats(values, counts, static_cast<float>(lowest), static_cast<float>(highest));
    } else {
        count_floats(values, counts, lowest, highest);
    }
}

void histogram_of_integers(const RawView& values, const RawView& counts, std::uint64_t lowest, std::uint64_t highest) {
    check_histogram(values, counts);
    if (is_signed_integer(values.type())) {
        check_order(static_cast<std::int64_t>(lowest), static_cast<std::int64_t>(highest));
    } else {
        check_order(lowest, highest);
    }
    const std::uint64_t mask = std::numeric_limits<std::uint64_t>::max() >> (64 - 8 * values.type().size);
    count_in_bins<std::uint64_t>(values, counts, lowest & mask, highest & mask, 0,
                                 bins_per_integer(counts.value_count(), highest - lowest));
}

} // namespace clbuf::detail
