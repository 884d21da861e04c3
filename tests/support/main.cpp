#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <cstdlib>

namespace {

// Tests, and the programs that they start, keep out of the user's cache folder.
[[maybe_unused]] const int no_disk_cache = setenv("CLBUF_CACHE_DIR", "off", 0);

} // namespace
