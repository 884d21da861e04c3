// Queries of trees and meshes. Arrays of points give arrays, and buffers give buffers.

#include "meshes.hpp"
#include "values.hpp"

namespace clbuf::python {
namespace {

using mesh::Bvh;
using FloatView = BufferView<const float>;

/// `clbuf.mesh.Bvh`: a tree of its own, or that of a DeviceMesh.
struct PyBvh {
    Handle<Bvh> own;
    Handle<mesh::DeviceMesh> of_mesh;

    std::shared_ptr<Shared> owner() const { return own ? std::shared_ptr<Shared>(own) : of_mesh; }
    /// Call it without the GIL, since it may build the tree.
    const Bvh& tree() const {
        const InterruptScope holds_the_mesh_lock(nullptr);
        return own ? own->get() : of_mesh->get().bvh();
    }
};

/// One query's points on their way to the device, and its results on their way back.
class Query {
public:
    explicit Query(const PyBvh& tree)
        : context_(std::static_pointer_cast<Held<Context>>(tree.owner()->parent)),
          origin_(tree.own ? mesh::Point{} : tree.of_mesh->get().origin()) {
        call_.use(tree.owner());
    }

    FloatView points(py::handle given, std::string_view name) { return triples(given, name, origin_); }
    FloatView directions(py::handle given) { return triples(given, "directions", {}); }

    template <class T>
    BufferGPU<T> output() {
        return without_gil([&] { return BufferGPU<T>(context_->get()); });
    }

    py::object result(Buffer& found, const py::object& dtype, const Shape& element = {}) {
        const Layout layout{py::dtype::from_args(dtype), element};
        py::object buffer = py::cast(PyBuffer(context_, {layout.dtype}, std::move(found)));
        if (!element.empty()) {
            buffer = buffer.attr("reinterpret")(layout.dtype, shape_object(element));
        }
        return uploads_.empty() ? buffer : buffer.attr("download")();
    }

private:
    FloatView triples(py::handle given, std::string_view name, const mesh::Point& origin) {
        if (py::isinstance<PyView>(given)) {
            return FloatView(to_triples(call_, given, name, "float32"), 3);
        }
        const Points host(given, name);
        uploads_.push_back(hold<Buffer>(
            "the points", nullptr,
            without_gil([&] { return BufferGPU<float>(context_->get(), mesh::recentred(host.rows, origin), {3}); })));
        return FloatView(uploads_.back()->get(), 3);
    }

    Call call_;
    Handle<Context> context_;
    mesh::Point origin_;
    std::vector<Handle<Buffer>> uploads_;
};

py::object result_dtype(const char* name) {
    return from_package("clbuf.mesh.results", name);
}

float to_distance(py::handle given, std::string_view name) {
    const double distance = to_real(given, name);
    constexpr double largest = std::numeric_limits<float>::max();
    return static_cast<float>(std::abs(distance) > largest ? distance * std::numeric_limits<double>::infinity()
                                                           : distance);
}

PyBvh build_tree(Given vertices, Given triangles) {
    Call call;
    const FloatView points(to_triples(call, vertices, "vertices", "float32"), 3);
    const Handle<Context> context = to_view(vertices, "vertices").context();
    if (triangles.is_none()) {
        return {hold("the tree", context, without_gil([&] { return Bvh(context->get(), points); }))};
    }
    const BufferView<const std::uint32_t> faces(to_triples(call, triangles, "triangles", "uint32"), 3);
    return {hold("the tree", context, without_gil([&] { return Bvh(context->get(), points, faces); }))};
}

void refit_tree(PyBvh& self, Given vertices, Given triangles) {
    if (!self.own) {
        throw ArgumentError("a DeviceMesh's tree follows its update_positions()");
    }
    Call call;
    const FloatView points(to_triples(call, vertices, "vertices", "float32"), 3);
    const BufferView<const std::uint32_t> faces(to_triples(call, triangles, "triangles", "uint32"), 3);
    Bvh& tree = call.changing(self.own);
    const WithoutGil released(false); // Half a refit would leave no tree.
    tree.refit(points, faces);
}

py::object tree_data(PyBvh& self) {
    const Query query(self);
    return py::cast(PyView{{}, self.owner(), {py::dtype("f4")}, without_gil([&] { return self.tree().data(); })});
}

py::object closest_points(PyBvh& self, Given points, Given max_distance) {
    Query query(self);
    const FloatView queries = query.points(points, "points");
    const mesh::ClosestPointOptions options{to_distance(max_distance, "max_distance")};
    auto hits = query.output<mesh::Hit>();
    without_gil([&] { self.tree().closest_points(queries, hits, options); });
    return query.result(hits, result_dtype("HIT"));
}

py::object nearest_points(PyBvh& self, Given points, Given k, Given max_distance) {
    Query query(self);
    const FloatView queries = query.points(points, "points");
    const std::size_t count = to_count(k, "k");
    const mesh::ClosestPointOptions options{to_distance(max_distance, "max_distance")};
    auto nearest = query.output<mesh::NearPoint>();
    without_gil([&] { self.tree().nearest_points(queries, count, nearest, options); });
    return query.result(nearest, result_dtype("NEAR_POINT"), {static_cast<py::ssize_t>(count)});
}

py::object points_within(PyBvh& self, Given points, Given radius) {
    Query query(self);
    const FloatView queries = query.points(points, "points");
    const float reach = to_distance(radius, "radius");
    auto found = query.output<mesh::NearPoint>();
    auto offsets = query.output<std::uint64_t>();
    without_gil([&] { self.tree().points_within(queries, reach, found, offsets); });
    return py::make_tuple(query.result(found, result_dtype("NEAR_POINT")), query.result(offsets, py::str("u8")));
}

enum class WhichHits { first, any, all };

template <WhichHits Which>
py::object cast_rays(PyBvh& self, Given origins, Given directions, Given min_distance, Given max_distance) {
    Query query(self);
    const FloatView starts = query.points(origins, "origins");
    const FloatView ways = query.directions(directions);
    const mesh::RayOptions options{to_distance(min_distance, "min_distance"),
                                   to_distance(max_distance, "max_distance")};
    auto hits = query.output<mesh::Hit>();
    if constexpr (Which == WhichHits::all) {
        auto offsets = query.output<std::uint64_t>();
        without_gil([&] { self.tree().cast_rays_all(starts, ways, hits, offsets, options); });
        return py::make_tuple(query.result(hits, result_dtype("HIT")), query.result(offsets, py::str("u8")));
    } else {
        constexpr auto cast = Which == WhichHits::first ? &Bvh::cast_rays : &Bvh::cast_rays_any;
        without_gil([&] { (self.tree().*cast)(starts, ways, hits, options); });
        return query.result(hits, result_dtype("HIT"));
    }
}

py::object contains(PyDeviceMesh& self, Given points) {
    Query query({.of_mesh = self.held});
    const FloatView queries = query.points(points, "points");
    auto is_inside = query.output<std::uint8_t>();
    const mesh::DeviceMesh& solid = self.held->get();
    run_monitored(solid.context(), py::none(), [&](const mesh::Monitor&) { solid.contains(queries, is_inside); });
    return query.result(is_inside, py::str("bool"));
}

py::object distances(PyDeviceMesh& self, Given points, Given is_signed) {
    Query query({.of_mesh = self.held});
    const FloatView queries = query.points(points, "points");
    const mesh::SurfaceOptions options{to_flag(is_signed, "signed")};
    auto found = query.output<mesh::SurfaceDistance>();
    const mesh::DeviceMesh& target = self.held->get();
    run_monitored(target.context(), py::none(),
                  [&](const mesh::Monitor&) { mesh::Surface(target, options).distances(queries, found); });
    return query.result(found, result_dtype("SURFACE_DISTANCE"));
}

} // namespace

void bind_queries(py::module_& module) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    py::class_<PyBvh> type(module, "Bvh",
                           "A tree over buffers of N x 3 float32 and of M x 3 uint32, or over points alone.\n\n"
                           "A query of an array returns arrays. A query of a buffer returns buffers, without waiting.");
    refuse_pickling(type);
    type.def(py::init(&build_tree), Entering(), "vertices"_a, unset("triangles"));
    define(type, "refit", "Follows moved vertices, given the same triangles.", refit_tree, "vertices"_a, "triangles"_a);
    define_property(type, "data", "A view of the tree, for a kernel of a module that was built `with_bvh`.", tree_data);
    define(type, "closest_points", "Gives a HIT for each point: the nearest point of the surface or cloud.",
           closest_points, "points"_a, py::kw_only(), "max_distance"_a = infinity);
    define(type, "nearest_points", "Gives N x k NEAR_POINTs of a cloud, nearest first.", nearest_points, "points"_a,
           "k"_a, py::kw_only(), "max_distance"_a = infinity);
    define(type, "points_within",
           "Gives (found, offsets): point i has the NEAR_POINTs found[offsets[i]:offsets[i + 1]].", points_within,
           "points"_a, "radius"_a);
    const auto define_rays = [&](const char* name, const char* doc, decltype(&cast_rays<WhichHits::first>) cast) {
        define(type, name, doc, cast, "origins"_a, "directions"_a, py::kw_only(), "min_distance"_a = 0.0,
               "max_distance"_a = infinity);
    };
    define_rays("cast_rays", "Gives each ray's first HIT, on either side of a triangle.", cast_rays<WhichHits::first>);
    define_rays("cast_rays_any", "Gives some HIT of each ray that has one, sooner.", cast_rays<WhichHits::any>);
    define_rays("cast_rays_all", "Gives (hits, offsets): ray i has the HITs hits[offsets[i]:offsets[i + 1]].",
                cast_rays<WhichHits::all>);
    define(type, "__repr__", "", [](PyBvh& self) {
        return text_object(self.own ? "<clbuf.mesh.Bvh over buffers>" : "<clbuf.mesh.Bvh of a DeviceMesh>");
    });

    auto device_mesh = py::reinterpret_borrow<py::class_<PyDeviceMesh>>(module.attr("DeviceMesh"));
    define_property(device_mesh, "bvh", "The tree of the triangles, or of a cloud's points.",
                    [](PyDeviceMesh& self) { return py::cast(PyBvh{.of_mesh = self.held}); });
    define(device_mesh, "contains", "Says of each point whether it lies inside one of the solids.", contains,
           "points"_a);
    define(device_mesh, "distances", "Gives a SURFACE_DISTANCE for each point. With `signed`, inside is negative.",
           distances, "points"_a, py::kw_only(), "signed"_a = false);
}

} // namespace clbuf::python
