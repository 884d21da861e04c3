#include "report.hpp"

#include "../messages.hpp"
#include "inspection.hpp"
#include "report_json.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::cli {
namespace {

/// Whether the figures have a `signed_mean`, and whether that has a value.
enum class Signs { not_wanted, given, missing };

Signs signs_of(const std::optional<mesh::Deviation>& deviation, const CompareRequest& request) {
    if (!request.wants_signs()) {
        return Signs::not_wanted;
    }
    return deviation && deviation->is_signed ? Signs::given : Signs::missing;
}

/// `figures` starts with how much was measured.
Json figures_of(const mesh::Statistics& s, Signs signs, Json figures) {
    const auto add = [&](const char* name, double value) { figures[name] = s.count > 0 ? Json(value) : Json(); };
    add("mean", s.mean);
    add("rms", s.rms);
    add("std", s.standard_deviation);
    add("min", s.min);
    add("median", s.median);
    add("p75", s.p75);
    add("p95", s.p95);
    add("max", s.max);
    if (signs == Signs::given) {
        add("signed_mean", s.signed_mean);
    } else if (signs == Signs::missing) {
        figures["signed_mean"] = nullptr;
    }
    return figures;
}

Json figures_of(const mesh::Statistics& s, Signs signs) {
    return figures_of(s, signs, {{"count", s.count}});
}

Json figures_of(const mesh::SurfaceStatistics& s, Signs signs) {
    return figures_of(s, signs, {{"area", s.area}});
}

/// Takes a Deviation for the figures over vertices, or a SurfaceDeviation for those by area.
template <class Deviation>
Json with_overlap(const std::optional<Deviation>& deviation, Signs signs) {
    if (!deviation) {
        return nullptr;
    }
    Json figures = figures_of(deviation->all, signs);
    figures["overlap"] = figures_of(deviation->overlap, signs);
    return figures;
}

Json extreme_json(const std::optional<mesh::Extreme>& extreme) {
    return extreme ? Json{{"distance", extreme->distance}, {"position", extreme->position}} : Json();
}

Json direction_json(const std::optional<mesh::Deviation>& deviation, const CompareRequest& request) {
    Json figures = with_overlap(deviation, signs_of(deviation, request));
    if (!deviation) {
        return figures;
    }
    figures["surface"] = with_overlap(deviation->surface, signs_of(deviation, request));
    if (const auto& check = deviation->tolerance) {
        figures["within_tolerance"] = check->within;
        figures["overlap_within_tolerance"] = check->within_overlap ? Json(*check->within_overlap) : Json();
        figures["lowest"] = extreme_json(check->lowest);
        figures["highest"] = extreme_json(check->highest);
    }
    if (request.max_distance || request.along_normals) {
        figures["left_out"] = {{"share", deviation->left_out.share}, {"vertices", deviation->left_out.vertices}};
    }
    return figures;
}

Json file_json(const std::string& name, const mesh::MeshSummary& mesh) {
    return {{"file", name},
            {"vertices", mesh.vertices},
            {"skipped_vertices", mesh.skipped_vertices},
            {"triangles", mesh.triangles},
            {"area", mesh.area}};
}

std::string file_text(char letter, const std::string& name, const mesh::MeshSummary& mesh) {
    const std::string skipped =
        mesh.skipped_vertices > 0 ? fmt::format(" ({} more skipped: not finite)", mesh.skipped_vertices) : "";
    return fmt::format("{}: {}, {} vertices{}, {} triangles, area {:.6g}\n", letter, printable(name), mesh.vertices,
                       skipped, mesh.triangles, mesh.area);
}

std::string alignment_text(const mesh::Alignment& alignment) {
    std::string text = fmt::format("\nAlignment of A: {} after {} iterations, turned {:.4f} degrees, scale {:.7g}, "
                                   "{:.0f}% inliers at RMS {:.4g}\n",
                                   to_string(alignment.outcome), alignment.iterations, alignment.transform.degrees(),
                                   alignment.transform.scale, 100 * alignment.inliers, alignment.rms);
    // Every digit counts where coordinates are far from zero.
    for (const auto& [x, y, z, w] : alignment.transform.matrix()) {
        text += fmt::format("{:24} {:24} {:24} {:24}\n", x, y, z, w);
    }
    return text;
}

/// Empty if neither direction has such figures.
template <class Deviation>
std::string table_text(std::string_view heading, const std::optional<Deviation>& a_to_b,
                       const std::optional<Deviation>& b_to_a, const std::array<Signs, 2>& of_directions, int digits) {
    std::vector<Json> columns;
    std::string text = fmt::format("\n{:12}", heading);
    const auto add_column = [&](std::string_view title, const auto& statistics, Signs signs) {
        text += fmt::format("{:>15}", title);
        columns.push_back(figures_of(statistics, signs));
    };
    const auto add_direction = [&](std::string_view title, const std::optional<Deviation>& deviation, Signs signs) {
        if (deviation) {
            add_column(title, deviation->all, signs);
            if (deviation->overlap.count != deviation->all.count) {
                add_column("overlap", deviation->overlap, signs);
            }
        }
    };
    add_direction("A to B", a_to_b, of_directions[0]);
    add_direction("B to A", b_to_a, of_directions[1]);
    if (columns.empty()) {
        return "";
    }
    for (const auto& row : columns.front().items()) {
        text += fmt::format("\n{:12}", row.key());
        for (const Json& column : columns) {
            const Json& value = column[row.key()];
            text += value.is_number_float() ? fmt::format("{:15.{}g}", value.get<double>(), digits)
                                            : fmt::format("{:>15}", value.is_null() ? "-" : value.dump());
        }
    }
    return text + '\n';
}

} // namespace

Json statistics_json(const mesh::Statistics& statistics) {
    return figures_of(statistics, Signs::not_wanted);
}

Json signed_deviation_json(const mesh::Deviation& deviation) {
    return direction_json(deviation, {.is_signed = true});
}

Json alignment_json(const mesh::Alignment& alignment) {
    return {{"converged", alignment.converged()},
            {"outcome", to_string(alignment.outcome)},
            {"iterations", alignment.iterations},
            {"inliers", alignment.inliers},
            {"rms", alignment.rms},
            {"degrees", alignment.transform.degrees()},
            {"scale", alignment.transform.scale},
            {"matrix", alignment.transform.matrix()}};
}

std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string report_json(const Report& report) {
    const mesh::Comparison& comparison = report.comparison;
    Json json{{"device", report.device},
              {"hausdorff", comparison.hausdorff},
              {"hausdorff_bound", comparison.hausdorff_bound},
              {"a", file_json(report.request.a, comparison.a)},
              {"b", file_json(report.request.b, comparison.b)},
              {"a_to_b", direction_json(comparison.a_to_b, report.request)},
              {"b_to_a", direction_json(comparison.b_to_a, report.request)}};
    if (const auto& alignment = comparison.alignment) {
        json["alignment"] = alignment_json(*alignment);
    }
    if (const auto& share = report.request.required_share) {
        json["requirement"] = {{"direction", comparison.inspects_a() ? "a_to_b" : "b_to_a"},
                               {"share", *share},
                               {"met", !missed_requirement(report)}};
    }
    return json_text(json);
}

std::string report_text(const Report& report) {
    const mesh::Comparison& comparison = report.comparison;
    std::string text = file_text('A', report.request.a, comparison.a) + file_text('B', report.request.b, comparison.b) +
                       fmt::format("Device: {}\n", report.device);
    if (report.request.along_normals) {
        text += "Distances are along normals, but the Hausdorff distance is between closest points.\n";
    }
    if (comparison.alignment) {
        text += alignment_text(*comparison.alignment);
    }
    const auto surface_of = [](const std::optional<mesh::Deviation>& deviation) {
        return deviation ? deviation->surface : std::nullopt;
    };
    const std::array signs{signs_of(comparison.a_to_b, report.request), signs_of(comparison.b_to_a, report.request)};
    // Figures that come from samples have fewer digits that mean anything.
    return text + table_text("By area", surface_of(comparison.a_to_b), surface_of(comparison.b_to_a), signs, 4) +
           table_text("By vertices", comparison.a_to_b, comparison.b_to_a, signs, 7) +
           fmt::format("\nHausdorff distance: {:.7g}, and at most {:.7g}\n", comparison.hausdorff,
                       comparison.hausdorff_bound) +
           inspection_text(report);
}

} // namespace clbuf::cli
