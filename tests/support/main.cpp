#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include "os/program.hpp"

namespace {

// Tests, and the programs that they start, keep out of the user's cache folder.
[[maybe_unused]] const bool no_disk_cache = (clbuf::os::suggest_environment("CLBUF_CACHE_DIR", "off"), true);

} // namespace
