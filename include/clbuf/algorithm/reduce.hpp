#pragma once

#include <clbuf/algorithm/output.hpp>
#include <clbuf/algorithm/reduce_operator.hpp>
#include <clbuf/export.hpp>

#include <span>
#include <vector>

namespace clbuf {

/// Combines all values into one, whatever the element size, and waits for it.
CLBUF_API void reduce(const UntypedView& values, HostOutput result, const RawReduceOperator& combine = Reduction::sum);

template <DeviceArray Values>
ValueOf<Values> reduce(const Values& values, const ReduceOperator<ValueOf<Values>>& combine = Reduction::sum) {
    ValueOf<Values> result{};
    clbuf::reduce(RawView(values), std::span(&result, 1), combine);
    return result;
}

/// Combines each component on its own, and waits for the element_size() results.
CLBUF_API void reduce_components(const UntypedView& values, HostOutput result,
                                 const RawReduceOperator& combine = Reduction::sum);

template <DeviceArray Values>
std::vector<ValueOf<Values>> reduce_components(const Values& values,
                                               const ReduceOperator<ValueOf<Values>>& combine = Reduction::sum) {
    std::vector<ValueOf<Values>> result(values.element_size());
    clbuf::reduce_components(RawView(values), result, combine);
    return result;
}

/// Combines each component on its own, and leaves the results on the device without waiting.
/// A buffer is resized to element_size() values, and a view must hold exactly that many.
CLBUF_API void reduce_into(const UntypedView& values, const RawOutput& result,
                           const RawReduceOperator& combine = Reduction::sum);

template <DeviceArray Values>
void reduce_into(const Values& values, const OutputFor<Values>& result,
                 const ReduceOperator<ValueOf<Values>>& combine = Reduction::sum) {
    clbuf::reduce_into(RawView(values), result, combine);
}

} // namespace clbuf
