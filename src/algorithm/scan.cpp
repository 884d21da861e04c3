#include <clbuf/algorithm/scan.hpp>

#include "algorithm/checks.hpp"
#include "algorithm/reduce_program.hpp"

#include <optional>

namespace clbuf::detail {
namespace {

struct ScanProgram {
    ScanProgram(const Context& context, Scalar scalar)
        : sum(cached_program<ReduceProgram>(context, Fold::sum, scalar)), scan_spans(sum.module.kernel("scan_spans")) {
        if (tuning_for(context).looks_back) {
            scan_looking_back = sum.module.kernel("scan_looking_back");
        }
    }

    ReduceProgram sum;
    Kernel scan_spans;
    std::optional<Kernel> scan_looking_back;
};

void run_scan(const RawView& input, const RawView& output, std::uint32_t inclusive) {
    const Context context = input.context();
    const Tuning& tuning = tuning_for(context);
    const auto& program = cached_program<ScanProgram>(context, input.type().scalar);
    const std::size_t count = input.count();
    const std::size_t tile = tuning.group * tuning.scan_run(input.type().size);

    if (program.scan_looking_back && count > tile) {
        const Chunks tiles = Chunks::of(count, tile, 1);
        const std::size_t posts = tiles.count + tiles.count / tuning.group;
        BufferGPU<std::uint64_t> board(context, 1 + posts * (input.type().size / 4), {.name = "scan board"});
        (*program.scan_looking_back)(tiles.range(tuning.group), with_offset(input), with_offset(output), count, board,
                                     inclusive);
        return;
    }

    // Each group scans a span of whole tiles. The sums before it come from chunks that divide a span evenly, and the
    // last span needs none.
    const Chunks even = Chunks::of(count, context.device(), tuning.scan, tile);
    const std::size_t per_span = std::max<std::size_t>(even.size / program.sum.reduce_chunks.split(input, 1).size, 1);
    const Chunks spans = Chunks::of(count, even.size, tile * per_span);
    const auto totals = program.sum.reduce_chunks(input, 1, {spans.size / per_span, (spans.count - 1) * per_span});
    const bool past_cache = !input.same_memory(output) && output.size_bytes() >= tuning.uncached_from;
    program.scan_spans(spans.range(tuning.group), with_offset(input), with_offset(output), count, spans.size, totals,
                       per_span, inclusive, std::uint32_t{past_cache});
}

} // namespace

void scan(const RawView& input, const RawView& output, bool inclusive) {
    const Checks check{inclusive ? "inclusive_scan" : "exclusive_scan"};
    check.element_size({"input", input}, 1);
    check.element_size({"output", output}, 1);
    check.count({"output", output}, input.count(), {"input", input});
    check.computable({"input", input});
    if (!input.same_memory(output)) {
        check.apart({"input", input}, {"output", output});
    }
    if (!input.empty()) {
        run_scan(without_sign(input).as_const(), without_sign(output), inclusive ? 1 : 0);
    }
}

} // namespace clbuf::detail
