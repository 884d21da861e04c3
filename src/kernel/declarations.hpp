#pragma once

#include "kernel/source_files.hpp"

namespace clbuf::detail {

/// Guesses about a module, made from its text before the compiler has seen it. They miss some of what macros hide, and
/// include what is in branches that the compiler will skip.
struct Declarations {
    explicit Declarations(const SourceFiles& sources);

    /// The typedefs and tags, such as "real" and "struct Cell", that kernels seem to take.
    std::set<std::string> parameter_types;
    /// The typedefs and tags that may have no size, because they stand for `void` or for a struct with no body.
    std::set<std::string> maybe_incomplete;
    /// A generous estimate of the bytes that a work-item's private arrays take.
    std::size_t private_memory = 0;
};

} // namespace clbuf::detail
