#pragma once

#include <clbuf/context.hpp>
#include <clbuf/mesh/geometry.hpp>

namespace clbuf::cli {

/// About the box around a mesh without its strays. It comes from a sample, which fits any device.
mesh::Bounds core_bounds(const Context& context, const mesh::Mesh& mesh);

/// Whether a vertex lies far outside the box that core_bounds() gave.
bool is_stray(const mesh::Point& vertex, const mesh::Bounds& core);

/// A parallel projection into a square view: x and y in pixels, with y running down, and z as the depth.
class Camera {
public:
    static constexpr int view_size = 1040;

    /// Frames the vertices that lie in or near `core` and have a distance. Strays may fall outside the view.
    Camera(std::span<const mesh::Point> vertices, std::span<const float> distances, const mesh::Bounds& core);

    mesh::Point to_view(const mesh::Point& point) const {
        mesh::Point seen{};
        for (std::size_t i = 0; i < 3; ++i) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                seen[i] += axes_[i][axis] * (point[axis] - centre_[axis]);
            }
            seen[i] = scale_ * seen[i] + shift_[i];
        }
        return seen;
    }

    mesh::Point from_view(const mesh::Point& seen) const;

private:
    /// The view's axes, in the mesh's coordinates.
    std::array<mesh::Point, 3> axes_{};
    mesh::Point centre_;
    double scale_ = 1;
    mesh::Point shift_{};
};

} // namespace clbuf::cli
