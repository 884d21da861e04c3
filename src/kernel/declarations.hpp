#pragma once

#include <set>
#include <string>
#include <string_view>

namespace clbuf::detail {

/// A guess at the parameters of a text's kernels, made without a preprocessor. It misses what macros hide, and includes
/// what is in `#if` branches that the compiler will skip.
struct Declarations {
    explicit Declarations(std::string_view text);

    /// The types of the kernels' parameters, without qualifiers or `*`.
    std::set<std::string> types;
    std::set<std::string> kernels_without_parameters;
};

} // namespace clbuf::detail
