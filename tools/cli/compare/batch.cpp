#include "../messages.hpp"
#include "../whole_file.hpp"
#include "progress_bar.hpp"
#include "requests.hpp"

#include <clbuf/mesh/batch.hpp>
#include <clbuf/mesh/read.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>

namespace clbuf::cli {
namespace {

/// One context on each device that CLBUF_DEVICE leaves to choose from.
std::vector<Context> batch_contexts() {
    std::vector<Context> contexts;
    for (const Device& device : select_devices()) {
        contexts.emplace_back(ContextOptions{.device = device});
    }
    return contexts;
}

/// A spreadsheet would compute a name such as =1+1.obj, even in quotes. With ./ it is text, and still the same file.
std::string name_field(const std::string& name) {
    const bool is_plain = name.find_first_of("=+-@ \t\r\n") != 0;
    std::string field = is_plain ? "\"" : "\"./";
    for (const char character : name) {
        field.append(character == '"' ? 2 : 1, character);
    }
    return field + '"';
}

std::optional<double> cell_value(const BatchRequest& request, const mesh::BatchResult& result, std::size_t from,
                                 std::size_t to) {
    const auto directed = [&](std::size_t source, std::size_t target) -> std::optional<double> {
        const mesh::BatchEntry entry = result.at(source, target).value_or(mesh::BatchEntry{});
        // A point cloud has only its vertices.
        const bool by_area = request.by == "area" && entry.surface.count > 0;
        const mesh::Summary summary = request.overlap_only ? (by_area ? entry.surface_overlap : entry.overlap)
                                                           : (by_area ? entry.surface : entry.all);
        if (summary.count == 0) {
            return std::nullopt;
        }
        return request.measure == "mean" ? summary.mean : request.measure == "rms" ? summary.rms : summary.max;
    };
    if (request.measure != "hausdorff") {
        return directed(from, to);
    }
    // Only a point cloud excuses a missing direction.
    const bool has_failed = !result.errors[from].empty() || !result.errors[to].empty();
    return has_failed ? std::nullopt : std::max(directed(from, to), directed(to, from));
}

bool has_any_entry(const BatchRequest& request, const mesh::BatchResult& result) {
    for (std::size_t from = 0; from < request.files.size(); ++from) {
        for (std::size_t to = result.reference.value_or(0); to < result.errors.size(); ++to) {
            if (result.at(from, to) || result.at(to, from)) {
                return true;
            }
        }
    }
    return false;
}

/// `files` are the request's, then the reference if there is one.
std::string matrix_csv(const BatchRequest& request, std::span<const std::string> files,
                       const mesh::BatchResult& result) {
    const std::size_t first_column = result.reference.value_or(0);
    std::string text = request.measure + (request.overlap_only ? " of overlap" : "");
    for (const std::string& file : files.subspan(first_column)) {
        text.append(",").append(name_field(file));
    }
    for (std::size_t from = 0; from < request.files.size(); ++from) {
        text.append("\n").append(name_field(files[from]));
        for (std::size_t to = first_column; to < files.size(); ++to) {
            const std::optional<double> value = cell_value(request, result, from, to);
            text += value ? fmt::format(",{:.6g}", *value) : ",";
        }
    }
    return text + '\n';
}

} // namespace

void run_batch(const BatchRequest& request) {
    std::vector<std::string> files = request.files;
    mesh::BatchOptions options;
    if (request.against) {
        options = {.reference = files.size(), .from_reference = request.measure == "hausdorff"};
        files.push_back(*request.against);
    }
    options.by_area = request.by == "area";
    options.by_vertices = !options.by_area;
    options.finds_maxima = options.by_area && (request.measure == "max" || request.measure == "hausdorff");
    check_output("--out", request.out, {".csv"}, files);

    const mesh::BatchResult result = [&] {
        ProgressBar bar;
        const auto load = [&](std::size_t index) { return mesh::read_mesh(files[index]); };
        return mesh::compare_batch(batch_contexts(), files.size(), load, options, bar.monitor());
    }();

    std::size_t failures = 0;
    for (std::size_t index = 0; index < files.size(); ++index) {
        if (const std::string& error = result.errors[index]; !error.empty()) {
            ++failures;
            const std::string subject = error.starts_with(files[index]) ? "" : files[index] + ": ";
            tell(fmt::format("clbuf: {}", printable(subject + error)));
        }
    }
    if (!has_any_entry(request, result)) {
        throw Error(fmt::format("no pair of files could be measured, so {} was not written", request.out));
    }
    write_whole(request.out, matrix_csv(request, files, result));
    if (failures > 0) {
        throw Error(
            fmt::format("{} of {} files failed, and {} has empty cells for them", failures, files.size(), request.out));
    }
}

} // namespace clbuf::cli
