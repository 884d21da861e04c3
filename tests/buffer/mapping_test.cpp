#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/clbuf.hpp>

using namespace clbuf;
using test::check_throws;

TEST_CASE("a mapping reads and writes the buffer, and locks it meanwhile") {
    for (const bool shared : {true, false}) {
        CAPTURE(shared);
        const Context context(test::with_shared_memory(shared));
        BufferGPU<int> values(context, std::vector{1, 2, 3, 4}, {.name = "values"});
        {
            const auto middle = values.view(1, 2).map();
            const auto last = values.view(3, 1).map();
            const std::span<int> span = middle.span();
            span[0] += span[1];
            last[0] = 0;
            CHECK((context.stats().pinned_bytes_in_use == 0) == shared);
            check_throws<ArgumentError>([&] { values.resize(2); }, {"resize", "'values'", "mapped"});
            check_throws<ArgumentError>([&] { values.assign({1}); }, {"mapped"});
            check_throws<ArgumentError>([&] { values.download(); }, {"mapped"});
            check_throws<ArgumentError>([&] { values.map(); }, {"mapped"});
        }
        auto reading = std::as_const(values).map();
        CHECK(std::ranges::equal(reading, std::vector{1, 5, 3, 0}));
        CHECK(std::ranges::equal(std::as_const(values).map(), values.download()));
        check_throws<ArgumentError>([&] { values.fill(0); }, {"mapped"});
        reading.unmap();
        CHECK(reading.size() == 0);
        values.resize(5);
    }
}

TEST_CASE("mapped memory outlives its buffer and its context") {
    for (const bool shared : {true, false}) {
        CAPTURE(shared);
        const Context context(test::with_shared_memory(shared));
        BufferGPU<int> values(context, std::vector{1, 2});
        auto mapping = values.map();
        values.release();
        BufferGPU<int> next(context, std::vector{8, 9});
        CHECK(mapping[1] == 2);
        mapping.unmap();
        CHECK(context.stats().live_buffers == 1);

        mapping = next.map();
        context.release();
        CHECK(mapping[1] == 9);
        mapping.unmap();
    }
}

TEST_CASE("a lasting mapping's memory goes to no other buffer after it ends") {
    for (const bool shared : {true, false}) {
        CAPTURE(shared);
        const Context context(test::with_shared_memory(shared));
        BufferGPU<int> values(context, std::vector{1, 2});
        {
            LastingMapping mapping(values);
            auto* const mapped = reinterpret_cast<int*>(mapping.bytes().data());
            mapped[0] = 5;
            mapping.unmap();
            values.resize(100'000);
            context.trim();
            const BufferGPU<int> next(context, std::vector{8, 9});
            CHECK(mapped[1] == 2);
            mapped[0] = 6;
            CHECK(values.view(0, 2).download() == std::vector{5, 2});
            CHECK(next.download() == std::vector{8, 9});
        }
        values.release();
        CHECK(context.stats().bytes_in_use == 0);
        CHECK(context.stats().live_buffers == 0);
    }
}
