#pragma once

#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/clbuf.hpp>

#include <string>

namespace clbuf::test {

/// A module whose kernel `answer` writes this expression.
inline std::string answering(const std::string& expression) {
    return "kernel void answer(global int* out) { *out = " + expression + "; }\n";
}

inline int answer_of(const Context& context, const Kernel& kernel) {
    BufferGPU<int> out(context, 1);
    kernel(Range{1}, out);
    return out.download().front();
}

/// As in launch.cl.
struct Pair {
    float weight;
    std::int32_t label;
};

/// The module in tests/kernel/launch.cl, built once.
inline const Module& launch_module() {
    static const Module module = Module::load(shared_context(), CLBUF_SOURCE_DIR "/tests/kernel/launch.cl");
    return module;
}

/// Counts the times that a context runs the compiler.
struct BuildCounter {
    ContextOptions counting(ContextOptions options = {}) {
        options.log.level = LogLevel::debug;
        options.log.callback = [this](LogLevel level, std::string_view message) {
            builds += message.starts_with("built ") ? 1 : 0;
            errors += level == LogLevel::error ? 1 : 0;
        };
        return test_options(options);
    }

    int builds = 0;
    int errors = 0;
};

} // namespace clbuf::test
