#include "modules.hpp"

using namespace clbuf;
using test::answering;
using test::check_throws;
using test::shared_context;
using test::TempFolder;

namespace {

int answer_in(const Module& module) {
    return test::answer_of(shared_context(), module.kernel("answer"));
}

Module load_main(const Sources& sources, const ModuleOptions& options = {}) {
    return Module::load(shared_context(), sources, "main.cl", options);
}

} // namespace

TEST_CASE("includes come from beside the file, from folders and from memory, in that order") {
    const TempFolder folder;
    folder.write("a b/é/near.cl", "\xEF\xBB\xBF#include \"../up.cl\"\r\n#define NEAR \\\r\n 1\r\n// caf\xE9 \\");
    folder.write("a b/up.cl", "#define UP 20\r#define UNUSED");
    folder.write("lib/far.cl", "#define FAR 300");
    folder.write("lib/near.cl", "#error the file beside comes first");
    const auto file =
        folder.write("a b/é/main.cl", "  #  include \"near.cl\" // why\n"
                                      "/* a\n */ #include <far.cl> /* b\n#include \"no.cl\" */\n"
                                      "#include \\\n CHOSEN\n"
                                      "// #include \"no.cl\"\n"
                                      "#if 0\n#include \"no.cl\"\n#endif\n" +
                                          answering("NEAR + UP + FAR + HELD + GIVEN + __LINE__ * 100000"));
    const ModuleOptions options{
        .defines = {{"GIVEN", "50000"}, {"CHOSEN", "\"held.cl\""}},
        .include_folders = {folder.path() / "lib"},
        .sources = {{{"held.cl", "#define HELD 4000"}, {"far.cl", "#error the folder comes first"}}}};
    CHECK(answer_in(Module::load(shared_context(), file, options)) == 1154321);
    CHECK(std::ranges::count(source_paths(file, options), folder.path() / "lib/far.cl") == 1);
    CHECK(std::ranges::count(source_paths(file, options), file.parent_path() / "no.cl") == 1);
}

TEST_CASE("guards and #pragma once act as in C, and a web of them stays small") {
    Sources sources{{"once.cl", "#pragma once\n#include \"once.cl\"\nint one() { return 1; }"},
                    {"again.cl", "#ifndef AGAIN\n#define AGAIN\n+ 10\n#endif"},
                    {"plain.cl", "+ 100"}};
    constexpr int web = 40;
    for (int file = 0; file < web; ++file) {
        const std::string macro = "WEB_" + std::to_string(file);
        std::string text = "// A header.\n#ifndef ";
        text.append(macro).append("\n#define ").append(macro);
        for (int other = 0; other < web; ++other) {
            text.append("\n#include \"").append(std::to_string(other)).append(".h\"");
        }
        sources.add(std::to_string(file) + ".h", text.append("\nconstant int in_").append(macro) + " = 1000;\n#endif");
    }
    sources.add("main.cl",
                "#if 0\n#include \"once.cl\"\n#include \"0.h\"\n#else\n#include \"once.cl\"\n#endif\n"
                "#include \"./once.cl\"\n#include \"0.h\"\n" +
                    answering("one() + in_WEB_39\n#include \"again.cl\"\n#include \"again.cl\"\n#undef AGAIN\n"
                              "#include \"again.cl\"\n#include \"plain.cl\"\n#include \"plain.cl\"\n"));
    CHECK(answer_in(load_main(sources)) == 1221);
}

TEST_CASE("an error names the user's own file, line and column") {
    const TempFolder folder;
    const std::string header =
        folder.write("my kernels: é/header.cl", "\r\n#define USE(x) x\r\nint f() { return first; }");
    const std::string file =
        folder.write("my kernels: é/main.cl", "\xEF\xBB\xBF#include \"header.cl\"\n"
                                              "#ifdef OFF\n#include \"header.cl\"\n#endif /* a\n*/\n"
                                              "int g() { return second; }\n"
                                              "int h() { return\nUSE(third); }\n");
    check_throws<BuildError>(
        [&] {
            Module::load(shared_context(), file, {.defines = {{"A", "1"}, {"B", "2"}}});
        },
        {"\n" + header + ":3:18: error: use of undeclared identifier 'first'",
         "\n" + file + ":6:18: error: use of undeclared identifier 'second'", "\n" + file + ":8:"});
}

TEST_CASE("warnings are kept, with their places") {
    const Module module = Module::from_source(shared_context(), "\n" + answering("1; 2 == 3"));
    CHECK(module.warnings().starts_with("<source>:2:51: warning: equality comparison result unused"));
}

TEST_CASE("faults in includes name their cause and place") {
    const auto check_fault = [](const Sources& sources, std::initializer_list<std::string_view> words) {
        check_throws<BuildError>([&] { load_main(sources, {.include_folders = {"lib"}}); }, words);
    };
    check_fault({{"main.cl", "\n#include \"lost.cl\""}}, {"main.cl:2:", "cannot find the include 'lost.cl'", "'lib'"});
    check_fault({{"main.cl", "#include \"a.cl\""}, {"a.cl", "#include \"main.cl\""}},
                {"include cycle: main.cl -> a.cl -> main.cl"});
    check_fault({{"main.cl", "#include \"a.cl\"\n/* */"}, {"a.cl", "\n/* open\n\n"}}, {"a.cl:2:", "never closed"});
    check_fault({{"main.cl", "#include UNKNOWN"}}, {"main.cl:1:", "file name in quotes"});
}

TEST_CASE("what cannot be read is refused before the compiler runs") {
    const TempFolder folder;
    const auto check_load = [](const std::filesystem::path& file, std::string_view words) {
        check_throws<ArgumentError>([&] { Module::load(shared_context(), file); }, {file.string(), words});
    };
    check_load(folder.path() / "lost.cl", "No such file");
    check_load(folder.path(), "directory");
    check_load(folder.write("wide.cl", std::string_view("\xFF\xFEk\0e\0", 6)), "UTF-16");
    std::filesystem::resize_file(folder.write("huge.cl", ""), std::size_t{65} << 20);
    check_load(folder.path() / "huge.cl", "64 MiB");
    check_throws<ArgumentError>([] { load_main({{"other.cl", ""}}); }, {"'main.cl'", "other.cl"});
    check_throws<ArgumentError>(
        [] {
            load_main({{"main.cl", ""}}, {.defines = {{"A", "1\n2"}}});
        },
        {"'A'", "one line"});
}

TEST_CASE("the sizes of structs cost no second build, unless a macro hides them") {
    test::BuildCounter counter;
    const Context context(counter.counting());
    const std::string types = "typedef struct { char a; long b; } Padded;\nstruct Tag { int a[5]; };\n";
    const auto size_in = [&](const std::string& kernel) {
        const Module module = Module::from_source(context, types + kernel);
        CHECK(module.kernel_names() == std::vector<std::string>{"k"});
        return module.kernel("k").info().parameters.back().type.size;
    };
    CHECK(size_in("__kernel void k(Padded a, __global const struct Tag* restrict b) {}") == 20);
    CHECK(counter.builds == 1);
    CHECK(size_in("#define T Padded\nkernel void k(global T* a) {}") == 16);
    CHECK(size_in("#if 0\nkernel void j(Unknown a) {}\n#endif\nkernel void k(Padded a) {}") == 16);
    check_throws<BuildError>([&] { size_in("kernel void k(Misspelt a) {}"); }, {"<source>:3:15", "'Misspelt'"});
}

TEST_CASE("a kernel may have no parameters, also with the way round NVIDIA's compiler") {
    const Context as_nvidia(
        test::test_options({.configure = [](Device& device) { device.quirks.needs_a_parameter = true; }}));
    for (const Context& context : {shared_context(), as_nvidia}) {
        const Module module =
            Module::from_source(context, "kernel void a() {}\n__kernel void b( void ) {}\n" + answering("4"));
        module.kernel("a")(Range{1});
        module.kernel("b")(Range{1});
        CHECK(module.kernel("b").info().signature() == "b()");
        CHECK(test::answer_of(context, module.kernel("answer")) == 4);
    }
}
