#include <clbuf/algorithm/scan.hpp>

#include "algorithm/reduce_kernel.hpp"

namespace clbuf {
namespace detail {
namespace {

/// Each group scans a span of whole tiles. It starts from the totals of earlier chunks, which divide a span evenly.
void reduce_then_scan(const RawView& input, const RawOutput& output, std::uint32_t inclusive) {
    const Context context = input.context();
    const Tuning& tuning = tuning_for(context);
    const Operator addition = Operator::of(Reduction::sum, input.type());
    const std::size_t run = tuning.scan_run(input.type().size);
    Defines defines = addition.defines;
    defines["RUN"] = std::to_string(run);
    const FittedKernel& scan = cached_kernel(context, "scan.cl", defines, "scan");
    const ReduceKernel& sum = ReduceKernel::of(context, addition);

    const std::size_t count = input.count();
    const std::size_t tile = scan.group * run;
    const Chunks even = Chunks::of(count, context.device(), tuning.scan, tile);
    const std::size_t per_span = std::max<std::size_t>(even.size / sum.split(input, 1).size, 1);
    const Chunks spans = Chunks::of(count, even.size, tile * per_span);
    // No span starts from the totals of the last one.
    const Buffer totals = sum.total_chunks(input, 1, {spans.size / per_span, (spans.count - 1) * per_span});
    scan(spans.range(scan.group), with_offset(input), with_offset(without_sign(output.prepare(count))), count,
         spans.size, totals, per_span, inclusive);
}

void scan(const RawView& input, const RawOutput& output, bool inclusive) {
    const Checks check{inclusive ? "inclusive_scan" : "exclusive_scan"};
    const Operand source{"input", input};
    const Operand target{"output", output.view()};
    check.arithmetic(source);
    check.element_size(source, 1);
    check.takes_elements_of(target, source);
    if (output.buffer() == nullptr) {
        check.count(target, input.count(), source);
    }
    if (!input.same_memory(target.view)) {
        check.apart(source, target);
    }
    if (input.empty()) {
        output.prepare(0);
        return;
    }
    reduce_then_scan(operands_of(Reduction::sum, input), output, inclusive ? 1 : 0);
}

} // namespace
} // namespace detail

void inclusive_scan(const UntypedView& input, const RawOutput& output) {
    detail::scan(input, output, true);
}

void exclusive_scan(const UntypedView& input, const RawOutput& output) {
    detail::scan(input, output, false);
}

} // namespace clbuf
