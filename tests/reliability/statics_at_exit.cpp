// Leaves every kind of object to the static destructors. They are registered "before" or "after" the driver's own.

#include <clbuf/clbuf.hpp>

#include <cstdio>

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

    void start() {
        const clbuf::QueueScope scope(queue);
        kernel(clbuf::Range{1000}.rounded_up(), values, values, 1000, 1);
        transfer = values.download_async(host);
        transfer.on_complete([](const std::exception_ptr& error) { std::puts(error ? "failed" : "completed"); });
    }
};

std::unique_ptr<Application> registered_before;

} // namespace

int main(int /*argc*/, char** argv) { // NOLINT(bugprone-exception-escape)
    if (std::string_view(argv[1]) == "before") {
        registered_before = std::make_unique<Application>();
        registered_before->start();
    } else {
        static Application registered_after;
        registered_after.start();
    }
}
