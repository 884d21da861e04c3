#pragma once

#include <clbuf/mesh/geometry.hpp>

#include <optional>

namespace clbuf::mesh::detail {

/// For each vertex, the first of its group. Only those in `seam` join groups, within the `wanted` or default tolerance.
std::vector<std::uint32_t> weld_groups(const Mesh& mesh, std::span<const std::uint32_t> seam,
                                       std::optional<double> wanted);

} // namespace clbuf::mesh::detail
