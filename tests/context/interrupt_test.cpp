#include "support/contexts.hpp"
#include "support/raw_opencl.hpp"

#include <clbuf/clbuf.hpp>

using namespace clbuf;

TEST_CASE("a wait that is interrupted leaves the work to go on") {
    for (const bool shared : {true, false}) {
        CAPTURE(shared);
        const Context context(test::with_shared_memory(shared));
        BufferGPU<int> values(context, std::vector{1, 2});
        const BufferGPU<int> source(context, std::vector{3, 4});
        test::Gate gate(context, Queue::current(context));
        values.copy_from(source);
        const Download<int> download = values.download_async();
        const InterruptScope scope([] { throw std::domain_error("interrupted"); });
        CHECK_THROWS_AS(context.finish(), std::domain_error);
        CHECK_THROWS_AS(values.download(), std::domain_error);
        CHECK_THROWS_AS(download.wait(), std::domain_error);

        const InterruptScope patient([] {});
        gate.open();
        CHECK(values.download() == std::vector{3, 4});
    }
}
