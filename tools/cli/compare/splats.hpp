#pragma once

#include <clbuf/context.hpp>
#include <clbuf/mesh/geometry.hpp>

#include <vector>

namespace clbuf::cli {

/// A disc that stands for the surface around a point of a cloud.
struct Splat {
    std::uint32_t point;
    /// It may face either way. Zero where there is no surface to speak of: the point is then drawn as a dot.
    mesh::Point normal;
    double radius;
};

/// Discs that are just large enough to close the gaps between the points. A cloud with more points than a picture has
/// pixels, or than the device has room for, is thinned evenly.
std::vector<Splat> splats_of(const Context& context, const mesh::Mesh& cloud);

} // namespace clbuf::cli
