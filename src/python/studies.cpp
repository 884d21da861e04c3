// Curvature, normals and symmetry of one mesh, and batches and averages of many.

#include "meshes.hpp"
#include "values.hpp"

#include <variant>

namespace clbuf::python {
namespace {

using MeshWork = std::function<void(const mesh::DeviceMesh&, const mesh::Monitor&)>;

/// Does monitored work on a mesh on the device.
void run_on_mesh(Given context, Given given, Given progress, const MeshWork& work) {
    Call call;
    const Handle<Context> held = call.context(context);
    const AnyMesh shape(call, held, given, "mesh");
    run_monitored(held->get(), progress, [&](const mesh::Monitor& monitor) { work(shape.on_device(), monitor); });
}

py::object find_curvature(Given context, Given given, Given radius, Given progress) {
    const mesh::CurvatureOptions options{maybe(to_real, radius, "radius")};
    const auto vertices = std::make_shared<std::vector<mesh::VertexCurvature>>();
    double chosen = 0;
    run_on_mesh(context, given, progress, [&](const mesh::DeviceMesh& shape, const mesh::Monitor& monitor) {
        const mesh::Curvature found = mesh::curvature(shape, options, monitor);
        chosen = found.radius;
        *vertices = found.vertices.download();
    });
    const py::object all = array_over(from_package("clbuf.mesh.results", "VERTEX_CURVATURE"), {std::ssize(*vertices)},
                                      vertices->data(), keeper_of(vertices), false);
    return mesh_record("Curvature", {{"radius", chosen},
                                     {"mean", all["mean"]},
                                     {"gaussian", all["gaussian"]},
                                     {"k1", all["k1"]},
                                     {"k2", all["k2"]},
                                     {"direction1", all["direction1"]},
                                     {"direction2", all["direction2"]}});
}

py::object find_normals(Given context, Given given, Given neighbours, Given oriented, Given progress) {
    mesh::NormalOptions options{to_count(neighbours, "neighbours"), to_flag(oriented, "oriented")};
    const auto values = std::make_shared<std::vector<float>>();
    run_on_mesh(context, given, progress, [&](const mesh::DeviceMesh& shape, const mesh::Monitor& monitor) {
        BufferGPU<float> normals(shape.context(), 0, {.element_size = 3});
        options.monitor = monitor;
        mesh::estimate_normals(shape.positions(), normals, options);
        *values = normals.download();
    });
    return values_object(*values, "f4", keeper_of(values)).attr("reshape")(-1, 3);
}

py::object plane_object(const mesh::MirrorPlane& plane) {
    return mesh_record("MirrorPlane", {{"normal", point_object(plane.normal)},
                                       {"offset", plane.offset},
                                       {"overlap", plane.overlap},
                                       {"matched", plane.matched}});
}

py::object find_symmetry(Given context, Given given, Given tolerance, Given progress) {
    const mesh::SymmetryOptions options{maybe(to_real, tolerance, "tolerance")};
    const auto found = std::make_shared<mesh::Symmetry>();
    run_on_mesh(context, given, progress, [&](const mesh::DeviceMesh& shape, const mesh::Monitor& monitor) {
        *found = mesh::symmetry(shape, options, monitor);
    });
    return mesh_record("Symmetry", {{"outcome", std::string(to_string(found->outcome))},
                                    {"best", plane_object(found->best)},
                                    {"others", list_of(found->others, plane_object)},
                                    {"tolerance", found->tolerance},
                                    {"asymmetry", deviation_object(found->asymmetry, keeper_of(found))}});
}

/// The meshes of a study. Files are read when their turn comes.
struct Scans {
    explicit Scans(py::handle given) {
        for (const py::handle scan : to_list(given, "scans")) {
            if (py::isinstance<PyMesh>(scan)) {
                sources.emplace_back(scan.cast<PyMesh&>().mesh);
            } else {
                sources.emplace_back(to_path(scan, "a scan that is no Mesh"));
            }
        }
    }

    mesh::Mesh operator()(std::size_t number) const {
        const auto* const path = std::get_if<std::filesystem::path>(&sources.at(number));
        return path != nullptr ? mesh::read_mesh(*path) : *std::get<0>(sources[number]);
    }

    std::vector<std::variant<std::shared_ptr<const mesh::Mesh>, std::filesystem::path>> sources;
};

py::object error_object(const std::string& error) {
    return error.empty() ? py::none() : text_object(error);
}

/// One kind of figures for every pair, as a matrix of records.
py::object figures_matrix(const mesh::BatchResult& result, mesh::BatchFigures mesh::BatchEntry::*kind) {
    static_assert(sizeof(mesh::BatchFigures) == 6 * sizeof(double), "it must match BATCH_FIGURES");
    constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
    const std::size_t count = result.errors.size();
    std::vector<mesh::BatchFigures> cells(count * count, {{0, unknown, unknown, unknown}, unknown, unknown});
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        if (const auto entry = result.at(cell / count, cell % count); entry && ((*entry).*kind).count > 0) {
            cells[cell] = (*entry).*kind;
        }
    }
    const auto side = static_cast<py::ssize_t>(count);
    return new_array(py::dtype(from_package("clbuf.mesh.results", "BATCH_FIGURES")), Shape{side, side}, cells.data());
}

py::object compare_many(Given contexts, Given scans, Given reference, Given align, Given align_to, Given maxima,
                        Given progress) {
    Call call;
    std::vector<Context> devices;
    for (const py::handle context :
         to_list(py::isinstance<PyContext>(contexts) ? py::make_tuple(contexts) : contexts, "context")) {
        devices.push_back(call.context(context)->get());
    }
    if (devices.empty()) {
        refuse_argument("context", "a Context, or a list of some", contexts);
    }
    const Scans loader(scans);
    const mesh::BatchOptions options{.reference = maybe(to_count, reference, "reference"),
                                     .from_reference = !reference.is_none(),
                                     .finds_maxima = to_flag(maxima, "exact_maxima"),
                                     .finds_percentiles = true,
                                     .align = to_optional_alignment(align),
                                     .align_to = maybe(to_count, align_to, "align_to")};
    mesh::BatchResult found;
    run_monitored(devices.front(), progress, [&](const mesh::Monitor& monitor) {
        found = mesh::compare_batch(devices, loader.sources.size(), loader, options, monitor);
    });
    return mesh_record(
        "Batch",
        {{"errors", list_of(found.errors, error_object)},
         {"alignments", list_of(found.alignments, [](const auto& one) { return none_or(one, alignment_object); })},
         {"all", figures_matrix(found, &mesh::BatchEntry::all)},
         {"overlap", figures_matrix(found, &mesh::BatchEntry::overlap)},
         {"surface", figures_matrix(found, &mesh::BatchEntry::surface)},
         {"surface_overlap", figures_matrix(found, &mesh::BatchEntry::surface_overlap)}});
}

py::object find_average(Given context, Given shape, Given scans, Given align, Given max_rounds, Given progress) {
    const Scans loader(scans);
    const mesh::AverageOptions options{.align = to_optional_alignment(align),
                                       .max_rounds = to_count(max_rounds, "max_rounds")};
    const auto found = std::make_shared<mesh::Average>();
    run_on_mesh(context, shape, progress, [&](const mesh::DeviceMesh& start, const mesh::Monitor& monitor) {
        *found = mesh::average(start, loader.sources.size(), loader, options, monitor);
    });
    const auto scan_object = [](const mesh::AveragedScan& scan) {
        return mesh_record("AveragedScan", {{"is_used", scan.is_used()},
                                            {"error", error_object(scan.error)},
                                            {"alignment", none_or(scan.alignment, alignment_object)},
                                            {"median_distance", scan.median_distance},
                                            {"size", scan.size}});
    };
    return mesh_record("Average", {{"mesh", mesh_object(std::move(found->mesh))},
                                   {"counts", values_object(found->counts, "u4", keeper_of(found))},
                                   {"spread", values_object(found->spread, "f4", keeper_of(found))},
                                   {"scans", list_of(found->scans, scan_object)},
                                   {"rounds", found->rounds},
                                   {"has_settled", found->has_settled}});
}

} // namespace

void bind_studies(py::module_& module) {
    define(module, "curvature", "Fits a patch within `radius` of each vertex. By default that just quiets the noise.",
           find_curvature, "context"_a, "mesh"_a, py::kw_only(), unset("radius"), unset("progress"));
    define(module, "estimate_normals", "Gives N x 3 unit normals of a point cloud; zero where a point has none.",
           find_normals, "context"_a, "mesh"_a, py::kw_only(), "neighbours"_a = 16, "oriented"_a = true,
           unset("progress"));
    define(module, "symmetry", "Finds the mirror planes of a shape in any pose, and its departure from the best.",
           find_symmetry, "context"_a, "mesh"_a, py::kw_only(), unset("tolerance"), unset("progress"));
    define(module, "compare_batch",
           "Measures meshes or files against each other, on one context or a list, and gives a Batch.\n\n"
           "With the number of a `reference`, it measures only to and from that scan. A bad file costs only its own "
           "figures.\nWithout `exact_maxima`, which is slower, the maxima by area are those of the samples.",
           compare_many, "context"_a, "scans"_a, py::kw_only(), unset("reference"), "align"_a = false,
           unset("align_to"), "exact_maxima"_a = false, unset("progress"));
    define(module, "average",
           "Aligns meshes or files to a template, and moves its vertices to the mean of their matches.\n\n"
           "The template counts as a scan only if it is among them.",
           find_average, "context"_a, "template"_a, "scans"_a, py::kw_only(), "align"_a = true, "max_rounds"_a = 20,
           unset("progress"));
}

} // namespace clbuf::python
