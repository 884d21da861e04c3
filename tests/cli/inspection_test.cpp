// `compare` as an inspection.

#include "mesh_files.hpp"

#include <nlohmann/json.hpp>

using namespace clbuf::test;
using doctest::Approx;

namespace {

/// A ramp that rises from -0.02 to 0.08 over a floor.
struct Inspection : MeshFiles {
    Outcome inspect(std::vector<std::string> options) const {
        options.insert(options.begin(), {"compare", ramp, floor});
        return run_clbuf(options);
    }

    std::string ramp = save("ramp.obj", shapes::sheet(1, 0, [](double x, double) { return 0.1 * x - 0.02; }));
    std::string floor = save("floor.obj", shapes::box({-1, -1, -1}, {2, 2, 0}));
};

} // namespace

TEST_CASE_FIXTURE(Inspection, "--require turns the share within --tolerance into the exit status") {
    const Outcome passed = inspect({"--tolerance", "0.03", "--require", "0.49"});
    CHECK(passed.status == 0);
    CHECK(has(passed.out, "lowest   -0.02 at (0, "));
    CHECK(has(passed.out, "Passed"));

    // All that --max-distance keeps is within, but that is only half.
    const Outcome failed = inspect({"--tolerance", "0.03", "--require", "0.51", "--max-distance", "0.03", "--json",
                                    "--out", path("o.csv"), "--out", path("o.ply"), "--range", "0.25"});
    CHECK(failed.status == 1);
    CHECK(has(failed.err, "51% required"));
    const auto json = nlohmann::json::parse(failed.out);
    CHECK(json["requirement"]["met"] == false);
    CHECK(json["a_to_b"]["within_tolerance"].get<double>() == Approx(0.5).epsilon(1e-3));
    CHECK(json["a_to_b"]["left_out"]["share"].get<double>() == Approx(0.5).epsilon(1e-3));
    CHECK(json["a_to_b"]["left_out"]["vertices"] == 2);
    CHECK(json["a_to_b"]["highest"]["position"][0].get<double>() == Approx(0.5).epsilon(1e-3));
    CHECK(json["b_to_a"]["lowest"]["distance"].is_number());
    CHECK(read_file(path("o.csv")).ends_with(",,0\n"));
    CHECK(has(read_file(path("o.ply")), "from -0.25 to 0.25"));
}

TEST_CASE_FIXTURE(Inspection, "a failed alignment passes no tolerance, however wide") {
    const Outcome outcome = run_clbuf({"compare", inner, outer, "--align", "--tolerance", "99", "--require", "0.5"});
    CHECK(outcome.status == 1);
    CHECK(has(outcome.out, "Failed: the alignment has not converged"));
}

TEST_CASE_FIXTURE(Inspection, "wrong use of the inspection's options is refused with the reason") {
    const auto refuse = [&](const std::vector<std::string>& options, std::string_view words) {
        const Outcome outcome = inspect(options);
        CAPTURE(outcome.err);
        CHECK(outcome.status == 2);
        CHECK(has(outcome.err, words));
    };
    refuse({"--require", "0.9"}, "--tolerance");
    refuse({"--tolerance", "1", "--require", "95"}, "0.95 for 95%");
    refuse({"--tolerance", "1", "--require", ""}, "--require");
    refuse({"--tolerance", "nan"}, "above zero");
    refuse({"--max-distance", "0"}, "above zero");
    refuse({"--tolerance", "2", "--max-distance", "1"}, "leave out");
    refuse({"--range", "1"}, "--image");
    refuse({"--out", path("o.csv"), "--out", path("./o.csv")}, "twice");
}
