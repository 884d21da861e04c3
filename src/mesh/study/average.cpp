#include <clbuf/mesh/average.hpp>

#include "lanes.hpp"
#include "mean_surface.hpp"
#include "mesh_shelf.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

namespace clbuf::mesh {
namespace {

/// The scans are aligned to the template, and then twice more to the mean, so that their poses do not lean to the
/// template either. After that the poses are held, or the whole could drift for ever.
constexpr std::size_t aligning_rounds = 3;

class Averaging {
public:
    Averaging(const DeviceMesh& template_mesh, std::size_t count, const MeshLoader& load, const AverageOptions& options)
        : options_(options), lanes_(detail::lane_count(options.loading_threads)),
          shelf_(template_mesh.context(), MeshLoader(std::cref(load)), lanes_), surface_(template_mesh, count),
          target_(template_mesh), digests_(count) {
        result_.scans.resize(count);
    }

    Average run(const Monitor& monitor) && {
        while (!result_.has_settled && result_.rounds < options_.max_rounds) {
            // Nobody knows how many rounds there will be, so each takes half of what is left.
            const double left = std::ldexp(1.0, -static_cast<int>(result_.rounds));
            visit_scans(monitor.part(1 - left, 1 - left / 2));
            const auto used = static_cast<std::size_t>(std::ranges::count_if(result_.scans, &AveragedScan::is_used));
            const bool is_still = surface_.advance(std::clamp<std::size_t>(used, 1, 2));
            result_.has_settled = is_still && result_.rounds > 0;
            if (++result_.rounds < aligning_rounds && options_.align) {
                target_ = surface_.shape();
            }
        }
        surface_.describe(result_);
        for (AveragedScan& scan : result_.scans) {
            if (scan.is_used() && std::isinf(scan.median_distance)) {
                scan.error = "no part of it lies near the template";
            }
        }
        monitor.report(1);
        return std::move(result_);
    }

private:
    void visit_scans(const Monitor& monitor) {
        const std::size_t count = result_.scans.size();
        std::atomic<std::size_t> next = 0;
        detail::run_lanes(lanes_, monitor.stop, [&](std::size_t lane, const std::stop_token& stop) {
            const std::size_t scan = next++;
            if (scan >= count) {
                return false;
            }
            if (lane == 0) {
                monitor.report(static_cast<double>(scan) / static_cast<double>(count));
            }
            // One that did not align to the template gets a second try on the mean, which is more like it.
            AveragedScan& report = result_.scans[scan];
            if (report.is_used() || (report.error.empty() && result_.rounds == 1)) {
                const auto visit_with_room = [&] { shelf_.with_room([&](bool) { visit(scan, {.stop = stop}); }); };
                report.error = detail::failure_of(visit_with_room).value_or("");
            }
            return true;
        });
    }

    void visit(std::size_t number, const Monitor& monitor) {
        const auto [scan, digest] = shelf_.get(number);
        if (result_.rounds == 0) {
            digests_[number] = digest;
            result_.scans[number].size = scan.core_bounds().diagonal();
        }
        detail::check_unchanged({number, digests_[number]}, digest);

        std::optional<Alignment>& alignment = result_.scans[number].alignment;
        if (options_.align && !(alignment && alignment->converged())) {
            alignment = align(scan, target_, *options_.align, monitor);
        } else if (options_.align && alignment && result_.rounds < aligning_rounds) {
            AlignOptions from_here = *options_.align;
            from_here.start = alignment->transform;
            alignment->transform = polish(scan, target_, from_here, monitor);
        }
        if (result_.scans[number].is_used()) {
            surface_.record(number, scan, alignment ? alignment->transform : Transform{});
        }
    }

    const AverageOptions& options_;
    unsigned lanes_;
    detail::MeshShelf shelf_;
    detail::MeanSurface surface_;
    /// What the scans are aligned to.
    DeviceMesh target_;
    std::vector<std::uint64_t> digests_;
    Average result_;
};

} // namespace

Average average(const DeviceMesh& template_mesh, std::size_t count, const MeshLoader& load,
                const AverageOptions& options, const Monitor& monitor) {
    if (count == 0 || options.max_rounds == 0) {
        throw ArgumentError("an average needs at least one scan and one round");
    }
    return Averaging(template_mesh, count, load, options).run(monitor);
}

} // namespace clbuf::mesh
