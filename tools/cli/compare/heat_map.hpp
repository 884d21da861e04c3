#pragma once

#include <clbuf/mesh/compare.hpp>

#include <functional>
#include <string>

namespace clbuf::cli {

/// What a picture shows.
struct HeatMap {
    const mesh::Mesh& mesh;
    /// The box around the mesh without its strays.
    mesh::Bounds core;
    /// Of the mesh's vertices.
    const mesh::Deviation& deviation;
    bool is_signed;
    /// Measures a point cloud against the other mesh.
    std::function<mesh::Deviation(const mesh::Mesh& points)> measure;
};

/// A PNG of the mesh from two opposite sides, shaded and coloured by distance, beside a labelled colour bar.
std::string heat_map_png(const HeatMap& map);

} // namespace clbuf::cli
