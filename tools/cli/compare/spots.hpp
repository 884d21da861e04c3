#pragma once

// Points on a mesh's faces, and the values there.

#include "colour_map.hpp"

#include <clbuf/mesh/geometry.hpp>

#include <vector>

namespace clbuf::cli {

/// Points on a mesh, each with its triangle.
struct Spots {
    std::vector<mesh::Point> positions;
    std::vector<std::uint32_t> triangles;
};

/// One of each for every spot.
struct SpotValues {
    std::vector<float> values;
    std::vector<std::uint8_t> is_left_out;
};

/// Adds spots that are spread evenly by area, but not on spikes to strays.
void add_even_spots(Spots& spots, const mesh::Mesh& mesh, const mesh::Bounds& core);

/// Blends the values of each spot's corners. A spot is left out if its nearest corner does not count.
SpotValues blended(const Spots& spots, const mesh::Mesh& mesh, const Shown& of_vertices);

} // namespace clbuf::cli
