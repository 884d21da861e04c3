#include "curvature.hpp"

#include "../compare/heat_map.hpp"
#include "../compare/progress_bar.hpp"
#include "../compare/vertex_files.hpp"
#include "../messages.hpp"
#include "../whole_file.hpp"

#include <clbuf/mesh/curvature.hpp>
#include <clbuf/mesh/read.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <future>
#include <iostream>

namespace clbuf::cli {
namespace {

/// The fields of mesh::VertexCurvature. The first four are the curvatures.
constexpr std::array curvature_names{"mean", "gaussian", "k1", "k2", "d1x", "d1y", "d1z", "d2x", "d2y", "d2z"};
constexpr std::size_t curvature_kinds = 4;

struct CurvatureColumns {
    double radius = 0;
    std::array<std::vector<float>, curvature_names.size()> values;
};

CurvatureColumns measure_curvature(const CurvatureRequest& request, const Context& context, const mesh::Mesh& mesh) {
    ProgressBar bar;
    try {
        const mesh::Curvature found = mesh::curvature({context, mesh}, {request.radius}, bar.monitor());
        CurvatureColumns columns{found.radius};
        for (const mesh::VertexCurvature& vertex : found.vertices.download()) {
            const auto fields = std::bit_cast<std::array<float, curvature_names.size()>>(vertex);
            for (std::size_t field = 0; field < fields.size(); ++field) {
                columns.values.at(field).push_back(fields.at(field));
            }
        }
        return columns;
    } catch (const ArgumentError& error) {
        reject<ArgumentError>("{}: {}", request.mesh, error.what());
    }
}

std::string percentiles_row(std::string_view name, std::vector<float> values) {
    std::erase_if(values, [](float value) { return std::isnan(value); });
    std::string row = fmt::format("{:10}", name);
    for (const double share : {0.0, 0.05, 0.5, 0.95, 1.0}) {
        const auto rank = values.begin() + std::llround(share * static_cast<double>(values.size() - 1));
        std::ranges::nth_element(values, rank);
        row += fmt::format("{:13.4g}", *rank + 0.0F); // Adding zero turns -0 into 0.
    }
    return row + '\n';
}

std::string curvature_report(const CurvatureRequest& request, const Context& context, const CurvatureColumns& columns) {
    const std::vector<float>& mean = columns.values.front();
    const auto without = std::ranges::count_if(mean, [](float value) { return std::isnan(value); });
    std::string text = fmt::format("{}: {} vertices", printable(request.mesh), mean.size());
    if (without > 0) {
        text += fmt::format(", {} without a value: missing, unused or with too few neighbours", without);
    }
    text +=
        fmt::format("\nDevice: {}\nRadius: {:.4g}{}\n\n{:10}{:>13}{:>13}{:>13}{:>13}{:>13}\n", context.device().name,
                    columns.radius, request.radius ? "" : " (automatic)", "", "min", "p5", "median", "p95", "max");
    for (std::size_t kind = 0; kind < curvature_kinds; ++kind) {
        text += percentiles_row(curvature_names.at(kind), columns.values.at(kind));
    }
    return text;
}

} // namespace

void run_curvature(const CurvatureRequest& request) {
    if (request.radius && !(*request.radius > 0 && std::isfinite(*request.radius))) {
        reject<UsageError>("--radius is {}, but must be a length above zero", *request.radius);
    }
    const std::array inputs{request.mesh};
    if (request.out) {
        check_vertex_file("--out", *request.out, inputs);
    }
    if (request.image) {
        check_output("--image", *request.image, {".png"}, inputs);
    }

    // The file is read while the driver starts.
    auto reading = std::async(std::launch::async, [&] { return mesh::read_mesh(request.mesh); });
    const Context context;
    const mesh::Mesh mesh = reading.get();
    const CurvatureColumns columns = measure_curvature(request, context, mesh);

    // Drawing is the step that may fail, so it comes before any file is replaced.
    const HeatMap map{.mesh = mesh,
                      .shown = {columns.values.front()},
                      .title = fmt::format("{}, over a radius of {:.4g}", request.mesh, columns.radius),
                      .unit = "mean curvature",
                      .scale = {.is_signed = true}};
    const std::string picture = request.image ? heat_map_png(context, map) : "";
    if (request.out) {
        std::vector<mesh::VertexValues> values;
        for (std::size_t field = 0; field < curvature_names.size(); ++field) {
            values.push_back({curvature_names.at(field), columns.values.at(field)});
        }
        write_painted(*request.out, mesh, values, map.shown, map.scale, "curvature");
    }
    if (request.image) {
        write_whole(*request.image, picture);
    }
    std::cout << curvature_report(request, context, columns);
}

} // namespace clbuf::cli
