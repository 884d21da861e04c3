#pragma once

// Parallel primitives over buffers and views. Each runs on this thread's queue, and waits only if it says so.
// Each comes in two forms: a function of Buffers and RawViews, which checks types at run time, and a template over it.

#include <clbuf/algorithm/bounds.hpp>
#include <clbuf/algorithm/compact.hpp>
#include <clbuf/algorithm/extrema.hpp>
#include <clbuf/algorithm/gather_scatter.hpp>
#include <clbuf/algorithm/histogram.hpp>
#include <clbuf/algorithm/reduce.hpp>
#include <clbuf/algorithm/reduce_by_key.hpp>
#include <clbuf/algorithm/scan.hpp>
#include <clbuf/algorithm/select_ranks.hpp>
#include <clbuf/algorithm/sort.hpp>
#include <clbuf/export.hpp>
#include <clbuf/sources.hpp>

namespace clbuf {

/// The primitives' own OpenCL C files, under "algorithm/".
CLBUF_API const Sources& algorithm_kernels();

} // namespace clbuf
