#include "remote_worker.hpp"

#include "../messages.hpp"
#include "../study/bytes.hpp"

#include <thread>

namespace clbuf::cli {
namespace {

using mesh::BatchAnswer;
using mesh::BatchMember;
using mesh::PlacedMesh;
using Capacity = mesh::BatchWorker::Capacity;

/// A rank's offer has this tag. Each lane of its workers then has one of its own, counting up from here.
constexpr int offer_tag = 0;

/// Messages are bytes from memory, so ranks must be the same build. An offer starts with this.
std::string build_name() {
    return fmt::format("{}/{}/{}", CLBUF_VERSION, sizeof(BatchMember), sizeof(mesh::BatchEntry));
}

enum class Call : std::uint8_t { admit, measure, dismiss };

/// A reply starts with the error that ended the call, which is empty if there was none.
template <class Value>
std::string reply_with(const BatchAnswer<Value>& answer) {
    ByteWriter reply;
    reply.list(std::string()).list(answer.values).value(answer.failures.size());
    for (const mesh::BatchFailure& failure : answer.failures) {
        reply.value(failure.mesh).list(failure.reason);
    }
    return reply.bytes();
}

class RemoteWorker final : public mesh::BatchWorker {
public:
    RemoteWorker(Post& post, Capacity capacity, std::vector<Line> lines)
        : post_(post), capacity_(capacity), free_lines_(std::move(lines)) {}
    RemoteWorker(const RemoteWorker&) = delete;
    RemoteWorker& operator=(const RemoteWorker&) = delete;

    ~RemoteWorker() override {
        for (const Line line : free_lines_) {
            post_.send(line, ByteWriter().value(Call::dismiss).bytes());
        }
    }

    Capacity capacity() const override { return capacity_; }

    BatchAnswer<BatchMember> admit(std::size_t mesh, const std::optional<PlacedMesh>& anchor,
                                   const std::optional<BatchMember>& earlier, const std::stop_token&) override {
        return call<BatchMember>(ByteWriter().value(Call::admit).value(mesh).value(anchor).value(earlier));
    }

    BatchAnswer<mesh::BatchEntry> measure(std::span<const PlacedMesh> rows, const PlacedMesh& column,
                                          const std::stop_token&) override {
        return call<mesh::BatchEntry>(ByteWriter().value(Call::measure).list(rows).value(column));
    }

private:
    template <class Value>
    BatchAnswer<Value> call(const ByteWriter& message) {
        // No more threads call than there are lanes, so a line is free.
        std::unique_lock lock(mutex_);
        const Line line = free_lines_.back();
        free_lines_.pop_back();
        lock.unlock();
        post_.send(line, message.bytes());
        ByteReader reply(post_.receive(line));
        lock.lock();
        free_lines_.push_back(line);
        lock.unlock();

        if (const auto error = reply.list<std::string>(); !error.empty()) {
            reject("rank {}: {}", line.rank, error);
        }
        BatchAnswer<Value> answer{reply.list<std::vector<std::optional<Value>>>()};
        answer.failures.resize(reply.value<std::size_t>());
        for (mesh::BatchFailure& failure : answer.failures) {
            failure.mesh = reply.value<std::size_t>();
            failure.reason = fmt::format("{} (on rank {})", reply.list<std::string>(), line.rank);
        }
        return answer;
    }

    Post& post_;
    Capacity capacity_;
    std::mutex mutex_;
    std::vector<Line> free_lines_;
};

/// Gives the reply, or nothing for a dismissal.
std::optional<std::string> answer_call(mesh::BatchWorker& worker, ByteReader message) {
    try {
        const auto call = message.value<Call>();
        if (call == Call::admit) {
            const auto mesh = message.value<std::size_t>();
            const auto anchor = message.value<std::optional<PlacedMesh>>();
            return reply_with(worker.admit(mesh, anchor, message.value<std::optional<BatchMember>>(), {}));
        }
        if (call == Call::measure) {
            const auto rows = message.list<std::vector<PlacedMesh>>();
            return reply_with(worker.measure(rows, message.value<PlacedMesh>(), {}));
        }
        return std::nullopt;
    } catch (const std::exception& error) {
        return ByteWriter().list(std::string_view(error.what())).bytes();
    }
}

} // namespace

BatchWorkers remote_workers(Post& post, std::map<std::string, std::size_t>& device_counts) {
    BatchWorkers workers;
    std::optional<int> stranger;
    for (int rank = 1; rank < post.ranks(); ++rank) {
        ByteReader offer(post.receive({rank, offer_tag}));
        if (offer.list<std::string>() != build_name()) {
            stranger = rank;
        }
        if (const auto error = offer.list<std::string>(); !error.empty()) {
            tell(fmt::format("clbuf: rank {} takes no work: {}", rank, error));
        }
        int tag = offer_tag;
        for (const Capacity& capacity : offer.list<std::vector<Capacity>>()) {
            ++device_counts[offer.list<std::string>()];
            std::vector<Line> lines;
            while (lines.size() < capacity.lanes) {
                lines.push_back({rank, ++tag});
            }
            workers.push_back(std::make_unique<RemoteWorker>(post, capacity, lines));
        }
    }
    if (stranger) {
        reject("rank {} runs another version of clbuf-mpi", *stranger);
    }
    return workers;
}

void serve_batch(Post& post, const BatchJob& job, const std::function<std::vector<Device>()>& choose) {
    std::vector<Device> devices;
    BatchWorkers workers;
    std::string error;
    try {
        devices = choose();
        workers = job.workers_on(devices);
    } catch (const std::exception& caught) {
        error = caught.what();
    }
    std::vector<Capacity> capacities;
    std::vector<std::jthread> lanes;
    for (const std::unique_ptr<mesh::BatchWorker>& worker : workers) {
        for (unsigned lane = capacities.emplace_back(worker->capacity()).lanes; lane > 0; --lane) {
            lanes.emplace_back([&post, &worker, line = Line{0, offer_tag + 1 + static_cast<int>(lanes.size())}] {
                while (const std::optional<std::string> reply = answer_call(*worker, ByteReader(post.receive(line)))) {
                    post.send(line, *reply);
                }
            });
        }
    }
    ByteWriter offer;
    offer.list(build_name()).list(error).list(capacities);
    for (const Device& device : devices) {
        offer.list(device.name);
    }
    post.send({0, offer_tag}, offer.bytes());
}

} // namespace clbuf::cli
