#pragma once

#include "colour_map.hpp"

#include <string>

namespace clbuf::cli {

/// A PNG of the mesh from two opposite sides, shaded and coloured by distance, beside a labelled colour bar.
std::string heat_map_png(const Context& context, const mesh::Mesh& mesh, const mesh::Deviation& deviation,
                         const ColourMap& colours);

} // namespace clbuf::cli
