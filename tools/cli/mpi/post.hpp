#pragma once

#include <functional>
#include <mutex>
#include <string>

namespace clbuf::cli {

/// One end of a conversation with another rank.
struct Line {
    int rank;
    int tag;
};

/// Carries messages between the ranks of an MPI job, from its start to its end. Threads may share it.
/// MPI's own waits would spin on a core that the device needs, so these sleep.
class Post {
public:
    Post();
    Post(const Post&) = delete;
    Post& operator=(const Post&) = delete;
    /// Waits for all the other ranks.
    ~Post();

    int rank() const noexcept { return rank_; }
    int ranks() const noexcept { return ranks_; }
    /// The same among the ranks of this machine.
    int node_rank() const noexcept { return node_rank_; }
    int node_ranks() const noexcept { return node_ranks_; }

    void send(Line to, const std::string& message);
    /// Only one thread at a time may receive on a line.
    std::string receive(Line from);

private:
    /// Calls `is_done` under the lock until it is true.
    void poll(const std::function<bool()>& is_done);

    int rank_ = 0;
    int ranks_ = 1;
    int node_rank_ = 0;
    int node_ranks_ = 1;
    std::mutex mutex_;
};

} // namespace clbuf::cli
