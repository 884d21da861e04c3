#include "../commands.hpp"
#include "../messages.hpp"
#include "array_files.hpp"
#include "jobs.hpp"
#include "worker.hpp"

#include <CLI/CLI.hpp>

namespace clbuf::cli {
namespace {

using Words = std::vector<std::string>;

/// An option that may be repeated, and takes one word each time.
void add_repeated(CLI::App& command, const std::string& name, const std::string& form, const std::string& help,
                  const std::function<void(const std::string&)>& take) {
    const auto take_all = [take](const Words& words) { std::ranges::for_each(words, take); };
    command.add_option_function<Words>(name, take_all, help)->type_name(form)->allow_extra_args(false);
}

auto assigning_to(Assignments& assignments) {
    return [&assignments](const std::string& word) {
        const std::size_t equals = word.find('=');
        if (equals == 0 || equals >= word.size() - 1) {
            reject<UsageError>("'{}' is not of the form NAME=VALUE", word);
        }
        if (!assignments.emplace(word.substr(0, equals), word.substr(equals + 1)).second) {
            reject<UsageError>("'{}' is given twice", word.substr(0, equals));
        }
    };
}

void add_build_options(CLI::App& command, ModuleOptions& options) {
    add_repeated(command, "-D", "NAME[=VALUE]", "Define a macro", [&options](const std::string& word) {
        const std::size_t equals = word.find('=');
        options.defines[word.substr(0, equals)] = equals == std::string::npos ? "1" : word.substr(equals + 1);
    });
    add_repeated(command, "-I", "FOLDER", "Look for includes here",
                 [&options](const std::string& word) { options.include_folders.emplace_back(word); });
    command.add_option("--flags", options.flags, "Options for the OpenCL compiler, as in --flags=-cl-mad-enable");
}

void add_run_options(CLI::App* command, const std::function<void(const RunJob&)>& act) {
    const auto job = std::make_shared<RunJob>();
    const auto values = std::make_shared<Words>();
    command->add_option("file", job->file, "The OpenCL C file")->type_name("FILE.cl")->required();
    command->add_option("kernel", job->kernel, "The kernel's name")->required();
    command->add_option("values", *values, "One for each parameter")->type_name("NAME=VALUE");
    command->add_option("--global", job->global, "The work-items")->type_name("N[,N[,N]]")->required();
    command->add_option("--local", job->local, "The work-group size")->type_name("N[,N[,N]]");
    command->add_option("--offset", job->offset, "The first global id")->type_name("N[,N[,N]]");
    command->add_flag("--round-up", job->round_up, "Round up to whole groups, for a kernel that checks its bounds");
    add_build_options(*command, job->build);
    add_repeated(*command, "--out", "NAME=FILE", "Save an output, as .npy or .png", assigning_to(job->outputs));
    add_repeated(*command, "--expect", "NAME=FILE", "Fail unless an output matches", assigning_to(job->expected));
    add_repeated(*command, "--ignore", "NAME", "Let an output differ between a sweep's combinations",
                 [job](const std::string& name) { job->ignored.insert(name); });
    const auto add_amount = [command](const std::string& name, double& amount, const std::string& help) {
        const auto not_negative = [](const std::string& word) -> std::string {
            return word.starts_with('-') ? "it cannot be negative" : "";
        };
        command->add_option(name, amount, help)->check(not_negative)->capture_default_str();
    };
    add_amount("--rtol", job->tolerance.relative, "The relative tolerance for floats");
    add_amount("--atol", job->tolerance.absolute, "The absolute tolerance for floats");
    add_amount("--timeout", job->timeout, "Stop a run after this many seconds; 0 for never");
    command->add_option("--repeat", job->repeats, "How many launches to time")->check(CLI::Range(0, 1000000));
    add_repeated(*command, "--sweep", "NAME=A,B,...", "Rank the values of a macro, or of 'local' (64 or 8x8)",
                 assigning_to(job->sweeps));
    command->add_flag("--watch", job->watch, "Run again whenever the file, an include or an input is saved");
    CLI::Option* const debug =
        command->add_flag("--debug", job->debug, "Run under Oclgrind, and print the line of each fault");
    command->add_option("--trace", job->trace, "Write the timed launches as a trace for Perfetto")
        ->type_name("FILE")
        ->excludes(debug);
    command->footer(
        "VALUE is a number, a list (1,2,3), FILE.npy, zeros:N, iota:N, random:N, like:NAME, local:N or null;\n"
        "image:FILE.npy, image:FILE.png, image:zeros:HxWxC, sampler:nearest or sampler:linear; or vertices:,\n"
        "triangles:, normals:, bvh:, ring_starts:, ring_vertices: or boundary: and a mesh file.\n"
        "N is a shape (64x3), or arithmetic on numbers, count:NAME, size:NAME, width:NAME, height:NAME,\n"
        "depth:NAME, group (its work-items), group0 to group2 (its sides) and groups (how many).\n"
        "Put a type first to say what a struct holds: float:random:100.");
    command->callback([job, values, act] {
        std::ranges::for_each(*values, assigning_to(job->values));
        for (const auto& [name, file] : job->outputs) {
            if (!is_array_file(file)) {
                reject<UsageError>("--out writes .npy and .png files, and '{}' is neither", file);
            }
        }
        for (const std::string& name : job->ignored) {
            if (job->expected.contains(name)) {
                reject<UsageError>("'{}' is given to both --expect and --ignore", name);
            }
        }
        if (!job->sweeps.empty() && job->repeats == 0U && !job->debug) {
            reject<UsageError>("--sweep ranks by time, so --repeat cannot be 0");
        }
        act(*job);
    });
}

} // namespace

void add_check(CLI::App& app) {
    CLI::App* command = app.add_subcommand("check", "Compile .cl files, and list their kernels");
    const auto files = std::make_shared<Words>();
    const auto options = std::make_shared<ModuleOptions>();
    command->add_option("files", *files, "The files to compile")->type_name("FILE.cl")->required();
    add_build_options(*command, *options);
    command->callback([files, options] { check_files(*files, *options); });
}

void add_run(CLI::App& app, const Words& arguments) {
    CLI::App* command = app.add_subcommand("run", "Launch a kernel under guard, show its outputs, and time it");
    add_run_options(command, [arguments](const RunJob& job) {
        run_kernel(job, {std::ranges::find(arguments, "run") + 1, arguments.end()});
    });

    CLI::App* worker = app.add_subcommand(worker_command)->group(""); // no group hides it from the help
    const auto address = std::make_shared<std::string>();
    worker->add_option(channel_option, *address)->required();
    add_run_options(worker, [address](const RunJob& job) { work_on_kernel(job, *address); });
}

} // namespace clbuf::cli
