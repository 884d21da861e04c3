#include "pieces.hpp"

#include "../device/survey.hpp"
#include "../geometry/primitives.hpp"
#include "pieced_matching.hpp"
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
    /// With `probes`, the source is their points.
    PieceWalk(const Context& context, Region source, const Mesh& target, const CompareOptions& options,
              const Monitor& monitor, const Probes* probes = nullptr)
        : context_(context), monitor_(monitor), target_(whole_region(target)), source_(std::move(source)),
          probes_(probes), method_(options) {
        if (options.along_normals) {
            throw OutOfMemory(fmt::format("distances along normals cannot be measured in pieces, and the meshes do not "
                                          "fit the memory budget of {} bytes together",
                                          context.memory_budget()));
        }
        const Survey target_survey = survey(DeviceMesh(context, thinned(target_)));
        options_.weld_tolerance = default_weld_tolerance(target_survey);
        method_.diagonal = smaller_diagonal(target_survey.core_bounds.diagonal(),
                                            DeviceMesh(context, thinned(source_)).core_bounds().diagonal());
        method_.matching = probes != nullptr
                               ? probes->matching
                               : find_matching_in_pieces(context, source_, target_, limit_, monitor.part(0, 0));
        if (options.is_signed && !target.triangles.empty()) {
            solid_.emplace(context, target_, options_, limit_, monitor.part(0, 0));
            method_.keeps_points = true;
        }
        result_.is_signed = solid_.has_value();
        result_.matching = method_.matching;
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
            if (result_.peak && solid_->contains({&result_.peak->position, 1}, monitor_.part(1, 1)).front()) {
                make_negative(result_.peak->distance);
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
        if (region.size() == 1 || (region.size() <= limit_ / 2 && box.diagonal() < 1e-6 * method_.diagonal)) {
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
        // A cloud's rim and normals come from the points around the nearest one.
        const double surroundings = target_.mesh.triangles.empty() ? box.diagonal() / 20 : 0;
        // A guess comes first. If some point turns out to be farther than that, its distance is a margin that is sure.
        const double slack = 1e-5 * method_.diagonal;
        double margin = std::ranges::min(gaps) + box.diagonal() / 20 + slack + surroundings;
        for (bool is_sure = false;; is_sure = true) {
            std::vector<std::uint32_t> near = all_items(gaps.size());
            std::erase_if(near, [&](std::uint32_t t) { return gaps[t] > margin; });
            if (region.size() + near.size() > limit_) {
                return false;
            }
            try {
                const Measurements measured = measure_against(region, near);
                const double needed = measured.bound * (1 + 1e-6) + slack + surroundings;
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
        Method method = method_;
        method.share = std::min(share, 1.0);
        std::optional<BufferGPU<float>> normals;
        if (probes_ != nullptr) {
            std::vector<std::array<float, 3>> own;
            for (const std::uint32_t point : region.vertex_numbers) {
                own.push_back(narrowed(probes_->normals[point]));
            }
            normals.emplace(context_, own, BufferOptions{.element_size = 3, .name = "probes' normals"});
        }
        const std::optional<Orientation> sheets =
            solid_ && solid_->has_sheets() ? std::optional(solid_->sheets_among(near)) : std::nullopt;
        return measure_direction(source, {}, sheets ? Meter(target, *sheets) : Meter(target, false), method,
                                 {.stop = monitor_.stop}, normals);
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
        if (measured.peaks.all > result_.peaks.all) {
            result_.peak = measured.peak;
        }
        result_.peaks = {std::max(result_.peaks.all, measured.peaks.all),
                         std::max(result_.peaks.overlap, measured.peaks.overlap)};
        result_.bound = std::max(result_.bound, measured.bound);
    }

    Context context_;
    const Monitor& monitor_;
    Region target_;
    /// It has been moved into the target's coordinates.
    Region source_;
    const Probes* probes_;
    Method method_;
    double source_area_ = area(source_.mesh);
    std::size_t limit_ = triangles_that_fit(context_);
    /// Parts of the target are welded as the whole would be.
    DeviceMeshOptions options_;
    std::optional<PiecedSolid> solid_;
    Measurements result_;
};

} // namespace

std::size_t triangles_that_fit(const Context& context) {
    // A tree is the largest single buffer, and the rest of the memory is for measuring and for the pool's slack.
    return std::min({spare_bytes(context) / 300, context.device().max_allocation / 100, Bvh::max_triangles});
}

Measurements measure_in_pieces(const Context& context, const Mesh& source, const Transform& placement,
                               const Mesh& target, const CompareOptions& options, const Monitor& monitor) {
    Region placed = whole_region(source);
    placed.mesh = transformed(std::move(placed.mesh), placement);
    return PieceWalk(context, std::move(placed), target, options, monitor).run(source.vertices.size());
}

Measurements probe_in_pieces(const Context& context, const Probes& probes, const Mesh& target,
                             const CompareOptions& options, const Monitor& monitor) {
    Region points = whole_region({.vertices = {probes.points.begin(), probes.points.end()}});
    return PieceWalk(context, std::move(points), target, options, monitor, &probes).run(probes.points.size());
}

} // namespace clbuf::mesh::detail
