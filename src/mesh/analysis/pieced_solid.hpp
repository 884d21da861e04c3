#pragma once

#include "../device/orientation.hpp"
#include "region.hpp"

#include <clbuf/mesh/monitor.hpp>

namespace clbuf::mesh::detail {

/// The orientation and the inside of a mesh that passes through the device piece by piece.
///
/// Each piece comes with a halo, the triangles that touch it. The device finds the bodies of a piece and its halo, and
/// bodies that share a triangle are then one.
class PiecedSolid {
public:
    /// `whole` must outlive it. No piece has more than half of `limit` triangles before its halo.
    PiecedSolid(const Context& context, const Region& whole, const DeviceMeshOptions& options, std::size_t limit,
                const Monitor& monitor);

    bool has_sheets() const noexcept { return verdicts_.has_sheets; }

    /// The orientation of some of the triangles. It claims no solids, since a part cannot tell what they contain.
    Orientation sheets_among(std::span<const std::uint32_t> triangles) const;

    /// Whether each point, in the mesh's own coordinates, is inside a solid.
    std::vector<bool> contains(std::span<const Point> points, const Monitor& monitor) const;

private:
    struct Piece {
        /// With the halo, in rising order.
        std::vector<std::uint32_t> triangles;
        std::vector<bool> is_own;
    };

    void cut(std::span<const std::uint32_t> triangles, std::size_t most);
    /// Fills in `labels_` and `agreement_`.
    std::vector<Body> find_bodies(const Monitor& monitor);
    /// In a halo, no triangle has a label.
    void tour(const Monitor& monitor, const std::function<void(const Piece&, const LabelledPiece&)>& visit) const;

    Context context_;
    const Region& whole_;
    DeviceMeshOptions options_;
    std::vector<Piece> pieces_;
    /// For each triangle, as in Bodies and Orientation.
    std::vector<std::uint32_t> labels_;
    std::vector<std::int8_t> agreement_;
    std::vector<std::int8_t> facing_;
    std::vector<std::int8_t> weights_;
    BodyVerdicts verdicts_;
};

} // namespace clbuf::mesh::detail
