#pragma once

#include "region.hpp"

#include <clbuf/context.hpp>
#include <clbuf/mesh/deviation.hpp>
#include <clbuf/mesh/monitor.hpp>

namespace clbuf::mesh::detail {

/// What find_matching gives, for a target that passes through the device in pieces of up to `limit`.
Matching find_matching_in_pieces(const Context& context, const Region& source, const Region& target, std::size_t limit,
                                 const Monitor& monitor);

} // namespace clbuf::mesh::detail
