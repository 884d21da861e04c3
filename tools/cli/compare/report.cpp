#include "report.hpp"

#include "../messages.hpp"

#include <nlohmann/json.hpp>
#include <spdlog/fmt/fmt.h>

namespace clbuf::cli {
namespace {

using Json = nlohmann::ordered_json;

/// `figures` starts with how much was measured.
Json figures_of(const mesh::Statistics& s, bool is_signed, Json figures) {
    const auto add = [&](const char* name, double value) { figures[name] = s.count > 0 ? Json(value) : Json(); };
    add("mean", s.mean);
    add("rms", s.rms);
    add("std", s.standard_deviation);
    add("min", s.min);
    add("median", s.median);
    add("p75", s.p75);
    add("p95", s.p95);
    add("max", s.max);
    if (is_signed) {
        add("signed_mean", s.signed_mean);
    }
    return figures;
}

Json figures_of(const mesh::Statistics& s, bool is_signed) {
    return figures_of(s, is_signed, {{"count", s.count}});
}

Json figures_of(const mesh::SurfaceStatistics& s, bool is_signed) {
    return figures_of(s, is_signed, {{"area", s.area}});
}

/// Takes a Deviation for the figures over vertices, or a SurfaceDeviation for those by area.
template <class Deviation>
Json with_overlap(const std::optional<Deviation>& deviation, bool is_signed) {
    if (!deviation) {
        return nullptr;
    }
    Json figures = figures_of(deviation->all, is_signed);
    figures["overlap"] = figures_of(deviation->overlap, is_signed);
    return figures;
}

Json direction_json(const std::optional<mesh::Deviation>& deviation, bool is_signed) {
    Json figures = with_overlap(deviation, is_signed);
    if (deviation) {
        figures["surface"] = with_overlap(deviation->surface, is_signed);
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
                       const std::optional<Deviation>& b_to_a, bool is_signed, int digits) {
    std::vector<Json> columns;
    std::string text = fmt::format("\n{:12}", heading);
    const auto add_column = [&](std::string_view title, const auto& statistics) {
        text += fmt::format("{:>15}", title);
        columns.push_back(figures_of(statistics, is_signed));
    };
    const auto add_direction = [&](std::string_view title, const std::optional<Deviation>& deviation) {
        if (deviation) {
            add_column(title, deviation->all);
            if (deviation->overlap.count != deviation->all.count) {
                add_column("overlap", deviation->overlap);
            }
        }
    };
    add_direction("A to B", a_to_b);
    add_direction("B to A", b_to_a);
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

std::string report_json(const Report& report) {
    const mesh::Comparison& comparison = report.comparison;
    Json json{{"device", report.device},
              {"hausdorff", comparison.hausdorff},
              {"hausdorff_bound", comparison.hausdorff_bound},
              {"a", file_json(report.files[0], comparison.a)},
              {"b", file_json(report.files[1], comparison.b)},
              {"a_to_b", direction_json(comparison.a_to_b, report.is_signed)},
              {"b_to_a", direction_json(comparison.b_to_a, report.is_signed)}};
    if (const auto& alignment = comparison.alignment) {
        json["alignment"] = {{"converged", alignment->converged()},
                             {"outcome", to_string(alignment->outcome)},
                             {"iterations", alignment->iterations},
                             {"inliers", alignment->inliers},
                             {"rms", alignment->rms},
                             {"degrees", alignment->transform.degrees()},
                             {"scale", alignment->transform.scale},
                             {"matrix", alignment->transform.matrix()}};
    }
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string report_text(const Report& report) {
    const mesh::Comparison& comparison = report.comparison;
    std::string text = file_text('A', report.files[0], comparison.a) + file_text('B', report.files[1], comparison.b) +
                       fmt::format("Device: {}\n", report.device);
    if (comparison.alignment) {
        text += alignment_text(*comparison.alignment);
    }
    const auto surface_of = [](const std::optional<mesh::Deviation>& deviation) {
        return deviation ? deviation->surface : std::nullopt;
    };
    // Figures that come from samples have fewer digits that mean anything.
    return text +
           table_text("By area", surface_of(comparison.a_to_b), surface_of(comparison.b_to_a), report.is_signed, 4) +
           table_text("By vertices", comparison.a_to_b, comparison.b_to_a, report.is_signed, 7) +
           fmt::format("\nHausdorff distance{}: {:.7g}, and at most {:.7g}\n",
                       comparison.a_to_b && comparison.b_to_a ? "" : ", from the point cloud only",
                       comparison.hausdorff, comparison.hausdorff_bound);
}

} // namespace clbuf::cli
