#include "json_reports.hpp"

#include "../compare/report_json.hpp"

#include <algorithm>

namespace clbuf::cli {
namespace {

Json plane_json(const mesh::MirrorPlane& plane) {
    return {{"normal", plane.normal}, {"offset", plane.offset}, {"overlap", plane.overlap}, {"matched", plane.matched}};
}

Json scan_json(const std::string& file, const mesh::AveragedScan& scan) {
    return {{"file", file},
            {"used", scan.is_used()},
            {"error", scan.error.empty() ? Json() : Json(scan.error)},
            {"median_distance", scan.is_used() ? Json(scan.median_distance) : Json()},
            {"alignment", scan.alignment ? alignment_json(*scan.alignment) : Json()}};
}

} // namespace

std::string average_json(const AverageRequest& request, const std::string& template_file, const std::string& device,
                         const mesh::Average& average) {
    Json json{{"device", device},
              {"template", template_file},
              {"vertices", average.mesh.vertices.size()},
              {"triangles", average.mesh.triangles.size()},
              {"used", std::ranges::count_if(average.scans, &mesh::AveragedScan::is_used)},
              {"rounds", average.rounds},
              {"settled", average.has_settled},
              {"spread", statistics_json(mesh::statistics(average.spread))}};
    for (std::size_t scan = 0; scan < average.scans.size(); ++scan) {
        json["scans"].push_back(scan_json(request.files[scan], average.scans[scan]));
    }
    return json_text(json);
}

std::string symmetry_json(const SymmetryRequest& request, const std::string& device, const mesh::Symmetry& symmetry) {
    const bool has_plane = symmetry.outcome != mesh::SymmetryOutcome::no_plane;
    Json json{{"device", device},
              {"file", request.file},
              {"outcome", to_string(symmetry.outcome)},
              {"tolerance", symmetry.tolerance},
              {"plane", has_plane ? plane_json(symmetry.best) : Json()},
              {"best_fit", plane_json(symmetry.best)},
              {"other_planes", Json::array()},
              {"asymmetry", signed_deviation_json(symmetry.asymmetry)}};
    for (const mesh::MirrorPlane& plane : symmetry.others) {
        json["other_planes"].push_back(plane_json(plane));
    }
    return json_text(json);
}

} // namespace clbuf::cli
