#pragma once

#include <set>
#include <string>
#include <string_view>

namespace clbuf::detail {

/// What a text's kernels appear to take, read without a preprocessor: it misses what macros hide, and includes what is
/// in branches that do not count.
struct Declarations {
    explicit Declarations(std::string_view text);

    /// The types of their parameters, without qualifiers or `*`.
    std::set<std::string> types;
    std::set<std::string> kernels_without_parameters;
};

} // namespace clbuf::detail
