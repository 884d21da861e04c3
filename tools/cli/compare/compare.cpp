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

Compared compare_files(const CompareRequest& request, const Context& context, const mesh::Mesh& a, const mesh::Mesh& b,
                       const std::optional<mesh::AlignOptions>& aligning) {
    mesh::CompareOptions options = request.measuring_options();
    options.align = aligning;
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

mesh::CompareOptions CompareRequest::measuring_options() const {
    return {.is_signed = wants_signs(),
            .tolerance = tolerance,
            .max_distance = max_distance.value_or(std::numeric_limits<double>::infinity()),
            .along_normals = along_normals};
}

void run_compare(const CompareRequest& request) {
    if (request.tolerance && request.max_distance && *request.tolerance > *request.max_distance) {
        reject<UsageError>("--max-distance is below --tolerance, so it would leave out what is within");
    }
    check_compare_outputs(request);
    const StartingPose start = starting_pose(request.alignment);

    // The files are read while the driver starts.
    auto reading_a = std::async(std::launch::async, mesh::read_mesh, request.a);
    auto reading_b = std::async(std::launch::async, mesh::read_mesh, request.b);
    const Context context;
    mesh::Mesh a = reading_a.get();
    const mesh::Mesh b = reading_b.get();
    if (start.given) {
        a = mesh::transformed(std::move(a), *start.given);
    }

    Compared compared = compare_files(request, context, a, b, start.options);
    mesh::Comparison& comparison = compared.comparison;
    if (request.is_signed && !comparison.inspected().is_signed) {
        reject("--signed: {}", why_no_signs);
    }
    mesh::Transform placement = start.given.value_or(mesh::Transform{});
    if (comparison.alignment) {
        a = mesh::transformed(std::move(a), comparison.alignment->transform);
        comparison.alignment->transform = placement = comparison.alignment->transform * placement;
    }
    write_compare_outputs(
        request, context, comparison.inspects_a() ? a : b, comparison,
        [&](const mesh::Probes& probes) { return probe_b(probes, context, b, request.measuring_options(), compared); });
    if (request.alignment.save_transform) {
        mesh::write_transform(*request.alignment.save_transform, placement);
    }
    const Report report{context.device().name, request, comparison};
    std::cout << (request.as_json ? report_json(report) : report_text(report)) << std::flush;
    if (const std::optional<std::string> remark = units_remark(a, b, comparison); remark && !request.alignment.scales) {
        tell("clbuf: " + *remark);
    }
    if (comparison.alignment && !comparison.alignment->converged()) {
        reject("{}", explain(comparison.alignment->outcome, request.alignment));
    }
    if (const std::optional<std::string> missed = missed_requirement(report)) {
        reject("--require is not met: {}", *missed);
    }
}

} // namespace clbuf::cli
