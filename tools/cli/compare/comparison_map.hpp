#pragma once

#include "colour_map.hpp"

#include <clbuf/mesh/compare.hpp>

#include <functional>
#include <string>

namespace clbuf::cli {

/// Measures more points of A against B.
using Prober = std::function<mesh::Deviation(const mesh::Probes&)>;

/// The heat map of a comparison that was made with these options. `inspected` lies where it was measured.
std::string comparison_png(const Context& context, const mesh::Mesh& inspected, const mesh::Comparison& comparison,
                           const mesh::CompareOptions& options, const std::string& title, const ColourScale& scale,
                           const Prober& probe);

} // namespace clbuf::cli
