#pragma once

#include "requests.hpp"

#include <clbuf/mesh/average.hpp>
#include <clbuf/mesh/symmetry.hpp>

namespace clbuf::cli {

std::string average_json(const AverageRequest& request, const std::string& template_file, const std::string& device,
                         const mesh::Average& average);

std::string symmetry_json(const SymmetryRequest& request, const std::string& device, const mesh::Symmetry& symmetry);

} // namespace clbuf::cli
