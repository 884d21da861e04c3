#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace clbuf::cli {

/// One message in Oclgrind's log.
struct OclgrindMessage {
    /// Where a work-item was.
    struct Site {
        std::string file;
        std::size_t line = 0;
    };

    /// Its first line, such as "Invalid read of size 4 at global memory address 0x3000000000010".
    std::string headline;
    /// The line after that, if it is more of the same message.
    std::string detail;
    /// "global", "local" or "private", and an address there, if the headline has them.
    std::string space;
    std::optional<std::uint64_t> address;
    /// A race has two of each.
    std::vector<std::string> work_items;
    std::vector<Site> sites;
    bool is_about_image = false;
};

/// A temporary file for one Oclgrind context to write, and for this process to read as it grows.
class OclgrindLog {
public:
    OclgrindLog();
    OclgrindLog(const OclgrindLog&) = delete;
    OclgrindLog& operator=(const OclgrindLog&) = delete;
    ~OclgrindLog();

    const std::filesystem::path& path() const { return path_; }

    /// Call once Oclgrind has opened the file. Where the system allows it, the file then loses its name, so that a run
    /// that is killed leaves nothing behind.
    void open();

    /// The messages that are new. The last one may be half written, so it is given only once the file has stopped
    /// growing between two calls.
    std::vector<OclgrindMessage> read();

private:
    std::filesystem::path path_;
    std::ifstream file_;
    std::string unread_;
};

} // namespace clbuf::cli
