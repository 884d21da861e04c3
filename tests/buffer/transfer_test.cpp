#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/clbuf.hpp>

#include <future>
#include <numeric>

using namespace clbuf;
using test::check_throws;
using test::shared_context;

static_assert(std::ranges::contiguous_range<PinnedBuffer<float>>);

TEST_CASE("the source of an upload may change as soon as it returns") {
    for (const std::size_t count : {1, 1000, 100'000}) {
        BufferGPU<int> values(shared_context(), 100 * count);
        std::vector<int> piece(count);
        for (int index = 0; index < 100; ++index) {
            std::ranges::fill(piece, index);
            const auto target = values.view(index * count, count);
            index % 3 == 0 ? static_cast<void>(target.upload_async(piece)) : target.upload(piece);
        }
        const auto result = values.download();
        std::size_t at = 0;
        CHECK(std::ranges::all_of(result, [&](int value) { return std::cmp_equal(value, at++ / count); }));
    }
}

TEST_CASE("large transfers pass through pinned memory whole, under every wait policy [threads]") {
    for (const WaitPolicy wait : {WaitPolicy::block, WaitPolicy::yield, WaitPolicy::spin}) {
        const Context context(test::with_shared_memory(false, {.wait = wait}));
        for (const std::size_t count : {7, 600'011, wait == WaitPolicy::block ? 10'000'019 : 1'048'576}) {
            std::vector<std::uint32_t> source(count);
            std::iota(source.begin(), source.end(), 1U);
            BufferGPU<std::uint32_t> values(context, count + 2);
            values.upload(source, 1);
            CHECK(values.view(1, count).download() == source);
            CHECK(values.view(count + 1, 1).download() == std::vector{0U});
        }
        CHECK(context.stats().pinned_allocations > 0);
        CHECK(context.stats().pinned_bytes_in_use == 0);
    }
}

TEST_CASE("with no transfer threads nothing is pinned") {
    const Context context(test::with_shared_memory(false, {.transfer_threads = 0}));
    const std::vector source(2'000'000, 3);
    CHECK(BufferGPU<int>(context, source).download() == source);
    CHECK(context.stats().pinned_allocations == 0);
}

TEST_CASE("pinned buffers start zeroed, come from a pool, and wait for their transfers") {
    const Context context;
    BufferGPU<int> values(context, 1'000'000);
    for (int round = 1; round <= 4; ++round) {
        PinnedBuffer<int> host(context, values.count());
        CHECK(host[999'999] == 0);
        std::ranges::fill(host, round);
        values.upload_async(host);
        std::ranges::fill(host, -1);
        values.download_async(host);
        CHECK(std::ranges::count(std::as_const(host), round) == 1'000'000);
    }
    CHECK(context.stats().pinned_allocations == 1);
    context.trim();
    CHECK(context.stats().pinned_bytes_held == 0);

    PinnedBuffer<int> foreign(shared_context(), values.count());
    check_throws<ArgumentError>([&] { values.download_async(foreign); }, {"another context"});
    check_throws<ArgumentError>([&] { values.upload_async(PinnedBuffer<int>(context, 3)); }, {"has 3 elements"});
    check_throws<OutOfMemory>([&] { PinnedBuffer<int>(context, std::size_t{1} << 60U); }, {"cannot pin"});
}

TEST_CASE("a transfer keeps its host memory, and that outlives the context") {
    const Context context;
    BufferGPU<int> values(context, 2'000'000);
    {
        PinnedBuffer<int> doomed(context, values.count(), uninitialized);
        std::ranges::fill(doomed, 5);
        values.upload_async(doomed);
    }
    const PinnedBuffer<int> zeroes(context, values.count());
    const Download<int> download = values.download_async();
    context.release();
    CHECK(download.ready());
    CHECK(std::ranges::count(download.get(), 5) == 2'000'000);
}

TEST_CASE("a completion callback runs once, and may use the library [threads]") {
    BufferGPU<int> values(shared_context(), 2);
    std::promise<std::vector<int>> seen;
    values.upload_async(std::array{4, 5}).on_complete([&](const std::exception_ptr& error) {
        shared_context().finish();
        seen.set_value(error ? std::vector<int>() : values.download());
    });
    CHECK(seen.get_future().get() == std::vector{4, 5});

    int calls = 0;
    values.download_async().on_complete([](const std::exception_ptr&) { throw std::runtime_error("only logged"); });
    values.download_async().on_complete([&](const std::exception_ptr&) { ++calls; });
    shared_context().finish();
    CHECK(calls == 1);
}

TEST_CASE("a callback may hold the last reference to its context [threads]") {
    std::promise<void> dropped;
    const auto destroyed = std::make_shared<std::promise<void>>();
    const std::future<void> gone = destroyed->get_future();
    std::shared_ptr<BufferGPU<int>> values(new BufferGPU<int>(Context(), 2), [destroyed](BufferGPU<int>* buffer) {
        delete buffer;
        destroyed->set_value();
    });
    const std::shared_future<void> last_holder = dropped.get_future();
    values->download_async().on_complete([values, last_holder](const std::exception_ptr&) { last_holder.wait(); });
    values.reset();
    dropped.set_value();
    CHECK(gone.wait_for(std::chrono::minutes(1)) == std::future_status::ready);
}

TEST_CASE("without a callback thread, callbacks run in finish") {
    const Context context({.callback_thread = false});
    std::thread::id caller;
    const auto download = BufferGPU<int>(context, 2).download_async();
    download.on_complete([&](const std::exception_ptr&) { caller = std::this_thread::get_id(); });
    download.wait();
    CHECK((caller == std::thread::id()));
    context.finish();
    CHECK((caller == std::this_thread::get_id()));
}
