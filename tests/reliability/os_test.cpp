// What must hold on every operating system. The temporary folders have names outside ASCII too.

#include "support/environment.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/clbuf.hpp>
#include <clbuf/os.hpp>

#include <fstream>

using namespace clbuf;

TEST_CASE("kernel files, includes and the cache may have any name") {
    const test::TempFolder folder;
    folder.write("ядро/値.cl", "#define VALUE 42\n");
    folder.write("βοήθεια/größe.cl", "#include \"../ядро/値.cl\"\n#warning kept\n");
    const auto file =
        folder.write("ядро/главный.cl", "#include \"größe.cl\"\nkernel void k(global int* out) { *out = VALUE; }");
    const test::ScopedVariable cache("CLBUF_CACHE_DIR", (folder.path() / "缓存").string());
    for (const std::string_view source : {"built '", "from the cache"}) {
        std::string logged;
        const auto log = [&](LogLevel, std::string_view message) { logged += message; };
        const Context context({.log = {.callback = log, .level = LogLevel::debug}});
        const Module module = Module::load(context, file, {.include_folders = {folder.path() / "βοήθεια"}});
        BufferGPU<int> out(context, 1);
        module.kernel("k")(Range{1}, out);
        CHECK(out.download().front() == 42);
        CHECK(module.warnings().find("größe.cl:2:2: warning") != std::string::npos);
        CHECK(logged.find(source) != std::string::npos);
        test::check_throws<ArgumentError>([&] { Module::load(context, folder.path() / "нет.cl"); }, {"нет.cl"});
    }
    // This spelling owes nothing to the encoding of narrow strings.
    CHECK(is_directory(folder.path() / u"\u7f13\u5b58"));
}

TEST_CASE("a file is replaced whole or not at all") {
    const test::TempFolder folder;
    const auto file = folder.write("résultat.csv", "old");
    const auto fail_half_way = [](const std::filesystem::path& draft) {
        std::ofstream(draft) << "half";
        throw std::range_error("no more");
    };
    CHECK_THROWS_AS(replace_file_with(file, fail_half_way), std::range_error);
    CHECK(test::read_file(file) == "old");
    replace_file(file, "new\n");
    CHECK(test::read_file(file) == "new\n");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
    CHECK_THROWS_AS(replace_file(folder.path() / "missing/file", ""), std::system_error);
}

TEST_CASE("a file is read at any offset, and a missing one is an error that says so") {
    const test::TempFolder folder;
    const os::InputFile file(folder.write("bytes", "ab\r\n\x1a."));
    std::string bytes(8, ' ');
    CHECK(file.read_some(2, bytes) == 4);
    CHECK(bytes == "\r\n\x1a.    ");
    CHECK(file.read_some(6, bytes) == 0);
    CHECK(file.read_some(std::size_t{1} << 32, bytes) == 0);
    CHECK_FALSE(os::write_refusal(folder.path()));
    CHECK(os::write_refusal(folder.path() / "missing") == std::errc::no_such_file_or_directory);
}
