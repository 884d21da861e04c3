#include "scan_pair.hpp"

#include <clbuf/mesh/read.hpp>

#include <cmath>

namespace clbuf::bench {

oracle::Surface load_scan(const std::filesystem::path& file, unsigned levels) {
    const mesh::Mesh scan = mesh::read_mesh(file);
    return oracle::subdivided({mesh::recentred(scan.vertices, {}), scan.triangles}, levels);
}

oracle::Points displaced(const oracle::Points& points, double amplitude) {
    const double diagonal = oracle::diagonal(points);
    oracle::Points moved = points;
    for (std::size_t point = 0; point < points.size(); ++point) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double phase = 20.0 * points[point][(axis + 1) % 3] / diagonal + static_cast<double>(axis + 1);
            moved[point][axis] = static_cast<float>(points[point][axis] + amplitude * diagonal * std::sin(phase));
        }
    }
    return moved;
}

oracle::Rays scan_rays(const oracle::Points& vertices, std::size_t stride) {
    oracle::Points targets(vertices.size());
    for (std::size_t ray = 0; ray < targets.size(); ++ray) {
        targets[ray] = vertices[stride * ray % vertices.size()];
    }
    oracle::Rays rays = oracle::aimed(displaced(vertices, far_amplitude), targets);
    for (oracle::Float3& direction : rays.directions) {
        const double length = oracle::distance(direction, {});
        for (float& component : direction) {
            component = static_cast<float>(component / length);
        }
    }
    return rays;
}

} // namespace clbuf::bench
