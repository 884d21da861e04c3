#include "pieces.hpp"

#include "../device/survey.hpp"
#include "../geometry/primitives.hpp"
#include "pieced_solid.hpp"

#include <clbuf/mesh/threads.hpp>

#include <spdlog/fmt/fmt.h>

#include <limits>

namespace clbuf::mesh::detail {
namespace {

template <class T>
void append_all(std::vector<T>& values, const std::vector<T>& more) {
    values.insert(values.end(), more.begin(), more.end());
}

class PieceWalk {
public:
    PieceWalk(const Context& context, Region source, const Mesh& target, bool is_signed, const Monitor& monitor)
        : context_(context), monitor_(monitor), target_(whole_region(target)), source_(std::move(source)) {
        const Survey target_survey = survey(DeviceMesh(context, thinned(target_)));
        options_.weld_tolerance = default_weld_tolerance(target_survey);
        diagonal_ = smaller_diagonal(target_survey.core_bounds.diagonal(),
                                     DeviceMesh(context, thinned(source_)).core_bounds().diagonal());
        if (is_signed) {
            solid_.emplace(context, target_, options_, limit_, monitor.part(0, 0));
        }
    }

    Measurements run(std::size_t vertex_count) && {
        result_.vertices = {std::vector(vertex_count, std::numeric_limits<float>::quiet_NaN()),
                            std::vector<std::uint8_t>(vertex_count)};
        visit(source_, 0, 1);
        if (solid_) {
            const std::vector<bool> holds_vertex = solid_->contains(source_.mesh.vertices, monitor_.part(1, 1));
            const std::vector<bool> holds_sample = solid_->contains(result_.sample_points, monitor_.part(1, 1));
            const auto make_negative = [](float& distance) { distance = distance > 0 ? -distance : distance; };
            for (std::size_t i = 0; i < holds_vertex.size(); ++i) {
                if (holds_vertex[i]) {
                    make_negative(result_.vertices.distances[source_.vertex_numbers[i]]);
                }
            }
            for (std::size_t i = 0; i < holds_sample.size(); ++i) {
                if (holds_sample[i]) {
                    make_negative(result_.samples.distances[i]);
                }
            }
        }
        return std::move(result_);
    }

private:
    /// Measures a region, or else its halves. That takes the progress from `from` to `to`.
    void visit(Region region, double from, double to) {
        monitor_.report(from);
        const Bounds box = bounds(region.mesh);
        if (region.size() <= limit_ / 2) {
            if (measure(region, box)) {
                return;
            }
            bisect_long_triangles(region, box.diagonal() / 2);
        }
        if (region.size() == 1 || (region.size() <= limit_ / 2 && box.diagonal() < 1e-6 * diagonal_)) {
            throw OutOfMemory(fmt::format("too many triangles are about equally near to the point ({}, {}, {}) to fit "
                                          "in the memory budget of {} bytes",
                                          box.min[0], box.min[1], box.min[2], context_.memory_budget()));
        }
        const auto parts = halves(region.mesh, all_items(region.size()));
        const double middle =
            std::lerp(from, to, static_cast<double>(parts[0].size()) / static_cast<double>(region.size()));
        visit(subregion(region, parts[0]), from, middle);
        visit(subregion(region, parts[1]), middle, to);
    }

    /// False if the region and the target's triangles near it do not fit.
    bool measure(const Region& region, const Bounds& box) {
        std::vector<double> gaps(target_.size());
        parallel_for(gaps.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
            for (std::size_t t = begin; t < end; ++t) {
                gaps[t] = gap_between(box, item_bounds(target_.mesh, static_cast<std::uint32_t>(t)));
            }
        });
        // A guess comes first. If some point turns out to be farther than that, its distance is a margin that is sure.
        const double slack = 1e-5 * diagonal_;
        double margin = std::ranges::min(gaps) + box.diagonal() / 20 + slack;
        for (bool is_sure = false;; is_sure = true) {
            std::vector<std::uint32_t> near = all_items(gaps.size());
            std::erase_if(near, [&](std::uint32_t t) { return gaps[t] > margin; });
            if (region.size() + near.size() > limit_) {
                return false;
            }
            try {
                const Measurements measured = measure_against(region, near);
                const double needed = measured.bound * (1 + 1e-6) + slack;
                if (is_sure || needed <= margin) {
                    add(region, measured);
                    return true;
                }
                margin = needed;
            } catch (const OutOfMemory&) {
                return false;
            }
        }
    }

    Measurements measure_against(const Region& region, std::span<const std::uint32_t> near) const {
        const DeviceMesh source(context_, region.mesh);
        const DeviceMesh target(context_, subregion(target_, near).mesh, options_);
        const double share = std::max(static_cast<double>(region.size()) / static_cast<double>(source_.size()),
                                      source_area_ > 0 ? area(region.mesh) / source_area_ : 0);
        const Effort effort{diagonal_, std::min(share, 1.0), solid_.has_value()};
        const Monitor stop_only{.stop = monitor_.stop};
        if (!solid_ || !solid_->has_sheets()) {
            return measure_direction(source, {}, Meter(target, false), effort, stop_only);
        }
        const Orientation sheets = solid_->sheets_among(near);
        return measure_direction(source, {}, Meter(target, sheets), effort, stop_only);
    }

    void add(const Region& region, const Measurements& measured) {
        for (std::size_t i = 0; i < region.vertex_numbers.size(); ++i) {
            if (const std::uint32_t vertex = region.vertex_numbers[i]; vertex != Region::added) {
                result_.vertices.distances[vertex] = measured.vertices.distances[i];
                result_.vertices.on_boundary[vertex] = measured.vertices.on_boundary[i];
            }
        }
        append_all(result_.samples.distances, measured.samples.distances);
        append_all(result_.samples.on_boundary, measured.samples.on_boundary);
        append_all(result_.sample_points, measured.sample_points);
        append_all(result_.sample_weights, measured.sample_weights);
        result_.area += measured.area;
        result_.peaks = {std::max(result_.peaks.all, measured.peaks.all),
                         std::max(result_.peaks.overlap, measured.peaks.overlap)};
        result_.bound = std::max(result_.bound, measured.bound);
    }

    Context context_;
    const Monitor& monitor_;
    Region target_;
    /// It has been moved into the target's coordinates.
    Region source_;
    double source_area_ = area(source_.mesh);
    std::size_t limit_ = triangles_that_fit(context_);
    /// Parts of the target are welded as the whole would be.
    DeviceMeshOptions options_;
    double diagonal_ = 0;
    std::optional<PiecedSolid> solid_;
    Measurements result_;
};

} // namespace

std::size_t triangles_that_fit(const Context& context) {
    // A tree is the largest single buffer, and the rest of the memory is for measuring and for the pool's slack.
    return std::min({spare_bytes(context) / 300, context.device().max_allocation / 100, Bvh::max_triangles});
}

Measurements measure_in_pieces(const Context& context, const Mesh& source, const Transform& placement,
                               const Mesh& target, bool is_signed, const Monitor& monitor) {
    Region placed = whole_region(source);
    placed.mesh = transformed(std::move(placed.mesh), placement);
    return PieceWalk(context, std::move(placed), target, is_signed, monitor).run(source.vertices.size());
}

} // namespace clbuf::mesh::detail
