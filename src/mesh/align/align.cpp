#include <clbuf/mesh/align.hpp>

#include "../analysis/pair.hpp"
#include "../geometry/primitives.hpp"
#include "pairing.hpp"
#include "scales.hpp"
#include "verdict.hpp"

#include <clbuf/mesh/threads.hpp>

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh {
namespace alignment {
namespace {

void check_options(const AlignOptions& options) {
    constexpr std::size_t fewest_samples = 64;
    constexpr std::size_t most_samples = 1 << 22;
    if (options.samples < fewest_samples || options.samples > most_samples || options.max_iterations == 0) {
        throw ArgumentError(fmt::format("alignment needs {} to {} samples and at least 1 iteration, not {} and {}",
                                        fewest_samples, most_samples, options.samples, options.max_iterations));
    }
    if (to_transform(options.start.matrix()).mirrors()) {
        throw ArgumentError("an alignment cannot start from a mirror: give it the mirrored mesh instead");
    }
}

std::array<Scan, 2> scans_of(const DeviceMesh& moving, const DeviceMesh& fixed) {
    std::array<std::optional<Scan>, 2> scans;
    parallel_for(2, 1, [&](std::size_t side, std::size_t) {
        if (const DeviceMesh& mesh = side == 0 ? moving : fixed; mesh.used_vertices() > 0) {
            scans[side].emplace(mesh);
        }
    });
    detail::check_pair(moving, fixed);
    return {std::move(scans[0]).value(), std::move(scans[1]).value()};
}

/// The transform with another scale, which leaves `centre` going where it went.
Transform resized(Transform transform, double scale, const Point& centre) {
    const Point place = transform(centre);
    transform.scale = scale;
    transform.translation = detail::plus(transform.translation, detail::minus(place, transform(centre)));
    return transform;
}

/// A monitor for one of `count` equal steps.
Monitor share_of(const Monitor& monitor, std::size_t step, std::size_t count) {
    return monitor.part(static_cast<double>(step) / static_cast<double>(count),
                        static_cast<double>(step + 1) / static_cast<double>(count));
}

/// The result of a search at about one scale.
struct Finding {
    Alignment alignment;
    Agreement agreement;
};

/// Searches at the scale of `options.start`, with each of the `efforts` in turn until a fit leaves no doubt.
Finding search_once(const Scan& moving, const Scan& fixed, const AlignOptions& options, std::span<const Effort> efforts,
                    const Monitor& monitor) {
    const Pairing pairing(moving, fixed, options);
    const Pose given = pairing.pose_of(options.start);
    Matcher matcher(pairing.probe(), pairing.target(), options.samples);
    Search search(matcher, options);
    Judge judge(matcher, given, options.refine_only);

    Finding finding;
    std::vector<Candidate> found;
    for (std::size_t i = 0; i < efforts.size(); ++i) {
        const Monitor round = share_of(monitor, i, efforts.size());
        std::ranges::copy(judge.measured(search.finalists(given, efforts[i], round.part(0, 0.6))),
                          std::back_inserter(found));
        Candidate best = options.refine_only ? search.polished(given, round.part(0.6, 0.7)) : judge.choose(found);
        std::vector<Candidate> slid = judge.measured(search.neighbours(best, round.part(0.7, 0.8)));
        if (!options.refine_only) {
            slid.push_back(best);
            best = judge.choose(slid);
            search.finish(best, round.part(0.8, 1));
        }
        best = judge.measured({best}).front();
        finding = {{pairing.transform_of(best.pose), judge.outcome(best, slid, found), search.iterations(),
                    best.inliers, best.rms * pairing.unit_of(best.pose)},
                   best.agreement};
        // A left bone fits a right one loosely. Its mirror image is no better than itself if it is symmetric.
        if (best.agreement.score() < 5 && finding.alignment.outcome != AlignOutcome::local_minimum) {
            const Candidate image = judge.measured({search.mirror_image(best, {.stop = monitor.stop})}).front();
            if (is_mirrored(best.agreement, image.agreement)) {
                finding.alignment.outcome = AlignOutcome::mirrored;
                break;
            }
        }
        // Where a fit has many conflicts, a better one may have been overlooked.
        if (finding.alignment.converged() && best.agreement.conflict() < 0.15 * best.agreement.support()) {
            break;
        }
    }
    return finding;
}

/// Searches at one scale after another, until a fit leaves no doubt.
Alignment search_scales(const Scan& moving, const Scan& fixed, const AlignOptions& options, const Monitor& monitor) {
    const std::vector<double> scales = scales_to_try(moving, fixed, options.start.scale);
    std::vector<Finding> findings;
    std::size_t iterations = 0;
    const auto search_at = [&](double scale, const Monitor& part) {
        AlignOptions at_scale = options;
        at_scale.start = resized(options.start, scale, moving.centroid());
        Finding finding = search_once(moving, fixed, at_scale, {&usual_effort, 1}, part);
        iterations += finding.alignment.iterations;
        return finding;
    };
    for (const double scale : scales) {
        const Monitor step = share_of(monitor, findings.size(), scales.size());
        Finding& finding = findings.emplace_back(search_at(scale, step.part(0, 0.5)));
        const auto& [alignment, fit] = finding;
        // The rivals of a fit are found only by a search at its own scale.
        if (alignment.converged() && std::abs(std::log(alignment.transform.scale / scale)) > 0.12) {
            finding = search_at(alignment.transform.scale, step.part(0.5, 1));
        }
        const bool are_whole = std::abs(std::log(alignment.transform.scale * moving.radius / fixed.radius)) < 0.25;
        if (alignment.converged() && (fit.score() > 5 || (are_whole && fit.support() > 0.85))) {
            break;
        }
    }
    // With the scale free, a small piece fits many places loosely, so an odd scale has to fit much better.
    const auto merit = [&](const Finding& finding) {
        const bool is_natural = is_natural_scale(finding.alignment.transform.scale, options.start.scale);
        return finding.agreement.score() * (is_natural ? 1 : 0.6);
    };
    const Finding& best = *std::ranges::max_element(findings, {}, merit);
    const auto is_rival = [&](const Finding& other) {
        return merit(other) > rival_share * merit(best) &&
               std::abs(std::log(other.alignment.transform.scale / best.alignment.transform.scale)) > 0.1;
    };
    Alignment result = best.alignment;
    result.iterations = iterations;
    if (result.converged() && std::ranges::any_of(findings, is_rival)) {
        result.outcome = AlignOutcome::ambiguous;
    }
    return result;
}

} // namespace
} // namespace alignment

std::string_view to_string(AlignOutcome outcome) {
    constexpr std::array names{"converged", "iteration_limit", "poor_fit", "no_overlap",
                               "ambiguous", "local_minimum",   "mirrored"};
    return names.at(static_cast<std::size_t>(outcome));
}

Alignment align(const DeviceMesh& moving, const DeviceMesh& fixed, const AlignOptions& options,
                const Monitor& monitor) {
    alignment::check_options(options);
    monitor.report(0);
    const auto [from, onto] = alignment::scans_of(moving, fixed);
    Alignment result{.transform = options.start};
    if (from.radius > 0 && onto.radius > 0) {
        constexpr std::array efforts{alignment::usual_effort, alignment::great_effort};
        const std::span rounds(efforts.data(), options.refine_only ? 1 : 2);
        result = options.with_scale && !options.refine_only
                     ? alignment::search_scales(from, onto, options, monitor)
                     : alignment::search_once(from, onto, options, rounds, monitor).alignment;
    }
    monitor.report(1);
    return result;
}

Alignment align(const Context& context, const Mesh& moving, const Mesh& fixed, const AlignOptions& options,
                const Monitor& monitor) {
    return align(DeviceMesh(context, moving), DeviceMesh(context, fixed), options, monitor);
}

Transform polish(const DeviceMesh& moving, const DeviceMesh& fixed, const AlignOptions& options,
                 const Monitor& monitor) {
    alignment::check_options(options);
    monitor.report(0);
    const auto [from, onto] = alignment::scans_of(moving, fixed);
    Transform result = options.start;
    if (from.radius > 0 && onto.radius > 0) {
        const alignment::Pairing pairing(from, onto, options);
        alignment::Matcher matcher(pairing.probe(), pairing.target(), options.samples);
        alignment::Search search(matcher, options);
        result = pairing.transform_of(search.polished(pairing.pose_of(options.start), monitor).pose);
    }
    monitor.report(1);
    return result;
}

} // namespace clbuf::mesh
