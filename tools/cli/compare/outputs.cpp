#include "outputs.hpp"

#include "../messages.hpp"
#include "../whole_file.hpp"
#include "camera.hpp"
#include "vertex_files.hpp"

#include <algorithm>
#include <cmath>

namespace clbuf::cli {
namespace {

/// Names both files, without the folders that they share.
std::string pair_title(std::string_view from, std::string_view to) {
    const auto shared = static_cast<std::size_t>(std::ranges::mismatch(from, to).in1 - from.begin());
    const std::size_t start = from.substr(0, shared).find_last_of("/\\") + 1;
    return fmt::format("{} to {}", from.substr(start), to.substr(start));
}

/// The distances with NaN for what was left out, which every reader takes for no value.
std::vector<float> writable_distances(const mesh::Deviation& deviation) {
    std::vector<float> distances = deviation.distances;
    std::ranges::replace(distances, std::numeric_limits<float>::infinity(), std::numeric_limits<float>::quiet_NaN());
    return distances;
}

bool is_ply(const std::string& path) {
    return extension_of(path) == ".ply";
}

} // namespace

void write_deviation(const std::string& path, const mesh::Mesh& mesh, const mesh::Deviation& deviation,
                     const ColourScale& scale, std::string_view command, const std::string& name) {
    const std::vector<float> distances = writable_distances(deviation);
    const Shown shown{distances, deviation.on_boundary};
    if (is_ply(path)) {
        write_painted(path, mesh, {{name, distances}}, shown, scale, command);
        return;
    }
    std::vector<float> overlap = deviation.distances;
    for (std::size_t vertex = 0; vertex < overlap.size(); ++vertex) {
        if (!std::isnan(overlap[vertex])) {
            overlap[vertex] = shown.counts(vertex) ? 1 : 0;
        }
    }
    write_vertex_file(path, mesh, {{name, distances}, {"overlap", overlap}});
}

void check_compare_outputs(const CompareRequest& request) {
    std::vector<std::string> inputs = request.alignment.inputs();
    inputs.insert(inputs.end(), {request.a, request.b});
    std::vector<std::string> outputs = request.out;
    for (const std::string& path : outputs) {
        check_vertex_file("--out", path, inputs);
    }
    if (request.image) {
        check_output("--image", *request.image, {".png"}, inputs);
        outputs.push_back(*request.image);
    }
    if (const std::optional<std::string>& matrix = request.alignment.save_transform) {
        if (!request.alignment.aligns && !request.alignment.transform) {
            reject<UsageError>("--save-transform needs --align or --transform");
        }
        check_output("--save-transform", *matrix, {}, inputs);
        outputs.push_back(*matrix);
    }
    for (auto path = outputs.begin(); path != outputs.end(); ++path) {
        if (std::any_of(outputs.begin(), path, [&](const std::string& other) { return is_same_file(*path, other); })) {
            reject<UsageError>("{} would be written twice", *path);
        }
    }
    if (request.range && !request.image && std::ranges::none_of(request.out, is_ply)) {
        reject<UsageError>("--range sets colours, so it needs --image or --out FILE.ply");
    }
}

void write_compare_outputs(const CompareRequest& request, const Context& context, const mesh::Mesh& mesh,
                           const mesh::Comparison& comparison, const Prober& probe) {
    if (request.out.empty() && !request.image) {
        return;
    }
    const mesh::Deviation& deviation = comparison.inspected();
    const ColourScale scale{deviation.is_signed, request.range, core_bounds(context, mesh).diagonal()};
    // Drawing is the step that may fail, so it comes before any file is replaced.
    const std::string title =
        comparison.inspects_a() ? pair_title(request.a, request.b) : pair_title(request.b, request.a);
    const std::string picture =
        request.image ? comparison_png(context, mesh, comparison, request.measuring_options(), title, scale, probe)
                      : "";
    for (const std::string& path : request.out) {
        write_deviation(path, mesh, deviation, scale, "compare", "distance");
    }
    if (request.image) {
        write_whole(*request.image, picture);
    }
}

} // namespace clbuf::cli
