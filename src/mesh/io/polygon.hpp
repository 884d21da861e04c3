#pragma once

#include <clbuf/mesh/geometry.hpp>

#include <optional>
#include <span>
#include <vector>

namespace clbuf::mesh::detail {

/// Triangulates concave polygons by clipping ears. It keeps its working memory from one polygon to the next.
class Triangulator {
public:
    /// Clipping takes quadratic time at worst, unless the polygon is star-shaped.
    static constexpr std::size_t most_concave_corners = 20'000;

    /// Replaces a fan around a polygon's first corner with triangles that stay inside the polygon.
    void mend_fan(std::span<const Point> vertices, std::span<Triangle> fan);

private:
    struct Corner {
        std::uint32_t vertex = 0;
        double x = 0;
        double y = 0;
        std::size_t previous = 0;
        std::size_t next = 0;
        bool is_clipped = false;
    };

    static double turn(const Corner& a, const Corner& b, const Corner& c);
    double turn_at(std::size_t corner) const;
    bool flatten(std::span<const Point> vertices, std::span<const Triangle> fan);
    std::optional<Corner> star_centre() const;
    bool is_ear(std::size_t corner) const;
    Triangle clip(std::size_t corner);
    void clip_ears(std::span<Triangle> triangles);

    std::vector<Corner> corners_;
    /// The corners that are not convex, by x. Only these can lie inside an ear.
    std::vector<std::size_t> dents_;
    /// For a polygon beyond the limit, a point that sees all of its outline.
    std::optional<Corner> centre_;
    std::vector<std::size_t> candidates_;
};

} // namespace clbuf::mesh::detail
