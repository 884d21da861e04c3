#include "../whole_file.hpp"
#include "heat_map.hpp"
#include "progress_bar.hpp"
#include "report.hpp"
#include "requests.hpp"
#include "vertex_files.hpp"

#include <clbuf/mesh/read.hpp>

#include <spdlog/fmt/fmt.h>

#include <future>
#include <iostream>

namespace clbuf::cli {
namespace {

mesh::Comparison compare_files(const CompareRequest& request, const Context& context, const mesh::Mesh& a,
                               const mesh::Mesh& b) {
    mesh::CompareOptions options{.is_signed = request.is_signed};
    if (request.aligns) {
        options.align = {.with_scale = request.scales};
    }
    ProgressBar bar;
    try {
        return mesh::compare(context, a, b, options, bar.monitor());
    } catch (const ArgumentError& error) {
        throw ArgumentError(fmt::format("{} and {}: {}", request.a, request.b, error.what()));
    }
}

void write_vertex_outputs(const CompareRequest& request, const Context& context, const mesh::Mesh& mesh,
                          const mesh::Mesh& other, const mesh::Deviation& deviation) {
    const mesh::Bounds core = mesh::bounds(mesh);
    const auto measure = [&](const mesh::Mesh& points) {
        return mesh::compare(context, points, other, {.is_signed = request.is_signed}).a_to_b.value();
    };
    // Drawing is the step that may fail, so it comes before any file is replaced.
    const std::string picture = request.image ? heat_map_png({mesh, core, deviation, request.is_signed, measure}) : "";
    if (request.out && extension_of(*request.out) == ".csv") {
        write_vertices_csv(*request.out, mesh, deviation);
    } else if (request.out) {
        write_vertices_ply(*request.out, mesh, deviation, ColourMap(deviation, request.is_signed, core.diagonal()));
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

    const mesh::Comparison comparison = compare_files(request, context, a, b);
    const Report report{context.device().name, inputs, comparison, request.is_signed};
    if (const auto& alignment = comparison.alignment) {
        a = mesh::transformed(std::move(a), alignment->transform);
        if (!alignment->converged()) {
            std::cerr << "clbuf: the alignment has not converged (" << to_string(alignment->outcome)
                      << "), so the distances may be too large\n";
        }
    }
    if (request.out || request.image) {
        const auto& deviation = comparison.a_to_b ? comparison.a_to_b : comparison.b_to_a;
        write_vertex_outputs(request, context, comparison.a_to_b ? a : b, comparison.a_to_b ? b : a, deviation.value());
    }
    std::cout << (request.as_json ? report_json(report) : report_text(report));
}

} // namespace clbuf::cli
