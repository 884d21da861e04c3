#include "mean_surface.hpp"

#include "../geometry/primitives.hpp"
#include "matches.hpp"

#include <limits>

namespace clbuf::mesh::detail {
namespace {

// These are shares of the template's diagonal.
/// The farthest that a scan may lie from a vertex.
constexpr float match_reach = 0.1F;
/// How far a scan is continued beyond its rim.
constexpr float rim_slack = 0.002F;
/// The surface has settled when 95% of its vertices move less than this.
constexpr double settled_step = 2e-5;

constexpr float no_height = std::numeric_limits<float>::infinity();

struct AverageKernels {
    explicit AverageKernels(const Context& context) : module(load_module(context, "mesh/study/average.cl")) {}

    using Indices = In<std::uint32_t>;

    Module module;
    TypedKernel<Indices, Indices, In<float>, Count, Out<float>> smooth_directions{module, "smooth_directions"};
    TypedKernel<In<float>, In<float>, In<float>, Count, In<Placement>, Out<float>> place_vertices{module,
                                                                                                  "place_vertices"};
    TypedKernel<In<Match>, In<float>, Count, In<Placement>, float, float, float, InPlace<float>> record_heights{
        module, "record_heights"};
    TypedKernel<In<float>, Count, Count, Count, float, Out<float>> find_typical{module, "find_typical"};
    TypedKernel<In<float>, In<float>, Count, Count, float, Count, Out<float>, Out<float>, Out<float>,
                Out<std::uint32_t>>
        move_to_mean{module, "move_to_mean"};
    TypedKernel<Indices, Indices, Indices, Count, In<float>, Count, Out<float>> follow_neighbours{module,
                                                                                                  "follow_neighbours"};
};

std::vector<Triangle> downloaded_triangles(const In<std::uint32_t>& corners) {
    std::vector<Triangle> triangles(corners.count());
    corners.download(triangles);
    return triangles;
}

} // namespace

MeanSurface::MeanSurface(const DeviceMesh& template_mesh, std::size_t scan_count)
    : template_(template_mesh), context_(template_.context()), count_(template_.positions().count()),
      range_(bvh::shared_range(context_, count_)), size_(static_cast<float>(template_.core_bounds().diagonal())),
      directions_(context_, count_, {.element_size = 3, .name = "vertices' directions"}),
      shifts_(context_, count_, {.name = "vertices' shifts"}),
      heights_(context_, count_ * scan_count, uninitialized, {.name = "scans' heights"}),
      typical_(context_, scan_count, {.name = "scans' median distances"}),
      spreads_(context_, count_, {.name = "vertices' spreads"}),
      counts_(context_, count_, {.name = "vertices' counts"}) {
    if (!(size_ > 0)) {
        throw ArgumentError("the template has no extent");
    }
    heights_.fill(no_height);
    directions_.copy_from(template_.vertex_normals());
    if (!template_.triangles().empty()) {
        const OneRings& rings = template_.one_rings();
        BufferGPU<float> smoothed(context_, count_, uninitialized, {.element_size = 3});
        // Finer meshes take more passes to smooth over the same distance.
        for (std::size_t pass = 0; pass < std::min<std::size_t>(count_ / 1000, 64); ++pass) {
            context_.cached<AverageKernels>().smooth_directions(range_, rings.starts, rings.vertices, directions_,
                                                                count_, smoothed);
            std::swap(directions_, smoothed);
        }
    }
}

void MeanSurface::record(std::size_t number, const DeviceMesh& scan, const Transform& pose) {
    const AverageKernels& kernels = context_.cached<AverageKernels>();
    const BufferGPU<Placement> placement(
        context_, std::array{placement_between(template_.origin(), pose.inverse(), scan.origin())});
    // A sheet may face either way in each scan.
    const bool is_solid = !template_.triangles().empty() && !template_.orientation().has_sheets;
    const std::optional<Facing> facing = is_solid ? std::optional(Facing{directions_, placement}) : std::nullopt;
    kernels.record_heights(range_, find_matches(scan, vertices(placement), facing), directions_, count_, placement,
                           static_cast<float>(pose.scale), rim_slack * size_, match_reach * size_,
                           heights_.view(number * count_, count_));
}

bool MeanSurface::advance(std::size_t least) {
    least_ = least;
    const AverageKernels& kernels = context_.cached<AverageKernels>();
    const std::size_t scans = typical_.count();
    // A few thousand vertices tell a median well enough.
    kernels.find_typical(bvh::shared_range(context_, scans), heights_, count_, 1 + count_ / 2048, scans,
                         match_reach * size_, typical_);
    BufferGPU<float> scratch(context_, count_, uninitialized, {.name = "vertices' steps"});
    kernels.move_to_mean(range_, heights_, typical_, count_, scans, match_reach * size_, least, shifts_, scratch,
                         spreads_, counts_);
    const Statistics steps = statistics(scratch.download());
    heights_.fill(no_height);
    for (int pass = 0; pass < 32 && !template_.triangles().empty(); ++pass) {
        const OneRings& rings = template_.one_rings();
        kernels.follow_neighbours(range_, rings.starts, rings.vertices, counts_, least, shifts_, count_, scratch);
        std::swap(shifts_, scratch);
    }
    return steps.p95 < settled_step * size_;
}

BufferGPU<float> MeanSurface::vertices(const In<Placement>& placement) const {
    BufferGPU<float> points(context_, count_, uninitialized, {.element_size = 3, .name = "mean positions"});
    context_.cached<AverageKernels>().place_vertices(range_, template_.positions(), directions_, shifts_, count_,
                                                     placement, points);
    return points;
}

DeviceMesh MeanSurface::shape() const {
    BufferGPU<std::uint32_t> triangles(context_, template_.triangles().count(), uninitialized, {.element_size = 3});
    if (!triangles.empty()) {
        triangles.copy_from(template_.welded_triangles());
    }
    return {vertices(null_buffer<Placement>(context_)), std::move(triangles), {.origin = template_.origin()}};
}

void MeanSurface::describe(Average& average) const {
    std::vector<std::array<float, 3>> positions(count_);
    vertices(null_buffer<Placement>(context_)).download(positions);
    for (const std::array<float, 3>& position : positions) {
        average.mesh.vertices.push_back(plus(template_.origin(), widened(position)));
    }
    average.counts = counts_.download();
    average.spread = spreads_.download();
    const std::vector<float> typical = typical_.download();
    for (std::size_t scan = 0; scan < typical.size(); ++scan) {
        average.scans[scan].median_distance = typical[scan];
    }
    if (template_.triangles().empty()) {
        return;
    }

    const std::vector<Triangle> given = downloaded_triangles(template_.triangles());
    const std::vector<Triangle> welded = downloaded_triangles(template_.welded_triangles());
    const std::vector<bool> is_backed = backed_triangles(welded, average);
    for (std::size_t triangle = 0; triangle < given.size(); ++triangle) {
        // Of vertices that are welded together, only the first has moved.
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t vertex = given[triangle][corner];
            const std::uint32_t first = welded[triangle][corner];
            average.mesh.vertices[vertex] = average.mesh.vertices[first];
            average.counts[vertex] = average.counts[first];
            average.spread[vertex] = average.spread[first];
        }
        if (is_backed[triangle]) {
            average.mesh.triangles.push_back(given[triangle]);
        }
    }
}

std::vector<bool> MeanSurface::backed_triangles(std::span<const Triangle> triangles, const Average& average) const {
    const std::vector<std::uint32_t> labels = template_.bodies().labels.download();
    const std::vector<Body> bodies = template_.bodies().list.download();
    const std::vector<float> shifts = shifts_.download();
    std::vector<std::size_t> backed(bodies.size());
    for (std::size_t triangle = 0; triangle < triangles.size(); ++triangle) {
        const std::uint32_t body = labels[triangle];
        const auto has_backing = [&](std::uint32_t vertex) {
            // A speck near the surface finds matches there, but had to move farther than any scan lies.
            const bool is_speck = 100 * std::size_t{bodies[body].triangles} < triangles.size() &&
                                  std::abs(shifts[vertex]) > 4 * average.spread[vertex] + rim_slack * size_;
            return average.counts[vertex] >= least_ && !is_speck;
        };
        if (body != Bodies::none && std::ranges::all_of(triangles[triangle], has_backing)) {
            ++backed[body];
        }
    }
    std::vector<bool> is_backed(triangles.size());
    for (std::size_t triangle = 0; triangle < triangles.size(); ++triangle) {
        const std::uint32_t body = labels[triangle];
        is_backed[triangle] = body == Bodies::none || 10 * backed[body] >= bodies[body].triangles;
    }
    return is_backed;
}

} // namespace clbuf::mesh::detail
