#include <clbuf/algorithm/reduce_by_key.hpp>

#include "algorithm/checks.hpp"
#include "algorithm/chunks.hpp"
#include "algorithm/operators.hpp"

namespace clbuf {
namespace detail {
namespace {

/// Carrying a compensated sum through a longer chunk would let the error term's own rounding errors show.
constexpr std::size_t longest_chunk_by_key = std::size_t{1} << 22;

/// The struct of that name in reduce_by_key.cl.
struct ChunkRuns {
    std::uint32_t starts;
    std::uint32_t tail;
};

constexpr Checks by_key_check{"reduce_by_key"};

void check_by_key(const RawView& keys, const RawView& values, const RawOutput& unique_keys, const RawOutput& results) {
    const Operand keys_in{"keys", keys};
    const Operand values_in{"values", values};
    const Operand keys_out{"unique keys", unique_keys.view()};
    const Operand values_out{"results", results.view()};
    by_key_check.arithmetic(values_in);
    by_key_check.countable(keys_in);
    by_key_check.count(values_in, keys.count(), keys_in);
    by_key_check.takes_elements_of(keys_out, keys_in);
    by_key_check.takes_elements_of(values_out, values_in);
    for (const Operand& output : {keys_out, values_out}) {
        by_key_check.apart(keys_in, output);
        by_key_check.apart(values_in, output);
    }
    by_key_check.apart(keys_out, values_out);
    if (results.buffer() != nullptr && results.buffer() == unique_keys.buffer()) {
        by_key_check.refuse("the unique keys and the results are the same buffer");
    }
}

} // namespace
} // namespace detail

std::size_t reduce_by_key(const UntypedView& keys, const RawView& values, const RawOutput& unique_keys,
                          const RawOutput& results, Reduction combine) {
    using namespace detail;
    check_by_key(keys, values, unique_keys, results);
    if (keys.empty()) {
        unique_keys.prepare(0);
        return results.prepare(0).count();
    }
    const Context context = keys.context();
    const Tuning& tuning = tuning_for(context);
    const RawView words = as_key_words(keys, unique_keys.view()).as_const();
    const RawView numbers = operands_of(combine, values);
    const std::size_t width = values.element_size();

    const Operator chosen = Operator::of(combine, numbers.type());
    Defines defines = chosen.defines;
    defines.merge(key_defines(words.type().size, keys.type().is_floating_point()));
    defines.insert({{"WORDS", std::to_string(words.element_size())}, {"RUN", std::to_string(tuning.by_key_run)}});
    const FittedKernel& find_runs = cached_kernel(context, "reduce_by_key.cl", defines, "find_runs");
    const FittedKernel& write_runs = cached_kernel(context, "reduce_by_key.cl", defines, "write_runs");

    const std::size_t tile = find_runs.group * tuning.by_key_run;
    const Chunks even = Chunks::of(keys.count(), context.device(), tuning.by_key, tile);
    const Chunks chunks = Chunks::of(keys.count(), std::min(even.size, longest_chunk_by_key), tile);
    const Range range = chunks.range(find_runs.group, width);
    BufferGPU<ChunkRuns> found(context, chunks.count, uninitialized, {.name = "runs by chunk"});
    Buffer tails = chosen.make_totals(numbers, chunks.count * width);
    find_runs(range, with_offset(words), with_offset(numbers), keys.count(), chunks.size, found, tails);

    std::size_t runs = 0;
    for (const ChunkRuns& chunk : found.download()) {
        runs += chunk.starts;
    }
    by_key_check.has_room("unique keys", unique_keys, runs);
    by_key_check.has_room("results", results, runs);
    if (Buffer* buffer = results.buffer()) {
        buffer->reserve(runs); // Memory must not run out after the other output has changed.
    }
    const RawView keys_out = unique_keys.prepare(runs).as(words.type(), words.element_size());
    const RawView values_out = results.prepare(runs).as(numbers.type(), width);
    write_runs(range, with_offset(words), with_offset(numbers), chunks.size, found, tails, with_offset(keys_out),
               with_offset(values_out));
    return runs;
}

} // namespace clbuf
