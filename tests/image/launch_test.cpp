#include "images.hpp"
#include "support/raw_opencl.hpp"

#include <thread>

using namespace clbuf;
using test::check_throws;
using test::counting_image;
using test::one_float;
using test::shared_context;

namespace {

Module load_images_module(const Context& context) {
    return Module::load(context, CLBUF_SOURCE_DIR "/tests/image/images.cl");
}

const Module& images_module() {
    static const Module module = load_images_module(shared_context());
    return module;
}

} // namespace

TEST_CASE("a sampler's settings reach the kernel [small]") {
    Image image(shared_context(), {4, 1}, one_float);
    image.upload(std::array{10.F, 20.F, 30.F, 40.F});
    BufferGPU<float> out(shared_context(), 1);
    const auto sample = [&](Sampler sampler, float x) {
        images_module().kernel("sample")(Range{1}, image, sampler, x, out);
        return out.download().front();
    };
    CHECK(sample({}, 1.25F) == 20);
    CHECK(sample({}, 9) == 40);
    CHECK(sample({.filter = Filter::linear}, 1.25F) == 17.5F);
    CHECK(sample({.addressing = Addressing::border}, 9) == 0);
    CHECK(sample({.addressing = Addressing::none, .normalized = true}, 0.6F) == 30);
    CHECK(sample({.addressing = Addressing::repeat, .normalized = true}, 1.1F) == 10);
    CHECK(sample({.addressing = Addressing::mirror, .normalized = true}, 1.1F) == 40);
    check_throws<ArgumentError>([&] { sample({.addressing = Addressing::repeat}, 0); }, {"`normalized`"});
}

TEST_CASE("kernels read and write images, typed and under guard too [small]") {
    const Image solid = counting_image({2, 1, 2});
    Image sum(shared_context(), {2, 1}, one_float);
    const TypedKernel<const Image&, const Image&, Image&> add_slices(images_module(), "add_slices");
    add_slices(Range{2, 1}, solid, solid, sum);
    CHECK(sum.download<float>() == std::vector{2.F, 4.F});

    BufferGPU<float> out(shared_context(), 1);
    const TypedKernel<const Image&, Sampler, float, BufferView<float>> sample(images_module(), "sample");
    sample.kernel().guarded()(Range{1}, sum, Sampler{}, 1.5F, out);
    CHECK(out.download().front() == 4);
}

TEST_CASE("an image is checked against its parameter") {
    const Kernel copy = images_module().kernel("copy");
    CHECK(copy.info().signature() == "copy(read_only image2d_t in, write_only image2d_t out)");
    Image flat = counting_image({2, 2});
    Image other(shared_context(), {2, 2}, one_float);
    BufferGPU<float> buffer(shared_context(), 4);
    const auto refused = [](const Kernel& kernel, std::initializer_list<std::string_view> words, auto&&... arguments) {
        check_throws<ArgumentError>([&] { kernel(Range{2, 2}, arguments...); }, words);
    };
    refused(copy, {"'read_only image2d_t in'", "takes a 2-D image", "2 x 2 x 1"}, counting_image({2, 2, 1}), other);
    refused(copy, {"'write_only image2d_t out'", "const here"}, flat, std::as_const(other));
    refused(copy, {"image 'counting' is also given for 'in'"}, flat, flat);
    refused(copy, {"takes an Image, but was given a buffer"}, buffer, other);
    refused(copy, {"another context"}, counting_image({2, 2}, Context()), other);
    refused(copy, {"is empty"}, counting_image({0, 0}), other);
    refused(images_module().kernel("sample"), {"takes a Sampler, but was given a value"}, flat, 0, 0.F, buffer);
    refused(images_module().kernel("sample"), {"but was given an Image"}, flat, Sampler{}, 0.F, other);
    refused(images_module().kernel("layered"), {"only for image2d_t and image3d_t"}, flat);
    check_throws<ArgumentError>([] { TypedKernel<const Image&, const Image&>(images_module(), "copy"); }, {"const"});

    copy(Range{0, 0}, counting_image({0, 0}), other);
    CHECK(other.download<float>() == std::vector<float>(4));
}

TEST_CASE("calls on an image keep their order across queues") {
    const Context& context = shared_context();
    const Kernel copy = images_module().kernel("copy");
    Image first(context, {2, 2}, one_float);
    Image second(context, {2, 2}, one_float);
    BufferGPU<float> buffer(context, 4);
    PinnedBuffer<float> host(context, 4);
    const Queue slow(context);
    const Queue fast(context);
    const Queue third(context);
    const auto on = [](const Queue& queue, const auto& work) {
        const QueueScope scope(queue);
        return work();
    };
    context.finish();
    test::Gate gate(context, slow);
    on(slow, [&] { first.fill({5}); });
    on(fast, [&] { copy(Range{2, 2}, first, second); }); // a read after a write
    on(third, [&] { first.fill({6}); });                 // a write after a read
    second.copy_to(buffer);
    const Transfer transfer = buffer.download_async(host);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    CHECK_FALSE(transfer.ready());
    gate.open();
    CHECK(host[3] == 5);
    CHECK(first.download<float>().back() == 6);
}
