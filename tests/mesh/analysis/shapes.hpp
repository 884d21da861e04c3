#pragma once

#include <clbuf/mesh/transform.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace clbuf::test::shapes {

/// The cube from -half to half, facing outwards.
inline mesh::Mesh cube(double half = 1) {
    mesh::Mesh cube{.triangles = {{0, 2, 3},
                                  {0, 3, 1},
                                  {4, 5, 7},
                                  {4, 7, 6},
                                  {0, 1, 5},
                                  {0, 5, 4},
                                  {2, 6, 7},
                                  {2, 7, 3},
                                  {0, 4, 6},
                                  {0, 6, 2},
                                  {1, 3, 7},
                                  {1, 7, 5}}};
    for (int corner = 0; corner < 8; ++corner) {
        const auto side = [&](int bit) { return (corner & bit) != 0 ? half : -half; };
        cube.vertices.push_back({side(1), side(2), side(4)});
    }
    return cube;
}

/// The surface z = height(x, y) over [left, left + 1] x [0, 1], facing up.
template <class Height>
mesh::Mesh sheet(std::uint32_t cells, double left, Height height) {
    mesh::Mesh sheet;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            const double x = left + 1.0 * column / cells;
            const double y = 1.0 * row / cells;
            sheet.vertices.push_back({x, y, height(x, y)});
            if (const std::uint32_t at = row * (cells + 1) + column; row < cells && column < cells) {
                sheet.triangles.push_back({at, at + 1, at + cells + 2});
                sheet.triangles.push_back({at, at + cells + 2, at + cells + 1});
            }
        }
    }
    return sheet;
}

inline mesh::Mesh flat_sheet(std::uint32_t cells, double left, double z) {
    return sheet(cells, left, [z](double, double) { return z; });
}

/// A sheet with no symmetry.
inline mesh::Mesh hills(std::uint32_t cells, double left = 0) {
    return sheet(cells, left, [](double x, double y) {
        return 0.12 * std::sin(5 * x + 2 * y * y) * std::cos(4 * y - x) + 0.04 * std::sin(11 * x * y + 7 * x * x);
    });
}

/// A unit ball of `4 * rings * (rings - 1)` triangles, listed from the top down and facing outwards.
inline mesh::Mesh ball(std::uint32_t rings) {
    const std::uint32_t around = 2 * rings;
    mesh::Mesh ball{.vertices = {{0, 0, 1}, {0, 0, -1}}};
    const auto at = [&](std::uint32_t ring, std::uint32_t step) {
        return ring == 0 ? 0 : ring == rings ? 1 : 2 + (ring - 1) * around + step % around;
    };
    for (std::uint32_t ring = 0; ring < rings; ++ring) {
        for (std::uint32_t step = 0; step < around; ++step) {
            if (ring > 0) {
                const double down = std::numbers::pi * ring / rings;
                const double turn = std::numbers::pi * step / rings;
                ball.vertices.push_back(
                    {std::sin(down) * std::cos(turn), std::sin(down) * std::sin(turn), std::cos(down)});
                ball.triangles.push_back({at(ring, step), at(ring + 1, step + 1), at(ring, step + 1)});
            }
            if (ring + 1 < rings) {
                ball.triangles.push_back({at(ring, step), at(ring + 1, step), at(ring + 1, step + 1)});
            }
        }
    }
    return ball;
}

/// The axis-aligned box between two corners, facing outwards.
inline mesh::Mesh box(const mesh::Point& low, const mesh::Point& high) {
    mesh::Mesh box = cube();
    for (mesh::Point& vertex : box.vertices) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            vertex[axis] = vertex[axis] < 0 ? low[axis] : high[axis];
        }
    }
    return box;
}

inline mesh::Mesh reversed(mesh::Mesh mesh) {
    for (mesh::Triangle& triangle : mesh.triangles) {
        std::swap(triangle[1], triangle[2]);
    }
    return mesh;
}

/// Cuts each quad of a cube or a sheet the other way.
inline mesh::Mesh with_other_diagonals(mesh::Mesh mesh) {
    for (std::size_t t = 0; t < mesh.triangles.size(); t += 2) {
        const auto [a, b, c] = mesh.triangles[t];
        const std::uint32_t d = mesh.triangles[t + 1][2];
        mesh.triangles[t] = {a, b, d};
        mesh.triangles[t + 1] = {b, c, d};
    }
    return mesh;
}

/// One mesh of several, which share no vertices.
inline mesh::Mesh joined(const std::vector<mesh::Mesh>& parts) {
    mesh::Mesh whole;
    for (const mesh::Mesh& part : parts) {
        const auto first = static_cast<std::uint32_t>(whole.vertices.size());
        whole.vertices.insert(whole.vertices.end(), part.vertices.begin(), part.vertices.end());
        for (const auto [a, b, c] : part.triangles) {
            whole.triangles.push_back({first + a, first + b, first + c});
        }
    }
    return whole;
}

/// Adds the triangles of a mesh that has the same vertices.
inline mesh::Mesh with_faces_of(mesh::Mesh mesh, const mesh::Mesh& other) {
    mesh.triangles.insert(mesh.triangles.end(), other.triangles.begin(), other.triangles.end());
    return mesh;
}

/// Takes out every `step`-th triangle.
inline mesh::Mesh with_holes(mesh::Mesh mesh, std::size_t step) {
    std::size_t number = 0;
    std::erase_if(mesh.triangles, [&](const mesh::Triangle&) { return ++number % step == 0; });
    return mesh;
}

/// The generalised winding number, from the triangles' solid angles.
inline double winding_number(const mesh::Mesh& mesh, const mesh::Point& point) {
    using mesh::Point;
    const auto dot = [](const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; };
    std::vector<Point> directions;
    for (const auto [x, y, z] : mesh.vertices) {
        const double length = std::hypot(x - point[0], y - point[1], z - point[2]);
        directions.push_back({(x - point[0]) / length, (y - point[1]) / length, (z - point[2]) / length});
    }
    double half_angle = 0;
    for (const auto [i, j, k] : mesh.triangles) {
        const Point &a = directions[i], &b = directions[j], &c = directions[k];
        const Point cross{b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]};
        half_angle += std::atan2(dot(a, cross), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return half_angle / (2 * std::numbers::pi);
}

/// A turn about an axis through zero, then a shift.
inline mesh::Transform motion(double degrees, mesh::Point axis, const mesh::Point& shift, double scale = 1) {
    const double length = std::hypot(axis[0], axis[1], axis[2]);
    const double x = axis[0] / length;
    const double y = axis[1] / length;
    const double z = axis[2] / length;
    const double s = std::sin(degrees * std::numbers::pi / 180);
    const double c = std::cos(degrees * std::numbers::pi / 180);
    const double k = 1 - c;
    return {{{{c + k * x * x, k * x * y - s * z, k * x * z + s * y},
              {k * x * y + s * z, c + k * y * y, k * y * z - s * x},
              {k * x * z - s * y, k * y * z + s * x, c + k * z * z}}},
            shift,
            scale};
}

/// A cloud of `frames` copies of the points, one after the other, each with its own Gaussian noise along each axis.
inline mesh::Mesh repeated(const mesh::Mesh& cloud, int frames, const mesh::Point& jitter = {}) {
    std::mt19937 random(1);
    std::normal_distribution<double> noise;
    mesh::Mesh all;
    for (int frame = 0; frame < frames; ++frame) {
        for (const auto [x, y, z] : cloud.vertices) {
            all.vertices.push_back(
                {x + jitter[0] * noise(random), y + jitter[1] * noise(random), z + jitter[2] * noise(random)});
        }
    }
    return all;
}

} // namespace clbuf::test::shapes
