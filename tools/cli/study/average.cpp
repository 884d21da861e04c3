#include "../compare/heat_map.hpp"
#include "../compare/progress_bar.hpp"
#include "../compare/vertex_files.hpp"
#include "../messages.hpp"
#include "../whole_file.hpp"
#include "json_reports.hpp"
#include "scan_report.hpp"

#include <clbuf/mesh/read.hpp>

#include <algorithm>
#include <iostream>

namespace clbuf::cli {
namespace {

struct Template {
    std::string file;
    mesh::DeviceMesh mesh;
};

/// The reference, or else the first file that has faces, or else the first cloud.
Template choose_template(const AverageRequest& request, const Context& context) {
    const auto load = [&](const std::string& file) { return Template{file, {context, mesh::read_mesh(file)}}; };
    if (request.reference) {
        return load(*request.reference);
    }
    std::optional<Template> first_cloud;
    std::vector<std::string> errors;
    for (const std::string& file : request.files) {
        try {
            Template candidate = load(file);
            if (!candidate.mesh.triangles().empty()) {
                return candidate;
            }
            first_cloud = first_cloud.value_or(candidate);
        } catch (const ArgumentError& error) {
            errors.emplace_back(error.what());
        } catch (const OutOfMemory& error) {
            errors.emplace_back(error.what());
        }
    }
    if (!first_cloud) {
        reject("none of the files can be read: {}", errors.at(0));
    }
    return *first_cloud;
}

constexpr const char* average_mark = "Made by clbuf average";

/// A point list has no comments, but it has the columns' names.
bool is_average_file(std::string_view start) {
    const std::string_view first_line = start.substr(0, start.find('\n'));
    return start.find(average_mark) != std::string_view::npos || first_line.ends_with("scans");
}

void write_average(const std::string& path, const mesh::Average& average) {
    if (extension_of(path) == ".obj" || extension_of(path) == ".stl") {
        // An STL has no place for a comment.
        mesh::write_mesh(path, average.mesh,
                         extension_of(path) == ".obj" ? mesh::WriteOptions{.comments = {average_mark}}
                                                      : mesh::WriteOptions{});
        return;
    }
    const std::vector<double> counts(average.counts.begin(), average.counts.end());
    write_vertex_file(path, average.mesh, {{"spread", average.spread}, {"scans", counts}}, {}, {average_mark});
}

std::string average_text(const AverageRequest& request, const std::string& template_file, const mesh::Average& average,
                         std::size_t used) {
    std::string text = request.is_aligned ? "" : alignment_heading();
    for (std::size_t scan = 0; scan < average.scans.size() && !request.is_aligned; ++scan) {
        text += alignment_line(request.files[scan], average.scans[scan].alignment);
    }
    text += fmt::format("{}Average of {} scans on the {} vertices of {}: {} after {} rounds\n",
                        text.empty() ? "" : "\n", used, average.mesh.vertices.size(), printable(template_file),
                        average.has_settled ? "settled" : "still moving", average.rounds);
    if (const mesh::Statistics spread = mesh::statistics(average.spread); spread.count > 0) {
        text += fmt::format("Spread: median {:.4g}, p95 {:.4g}, over the {} vertices that have two scans or more\n",
                            spread.median, spread.p95, spread.count);
    }
    return text;
}

} // namespace

void run_average(const AverageRequest& request) {
    std::vector<std::string> inputs = request.files;
    if (request.reference) {
        inputs.push_back(*request.reference);
    }
    check_output("--out", request.out, {".ply", ".obj", ".stl", ".csv", ".xyz"}, inputs);
    spare_scan(request.out, is_average_file);
    if (request.image) {
        check_output("--image", *request.image, {".png"}, inputs);
    }

    const Context context;
    const Template chosen = choose_template(request, context);
    const mesh::Average average = [&] {
        ProgressBar bar;
        const auto load = [&](std::size_t scan) { return mesh::read_mesh(request.files[scan]); };
        return mesh::average(chosen.mesh, request.files.size(), load,
                             request.is_aligned ? mesh::AverageOptions{.align = std::nullopt} : mesh::AverageOptions{},
                             bar.monitor());
    }();

    std::size_t used = 0;
    for (std::size_t scan = 0; scan < average.scans.size(); ++scan) {
        const mesh::AveragedScan& report = average.scans[scan];
        if (tell_failure(request.files[scan], report.error, report.alignment)) {
            tell_if_other_units(request.files[scan], report.size, chosen.file, chosen.mesh.core_bounds().diagonal());
        } else {
            ++used;
        }
    }
    std::cout << (request.as_json ? average_json(request, chosen.file, context.device().name, average)
                                  : average_text(request, chosen.file, average, used))
              << std::flush;
    if (const std::size_t least = std::min<std::size_t>(request.files.size(), 2);
        std::ranges::max(average.counts) < least) {
        reject("too few scans match {}, so {} was not written; --reference picks another template", chosen.file,
               request.out);
    }
    write_average(request.out, average);
    if (request.image) {
        write_whole(*request.image, heat_map_png(context, {.mesh = average.mesh,
                                                           .shown = {average.spread},
                                                           .title = fmt::format("The average of {} scans", used),
                                                           .unit = "standard deviation",
                                                           .scale = {.mesh_size = chosen.mesh.core_bounds().diagonal()},
                                                           .left_out = "under two scans"}));
    }
    if (used < request.files.size()) {
        reject("{} of {} files failed, and {} is the average of the rest", request.files.size() - used,
               request.files.size(), request.out);
    }
    if (!average.has_settled) {
        reject("the average was still moving after {} rounds: the scans may differ too much", average.rounds);
    }
}

} // namespace clbuf::cli
