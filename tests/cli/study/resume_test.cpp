#include "batch_files.hpp"

using namespace clbuf::test;

namespace {

/// A batch that has failed on one file, and so has left its journal.
struct InterruptedBatch : BatchFiles {
    std::string again(const std::string& measure = "mean") {
        return matrix({"inner.obj", "outer.obj", "broken.obj", "--by", "vertices", "--measure", measure});
    }

    std::string first = again();
    std::string name = "m.csv.clbuf-resume";
    std::string journal = read_file(name);
};

} // namespace

TEST_CASE_FIXTURE(InterruptedBatch, "a batch resumes, and measures only what has changed") {
    CHECK(again() == first);
    CHECK(has(outcome.err, "4 of 4 pairs came from"));

    // The change keeps the file's size and time.
    const auto time = std::filesystem::last_write_time(outer);
    save("outer.obj", shapes::cube(2));
    std::filesystem::last_write_time(outer, time);
    CHECK(has(again(), "\"inner.obj\",0,1,\n"));
    CHECK(has(outcome.err, "1 of 4 pairs came from"));

    save("broken.obj", shapes::cube(4));
    CHECK(has(again(), "\"inner.obj\",0,1,3\n"));
    CHECK(has(outcome.err, "4 of 9 pairs came from"));
    CHECK(outcome.status == 0);
    CHECK_FALSE(std::filesystem::exists(name));
}

TEST_CASE_FIXTURE(InterruptedBatch, "a journal that is cut short or damaged gives what is whole") {
    std::string damaged = journal;
    damaged[journal.size() - 12] ^= 1;
    for (const std::string& bytes : {journal.substr(0, journal.size() - 5), damaged}) {
        folder.write(name, bytes);
        CHECK(again() == first);
        CHECK(has(outcome.err, "2 of 4 pairs came from"));
    }
    CHECK(again() == first);
    CHECK(has(outcome.err, "4 of 4 pairs came from"));
}

TEST_CASE_FIXTURE(InterruptedBatch, "a journal of other options or another version is ignored") {
    again("rms");
    CHECK_FALSE(has(outcome.err, "came from"));
    folder.write(name, "clbuf 9" + journal.substr(7));
    CHECK(again() == first);
    CHECK_FALSE(has(outcome.err, "came from"));
}

TEST_CASE_FIXTURE(BatchFiles, "an aligned batch resumes only while its reference is the same") {
    save("a.obj", swollen_hills(0));
    save("b.obj", transformed(swollen_hills(0.02), shapes::motion(10, {1, 2, 3}, {1, 0, 0})));
    const std::vector<std::string> arguments{"b.obj", "broken.obj", "--against", "a.obj", "--align"};
    const std::string first = matrix(arguments);
    CHECK(matrix(arguments) == first);
    CHECK(has(outcome.err, "1 of 1 pairs came from"));
    save("a.obj", transformed(swollen_hills(0), {.translation = {0, 0, 7}}));
    CHECK(std::stod(matrix(arguments).substr(21)) ==
          doctest::Approx(std::stod(first.substr(21))).epsilon(0.05).scale(0));
    CHECK_FALSE(has(outcome.err, "came from"));
}
