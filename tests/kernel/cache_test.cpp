#include "modules.hpp"
#include "os/program.hpp"
#include "support/process.hpp"
#include "support/system.hpp"

#include <future>

using namespace clbuf;
using test::answering;
using test::check_throws;
using test::TempFolder;

namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_in(const fs::path& folder) {
    std::error_code none;
    return {fs::directory_iterator(folder, none), {}};
}

/// Loads a module in a context of its own, checks its answer, and says whether the compiler ran.
bool compiles(const ContextOptions& options, const std::string& expression, int answer, const ModuleOptions& how = {}) {
    test::BuildCounter counter;
    {
        const Context context(counter.counting(options));
        const Module module = Module::from_source(context, answering(expression), how);
        CHECK(test::answer_of(context, module.kernel("answer")) == answer);
    }
    CHECK(counter.errors == 0);
    return counter.builds > 0;
}

test::Outcome run_cache_user(std::vector<std::string> environment, const fs::path& file, const std::string& ending) {
    const fs::path program = os::own_program().parent_path() / "kernel/cache-user";
    environment.insert(environment.end(), {program.string(), file.string(), ending});
    return test::run_program(environment);
}

} // namespace

TEST_CASE("a module is saved after its results, and a hit still checks arguments") {
    const TempFolder folder;
    const std::string text = "#warning kept\ntypedef struct { int a, b; } Two;\n"
                             "kernel __attribute__((reqd_work_group_size(1, 1, 1)))\n"
                             "void sum(global int* out, Two two) { *out = two.a + two.b; }";
    for (const int builds : {1, 0}) {
        test::BuildCounter counter;
        const Context context(counter.counting({.cache_folder = folder.path()}));
        const Module module = Module::from_source(context, text);
        const Kernel sum = Module::from_source(context, text).kernel("sum");
        BufferGPU<int> out(context, 1);
        sum(Range{1}, out, std::array{20, 22});
        CHECK(out.download().front() == 42);
        check_throws<ArgumentError>([&] { sum(Range{1}, out, 1); }, {"Two is 8 bytes"});
        check_throws<ArgumentError>([&] { sum(Range{2}.groups_of(2), out, std::array{1, 2}); }, {"requires"});
        CHECK(module.kernel_names().size() == 1);
        CHECK(module.warnings().starts_with("<source>:1:2: warning: kept"));
        CHECK(module.warnings().find("warning: kept", 20) == std::string::npos);
        CHECK(counter.builds == builds);
        CHECK(files_in(folder.path()).size() == 1 - builds);
        save_modules(context);
        CHECK(files_in(folder.path()).size() == 1);
    }
}

TEST_CASE("the key covers includes, defines, flags and the driver") {
    const TempFolder folder;
    ContextOptions options{.cache_folder = folder.path()};
    const std::string sum = "A +\n#include \"b.cl\"\n";
    ModuleOptions how{.defines = {{"A", "1"}}, .sources = {{{"b.cl", "10"}}}};
    CHECK(compiles(options, sum, 11, how));
    CHECK_FALSE(compiles(options, sum, 11, how));
    how.sources = {{{"b.cl", "20"}}};
    CHECK(compiles(options, sum, 21, how));
    how.defines = {{"A", "2"}};
    CHECK(compiles(options, sum, 22, how));
    how.flags = "-cl-mad-enable";
    CHECK(compiles(options, sum, 22, how));
    options.configure = [](Device& device) { device.driver_version += " updated"; };
    CHECK(compiles(options, sum, 22, how));
}

TEST_CASE("the key covers a file on disk that is read or only looked for") {
    const TempFolder folder;
    const ContextOptions options{.cache_folder = folder.path() / "cache"};
    const std::string sum = "\n#include NAME\n#if __has_include(<more.h>)\n+ 10\n#endif\n";
    const ModuleOptions how{.include_folders = {folder.path()}, .flags = "-DNAME=<value.h>"};
    folder.write("value.h", "1");
    CHECK(compiles(options, sum, 1, how));
    CHECK_FALSE(compiles(options, sum, 1, how));
    folder.write("value.h", "2");
    CHECK(compiles(options, sum, 2, how));
    folder.write("more.h", "");
    CHECK(compiles(options, sum, 12, how));
}

TEST_CASE("a binary that is costly to make waits for the module's second run") {
    const TempFolder folder;
    const ContextOptions options{.configure = [](Device& device) { device.quirks.compiles_for_binary = true; },
                                 .cache_folder = folder.path()};
    const std::string long_text = "1" + std::string(3000, ' ');
    CHECK(compiles(options, long_text, 1));
    CHECK(compiles(options, long_text, 1));
    CHECK_FALSE(compiles(options, long_text, 1));
}

TEST_CASE("a damaged entry is rebuilt and replaced") {
    const TempFolder folder;
    const ContextOptions options{.cache_folder = folder.path()};
    compiles(options, "1", 1);
    const fs::path entry = files_in(folder.path()).at(0);
    const std::string good = test::read_file(entry);
    std::vector<std::string> damaged{"", good.substr(0, 20), good.substr(0, good.size() - 1), good + '\0'};
    for (const std::size_t at : {std::size_t{0}, std::size_t{40}, good.size() / 2, good.size() - 1}) {
        damaged.emplace_back(good)[at] ^= 1;
    }
    for (const std::string& bytes : damaged) {
        folder.write(entry.filename(), bytes);
        CHECK(compiles(options, "1", 1));
    }
    CHECK_FALSE(compiles(options, "1", 1));
}

TEST_CASE("the cache stays within its limit, drops what was used longest ago, and spares other files") {
    const TempFolder folder;
    ContextOptions options{.cache_folder = folder.path()};
    compiles(options, "1", 1);
    options.cache_limit = fs::file_size(files_in(folder.path()).at(0)) * 5 / 2;
    const auto notes = folder.write("notes.txt", std::string(options.cache_limit, 'x'));
    compiles(options, "2", 2);
    for (const fs::path& file : files_in(folder.path())) {
        fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    }
    CHECK_FALSE(compiles(options, "1", 1));
    compiles(options, "3", 3);
    CHECK(files_in(folder.path()).size() == 3);
    CHECK(fs::exists(notes));
    CHECK_FALSE(compiles(options, "1", 1));
    CHECK(compiles(options, "2", 2));
}

TEST_CASE("a folder that cannot be written is no error") {
    const TempFolder folder;
    const ContextOptions options{.cache_folder = folder.write("a file", "") / "cache"};
    CHECK(compiles(options, "1", 1));
    CHECK(compiles(options, "1", 1));
}

TEST_CASE("however a process ends, its printf and result come out and its module is saved") {
    for (const char* ending : {"return", "static", "exit", "thread"}) {
        INFO(std::string(ending));
        const TempFolder folder;
        const auto file = folder.write("main.cl", answering(R"cl(7; printf("from the kernel\n"))cl"));
        // With its own cache empty, PoCL runs its compiler to make the binary.
        const auto outcome = run_cache_user(
            {"CLBUF_CACHE_DIR=", (test::on_windows ? "LOCALAPPDATA=" : "XDG_CACHE_HOME=") + folder.path().string(),
             "POCL_CACHE_DIR=" + (folder.path() / "pocl").string()},
            file, ending);
        CHECK(outcome.status == 0);
        CHECK(outcome.out == "from the kernel\n7\n");
        CHECK(files_in(folder.path() / "clbuf").size() == 1);
        CHECK((test::on_windows || fs::status(folder.path() / "clbuf").permissions() == fs::perms::owner_all));
    }
}

TEST_CASE("processes may race for one entry") {
    const TempFolder folder;
    const auto file = folder.write("main.cl", answering("7"));
    const auto run = [&] {
        return run_cache_user({"CLBUF_LOG=debug", "CLBUF_CACHE_DIR=" + (folder.path() / "cache").string()}, file,
                              "return");
    };
    std::array racers{std::async(std::launch::async, run), std::async(std::launch::async, run),
                      std::async(std::launch::async, run)};
    for (auto& racer : racers) {
        CHECK(racer.get().out == "7\n");
    }
    CHECK(files_in(folder.path() / "cache").size() == 1);
    CHECK(run().err.find("from the cache") != std::string::npos);
}
