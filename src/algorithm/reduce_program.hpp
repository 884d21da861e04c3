#pragma once

#include "algorithm/chunks.hpp"
#include "algorithm/programs.hpp"

#include <clbuf/algorithm/reduce.hpp>

#include <cstdint>

namespace clbuf::detail {

/// The macros that choose a built-in operator in operators.cl, and those of fold.cl.
Defines fold_defines(const Context& context, Fold fold, Scalar scalar);

/// The first step of a reduction, a scan or a compaction: a total for each chunk of the input.
struct ChunkReducer {
    Kernel kernel;
    std::size_t group;
    std::size_t lanes;
    std::size_t total_size; ///< Bytes in the kernels' Total.

    /// How to cut `values`, which are rows of `width`.
    Chunks split(const RawView& values, std::size_t width) const;
    /// `groups` for each block of columns.
    Range range(std::size_t groups, std::size_t width) const;
    /// Starts the kernel on the first `chunks.count` chunks.
    BufferGPU<std::uint64_t> operator()(const RawView& values, std::size_t width, Chunks chunks) const;
};

/// The kernels for one type and operator.
struct ReduceProgram {
    ReduceProgram(const Context& context, Fold fold, Scalar scalar);
    ReduceProgram(const Module& built, std::size_t group, std::size_t lanes, std::size_t total_size);

    Module module;
    ChunkReducer reduce_chunks;
    Kernel reduce_totals;
    Kernel reduce_values;
};

} // namespace clbuf::detail
