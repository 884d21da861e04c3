#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clbuf::bench {

struct PeerResult {
    double seconds = 0;
    double figure = 0;
};

/// Runs peers.py with the Python that CLBUF_BENCH_PYTHON names, if any.
std::optional<PeerResult> run_python_peer(std::vector<std::string> words);

} // namespace clbuf::bench
