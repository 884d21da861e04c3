// How soon a module is ready: with empty caches, from the disk cache, and after a save.

#include "harness.hpp"

#include "../../tests/support/files.hpp"

#include <clbuf/clbuf.hpp>

#define CL_TARGET_OPENCL_VERSION 120 // NOLINT(readability-identifier-naming)
#include <CL/cl.h>
#include <spdlog/fmt/fmt.h>

#include <csignal>
#include <cstdio>
#include <random>

namespace clbuf::bench {
namespace {

constexpr double allowance_ms = 100;
constexpr Repeats edits{.at_least = 5, .seconds = 0};

/// Texts that no driver has cached. The kernel writes `number`.
struct Edit {
    std::string next(bool takes_struct) {
        number = static_cast<int>(std::random_device()() >> 2);
        std::string others;
        for (int index = 1; index < kernels; ++index) {
            others += fmt::format("kernel void other{0}(global float* x) {{ *x = sin(*x + {0}); }}\n", index);
        }
        return others +
               fmt::format(
                   "typedef struct {{ int value; }} Cell;\nkernel void k(global {}* out) {{ *(global int*)out = {}; }}",
                   takes_struct ? "Cell" : "int", number);
    }

    int kernels = 1;
    int number = 0;
};

void time_cached(const Context& context, const std::string& work) {
    const test::TempFolder folder;
    Edit edit;
    const auto file = folder.write("k.cl", edit.next(true));
    std::optional<Context> fresh;
    std::optional<Kernel> kernel;
    const auto time_with = [&](const std::filesystem::path& cache) {
        const auto start_afresh = [&] {
            kernel.reset();
            fresh.emplace(ContextOptions{.device = context.device(), .cache_folder = cache});
        };
        const double ms =
            quantile(times_ms([&] { kernel = Module::load(*fresh, file).kernel("k"); }, edits, start_afresh), 0.5);
        BufferGPU<int> out(*fresh, 1);
        (*kernel)(Range{1}, out);
        require(out.download().front() == edit.number, work);
        return ms;
    };
    report({.work = work,
            .value = time_with(folder.path() / "cache"),
            .peer = "the driver's own cache",
            .peer_value = time_with(""),
            .target = 5});
}

/// The driver's share of an edit: a build, a first launch and a read.
double raw_edit_ms(const Context& context, Edit edit = {}) {
    BufferGPU<int> out(context, 1);
    cl_mem memory = out.native();
    cl_command_queue queue = Queue::current(context).native();
    const auto build_and_run = [&] {
        const std::string text = edit.next(false);
        const char* start = text.c_str();
        cl_program program = clCreateProgramWithSource(context.native(), 1, &start, nullptr, nullptr);
        clBuildProgram(program, 1, &context.device().native, "", nullptr, nullptr);
        cl_kernel kernel = clCreateKernel(program, "k", nullptr);
        const std::size_t one = 1;
        int seen = 0;
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory);
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, nullptr, 0, nullptr, nullptr);
        clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof seen, &seen, 0, nullptr, nullptr);
        require(seen == edit.number, "a raw build");
        clReleaseKernel(kernel);
        clReleaseProgram(program);
    };
    return quantile(times_ms(build_and_run, edits), 0.5);
}

/// A module that no cache has seen, from loading it until it has been saved.
void time_first_use(const Context& context, const std::string& work) {
    const test::TempFolder folder;
    Edit edit{.kernels = 20};
    const auto use_once = [&] {
        const Context fresh = Context::adopt(context.native(), Queue::current(context).native(),
                                             {.cache_folder = folder.path() / "cache"});
        BufferGPU<int> out(fresh, 1);
        Module::load(fresh, folder.write("k.cl", edit.next(true))).kernel("k")(Range{1}, out);
        require(out.download().front() == edit.number, work);
    };
    const double driver_ms = raw_edit_ms(context, edit);
    report({.work = work,
            .value = quantile(times_ms(use_once, edits), 0.5),
            .peer = "raw build and launch",
            .peer_value = driver_ms,
            .target = 1.25 * driver_ms});
}

double reload_ms(const Context& context, bool takes_struct) {
    const test::TempFolder folder;
    Edit edit;
    const Context caching({.device = context.device(), .cache_folder = folder.path() / "cache"});
    const Module module = Module::load(caching, folder.write("k.cl", edit.next(takes_struct)));
    const Kernel kernel = module.kernel("k");
    BufferGPU<int> out(caching, 1);
    const auto save_and_run = [&] {
        folder.write("k.cl", edit.next(takes_struct));
        module.reload_if_changed();
        kernel(Range{1}, out);
        require(out.download().front() == edit.number, "a reload");
    };
    return quantile(times_ms(save_and_run, edits), 0.5);
}

double watch_ms(const Context& context) {
    const test::TempFolder folder;
    Edit edit;
    const auto file = folder.write("k.cl", edit.next(false));
    const auto command = std::filesystem::canonical("/proc/self/exe").parent_path() / "../cli/clbuf";
    require(exists(command), "run --watch, which needs the clbuf command built");
    const std::string line =
        fmt::format("echo $$; CLBUF_DEVICE={} exec {:?} run {:?} k --global 1 out=zeros:1 --watch 2>&1",
                    context.device().number, command.string(), file.string());
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(popen(line.c_str(), "r"), pclose);
    const auto line_with = [&](std::string_view words) {
        std::array<char, 1024> text{};
        while (std::string_view(text.data()).find(words) == std::string_view::npos) {
            require(std::fgets(text.data(), text.size(), output.get()) != nullptr, "run --watch");
        }
        return std::string(text.data());
    };
    const int watcher = std::stoi(line_with("\n"));
    bool right = true;
    const auto save_and_read = [&] {
        folder.write("k.cl", edit.next(false));
        right = line_with("out: ").ends_with(fmt::format("[{}]\n", edit.number)) && right;
    };
    const double ms = quantile(times_ms(save_and_read, edits, [&] { line_with("watching"); }), 0.5);
    kill(watcher, SIGTERM);
    require(right, "run --watch");
    return ms;
}

void run_modules(const Context& context) {
    if (const std::string work = "load a cached module"; wanted(work)) {
        time_cached(context, work);
    }
    if (const std::string work = "load, launch and save a new module of 20 kernels"; wanted(work)) {
        time_first_use(context, work);
    }
    std::optional<double> driver_ms;
    const auto time_edit = [&](const std::string& work, const std::function<double()>& time) {
        if (wanted(work)) {
            driver_ms = driver_ms ? *driver_ms : raw_edit_ms(context);
            report({.work = work,
                    .value = time(),
                    .peer = "raw build and launch",
                    .peer_value = *driver_ms,
                    .target = *driver_ms + allowance_ms});
        }
    };
    time_edit("save to result, reload", [&] { return reload_ms(context, false); });
    time_edit("save to result, reload with a struct", [&] { return reload_ms(context, true); });
    time_edit("save to result, run --watch", [&] { return watch_ms(context); });
}

const Suite modules_suite("modules", run_modules);

} // namespace
} // namespace clbuf::bench
