#include "modules.hpp"
#include "support/environment.hpp"
#include "support/system.hpp"

#include <atomic>
#include <thread>

using namespace clbuf;
using test::answer_of;
using test::answering;
using test::check_throws;
using test::shared_context;
using test::TempFolder;

TEST_CASE("existing kernels follow an edit to a file or an include") {
    const TempFolder folder;
    const Context& context = shared_context();
    const auto header = folder.write("value.cl", "#define VALUE 1");
    const auto home = std::filesystem::current_path();
    std::filesystem::current_path(folder.path());
    folder.write("main.cl", "#include \"value.cl\"\n" + answering("VALUE"));
    const Module module = Module::load(context, "main.cl");
    std::filesystem::current_path(home);
    const Kernel kernel = module.kernel("answer");
    BufferGPU<int> earlier(context, 1);
    kernel(Range{1}, earlier);
    CHECK_FALSE(module.reload_if_changed());

    // A save by rename, with the old size and time.
    const auto draft = folder.write("draft", "#define VALUE 2");
    std::filesystem::last_write_time(draft, std::filesystem::last_write_time(header));
    std::filesystem::rename(draft, header);
    CHECK(answer_of(context, kernel) == 1);
    CHECK(module.reload_if_changed());
    CHECK(answer_of(context, kernel) == 2);
    CHECK_FALSE(module.reload_if_changed());

    folder.write("main.cl", answering("3") + "kernel void added() {}");
    CHECK(module.reload_if_changed());
    CHECK(answer_of(context, kernel) == 3);
    CHECK(module.kernel_names() == std::vector<std::string>{"added", "answer"});
    CHECK(earlier.download().front() == 1);
}

TEST_CASE("a broken edit is reported once, and the last good build keeps running") {
    const TempFolder folder;
    const auto file = folder.write("main.cl", answering("1"));
    const Module module = Module::load(shared_context(), file);
    std::optional<TypedKernel<BufferView<int>>> typed(std::in_place, module, "answer");
    const auto check_refused = [&](std::initializer_list<std::string_view> words) {
        check_throws<BuildError>([&] { module.reload_if_changed(); }, words);
        CHECK_FALSE(module.reload_if_changed());
        CHECK(answer_of(shared_context(), typed->kernel()) == 1);
    };
    folder.write("main.cl", answering("oops"));
    check_refused({"main.cl:1:46: error", "'oops'"});
    folder.write("main.cl", "kernel void renamed() {}");
    check_refused({"no kernel 'answer'", "renamed"});
    folder.write("main.cl", "kernel void answer(global float* out) {}");
    check_refused({"in use", "global float* out"});
    std::filesystem::remove(file);
    check_refused({"cannot read"});

    folder.write("main.cl", answering("1"));
    CHECK(module.reload_if_changed());
    typed.reset();
    folder.write("main.cl", "kernel void renamed() {}");
    CHECK(module.reload_if_changed());
}

TEST_CASE("a kernel folder stands in for embedded files, and a context reloads all its modules") {
    const TempFolder folder;
    const Sources embedded{{"app/main.cl", "#include \"value.cl\"\n" + answering("VALUE")},
                           {"app/value.cl", "#define VALUE 1"}};
    const Context context(test::test_options({.kernel_folders = std::vector{folder.path()}}));
    const Kernel kernel = Module::load(context, embedded, "app/main.cl").kernel("answer");
    CHECK(answer_of(context, kernel) == 1);
    CHECK_FALSE(reload_if_changed(context));

    const std::string edited = folder.write("app/value.cl", "#error unfinished").string();
    check_throws<BuildError>([&] { reload_if_changed(context); }, {edited + ":1:2: error: unfinished"});
    folder.write("app/value.cl", "#define VALUE 2");
    CHECK(reload_if_changed(context));
    CHECK(answer_of(context, kernel) == 2);

    const test::ScopedVariable list("CLBUF_KERNEL_DIR",
                                    folder.path().string() + (test::on_windows ? ";" : ":") + edited);
    check_throws<ArgumentError>([] { Context(); }, {"CLBUF_KERNEL_DIR", edited, "not a folder"});
    CHECK_NOTHROW(Context({.kernel_folders = std::vector<std::filesystem::path>{}}));
    const test::ScopedVariable one("CLBUF_KERNEL_DIR", folder.path().string());
    const Context from_environment(test::test_options());
    CHECK(answer_of(from_environment, Module::load(from_environment, embedded, "app/main.cl").kernel("answer")) == 2);
}

TEST_CASE("modules that share a file are reloaded together, or not at all") {
    const TempFolder folder;
    const Context context(test::test_options());
    const auto load = [&](const std::string& file, const std::string& value) {
        return Module::load(context, folder.write(file, "#include \"values.cl\"\n" + answering(value)))
            .kernel("answer");
    };
    folder.write("values.cl", "#define A 1\n#define B 1");
    const Kernel first = load("first.cl", "A");
    std::optional second = load("second.cl", "B");

    folder.write("values.cl", "#define A 2");
    check_throws<BuildError>([&] { reload_if_changed(context); }, {"second.cl", "'B'"});
    CHECK_FALSE(reload_if_changed(context));
    CHECK(answer_of(context, first) == 1);
    folder.write("second.cl", answering("7"));
    CHECK(reload_if_changed(context));
    CHECK(answer_of(context, first) == 2);
    CHECK(answer_of(context, *second) == 7);

    folder.write("values.cl", "#define A 3");
    folder.write("second.cl", "oops");
    CHECK_THROWS_AS(reload_if_changed(context), BuildError);
    second.reset();
    CHECK(reload_if_changed(context));
    CHECK(answer_of(context, first) == 3);
}

TEST_CASE("launches go on while another thread reloads [threads]") {
    const TempFolder folder;
    const Module module = Module::load(shared_context(), folder.write("main.cl", answering("1")));
    std::atomic<bool> in_order = true;
    std::thread launcher([&] {
        for (int last = 1; last != 3;) {
            const int seen = answer_of(shared_context(), module.kernel("answer").guarded(last == 2));
            in_order = in_order && seen >= last;
            last = seen;
        }
    });
    for (const char* value : {"2", "3"}) {
        folder.write("main.cl", answering(value));
        CHECK(module.reload_if_changed());
    }
    launcher.join();
    CHECK(in_order);
}

// Under Wine, the driver knows no drive letters.
TEST_CASE("a reload sees files behind computed names and -I flags, and files that appear" *
          doctest::skip(test::on_windows)) {
    const TempFolder folder;
    const auto file =
        folder.write("app/main.cl", "#define TEXT(x) #x\n#define QUOTED(x) TEXT(x)\n"
                                    "#include QUOTED(FOLDER/first.h)\n#include \"second.h\"\n" +
                                        answering("FIRST + SECOND\n#if __has_include(THIRD)\n+ 100\n#endif\n"));
    folder.write("elsewhere/first.h", "#define FIRST 1\n#define THIRD QUOTED(../third.h)");
    folder.write("a lib/second.h", "#define SECOND 10");
    const Module module = Module::load(shared_context(), file,
                                       {.flags = "-D FOLDER=" + (folder.path() / "elsewhere").generic_string() +
                                                 " -I \"" + (folder.path() / "a lib").string() + '"'});
    const auto answer_after = [&](const char* name, const char* text) {
        folder.write(name, text);
        CHECK(module.reload_if_changed());
        return answer_of(shared_context(), module.kernel("answer"));
    };
    CHECK(answer_of(shared_context(), module.kernel("answer")) == 11);
    folder.write("elsewhere/unrelated.h", "");
    CHECK_FALSE(module.reload_if_changed());
    CHECK(answer_after("elsewhere/first.h", "#define FIRST 2\n#define THIRD QUOTED(../third.h)") == 12);
    CHECK(answer_after("a lib/second.h", "#define SECOND 20") == 22);
    CHECK(answer_after("app/second.h", "#define SECOND 30") == 32);
    CHECK(answer_after("third.h", "") == 132);
}

TEST_CASE("a file that changes during a build is built again, and the first build is not cached") {
    const TempFolder folder;
    const auto file = folder.write("main.cl", "#include \"value.h\"\n" + answering("VALUE"));
    folder.write("value.h", "#define VALUE 1");
    bool edits = true;
    ContextOptions options{.cache_folder = folder.path() / "cache"};
    options.log.level = LogLevel::debug;
    options.log.callback = [&](LogLevel, std::string_view message) {
        if (message.starts_with("built '" + file.string()) && std::exchange(edits, false)) {
            folder.write("value.h", "#define VALUE 2");
        }
    };
    const Context context(test::test_options(options));
    const Module module = Module::load(context, file);
    save_modules(context);
    CHECK_FALSE(std::filesystem::exists(folder.path() / "cache"));
    CHECK(module.reload_if_changed());
    CHECK(answer_of(context, module.kernel("answer")) == 2);
}
