#include <clbuf/mesh/device_mesh.hpp>

#include "../bvh/checks.hpp"
#include "../geometry/primitives.hpp"
#include "cloud_sites.hpp"
#include "linking.hpp"
#include "orientation.hpp"
#include "quantities.hpp"
#include "survey.hpp"
#include "upload.hpp"

#include <clbuf/algorithm.hpp>

#include <spdlog/fmt/fmt.h>

#include <mutex>

namespace clbuf::mesh {
namespace {

struct AreaKernels {
    explicit AreaKernels(const Context& context) : module(detail::load_module(context, "mesh/device/areas.cl")) {}

    Module module;
    TypedKernel<detail::In<float>, detail::In<std::uint32_t>, detail::In<std::uint32_t>, detail::Count,
                detail::Out<float>>
        measure_areas{module, "measure_areas"};
};

} // namespace

struct DeviceMesh::State {
    State(detail::Uploaded given, const Point& given_origin, std::optional<double> tolerance)
        : mesh(std::move(given)), origin(given_origin), weld_tolerance(tolerance),
          is_used(detail::mark_used(mesh.triangles, mesh.positions.count())) {
        if (tolerance && !(*tolerance >= 0 && std::isfinite(*tolerance))) {
            throw ArgumentError(fmt::format("the weld tolerance {} must be finite and not negative", *tolerance));
        }
    }

    /// The quantity in `slot`, which `compute` gives if it is still empty.
    template <class T, class Compute>
    const T& kept(std::optional<T>& slot, Compute compute) {
        const std::scoped_lock lock(computing);
        if (!slot) {
            slot.emplace(compute());
        }
        return *slot;
    }

    const detail::Survey& survey_of(const DeviceMesh& owner) {
        return kept(geometry.survey, [&] { return detail::survey(owner); });
    }

    const detail::Links& links_of(const DeviceMesh& owner) {
        return kept(links, [&] {
            const detail::Survey& survey = survey_of(owner);
            return detail::link_triangles(owner, weld_tolerance.value_or(detail::default_weld_tolerance(survey)));
        });
    }

    detail::Uploaded mesh;
    Point origin;
    std::optional<double> weld_tolerance;
    BufferGPU<std::uint8_t> is_used;

    /// Quantities ask for each other while they are being computed.
    std::recursive_mutex computing;
    std::optional<detail::Links> links;
    std::optional<BufferGPU<std::uint32_t>> edges;
    std::optional<OneRings> one_rings;
    std::optional<Bodies> bodies;

    /// All that depends on the positions.
    struct Geometry {
        std::optional<detail::Survey> survey;
        std::optional<BufferGPU<float>> areas;
        std::optional<Orientation> orientation;
        std::optional<BufferGPU<float>> normals;
        std::optional<Bvh> tree;
        /// Once computed, it holds nothing if `tree` serves.
        std::optional<std::optional<Bvh>> sites;
    } geometry;
};

DeviceMesh::DeviceMesh(const Context& context, const Mesh& mesh, const DeviceMeshOptions& options) {
    const Point origin = options.origin ? *options.origin : detail::round_origin(detail::rough_bounds(mesh));
    state_ = std::make_shared<State>(detail::upload(context, mesh, origin), origin, options.weld_tolerance);
}

DeviceMesh::DeviceMesh(BufferGPU<float> positions, BufferGPU<std::uint32_t> triangles,
                       const DeviceMeshOptions& options) {
    bvh::check_triples(positions.context(), positions, "positions");
    bvh::check_triples(positions.context(), triangles, "triangles");
    detail::check_counts(positions.count(), triangles.count());
    state_ = std::make_shared<State>(detail::Uploaded{std::move(positions), std::move(triangles)},
                                     options.origin.value_or(Point{}), options.weld_tolerance);
}

Context DeviceMesh::context() const {
    return state_->mesh.positions.context();
}

const Point& DeviceMesh::origin() const noexcept {
    return state_->origin;
}

BufferView<const float> DeviceMesh::positions() const {
    return state_->mesh.positions.view();
}

BufferView<const std::uint32_t> DeviceMesh::triangles() const {
    return state_->mesh.triangles.view();
}

BufferView<const std::uint8_t> DeviceMesh::is_used() const {
    return state_->is_used.view();
}

std::size_t DeviceMesh::missing_vertices() const noexcept {
    return state_->mesh.missing_vertices;
}

void DeviceMesh::update_positions(const std::function<void(const BufferView<float>&)>& change) {
    // `change` may read the old quantities, and may have written some positions by the time that it throws.
    try {
        change(state_->mesh.positions);
    } catch (...) {
        state_->geometry = {};
        throw;
    }
    state_->geometry = {};
}

void DeviceMesh::drop_tree() {
    state_->geometry.tree.reset();
    state_->geometry.sites.reset();
}

BufferView<const std::uint32_t> DeviceMesh::welded_triangles() const {
    const BufferGPU<std::uint32_t>& welded = state_->links_of(*this).welded_triangles;
    return welded.empty() ? triangles() : welded.view();
}

const Neighbours& DeviceMesh::neighbours() const {
    return state_->links_of(*this).neighbours;
}

BufferView<const std::uint32_t> DeviceMesh::edges() const {
    return state_->kept(state_->edges, [&] { return detail::find_edges(*this); });
}

const OneRings& DeviceMesh::one_rings() const {
    return state_->kept(state_->one_rings, [&] { return detail::find_one_rings(*this); });
}

const Bodies& DeviceMesh::bodies() const {
    return state_->kept(state_->bodies, [&] { return detail::find_bodies(*this, state_->links_of(*this)); });
}

std::size_t DeviceMesh::used_vertices() const {
    return state_->survey_of(*this).used_vertices;
}

const Bounds& DeviceMesh::bounds() const {
    return state_->survey_of(*this).bounds;
}

const Bounds& DeviceMesh::core_bounds() const {
    return state_->survey_of(*this).core_bounds;
}

BufferView<const float> DeviceMesh::areas() const {
    return state_->kept(state_->geometry.areas, [&] {
        state_->survey_of(*this); // It refuses positions that are not finite.
        const std::size_t count = triangles().count();
        BufferGPU<float> areas(context(), count, uninitialized, {.name = "triangle areas"});
        context().cached<AreaKernels>().measure_areas(bvh::shared_range(context(), count), positions(), triangles(),
                                                      neighbours().originals, count, areas);
        return areas;
    });
}

double DeviceMesh::area() const {
    return reduce(areas());
}

const Orientation& DeviceMesh::orientation() const {
    return state_->kept(state_->geometry.orientation, [&] {
        const detail::LabelledPiece whole{*this, bodies().labels, bodies().agreement};
        return detail::orient(whole, detail::judge_bodies(context(), bodies().list.download(), core_bounds(), bounds(),
                                                          [&](const auto& visit) { visit(whole); }));
    });
}

BufferView<const float> DeviceMesh::vertex_normals() const {
    return state_->kept(state_->geometry.normals, [&] {
        return triangles().empty() ? detail::find_cloud_normals(*this) : detail::find_normals(*this);
    });
}

const Bvh& DeviceMesh::bvh() const {
    // The tree holds the triangles as they were given, so that welding changes no distance.
    return state_->kept(state_->geometry.tree, [&] {
        return triangles().empty() ? Bvh(context(), positions()) : Bvh(context(), positions(), triangles());
    });
}

const Bvh& DeviceMesh::sites() const {
    const std::optional<Bvh>& thinned =
        state_->kept(state_->geometry.sites, [&] { return detail::find_sites(bvh(), positions()); });
    return thinned ? *thinned : bvh();
}

void DeviceMesh::contains(const BufferView<const float>& points, BufferGPU<std::uint8_t>& is_inside) const {
    bvh::check_triples(context(), points, "points", Bvh::max_queries);
    bvh::check_output(context(), is_inside, "results");
    const bool has_solids = orientation().solids > 0;
    BufferGPU<std::uint32_t> order(context(), 0, {.name = "queries' order"});
    if (has_solids && points.count() > detail::fewest_to_order) {
        spatial_order(points, order);
    }
    is_inside.resize(points.count(), uninitialized);
    if (has_solids) {
        detail::find_inside(*this, points, order, detail::null_buffer<Hit>(context()), is_inside);
    } else {
        is_inside.fill(0);
    }
}

} // namespace clbuf::mesh
