#pragma once

#include <clbuf/mesh/hit.hpp>

#include <array>
#include <cstdint>
#include <vector>

/// Brute-force answers in double precision, which share no code or method with the tree.
namespace clbuf::oracle {

using Float3 = std::array<float, 3>;
using Points = std::vector<Float3>;

/// A mesh exactly as the device gets it.
struct Surface {
    Points vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;
};

struct Rays {
    Points origins;
    Points directions;
};

double distance(const Float3& a, const Float3& b);

/// The diagonal of the vertices' bounding box.
double diagonal(const Points& vertices);

/// From `point` to the nearest of all triangles.
double distance_to_surface(const Surface& surface, const Float3& point);

/// From `point` to each finite one of `cloud`, nearest first.
std::vector<double> sorted_distances(const Points& cloud, const Float3& point);

/// From `point` to the place that a hit's triangle and weights name. Infinite if they name none.
double distance_to_hit(const Surface& surface, const mesh::Hit& hit, const Float3& point);

/// How far the place that a hit names is from the point at the hit's distance along the ray.
double ray_hit_error(const Surface& surface, const mesh::Hit& hit, const Float3& origin, const Float3& direction);

/// The distance of each crossing whose barycentric weights all exceed `margin`, nearest first.
std::vector<double> crossings(const Surface& surface, const Float3& origin, const Float3& direction, double margin);

} // namespace clbuf::oracle
