#pragma once

#include "launch.hpp"

#include <clbuf/mesh/device_mesh.hpp>

#include <span>

namespace clbuf::mesh::detail {

/// A mesh, or one piece of a mesh that is too large for the device, with the whole mesh's labels and agreement.
struct LabelledPiece {
    const DeviceMesh& mesh;
    In<std::uint32_t> labels;
    In<std::int8_t> agreement;
};

/// Shows each piece in turn to a visitor. All pieces have one origin.
using PieceTour = std::function<void(const std::function<void(const LabelledPiece&)>&)>;

/// cl/mesh/device/orient.cl describes it.
struct BodyRule {
    float rate;
    std::uint32_t group;
    std::int32_t facing;
    std::uint32_t counts;
};

/// Which way each body faces, and which are solids. The last four are as in Orientation.
struct BodyVerdicts {
    std::vector<BodyRule> rules;
    std::size_t solids = 0;
    bool is_watertight = true;
    bool has_sheets = false;
    bool cavities_overlap = false;
};

/// `core` and `whole` are the mesh's bounds without and with its strays, relative to the pieces' origin.
BodyVerdicts judge_bodies(const Context& context, std::span<const Body> bodies, const Bounds& core, const Bounds& whole,
                          const PieceTour& tour);

Orientation orient(const LabelledPiece& piece, const BodyVerdicts& verdicts);

} // namespace clbuf::mesh::detail
