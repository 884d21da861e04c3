#pragma once

#include "camera.hpp"
#include "splats.hpp"

#include <atomic>
#include <optional>

namespace clbuf::cli {

/// What a camera sees of a mesh in each pixel. It is filled row by row, which long
/// thin triangles slow far less than they would rays.
class DepthBuffer {
public:
    /// Draws the triangles or, for a point cloud, its splats.
    DepthBuffer(const mesh::Mesh& mesh, std::span<const Splat> splats, const Camera& camera);

    struct Fragment {
        /// The number of the triangle or splat.
        std::uint32_t item;
        float depth;
    };

    std::optional<Fragment> at(int x, int y) const;

private:
    void draw_triangle(std::array<mesh::Point, 3> corners, std::uint32_t item);
    void draw_disc(const mesh::Point& centre, const mesh::Point& normal, double radius, std::uint32_t item);
    void draw_row(int y, const mesh::Point& left, const mesh::Point& right, std::uint32_t item);
    void draw_pixel(int x, int y, double depth, std::uint32_t item);

    /// For each pixel, the nearest fragment, packed so that a nearer one is a larger number. 0 is none.
    std::vector<std::atomic<std::uint64_t>> nearest_;
};

} // namespace clbuf::cli
