#pragma once

#include "algorithm/checks.hpp"
#include "algorithm/chunks.hpp"
#include "algorithm/operators.hpp"

#include <functional>
#include <utility>

namespace clbuf::detail {

/// The kernel of reduce.cl, built for one operator.
class ReduceKernel {
public:
    ReduceKernel(const Context& context, const Operator& built_in);
    /// Builds an operator from a user's file.
    ReduceKernel(const Context& context, const ValueType& type, std::string_view file, const OperatorOptions& options);

    /// The context's kernel for a built-in operator.
    static const ReduceKernel& of(const Context& context, const Operator& built_in);
    /// Checks that `combine` suits `values`, and returns its kernel with the values in the type that it takes.
    static std::pair<const ReduceKernel&, RawView> of(const RawReduceOperator& combine, const RawView& values,
                                                      const Checks& check);

    /// The chunks in which to reduce `values`, taken as rows of `width`.
    Chunks split(const RawView& values, std::size_t width) const;

    /// Returns `width` Totals for each of the first `chunks.count` chunks.
    Buffer total_chunks(const RawView& values, std::size_t width, Chunks chunks) const;

    /// Reduces each of `width` columns, and writes the answers to the view that `result` returns. It calls that only
    /// when no more memory is needed, so that running out leaves an output as it was.
    void reduce(const RawView& values, std::size_t width, const std::function<RawView()>& result) const;

    /// Reduces each of `width` columns, and waits for the answers.
    void reduce_to_host(const RawView& values, std::size_t width, const HostOutput& result) const;

    /// Reduces each component into an output of `value_count` values, after checking that output.
    void reduce_to_device(const Checks& check, const RawView& values, const RawView& operands, const RawOutput& result,
                          std::size_t value_count) const;

private:
    ReduceKernel(const Context& context, std::size_t most_lanes, const std::function<Module(std::size_t)>& build);

    /// The groups for `chunk_count` chunks. Rows wider than a group's lanes take several groups each.
    Range range(std::size_t chunk_count, std::size_t width) const;

    Operator operator_;
    FittedKernel kernel_;
    std::size_t lanes_;
};

} // namespace clbuf::detail
