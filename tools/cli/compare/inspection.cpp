#include "inspection.hpp"

#include <spdlog/fmt/fmt.h>

#include <cmath>

namespace clbuf::cli {
namespace {

/// A share that is within is rounded down, so that 100% means all.
std::string percent_within(double share) {
    return fmt::format("{:g}%", std::floor(1e4 * share + 1e-9) / 100);
}

const char* whole_of(const mesh::Deviation& deviation) {
    return deviation.surface ? "area" : "points";
}

std::string extreme_text(const char* name, const std::optional<mesh::Extreme>& extreme) {
    if (!extreme) {
        return "";
    }
    const auto [x, y, z] = extreme->position;
    // Survey coordinates need ten digits to place a millimetre.
    const int digits = std::max({std::abs(x), std::abs(y), std::abs(z)}) > 1e4 ? 10 : 6;
    return fmt::format("  {:9}{:.6g} at ({:.{}g}, {:.{}g}, {:.{}g})\n", name, extreme->distance, x, digits, y, digits,
                       z, digits);
}

std::string direction_text(const char* title, const std::optional<mesh::Deviation>& deviation,
                           const CompareRequest& request) {
    if (!deviation) {
        return "";
    }
    std::string text;
    if (const auto& check = deviation->tolerance) {
        text += fmt::format("  {:9}{} of the {} within {:g}", "share", percent_within(check->within),
                            whole_of(*deviation), request.tolerance.value_or(0));
        if (check->within_overlap && deviation->overlap.count != deviation->all.count) {
            text += fmt::format(", and {} of the overlap", percent_within(*check->within_overlap));
        }
        text += '\n' + extreme_text("lowest", check->lowest) + extreme_text("highest", check->highest);
    }
    if (request.max_distance || request.along_normals) {
        const std::string limit = request.max_distance ? fmt::format(" within {:g}", *request.max_distance) : "";
        text += fmt::format("  {:9}{:.4g}% of the {} ({} vertices), with nothing{}{}\n", "left out",
                            100 * deviation->left_out.share, whole_of(*deviation), deviation->left_out.vertices, limit,
                            request.along_normals ? " along the normal" : "");
    }
    if (request.wants_signs() && !deviation->is_signed) {
        text += fmt::format("  {:9}none: {}\n", "signs", why_no_signs);
    }
    return text.empty() ? "" : fmt::format("\n{}\n{}", title, text);
}

std::string requirement_text(const Report& report) {
    const mesh::Deviation& inspected = report.comparison.inspected();
    return fmt::format("{} of {}'s {} within {:g}, and {:.8g}% required",
                       percent_within(inspected.tolerance.value().within), report.comparison.inspects_a() ? 'A' : 'B',
                       whole_of(inspected), report.request.tolerance.value(),
                       100 * report.request.required_share.value());
}

} // namespace

std::string inspection_text(const Report& report) {
    std::string text = direction_text("A to B", report.comparison.a_to_b, report.request) +
                       direction_text("B to A", report.comparison.b_to_a, report.request);
    if (report.request.required_share) {
        const std::optional<std::string> missed = missed_requirement(report);
        text +=
            missed ? fmt::format("\nFailed: {}\n", *missed) : fmt::format("\nPassed: {}\n", requirement_text(report));
    }
    return text;
}

std::optional<std::string> missed_requirement(const Report& report) {
    if (!report.request.required_share) {
        return std::nullopt;
    }
    switch (report.comparison.verdict(*report.request.required_share)) {
    case mesh::Verdict::passed:
        return std::nullopt;
    case mesh::Verdict::not_aligned:
        return "the alignment has not converged, so the tolerance cannot be judged";
    case mesh::Verdict::unproven:
        return "no point was found beyond the tolerance, but the search could not rule one out; require 0.9999, or "
               "widen the tolerance";
    case mesh::Verdict::too_little_within:
        break;
    }
    return requirement_text(report);
}

} // namespace clbuf::cli
