#pragma once

#include <clbuf/mesh/threads.hpp>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <future>
#include <memory>
#include <string_view>
#include <system_error>
#include <vector>

namespace clbuf::mesh::detail {

/// A file whose records are made on several threads and written in order, so that few are in memory at once.
class RecordFile {
public:
    /// Errors speak of `name`.
    RecordFile(const std::filesystem::path& path, std::filesystem::path name)
        : out_(path, std::ios::binary), name_(std::move(name)) {}

    void write(std::string_view bytes) {
        if (!out_.write(bytes.data(), std::ssize(bytes)).flush()) {
            throw std::system_error(errno, std::generic_category(), "cannot write " + name_.string());
        }
    }

    /// `put(index, to)` puts a record of at most `longest` bytes at `to`, and returns its end.
    template <class Put>
    void write_records(std::size_t count, std::size_t longest, Put put) {
        const std::size_t grain = (std::size_t{1} << 20) / longest + 1;
        std::vector<std::promise<void>> turns(count / grain + 2);
        std::vector<std::future<void>> waits(turns.size());
        std::transform(turns.begin(), turns.end(), waits.begin(), std::mem_fn(&std::promise<void>::get_future));
        turns[0].set_value();
        parallel_for(count, grain, [&](std::size_t begin, std::size_t end) {
            // If this chunk throws, the promise breaks, and the next chunk throws too instead of waiting for ever.
            std::promise<void> next_turn = std::move(turns[begin / grain + 1]);
            const auto buffer = std::make_unique_for_overwrite<char[]>((end - begin) * longest);
            char* to = buffer.get();
            for (std::size_t index = begin; index < end; ++index) {
                to = put(index, to);
            }
            waits[begin / grain].get();
            write({buffer.get(), to});
            next_turn.set_value();
        });
    }

private:
    std::ofstream out_;
    std::filesystem::path name_;
};

/// The most characters that a number and the separator after it take.
constexpr std::size_t longest_number = 25;

/// Puts the values' bytes at `to`, and returns their end.
template <class... Values>
char* put_bytes(char* to, const Values&... values) {
    ((std::memcpy(to, &values, sizeof(values)), to += sizeof(values)), ...);
    return to;
}

} // namespace clbuf::mesh::detail
