// Signed distance, alignment, batches and whole comparisons.

#include "../../tests/mesh/analysis/shapes.hpp"
#include "../../tests/support/process.hpp"
#include "harness.hpp"
#include "reading_files.hpp"
#include "scan_pair.hpp"

#include <clbuf/mesh.hpp>

#include <spdlog/fmt/fmt.h>

#include <deque>

namespace clbuf::bench {
namespace {

using namespace test::shapes;

void time_signed(const Context& context, const std::string& work, double amplitude) {
    const mesh::Mesh scan = skull_scan(2);
    const mesh::Surface surfaces[] = {{context, scan}, {context, scan, {.is_signed = true}}};
    const BufferGPU<float> points(context, mesh::recentred(skull_scan(2, amplitude).vertices, surfaces[0].origin()),
                                  {.element_size = 3});
    BufferGPU<mesh::SurfaceDistance> results(context);
    mesh::RayIntersectionBuffer hits(context);

    // In turns, so that a change in the machine's load falls on both.
    std::vector<double> plain_times;
    std::vector<double> signed_times;
    for (int turn = 0; turn < 5; ++turn) {
        const Repeats brief{.at_least = 1, .seconds = 0.02};
        plain_times.push_back(median_ms(
            context, [&] { surfaces[0].bvh().closest_points(points, hits); }, brief));
        signed_times.push_back(median_ms(
            context, [&] { surfaces[1].distances(points, results); }, brief));
    }
    const auto plain = hits.download();
    const auto found = results.download();
    std::size_t inside = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
        require(std::abs(found[i].distance) == plain[i].distance, work);
        inside += found[i].distance < 0 ? 1 : 0;
    }
    require(inside > found.size() / 10 && inside < found.size() * 9 / 10, work);
    report({work, quantile(signed_times, 0.5), "ms", "closest points", quantile(plain_times, 0.5), {}, 1 / 1.2});
}

void time_align(const Context& context, const std::string& work, double amplitude, double degrees) {
    const mesh::Mesh fixed = skull_scan(0);
    const mesh::Mesh moving = transformed(skull_scan(0, amplitude), motion(degrees, {1, 2, 3}, {100, -50, 20}));
    mesh::Alignment found;
    const double time = median_ms(context, [&] { found = mesh::align(context, moving, fixed); });
    require(found.converged() && std::abs(found.transform.degrees() - degrees) < 0.2, work);
    report({.work = fmt::format("{} ({} iterations)", work, found.iterations),
            .value = time,
            .target = on(context, {}, 20)});
}

void time_batch(const Context& context, const std::string& work, std::size_t count) {
    // Any two differ by between nothing and the scan pair's far displacement.
    std::deque<ScratchFile> files;
    for (std::size_t i = 0; i < count; ++i) {
        files.emplace_back(
            skull_scan(0, far_amplitude * (static_cast<double>(i) / static_cast<double>(count - 1) - 0.5)),
            FileKind::obj);
    }
    const auto load = [&](std::size_t i) { return mesh::read_mesh(files[i].path()); };
    mesh::BatchResult found;
    const double time = median_ms(context,
                                  [&] {
                                      found = mesh::compare_batch({&context, 1}, count, load);
                                  },
                                  {.at_least = 2});
    const double wanted_mean = mesh::compare(context, load(1), load(count - 1)).a_to_b.value().all.mean;
    require(std::abs(found.at(1, count - 1).value().all.mean / wanted_mean - 1) < 1e-5, work);
    report({.work = work, .value = time / 1e3, .unit = "s", .target = on(context, {}, 3)});
}

void time_command(const Context& context, const std::string& work) {
    const auto command = std::filesystem::canonical("/proc/self/exe").parent_path() / "../cli/clbuf";
    const auto compare_files = [&](const char* a, const char* b) {
        const auto outcome = test::run_program({command, "compare", mesh_folder() / a, mesh_folder() / b, "--json"});
        require(outcome.status == 0, outcome.err);
        return outcome.out;
    };
    compare_files("spot.obj", "demosthenes_lowres.obj");
    std::string json;
    const double time = quantile(times_ms([&] { json = compare_files("skull.obj", "skull_lowres.obj"); }), 0.5);
    require(json.find("\"hausdorff\": 0.15880") != std::string::npos, work);
    report({.work = work, .value = time / 1e3, .unit = "s", .target = on(context, 0.25, {})});
}

void run_analysis(const Context& context) {
    const auto run = [&](const std::string& work, auto time, auto... arguments) {
        if (wanted(work)) {
            time(context, work, arguments...);
        }
    };
    run("signed distance, L = 2, near", time_signed, near_amplitude);
    run("signed distance, L = 2, far", time_signed, far_amplitude);
    run("align, L = 0, near, 30 degrees", time_align, near_amplitude, 30);
    run("align, L = 0, a copy, 5 degrees", time_align, 0, 5);
    const std::size_t count = context.device().type == DeviceType::cpu ? 8 : 100;
    run(fmt::format("batch of {0} x {0} OBJ files, L = 0", count), time_batch, count);
    if (context.device().type == DeviceType::cpu) {
        run("clbuf compare of the skulls, whole process", time_command);
    }
}

/// Two meshes of the given size each. The memory is per triangle of one of them.
void run_large(const Context& context) {
    mesh::compare(context, hills(300), hills(300));
    for (const std::uint32_t cells : {708, 1415, 2829}) {
        const std::string work = fmt::format("signed compare, 2 x {}M triangles", 2 * cells * cells / 1'000'000);
        if (!wanted(work)) {
            continue;
        }
        constexpr double lift = 0.002;
        const mesh::Mesh lower = hills(cells);
        const mesh::Mesh upper = transformed(lower, {.translation = {0, 0, lift}});
        const auto triangles = static_cast<double>(lower.triangles.size());
        context.trim();
        mesh::Comparison found;
        const double time =
            median_ms(context, [&] { found = mesh::compare(context, upper, lower, {.is_signed = true}); },
                      {.at_least = 1, .seconds = 0});
        const mesh::Statistics& up = found.a_to_b.value().all;
        require(up.signed_mean == up.mean && up.min > lift / 3 && std::abs(found.hausdorff - lift) < 1e-6, work);
        report({.work = work, .value = time / 1e3, .unit = "s"});
        report({.work = "  device memory held at most",
                .value = static_cast<double>(context.stats().peak_bytes_held) / triangles,
                .unit = "B/tri",
                .target = triangles > 16e6 ? std::optional(200.0) : std::nullopt});
    }
}

const Suite analysis_suite("analysis", run_analysis);
const Suite large_suite("large-compare", run_large, false);

} // namespace
} // namespace clbuf::bench
