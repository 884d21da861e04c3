#include "faulty_driver.hpp"

#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/clbuf.hpp>
#include <clbuf/mesh.hpp>

#include <numeric>

using namespace clbuf;
using test::Call;
using test::Fault;
using test::live_references;

namespace {

/// A whole comparison, from the files on.
double compare_files(const Context& context) {
    const mesh::Mesh scan = mesh::read_mesh(CLBUF_SOURCE_DIR "/tools/examples/meshes/scan.obj");
    const mesh::Mesh design = mesh::read_mesh(CLBUF_SOURCE_DIR "/tools/examples/meshes/design.off");
    const mesh::Comparison result = mesh::compare(context, scan, design, {.is_signed = true});
    return result.a_to_b->all.mean + result.b_to_a->all.rms;
}

/// Unlike an expression inside CHECK, its arguments may throw to the caller.
template <class T>
void check_equal(const T& result, const T& expected) {
    CHECK((result == expected));
}

/// Fails each call of a kind in turn, once or from then on. The job must throw an `Expected`, or else get over it.
/// `afterwards` runs when the driver is well again. Returns how many times it threw.
template <class Expected>
std::size_t fail_each(Call kind, bool for_good, const std::function<void()>& job,
                      const std::function<void()>& afterwards) {
    std::size_t errors = 0;
    bool struck = true;
    for (std::size_t number = 0; struck; ++number) {
        CAPTURE(number);
        {
            const Fault fault(kind, number, for_good ? Fault::never : number);
            try {
                job();
            } catch (const Expected&) {
                ++errors;
            }
            struck = fault.has_struck();
        }
        afterwards();
    }
    return errors;
}

} // namespace

TEST_CASE("each allocation and each command of a comparison may fail" * doctest::skip(test::skips_slow_cases())) {
    for (const ContextOptions& options :
         {test::with_shared_memory(true), test::with_shared_memory(false, {.pooling = false})}) {
        {
            const Context context(options);
            const double expected = compare_files(context);
            context.trim();
            const std::ptrdiff_t idle_references = live_references();
            const auto job = [&] { check_equal(compare_files(context), expected); };
            const auto afterwards = [&] {
                job();
                context.trim();
                REQUIRE(context.stats().bytes_held + context.stats().pinned_bytes_held + context.stats().live_buffers ==
                        0);
                REQUIRE(live_references() == idle_references);
            };
            CHECK(fail_each<OutOfMemory>(Call::allocation, false, job, afterwards) == 0); // it is retried
            CHECK(fail_each<OutOfMemory>(Call::allocation, true, job, afterwards) > 0);
            CHECK(fail_each<Error>(Call::enqueue, false, job, afterwards) > 20);
        }
        CHECK(live_references() == 0);
    }
}

TEST_CASE("each allocation and each command on an image may fail") {
    {
        const Context context;
        const auto job = [&] {
            Image image(context, {2, 1}, {Channels::r, ChannelType::float32});
            image.upload(std::array{5.F}, ImageRegion{{1, 0}, {1, 1}});
            BufferGPU<float> pixels(context, 2);
            image.copy_to(pixels);
            check_equal(pixels.download(), {0, 5});
        };
        const auto afterwards = [&] {
            job();
            context.trim();
            REQUIRE(context.stats().bytes_held + context.stats().live_buffers == 0);
        };
        CHECK(fail_each<OutOfMemory>(Call::allocation, true, job, afterwards) >= 2);
        CHECK(fail_each<Error>(Call::enqueue, false, job, afterwards) >= 2);
    }
    CHECK(live_references() == 0);
}

TEST_CASE("each build of a comparison may fail, and so may each step of setting up" *
          doctest::skip(test::skips_slow_cases())) {
    const double expected = compare_files(Context());
    std::optional<Context> context;
    const auto job = [&] { check_equal(compare_files(context.emplace()), expected); };
    const auto nothing_is_left = [&] {
        context.reset();
        REQUIRE(live_references() == 0);
    };
    const auto retry = [&] {
        CHECK(compare_files(*context) == expected);
        nothing_is_left();
    };
    CHECK(fail_each<BuildError>(Call::build, false, job, retry) > 1);
    CHECK(fail_each<DriverError>(Call::setup, false, job, nothing_is_left) > 5);
}

TEST_CASE("running out of memory changes no buffer") {
    const Context context({.pooling = false});
    const std::vector<int> contents{3, 1, 2, 0};
    BufferGPU<int> values(context, contents);
    values.reserve(5);
    const std::vector<std::function<void()>> jobs{
        [&] { values.resize(1000); },
        [&] { values.resize(1000, uninitialized); },
        [&] { values.assign(std::vector(1000, 9)); },
        [&] { values.append(std::vector(1000, 9)); },
        [&] { values.shrink_to_fit(); },
        [&] { values.view(1, 3).copy_from(values.view(0, 3)); },
        [&] { values.upload_async(std::vector(4, 9)); },
    };
    for (const auto& job : jobs) {
        const Fault fault(Call::allocation, 0, Fault::never);
        test::check_throws<OutOfMemory>(job, {"CL_MEM_OBJECT_ALLOCATION_FAILURE"});
        CHECK(values.download() == contents);
    }
}

TEST_CASE("each command of a staged transfer, or between queues, may fail") {
    {
        const Context context(test::with_shared_memory(false));
        std::vector<int> source(600'000);
        std::iota(source.begin(), source.end(), 0);
        BufferGPU<int> values(context);
        const auto job = [&] {
            values.assign(source);
            const QueueScope elsewhere(context);
            values.view(0, 1).map().unmap();
            values.view(1, 1).fill(1);
            check_equal(values.download(), source);
        };
        CHECK(fail_each<Error>(Call::enqueue, false, job, job) > 5);
    }
    CHECK(live_references() == 0);
}

TEST_CASE("a transfer that fails on the device carries its error") {
    const Context context;
    const BufferGPU<int> values(context, 4, {.name = "values"});
    PinnedBuffer<int> host(context, 4);
    const Transfer transfer = values.download_async(host);
    const Fault fault(Call::completion, 0, Fault::never);
    std::exception_ptr reported;
    transfer.on_complete([&](std::exception_ptr error) { reported = std::move(error); });
    context.finish();
    REQUIRE(static_cast<bool>(reported));
    test::check_throws<DriverError>([&] { std::rethrow_exception(reported); }, {"'values'", "CL_OUT_OF_RESOURCES"});
    test::check_throws<DriverError>([&] { transfer.wait(); }, {"download from buffer 'values'"});
    test::check_throws<DriverError>([&] { host.data(); }, {"CL_OUT_OF_RESOURCES"});
}
