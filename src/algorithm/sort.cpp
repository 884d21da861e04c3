#include <clbuf/algorithm/sort.hpp>

#include "algorithm/checks.hpp"
#include "algorithm/chunks.hpp"
#include "algorithm/sort_passes.hpp"

#include <clbuf/algorithm/gather_scatter.hpp>

#include <spdlog/fmt/fmt.h>

namespace clbuf {
namespace detail {
namespace {

/// The numbers from 0 to `count` - 1.
BufferGPU<std::uint32_t> make_indices(const Context& context, std::size_t count) {
    const FittedKernel& iota = cached_kernel(context, "iota.cl", {}, "iota");
    const Chunks chunks = Chunks::of(count, context.device(), tuning_for(context).gather, iota.group);
    BufferGPU<std::uint32_t> indices(context, count, uninitialized, {.name = "element indices"});
    iota(chunks.range(iota.group), indices, count, chunks.size);
    return indices;
}

/// Checks the keys and the options, and describes their sort.
SortJob plan_sort(const Checks& check, const RawView& keys, const SortOptions& options) {
    const Operand operand{"keys", keys};
    const ValueType& key = keys.type();
    check.numbers(operand);
    check.writable(operand);
    check.element_size(operand, 1);
    check.countable(operand);
    const std::size_t end_bit = options.end_bit.value_or(8 * key.size);
    if (options.begin_bit > end_bit || end_bit > 8 * key.size) {
        check.refuse(fmt::format("bits {} to {} are not a range within the {} bits of {}", options.begin_bit, end_bit,
                                 8 * key.size, operand.describe()));
    }
    return {.keys = as_words(keys),
            .variant = {.key_size = key.size, .floating = key.is_floating_point()},
            .flip = bits_to_flip(key, options.descending),
            .begin_bit = options.begin_bit,
            .end_bit = end_bit};
}

/// Sorts the job's keys, and `values` with them unless that is empty.
void run_passes(SortJob job, const RawView& values) {
    if (job.keys.count() < 2 || job.begin_bit == job.end_bit) {
        return;
    }
    job.values = values;
    job.variant.value_size = values.empty() ? 0 : values.type().size;
    if (tuning_for(job.keys.context()).sort_group == 1) {
        sort_serially(job);
    } else {
        sort_in_tiles(job);
    }
}

/// Sorts indices with the keys, and then moves each element once.
void sort_by_indices(const SortJob& job, const RawView& words) {
    const Context context = words.context();
    Buffer unsorted(context, words.type(), words.count(), uninitialized,
                    {.element_size = words.element_size(), .name = "unsorted values"});
    unsorted.view().copy_from(words);
    BufferGPU<std::uint32_t> order = make_indices(context, words.count());
    // A gather of nothing builds its kernel now, so that a failed build cannot leave only the keys sorted.
    gather(unsorted, order.view(0, 0), words.view(0, 0), OutOfRange::skip);
    run_passes(job, order);
    gather(unsorted, order, words, OutOfRange::skip);
}

} // namespace

Defines SortVariant::defines(std::size_t digit_bits) const {
    Defines macros = key_defines(key_size, floating);
    macros["DIGIT_BITS"] = std::to_string(digit_bits);
    if (value_size != 0) {
        macros["VALUE"] = unsigned_type(value_size).name();
    }
    return macros;
}

DigitRule SortJob::digit_rule(std::size_t shift, std::size_t bits) const {
    return {flip, static_cast<std::uint32_t>(shift), (1U << std::min(bits, end_bit - shift)) - 1};
}

} // namespace detail

void sort(const UntypedView& keys, const SortOptions& options) {
    BufferGPU<std::uint32_t> no_values(keys.context());
    detail::run_passes(detail::plan_sort({"sort"}, keys, options), no_values);
}

void sort_by_key(const UntypedView& keys, const RawView& values, const SortOptions& options) {
    using namespace detail;
    const Checks check{"sort_by_key"};
    const SortJob job = plan_sort(check, keys, options);
    const Operand moved{"values", values};
    check.writable(moved);
    check.count(moved, keys.count(), {"keys", keys});
    check.apart({"keys", keys}, moved);
    const RawView words = as_words(values);
    if (words.element_size() == 1 && words.type().size >= 4) {
        run_passes(job, words);
    } else {
        sort_by_indices(job, words);
    }
}

} // namespace clbuf
