#include "maximum_search.hpp"

#include "../device/survey.hpp"

#include <clbuf/algorithm.hpp>

#include <algorithm>
#include <utility>

namespace clbuf::mesh::detail {
namespace {

// These are in cl/mesh/analysis/hausdorff.cl, which explains the method.
struct Patch {
    struct Corner {
        std::array<float, 3> position;
        float distance;
        std::uint32_t nearest;
    };

    std::array<float, 3> normal;
    std::array<Corner, 3> corners;
    std::uint32_t cut;
};

struct Progress {
    std::uint32_t count;
    float bound;
};

struct Tolerance {
    float relative, absolute;
};

struct HausdorffKernels {
    explicit HausdorffKernels(const Context& context) : module(load_module(context, "mesh/analysis/hausdorff.cl")) {}

    Module module;
    TypedKernel<In<float>, In<std::uint32_t>, Fence, In<Placement>, Count, In<Patch>, In<float>, Count,
                In<SurfaceDistance>, In<std::uint32_t>, In<float>, In<std::uint32_t>, In<Peaks>, Tolerance, Out<Patch>,
                Out<float>, Out<float>, Out<Progress>>
        examine_patches{module, "examine_patches"};
};

struct PruneKernels {
    explicit PruneKernels(const Context& context) : module(load_module(context, "mesh/analysis/prune.cl")) {}

    Module module;
    TypedKernel<In<float>, Count, float, Out<std::uint8_t>> mark_above{module, "mark_above"};
};

/// The patches that are not done, each with its probe and its bound.
struct Patches {
    Patches(const Context& context, std::size_t room)
        : patches(context, room, uninitialized, {.name = "patches"}),
          probes(context, room, uninitialized, {.element_size = 3, .name = "patch probes"}),
          bounds(context, room, uninitialized, {.name = "patch bounds"}) {}

    std::size_t count() const { return patches.count(); }

    void shorten(std::size_t count) {
        patches.resize(count);
        probes.resize(count);
        bounds.resize(count);
    }

    BufferGPU<Patch> patches;
    BufferGPU<float> probes;
    BufferGPU<float> bounds;
};

class MaximumSearch {
public:
    MaximumSearch(MeasuredMesh& source, const DeviceMesh& target, double diagonal)
        // The promise is kept with a margin, for the rounding that is added to each bound.
        : source_(source), meter_(target, false), tolerance_{8e-4F, static_cast<float>(8e-6 * diagonal)} {}

    double run(std::size_t probe_budget, const Monitor& monitor) {
        const std::size_t total = source_.mesh.triangles().count();
        // A load of triangles leaves room for its patches to multiply.
        const std::size_t load_size = std::min(capacity_ / 4, std::max<std::size_t>(total / 32, 1 << 16));
        for (std::size_t next = 0; next < total;) {
            const std::size_t first = next;
            Patches open(context_, std::min(2 * load_size, total - next));
            std::size_t count = 0;
            for (; next < total && count <= load_size; next += std::min(load_size, total - next)) {
                count = examine(next, no_patches_, std::min(load_size, total - next), source_.distances,
                                source_.nearest, open);
            }
            open.shorten(count);
            const std::size_t allowance = probe_budget * (next - first) / (total - first);
            const auto share = [total](std::size_t done) {
                return static_cast<double>(done) / static_cast<double>(total);
            };
            probe_budget -= refine(std::move(open), allowance, monitor.part(share(first), share(next)));
        }
        return bound_;
    }

private:
    /// Examines `count` parents or, if there are none, triangles from `first` on. Returns how many `open` now holds.
    std::size_t examine(std::size_t first, const Patches& parents, std::size_t count,
                        const In<SurfaceDistance>& distances, const In<std::uint32_t>& nearest, Patches& open) {
        const DeviceMesh& target = meter_.mesh();
        // A few patches are cheap to follow further, which gives a lone peak to two more digits.
        const float strictness = count <= 256 ? 0.01F : 1;
        const Tolerance tolerance{strictness * tolerance_.relative, strictness * tolerance_.absolute};
        context_.cached<HausdorffKernels>().examine_patches(
            bvh::shared_range(context_, count), source_.mesh.positions(), source_.mesh.triangles(),
            Fence(source_.mesh.core_bounds()), source_.placement, first, parents.patches, parents.probes, count,
            distances, nearest, target.positions(), target.triangles(), source_.peaks, tolerance, open.patches,
            open.probes, open.bounds, progress_);
        const Progress progress = read_one(progress_);
        bound_ = std::max(bound_, progress.bound);
        return progress.count;
    }

    /// Cuts patches until all are done or given up, and returns how much of the allowance of probes that took.
    std::size_t refine(Patches open, std::size_t allowance, const Monitor& monitor) {
        constexpr std::size_t most_rounds = 256;
        std::size_t spent = 0;
        for (std::size_t round = 0; open.count() > 0; ++round) {
            monitor.report(static_cast<double>(spent) / static_cast<double>(allowance + 1));
            // The first round, at the centres, is free: it settles surfaces that are the same. A later one leaves most
            // of the allowance for those that follow the worst patches down.
            if (round > 0) {
                const std::size_t limit = surfaces_coincide() ? allowance / 8 : allowance;
                keep_highest(open, round < most_rounds && spent < limit ? std::min(capacity_, (limit - spent) / 4) : 0);
                spent += open.count();
            }
            BufferGPU<SurfaceDistance> distances(context_, open.count(), uninitialized, {.name = "probe distances"});
            BufferGPU<std::uint32_t> nearest(context_, open.count(), uninitialized, {.name = "probe triangles"});
            measure_and_judge(
                meter_, {.points = open.probes, .noise = source_.noise, .nearest = nearest, .peaks = source_.peaks},
                open.patches.view().as<float>(), source_.matching, distances);
            if (source_.follows_peak) {
                follow_peak(open.probes, distances);
            }
            Patches children(context_, round > 0 ? 2 * open.count() : open.count());
            progress_.fill(Progress{});
            children.shorten(examine(0, open, open.count(), distances, nearest, children));
            open = std::move(children);
        }
        progress_.fill(Progress{});
        return spent;
    }

    void follow_peak(const In<float>& probes, const In<SurfaceDistance>& distances) {
        const float peak = read_one(source_.peaks).all;
        if (std::exchange(followed_peak_, peak) < peak) {
            const std::vector<SurfaceDistance> found = distances.download();
            const auto at = std::ranges::find(found, peak, &SurfaceDistance::distance) - found.begin();
            probes.view(static_cast<std::size_t>(at), 1).download(source_.peak_position.emplace());
        }
    }

    /// Whether no gap has been found yet. More probes could then do little but tighten the bound, so fewer are spent.
    bool surfaces_coincide() const { return read_one(source_.peaks).all <= tolerance_.absolute; }

    /// Gives up on all but the `most` patches with the highest bounds. Theirs then stand in the result.
    void keep_highest(Patches& open, std::size_t most) {
        if (open.count() <= most) {
            return;
        }
        const float threshold = select_ranks(open.bounds, std::array{open.count() - most - 1}).front();
        bound_ = std::max(bound_, threshold);
        BufferGPU<std::uint8_t> is_kept(context_, open.count(), uninitialized);
        context_.cached<PruneKernels>().mark_above(bvh::shared_range(context_, open.count()), open.bounds, open.count(),
                                                   threshold, is_kept);
        Patches kept(context_, most);
        compact(open.probes, is_kept, kept.probes.view());
        kept.shorten(compact(open.patches, is_kept, kept.patches.view()));
        open = std::move(kept);
    }

    /// How many patches may be open at once. With its two children and its measurement, each takes about 300 bytes.
    std::size_t choose_capacity() const {
        const std::size_t triangles = source_.mesh.triangles().count() + meter_.mesh().triangles().count();
        return std::clamp<std::size_t>(spare_bytes(context_) / 600, 64, std::max<std::size_t>(triangles / 24, 1 << 19));
    }

    MeasuredMesh& source_;
    Meter meter_;
    Tolerance tolerance_;
    Context context_ = source_.mesh.context();
    std::size_t capacity_ = choose_capacity();
    Patches no_patches_{context_, 0};
    BufferGPU<Progress> progress_{context_, 1};
    float bound_ = 0;
    float followed_peak_ = source_.follows_peak ? read_one(source_.peaks).all : 0;
};

} // namespace

double search_maximum(MeasuredMesh& source, const DeviceMesh& target, double diagonal, std::size_t probe_budget,
                      const Monitor& monitor) {
    return MaximumSearch(source, target, diagonal).run(probe_budget, monitor) + source.noise;
}

} // namespace clbuf::mesh::detail
