#pragma once

#include "input.hpp"

#include <clbuf/sampler.hpp>

#include <set>

namespace clbuf::cli {

/// Makes an array of H x W, or D x H x W, into an image's pixels. A further axis holds up to 4 channels.
/// `calls` are the kinds that may use it, as SourceText::pixel_calls() gives them. They decide whether small integers
/// are seen as they are, or as floats; it throws if they do not, or do not suit the array.
Input image_input(const Context& context, const Parameter& parameter, Array array, const std::set<char>& calls);

/// Parses the likes of "sampler:linear,repeat,normalized".
Sampler parse_sampler(std::string_view text);

} // namespace clbuf::cli
