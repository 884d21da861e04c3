// The command's heat maps, as objects that show in a notebook.

#include "meshes.hpp"
#include "values.hpp"

#include "cli/compare/camera.hpp"
#include "cli/compare/comparison_map.hpp"
#include "cli/compare/heat_map.hpp"

#include <cmath>

namespace clbuf::python {
namespace {

std::optional<double> to_scale_range(py::handle given) {
    const std::optional<double> range = maybe(to_real, given, "range");
    if (range && !(*range >= std::numeric_limits<float>::min() && *range <= std::numeric_limits<float>::max())) {
        refuse_argument("range", "positive and finite", given);
    }
    return range;
}

py::object picture_by(const Context& context, const std::function<std::string()>& paint) {
    std::string png;
    run_monitored(context, py::none(), [&](const mesh::Monitor&) { png = paint(); });
    return mesh_record("Picture", {{"png", py::bytes(png)}});
}

py::object paint_values(Given context, Given given, Given values, Given is_signed, Given range, Given title,
                        Given unit) {
    Call call;
    const Handle<Context> held = call.context(context);
    const AnyMesh shape(call, held, given, "mesh");
    const py::array array = to_array(values, "values", py::dtype("f4"), true);
    if (array.ndim() != 1) {
        refuse_argument("the shape of the values", "one number for each vertex", array.attr("shape"));
    }
    // A copy, because another thread could change the array between two passes over it.
    const auto* const first = static_cast<const float*>(array.data());
    const std::vector<float> shown(first, first + array.size());
    const bool has_signs =
        maybe(to_flag, is_signed, "signed").value_or(std::any_of(shown.begin(), shown.end(), [](float value) {
            return value < 0;
        }));
    const cli::ColourScale scale{has_signs, to_scale_range(range)};
    return picture_by(held->get(), [&, heading = to_text(title, "title"), label = to_text(unit, "unit")] {
        const auto painted = shape.on_host();
        if (shown.size() != painted->vertices.size()) {
            throw ArgumentError(
                fmt::format("there are {} values for {} vertices", shown.size(), painted->vertices.size()));
        }
        return cli::heat_map_png(held->get(), {*painted, {shown}, heading, label, scale});
    });
}

} // namespace

py::object comparison_painter(Given context, Given a, Given b, const mesh::CompareOptions& options,
                              const std::shared_ptr<const mesh::Comparison>& comparison) {
    mesh::CompareOptions measuring = options;
    measuring.align.reset();
    const auto paint = [context, a, b, measuring, comparison](Given range, Given title) {
        Call call;
        const Handle<Context> held = call.context(context);
        const AnyMesh first(call, held, a, "a");
        const AnyMesh second(call, held, b, "b");
        return picture_by(held->get(), [&, limit = to_scale_range(range), heading = to_text(title, "title")] {
            auto inspected = comparison->inspects_a() ? first.on_host() : second.on_host();
            if (comparison->inspects_a() && comparison->alignment) {
                inspected =
                    std::make_shared<mesh::Mesh>(mesh::transformed(*inspected, comparison->alignment->transform));
            }
            const cli::ColourScale scale{comparison->inspected().is_signed, limit,
                                         cli::core_bounds(held->get(), *inspected).diagonal()};
            return cli::comparison_png(
                held->get(), *inspected, *comparison, measuring, heading, scale, [&](const mesh::Probes& probes) {
                    return second.host() != nullptr ? mesh::probe(held->get(), probes, *second.host(), measuring)
                                                    : mesh::probe(probes, second.on_device(), measuring);
                });
        });
    };
    return py::cpp_function(paint, Entering());
}

void bind_pictures(py::module_& module) {
    define(module, "heat_map",
           "Draws a value for each vertex, and gives a Picture. NaN is drawn neutral.\n\n"
           "A `signed` scale, the default if any value is negative, runs from -range to range, and another from 0.",
           paint_values, "context"_a, "mesh"_a, "values"_a, py::kw_only(), unset("signed"), unset("range"),
           "title"_a = "", "unit"_a = "");
}

} // namespace clbuf::python
