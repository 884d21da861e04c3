#include "shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <unordered_map>

namespace clbuf::oracle {
namespace {

Float3 plus_times(const Float3& base, const Float3& step, float times) {
    return {base[0] + step[0] * times, base[1] + step[1] * times, base[2] + step[2] * times};
}

/// A corner of a regular polygon around the axis (1, 2, 2).
Float3 on_tilted_circle(std::uint32_t corner, std::uint32_t corners, double radius) {
    const double angle = 2 * std::numbers::pi * corner / corners;
    return plus_times(plus_times({}, {2, -2, 1}, static_cast<float>(std::cos(angle) * radius / 3)), {2, 1, -2},
                      static_cast<float>(std::sin(angle) * radius / 3));
}

} // namespace

Surface subdivided(Surface surface, unsigned times) {
    for (; times > 0; --times) {
        std::unordered_map<std::uint64_t, std::uint32_t> midpoints(2 * surface.triangles.size());
        const auto midpoint = [&](std::uint32_t a, std::uint32_t b) {
            const auto [entry, is_new] = midpoints.try_emplace(std::uint64_t{std::min(a, b)} << 32 | std::max(a, b),
                                                               static_cast<std::uint32_t>(surface.vertices.size()));
            if (is_new) {
                surface.vertices.push_back(
                    plus_times({}, plus_times(surface.vertices[a], surface.vertices[b], 1), 0.5F));
            }
            return entry->second;
        };
        decltype(surface.triangles) finer;
        for (const auto& [a, b, c] : surface.triangles) {
            const std::uint32_t ab = midpoint(a, b);
            const std::uint32_t bc = midpoint(b, c);
            const std::uint32_t ca = midpoint(c, a);
            finer.insert(finer.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
        }
        surface.triangles = std::move(finer);
    }
    return surface;
}

Surface ball(unsigned levels) {
    const Surface octahedron{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
                             {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}}};
    Surface surface = subdivided(octahedron, levels);
    for (Float3& vertex : surface.vertices) {
        const double radius = 1 + 0.2 * std::sin(7 * vertex[0] + 1) * std::sin(5 * vertex[1] + 3 * vertex[2]);
        vertex = plus_times({}, vertex, static_cast<float>(radius / distance(vertex, {})));
    }
    return surface;
}

Surface cube(unsigned levels) {
    Surface surface{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}}, {}};
    using Face = std::array<std::uint32_t, 4>;
    for (const auto& [a, b, c, d] :
         {Face{0, 2, 3, 1}, Face{4, 5, 7, 6}, Face{0, 1, 5, 4}, Face{2, 6, 7, 3}, Face{0, 4, 6, 2}, Face{1, 3, 7, 5}}) {
        surface.triangles.insert(surface.triangles.end(), {{a, b, c}, {a, c, d}});
    }
    return subdivided(surface, levels);
}

Surface tube(std::uint32_t sides) {
    Surface surface;
    for (std::uint32_t side = 0; side < sides; ++side) {
        const Float3 rim = on_tilted_circle(side, sides, 1.0F / 3);
        surface.vertices.insert(surface.vertices.end(),
                                {plus_times(rim, {1, 2, 2}, -0.3F), plus_times(rim, {1, 2, 2}, 0.3F)});
        const std::uint32_t here = 2 * side;
        const std::uint32_t next = 2 * ((side + 1) % sides);
        surface.triangles.insert(surface.triangles.end(), {{here, next, next + 1}, {here, next + 1, here + 1}});
    }
    return surface;
}

Surface fan(std::uint32_t corners) {
    Surface surface;
    for (std::uint32_t corner = 0; corner < corners; ++corner) {
        surface.vertices.push_back(on_tilted_circle(corner, corners, 1));
        if (corner >= 2) {
            surface.triangles.push_back({0, corner - 1, corner});
        }
    }
    return surface;
}

Surface soup(std::size_t count, float length, float width) {
    const Points draws = random_points(3 * count, 1, 7);
    Surface surface;
    for (std::size_t triangle = 0; triangle < count; ++triangle) {
        const Float3& start = draws[3 * triangle];
        const Float3& along = draws[3 * triangle + 1];
        std::array corners{start, plus_times(start, along, length),
                           plus_times(plus_times(start, along, length * start[0]), draws[3 * triangle + 2], width)};
        std::rotate(corners.begin(), corners.begin() + triangle % 3, corners.end());
        add_triangle(surface, corners[0], corners[1], corners[2]);
    }
    return surface;
}

Surface with_specks(Surface surface, std::size_t count, float reach) {
    for (const Float3& corner : random_points(count, reach, 5)) {
        const Points others = moved({{1, 0, 0}, {0, 1, 0}}, reach / 100, corner);
        add_triangle(surface, corner, others[0], others[1]);
    }
    return surface;
}

Points random_points(std::size_t count, float reach, unsigned seed) {
    std::mt19937 engine(seed);
    std::uniform_real_distribution<float> coordinate(-reach, reach);
    Points points(count);
    for (Float3& point : points) {
        point = {coordinate(engine), coordinate(engine), coordinate(engine)};
    }
    return points;
}

Points points_on(const Surface& surface, std::size_t count) {
    Points points = moved(random_points(count, 0.5F, 4), 1, {0.5F, 0.5F, 0.5F});
    for (std::size_t point = 0; point < count; ++point) {
        const auto& [a, b, c] = surface.triangles[point * surface.triangles.size() / count];
        const auto [low, high] = std::minmax({points[point][0], points[point][1]});
        points[point] =
            plus_times(plus_times(plus_times({}, surface.vertices[a], low), surface.vertices[b], high - low),
                       surface.vertices[c], 1 - high);
    }
    return points;
}

Points moved(Points points, float scale, const Float3& shift) {
    for (Float3& point : points) {
        point = plus_times(shift, point, scale);
    }
    return points;
}

Rays aimed(const Points& origins, const Points& targets) {
    Rays rays{origins, targets};
    for (std::size_t ray = 0; ray < origins.size(); ++ray) {
        rays.directions[ray] = plus_times(targets[ray], origins[ray], -1);
    }
    return rays;
}

void add_triangle(Surface& surface, const Float3& a, const Float3& b, const Float3& c) {
    const auto first = static_cast<std::uint32_t>(surface.vertices.size());
    surface.vertices.insert(surface.vertices.end(), {a, b, c});
    surface.triangles.push_back({first, first + 1, first + 2});
}

} // namespace clbuf::oracle
