#include "outcomes.hpp"
#include "support/contexts.hpp"
#include "support/files.hpp"
#include "support/system.hpp"

#include <clbuf/module.hpp>

#include <iterator>
#include <set>
#include <sstream>

using clbuf::test::check_outcome;
using clbuf::test::run_clbuf;

TEST_CASE("check lists kernels, and reports every file's faults by line and column") {
    const clbuf::test::TempFolder folder;
    // Under Wine, PoCL cannot search a folder with a blank.
    const auto header =
        folder.write(clbuf::test::on_windows ? "à-part/size.cl" : "à part/size.cl", "#define SIZE (4 * N)\r\n");
    const std::string good =
        folder
            .write("mes noyaux/bon.cl", "\xEF\xBB\xBF#include \"size.cl\"\r\n"
                                        "kernel void tile(global const uint* in, global uint* out) {\r\n"
                                        "local uint t[SIZE]; t[get_local_id(0)] = *in; 1 == 2;\r\n"
                                        "barrier(CLK_LOCAL_MEM_FENCE); *out = t[*in]; }\r\n")
            .string();
    const std::string bad = folder.write("mes noyaux/raté.cl", "kernel void k() {\r\n  oops = 1;\r\n}").string();
    const std::string include = header.parent_path().string();

    const auto passed = run_clbuf({"check", "-DN=16", "-I", include, good});
    check_outcome(passed, 0,
                  {good + ": 1 kernel\n", "tile(global const uint* in, global uint* out)", "local memory",
                   "private memory", "largest work-group"});
    CHECK(passed.err.find(good + ":3:49: warning: ") != std::string::npos);

    check_outcome(run_clbuf({"check", bad, "lost.cl", good, "-D", "N", "-I", include}), 1,
                  {"\n" + bad + ":2:3: error: use of undeclared identifier 'oops'", "cannot read 'lost.cl'",
                   good + ": 1 kernel", "2 of 3 files"});
    CHECK(run_clbuf({"check"}).status == 2);
}

TEST_CASE("check says what typedefs stand for, and run takes and prints them as that") {
    const std::string file = CLBUF_SOURCE_DIR "/tests/kernel/types.cl";
    check_outcome(run_clbuf({"check", file}), 0,
                  {"aliases(global real* out, ", "    u32 is uint\n", "Padded is 16 bytes", "struct Opaque is opaque",
                   "Bytes is void", "global float (*matrix)[4]", "row is float[3]"});
    check_outcome(run_clbuf({"run", file, "aliases", "--global", "1", "out=zeros:3", "factor=2", "count=count:out",
                             "where=0,0,0.5", "flag=1"}),
                  0, {"out: float32[3]", "[7.5, 0, 0]"});
    check_outcome(run_clbuf({"run", file, "arrays", "--global", "1", "matrix=zeros:2", "cube=iota:1", "rows=iota:2"}),
                  0, {"matrix: float32[2, 4]  min 0  max 8", "rows: float32[2, 3]"});
}

TEST_CASE("all of cl/ passes check, with no warning" * doctest::skip(clbuf::test::skips_slow_cases())) {
    namespace fs = std::filesystem;
    const fs::path root = CLBUF_SOURCE_DIR "/cl";
    std::set<fs::path> unchecked;
    for (const auto& file : fs::recursive_directory_iterator(root)) {
        if (file.path().extension() == ".cl") {
            unchecked.insert(file.path());
        }
    }
    // A file that others include is checked as part of them.
    for (const fs::path& file : std::set(unchecked)) {
        for (const fs::path& included : clbuf::source_paths(file, {.include_folders = {root}})) {
            unchecked.erase(included != file ? included.lexically_normal() : "");
        }
    }
#ifndef CLBUF_HAS_MESH
    std::erase_if(unchecked, [&](const fs::path& file) { return *file.lexically_relative(root).begin() == "mesh"; });
#endif
    REQUIRE(unchecked.size() > 5);

    std::istringstream table(clbuf::test::read_file(CLBUF_SOURCE_DIR "/tests/cli/kernel/library_macros.txt"));
    std::map<fs::path, std::vector<std::string>> macros;
    for (std::string line; std::getline(table, line);) {
        std::istringstream words(line);
        if (std::string folder; words >> folder && folder != "#") {
            macros[root / folder].insert(macros[root / folder].end(), std::istream_iterator<std::string>(words), {});
        }
    }
    for (const fs::path& file : unchecked) {
        std::vector<std::string> words{"check", "-I", root.string(), file.string()};
        words.insert(words.end(), macros[file.parent_path()].begin(), macros[file.parent_path()].end());
        words.insert(words.end(), macros[file].begin(), macros[file].end());
        const auto outcome = run_clbuf(words);
        INFO("a new macro goes in tests/cli/kernel/library_macros.txt\n", outcome.err);
        check_outcome(outcome, 0, {file.string() + ": "});
        CHECK(outcome.err.find("warning") == std::string::npos);
    }
}
