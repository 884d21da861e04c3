// Signed distance, alignment and batches.

#include "../../tests/mesh/analysis/shapes.hpp"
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
    report({work, quantile(signed_times, 0.5), "ms", "closest points", quantile(plain_times, 0.5)});
}

void time_align(const Context& context, const std::string& work, double amplitude, double degrees) {
    const mesh::Mesh fixed = skull_scan(0);
    const mesh::Mesh moving = transformed(skull_scan(0, amplitude), motion(degrees, {1, 2, 3}, {100, -50, 20}));
    mesh::Alignment found;
    const double time = median_ms(context, [&] { found = mesh::align(context, moving, fixed); });
    require(found.converged() && std::abs(found.transform.degrees() - degrees) < 0.2, work);
    report({.work = fmt::format("{} ({} iterations)", work, found.iterations),
            .value = time,
            .target = on(context, {}, 30)});
}

void time_batch(const Context& context, const std::string& work, std::size_t count, bool by_area) {
    // Any two differ by between nothing and the scan pair's far displacement.
    std::deque<ScratchFile> files;
    for (std::size_t i = 0; i < count; ++i) {
        files.emplace_back(
            skull_scan(0, far_amplitude * (static_cast<double>(i) / static_cast<double>(count - 1) - 0.5)),
            FileKind::obj);
    }
    const auto load = [&](std::size_t i) { return mesh::read_mesh(files[i].path()); };
    mesh::BatchResult found;
    const double time = median_ms(
        context,
        [&] {
            found = mesh::compare_batch({&context, 1}, count, load, {.by_vertices = !by_area, .by_area = by_area});
        },
        {.at_least = 2});
    const mesh::Deviation pair = mesh::compare(context, load(1), load(count - 1)).a_to_b.value();
    const mesh::BatchEntry entry = found.at(1, count - 1).value();
    require(by_area ? std::abs(entry.surface.mean / pair.surface.value().all.mean - 1) < 1e-2
                    : std::abs(entry.all.mean / pair.all.mean - 1) < 1e-5,
            work);
    report({.work = work, .value = time / 1e3, .unit = "s", .target = on(context, {}, 3)});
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
    run(fmt::format("batch of {0} x {0} OBJ files, L = 0, by area", count), time_batch, count, true);
    run(fmt::format("batch of {0} x {0} OBJ files, L = 0, by vertices", count), time_batch, count, false);
}

const Suite analysis_suite("analysis", run_analysis);

} // namespace
} // namespace clbuf::bench
