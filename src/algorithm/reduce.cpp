#include <clbuf/algorithm/bounds.hpp>
#include <clbuf/algorithm/extrema.hpp>
#include <clbuf/algorithm/reduce.hpp>

#include "algorithm/reduce_kernel.hpp"

#include <cstring>

namespace clbuf {
namespace detail {
namespace {

void reduce_columns(const Checks& check, const RawView& values, std::size_t width, const HostOutput& result,
                    const RawReduceOperator& combine) {
    check.host_values("result", result.type, result.size, width, {"input", values});
    const auto [kernel, operands] = ReduceKernel::of(combine, values, check);
    kernel.reduce_to_host(operands, width, result);
}

const ReduceKernel& bounds_kernel(const Checks& check, const RawView& values) {
    check.arithmetic({"input", values});
    return ReduceKernel::of(values.context(), Operator::bounds(values.type()));
}

std::vector<std::uint64_t> find_extrema(const Checks& check, const RawView& values, Reduction which,
                                        const HostOutput& found) {
    const Operand input{"input", values};
    const std::size_t width = values.element_size();
    check.arithmetic(input);
    check.host_values("result", found.type, found.size, width, input);
    std::vector<IndexedValue> extrema(width);
    ReduceKernel::of(values.context(), Operator::extremum(which, values.type()))
        .reduce_to_host(values.as_const(), width, extrema);
    std::vector<std::uint64_t> indices;
    for (const auto& [value, index] : extrema) {
        std::memcpy(static_cast<std::byte*>(found.data) + indices.size() * found.type.size, &value, found.type.size);
        indices.push_back(index < values.value_count() ? index / width : values.count());
    }
    return indices;
}

std::uint64_t find_extremum(const Checks& check, const RawView& values, Reduction which, const HostOutput& found) {
    check.element_size({"input", values}, 1);
    return find_extrema(check, values, which, found).front();
}

} // namespace
} // namespace detail

RawReduceOperator::RawReduceOperator(const Context& context, ValueType type, const std::filesystem::path& file,
                                     const OperatorOptions& options)
    : custom_(std::make_shared<detail::ReduceKernel>(context, type, file.string(), options)), type_(type) {}

void reduce(const UntypedView& values, HostOutput result, const RawReduceOperator& combine) {
    detail::reduce_columns({"reduce"}, values, 1, result, combine);
}

void reduce_components(const UntypedView& values, HostOutput result, const RawReduceOperator& combine) {
    detail::reduce_columns({"reduce_components"}, values, values.element_size(), result, combine);
}

void reduce_into(const UntypedView& values, const RawOutput& result, const RawReduceOperator& combine) {
    const detail::Checks check{"reduce_into"};
    const auto [kernel, operands] = detail::ReduceKernel::of(combine, values, check);
    kernel.reduce_to_device(check, values, operands, result, values.element_size());
}

void bounds(const UntypedView& values, HostOutput box) {
    const detail::Checks check{"bounds"};
    check.host_values("box", box.type, box.size, 2 * values.element_size(), {"input", values});
    detail::bounds_kernel(check, values).reduce_to_host(values.as_const(), values.element_size(), box);
}

void bounds_into(const UntypedView& values, const RawOutput& box) {
    const detail::Checks check{"bounds_into"};
    detail::bounds_kernel(check, values)
        .reduce_to_device(check, values, values.as_const(), box, 2 * values.element_size());
}

std::vector<std::uint64_t> min_elements(const UntypedView& values, HostOutput found) {
    return detail::find_extrema({"min_elements"}, values, Reduction::min, found);
}

std::vector<std::uint64_t> max_elements(const UntypedView& values, HostOutput found) {
    return detail::find_extrema({"max_elements"}, values, Reduction::max, found);
}

std::uint64_t min_element(const UntypedView& values, HostOutput found) {
    return detail::find_extremum({"min_element"}, values, Reduction::min, found);
}

std::uint64_t max_element(const UntypedView& values, HostOutput found) {
    return detail::find_extremum({"max_element"}, values, Reduction::max, found);
}

} // namespace clbuf
