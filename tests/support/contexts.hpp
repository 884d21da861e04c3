#pragma once

#include <clbuf/context.hpp>

namespace clbuf::test {

/// `options`, with pooling off if CLBUF_TEST_POOLING=0, so that a bounds checker sees each buffer's true end.
ContextOptions test_options(ContextOptions options = {});

/// Whether to skip the few cases that take many seconds each. CLBUF_TEST_SLOW=1 runs them.
bool skips_slow_cases();

/// One context for the whole test program, so that its modules are built once.
const Context& shared_context();

/// Options that send a context down the paths for shared or for separate memory, whatever the device has.
ContextOptions with_shared_memory(bool shared, ContextOptions options = {});

} // namespace clbuf::test
