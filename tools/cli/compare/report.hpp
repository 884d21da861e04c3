#pragma once

#include "requests.hpp"

#include <clbuf/mesh/compare.hpp>

#include <string>

namespace clbuf::cli {

/// What `compare` prints.
struct Report {
    std::string device;
    const CompareRequest& request;
    const mesh::Comparison& comparison;
};

constexpr const char* why_no_signs = "a cloud of under 16 points, or one that is measured in pieces, has no sides";

std::string report_json(const Report& report);
std::string report_text(const Report& report);

} // namespace clbuf::cli
