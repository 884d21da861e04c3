#include "algorithm/chunks.hpp"
#include "algorithm/sort_passes.hpp"

#include <clbuf/buffer.hpp>

#include <utility>

namespace clbuf::detail {
namespace {

/// Room for the job's records, and for the gaps that record_slot() leaves between them.
BufferGPU<std::uint32_t> make_records(const SortJob& job, bool needed) {
    const std::size_t slots = needed ? job.keys.count() + job.keys.count() / 64 : 0;
    const std::size_t record_words = (job.variant.key_size + job.variant.value_size) / sizeof(std::uint32_t);
    return {job.keys.context(), slots, uninitialized, {.element_size = record_words, .name = "sort records"}};
}

} // namespace

void sort_serially(const SortJob& job) {
    const Context context = job.keys.context();
    const Tuning& tuning = tuning_for(context);
    const Defines defines = job.variant.defines(tuning.digit_bits);
    const Kernel& count_digits = cached_kernel(context, "sort_serial.cl", defines, "count_digits");
    const Kernel& distribute = cached_kernel(context, "sort_serial.cl", defines, "distribute");
    const std::size_t count = job.keys.count();
    const Chunks chunks = Chunks::of(count, context.device(), tuning.sort, tuning.batch);

    // One pass packs the records and another unpacks them.
    const std::size_t bits = job.end_bit - job.begin_bit;
    const std::size_t passes = std::max<std::size_t>(divide_up(bits, tuning.digit_bits), 2);
    BufferGPU<std::uint32_t> target = make_records(job, true);
    BufferGPU<std::uint32_t> source = make_records(job, passes > 2);
    BufferGPU<std::uint32_t> counts(context, chunks.count << tuning.digit_bits, uninitialized, {.name = "sort counts"});

    for (std::size_t pass = 0; pass < passes; ++pass) {
        const std::size_t shift = job.begin_bit + bits * pass / passes;
        const DigitRule rule = job.digit_rule(shift, job.begin_bit + bits * (pass + 1) / passes - shift);
        const std::uint32_t is_first = pass == 0 ? 1 : 0;
        const std::uint32_t is_last = pass + 1 == passes ? 1 : 0;
        count_digits(chunks.range(1), with_offset(job.keys), source, count, chunks.size, rule, is_first, counts);
        distribute(chunks.range(1), with_offset(job.keys), with_offset(job.values), source, target, count, chunks.size,
                   rule, is_first, is_last, counts);
        std::swap(source, target);
    }
}

} // namespace clbuf::detail
