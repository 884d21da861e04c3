#pragma once

#include "oracle.hpp"

#include <cstddef>

/// Generated meshes and queries. The same arguments always give the same result.
namespace clbuf::oracle {

/// Splits each triangle in four at its edges' midpoints, which are appended in the order first met.
Surface subdivided(Surface surface, unsigned times);

/// A closed, lumpy ball of 8 * 4^`levels` triangles, with a radius near 1, that is star-shaped about the origin.
Surface ball(unsigned levels);

/// The closed cube [0, 1]^3, of 12 * 4^`levels` triangles.
Surface cube(unsigned levels);

/// The wall of a tilted tube, of 2 * `sides` triangles that each run its whole length.
Surface tube(std::uint32_t sides);

/// A tilted disc of radius 1, whose `corners` - 2 triangles all meet in one corner of its rim.
Surface fan(std::uint32_t corners);

/// Separate triangles within [-1, 1]^3, each about `length` long and `width` wide, pointing every way.
Surface soup(std::size_t count, float length, float width);

/// Adds `count` small triangles at random within `reach` of the origin.
Surface with_specks(Surface surface, std::size_t count, float reach);

/// Points spread evenly through [-reach, reach]^3.
Points random_points(std::size_t count, float reach, unsigned seed = 1);

/// Random points on triangles that are evenly spaced through the list.
Points points_on(const Surface& surface, std::size_t count);

/// `points * scale + shift`
Points moved(Points points, float scale, const Float3& shift = {});

/// Rays from each origin toward its target, with directions of that length.
Rays aimed(const Points& origins, const Points& targets);

/// Adds one triangle with vertices of its own.
void add_triangle(Surface& surface, const Float3& a, const Float3& b, const Float3& c);

} // namespace clbuf::oracle
