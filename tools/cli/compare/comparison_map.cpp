#include "comparison_map.hpp"

#include "heat_map.hpp"
#include "vectors.hpp"

#include <algorithm>
#include <cmath>

namespace clbuf::cli {

std::string comparison_png(const Context& context, const mesh::Mesh& inspected, const mesh::Comparison& comparison,
                           const mesh::CompareOptions& options, const std::string& title, const ColourScale& scale,
                           const Prober& probe) {
    const mesh::Deviation& deviation = comparison.inspected();
    // A face's corners say nothing of the distances across it, so the point under each pixel is measured.
    const auto measure = [&](const Spots& spots) {
        std::vector<mesh::Point> normals(spots.triangles.size());
        std::ranges::transform(spots.triangles, normals.begin(), [&](std::uint32_t triangle) {
            return vectors::unit(vectors::area_normal(inspected, inspected.triangles[triangle]));
        });
        mesh::Deviation found = probe({spots.positions, normals, deviation.matching});
        return SpotValues{std::move(found.distances), std::move(found.on_boundary)};
    };
    const std::string unit = options.along_normals ? "along normals" : "distance";
    const bool can_miss = options.along_normals || std::isfinite(options.max_distance);
    return heat_map_png(context, {.mesh = inspected,
                                  .shown = {deviation.distances, deviation.on_boundary},
                                  .title = title,
                                  .unit = deviation.is_signed ? "signed " + unit : unit,
                                  .scale = scale,
                                  .left_out = can_miss ? "no match" : "outside overlap",
                                  .tolerance = options.tolerance,
                                  .measure = measure});
}

} // namespace clbuf::cli
