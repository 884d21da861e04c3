#include "support/files.hpp"
#include "support/process.hpp"
#include "support/system.hpp"

#include <clbuf/context.hpp>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using clbuf::test::run_clbuf;

TEST_CASE("devices lists every device, and marks the default") {
    const auto outcome = run_clbuf({"devices", "--json"});
    REQUIRE(outcome.status == 0);
    const auto list = nlohmann::json::parse(outcome.out);
    REQUIRE(list.size() == clbuf::device_count());
    const clbuf::Device chosen = clbuf::select_device();
    CHECK(list[chosen.number]["default"] == true);
    CHECK(list[chosen.number]["name"] == chosen.name);
    CHECK(list[chosen.number]["base_alignment"] == chosen.base_alignment);
    CHECK(run_clbuf({"devices"}).out.find(chosen.description() + "  [default]") != std::string::npos);
}

TEST_CASE("devices still lists them when CLBUF_DEVICE matches none") {
    const auto outcome = run_clbuf({"devices"}, {"CLBUF_DEVICE=abacus"});
    CHECK(outcome.out.find(clbuf::devices().front().name) != std::string::npos);
    CHECK(outcome.err.find("CLBUF_DEVICE 'abacus'") != std::string::npos);
}

TEST_CASE("devices --verify reports on the default device") {
    const auto outcome = run_clbuf({"devices", "--verify"});
    CHECK(outcome.status == 0);
    CHECK(outcome.out.find(clbuf::select_device().driver_version) != std::string::npos);
    CHECK(outcome.out.find("ok       sort") != std::string::npos);
}

// Under Wine, a parent's variables do not reach its child's driver.
TEST_CASE("with no driver, the error says what to install" * doctest::skip(clbuf::test::on_windows)) {
    const clbuf::test::TempFolder no_drivers;
    const auto outcome =
        run_clbuf({"devices"}, {"OCL_ICD_FILENAMES=", "OCL_ICD_VENDORS=" + no_drivers.path().string()});
    CHECK(outcome.status == 1);
    CHECK(outcome.err.find("pocl-opencl-icd") != std::string::npos);
}

TEST_CASE("wrong usage exits with 2, and prints nothing to standard output") {
    for (const auto& arguments : {std::vector<std::string>{}, {"juggle"}, {"devices", "--loud"}}) {
        const auto outcome = run_clbuf(arguments);
        CHECK(outcome.status == 2);
        CHECK(outcome.out.empty());
        CHECK_FALSE(outcome.err.empty());
    }
    CHECK(run_clbuf({"--help"}).status == 0);
}
