#include "modules.hpp"

using namespace clbuf;
using test::check_throws;
using test::launch_module;
using test::Pair;
using test::shared_context;

namespace {

using Ints = BufferView<int>;
using Point = std::array<float, 3>;

struct BoundTogether {
    Module module;
    TypedKernel<BufferView<const int>, Ints, int> add{module, "add"};
    TypedKernel<InPlace<int>> negate{module, "negate"};
    TypedKernel<Ints, Local<int>> reverse{module, "reverse"};
};

template <class... Parameters>
void check_refused(std::string_view name, std::initializer_list<std::string_view> words) {
    check_throws<ArgumentError>([&] { TypedKernel<Parameters...>(launch_module(), name); }, words);
}

} // namespace

TEST_CASE("a struct of typed kernels binds in one step, and they are called like functions") {
    const BoundTogether kernels{launch_module()};
    const BufferGPU<int> in(shared_context(), std::vector{1, 2, 3, 4});
    BufferGPU<int> out(shared_context(), 4);
    kernels.add(Range{4}, in, out, 10);
    kernels.negate(Range{2}, out.view(1, 2));
    kernels.negate(Range{1}, out);
    kernels.reverse(Range{4}, out, {4});
    CHECK(out.download() == std::vector{14, -13, -12, -11});
    static_assert(!std::is_invocable_v<decltype(kernels.add), Range, Ints, const BufferGPU<int>&, int>);
    static_assert(!std::is_invocable_v<decltype(kernels.add), Range, Ints, BufferGPU<float>&, int>);
}

TEST_CASE("a wrong declaration is refused when it is bound") {
    check_refused<Ints>("subtract", {"no kernel 'subtract'", "add, compose"});
    check_refused<Ints, Ints>("add", {"takes 3 arguments", "int amount"});
    check_refused<Ints, BufferView<float>, int>("add", {"global int* out", "holds float"});
    check_refused<Ints, BufferView<const int>, int>("add", {"global int* out", "const"});
    check_refused<Ints, Ints, float>("add", {"int amount", "float does not convert"});
    check_refused<Ints, Ints>("reverse", {"takes Local memory"});
    check_refused<InPlace<int>, int>("add", {"global int* out", "was given a value"});
}

TEST_CASE("a struct or a packed point of the wrong size is refused, with both sizes") {
    struct Wide {
        double weight;
        int label;
    };
    using Floats = BufferView<float>;
    check_refused<Floats, BufferView<Wide>, Pair, Point>("compose", {"Pair is 8 bytes", "16 bytes"});
    check_refused<Floats, BufferView<Pair>, Wide, Point>("compose", {"Pair is 8 bytes", "16 bytes"});
    check_refused<BufferView<Point>, BufferView<Pair>, Pair, Point>("compose", {"16 bytes", "12 bytes", "vload3"});

    const TypedKernel<Floats, BufferView<Pair>, Pair, Point> compose(launch_module(), "compose");
    BufferGPU<float> packed(shared_context(), 1, {.element_size = 3});
    BufferGPU<Pair> pairs(shared_context(), 1);
    check_throws<ArgumentError>([&] { compose(Range{1}, packed, pairs, {}, {}); }, {"16 bytes", "12 bytes"});
}
