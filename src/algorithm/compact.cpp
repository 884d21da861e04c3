#include <clbuf/algorithm/permute.hpp>

#include "algorithm/checks.hpp"
#include "algorithm/reduce_program.hpp"

#include <spdlog/fmt/fmt.h>

#include <numeric>

namespace clbuf::detail {
namespace {

struct CompactProgram {
    CompactProgram(const Context& context, Scalar flag, std::size_t word_size, std::size_t words)
        : CompactProgram(build(context, flag, word_size, words), tuning_for(context)) {}

    CompactProgram(const Module& module, const Tuning& tuning)
        : count_flags{module.kernel("reduce_chunks"), tuning.group, tuning.lanes, sizeof(std::uint64_t)},
          compact_chunks(module.kernel("compact_chunks")) {}

    static Module build(const Context& context, Scalar flag, std::size_t word_size, std::size_t words) {
        Defines defines = fold_defines(context, Fold::count_nonzero, flag);
        defines.merge(word_defines(word_size, words));
        defines["RUN"] = std::to_string(tuning_for(context).scan_run(sizeof(std::uint32_t)));
        return build_primitive(context, "compact.cl", std::move(defines));
    }

    ChunkReducer count_flags;
    Kernel compact_chunks;
};

} // namespace

std::size_t compact(const RawView& input, const RawView& flags, const RawView& output) {
    const Checks check{"compact"};
    const Operand destination{"output", output};
    check.element_size({"flags", flags}, 1);
    check.count({"flags", flags}, input.count(), {"input", input});
    check.element_size(destination, input.element_size());
    check.apart({"input", input}, destination);
    check.apart({"flags", flags}, destination);
    if (input.empty()) {
        return 0;
    }
    const Context context = input.context();
    const Tuning& tuning = tuning_for(context);
    const RawView words = as_words(input, output).as_const();
    const RawView marks = without_sign(flags).as_const();
    const auto& program =
        cached_program<CompactProgram>(context, marks.type().scalar, words.type().size, words.element_size());

    const std::size_t tile = tuning.group * tuning.scan_run(sizeof(std::uint32_t));
    const Chunks chunks = Chunks::of(input.count(), context.device(), tuning.scan, tile);
    const auto totals = program.count_flags(marks, 1, chunks);
    const std::vector<std::uint64_t> counts = totals.download();
    const std::size_t kept = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
    if (kept > output.count()) {
        check.refuse(
            fmt::format("{} flags are set, but {} has only {} elements", kept, destination.describe(), output.count()));
    }
    program.compact_chunks(chunks.range(tuning.group), with_offset(words), with_offset(marks), input.count(),
                           chunks.size, totals, with_offset(as_words(output, input)));
    return kept;
}

} // namespace clbuf::detail
