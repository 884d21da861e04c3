#include <clbuf/algorithm/sort.hpp>

#include "algorithm/checks.hpp"
#include "algorithm/permute.hpp"
#include "algorithm/sort_passes.hpp"
#include "algorithm/tuning.hpp"

#include <clbuf/algorithm/permute.hpp>

#include <spdlog/fmt/fmt.h>

#include <limits>

namespace clbuf::detail {
namespace {

void check_sort(const RawView& keys, const std::optional<RawView>& values, std::size_t begin_bit, std::size_t end_bit) {
    const Checks check{values ? "sort_by_key" : "sort"};
    const Operand operand{"keys", keys};
    check.element_size(operand, 1);
    if (values) {
        check.count({"values", *values}, keys.count(), operand);
        check.apart(operand, {"values", *values});
    }
    if (begin_bit > end_bit || end_bit > 8 * keys.type().size) {
        check.refuse(fmt::format("bits {} to {} are not a range within the {} bits of {}", begin_bit, end_bit,
                                 8 * keys.type().size, operand.describe()));
    }
    if (keys.count() > std::numeric_limits<std::uint32_t>::max()) {
        check.refuse(fmt::format("{} number {}, and the limit is 2^32 - 1", operand.describe(), keys.count()));
    }
}

void run_passes(SortJob job, const RawView& values) {
    job.values = values;
    job.variant.value_size = values.empty() ? 0 : values.type().size;
    if (tuning_for(job.keys.context()).sort_group == 1) {
        sort_serially(job);
    } else {
        sort_in_tiles(job);
    }
}

} // namespace

Defines SortVariant::defines(std::size_t digit_bits) const {
    Defines macros{{"KEY", unsigned_type(key_size).name()},
                   {"FLOATING", floating ? "1" : "0"},
                   {"DIGIT_BITS", std::to_string(digit_bits)}};
    if (value_size != 0) {
        macros["VALUE"] = unsigned_type(value_size).name();
    }
    return macros;
}

std::uint32_t SortJob::digit_mask(std::size_t shift, std::size_t bits) const {
    return (1U << std::min(bits, end_bit - shift)) - 1;
}

void sort(const RawView& keys, const std::optional<RawView>& values, const SortOptions& options) {
    const ValueType& key = keys.type();
    const SortJob job{.keys = as_words(keys),
                      .variant = {.key_size = key.size, .floating = key.is_floating_point()},
                      .flip = bits_to_flip(key, options.descending),
                      .begin_bit = options.begin_bit,
                      .end_bit = options.end_bit.value_or(8 * key.size)};
    check_sort(keys, values, job.begin_bit, job.end_bit);
    if (keys.count() < 2 || job.begin_bit == job.end_bit) {
        return;
    }
    const Context context = keys.context();
    if (!values) {
        BufferGPU<std::uint32_t> none(context);
        run_passes(job, none);
        return;
    }
    const RawView words = as_words(*values);
    if (words.element_size() == 1 && words.type().size >= 4) {
        run_passes(job, words);
        return;
    }
    // Other elements move once, after their indices have been sorted.
    Buffer unsorted(context, words.type(), words.count(), uninitialized,
                    {.element_size = words.element_size(), .name = "unsorted values"});
    unsorted.view().copy_from(words);
    BufferGPU<std::uint32_t> order = indices_of(words);
    run_passes(job, order);
    gather(unsorted, order, words, OutOfRange::skip);
}

} // namespace clbuf::detail
