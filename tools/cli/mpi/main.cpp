#include "../commands.hpp"
#include "../messages.hpp"
#include "os/program.hpp"
#include "remote_worker.hpp"

#include <clbuf/mesh/threads.hpp>
#include <clbuf/selection.hpp>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <thread>

namespace clbuf::cli {
namespace {

/// Keeps this rank to its share of the machine's cores. PoCL would start a thread for each of them in every rank.
void share_cores(const Post& post) {
    const unsigned share = std::max(std::thread::hardware_concurrency() / post.node_ranks(), 1U);
    const unsigned cores = std::min(mesh::thread_limit(), share);
    mesh::limit_threads(cores);
    // The variable's name changed in PoCL 4.
    for (const char* variable : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"}) {
        if (std::getenv(variable) == nullptr) {
            os::set_environment(variable, std::to_string(cores));
        }
    }
}

/// The ranks of a machine deal its devices out among them, and share them if there are too few.
std::vector<Device> share_of_devices(const Post& post) {
    const std::vector<Device> all = select_devices();
    std::vector<Device> own;
    for (std::size_t i = post.node_rank() % all.size(); i < all.size(); i += post.node_ranks()) {
        own.push_back(all[i]);
    }
    return own;
}

void run_rank(Post& post, const BatchRequest& request) {
    const BatchJob job(request);
    const auto choose = [&] {
        share_cores(post);
        return share_of_devices(post);
    };
    if (post.rank() != 0) {
        serve_batch(post, job, choose);
        return;
    }
    // The others' offers are taken before anything can fail, since they must be dismissed whatever happens.
    BatchWorkers workers;
    std::map<std::string, std::size_t> device_counts;
    try {
        const std::vector<Device> devices = choose();
        workers = job.workers_on(devices);
        for (const Device& device : devices) {
            ++device_counts[device.name];
        }
    } catch (const std::exception& error) {
        tell(fmt::format("clbuf: rank 0 takes no work: {}", error.what()));
    }
    std::ranges::move(remote_workers(post, device_counts), std::back_inserter(workers));
    if (workers.empty()) {
        reject("no rank has a device");
    }
    // A launcher may hide a GPU from its ranks, and nothing else would show that.
    for (const auto& [name, count] : device_counts) {
        tell(fmt::format("clbuf: working on {} x {}", count, name));
    }
    run_batch_job(job, [&] { return std::move(workers); });
}

} // namespace
} // namespace clbuf::cli

int main(int argc, char** argv) {
    using namespace clbuf::cli;
    Post post;
    if (post.rank() != 0) {
        // Every rank reads the same arguments, and rank 0 speaks for all.
        std::cout.rdbuf(nullptr);
        std::cerr.rdbuf(nullptr);
    }
    const auto add_commands = [&](CLI::App& app, const std::vector<std::string>&) {
        add_batch(app, [&](const BatchRequest& request) { run_rank(post, request); });
    };
    const int status =
        run_command_line(argc, argv, {"clbuf-mpi", "clbuf batch on all the ranks of an MPI job.", add_commands});
    return post.rank() == 0 ? status : 0;
}
