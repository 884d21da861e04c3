#include <clbuf/algorithm/scan.hpp>

#include "algorithm/checks.hpp"
#include "algorithm/reduce_program.hpp"

namespace clbuf::detail {
namespace {

struct ScanProgram {
    ScanProgram(const Context& context, Scalar scalar)
        : sum(cached_program<ReduceProgram>(context, Fold::sum, scalar)), scan_spans(sum.module.kernel("scan_spans")) {}

    ReduceProgram sum;
    Kernel scan_spans;
};

} // namespace

void scan(const RawView& input, const RawView& output, bool inclusive) {
    const Checks check{inclusive ? "inclusive_scan" : "exclusive_scan"};
    const bool in_place = input.same_memory(output);
    check.element_size({"input", input}, 1);
    check.element_size({"output", output}, 1);
    check.count({"output", output}, input.count(), {"input", input});
    check.computable({"input", input});
    if (!in_place) {
        check.apart({"input", input}, {"output", output});
    }
    if (input.empty()) {
        return;
    }
    const Context context = input.context();
    const Tuning& tuning = tuning_for(context);
    const RawView values = without_sign(input).as_const();
    const auto& program = cached_program<ScanProgram>(context, values.type().scalar);

    // Each group scans a span of whole tiles. The sums before it come from chunks that divide a span evenly, and the
    // last span needs none.
    const std::size_t tile = tuning.group * tuning.scan_run(values.type().size);
    const Chunks even = Chunks::of(values.count(), context.device(), tuning.scan, tile);
    const std::size_t chunks_per_span =
        std::max<std::size_t>(even.size / program.sum.reduce_chunks.split(values, 1).size, 1);
    const Chunks spans = Chunks::of(values.count(), even.size, tile * chunks_per_span);
    const auto totals =
        program.sum.reduce_chunks(values, 1, {spans.size / chunks_per_span, (spans.count - 1) * chunks_per_span});
    const bool past_cache = !in_place && output.size_bytes() >= tuning.uncached_from;
    program.scan_spans(spans.range(tuning.group), with_offset(values), with_offset(without_sign(output)),
                       values.count(), spans.size, totals, chunks_per_span, std::uint32_t{inclusive},
                       std::uint32_t{past_cache});
}

} // namespace clbuf::detail
