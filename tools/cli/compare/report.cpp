#include "report.hpp"

#include "../messages.hpp"

#include <nlohmann/json.hpp>
#include <spdlog/fmt/fmt.h>

namespace clbuf::cli {
namespace {

using Json = nlohmann::ordered_json;

Json figures_of(const mesh::Statistics& s, bool is_signed) {
    Json figures{{"count", s.count}};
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

Json direction_json(const std::optional<mesh::Deviation>& deviation, bool is_signed) {
    if (!deviation) {
        return nullptr;
    }
    Json figures = figures_of(deviation->all, is_signed);
    figures["overlap"] = figures_of(deviation->overlap, is_signed);
    return figures;
}

Json file_json(const Report::File& file) {
    return {{"file", file.name}, {"vertices", file.vertices}, {"triangles", file.triangles}, {"area", file.area}};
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

std::string table_text(const Report& report) {
    std::vector<Json> columns;
    std::string text = fmt::format("\n{:12}", "");
    const auto add_column = [&](std::string_view title, const mesh::Statistics& statistics) {
        text += fmt::format("{:>15}", title);
        columns.push_back(figures_of(statistics, report.is_signed));
    };
    const auto add_direction = [&](std::string_view title, const std::optional<mesh::Deviation>& deviation) {
        if (deviation) {
            add_column(title, deviation->all);
            if (deviation->overlap.count != deviation->all.count) {
                add_column("overlap", deviation->overlap);
            }
        }
    };
    add_direction("A to B", report.comparison.a_to_b);
    add_direction("B to A", report.comparison.b_to_a);
    for (const auto& row : columns.front().items()) {
        text += fmt::format("\n{:12}", row.key());
        for (const Json& column : columns) {
            const Json& value = column[row.key()];
            text += value.is_number_float() ? fmt::format("{:15.7g}", value.get<double>())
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
              {"a", file_json(report.files[0])},
              {"b", file_json(report.files[1])},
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
    std::string text;
    char letter = 'A';
    for (const Report::File& file : report.files) {
        text += fmt::format("{}: {}, {} vertices, {} triangles, area {:.6g}\n", letter++, printable(file.name),
                            file.vertices, file.triangles, file.area);
    }
    text += fmt::format("Device: {}\n", report.device);
    if (comparison.alignment) {
        text += alignment_text(*comparison.alignment);
    }
    return text + table_text(report) +
           fmt::format("\nHausdorff distance{}: {:.7g}\n",
                       comparison.a_to_b && comparison.b_to_a ? "" : ", from the point cloud only",
                       comparison.hausdorff);
}

} // namespace clbuf::cli
