#include <clbuf/algorithm/compact.hpp>

#include "algorithm/checks.hpp"
#include "algorithm/chunks.hpp"
#include "algorithm/programs.hpp"

#include <numeric>

namespace clbuf {
namespace detail {
namespace {

/// Copies the elements that `file` chooses by `flags`. `words` is the input as unsigned integers.
std::size_t run_compaction(const Checks& check, const std::string& file, Defines defines, const RawView& words,
                           const RawView& flags, const RawOutput& output) {
    if (words.empty()) {
        return output.prepare(0).count();
    }
    const Context context = words.context();
    const Tuning& tuning = tuning_for(context);
    const std::size_t run = tuning.compact_run;
    defines.merge(word_defines(words.type().size, words.element_size()));
    defines["RUN"] = std::to_string(run);
    const FittedKernel& count_kept = cached_kernel(context, file, defines, "count_kept");
    const FittedKernel& copy_kept = cached_kernel(context, file, defines, "copy_kept");

    const Chunks chunks = Chunks::of(words.count(), context.device(), tuning.scan, count_kept.group * run);
    BufferGPU<std::uint64_t> counts(context, chunks.count, uninitialized, {.name = "compaction counts"});
    count_kept(chunks.range(count_kept.group), with_offset(flags), words.count(), chunks.size, counts);
    const std::vector<std::uint64_t> kept_by_chunk = counts.download();
    const std::size_t kept = std::reduce(kept_by_chunk.begin(), kept_by_chunk.end());
    check.has_room("output", output, kept);
    const RawView target = output.prepare(kept).as(words.type(), words.element_size());
    if (kept > 0) {
        copy_kept(chunks.range(count_kept.group), with_offset(words), with_offset(flags), words.count(), chunks.size,
                  counts, with_offset(target));
    }
    return kept;
}

} // namespace
} // namespace detail

std::size_t compact(const UntypedView& input, const RawView& flags, const RawOutput& output) {
    using namespace detail;
    const Checks check{"compact"};
    const Operand source{"input", input};
    const Operand marks{"flags", flags};
    const Operand target{"output", output.view()};
    check.integers(marks);
    check.element_size(marks, 1);
    check.count(marks, input.count(), source);
    check.takes_elements_of(target, source);
    check.apart(source, target);
    check.apart(marks, target);
    return run_compaction(check, "compact.cl", {{"FLAG", unsigned_type(flags.type().size).name()}},
                          as_words(input, target.view).as_const(), without_sign(flags).as_const(), output);
}

std::size_t unique(const UntypedView& input, const RawOutput& output) {
    using namespace detail;
    const Checks check{"unique"};
    const Operand source{"input", input};
    const Operand target{"output", output.view()};
    check.takes_elements_of(target, source);
    check.apart(source, target);
    const RawView words = as_key_words(input, target.view).as_const();
    return run_compaction(check, "unique.cl", key_defines(words.type().size, input.type().is_floating_point()), words,
                          words, output);
}

} // namespace clbuf
