#pragma once

// The parts of `compare`'s JSON that other commands print too.

#include <clbuf/mesh/compare.hpp>

#include <nlohmann/json.hpp>

namespace clbuf::cli {

using Json = nlohmann::ordered_json;

Json statistics_json(const mesh::Statistics& statistics);
Json signed_deviation_json(const mesh::Deviation& deviation);
Json alignment_json(const mesh::Alignment& alignment);

/// The whole output. Bytes of a file's name that are not UTF-8 become replacement characters.
std::string json_text(const Json& json);

} // namespace clbuf::cli
