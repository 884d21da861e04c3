#pragma once

#include <clbuf/mesh/compare.hpp>

#include <array>
#include <string>

namespace clbuf::cli {

/// What `compare` prints.
struct Report {
    std::string device;
    /// The names of A and B.
    std::array<std::string, 2> files;
    const mesh::Comparison& comparison;
    bool is_signed;
};

std::string report_json(const Report& report);
std::string report_text(const Report& report);

} // namespace clbuf::cli
