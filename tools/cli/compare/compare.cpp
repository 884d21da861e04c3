#include "../whole_file.hpp"
#include "camera.hpp"
#include "heat_map.hpp"
#include "progress_bar.hpp"
#include "report.hpp"
#include "requests.hpp"
#include "vertex_files.hpp"

#include <clbuf/mesh/read.hpp>

#include <spdlog/fmt/fmt.h>

#include <future>
#include <iostream>
#include <utility>

namespace clbuf::cli {
namespace {

/// A comparison, and B as it was prepared on the device, if that was kept.
struct Compared {
    mesh::Comparison comparison;
    std::optional<mesh::DeviceMesh> target;
};

Compared compare_meshes(const Context& context, const mesh::Mesh& a, const mesh::Mesh& b,
                        const mesh::CompareOptions& options, bool keeps_target) {
    ProgressBar bar;
    try {
        if (keeps_target) {
            const mesh::DeviceMesh on_device_a(context, a);
            const mesh::DeviceMesh on_device_b(context, b);
            return {mesh::compare(on_device_a, on_device_b, options, bar.monitor()), on_device_b};
        }
    } catch (const OutOfMemory&) { // NOLINT(bugprone-empty-catch): meshes on the host can be measured in pieces.
    }
    return {mesh::compare(context, a, b, options, bar.monitor())};
}

Compared compare_files(const CompareRequest& request, const Context& context, const mesh::Mesh& a,
                       const mesh::Mesh& b) {
    mesh::CompareOptions options{.is_signed = request.is_signed};
    if (request.aligns) {
        options.align = {.with_scale = request.scales};
    }
    try {
        // Only the picture of a surface measures more points, and that surface is then A.
        return compare_meshes(context, a, b, options, request.image && !a.triangles.empty() && !b.triangles.empty());
    } catch (const ArgumentError& error) {
        throw ArgumentError(fmt::format("{} and {}: {}", request.a, request.b, error.what()));
    }
}

void write_vertex_outputs(const CompareRequest& request, const Context& context, const mesh::Mesh& a,
                          const mesh::Mesh& b, Compared& compared) {
    const mesh::Comparison& comparison = compared.comparison;
    const mesh::Mesh& mesh = comparison.a_to_b ? a : b;
    const mesh::Deviation& deviation = comparison.a_to_b ? *comparison.a_to_b : comparison.b_to_a.value();
    const mesh::Bounds core = core_bounds(context, mesh);
    const auto measure_points = [&](const mesh::Mesh& points) {
        const mesh::CompareOptions options{.is_signed = request.is_signed};
        try {
            if (const auto target = std::exchange(compared.target, std::nullopt)) {
                return mesh::compare(mesh::DeviceMesh(context, points), *target, options).a_to_b.value();
            }
        } catch (const OutOfMemory&) { // NOLINT(bugprone-empty-catch): as above.
        }
        return mesh::compare(context, points, b, options).a_to_b.value();
    };
    // Drawing is the step that may fail, so it comes before any file is replaced.
    const Shown shown{deviation.distances, deviation.on_boundary};
    const ColourScale scale{.is_signed = request.is_signed, .mesh_size = core.diagonal()};
    const HeatMap map{.mesh = mesh,
                      .shown = shown,
                      .title = &mesh == &a ? request.a + " to " + request.b : request.b + " to " + request.a,
                      .unit = request.is_signed ? "signed distance" : "distance",
                      .scale = scale,
                      .left_out = "outside overlap",
                      .measure = [&](const Spots& spots) {
                          mesh::Deviation found = measure_points({.vertices = spots.positions});
                          return SpotValues{std::move(found.distances), std::move(found.on_boundary)};
                      }};
    const std::string picture = request.image ? heat_map_png(context, map) : "";
    if (request.out && extension_of(*request.out) == ".csv") {
        write_vertices_csv(*request.out, mesh, deviation);
    } else if (request.out) {
        write_vertices_ply(*request.out, mesh, deviation, ColourMap(shown, scale));
    }
    if (request.image) {
        write_whole(*request.image, picture);
    }
}

} // namespace

void run_compare(const CompareRequest& request) {
    const std::array inputs{request.a, request.b};
    if (request.out) {
        check_output("--out", *request.out, {".ply", ".csv"}, inputs);
    }
    if (request.image) {
        check_output("--image", *request.image, {".png"}, inputs);
    }

    // The files are read while the driver starts.
    auto reading_a = std::async(std::launch::async, mesh::read_mesh, request.a);
    auto reading_b = std::async(std::launch::async, mesh::read_mesh, request.b);
    const Context context;
    mesh::Mesh a = reading_a.get();
    const mesh::Mesh b = reading_b.get();

    Compared compared = compare_files(request, context, a, b);
    const mesh::Comparison& comparison = compared.comparison;
    const Report report{context.device().name, inputs, comparison, request.is_signed};
    if (const auto& alignment = comparison.alignment) {
        a = mesh::transformed(std::move(a), alignment->transform);
        if (!alignment->converged()) {
            std::cerr << "clbuf: the alignment has not converged (" << to_string(alignment->outcome)
                      << "), so the distances may be too large\n";
        }
    }
    if (request.out || request.image) {
        write_vertex_outputs(request, context, a, b, compared);
    }
    std::cout << (request.as_json ? report_json(report) : report_text(report));
}

} // namespace clbuf::cli
