#include <clbuf/mesh/symmetry.hpp>

#include "../analysis/figures.hpp"
#include "../geometry/primitives.hpp"
#include "mirror_search.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh {
namespace {

using detail::Mirror;

/// Any smooth sheet has parts that mirror by chance. So either its outline must mirror too, or its relief must leave
/// the plane little play.
bool is_symmetry(const Mirror& mirror) {
    const bool is_held = mirror.play && (mirror.play->in_relief < 0.02 || mirror.play->in_detail < 0.35);
    return (mirror.overlap >= 0.97 && mirror.matched >= 0.8) ||
           (is_held && mirror.overlap >= 0.4 && mirror.matched >= 0.75);
}

/// A share of the size, but less for a shallow sheet, whose whole relief could otherwise lie within it.
double default_tolerance(const alignment::Scan& scan) {
    const bool is_closed = !scan.is_cloud() && scan.mesh.neighbours().boundary_edges == 0;
    return scan.radius * (is_closed ? 0.03 : std::clamp(0.3 * scan.spreads[0], 0.005, 0.03));
}

/// A nearly symmetric shape has further planes that pass, but that fit clearly worse or only a part of it.
bool is_rival(const Mirror& mirror, const Mirror& best) {
    return is_symmetry(mirror) && mirror.misfit <= 1.5 * best.misfit + 0.01 && mirror.overlap >= 0.8 * best.overlap;
}

/// The best few planes, with the best first.
std::vector<Mirror> find_mirrors(const detail::MirrorSearch& search, double tolerance, const Monitor& monitor) {
    // A proposal is rough, so it is first judged leniently and on few samples.
    const double lenient = std::max(tolerance, 0.08 * search.radius());
    std::vector<Mirror> mirrors = search.proposals();
    search.rank(mirrors, 64, lenient);
    monitor.report(0.3);
    mirrors.resize(std::min<std::size_t>(mirrors.size(), 384));
    search.rank(mirrors, 512, lenient);
    search.thin_out(mirrors, 12);
    for (Mirror& mirror : mirrors) {
        monitor.report(0.6);
        mirror = search.polished(mirror, 1024);
    }
    const auto judge = [&] {
        search.rank(mirrors, detail::MirrorSearch::sample_count, tolerance);
        for (Mirror& mirror : mirrors) {
            if (!mirror.play && mirror.matched >= 0.7) {
                mirror.play = search.play_of(mirror, tolerance);
            }
        }
        // A plane that passes comes before one that scores more by mirroring more of the surface badly.
        std::stable_partition(mirrors.begin(), mirrors.end(), is_symmetry);
        search.thin_out(mirrors, mirrors.size());
    };
    judge();
    if (mirrors.empty()) {
        throw ArgumentError("the shape has too few distinct points to find a plane by");
    }
    monitor.report(0.8);
    Mirror& best = mirrors.front();
    const bool follows_outline =
        best.play && best.play->in_relief > 0.1 && best.overlap > 0.85 && best.overlap < 1 && best.matched >= 0.8;
    best = follows_outline ? search.nudged(best, tolerance) : search.polished(best, detail::MirrorSearch::sample_count);
    judge();
    return mirrors;
}

MirrorPlane plane_of(const Mirror& mirror, const Point& origin) {
    const double largest = std::ranges::max(mirror.normal, {}, [](double component) { return std::abs(component); });
    const double sign = largest < 0 ? -1 : 1;
    return {detail::times(mirror.normal, sign), sign * (mirror.offset + detail::dot(mirror.normal, origin)),
            mirror.overlap, mirror.matched};
}

Deviation asymmetry_of(const DeviceMesh& mesh, const MirrorPlane& plane, const Monitor& monitor) {
    // Measuring takes any matrix that keeps lengths.
    Transform image{.translation = detail::times(plane.normal, 2 * plane.offset)};
    for (Point& row : image.rotation) {
        row = detail::reflected(row, plane.normal);
    }
    return detail::summarise(detail::measure_direction(mesh, image, mesh, {.is_signed = true}, monitor));
}

} // namespace

std::string_view to_string(SymmetryOutcome outcome) {
    constexpr std::array names{"one_plane", "several_planes", "no_plane"};
    return names.at(static_cast<std::size_t>(outcome));
}

Symmetry symmetry(const DeviceMesh& mesh, const SymmetryOptions& options, const Monitor& monitor) {
    if (options.tolerance && !(*options.tolerance > 0 && std::isfinite(*options.tolerance))) {
        throw ArgumentError(fmt::format("the tolerance must be a positive number, not {}", *options.tolerance));
    }
    monitor.report(0);
    if (mesh.used_vertices() == 0) {
        throw ArgumentError("the mesh has no vertices");
    }
    const alignment::Scan scan(detail::without_spikes(mesh));
    const detail::MirrorSearch search(scan);
    Symmetry result{.tolerance = options.tolerance.value_or(default_tolerance(scan))};
    const std::vector<Mirror> mirrors = find_mirrors(search, result.tolerance, monitor.part(0, 0.7));
    result.best = plane_of(mirrors.front(), mesh.origin());
    if (is_symmetry(mirrors.front())) {
        for (const Mirror& mirror : std::span(mirrors).subspan(1)) {
            if (is_rival(mirror, mirrors.front())) {
                result.others.push_back(plane_of(mirror, mesh.origin()));
            }
        }
        result.outcome = result.others.empty() ? SymmetryOutcome::one_plane : SymmetryOutcome::several_planes;
    }
    result.asymmetry = asymmetry_of(mesh, result.best, monitor.part(0.7, 1));
    monitor.report(1);
    return result;
}

} // namespace clbuf::mesh
