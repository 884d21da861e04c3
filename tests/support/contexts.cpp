#include "contexts.hpp"

#include <cstdlib>
#include <string_view>

namespace clbuf::test {

ContextOptions test_options(ContextOptions options) {
    const char* pooling = std::getenv("CLBUF_TEST_POOLING");
    options.pooling = options.pooling && (pooling == nullptr || std::string_view(pooling) != "0");
    return options;
}

bool skips_slow_cases() {
    const char* slow = std::getenv("CLBUF_TEST_SLOW");
    return slow == nullptr || std::string_view(slow) != "1";
}

const Context& shared_context() {
    static const Context context(test_options());
    return context;
}

ContextOptions with_shared_memory(bool shared, ContextOptions options) {
    options.configure = [shared](Device& device) { device.shares_host_memory = shared; };
    options.transfer_threads = options.transfer_threads.value_or(3);
    return test_options(std::move(options));
}

} // namespace clbuf::test
