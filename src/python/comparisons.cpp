// Comparing and aligning two meshes.

#include "meshes.hpp"
#include "values.hpp"

namespace clbuf::python {
namespace {

py::object statistics_object(const mesh::Statistics& figures) {
    return mesh_record("Statistics", {{"count", figures.count},
                                      {"mean", figures.mean},
                                      {"rms", figures.rms},
                                      {"standard_deviation", figures.standard_deviation},
                                      {"min", figures.min},
                                      {"median", figures.median},
                                      {"p75", figures.p75},
                                      {"p95", figures.p95},
                                      {"max", figures.max},
                                      {"signed_mean", figures.signed_mean}});
}

py::object extreme_object(const mesh::Extreme& extreme) {
    return mesh_record("Extreme", {{"distance", extreme.distance}, {"position", point_object(extreme.position)}});
}

py::object tolerance_object(const mesh::ToleranceCheck& check) {
    return mesh_record("ToleranceCheck", {{"within", check.within},
                                          {"within_overlap", none_or(check.within_overlap,
                                                                     [](double share) { return py::float_(share); })},
                                          {"is_all_within", check.is_all_within},
                                          {"lowest", none_or(check.lowest, extreme_object)},
                                          {"highest", none_or(check.highest, extreme_object)}});
}

py::object summary_object(const mesh::MeshSummary& summary) {
    return mesh_record("MeshSummary", {{"vertices", summary.vertices},
                                       {"skipped_vertices", summary.skipped_vertices},
                                       {"triangles", summary.triangles},
                                       {"area", summary.area}});
}

py::object judge(const std::shared_ptr<const mesh::Comparison>& comparison) {
    return py::cpp_function([comparison](Given share) {
        // In the order of Verdict.
        constexpr std::array names{"passed", "too_little_within", "not_aligned", "unproven"};
        return text_object(names.at(static_cast<std::size_t>(comparison->verdict(to_real(share, "required_share")))));
    });
}

py::object compare_meshes(Given context, Given a, Given b, Given is_signed, Given align, Given tolerance,
                          Given max_distance, Given along_normals, Given progress) {
    Call call;
    const Handle<Context> held = call.context(context);
    const AnyMesh first(call, held, a, "a");
    const AnyMesh second(call, held, b, "b");
    const mesh::CompareOptions options{to_flag(is_signed, "signed"), to_optional_alignment(align),
                                       maybe(to_real, tolerance, "tolerance"), to_real(max_distance, "max_distance"),
                                       to_flag(along_normals, "along_normals")};
    const auto found = std::make_shared<mesh::Comparison>();
    run_monitored(held->get(), progress, [&](const mesh::Monitor& monitor) {
        *found = first.host() != nullptr && second.host() != nullptr
                     ? mesh::compare(held->get(), *first.host(), *second.host(), options, monitor)
                     : mesh::compare(first.on_device(), second.on_device(), options, monitor);
    });
    const auto direction = [keeper = keeper_of(found)](const mesh::Deviation& one) {
        return deviation_object(one, keeper);
    };
    return mesh_record("Comparison", {{"hausdorff", found->hausdorff},
                                      {"hausdorff_bound", found->hausdorff_bound},
                                      {"a_to_b", none_or(found->a_to_b, direction)},
                                      {"b_to_a", none_or(found->b_to_a, direction)},
                                      {"alignment", none_or(found->alignment, alignment_object)},
                                      {"a", summary_object(found->a)},
                                      {"b", summary_object(found->b)},
                                      {"_judge", judge(found)},
                                      {"_paint", comparison_painter(context, a, b, options, found)}});
}

using PairWork = std::function<void(const mesh::DeviceMesh&, const mesh::DeviceMesh&, const mesh::Monitor&)>;

/// Does monitored work on two meshes on the device.
void run_on_pair(Given context, Given a, Given b, Given progress, const PairWork& work) {
    Call call;
    const Handle<Context> held = call.context(context);
    const AnyMesh first(call, held, a, "the first mesh");
    const AnyMesh second(call, held, b, "the second mesh");
    run_monitored(held->get(), progress,
                  [&](const mesh::Monitor& monitor) { work(first.on_device(), second.on_device(), monitor); });
}

py::object find_hausdorff(Given context, Given a, Given b, Given progress) {
    mesh::Hausdorff found;
    run_on_pair(context, a, b, progress, [&](const auto&... given) { found = mesh::hausdorff(given...); });
    return mesh_record("Hausdorff", {{"distance", found.distance}, {"bound", found.bound}});
}

py::object align_meshes(Given context, Given moving, Given fixed, Given progress, const py::kwargs& keywords) {
    const mesh::AlignOptions options = to_align_options(keywords);
    mesh::Alignment found;
    run_on_pair(context, moving, fixed, progress, [&](const auto& first, const auto& second, const auto& monitor) {
        found = mesh::align(first, second, options, monitor);
    });
    return alignment_object(found);
}

py::object polish_pose(Given context, Given moving, Given fixed, Given progress, const py::kwargs& keywords) {
    const mesh::AlignOptions options = to_align_options(keywords);
    mesh::Transform found;
    run_on_pair(context, moving, fixed, progress, [&](const auto& first, const auto& second, const auto& monitor) {
        found = mesh::polish(first, second, options, monitor);
    });
    return transform_object(found);
}

py::object fit_points(Given moving, Given fixed, Given with_scale) {
    return transform_object(mesh::fit_landmarks(Points(moving, "moving").rows, Points(fixed, "fixed").rows,
                                                to_flag(with_scale, "with_scale")));
}

} // namespace

mesh::AlignOptions to_align_options(const py::dict& keywords) {
    mesh::AlignOptions options;
    for (const auto& [key, value] : keywords) {
        const std::string name = py::str(key);
        if (name == "with_scale") {
            options.with_scale = to_flag(value, name);
        } else if (name == "samples") {
            options.samples = to_count(value, name);
        } else if (name == "max_iterations") {
            options.max_iterations = to_count(value, name);
        } else if (name == "start") {
            options.start = to_transform(value, name);
        } else if (name == "refine_only") {
            options.refine_only = to_flag(value, name);
        } else {
            throw py::type_error(fmt::format("an alignment has no option '{}'", name));
        }
    }
    return options;
}

std::optional<mesh::AlignOptions> to_optional_alignment(py::handle given) {
    if (PyDict_Check(given.ptr())) {
        return to_align_options(given.attr("copy")());
    }
    return to_flag(given, "align") ? std::optional(mesh::AlignOptions{}) : std::nullopt;
}

py::object alignment_object(const mesh::Alignment& alignment) {
    return mesh_record("Alignment", {{"outcome", std::string(to_string(alignment.outcome))},
                                     {"converged", alignment.converged()},
                                     {"transform", transform_object(alignment.transform)},
                                     {"degrees", alignment.transform.degrees()},
                                     {"scale", alignment.transform.scale},
                                     {"iterations", alignment.iterations},
                                     {"inliers", alignment.inliers},
                                     {"rms", alignment.rms}});
}

py::object deviation_object(const mesh::Deviation& deviation, py::handle keeper) {
    const auto surface_object = [](const mesh::SurfaceDeviation& surface) {
        return mesh_record("SurfaceDeviation", {{"all", statistics_object(surface.all)},
                                                {"overlap", statistics_object(surface.overlap)},
                                                {"area", surface.all.area},
                                                {"overlap_area", surface.overlap.area}});
    };
    return mesh_record("Deviation", {{"distances", values_object(deviation.distances, "f4", keeper)},
                                     {"on_boundary", values_object(deviation.on_boundary, "bool", keeper)},
                                     {"all", statistics_object(deviation.all)},
                                     {"overlap", statistics_object(deviation.overlap)},
                                     {"surface", none_or(deviation.surface, surface_object)},
                                     {"is_signed", deviation.is_signed},
                                     {"left_out_vertices", deviation.left_out.vertices},
                                     {"left_out_share", deviation.left_out.share},
                                     {"tolerance", none_or(deviation.tolerance, tolerance_object)}});
}

void bind_comparisons(py::module_& module) {
    define(module, "compare",
           "Measures two meshes or point clouds against each other, and gives a Comparison.\n\n"
           "With `signed`, outside the other mesh is positive. `align` is True, or a dict of the options of align().\n"
           "Distances beyond `max_distance` are left out. `progress` is a tqdm bar, or a function of the share done.",
           compare_meshes, "context"_a, "a"_a, "b"_a, py::kw_only(), "signed"_a = false, "align"_a = false,
           unset("tolerance"), "max_distance"_a = std::numeric_limits<double>::infinity(), "along_normals"_a = false,
           unset("progress"));
    define(module, "hausdorff", "Gives the Hausdorff distance alone, sooner than compare().", find_hausdorff,
           "context"_a, "a"_a, "b"_a, py::kw_only(), unset("progress"));
    define(module, "align",
           "Finds the pose in which `moving` fits `fixed`, from any rotation and shift, and gives an Alignment.\n\n"
           "The options are with_scale, start (a 4 x 4 matrix), refine_only, samples and max_iterations.",
           align_meshes, "context"_a, "moving"_a, "fixed"_a, py::kw_only(), unset("progress"));
    define(module, "polish", "Improves a `start` that is about right, with no verdict. It has the options of align().",
           polish_pose, "context"_a, "moving"_a, "fixed"_a, py::kw_only(), unset("progress"));
    define(module, "fit_landmarks", "Gives the matrix that takes each moving landmark nearest to its fixed partner.",
           fit_points, "moving"_a, "fixed"_a, py::kw_only(), "with_scale"_a = false);
    bind_pictures(module);
}

} // namespace clbuf::python
