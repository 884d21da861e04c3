#include "support/files.hpp"
#include "support/process.hpp"

#include <clbuf/clbuf.hpp>
#include <clbuf/os.hpp>

#include <doctest/doctest.h>

#include <numeric>

using namespace clbuf;

TEST_CASE("objects may be destroyed in any order, with work pending") {
    std::array<std::size_t, 5> order{};
    std::iota(order.begin(), order.end(), 0);
    do {
        const auto context = new Context;
        const auto buffer = new BufferGPU<std::uint32_t>(*context, 300);
        const auto view = new BufferView<std::uint32_t>(buffer->view(1, 2));
        const auto queue = new Queue(*context);
        const auto kernel =
            new Kernel(Module::load(*context, CLBUF_SOURCE_DIR "/tests/reliability/kernels.cl").kernel("mix_in"));
        std::array<std::shared_ptr<void>, 5> owners{std::shared_ptr<Context>(context), std::shared_ptr<Buffer>(buffer),
                                                    std::shared_ptr<BufferView<std::uint32_t>>(view),
                                                    std::shared_ptr<Queue>(queue), std::shared_ptr<Kernel>(kernel)};
        const Download<std::uint32_t> download = [&] {
            const QueueScope scope(*queue);
            (*kernel)(Range{2}.rounded_up(), *view, *view, 2, 5);
            return view->download_async();
        }();
        for (const std::size_t index : order) {
            owners.at(index).reset();
        }
        CHECK(download.get()[1] == 5);
    } while (std::next_permutation(order.begin(), order.end()));
}

TEST_CASE("statics may be destroyed at exit, with a launch pending that the driver has not yet compiled") {
    for (const char* moment : {"before", "after", "fork", "callback"}) {
        CAPTURE(std::string(moment));
        const test::TempFolder cold;
        const auto trace = cold.path() / "trace.json";
        const auto outcome =
            test::run_program({"POCL_CACHE_DIR=" + cold.path().string(), "XDG_CACHE_HOME=" + cold.path().string(),
                               "CLBUF_CACHE_DIR=" + cold.path().string() + "/modules", "CLBUF_TRACE=" + trace.string(),
                               os::variable("CLBUF_STATICS_AT_EXIT"), moment});
        CHECK(outcome.status == 0);
        CHECK(outcome.out == "completed\n");
        CHECK(outcome.err == "");
        CHECK(test::read_file(trace).find("mix_in") != std::string::npos);
    }
}
