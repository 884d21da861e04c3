#include "os/process.hpp"
#include "outcomes.hpp"
#include "support/files.hpp"
#include "support/system.hpp"

#include <algorithm>

using clbuf::test::check_outcome;
using clbuf::test::Outcome;

namespace {

const std::string folder_of_faults = CLBUF_SOURCE_DIR "/tests/cli/kernel/";
const bool lacks_oclgrind = !clbuf::os::find_program("oclgrind");
/// Oclgrind is loaded ahead of the sanitizer's runtime, and leaks.
const std::string for_sanitizer = "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0:intercept_tls_get_addr=0";

Outcome run_faults(const std::string& line, const std::string& variable = for_sanitizer) {
    return clbuf::test::run_kernel_line(folder_of_faults + "faults.cl", line, {}, {variable});
}

const std::string blend = "blend --global 8 --local 4 table=1,2,3,4,5,6,7,8 picks=7,1,5,0,2,6,7,7 out=like:table "
                          "sums=zeros:groups tile=local:group ";

/// "FILE:LINE: " for the line that ends in this comment.
std::string place_of(const std::string& comment, const std::string& file = "faults.cl") {
    const std::string text = clbuf::test::read_file(folder_of_faults + file);
    const std::size_t found = text.find("// " + comment + "\n");
    REQUIRE(found != std::string::npos);
    return file + ":" + std::to_string(1 + std::ranges::count(text.substr(0, found), '\n')) + ": ";
}

Outcome debug_fault(int number) {
    return run_faults(blend + "--debug -DFAULT=" + std::to_string(number));
}

} // namespace

TEST_CASE("a plain run names the buffer of a stray read or a write to a const input, and suggests --debug") {
    const Outcome outcome = run_faults(blend + "--sweep FAULT=0,1,2,3,6 --repeat 1");
    check_outcome(outcome, 0,
                  {"read past the end of buffer 'picks'; 'out' depends", "read before the start of buffer 'table'",
                   "read past the end of buffer 'table'", "wrote to buffer 'table', which is const, at offset 7",
                   "best: FAULT=0"});
    check_outcome(run_faults(blend + "-DFAULT=1"), 1, {"'picks'", "with --debug"});
}

TEST_CASE("--debug places each fault once, with its buffer and its source" * doctest::skip(lacks_oclgrind)) {
    check_outcome(debug_fault(1), 1,
                  {place_of("1") + "read past the end of buffer 'picks', at offset 8; it has 8 values (work-item 7)",
                   "| float value = table[picks[i"});
    check_outcome(debug_fault(2), 1,
                  {place_of("2") + "read before the start of buffer 'table', at offset -1", "1 fault "});
    check_outcome(debug_fault(4), 1, {place_of("4") + "variable 'bias' is uninitialized"});
    check_outcome(
        debug_fault(5), 1,
        {place_of("5", "faults.h") + "wrote past the end of buffer 'out', at offset 268435456", "| to[at] = value;"});
    check_outcome(debug_fault(6), 1, {place_of("6") + "wrote to buffer 'table', which is const", "1 fault "});
    check_outcome(debug_fault(7), 1,
                  {place_of("7") + "wrote past the end of local buffer 'tile', at offset 4", "1 fault "});
    check_outcome(debug_fault(8), 1,
                  {"data race on local buffer 'tile', at offset 3", "// 7\n", "// 8 and 10\n", "1 fault "});
    check_outcome(debug_fault(9), 1, {place_of("9") + "work-group divergence", "only 3 out of 4"});
    check_outcome(debug_fault(10), 1, {place_of("8 and 10") + "data race on buffer 'sums', at offset 0: two writes"});
    check_outcome(run_faults("paint --global 1 canvas=image:zeros:2x2 nothing=null --debug -DFAULT=0"), 1,
                  {place_of("both") + "wrote outside image 'canvas'", "read through 'nothing', which is null"});
}

TEST_CASE("--debug finds nothing in right kernels, and checks each combination of a sweep" *
          doctest::skip(lacks_oclgrind)) {
    const Outcome right = run_faults(blend + "--debug -DFAULT=0");
    check_outcome(right, 0, {"sums: float32[2]  min 10  max 19", "no faults found"});
    CHECK(right.err.empty());
    check_outcome(run_faults("innocent --global 4 out=zeros:4 nothing=null total=zeros:1 --debug -DFAULT=4"), 0,
                  {"no faults"});
    check_outcome(run_faults(blend + "--debug --sweep FAULT=0,8"), 1, {"data race", "with FAULT=8"});
}

// It empties the PATH, where Windows also finds the DLLs.
TEST_CASE("without Oclgrind, --debug names the package" * doctest::skip(clbuf::test::on_windows)) {
    const clbuf::test::TempFolder empty;
    check_outcome(run_faults(blend + "--debug", "PATH=" + empty.path().string()), 1, {"install the package oclgrind"});
}

TEST_CASE("a sweep compares the outputs that have no --expect, unless they are ignored") {
    const clbuf::test::TempFolder folder;
    const auto file = folder.write("two.cl", R"(
        kernel void two(global int* pinned, global int* other, local int* tile) {
            *pinned = PINNED;
            *other = get_local_size(0);
        })");
    const auto run = [&](const std::string& rest) {
        return clbuf::test::run_kernel_line(
            file, "two --global 1 pinned=zeros:1 other=zeros:1 tile=local:group*2 --round-up " + rest, folder.path());
    };
    check_outcome(run("-DPINNED=1 --local 1 --out pinned=@one.npy"), 0, {"[1]"});
    const std::string sweep = "-DPINNED=1 --expect pinned=@one.npy --sweep local=1,2 ";
    check_outcome(run(sweep), 0, {"other is not as in the first", "--ignore other", "best: local=1"});
    check_outcome(run(sweep + "--ignore other"), 0, {"   1  local=", "   2  local="});
    check_outcome(run(sweep + "--ignore pinned"), 2, {"both --expect and --ignore"});
    check_outcome(run("-DPINNED=1"), 2, {"give --local"});
}
