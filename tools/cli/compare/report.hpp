#pragma once

#include <clbuf/mesh/compare.hpp>

#include <array>
#include <string>

namespace clbuf::cli {

/// What `compare` prints.
struct Report {
    struct File {
        std::string name;
        std::size_t vertices; ///< Those that are measured.
        std::size_t triangles;
        double area;
    };

    std::string device;
    std::array<File, 2> files;
    const mesh::Comparison& comparison;
    bool is_signed;
};

std::string report_json(const Report& report);
std::string report_text(const Report& report);

} // namespace clbuf::cli
