// Leaves every kind of object to the static destructors. They are registered "before" or "after" the driver's own.
// With "fork", a child process exits too. With "callback", a callback holds the last reference as the process exits.

#include "os/program.hpp"

#include <clbuf/clbuf.hpp>

#include <cstdio>
#include <cstdlib>
#include <future>
#include <thread>
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace {

struct Application {
    clbuf::Context context{{.guard = false}};
    clbuf::BufferGPU<std::uint32_t> values{context, 1000};
    clbuf::BufferGPU<float> mapped{context, 10};
    clbuf::Mapping<float> mapping = mapped.map();
    clbuf::PinnedBuffer<std::uint32_t> host{context, 1000};
    clbuf::Queue queue{context};
    clbuf::Kernel kernel =
        clbuf::Module::load(context, CLBUF_SOURCE_DIR "/tests/reliability/kernels.cl").kernel("mix_in");
    clbuf::Transfer transfer;

    void launch() { kernel(clbuf::Range{1000}.rounded_up(), values, values, 1000, 1); }

    void start() {
        const clbuf::QueueScope scope(queue);
        launch();
        transfer = values.download_async(host);
        transfer.on_complete([](const std::exception_ptr& error) { std::puts(error ? "failed" : "completed"); });
    }
};

std::unique_ptr<Application> registered_before;

void leave_to_a_callback() {
    auto application = std::make_shared<Application>();
    application->start();
    std::promise<void> let_go;
    const std::weak_ptr<Application> alive = application;
    application->transfer.on_complete(
        [application, alone = let_go.get_future().share()](const std::exception_ptr&) { alone.wait(); });
    application.reset();
    let_go.set_value();
    while (!alive.expired()) {
        std::this_thread::yield();
    }
    // The callback's thread is now saving the module.
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    const std::string scene = clbuf::os::start_program(argc, argv).at(0);
    if (scene == "callback") {
        leave_to_a_callback();
    } else if (scene == "before") {
        registered_before = std::make_unique<Application>();
        registered_before->start();
    } else {
#ifndef _WIN32
        if (scene == "fork") {
            // Mesa's own exit handlers crash in any forked child. This registers them early, so that it never gets
            // there.
            Application earlier;
            earlier.launch();
            earlier.context.finish();
        }
        // Runs after the application's destructor. A leak checker would miss the threads that a child does not have.
        static const pid_t parent = getpid();
        std::atexit([] { getpid() == parent ? void() : std::_Exit(0); });
#endif
        static Application registered_after;
        registered_after.start();
#ifndef _WIN32
        if (scene == "fork") {
            registered_after.context.finish();
            std::fflush(stdout);
            int status = 0;
            return fork() == 0 || (wait(&status) > 0 && status == 0) ? 0 : 1;
        }
#endif
    }
}
