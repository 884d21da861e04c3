#pragma once

#include "scan.hpp"

namespace clbuf::mesh::alignment {

/// The scales to search at, the likeliest first: the given one, a change of units from it, the one that makes the
/// areas equal, and then steps to either side of that.
std::vector<double> scales_to_try(const Scan& moving, const Scan& fixed, double given);

/// Whether a scale is near the given one, or differs from that by a change of units.
bool is_natural_scale(double scale, double given);

} // namespace clbuf::mesh::alignment
