#pragma once

#include <clbuf/algorithm/output.hpp>
#include <clbuf/algorithm/reduce_operator.hpp>
#include <clbuf/export.hpp>

#include <cstddef>

namespace clbuf {

/// Combines the elements of `values` over each run of equal keys, component by component, and waits for the number of
/// runs. Each run gives its first key to `unique_keys` and one element to `results`. Keys are compared, and outputs
/// are sized, as by unique(). There must be fewer than 2^32 keys.
CLBUF_API std::size_t reduce_by_key(const UntypedView& keys, const RawView& values, const RawOutput& unique_keys,
                                    const RawOutput& results, Reduction combine = Reduction::sum);

template <DeviceArray Keys, NumberArray Values>
std::size_t reduce_by_key(const Keys& keys, const Values& values, const OutputFor<Keys>& unique_keys,
                          const OutputFor<Values>& results, Reduction combine = Reduction::sum) {
    return clbuf::reduce_by_key(RawView(keys), values, unique_keys, results, combine);
}

} // namespace clbuf
