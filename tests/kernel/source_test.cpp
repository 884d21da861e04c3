#include "modules.hpp"
#include "support/environment.hpp"
#include "support/system.hpp"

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
    // PoCL 3.1 takes a folder with a blank only through a symbolic link, which Wine cannot make.
    const std::filesystem::path lib = test::on_windows ? "my-lib" : "my lib";
    folder.write(lib / "far.cl", "#define FAR 300");
    folder.write(lib / "near.cl", "#error the file beside comes first");
    const auto file =
        folder.write("a b/é/main.cl", "  #  include \"near.cl\" // why\n"
                                      "/* a\n */ #include <far.cl> /* b\n#include \"no.cl\" */\n"
                                      "#include \\\n CHOSEN\n"
                                      "// #include \"no.cl\"\n"
                                      "#if 0\n#include \"no.cl\"\n#endif\n" +
                                          answering("NEAR + UP + FAR + HELD + GIVEN + __LINE__ * 100000"));
    const ModuleOptions options{
        .defines = {{"GIVEN", "50000"}, {"CHOSEN", "\"held.cl\""}},
        .include_folders = {folder.path() / lib},
        .sources = {{{"held.cl", "#define HELD 4000"}, {"far.cl", "#error the folder comes first"}}}};
    CHECK(answer_in(Module::load(shared_context(), file, options)) == 1154321);
    CHECK(std::ranges::count(source_paths(file, options), folder.path() / lib / "far.cl") == 1);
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
        folder.write("my kernels: é/header.cl", "\r\n#define USE(x) x\r\nint f() { return first; }").string();
    const std::string file = folder
                                 .write("my kernels: é/main.cl", "\xEF\xBB\xBF#include \"header.cl\"\n"
                                                                 "#ifdef OFF\n#include \"header.cl\"\n#endif /* a\n*/\n"
                                                                 "int g() { return second; }\n"
                                                                 "int h() { return\nUSE(third); }\n")
                                 .string();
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
    check_fault({{"main.cl", "\n#include \"lost.cl\""}}, {"\nmain.cl:2:", "'lost.cl' file not found", "'lib'"});
    check_fault({{"main.cl", "#include \"a.cl\""}, {"a.cl", "#include \"main.cl\""}}, {"nested too deeply"});
    check_fault({{"main.cl", "#include \"a.cl\"\n/* */"}, {"a.cl", "\n/* open\n\n"}}, {"\na.cl:2:", "unterminated"});
    check_fault({{"main.cl", "#include UNKNOWN"}}, {"\nmain.cl:1:", "FILENAME"});
}

TEST_CASE("includes mean what they mean to the preprocessor, on disk and in memory") {
    const Sources sources{
        {"main.cl", "#ifndef AGAIN\n#define AGAIN\n"
                    "#define TEXT(x) #x\n#define NAME(a, b) TEXT(parts/a##_##b.h)\n"
                    "#define HAS(name) __has_include(name)\n#define ONCE _Pragma(\"once\")\n" +
                        answering("0\n#include NAME(made, up)\n"
                                  "#if __has_include(\"there.h\") && HAS(\"also.h\") && !HAS(<lost.h>)\n+ 20\n#endif\n"
                                  "#include \"once.h\"\n#include \"once.h\"\n"
                                  "#include \"maybe.h\"\n#define LAST\n#include \"maybe.h\"\n#include \"maybe.h\"\n"
                                  "%: /* a\n*/ inc\\\nlude \"odd.h\"\n#include \"main.cl\"\n") +
                        "#else\n+ 600000\n#endif"},
        {"parts/made_up.h", "+ 1"},
        {"there.h", ""},
        {"also.h", ""},
        {"once.h", "ONCE\n+ 300"},
        {"maybe.h", "#ifdef LAST\n#pragma once\n#endif\n+ 2000"},
        {"odd.h", "+ 50000"}};
    CHECK(answer_in(load_main(sources)) == 654321);

    const TempFolder folder;
    for (const auto& [name, text] : sources.files()) {
        folder.write(name, text);
    }
    CHECK(answer_in(Module::load(shared_context(), folder.path() / "main.cl")) == 654321);
    const auto paths = source_paths(folder.path() / "main.cl");
    for (const auto& [name, text] : sources.files()) {
        CHECK(std::ranges::count(paths, folder.path() / name) == 1);
    }
    CHECK(std::ranges::count(paths, folder.path() / "lost.h") == 1);
}

TEST_CASE("a file in the working folder or among temporary files does not take the place of one in memory") {
    const TempFolder folder;
    folder.write("work/value.cl", "#error the working folder");
    folder.write("temporary/above.cl", "#error another program's file");
    const test::ScopedVariable temporary("TMPDIR", (folder.path() / "temporary").string());
    const auto home = std::filesystem::current_path();
    std::filesystem::current_path(folder.path() / "work");
    const Sources sources{{"app/main.cl", "#include <value.cl>\n#if __has_include(\"../../above.cl\")\n"
                                          "#include \"../../above.cl\"\n#endif\n" +
                                              answering("VALUE")},
                          {"value.cl", "#define VALUE 7"}};
    CHECK(answer_in(Module::load(shared_context(), sources, "app/main.cl")) == 7);
    std::filesystem::current_path(home);
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path() / "temporary"), {}) == 1);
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

TEST_CASE("a kernel may have no parameters") {
    const Module module = Module::from_source(
        shared_context(),
        "#define NAMED(x) __kernel void x##2(void) {}\nkernel void a() {}\nNAMED(b)\n" + answering("4"));
    module.kernel("a")(Range{1});
    module.kernel("b2")(Range{1});
    CHECK(module.kernel("b2").info().signature() == "b2()");
    CHECK(answer_in(module) == 4);
}
