#include "algorithm/operators.hpp"

#include <utility>

namespace clbuf::detail {
namespace {

/// OpenCL C's lowest and highest value of a Number.
std::pair<std::string, std::string> limits_of(Scalar scalar) {
    switch (scalar) {
    case Scalar::int32:
        return {"INT_MIN", "INT_MAX"};
    case Scalar::uint32:
        return {"0", "UINT_MAX"};
    case Scalar::int64:
        return {"LONG_MIN", "LONG_MAX"};
    case Scalar::uint64:
        return {"0", "ULONG_MAX"};
    default:
        return {"-INFINITY", "INFINITY"};
    }
}

} // namespace

Operator Operator::of(Reduction reduction, const ValueType& type) {
    const auto [lowest, highest] = limits_of(type.scalar);
    if (reduction != Reduction::sum) {
        const bool is_min = reduction == Reduction::min;
        return {{{"T", type.name()},
                 {"COMBINE", is_min ? "SMALLER_OF" : "LARGER_OF"},
                 {"IDENTITY", is_min ? highest : lowest}}};
    }
    return type.is_floating_point() ? Operator{{{"T", type.name()}, {"FLOAT_SUM", "1"}}, 2}
                                    : Operator{{{"T", type.name()}, {"COMBINE", "SUM_OF"}, {"IDENTITY", "0"}}};
}

Operator Operator::bounds(const ValueType& type) {
    const auto [lowest, highest] = limits_of(type.scalar);
    return {{{"T", type.name()}, {"BOUNDS", "1"}, {"LOWEST", lowest}, {"HIGHEST", highest}}, 2};
}

Operator Operator::extremum(Reduction which, const ValueType& type) {
    const auto [lowest, highest] = limits_of(type.scalar);
    const bool is_min = which == Reduction::min;
    return {{{"T", type.name()}, {"BEATS", is_min ? "<" : ">"}, {"IDENTITY", is_min ? highest : lowest}},
            sizeof(IndexedValue) / type.size};
}

Buffer Operator::make_totals(const RawView& values, std::size_t count) const {
    return {values.context(), values.type(), count, uninitialized, {.element_size = total_values, .name = "totals"}};
}

RawView operands_of(Reduction reduction, const RawView& values) {
    return (reduction == Reduction::sum ? without_sign(values) : values).as_const();
}

} // namespace clbuf::detail
