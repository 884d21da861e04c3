#include "images.hpp"
#include "support/environment.hpp"

#include <atomic>
#include <cmath>
#include <deque>
#include <sstream>
#include <thread>

using namespace clbuf;
using test::check_throws;
using test::four_bytes;
using test::one_float;

namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

} // namespace

TEST_CASE("images count in the budget and the report") {
    const Context context({.memory_budget = 4 * mebibyte});
    Image photo(context, {1024, 768}, four_bytes, {.name = "photo"});
    CHECK(context.stats().bytes_in_use == 3 * mebibyte);
    std::ostringstream report;
    report << context.memory_report();
    CHECK(report.str().find("image 'photo': 1024 x 768, rgba unorm8") != std::string::npos);
    check_throws<OutOfMemory>([&] { BufferGPU<char>(context, 2 * mebibyte); }, {"image 'photo' (3 MiB)"});
    check_throws<OutOfMemory>([&] { Image(context, {1024, 512}, one_float); }, {"for an unnamed image"});

    photo.release();
    CHECK(context.stats().bytes_in_use == 0);
    CHECK(BufferGPU<char>(context, 4 * mebibyte).count() == 4 * mebibyte); // The idle image makes way.
    Image(context, {1024, 1024}, one_float).release();
    context.trim();
    CHECK(context.stats().bytes_held == 0);
    CHECK(context.stats().peak_bytes_held <= 4 * mebibyte);
}

TEST_CASE("scattered buffers are moved together to make room for an image") {
    const Context context({.memory_budget = 8 * mebibyte});
    std::deque<BufferGPU<int>> buffers;
    for (int index = 0; index < 64; ++index) {
        buffers.emplace_back(context, mebibyte / 32).fill(index);
    }
    for (std::size_t index = 0; index < 64; index += 2) {
        buffers[index].release();
    }
    const Image image(context, {1024, 896}, one_float);
    CHECK(context.stats().bytes_moved > 0);
    CHECK(buffers[33].download().back() == 33);
}

TEST_CASE("a steady pipeline reuses its images, and one whose sizes change holds a bounded amount") {
    const Context context;
    const auto frame = [&](std::size_t width) {
        const Image input(context, {width, 256}, {}, uninitialized);
        const BufferGPU<float> table(context, 1000, uninitialized);
        for (std::size_t level = 0; level < 5; ++level) {
            Image(context, {width >> level, 256}, one_float, uninitialized).release();
        }
    };
    frame(512);
    frame(512);
    const std::size_t warm = context.stats().driver_allocations;
    frame(512);
    CHECK(context.stats().driver_allocations == warm);

    for (std::size_t width = 400; width < 512; ++width) {
        frame(width);
    }
    CHECK(context.stats().peak_bytes_held <= 4 * context.stats().peak_bytes_in_use + 66 * mebibyte);
}

TEST_CASE("without pooling, each image and each buffer goes back to the driver at once") {
    const test::ScopedVariable off("CLBUF_POOLING", "0");
    const Context context({.guard = true});
    {
        const BufferGPU<char> buffer(context, 3);
        const Image image(context, {2, 1}, one_float, uninitialized);
        CHECK(context.stats().bytes_held == 11);
        CHECK(std::isnan(image.download<float>().back())); // Guard mode poisons it.
    }
    CHECK(context.stats().bytes_held == 0);
}

TEST_CASE("threads on their own queues share the idle images, and see no old pixels [threads]") {
    const Context context({.memory_budget = mebibyte});
    std::atomic<int> wrong = 0;
    std::vector<std::thread> threads;
    for (std::size_t number = 1; number <= 3; ++number) {
        threads.emplace_back([&, number] {
            const QueueScope scope{Queue(context)};
            for (std::size_t round = 0; round < 20; ++round) {
                Image image(context, {64 + 32 * (round % 7), 256}, one_float);
                wrong += image.download<float>().back() != 0 ? 1 : 0;
                image.fill({static_cast<double>(number)});
                wrong += image.download<float>().back() != static_cast<float>(number) ? 1 : 0;
                image.fill({9});
            }
        });
    }
    std::ranges::for_each(threads, &std::thread::join);
    CHECK(wrong == 0);
}
