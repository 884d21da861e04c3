// Usage: cache-user FILE.cl return|static|exit|thread
// Launches the kernel `answer`, prints its result, and ends in the given way with the module still unsaved.

#include "os/program.hpp"

#include <clbuf/clbuf.hpp>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <thread>

namespace {

std::optional<clbuf::Context> outlives_main;

void print_answer(const clbuf::Context& context, const std::string& file) {
    clbuf::BufferGPU<int> out(context, 1);
    clbuf::Module::load(context, file).kernel("answer")(clbuf::Range{1}, out);
    const int answer = out.download().front();
    std::printf("%d\n", answer);
}

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    const std::vector<std::string> words = clbuf::os::start_program(argc, argv);
    const std::string_view ending = words.at(1);
    const clbuf::Context context;
    if (ending == "static" || ending == "thread") {
        outlives_main = context;
    }
    if (ending == "thread") {
        std::thread(print_answer, context, words[0]).join();
    } else {
        print_answer(context, words[0]);
    }
    if (ending == "exit") {
        std::exit(0);
    }
}
