#pragma once

#include "vectors.hpp"

#include <clbuf/context.hpp>
#include <clbuf/mesh/geometry.hpp>

namespace clbuf::cli {

/// Some thousands of a mesh's vertices, from all over it.
mesh::Mesh sample_points(const mesh::Mesh& mesh);

/// About the box around a mesh without its strays. It comes from a sample, which fits any device.
mesh::Bounds core_bounds(const Context& context, const mesh::Mesh& mesh);

/// Whether a vertex lies far outside the box that core_bounds() gave.
inline bool is_stray(const mesh::Point& vertex, const mesh::Bounds& core) {
    using namespace vectors;
    // A stray is farther from the box than that is wide, so this lets none in, but does what the sample has missed.
    const Point offset = vertex - 0.5 * (core.min + core.max);
    return !(dot(offset, offset) <= dot(core.max - core.min, core.max - core.min));
}

inline bool has_stray(const mesh::Mesh& mesh, const mesh::Triangle& corners, const mesh::Bounds& core) {
    return is_stray(mesh.vertices[corners[0]], core) || is_stray(mesh.vertices[corners[1]], core) ||
           is_stray(mesh.vertices[corners[2]], core);
}

/// A parallel projection into a square view: x and y in pixels, with y running down, and z as the depth.
class Camera {
public:
    static constexpr int view_size = 1040;

    /// `towards_eye` is a unit vector.
    Camera(const mesh::Point& towards_eye, const mesh::Point& up, const mesh::Bounds& core);

    /// Fits new cameras' views to the vertices in or near `core`, all at one scale. Strays may fall outside.
    static void frame(std::span<Camera> cameras, const mesh::Mesh& mesh, const mesh::Bounds& core);

    /// A direction in the view's axes.
    mesh::Point turned(const mesh::Point& direction) const {
        using vectors::dot;
        return {dot(axes_[0], direction), dot(axes_[1], direction), dot(axes_[2], direction)};
    }

    mesh::Point to_view(const mesh::Point& point) const {
        using namespace vectors;
        return scale_ * turned(point - centre_) + shift_;
    }

    /// Pixels for each of the mesh's units.
    double scale() const { return scale_; }

    mesh::Point from_view(const mesh::Point& seen) const;

private:
    /// The view's axes, in the mesh's coordinates.
    std::array<mesh::Point, 3> axes_{};
    mesh::Point centre_;
    double scale_ = 1;
    mesh::Point shift_{};
};

} // namespace clbuf::cli
