#pragma once

// The files that `compare` writes.

#include "comparison_map.hpp"
#include "requests.hpp"

#include <clbuf/mesh/compare.hpp>

namespace clbuf::cli {

/// Throws unless each output has a known extension, is no input and no other output, and can be written.
void check_compare_outputs(const CompareRequest& request);

/// Writes each vertex's distance under that `name`: to a PLY with its colour, or to a CSV with the column `overlap`.
void write_deviation(const std::string& path, const mesh::Mesh& mesh, const mesh::Deviation& deviation,
                     const ColourScale& scale, std::string_view command, const std::string& name);

/// Writes them all for the inspected mesh, which lies where it was measured.
void write_compare_outputs(const CompareRequest& request, const Context& context, const mesh::Mesh& mesh,
                           const mesh::Comparison& comparison, const Prober& probe);

} // namespace clbuf::cli
