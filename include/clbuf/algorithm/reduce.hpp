#pragma once

#include <clbuf/algorithm/concepts.hpp>
#include <clbuf/algorithm/reduce_operator.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace clbuf {

/// The smallest and the largest value of each component.
template <class T>
struct Bounds {
    std::vector<T> min;
    std::vector<T> max;
};

/// A smallest or largest value, and the first element that holds it.
template <class T>
struct Extremum {
    T value;
    alignas(8) std::uint64_t index; ///< The number of elements, if there are none or only NaNs.

    bool operator==(const Extremum&) const = default;
};

namespace detail {

/// Both give an answer for each of the `width` components of `values`.
void reduce_to_host(const RawView& values, std::size_t width, const Reducer& reducer, HostOutput result);
void reduce_on_device(const RawView& values, const Reducer& reducer, const RawView& result);

void require_one_component(const char* function, const RawView& values);

template <class T>
std::vector<Extremum<T>> find_extrema(const RawView& values, Fold which) {
    const std::size_t width = values.element_size();
    std::vector<Extremum<T>> found(width);
    reduce_to_host(values, width, which, found);
    for (Extremum<T>& extremum : found) {
        extremum.index = extremum.index < values.value_count() ? extremum.index / width : values.count();
    }
    return found;
}

} // namespace detail

/// Combines all values, whatever the element size, and waits for the result.
template <DeviceArray Values>
ValueOf<Values> reduce(const Values& values, const ReduceOperator<ValueOf<Values>>& combine = Reduction::sum) {
    ValueOf<Values> result{};
    detail::reduce_to_host(values, 1, combine.reducer(), std::span(&result, 1));
    return result;
}

/// Combines each component on its own, and waits for the element_size() results.
template <DeviceArray Values>
std::vector<ValueOf<Values>> reduce_components(const Values& values,
                                               const ReduceOperator<ValueOf<Values>>& combine = Reduction::sum) {
    std::vector<ValueOf<Values>> result(values.element_size());
    detail::reduce_to_host(values, result.size(), combine.reducer(), result);
    return result;
}

/// The same without waiting: `result` holds element_size() values, and stays on the device.
template <DeviceArray Values>
void reduce_into(const Values& values, const BufferView<ValueOf<Values>>& result,
                 const ReduceOperator<ValueOf<Values>>& combine = Reduction::sum) {
    detail::reduce_on_device(values, combine.reducer(), result);
}

/// The bounding box of points, in one pass. Waits for the result.
template <NumberArray Values>
Bounds<ValueOf<Values>> bounds(const Values& values) {
    std::vector<ValueOf<Values>> box(2 * values.element_size());
    detail::reduce_to_host(values, values.element_size(), detail::Fold::bounds, box);
    const auto middle = box.begin() + values.element_size();
    return {{box.begin(), middle}, {middle, box.end()}};
}

/// The same without waiting: `box` holds the minima, then the maxima.
template <NumberArray Values>
void bounds_into(const Values& values, const BufferView<ValueOf<Values>>& box) {
    detail::reduce_on_device(values, detail::Fold::bounds, box);
}

/// The smallest value of each component. Waits for the result.
template <NumberArray Values>
std::vector<Extremum<ValueOf<Values>>> min_elements(const Values& values) {
    return detail::find_extrema<ValueOf<Values>>(values, detail::Fold::min_element);
}

/// The largest value of each component. Waits for the result.
template <NumberArray Values>
std::vector<Extremum<ValueOf<Values>>> max_elements(const Values& values) {
    return detail::find_extrema<ValueOf<Values>>(values, detail::Fold::max_element);
}

/// The smallest value, where the element size is 1. Waits for the result.
template <NumberArray Values>
Extremum<ValueOf<Values>> min_element(const Values& values) {
    detail::require_one_component("min_element", values);
    return min_elements(values).front();
}

/// The largest value, where the element size is 1. Waits for the result.
template <NumberArray Values>
Extremum<ValueOf<Values>> max_element(const Values& values) {
    detail::require_one_component("max_element", values);
    return max_elements(values).front();
}

} // namespace clbuf
