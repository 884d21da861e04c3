#include <clbuf/algorithm/scan.hpp>

#include "algorithm/reduce_kernel.hpp"

namespace clbuf {
namespace detail {
namespace {

/// The kernel of scan.cl or of scan_look_back.cl, for values of one type.
const Kernel& scan_kernel(const RawView& input, const std::string& file) {
    const Tuning& tuning = tuning_for(input.context());
    Defines defines = Operator::of(Reduction::sum, input.type()).defines;
    defines["RUN"] = std::to_string(tuning.scan_run(input.type().size));
    return cached_kernel(input.context(), file, defines, "scan");
}

void scan_looking_back(const RawView& input, const RawOutput& output, std::uint32_t inclusive) {
    const Context context = input.context();
    const Tuning& tuning = tuning_for(context);
    const Kernel& scan = scan_kernel(input, "scan_look_back.cl");
    const Chunks tiles = Chunks::of(input.count(), tuning.group * tuning.scan_run(input.type().size), 1);
    const std::size_t posts = tiles.count + tiles.count / tuning.group;
    const std::size_t words = tiles.count > 1 ? 1 + posts * (input.type().size / 4) : 0;
    BufferGPU<std::uint64_t> board(context, words, {.name = "scan board"});
    scan(tiles.range(tuning.group), with_offset(input), with_offset(without_sign(output.prepare(input.count()))),
         input.count(), board, inclusive);
}

/// Each group scans a span of whole tiles. It starts from the totals of earlier chunks, which divide a span evenly.
void reduce_then_scan(const RawView& input, const RawOutput& output, std::uint32_t inclusive) {
    const Context context = input.context();
    const Tuning& tuning = tuning_for(context);
    const Kernel& scan = scan_kernel(input, "scan.cl");
    const ReduceKernel& sum = ReduceKernel::of(context, Operator::of(Reduction::sum, input.type()));
    const std::size_t count = input.count();
    const std::size_t tile = tuning.group * tuning.scan_run(input.type().size);
    const Chunks even = Chunks::of(count, context.device(), tuning.scan, tile);
    const std::size_t per_span = std::max<std::size_t>(even.size / sum.split(input, 1).size, 1);
    const Chunks spans = Chunks::of(count, even.size, tile * per_span);
    // No span starts from the totals of the last one.
    const Buffer totals = sum.total_chunks(input, 1, {spans.size / per_span, (spans.count - 1) * per_span});
    scan(spans.range(tuning.group), with_offset(input), with_offset(without_sign(output.prepare(count))), count,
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
    const auto run = tuning_for(input.context()).looks_back ? scan_looking_back : reduce_then_scan;
    run(operands_of(Reduction::sum, input), output, inclusive ? 1 : 0);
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
