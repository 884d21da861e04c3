#include <clbuf/algorithm/reduce.hpp>

#include "algorithm/checks.hpp"
#include "algorithm/reduce_program.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::detail {
namespace {

void run_reduction(const RawView& values, std::size_t width, const Reducer& reducer, const RawView& result) {
    Checks{"reduce"}.computable({"input", values});
    const bool drops_sign = !reducer.custom && reducer.fold == Fold::sum;
    const RawView input = (drops_sign ? without_sign(values) : values).as_const();
    const RawView output = drops_sign ? without_sign(result) : result;
    const ReduceProgram& program =
        reducer.custom ? *reducer.custom
                       : cached_program<ReduceProgram>(values.context(), reducer.fold, input.type().scalar);
    const Chunks chunks = program.reduce_chunks.split(input, width);
    const Range one_group = program.reduce_chunks.range(1, width);
    if (chunks.count == 1) {
        program.reduce_values(one_group, with_offset(input), input.value_count(), width, with_offset(output));
        return;
    }
    const auto totals = program.reduce_chunks(input, width, chunks);
    program.reduce_totals(one_group, totals, chunks.count * width, width, with_offset(output));
}

} // namespace

void reduce_to_host(const RawView& values, std::size_t width, const Reducer& reducer, HostOutput result) {
    const std::size_t value_count = result.size * result.type.size / values.type().size;
    Buffer on_device(values.context(), values.type(), value_count, uninitialized, {.name = "reduce result"});
    run_reduction(values, width, reducer, on_device);
    on_device.view().download({result.data, value_count, values.type()});
}

void reduce_on_device(const RawView& values, const Reducer& reducer, const RawView& result) {
    const bool is_bounds = reducer.fold == Fold::bounds;
    const Checks check{is_bounds ? "bounds_into" : "reduce_into"};
    const Operand input{"input", values};
    const Operand output{"result", result};
    check.apart(input, output);
    const std::size_t expected = values.element_size() * (is_bounds ? 2 : 1);
    if (result.value_count() != expected) {
        check.refuse(fmt::format("{} must hold {} values, not {}, as {} has element size {}", output.describe(),
                                 expected, result.value_count(), input.describe(), values.element_size()));
    }
    run_reduction(values, values.element_size(), reducer, result);
}

void require_one_component(const char* function, const RawView& values) {
    Checks{function}.element_size({"input", values}, 1);
}

} // namespace clbuf::detail
