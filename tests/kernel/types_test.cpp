#include "modules.hpp"

using namespace clbuf;
using test::check_throws;
using test::shared_context;

namespace {

Kernel typed(std::string_view name) {
    static const Module module = Module::load(shared_context(), CLBUF_SOURCE_DIR "/tests/kernel/types.cl");
    return module.kernel(name);
}

/// Each parameter's resolved name and size.
std::string types_of(const Kernel& kernel) {
    std::string list;
    for (const Parameter& parameter : kernel.info().parameters) {
        list += parameter.resolved_name + ':' + std::to_string(parameter.type.size) + ' ';
    }
    return list;
}

} // namespace

TEST_CASE("a typedef is checked and converted as the type that it names [small]") {
    BufferGPU<float> out(shared_context(), 1);
    const auto aliases = [](auto&&... arguments) { typed("aliases")(Range{1}, arguments...); };
    const std::array where{0.F, 0.F, 100.F};
    aliases(out, 2, std::size_t{5}, where, 1);
    CHECK(out.download().front() == 111);

    BufferGPU<int> ints(shared_context(), 1);
    check_throws<ArgumentError>([&] { aliases(ints, 2, 5, where, 1); },
                                {"global real* out", "not float", "as<float>()"});
    check_throws<ArgumentError>([&] { aliases(out, 2, -5, where, 1); }, {"-5 does not fit in a uint"});
    check_throws<ArgumentError>([&] { aliases(out, 2, 5.F, where, 1); }, {"float does not convert to uint"});
    check_throws<ArgumentError>([&] { aliases(out, 2, 5, std::array{1, 2, 3, 4}, 1); }, {"std::array<float, 3>"});
    check_throws<ArgumentError>([&] { aliases(out, 2, 5, where, 1.F); }, {"Switch flag"});
    CHECK(types_of(typed("narrow")) == "char:1 half:2 float:4 ulong:8 Switch:4 ");
}

TEST_CASE("structs have their sizes, and opaque ones and aliases of void take any memory") {
    CHECK(types_of(typed("records")) == "Padded:16 struct Tagged:20 struct Opaque:0 Handle:0 void:0 ");
    BufferGPU<int> any(shared_context(), 1, {.element_size = 5});
    typed("records")(Range{1}, std::array<long long, 2>{}, any, any, any, any);
    shared_context().finish();
}

TEST_CASE("a pointer to an array takes elements of that many scalars [small]") {
    const Kernel arrays = typed("arrays");
    CHECK(arrays.info().signature() ==
          "arrays(global float (*matrix)[4], global const real (*cube)[2][3], global row* rows)");
    CHECK(types_of(arrays) == "float[4]:16 float[2][3]:24 float[3]:12 ");
    BufferGPU<float> matrix(shared_context(), 2, {.element_size = 4});
    const BufferGPU<float> six(shared_context(), std::vector{1.F, 2.F, 3.F, 4.F, 5.F, 6.F}, {.element_size = 6});
    auto rows = six.download();
    BufferGPU<float> threes(shared_context(), rows, {.element_size = 3});
    arrays(Range{1}, matrix, six, threes);
    CHECK(matrix.download()[6] == 10);
    check_throws<ArgumentError>([&] { arrays(Range{1}, threes, six, threes); }, {"16 bytes", "as<float>(4)"});
}

TEST_CASE("aliases of images and samplers are images and samplers") {
    if (!shared_context().device().has_images) {
        return;
    }
    const Kernel kernel = Module::from_source(shared_context(), "typedef image3d_t Field; typedef sampler_t How;\n"
                                                                "typedef write_only image2d_t Canvas;\n"
                                                                "kernel void k(Field a, How b, Canvas c) {}")
                              .kernel("k");
    CHECK(types_of(kernel) == "image3d_t:0 sampler_t:0 image2d_t:0 ");
    Image field(shared_context(), {2, 2, 2}, {});
    Image canvas(shared_context(), {2, 2}, {});
    const auto launch = [&] { kernel(Range{1}, std::as_const(field), Sampler{}, canvas); };
    if (shared_context().device().quirks.misreads_image_typedefs) {
        check_throws<ArgumentError>(launch, {"Field a", "miscompiles a typedef of image3d_t"});
    } else {
        CHECK_NOTHROW(launch());
    }
}

TEST_CASE("a parameter may be named like a built-in function, and a fault keeps its line [small]") {
    CHECK(Module::from_source(shared_context(), "kernel void k(float step) {}").kernel("k").info().signature() ==
          "k(float step)");
    check_throws<BuildError>(
        [] {
            Module::from_source(shared_context(), "\nint f() { return x; }", {.defines = {{"A", "1"}}});
        },
        {"\n<source>:2:18: error"});
}

TEST_CASE("types cost no second build as a rule, and are right however they are hidden") {
    test::BuildCounter counter;
    const Context context(counter.counting());
    CHECK(Module::load(context, CLBUF_SOURCE_DIR "/tests/kernel/types.cl").kernel_names().size() == 4);
    CHECK(counter.builds == 1);

    const auto types_in = [&](const std::string& text) {
        return types_of(Module::from_source(context, text).kernel("k"));
    };
    CHECK(types_in("#define ALIAS(T, name) typedef T name##_t;\nALIAS(short2, pair) ALIAS(void, any)\n"
                   "kernel void k(pair_t a, global any_t* b) {}\n#define pair_t int\n#define short char") ==
          "short2:4 void:0 ");
    CHECK(types_in("#if 0\ntypedef int Lost; typedef int Lost;\nkernel void j(Lost a) {}\n#endif\n"
                   "typedef long Wide; kernel void k(Wide a) {}") == "long:8 ");
    check_throws<BuildError>([&] { types_in("typedef int T;\nkernel void k(T a, Misspelt b) {"); },
                             {"<source>:2:20", "'Misspelt'"});
}
