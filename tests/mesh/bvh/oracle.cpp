#include "oracle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clbuf::oracle {
namespace {

constexpr double unreachable = std::numeric_limits<double>::infinity();

struct Vector {
    double x, y, z;

    Vector operator+(const Vector& other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vector operator-(const Vector& other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
};

Vector widened(const Float3& point) {
    return {point[0], point[1], point[2]};
}

double dot(const Vector& a, const Vector& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

Vector cross(const Vector& a, const Vector& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

double length(const Vector& v) {
    return std::sqrt(dot(v, v));
}

Vector unit(const Vector& v) {
    return v * (1 / length(v));
}

std::array<Vector, 3> corners(const Surface& surface, std::size_t triangle) {
    const auto& [a, b, c] = surface.triangles[triangle];
    return {widened(surface.vertices[a]), widened(surface.vertices[b]), widened(surface.vertices[c])};
}

double distance_to_segment(const Vector& p, const Vector& from, const Vector& to) {
    const Vector along = to - from;
    const double squared = dot(along, along);
    return length(p - from - along * (squared > 0 ? std::clamp(dot(p - from, along) / squared, 0.0, 1.0) : 0));
}

double distance_to_triangle(const Vector& p, const Vector& a, const Vector& b, const Vector& c) {
    const Vector normal = cross(b - a, c - a);
    const auto is_left_of = [&](const Vector& from, const Vector& to) {
        return dot(cross(to - from, p - from), normal) > 0;
    };
    if (is_left_of(a, b) && is_left_of(b, c) && is_left_of(c, a)) {
        return std::abs(dot(p - a, unit(normal)));
    }
    return std::min({distance_to_segment(p, a, b), distance_to_segment(p, b, c), distance_to_segment(p, c, a)});
}

double distance_to_place(const Surface& surface, const mesh::Hit& hit, const Vector& point) {
    if (hit.triangle >= surface.triangles.size() || !(hit.u >= 0 && hit.v >= 0 && hit.u + hit.v <= 1.000001F)) {
        return unreachable;
    }
    const auto [a, b, c] = corners(surface, hit.triangle);
    return length(a + (b - a) * hit.u + (c - a) * hit.v - point);
}

} // namespace

double distance(const Float3& a, const Float3& b) {
    return length(widened(a) - widened(b));
}

double diagonal(const Points& vertices) {
    Float3 low = vertices.at(0);
    Float3 high = low;
    for (const Float3& vertex : vertices) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], vertex[axis]);
            high[axis] = std::max(high[axis], vertex[axis]);
        }
    }
    return distance(low, high);
}

double distance_to_surface(const Surface& surface, const Float3& point) {
    double nearest = unreachable;
    for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
        const auto [a, b, c] = corners(surface, triangle);
        nearest = std::min(nearest, distance_to_triangle(widened(point), a, b, c));
    }
    return nearest;
}

std::vector<double> sorted_distances(const Points& cloud, const Float3& point) {
    std::vector<double> distances;
    for (const Float3& other : cloud) {
        if (const double length = distance(other, point); std::isfinite(length)) {
            distances.push_back(length);
        }
    }
    std::ranges::sort(distances);
    return distances;
}

double distance_to_hit(const Surface& surface, const mesh::Hit& hit, const Float3& point) {
    return distance_to_place(surface, hit, widened(point));
}

double ray_hit_error(const Surface& surface, const mesh::Hit& hit, const Float3& origin, const Float3& direction) {
    return distance_to_place(surface, hit, widened(origin) + unit(widened(direction)) * hit.distance);
}

std::vector<double> crossings(const Surface& surface, const Float3& origin, const Float3& direction, double margin) {
    const Vector heading = unit(widened(direction));
    std::vector<double> distances;
    for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
        const auto [a, b, c] = corners(surface, triangle);
        const Vector offset = widened(origin) - a;
        const double volume = dot(cross(heading, c - a), b - a);
        const double u = dot(cross(heading, c - a), offset) / volume;
        const double v = dot(cross(offset, b - a), heading) / volume;
        const double along = dot(cross(offset, b - a), c - a) / volume;
        if (u > margin && v > margin && 1 - u - v > margin && along >= 0) {
            distances.push_back(along);
        }
    }
    std::sort(distances.begin(), distances.end());
    return distances;
}

} // namespace clbuf::oracle
