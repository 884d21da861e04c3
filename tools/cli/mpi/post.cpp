#include "post.hpp"

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <thread>

namespace clbuf::cli {
namespace {

bool has_ended(MPI_Request& request) {
    int flag = 0;
    MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
    return flag != 0;
}

} // namespace

// An MPI call that fails ends the whole job, so none returns an error.

Post::Post() {
    int threads = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threads);
    if (threads < MPI_THREAD_SERIALIZED) {
        std::cerr << "clbuf: this MPI was built without support for threads\n";
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &node_rank_);
    MPI_Comm_size(node, &node_ranks_);
    MPI_Comm_free(&node);
}

Post::~Post() {
    MPI_Finalize();
}

void Post::send(Line to, const std::string& message) {
    MPI_Request request = MPI_REQUEST_NULL;
    {
        const std::scoped_lock lock(mutex_);
        MPI_Isend(message.data(), static_cast<int>(message.size()), MPI_BYTE, to.rank, to.tag, MPI_COMM_WORLD,
                  &request);
    }
    poll([&] { return has_ended(request); });
}

std::string Post::receive(Line from) {
    std::string message;
    MPI_Request request = MPI_REQUEST_NULL;
    poll([&] {
        int has_arrived = 0;
        MPI_Status status;
        MPI_Iprobe(from.rank, from.tag, MPI_COMM_WORLD, &has_arrived, &status);
        if (has_arrived != 0) {
            int size = 0;
            MPI_Get_count(&status, MPI_BYTE, &size);
            message.resize(size);
            MPI_Irecv(message.data(), size, MPI_BYTE, from.rank, from.tag, MPI_COMM_WORLD, &request);
        }
        return has_arrived != 0;
    });
    poll([&] { return has_ended(request); });
    return message;
}

void Post::poll(const std::function<bool()>& is_done) {
    using namespace std::chrono;
    const steady_clock::time_point start = steady_clock::now();
    for (std::unique_lock lock(mutex_); !is_done(); lock.lock()) {
        lock.unlock();
        // A wait ends at most 3% late, and a long one costs little.
        std::this_thread::sleep_for(std::clamp<nanoseconds>((steady_clock::now() - start) / 32, 100us, 20ms));
    }
}

} // namespace clbuf::cli
