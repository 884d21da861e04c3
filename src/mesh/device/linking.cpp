#include "linking.hpp"

namespace clbuf::mesh::detail {
namespace {

// These two are in cl/mesh/device/tables.cl.
struct LinkFindings {
    std::uint32_t welds, is_irregular, boundary_edges, duplicates;
};

struct EdgeTable {
    static constexpr std::size_t near_slots = 8;

    std::uint32_t slot_count, spacing;
};

using Indices = In<std::uint32_t>;
using Flags = In<std::uint8_t>;

struct LinkKernels {
    explicit LinkKernels(const Context& context) : module(load_module(context, "mesh/device/link.cl")) {}

    Module module;
    TypedKernel<In<float>, Flags, Count, Out<std::uint32_t>, Count, Out<LinkFindings>> file_vertices{module,
                                                                                                     "file_vertices"};
    TypedKernel<Indices, Count, Out<std::uint32_t>, EdgeTable, Out<std::uint32_t>> link_sides{module, "link_sides"};
    TypedKernel<Indices, Indices, Indices, Count, Out<std::uint8_t>, Out<std::uint8_t>, Out<LinkFindings>>
        find_boundary{module, "find_boundary"};
};

struct WeldKernels {
    explicit WeldKernels(const Context& context) : module(load_module(context, "mesh/device/weld.cl")) {}

    Module module;
    TypedKernel<In<float>, Flags, Count, Indices, Count, Out<std::uint32_t>> look_up_twins{module, "look_up_twins"};
    TypedKernel<In<float>, Flags, Count, float, Out<std::uint32_t>, Count, Out<std::uint32_t>> chain_boundary{
        module, "chain_boundary"};
    TypedKernel<In<float>, Flags, Count, float, Indices, Count, Indices, Out<std::uint32_t>, Out<LinkFindings>>
        find_near{module, "find_near"};
    TypedKernel<Indices, Count, Out<std::uint32_t>> renumber_corners{module, "renumber_corners"};
};

struct JunctionKernels {
    explicit JunctionKernels(const Context& context) : module(load_module(context, "mesh/device/junctions.cl")) {}

    Module module;
    TypedKernel<In<float>, Indices, Indices, Indices, Flags, Count, Indices, EdgeTable, Indices, Out<std::uint32_t>,
                Out<std::uint32_t>, Out<LinkFindings>>
        pair_sides{module, "pair_sides"};
    TypedKernel<Indices, Count, Out<std::uint32_t>> find_first_sides{module, "find_first_sides"};
};

class Linker {
public:
    explicit Linker(const DeviceMesh& mesh) : mesh_(mesh) {}

    Links run(double tolerance) && {
        if (triangle_count_ > 0) {
            weld_twins();
            link();
        }
        if (links_.neighbours.boundary_edges > 0 && tolerance > 0 && weld_seams(static_cast<float>(tolerance))) {
            links_.has_cracks = true;
            link();
        }
        return std::move(links_);
    }

private:
    Indices triangles() const {
        return links_.welded_triangles.empty() ? mesh_.triangles() : links_.welded_triangles.view();
    }

    /// Waits for what the kernels have found, and clears it for the next ones.
    LinkFindings take_findings() {
        const LinkFindings found = read_one(findings_);
        findings_.fill(LinkFindings{});
        return found;
    }

    void renumber(const Indices& earlier) {
        BufferGPU<std::uint32_t>& welded = links_.welded_triangles;
        if (welded.empty()) {
            welded.resize(triangle_count_, uninitialized);
            welded.copy_from(mesh_.triangles());
        }
        context_.cached<WeldKernels>().renumber_corners(bvh::shared_range(context_, welded.value_count()), earlier,
                                                        welded.value_count(), welded);
    }

    void weld_twins() {
        BufferGPU<std::uint32_t> slots = filled_with_none(context_, 3 * mesh_.used_vertices(), "vertex table");
        context_.cached<LinkKernels>().file_vertices(over_vertices_, mesh_.positions(), mesh_.is_used(), vertex_count_,
                                                     slots, slots.count(), findings_);
        if (take_findings().welds > 0) {
            BufferGPU<std::uint32_t> earlier(context_, vertex_count_, uninitialized, {.name = "twin vertices"});
            context_.cached<WeldKernels>().look_up_twins(over_vertices_, mesh_.positions(), mesh_.is_used(),
                                                         vertex_count_, slots, slots.count(), earlier);
            renumber(earlier);
        }
    }

    /// True if any vertex was welded.
    bool weld_seams(float tolerance) {
        const WeldKernels& kernels = context_.cached<WeldKernels>();
        const Flags on_boundary = links_.neighbours.on_boundary;
        BufferGPU<std::uint32_t> heads = filled_with_none(context_, 2 * links_.neighbours.boundary_edges, "seam table");
        BufferGPU<std::uint32_t> next(context_, vertex_count_, uninitialized, {.name = "seam chains"});
        BufferGPU<std::uint32_t> earlier(context_, vertex_count_, uninitialized, {.name = "near vertices"});
        kernels.chain_boundary(over_vertices_, mesh_.positions(), on_boundary, vertex_count_, tolerance, heads,
                               heads.count(), next);
        kernels.find_near(over_vertices_, mesh_.positions(), on_boundary, vertex_count_, tolerance, heads,
                          heads.count(), next, earlier, findings_);
        const bool has_welds = take_findings().welds > 0;
        if (has_welds) {
            renumber(earlier);
        }
        return has_welds;
    }

    LinkFindings find_boundary(BufferGPU<std::uint8_t>& is_irregular) {
        Neighbours& result = links_.neighbours;
        result.on_boundary.fill(0);
        context_.cached<LinkKernels>().find_boundary(over_triangles_, triangles(), result.across, result.originals,
                                                     triangle_count_, result.on_boundary, is_irregular, findings_);
        const LinkFindings found = take_findings();
        result.boundary_edges = found.boundary_edges;
        return found;
    }

    void link() {
        // Even loose triangles, with three edges each, leave a quarter of the table free.
        const std::size_t slot_count = 4 * triangle_count_;
        const EdgeTable table{static_cast<std::uint32_t>(slot_count), static_cast<std::uint32_t>(std::min<std::size_t>(
                                                                          256 * slot_count / vertex_count_, none))};
        BufferGPU<std::uint32_t> slots = filled_with_none(context_, slot_count + EdgeTable::near_slots, "edge table");
        Neighbours& result = links_.neighbours;
        result.across.fill(none);
        result.originals.resize(0);
        context_.cached<LinkKernels>().link_sides(over_triangles_, triangles(), triangle_count_, slots, table,
                                                  result.across);

        BufferGPU<std::uint8_t> is_irregular(context_, triangle_count_, uninitialized, {.name = "irregular triangles"});
        links_.is_irregular = find_boundary(is_irregular).is_irregular != 0;
        if (links_.is_irregular) {
            BufferGPU<std::uint32_t> pairs(context_, 3 * triangle_count_, uninitialized, {.name = "mesh neighbours"});
            result.originals.resize(triangle_count_, uninitialized);
            const JunctionKernels& kernels = context_.cached<JunctionKernels>();
            BufferGPU<std::uint32_t> first_sides = filled_with_none(context_, vertex_count_, "first sides");
            kernels.find_first_sides(over_triangles_, triangles(), 3 * triangle_count_, first_sides);
            kernels.pair_sides(over_triangles_, mesh_.positions(), mesh_.triangles(), triangles(), result.across,
                               is_irregular, triangle_count_, slots, table, first_sides, pairs, result.originals,
                               findings_);
            result.across = std::move(pairs);
            if (find_boundary(is_irregular).duplicates == 0) {
                result.originals.resize(0);
                result.originals.shrink_to_fit();
            }
        }
    }

    const DeviceMesh& mesh_;
    Context context_ = mesh_.context();
    std::size_t vertex_count_ = mesh_.positions().count();
    std::size_t triangle_count_ = mesh_.triangles().count();
    Range over_vertices_ = bvh::shared_range(context_, vertex_count_);
    Range over_triangles_ = bvh::shared_range(context_, triangle_count_);
    BufferGPU<LinkFindings> findings_{context_, 1};
    Links links_{BufferGPU<std::uint32_t>(context_, 0, {.element_size = 3, .name = "welded triangles"}),
                 {{context_, 3 * triangle_count_, uninitialized, {.name = "mesh neighbours"}},
                  BufferGPU<std::uint32_t>(context_, 0, {.name = "original triangles"}),
                  BufferGPU<std::uint8_t>(context_, vertex_count_, {.name = "mesh boundary"})}};
};

} // namespace

Links link_triangles(const DeviceMesh& mesh, double tolerance) {
    return Linker(mesh).run(tolerance);
}

} // namespace clbuf::mesh::detail
