#pragma once

// The files that `compare` writes.

#include "requests.hpp"

#include <clbuf/mesh/compare.hpp>

#include <functional>

namespace clbuf::cli {

/// Throws unless each output has a known extension, is no input and no other output, and can be written.
void check_compare_outputs(const CompareRequest& request);

/// Measures more points of A against B.
using Prober = std::function<mesh::Deviation(const mesh::Probes&)>;

/// Writes them all for the inspected mesh, which lies where it was measured.
void write_compare_outputs(const CompareRequest& request, const Context& context, const mesh::Mesh& mesh,
                           const mesh::Comparison& comparison, const Prober& probe);

} // namespace clbuf::cli
