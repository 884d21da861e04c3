#include "../messages.hpp"
#include "inspection.hpp"
#include "outputs.hpp"
#include "progress_bar.hpp"

#include <clbuf/mesh/read.hpp>

#include <spdlog/fmt/fmt.h>

#include <future>
#include <iostream>
#include <limits>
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

/// All but the alignment.
mesh::CompareOptions measuring_options(const CompareRequest& request) {
    return {.is_signed = request.wants_signs(),
            .tolerance = request.tolerance,
            .max_distance = request.max_distance.value_or(std::numeric_limits<double>::infinity()),
            .along_normals = request.along_normals};
}

Compared compare_files(const CompareRequest& request, const Context& context, const mesh::Mesh& a,
                       const mesh::Mesh& b) {
    mesh::CompareOptions options = measuring_options(request);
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

mesh::Deviation probe_b(const mesh::Probes& probes, const Context& context, const mesh::Mesh& b,
                        const mesh::CompareOptions& options, Compared& compared) {
    try {
        if (const auto target = std::exchange(compared.target, std::nullopt)) {
            return mesh::probe(probes, *target, options);
        }
    } catch (const OutOfMemory&) { // NOLINT(bugprone-empty-catch): as above.
    }
    return mesh::probe(context, probes, b, options);
}

} // namespace

void run_compare(const CompareRequest& request) {
    if (request.tolerance && request.max_distance && *request.tolerance > *request.max_distance) {
        reject<UsageError>("--max-distance is below --tolerance, so it would leave out what is within");
    }
    check_compare_outputs(request);

    // The files are read while the driver starts.
    auto reading_a = std::async(std::launch::async, mesh::read_mesh, request.a);
    auto reading_b = std::async(std::launch::async, mesh::read_mesh, request.b);
    const Context context;
    mesh::Mesh a = reading_a.get();
    const mesh::Mesh b = reading_b.get();

    Compared compared = compare_files(request, context, a, b);
    const mesh::Comparison& comparison = compared.comparison;
    if (request.is_signed && !comparison.inspected().is_signed) {
        reject("--signed: {}", why_no_signs);
    }
    if (const auto& alignment = comparison.alignment) {
        a = mesh::transformed(std::move(a), alignment->transform);
        if (!alignment->converged()) {
            std::cerr << "clbuf: the alignment has not converged (" << to_string(alignment->outcome)
                      << "), so the distances may be too large\n";
        }
    }
    write_compare_outputs(
        request, context, comparison.inspects_a() ? a : b, comparison,
        [&](const mesh::Probes& probes) { return probe_b(probes, context, b, measuring_options(request), compared); });
    const Report report{context.device().name, request, comparison};
    std::cout << (request.as_json ? report_json(report) : report_text(report)) << std::flush;
    if (const std::optional<std::string> missed = missed_requirement(report)) {
        reject("--require is not met: {}", *missed);
    }
}

} // namespace clbuf::cli
