#include "support/environment.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/system.hpp"

#include <clbuf/clbuf.hpp>
#include <clbuf/mesh.hpp>

#include <nlohmann/json.hpp>

#include <locale>

using namespace clbuf;

TEST_CASE("a host with a decimal comma gets the same results" *
          doctest::skip(test::on_windows || !std::filesystem::exists("/usr/share/i18n/locales/de_DE"))) {
    const test::TempFolder folder;
    REQUIRE(test::run_program({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", (folder.path() / "comma").string()})
                .status == 0);
    const test::ScopedVariable locales("LOCPATH", folder.path().string());
    std::locale::global(std::locale("comma"));
    REQUIRE(std::to_string(1.5) == "1,500000");

    const Context context({.profile = true});
    const auto low = mesh::read_mesh(folder.write("low.obj", "v 0 0 0.25\nv 1000.5 0 0.25\nv 0 1.5 0.25\nf 1 2 3\n"));
    const auto high =
        mesh::read_mesh(folder.write("high.off", "OFF\n3 1 0\n0 0 1.75\n1000.5 0 1.75\n0 1.5 1.75\n3 0 1 2\n"));
    CHECK(mesh::compare(context, low, high).hausdorff == doctest::Approx(1.5));

    BufferGPU<float> values(context, 2000);
    const std::string source = std::string(1200, '\n') + "kernel void set(global float* v) { v[0] = VALUE; }";
    Module::from_source(context, source, {.defines = {{"VALUE", "0.5f"}}}).kernel("set")(Range{1}, values);
    CHECK(values.download().front() == 0.5F);
    test::check_throws<BuildError>([&] { Module::from_source(context, source); }, {"<source>:1201:"});
    test::check_throws<ArgumentError>([&] { values.view(1999, 1000); }, {"1000 elements from element 1999"});

    context.write_trace(folder.path() / "trace.json");
    CHECK(nlohmann::json::accept(test::read_file(folder.path() / "trace.json")));
    CHECK((std::ostringstream() << context.memory_report()).str().find("7.812 KiB") != std::string::npos);
    std::locale::global(std::locale::classic());
}
