#include <clbuf/mesh/symmetry.hpp>

#include "../analysis/figures.hpp"
#include "../geometry/primitives.hpp"
#include "mirror_search.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh {
namespace {

using detail::Mirror;

bool is_symmetry(const Mirror& mirror) {
    return mirror.overlap >= 0.4 && mirror.matched >= 0.8;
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
    search.rank(mirrors, detail::MirrorSearch::sample_count, tolerance);
    // A plane that passes comes before one that scores more by mirroring more of the surface badly.
    std::stable_partition(mirrors.begin(), mirrors.end(), is_symmetry);
    search.thin_out(mirrors, mirrors.size());
    if (mirrors.empty()) {
        throw ArgumentError("the shape has too few distinct points to find a plane by");
    }
    std::vector<Mirror> best{search.polished(mirrors.front(), detail::MirrorSearch::sample_count)};
    search.rank(best, detail::MirrorSearch::sample_count, tolerance);
    mirrors.front() = best.front();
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
    const detail::MirrorSearch search{alignment::Scan(mesh)};
    Symmetry result{.tolerance = options.tolerance.value_or(0.03 * search.radius())};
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
