#pragma once

#include <clbuf/export.hpp>

#include <cstddef>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace clbuf {

/// What a command on a queue does.
enum class CommandKind { kernel, upload, download, copy, fill, map };

/// The kind's name, such as "upload".
CLBUF_API std::string_view to_string(CommandKind kind);

/// All runs of one kernel, or all transfers of one kind on one buffer. Times are the device's.
struct ProfileEntry {
    CommandKind kind = CommandKind::kernel;
    std::string name; ///< The name of the kernel or of the buffer.
    std::size_t count = 0;
    std::size_t bytes = 0; ///< The bytes moved by all of them together, or 0 for a kernel.
    double total_ms = 0;
    double median_ms = 0;
};

/// Where a context's device time went.
struct Profile {
    std::vector<ProfileEntry> entries; ///< The one with the longest total time comes first.
};

/// Prints the entries as a table.
CLBUF_API std::ostream& operator<<(std::ostream& stream, const Profile& profile);

} // namespace clbuf
