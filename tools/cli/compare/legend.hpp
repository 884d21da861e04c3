#pragma once

#include "canvas.hpp"

namespace clbuf::cli {

constexpr int legend_width = 400;

/// Draws the labelled colour bar from `left` on, and names the neutral colour if `shown` has it.
void draw_legend(Canvas& canvas, int left, int height, const ColourMap& colours, const mesh::Deviation& shown);

} // namespace clbuf::cli
