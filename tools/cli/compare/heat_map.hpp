#pragma once

#include "spots.hpp"

#include <clbuf/context.hpp>

#include <functional>
#include <string>

namespace clbuf::cli {

/// What a picture shows. Its texts may be any UTF-8.
struct HeatMap {
    /// A mesh or a point cloud.
    const mesh::Mesh& mesh;
    /// A value for each vertex.
    Shown shown;
    std::string title;
    /// What the values are, written over the colour bar.
    std::string unit;
    ColourScale scale;
    /// What the neutral colour stands for.
    std::string left_out = "no value";
    /// Is marked across the histogram.
    std::optional<double> tolerance;
    /// Gives the values on the faces. Without it, they are blended from the corners'.
    std::function<SpotValues(const Spots&)> measure;
};

/// A PNG of two shaded views of the mesh under a title, beside a colour bar and a histogram by area.
std::string heat_map_png(const Context& context, const HeatMap& map);

} // namespace clbuf::cli
