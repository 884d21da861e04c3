#include "../compare/heat_map.hpp"
#include "../compare/outputs.hpp"
#include "../compare/progress_bar.hpp"
#include "../compare/vertex_files.hpp"
#include "../messages.hpp"
#include "../whole_file.hpp"
#include "json_reports.hpp"

#include <clbuf/mesh/read.hpp>

#include <iostream>

namespace clbuf::cli {
namespace {

std::string plane_line(const mesh::MirrorPlane& plane) {
    const auto [x, y, z] = plane.normal;
    // Every digit of the normal counts where coordinates are far from zero.
    return fmt::format(
        "  normal {:.12f} {:.12f} {:.12f}, offset {:.12g}: {:.0f}% overlaps, and {:.0f}% of that matches\n", x, y, z,
        plane.offset, 100 * plane.overlap, 100 * plane.matched);
}

std::string symmetry_text(const std::string& file, const mesh::Symmetry& symmetry) {
    constexpr std::array verdicts{"has one mirror plane, within {:.3g}",
                                  "has several mirror planes, within {:.3g}, such as these",
                                  "has no mirror plane, within {:.3g}. This comes nearest"};
    std::string text = fmt::format(
        "{} {}:\n{}", printable(file),
        fmt::format(fmt::runtime(verdicts.at(static_cast<std::size_t>(symmetry.outcome))), symmetry.tolerance),
        plane_line(symmetry.best));
    for (const mesh::MirrorPlane& plane : symmetry.others) {
        text += plane_line(plane);
    }
    const auto& surface = symmetry.asymmetry.surface;
    const mesh::Statistics& figures = surface ? surface->overlap : symmetry.asymmetry.overlap;
    if (figures.count > 0) {
        text += fmt::format("Asymmetry of the overlap{}, by {}: mean {:.4g}, RMS {:.4g}, median {:.4g}, p95 {:.4g}, "
                            "max {:.4g}\n",
                            symmetry.others.empty() ? "" : " in the first", surface ? "area" : "points", figures.mean,
                            figures.rms, figures.median, figures.p95, figures.max);
    }
    return text;
}

} // namespace

void run_symmetry(const SymmetryRequest& request) {
    for (const std::string& out : request.outs) {
        check_vertex_file("--out", out, {&request.file, 1});
    }
    if (request.image) {
        check_output("--image", *request.image, {".png"}, {&request.file, 1});
    }
    const mesh::Mesh scan = mesh::read_mesh(request.file);
    const Context context;
    ColourScale scale{.is_signed = true};
    mesh::Symmetry symmetry;
    try {
        ProgressBar bar;
        const mesh::DeviceMesh on_device(context, scan);
        symmetry = mesh::symmetry(on_device, {request.tolerance}, bar.monitor());
        scale.mesh_size = on_device.core_bounds().diagonal();
    } catch (const ArgumentError& error) {
        reject<ArgumentError>("{}: {}", request.file, error.what());
    }

    const Shown shown{symmetry.asymmetry.distances, symmetry.asymmetry.on_boundary};
    for (const std::string& out : request.outs) {
        write_deviation(out, scan, symmetry.asymmetry, scale, "symmetry", "asymmetry");
    }
    if (request.image) {
        const bool has_plane = symmetry.outcome != mesh::SymmetryOutcome::no_plane;
        write_whole(*request.image, heat_map_png(context, {.mesh = scan,
                                                           .shown = shown,
                                                           .title = request.file + " against its mirror image" +
                                                                    (has_plane ? "" : ", in a plane that does not fit"),
                                                           .unit = "asymmetry",
                                                           .scale = scale,
                                                           .left_out = "no counterpart"}));
    }
    std::cout << (request.as_json ? symmetry_json(request, context.device().name, symmetry)
                                  : symmetry_text(request.file, symmetry));
}

} // namespace clbuf::cli
