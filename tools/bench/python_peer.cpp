#include "python_peer.hpp"

#include "../../tests/support/process.hpp"
#include "harness.hpp"

#include <cstdlib>
#include <sstream>

namespace clbuf::bench {

std::optional<PeerResult> run_python_peer(std::vector<std::string> words) {
    const char* const python = std::getenv("CLBUF_BENCH_PYTHON");
    if (python == nullptr) {
        return std::nullopt;
    }
    words.insert(words.begin(), {python, CLBUF_BENCH_FOLDER "/peers.py"});
    const test::Outcome outcome = test::run_program(words);
    PeerResult result;
    require(outcome.status == 0 && std::istringstream(outcome.out) >> result.seconds >> result.figure, outcome.err);
    return result;
}

} // namespace clbuf::bench
