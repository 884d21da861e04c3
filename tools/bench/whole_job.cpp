// The user's whole job, from two files to signed figures, and where its time goes.

#include "../../tests/support/files.hpp"
#include "../../tests/support/process.hpp"
#include "cgal.hpp"
#include "harness.hpp"
#include "python_peer.hpp"
#include "reading_files.hpp"
#include "scan_pair.hpp"

#include <clbuf/mesh.hpp>

#include <nlohmann/json.hpp>
#include <spdlog/fmt/fmt.h>

#include <chrono>
#include <future>
#include <random>

namespace clbuf::bench {
namespace {

/// A bust of 16,719 triangles with an open base, so that its signs need more than one ray.
constexpr const char* bust = "demosthenes_lowres.obj";

constexpr Repeats few{.at_least = 3, .seconds = 1};

/// Runs the command to its end, and returns its JSON.
nlohmann::json run_compare(const std::filesystem::path& a, const std::filesystem::path& b,
                           std::vector<std::string> words = {}) {
    const auto command = std::filesystem::canonical("/proc/self/exe").parent_path() / "../cli/clbuf";
    words.insert(words.end(), {command, "compare", a, b, "--signed", "--json"});
    const test::Outcome outcome = test::run_program(words);
    require(outcome.status == 0, outcome.err);
    return nlohmann::json::parse(outcome.out);
}

/// Times each step of the job on its own, in a process whose driver has started and whose kernels are loaded.
void report_steps(const Context& context, const ScratchFile& first, const ScratchFile& second) {
    std::vector<std::pair<std::string, std::vector<double>>> steps;
    for (int repeat = 0; repeat < 3; ++repeat) {
        std::size_t number = 0;
        const auto step = [&](const char* name, const auto& work) {
            const auto start = std::chrono::steady_clock::now();
            work();
            context.finish();
            steps.resize(std::max(steps.size(), number + 1), {name, {}});
            steps[number++].second.push_back(
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
        };
        std::array<mesh::Mesh, 2> host;
        std::vector<mesh::DeviceMesh> meshes;
        const auto on_both = [&](auto quantity) {
            return [&meshes, quantity] { std::ranges::for_each(meshes, quantity); };
        };
        step("read both files", [&] {
            auto other = std::async(std::launch::async, mesh::read_mesh, second.path());
            host = {mesh::read_mesh(first.path()), other.get()};
        });
        step("convert and upload", [&] { meshes = {{context, host[0]}, {context, host[1]}}; });
        step("weld and link", on_both(&mesh::DeviceMesh::neighbours));
        step("build the trees", on_both(&mesh::DeviceMesh::bvh));
        step("find and orient bodies", on_both(&mesh::DeviceMesh::orientation));
        step("distances, signs, samples, Hausdorff and figures",
             [&] { mesh::compare(meshes[0], meshes[1], {.is_signed = true}); });
    }
    for (const auto& [name, times] : steps) {
        report({.work = "  " + name, .value = quantile(times, 0.5)});
    }
}

struct FilePair {
    std::string work;
    unsigned levels;
    FileKind kind;
    std::optional<double> target_seconds;
    std::optional<double> target_speedup;
};

void time_process(const Context& context, const FilePair& pair) {
    const ScratchFile a(test_scan(bust, pair.levels), pair.kind);
    const ScratchFile b(test_scan(bust, pair.levels, near_amplitude), pair.kind);
    nlohmann::json json;
    const double time = quantile(times_ms([&] { json = run_compare(a.path(), b.path()); }, few), 0.5);
    const double mean = json["a_to_b"]["mean"];
    require(json["device"] == context.device().name &&
                std::abs(json["a_to_b"]["surface"]["mean"].get<double>() / mean - 1) < 0.02 &&
                json["hausdorff_bound"].get<double>() < 1.005 * json["hausdorff"].get<double>(),
            pair.work);
    const auto peer = pair.target_speedup ? run_python_peer({"signed", a.path(), b.path()}) : std::nullopt;
    require(!peer || std::abs(peer->figure / mean - 1) < 1e-4, pair.work);
    report({pair.work, time / 1e3, "s", peer ? "Open3D" : "", peer ? peer->seconds : 0, pair.target_seconds,
            peer ? pair.target_speedup : std::nullopt});
    report_steps(context, a, b);
}

void time_call(const Context& context, const std::string& work, unsigned levels) {
    const mesh::Mesh a = test_scan(bust, levels);
    const mesh::Mesh b = test_scan(bust, levels, near_amplitude);
    const Context fresh({.device = context.device()});
    mesh::Comparison found;
    const double time = median_ms(
        fresh, [&] { found = mesh::compare(fresh, a, b, {.is_signed = true}); }, few);
    require(found.hausdorff > 0 && found.hausdorff < 2 * near_amplitude * bounds(a).diagonal(), work);
    report({.work = work, .value = time / 1e3, .unit = "s", .target = on(context, {}, 0.5)});
    report({.work = "  device memory held at most, for each triangle of one mesh",
            .value = static_cast<double>(fresh.stats().peak_bytes_held) / static_cast<double>(a.triangles.size()),
            .unit = "B",
            .target = 250});
}

void time_skulls(const Context& context, const std::string& work, bool has_empty_caches) {
    const auto compare = [&] {
        const test::TempFolder folder;
        std::vector<std::string> environment;
        for (const char* cache : {"CLBUF_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"}) {
            if (has_empty_caches) {
                environment.push_back(fmt::format("{}={}", cache, (folder.path() / cache).string()));
            }
        }
        const auto json = run_compare(mesh_folder() / "skull.obj", mesh_folder() / "skull_lowres.obj", environment);
        require(std::abs(json["hausdorff"].get<double>() - 0.1588046) < 1e-5, work);
    };
    report({.work = work,
            .value = quantile(times_ms(compare, {.at_least = 2, .seconds = 1}), 0.5) / 1e3,
            .unit = "s",
            .target = has_empty_caches ? on(context, 3.4, 2.9) : on(context, 0.25, {})});
}

void time_hausdorff(const Context& context, const std::string& work) {
    const mesh::Mesh a = mesh::read_mesh(mesh_folder() / "skull.obj");
    const mesh::Mesh b = mesh::read_mesh(mesh_folder() / "skull_lowres.obj");
    const double error = 1e-5 * bounds(a).diagonal();
    mesh::Hausdorff found;
    Row row{work, median_ms(context, [&] { found = mesh::hausdorff({context, a}, {context, b}); })};
    require(std::abs(found.distance - 0.1588046) < error && found.bound - found.distance < error, work);
#ifdef CLBUF_BENCH_CGAL
    const auto peer = cgal_hausdorff(a, b, error);
    row.peer = "CGAL";
    row.peer_value =
        quantile(times_ms([&] { require(std::abs(peer() - found.distance) < 2 * error, work); }, few), 0.5);
    row.target_speedup = on(context, 10, {});
#endif
    report(row);
}

void time_inside(const Context& context, const std::string& work) {
    const std::filesystem::path file = mesh_folder() / "skull.obj";
    const mesh::Mesh skull = mesh::read_mesh(file);
    const mesh::Bounds box = bounds(skull);
    std::mt19937 random(1);
    std::vector<mesh::Point> points(1'000'000);
    for (mesh::Point& point : points) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            point[axis] = std::uniform_real_distribution(box.min[axis], box.max[axis])(random);
        }
    }
    std::vector<std::uint8_t> flags;
    const double time = median_ms(context, [&] {
        const mesh::DeviceMesh uploaded(context, skull);
        BufferGPU<std::uint8_t> is_inside(context);
        uploaded.contains(BufferGPU<float>(context, mesh::recentred(points, uploaded.origin()), {.element_size = 3}),
                          is_inside);
        flags = is_inside.download();
    });
    const double share = static_cast<double>(std::ranges::count(flags, 1)) / static_cast<double>(flags.size());
    const auto peer = run_python_peer({"inside", file, std::to_string(points.size())});
    require(std::abs(share - (peer ? peer->figure : 0.385)) < 0.003, work);
    report({work,
            time,
            "ms",
            peer ? "libigl" : "",
            peer ? 1e3 * peer->seconds : 0,
            {},
            peer ? on(context, 2, {}) : std::nullopt});
}

void run_whole_job(const Context& context) {
    const bool is_cpu = context.device().type == DeviceType::cpu;
    const std::vector<FilePair> on_cpu{{"process, binary PLY, 270,000 triangles each", 2, FileKind::binary_ply, {}, 3},
                                       {"process, binary PLY, 4.3 M triangles each", 4, FileKind::binary_ply, {}, 4}};
    const std::vector<FilePair> on_gpu{{"process, OBJ, 4.3 M triangles each", 4, FileKind::obj, 0.7},
                                       {"process, binary PLY, 17 M triangles each", 5, FileKind::binary_ply, 1.0}};
    for (const FilePair& pair : is_cpu ? on_cpu : on_gpu) {
        if (wanted(pair.work)) {
            time_process(context, pair);
        }
    }
    const auto run = [&](const std::string& work, auto time, auto... arguments) {
        if (wanted(work)) {
            time(context, work, arguments...);
        }
    };
    run(fmt::format("the compare call, {} M triangles each", is_cpu ? "4.3" : "17"), time_call, is_cpu ? 4U : 5U);
    run("process, the two skulls", time_skulls, false);
    run("process, the two skulls, with empty caches", time_skulls, true);
    run("Hausdorff distance of the two skulls", time_hausdorff);
    run("inside test, 10^6 points in the skull's box", time_inside);
}

const Suite whole_job_suite("whole-job", run_whole_job, false);

} // namespace
} // namespace clbuf::bench
