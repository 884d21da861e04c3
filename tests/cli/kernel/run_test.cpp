#include "arrays.hpp"
#include "outcomes.hpp"
#include "support/files.hpp"
#include "support/system.hpp"

#include <nlohmann/json.hpp>

#include <iterator>

using clbuf::test::check_outcome;
using clbuf::test::npy;
using clbuf::test::read_file;
using clbuf::test::TempFolder;

namespace {

clbuf::test::Outcome run_line(const std::string& line, const std::filesystem::path& folder = {}) {
    return clbuf::test::run_kernel_line(CLBUF_SOURCE_DIR "/tests/cli/kernel/kernels.cl", line, folder);
}

const std::string add_four = "add --global 4 amount=0.5f count=4 ";

} // namespace

TEST_CASE("run reads, writes and compares .npy files, and writes a trace") {
    const TempFolder folder;
    folder.write("in.npy", npy<float>("'<f4'", "(2, 2)", {1, 2, 3, 4}));
    const auto right = folder.write("right.npy", npy<float>("'<f4'", "(2, 2)", {1.5, 2.5, 3.5, 4.5}));
    folder.write("wrong.npy", npy<double>("'<f8'", "(2, 2)", {1.5, 2.5, 3.6, 4.5}));
    const std::string line = add_four + "in=@in.npy out=like:in ";
    check_outcome(
        run_line(line + "--out out=@out.npy --expect out=@right.npy --repeat 7 --trace @t.json", folder.path()), 0,
        {"out: float32[2, 2]  min 1.5  max 4.5  mean 3  [1.5, 2.5, 3.5, 4.5]\n", "out matches", "median of 7"});
    CHECK(read_file(folder.path() / "out.npy") == read_file(right));
    const auto events = nlohmann::json::parse(read_file(folder.path() / "t.json"))["traceEvents"];
    CHECK(std::ranges::count_if(events, [](const auto& event) { return event["name"] == "add"; }) == 7);

    check_outcome(run_line(line + "--expect out=@wrong.npy", folder.path()), 1,
                  {"1 of 4 values differ, by up to 0.1\n  out[1, 0] is 3.5, not 3.6\n", "not as expected"});
    check_outcome(run_line(line + "--expect out=@wrong.npy --atol 0.2", folder.path()), 0, {"out matches"});
}

TEST_CASE("values take their types from the signature") {
    check_outcome(
        run_line("add --global count:in --round-up in=iota:1e3 out=zeros:count:in amount=-1 count=size:in -DSTEP=2"), 0,
        {"out: float32[1000]  min -2  max 997"});
    check_outcome(run_line("add --global 1000 in=random:1000 out=zeros:1000 amount=0 count=1000"), 0,
                  {"max 0.99958116  mean 0.4790124"});
    check_outcome(run_line("shift --global 2 points=1,2,3,4,5,6 by=(10,20,30) factor=2"), 0,
                  {"[12, 24, 36, 18, 30, 42]"});
    check_outcome(run_line("shift --global 2 points=iota:2 by=1 factor=float:1"), 0,
                  {"float32[2, 3]", "[1, 2, 3, 4, 5, 6]"});
    check_outcome(run_line("halve --global 3 out=zeros:3"), 0, {"float16[3]", "[0, 0.5, 1]"});
    check_outcome(run_line("halve --global 3 out=iota:3"), 2, {"half values come from"});
    check_outcome(run_line("locate --global 3x2 --offset 0,5 places=zeros:2x3"), 0,
                  {"int32[2, 3, 2]  min 0  max 6", "[0, 5, 1, 5, 2, 5, ...]"});
}

TEST_CASE("structs come from records, and local memory from a count") {
    struct Pair {
        float weight;
        int label;
    };
    const TempFolder folder;
    const std::string record = "[('weight', '<f4'), ('label', '<i4')]";
    folder.write("pairs.npy", npy<Pair>(record, "(2,)", {{0.5F, 1}, {1.5F, 2}}));
    folder.write("extra.npy", npy<Pair>(record, "()", {{0.F, 10}}));
    folder.write("tens.npy", npy<Pair>(record, "(2,)", {{0.F, 10}, {0.F, 11}}));
    folder.write("packed.npy", npy<char>("[('weight', '<f4'), ('label', '|i1')]", "(8,)", std::vector<char>(40)));
    const std::string line = "relabel --global 2 --local 2 tile=local:2 extra=@extra.npy ";
    check_outcome(run_line(line + "pairs=@pairs.npy", folder.path()), 0,
                  {".weight: float32  min 0.5", ".label: int32  min 11  max 12  mean 11.5  [12, 11]"});
    check_outcome(run_line(line + "pairs=zeros:2 --expect pairs=@tens.npy", folder.path()), 1,
                  {"pairs[1].label is 10, not 11"});
    check_outcome(run_line(line + "pairs=int:iota:2", folder.path()), 0, {"[0, 13, 2, 11]"});
    check_outcome(run_line(line + "pairs=@packed.npy", folder.path()), 1, {"Pair is 8 bytes", "5 bytes", "align=True"});
}

#ifdef CLBUF_HAS_MESH
TEST_CASE("a mesh gives vertices and triangles") {
    const TempFolder folder;
    folder.write("m.obj", "v 0 0 0\nv 1 0 0\nv 7 8 9\nf 1 2 3\n");
    check_outcome(
        run_line(
            "corner --global count:triangles vertices=vertices:@m.obj triangles=triangles:@m.obj out=like:triangles",
            folder.path()),
        0, {"out: float32[1, 3]", "[7, 8, 9]"});
}
#endif

// Under Wine, the driver prints past the program's standard output.
TEST_CASE("printf shows once, and each timed launch starts from the inputs" * doctest::skip(clbuf::test::on_windows)) {
    const auto outcome = run_line("greet --global 1 once=zeros:1 --repeat 5 --timeout 60");
    check_outcome(outcome, 0, {"median of 5"});
    CHECK(outcome.out.starts_with("hello from 0\nonce: "));
    CHECK(outcome.out.rfind("hello") == 0);
}

TEST_CASE("an overrun fails the run, and writes no file") {
    const TempFolder folder;
    check_outcome(run_line(add_four + "in=iota:4 out=zeros:3 --out out=@out.npy", folder.path()), 1,
                  {"kernel 'add'", "past the end of buffer 'out', at offset 3"});
    CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a sweep ranks what is right, and says why the rest is not") {
    const auto outcome = run_line(add_four + "in=iota:4 out=zeros:4 --sweep local=2,3,4 --sweep STEP=1,2,oops");
    check_outcome(outcome, 0,
                  {"   1  STEP=1 local=", "   2  STEP=1 local=", "   -  STEP=1 local=3", "--round-up",
                   "out is not as in the first: 4 of 4", "undeclared identifier 'oops'", "best: STEP=1", "[0.5, 1.5,"});
    CHECK(outcome.out.find("   3  ") == std::string::npos);
    check_outcome(run_line(add_four + "in=iota:4 out=zeros:4 --sweep local=3"), 1, {"no combination"});
}

TEST_CASE("a buffer may hold one literal, and the tree's macros leave the user's alone") {
    const TempFolder folder;
    const auto file = folder.write("own.cl", "kernel void own(global int* n) { *n += BVH_WIDTH; }");
    check_outcome(clbuf::test::run_clbuf({"run", file.string(), "own", "--global", "1", "n=[5]", "-D", "BVH_WIDTH=8"}),
                  0, {"[13]"});
}

TEST_CASE("wrong usage names the cause and the choices") {
    const std::string line = add_four + "in=iota:4 ";
    check_outcome(run_line("sum --global 1"), 1, {"no kernel 'sum'", "add, corner"});
    check_outcome(run_line(line + "output=zeros:4"), 2, {"no parameter 'output'", "global float* out"});
    check_outcome(run_line(line), 2, {"needs out=VALUE", "zeros:N"});
    check_outcome(run_line(line + "out=ones:4"), 2, {"'ones:4' is not one of", "iota:N"});
    check_outcome(run_line(line + "out=like:out"), 2, {"depends on itself"});
    check_outcome(run_line(line + "out=zeros:1e15"), 1, {"exceed the device's limit"});
    check_outcome(run_line(line + "out=zeros:4 --out in=x.npy"), 2, {"'in' is not an output"});
    check_outcome(run_line(line + "in=iota:5"), 2, {"'in' is given twice"});
    check_outcome(run_line("add --global 4 in=iota:4 out=zeros:4 amount=1 count=-1"), 2,
                  {"uint count", "'-1'", "uint32"});
    const std::string types = CLBUF_SOURCE_DIR "/tests/kernel/types.cl";
    check_outcome(clbuf::test::run_clbuf(
                      {"run", types, "records", "--global", "1", "a=2", "b=null", "c=null", "d=null", "e=null"}),
                  2, {"Padded", "float:2"});
    check_outcome(run_line("shift --global 1 points=iota:1 by=1,2 factor=float:2"), 1, {"float3 by", "float32[2]"});
}

TEST_CASE("a file of the wrong type or length is refused, and no input is overwritten") {
    const TempFolder folder;
    folder.write("double.npy", npy<double>("'<f8'", "(4,)", {1, 2, 3, 4}));
    const std::string three = npy<float>("'<f4'", "(3,)", {1, 2, 3});
    folder.write("three.npy", three);
    const auto run_with = [&](const std::string& rest) {
        return run_line(add_four + "out=zeros:4 " + rest, folder.path());
    };
    check_outcome(run_with("in=@double.npy"), 1, {"const float* in", "float64[4]", "astype('float32')"});
    check_outcome(run_with("in=@lost.npy"), 1, {"lost.npy", "No such file"});
    check_outcome(run_with("in=iota:4 --expect out=@three.npy"), 1, {"float32[4]", "float32[3]"});
    check_outcome(run_with("in=@three.npy --out out=@./three.npy"), 2, {"also reads"});
    check_outcome(run_with("in=@three.npy --trace @three.npy"), 2, {"also reads"});
    std::filesystem::create_hard_link(folder.path() / "three.npy", folder.path() / "trace.json");
    check_outcome(run_with("in=@three.npy --trace @trace.json"), 2, {"also reads"});
    check_outcome(run_with("in=iota:4 --out out=@notes.txt"), 2, {".npy"});
    CHECK(read_file(folder.path() / "three.npy") == three);
}
