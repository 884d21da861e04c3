#pragma once

#include <clbuf/algorithm/output.hpp>
#include <clbuf/export.hpp>

#include <vector>

namespace clbuf {

/// The smallest and the largest value of each component.
template <class T>
struct Bounds {
    std::vector<T> min;
    std::vector<T> max;
};

/// Finds the bounding box of points in one pass, and waits for it. NaNs are passed over.
/// `box` takes the minimum of each component, and then the maximum of each.
CLBUF_API void bounds(const UntypedView& values, HostOutput box);

template <NumberArray Values>
Bounds<ValueOf<Values>> bounds(const Values& values) {
    std::vector<ValueOf<Values>> box(2 * values.element_size());
    clbuf::bounds(RawView(values), box);
    const auto middle = box.begin() + values.element_size();
    return {{box.begin(), middle}, {middle, box.end()}};
}

/// Leaves the minima, and then the maxima, on the device without waiting.
/// A buffer is resized to 2 * element_size() values, and a view must hold exactly that many.
CLBUF_API void bounds_into(const UntypedView& values, const RawOutput& box);

template <NumberArray Values>
void bounds_into(const Values& values, const OutputFor<Values>& box) {
    clbuf::bounds_into(RawView(values), box);
}

} // namespace clbuf
