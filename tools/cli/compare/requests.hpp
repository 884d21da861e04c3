#pragma once

#include "alignment.hpp"

#include <clbuf/mesh/compare.hpp>

#include <optional>
#include <string>
#include <vector>

namespace clbuf::cli {

struct CompareRequest {
    std::string a;
    std::string b;
    bool as_json = false;
    AlignRequest alignment;
    bool is_signed = false;
    std::optional<double> tolerance;
    std::optional<double> required_share;
    std::optional<double> max_distance;
    bool along_normals = false;
    std::optional<double> range;
    std::vector<std::string> out;
    std::optional<std::string> image;

    /// A tolerance has two sides, so it brings signs with it wherever there are any.
    bool wants_signs() const { return is_signed || tolerance; }

    /// All but the alignment.
    mesh::CompareOptions measuring_options() const;
};

void run_compare(const CompareRequest& request);

} // namespace clbuf::cli
