#include "alignment.hpp"

#include "../messages.hpp"

#include <clbuf/mesh/read.hpp>

#include <algorithm>
#include <cmath>

namespace clbuf::cli {
namespace {

std::string_view meaning_of(mesh::AlignOutcome outcome) {
    switch (outcome) {
    case mesh::AlignOutcome::iteration_limit:
        return "the pose was still moving";
    case mesh::AlignOutcome::no_overlap:
        return "the shapes have too little in common";
    case mesh::AlignOutcome::ambiguous:
        return "another pose fits about as well";
    case mesh::AlignOutcome::local_minimum:
        return "a pose far from the given one fits better";
    case mesh::AlignOutcome::mirrored:
        return "the mirror image of A fits much better";
    default:
        return "even in the best pose the shapes differ too much to be sure of it";
    }
}

std::string advice_for(mesh::AlignOutcome outcome, const AlignRequest& request) {
    const bool has_landmarks = !request.landmarks.empty();
    if (outcome == mesh::AlignOutcome::local_minimum) {
        return has_landmarks ? "Check that both lists have the landmarks in the same order, or leave out --landmarks"
                             : "Leave out --refine to take that pose";
    }
    if (outcome == mesh::AlignOutcome::mirrored) {
        return "Mirror A by a --transform whose diagonal is -1, 1, 1, 1";
    }
    if (outcome == mesh::AlignOutcome::iteration_limit) {
        return "Keep the pose with --save-transform, and go on from it with --transform and --refine";
    }
    const bool is_steered = has_landmarks || request.refines;
    if (outcome == mesh::AlignOutcome::ambiguous && is_steered) {
        return "The shapes can slide on each other: if you know the pose, give it by --transform without --align";
    }
    std::string steer =
        is_steered ? "Check the starting pose" : "Steer it with --landmarks, or --transform and --refine";
    if (outcome == mesh::AlignOutcome::ambiguous) {
        return steer;
    }
    return steer + ", crop both to what they share (clbuf convert --crop)" +
           (request.scales ? "" : ", or add --scale if their sizes differ");
}

} // namespace

std::vector<std::string> AlignRequest::inputs() const {
    std::vector<std::string> files = landmarks;
    if (transform) {
        files.push_back(*transform);
    }
    return files;
}

StartingPose starting_pose(const AlignRequest& request) {
    StartingPose pose;
    if (request.transform) {
        pose.given = mesh::read_transform(*request.transform);
    }
    if (request.aligns) {
        pose.options = {.with_scale = request.scales, .refine_only = request.refines || !request.landmarks.empty()};
    }
    if (pose.options && !request.landmarks.empty()) {
        const mesh::Mesh on_a =
            transformed(mesh::read_mesh(request.landmarks[0]), pose.given.value_or(mesh::Transform{}));
        const mesh::Mesh on_b = mesh::read_mesh(request.landmarks[1]);
        try {
            pose.options->start = mesh::fit_landmarks(on_a.vertices, on_b.vertices, request.scales);
        } catch (const ArgumentError& error) {
            reject("{} and {}: {}", request.landmarks[0], request.landmarks[1], error.what());
        }
    }
    return pose;
}

std::string explain(mesh::AlignOutcome outcome, const AlignRequest& request) {
    return fmt::format("the alignment has not converged ({}): {}, so the distances may be wrong. {}.",
                       to_string(outcome), meaning_of(outcome), advice_for(outcome, request));
}

std::optional<std::string> units_remark(const mesh::Mesh& a, const mesh::Mesh& b, const mesh::Comparison& comparison) {
    const bool by_area = comparison.a.area > 0 && comparison.b.area > 0;
    const double size_a = by_area ? std::sqrt(comparison.a.area) : bounds(a).diagonal();
    const double size_b = by_area ? std::sqrt(comparison.b.area) : bounds(b).diagonal();
    const double smaller = std::min(size_a, size_b);
    const double ratio = std::max(size_a, size_b) / smaller;
    const std::optional<double> factor = mesh::likely_unit_factor(ratio);
    const std::optional<mesh::Deviation>& from_smaller = size_a < size_b ? comparison.a_to_b : comparison.b_to_a;
    if (!factor || (from_smaller && from_smaller->all.p75 < 0.01 * smaller)) {
        return std::nullopt;
    }
    const std::string_view units = *factor < 20    ? "millimetres and centimetres"
                                   : *factor < 50  ? "millimetres and inches"
                                   : *factor < 500 ? "centimetres and metres"
                                                   : "millimetres and metres";
    return fmt::format("{} is {:.4g} times as large as {}, so their units may differ by a factor of {:g}, as {} do. If "
                       "so, rescale one (clbuf convert --factor), or use --align --scale.",
                       size_a < size_b ? 'B' : 'A', ratio, size_a < size_b ? 'A' : 'B', *factor, units);
}

} // namespace clbuf::cli
