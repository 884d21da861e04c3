#pragma once

#include <optional>
#include <string>

namespace clbuf::cli {

struct CurvatureRequest {
    std::string mesh;
    std::optional<double> radius;
    std::optional<std::string> out;
    std::optional<std::string> image;
};

void run_curvature(const CurvatureRequest& request);

} // namespace clbuf::cli
